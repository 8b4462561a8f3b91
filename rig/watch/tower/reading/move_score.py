"""Scores the signs that a slot has changed. `python -m tools.tower.fit_moves` fits the weights."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from rig.picture import Array

FITTED = Path(__file__).with_name("moves.json")
ACTS = ("pull", "placing", "poke")
SIGNS = ("against", "swing", "change", "standing_out", "middle", "far", "base")
# The ranges over which two signs go from 0 to 1, on a log scale.
CHANGE = 0.01, 0.3  # At a slot's end.
STANDING_OUT = 1.5, 16  # The same, in multiples of the whole tower's.
LEAST_NOISE = 0.005  # The change in the best light, when nothing has moved.


def far_slots(ends: Array) -> Array:
    """Return which slot of each storey is furthest from the near corner, given a reading's ends."""
    across = ends[:, 1, 0]
    face_left = across < np.append(across[1], across[:-1])
    return np.where(face_left[:, None], [1, 0, 0], [0, 0, 1])


def move_signs(filled: Array, usual: Array, seen: Array, changed: Array, far: Array) -> Array:
    """Return each slot's signs, given its state so far and what the reader usually says of it.

    A dark block always reads like a gap, so what counts is also how far its reading has swung.
    A middle or far block that is pushed in hides behind its neighbour, and looks much like a pull.
    """
    towards = np.where(filled, -1, 1)
    against, swing = towards * seen, (towards * (seen - usual)).clip(0)
    # Noise, new light and a wobbling camera change every slot's pixels alike.
    noise = np.median(changed[: max(1, filled.any(1).sum())]) + LEAST_NOISE
    change, standing_out = _share(changed, CHANGE), _share(changed / noise, STANDING_OUT)
    middle, base = np.broadcast_to([0, 1, 0], seen.shape), np.ones_like(seen)
    return np.dstack([against, swing, change, standing_out, middle, far, base])


def _share(values: Array, limits: tuple[float, float]) -> Array:
    low, high = limits
    return np.asarray(np.log(values.clip(low, high) / low) / np.log(high / low))


@cache
def fitted_weights() -> Array:
    """Return a row of weights for each act. They give its log odds against nothing being done."""
    weights = json.loads(FITTED.read_text(encoding="utf-8"))
    return np.array([[weights[act][sign] for sign in SIGNS] for act in ACTS])


def move_scores(filled: Array, signs: Array, prior: float) -> Array:
    """Return for each slot the log odds that a block has left it or joined it.

    `prior` counts for or against every act, so it does not help to tell a pull from a poke.
    """
    pull, placing, poke = np.moveaxis(signs @ fitted_weights().T + prior, -1, 0)
    return np.asarray(np.where(filled, pull - np.logaddexp(0, poke), placing))
