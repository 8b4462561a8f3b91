"""Measures the real tower's change from the start of the game's era, such as a chapter.

The two towers may differ already as an era begins. Only what has moved since is a move.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from rig.games.contract import BlockMove, Layers, Shape, TowerRules, shape_of
from rig.games.layers import undone
from rig.table.journal.history import History
from rig.table.referee.memory import EraStart, Standing
from rig.table.referee.step import Step
from rig.table.referee.tower.count import known_layers

ERAS_KEPT = 4  # Undo seldom goes further back. If it does, the start is measured again.


def plus(one: Shape, other: Shape, times: int = 1) -> Shape:
    return Shape(one.blocks + times * other.blocks, one.storeys + times * other.storeys)


def less(one: Shape, other: Shape) -> Shape:
    return plus(one, other, -1)


def gained(moves: Sequence[BlockMove], layers: Layers) -> Shape:
    return less(shape_of(layers), shape_of(undone(layers, moves)))


def played_shape(history: History, rules: TowerRules[Any], tower: object) -> Shape | None:
    """Return the game's tower as it would be with every block that has moved in this era."""
    if isinstance(tower, Standing):
        era = rules.era(history.state)
        for start in tower.starts:
            if start.era == era and (state := history.state_after(start.place)) is not None:
                return plus(rules.shape(state), less(tower.moved, start.moved))
    return None


def started(step: Step, rules: TowerRules[Any], tower: Standing, moved: Shape | None) -> Standing:
    """Return the tower with its era starting now, at `moved`, or with no known start."""
    era, lines = rules.era(step.state), step.history.lines
    starts = [start for start in tower.starts if start.era != era]
    if moved:
        starts.append(EraStart(era, lines[-1].place if lines else 0, moved))
    return replace(tower, starts=tuple(starts[-ERAS_KEPT:]))


def measured(step: Step, rules: TowerRules[Any], tower: Standing, previous: History) -> Standing:
    """Return the tower once it has taken in the entries since `previous`, and the last count."""
    history, shape = step.history, rules.shape(step.state)
    real = known_layers(step.memory.count) if step.camera.steady else None
    played_on = history is not previous and history.entries[-1].kind == "play"
    if real:
        tower = replace(tower, lead=less(tower.moved, shape))
    if played_on:
        tower = _after_play(step, rules, tower, previous)
    elif history is not previous:
        tower = _after_revision(step, rules, tower, previous)
    if real and (played := played_shape(history, rules, tower)) != shape:
        at_rest, agrees = rules.stage(step.state) == "standing", shape_of(real) == shape
        if (at_rest or agrees) if played is None else (agrees and (at_rest or played_on)):
            tower = started(step, rules, tower, tower.moved)
    return tower


def _after_play(step: Step, rules: TowerRules[Any], tower: Standing, previous: History) -> Standing:
    shape, last = rules.shape(step.state), step.history.played[-1]
    if rules.era(previous.state) != rules.era(step.state):
        # If hands are at the tower, a move that was tapped in is taken to be under way.
        tower = started(step, rules, tower, tower.lead and plus(tower.lead, shape))
    if rules.stage(previous.state) != rules.stage(step.state):
        return replace(tower, overruled=False)
    if last.command == rules.adopt(shape):
        return started(step, rules, tower, None)
    if rules.shape(previous.state) != shape and last.entry.source != "tower-sensor":
        return replace(tower, overruled=played_shape(step.history, rules, tower) != shape)
    return tower


def _after_revision(
    step: Step, rules: TowerRules[Any], tower: Standing, previous: History
) -> Standing:
    """The camera must not play again what an undo or a correction has taken from this era."""

    def uncounted(history: History) -> tuple[object, ...]:
        played, state = played_shape(history, rules, tower), history.state
        return rules.era(state), rules.stage(state), played and less(played, rules.shape(state))

    if uncounted(previous) == uncounted(step.history):
        return tower
    renamed = rules.era(previous.state) != rules.era(step.state)
    if renamed and step.history.entries[-1].kind == "correction":
        tower = replace(tower, starts=())
    return replace(tower, overruled=True)
