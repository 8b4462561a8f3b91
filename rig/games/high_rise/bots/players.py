"""What a bot of each strength does in a state."""

import random
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from rig.games.high_rise import setup
from rig.games.high_rise.bots.judge import trained_judge
from rig.games.high_rise.bots.search import Search
from rig.games.high_rise.building import TOP, Space, level_of
from rig.games.high_rise.gatekeeper import Capture
from rig.games.high_rise.odds import chance_to_beat
from rig.games.high_rise.runner import Climb, Hide
from rig.games.high_rise.state import State, Strength
from rig.games.high_rise.step import Step


class Skill(NamedTuple):
    budget: int
    """Positions looked at for one move."""
    haze: float
    """The spread of its misjudgements of a move's chance of winning."""
    rashness: float
    """The chance of winning that it will give up to climb, or to announce a Capture, right now."""


SKILLS: dict[Strength, Skill] = {
    "rookie": Skill(budget=20, haze=0.02, rashness=0.05),
    "veteran": Skill(budget=300, haze=0, rashness=0),
}
FORMATIONS = ((0, 0, 0), (0, 1, 0), (0, 1, 2), (0, 2, 4))
"""Each Patrol's level above the lowest."""
POSTS_ACROSS = (0.3, 0.5, 0.7)


def bot_move(state: State, strength: Strength) -> Step | None:
    """None while dice are to be rolled. The same state always gives the same move."""
    position, judge = state.position, trained_judge()
    budget, haze, rashness = SKILLS[strength]
    match state.phase:
        case "arranging":
            layout = suggested_layout(state)
            return setup.Ready() if layout.apply(state) == state else layout
        case "entering":
            worths: dict[Step, float] = {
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
    whim = random.Random(f"{state.setup.seed} {state.phase} {position}")

    def appeal(step: Step) -> float:
        bold = isinstance(step, Capture) or (
            isinstance(step, Climb) and chance_to_beat(position.rating(level_of(step.to))) >= 1 / 2
        )
        return sign * worths[step] + whim.gauss(0, haze) + rashness * bold

    return max(worths, key=appeal)


def suggested_layout(state: State) -> setup.Arrange:
    judge = trained_judge()
    way_in = setup.middle_of(state.building, 1)

    def worth(layout: setup.Arrange) -> float:
        return judge.worth(layout.apply(state).position.with_runner(way_in), runner_to_move=True)

    orders, posts = list(orders_of_dice(state)), list(postings(state))
    order = min(orders, key=lambda order: worth(setup.Arrange(order, posts[-1])))
    return min((setup.Arrange(order, post) for post in posts), key=worth)


def orders_of_dice(state: State) -> Iterator[tuple[int, ...]]:
    """Patrols take dice from either end, as a low one turns over. Levels harden with height."""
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
