"""Whatever is played, on whatever map, the game ends and stays legal."""

import random

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from rig.games.high_rise import gatekeeper, runner
from rig.games.high_rise.bots.plans import plans
from rig.games.high_rise.moves import choices
from rig.games.high_rise.state import HouseRules, Setup
from tests.games.high_rise.board import GAME

SEEDED = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def any_map(rng):
    safe = {10, *rng.sample(range(1, 10), 4)}
    rows = []
    for level in range(10, 0, -1):
        row = [*"O" * (rng.choice([6, 7]) - (level in safe)), *"S" * (level in safe), *".."]
        rng.shuffle(row)
        rows.append("".join(row))
    return "\n".join(rows)


@st.composite
def games(draw):
    """The steps of a whole game. Each kind of move is equally likely, so that games get far."""
    rng = random.Random(draw(st.integers(0, 10**6)))
    rules = HouseRules(
        rng.randint(1, 20), rng.randint(1, 4), rng.randint(0, 3), rng.randint(10, 40)
    )
    state = GAME.start(Setup(rules=rules, map=any_map(rng)))
    steps = []
    while GAME.ending(state) is None:
        if call := GAME.dice_call(state):
            command = call.command(rng.choices(range(1, 7), k=call.count), None)
        else:
            legal = list(choices(state))
            kinds = list(dict.fromkeys(map(type, legal)))
            kind = rng.choices(kinds, [8 if kind is runner.Climb else 1 for kind in kinds])[0]
            command = rng.choice([step for step in legal if type(step) is kind])
        steps.append((state, command, state := GAME.apply(state, command)))
        assert len(steps) < 100 + 5 * rules.turns + 2 * rules.specials, "the game does not end"
    return steps


@SEEDED
@given(games())
def test_every_game_ends_through_legal_positions(steps):
    for before, _, state in steps:
        position, building = state.position, state.building
        pieces = [position.runner, *(patrol.space for patrol in position.patrols)]
        ratings = [*position.ratings, *(patrol.rating for patrol in position.patrols)]
        assert len(set(pieces)) == len(pieces)
        assert set(pieces[1:]) <= set(building.spaces)
        assert position.hidden == (position.runner in building.safe_rooms.values())
        assert position.hidden or position.runner in (0, *building.spaces)
        assert all(1 <= rating <= 6 for rating in ratings)
        assert position.level - before.position.level in (0, 1)
        assert 0 <= position.specials <= before.position.specials
        assert position.specials or state.winner
        assert 0 <= state.turn <= state.setup.rules.turns
    assert GAME.moves(state) == []
    assert GAME.dice_call(state) is None


@settings(SEEDED, max_examples=10)
@given(games())
def test_every_step_can_be_stored_shown_told_and_corrected(steps):
    for before, command, after in steps:
        assert msgspec.json.decode(msgspec.json.encode(command), type=GAME.command_type) == command
        assert msgspec.json.encode(GAME.view(after))
        assert GAME.tell(before, command, after)
        assert all(GAME.allows(before, move.command) for move in GAME.corrections(before, command))


@settings(SEEDED, max_examples=6)
@given(games())
def test_the_moves_on_offer_are_exactly_the_legal_ones(steps):
    for state, _, _ in steps[::3]:
        if state.phase not in ("runner", "special", "gatekeeper"):
            continue
        spaces = [*state.building.spaces, *state.building.safe_rooms.values()]
        anything = [
            runner.Hide(),
            runner.Stop(),
            *map(gatekeeper.Reset, "XYZ"),
            *(kind(level) for kind in (runner.Lower, runner.Weaken) for level in range(12)),
            *(kind(to) for kind in (runner.Run, runner.Climb) for to in spaces),
            *(runner.Push(name, to) for name in "XYZ" for to in spaces),
            *(gatekeeper.March(n, to, far) for n in "XYZ" for to in spaces for far in range(7)),
        ]
        legal = {command for command in anything if GAME.allows(state, command)}
        assert {move.command for move in GAME.moves(state)} == legal


def _results(state, step):
    """The positions that the rules give for a step, with their chances."""
    state = GAME.apply(state, step)
    if (call := GAME.dice_call(state)) is None:
        return {state.position: 1.0}
    found = {}
    for face in range(1, 7):
        position = GAME.apply(state, call.command([face], None)).position
        found[position] = found.get(position, 0) + 1 / 6
    return {position: round(chance, 6) for position, chance in found.items()}


@settings(SEEDED, max_examples=15)
@given(games())
def test_the_bots_foresee_what_the_rules_then_do(steps):
    for state, _, _ in steps:
        if state.phase in ("runner", "special", "gatekeeper"):
            for step, outcomes in plans(
                state.building, state.setup.rules, state.position, state.phase
            ):
                assert {after: round(p, 6) for p, after, _ in outcomes} == _results(state, step)
