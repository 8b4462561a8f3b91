"""Teach High-Rise's bots to judge a position, by temporal-difference learning from self-play.

python -m tools.high_rise.train --escape-dice 3
"""

import json
import random
from pathlib import Path

import click

from rig.games.contract import FACES
from rig.games.high_rise import bots, setup
from rig.games.high_rise.bots.judge import (
    EASY_SLACK,
    ENTRIES,
    WEIGHTS_FILE,
    Judge,
    entries,
)
from rig.games.high_rise.bots.players import orders_of_dice, postings
from rig.games.high_rise.bots.search import PATIENCE, Search
from rig.games.high_rise.building import TOP
from rig.games.high_rise.position import Position
from rig.games.high_rise.state import GATEKEEPER_PHASES, HouseRules, Phase, Setup, State

FIRST_RATE, LAST_RATE = 0.12, 0.015
WHIMS = 0.06
"""The share of moves that are made at random, so that poor positions are learnt too."""
LONGEST_GAME = 45
WEIGHTS = Path(bots.__file__).with_name(WEIGHTS_FILE)


def opening(rules: HouseRules, rng: random.Random) -> State:
    """Any of the set-ups that a bot would consider."""
    state = setup.Deal(tuple(rng.choices(FACES, k=setup.DICE))).apply(
        setup.new_game(Setup(rules=rules))
    )
    layout = setup.Arrange(rng.choice([*orders_of_dice(state)]), rng.choice([*postings(state)]))
    return layout.apply(state)


def learn_from_a_game(judge: Judge, rules: HouseRules, rate: float, rng: random.Random) -> None:
    state = opening(rules, rng)
    search = Search(state.building, rules.escape_dice, judge)
    position = state.position.with_runner(rng.choice(state.position.runs(state.building)))
    phase: Phase = "runner"
    lessons: list[tuple[Position, bool, float]] = []
    while phase != "ended" and rules.turns - position.turns_left < LONGEST_GAME:
        branches = search.branches(position, phase, budget=0)
        sign = -1 if phase in GATEKEEPER_PHASES else 1
        best = max(branches, key=lambda branch: sign * branch.worth)
        if phase == "gatekeeper":
            lessons.append((position, False, best.worth))
        elif phase == "runner" and position.level < TOP:
            lessons.append((position, True, best.worth * PATIENCE))
        played = rng.choice(branches) if rng.random() < WHIMS else best
        # A Capture's only outcome is the escape, so play goes on as long as there is any to learn.
        if not any(chances := [chance for chance, _ in played.outcomes]):
            break
        node = rng.choices(played.outcomes, chances)[0][1]
        position, phase = node.position, node.phase
    for position, runner_to_move, worth in reversed(lessons):
        found = entries(position)
        nudge = rate * (worth - judge.unhurried(found, runner_to_move))
        for entry in found:
            judge.tables[runner_to_move][entry] += nudge


@click.command()
@click.option("--escape-dice", default=HouseRules().escape_dice, show_default=True)
@click.option("--games", default=10_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(escape_dice: int, games: int, seed: int) -> None:
    """Learn the weights for one number of escape dice, and store them beside the others."""
    rng, judge = random.Random(seed), Judge([0.0] * ENTRIES)
    rules = HouseRules(escape_dice=escape_dice, turns=LONGEST_GAME + 4 * TOP + EASY_SLACK)
    with click.progressbar(range(games)) as numbers:
        for number in numbers:
            rate = FIRST_RATE * (LAST_RATE / FIRST_RATE) ** (number / games)
            learn_from_a_game(judge, rules, rate, rng)
    stored = json.loads(WEIGHTS.read_text()) if WEIGHTS.exists() else {}
    stored[str(escape_dice)] = [round(weight, 3) for table in judge.tables for weight in table]
    WEIGHTS.write_text(json.dumps(stored, sort_keys=True, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
