"""Picks a bot's move for each strength."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

from rig.games.high_rise import setup
from rig.games.high_rise.bots.judge import Judge, trained_judge
from rig.games.high_rise.bots.search import Search
from rig.games.high_rise.building import TOP, Space, level_of
from rig.games.high_rise.command import HighRiseCommand
from rig.games.high_rise.gatekeeper import Capture
from rig.games.high_rise.odds import chance_to_beat
from rig.games.high_rise.position import LOWEST_RATING, Position
from rig.games.high_rise.runner import Climb, Hide, Lower, Run
from rig.games.high_rise.state import State, Strength


class Skill(NamedTuple):
    budget: int  # Positions looked at for one move.
    noise: float  # Standard deviation of the error added to a move's chance of winning.
    climb_bonus: float  # The chance of winning that it will give up to climb now.
    capture_bonus: float  # The same, to announce a Capture.


SKILLS: dict[Strength, Skill] = {
    "rookie": Skill(budget=20, noise=0.02, climb_bonus=0.1, capture_bonus=0.03),
    "veteran": Skill(budget=250, noise=0, climb_bonus=0, capture_bonus=0),
}
# The chance of winning that a stalling move is charged for each turn that the Runner is behind
# pace. Stalling pushes a risk past the search's horizon, so it would otherwise run out the clock.
DELAY_COST = 0.005
TURNS_A_LEVEL = 1.5  # The pace that a Runner aims for.
FORMATIONS = ((0, 0, 0), (0, 1, 0), (0, 1, 2), (0, 2, 4))  # Each Patrol's level above the lowest.
POSTS_ACROSS = (0.3, 0.5, 0.7)  # Each Patrol's place along its level, as a share of the row.


def bot_move(state: State, strength: Strength) -> HighRiseCommand | None:
    """Return the bot's move, or None while dice are due. A state always gives the same move."""
    position, judge = state.position, trained_judge()
    budget, noise, climb_bonus, capture_bonus = SKILLS[strength]
    match state.phase:
        case "arranging":
            layout = suggested_layout(state)
            return setup.Ready() if layout.apply(state) == state else layout
        case "entering":
            worths: dict[HighRiseCommand, float] = {
                setup.Enter(to): judge.worth(position.with_runner(to), runner_to_move=True)
                for to in position.runs(state.building)
            }
        case "runner" if position.level == TOP:
            return Hide()
        case "runner" | "special" | "gatekeeper" | "capturing":
            search = Search(state, judge)
            worths = {b.step: b.worth for b in search.branches(position, state.phase, budget)}
        case _:
            return None
    sign = 1 if state.side == "runner" else -1
    rng = random.Random(f"{state.setup.seed} {state.phase} {position}")
    delay_cost = DELAY_COST * max(0, state.turn - TURNS_A_LEVEL * position.level)

    def score(step: HighRiseCommand) -> float:
        bonus = climb_bonus * _is_fair_climb(position, step)
        bonus += capture_bonus * isinstance(step, Capture)
        penalty = delay_cost * _is_stalling(position, step)
        return sign * worths[step] + rng.gauss(0, noise) + bonus - penalty

    return max(worths, key=score)


def _is_fair_climb(position: Position, step: HighRiseCommand) -> bool:
    return isinstance(step, Climb) and chance_to_beat(position.rating(level_of(step.to))) >= 1 / 2


def _is_stalling(position: Position, step: HighRiseCommand) -> bool:
    if isinstance(step, Lower):
        return position.rating(step.level) == LOWEST_RATING
    return isinstance(step, Run) and not position.hidden


def suggested_layout(state: State) -> setup.Arrange:
    worth = partial(layout_worth, trained_judge(), state)
    orders, posts = list(orders_of_dice(state)), list(postings(state))
    order = min(orders, key=lambda order: worth(setup.Arrange(order, posts[-1])))
    return min((setup.Arrange(order, post) for post in posts), key=worth)


def layout_worth(judge: Judge, state: State, layout: setup.Arrange) -> float:
    way_in = setup.middle_of(state.building, 1)
    return judge.worth(layout.apply(state).position.with_runner(way_in), runner_to_move=True)


def orders_of_dice(state: State) -> Iterator[tuple[int, ...]]:
    """Yield the assignments of dice to try, with the levels' ratings rising with height.

    Patrols take the lowest or highest dice, since a low one turns over to a high one.
    """
    rising = sorted(range(setup.DICE), key=state.dice.__getitem__)
    for patrols in combinations([*rising[:3], *rising[-3:]], len(setup.PATROL_NAMES)):
        yield (*(die for die in rising if die not in patrols), *patrols)


def postings(state: State) -> Iterator[tuple[Space, ...]]:
    spaces = state.building.spaces
    rows = {level: [s for s in spaces if level_of(s) == level] for level in range(1, TOP + 1)}
    for formation in FORMATIONS:
        for lowest in range(setup.LOWEST_POST, TOP + 1 - max(formation)):
            chosen = (rows[lowest + rise] for rise in formation)
            yield tuple(row[int(len(row) * x)] for row, x in zip(chosen, POSTS_ACROSS, strict=True))
