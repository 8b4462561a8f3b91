"""Asks the game what it makes of the blocks that have moved in this era."""

from dataclasses import replace
from typing import Any

from rig.games.contract import Layers, Sighting, TowerRules, shape_of
from rig.table.referee.memory import Standing
from rig.table.referee.step import Step
from rig.table.referee.tower import count, eras


def sighting(step: Step, rules: TowerRules[Any]) -> Sighting:
    tower, camera, last = step.memory.tower, step.camera, step.memory.count
    # After a restart, the timer runs on while the camera takes its first reading.
    unchanged = camera.watched and not camera.hands and (camera.reading or not camera.readings)
    overruled = isinstance(tower, Standing) and tower.overruled
    trusted = unchanged and step.moment.acting and last.layers and not overruled
    if (shape := eras.played_shape(step.history, rules, tower) if trusted else None) is None:
        return Sighting()
    if last.doubt is None:
        return rules.seen(step.state, shape)
    # The wait begins once enough blocks seem to be out, though some of the gaps may be pokes.
    for layers in last.doubt.likely:
        no_more_out = shape_of(layers).blocks >= shape_of(last.doubt.likely[0]).blocks
        if no_more_out and (finish := finished_by(step, rules, layers)):
            return finish
    return Sighting()


def finished_by(step: Step, rules: TowerRules[Any], layers: Layers) -> Sighting | None:
    """Return how the move ends, if this tower of a doubt has all the pulls that are due."""
    if not rules.expects(step.state).counted_later:
        return None
    if (played := eras.played_shape(step.history, rules, step.memory.tower)) is None:
        return None
    moves = count.moves_since(step.memory.count, layers)
    seen = rules.seen(step.state, eras.plus(played, eras.gained(moves, layers)))
    return replace(seen, now=None) if seen.after_standing else None
