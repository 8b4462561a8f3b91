"""Scores the signs that a slot has changed. `python -m tools.tower.fit_moves` fits the weights."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rig.picture import Array

FITTED = Path(__file__).with_name("moves.json")
ACTS = ("pull", "placing", "poke")
# From a close look: the chance that a block lies flush, the chance that none does, and the second
# times the log odds of a gap.
CLOSE_SIGNS = ("flush", "moved", "gap")
READER_SIGNS = ("against", "against_near", "swing", "not_flush", "flush_swing", *CLOSE_SIGNS)
PIXEL_SIGNS = ("change", "standing_out")
SIGNS = (*READER_SIGNS, *PIXEL_SIGNS, "middle", "far", "base")
TOWARDS = np.array([-1, 1, -1])[:, None, None]  # Which way each act takes a slot's reading.
# The ranges over which two signs go from 0 to 1, on a log scale.
CHANGE = 0.01, 0.3  # At a slot's end.
STANDING_OUT = 1.5, 16  # The same, in multiples of the whole tower's.
# In log odds against a pull: a middle or far block is pushed in until its end is out of sight.
HIDDEN = -4.5
LEAST_NOISE = 0.005  # The change in the best light, when nothing has moved.
FLUSH = -7.0  # The odds of having been pushed, for a block that plainly has not.


class SlotOdds(NamedTuple):
    """What the reader says of each slot, in log odds."""

    filled: Array
    pushed: Array  # If it is filled. A gap looks like a block pushed far in.


class View(NamedTuple):
    """What the camera has of a still tower."""

    odds: SlotOdds
    clear: bool
    changed: Array  # How much each slot's pixels differ from the view before, from 0 up.
    far: Array
    handled: bool  # Whether hands have been at the tower since then.
    close: Array  # The `CLOSE_SIGNS` of each slot.


def far_slots(ends: Array) -> Array:
    """Return which slot of each storey is furthest from the near corner, given a reading's ends."""
    across = ends[:, 1, 0]
    face_left = across < np.append(across[1], across[:-1])
    return np.where(face_left[:, None], [1, 0, 0], [0, 0, 1])


def act_signs(before: SlotOdds, view: View, storeys: int) -> Array:
    """Return the signs of each act at each slot, given the reader's odds before the view.

    A dark block always reads like a gap, so a reading counts only as far as it has swung.
    A middle or far block that is pushed in hides behind its neighbour, and looks much like a pull.
    """
    seen, changed, far = view.odds, view.changed, view.far
    swing = (TOWARDS * (seen.filled - before.filled)).clip(0)
    against = np.minimum(TOWARDS * seen.filled, swing)
    not_flush = -np.logaddexp(0, -np.maximum(seen.pushed, FLUSH))
    flush_swing = (seen.pushed - before.pushed).clip(0, -FLUSH)
    # The air above a tower swings whenever someone moves behind it, so a placing must be plain.
    of_blocks = swing, not_flush, flush_swing, *np.moveaxis(view.close, -1, 0)
    in_tower = (sign * (TOWARDS < 0) for sign in of_blocks)
    read = against, against * far[:, ::-1], *in_tower
    # Noise, new light and a wobbling camera change every slot's pixels alike.
    noise = np.median(changed[: max(1, storeys)]) + LEAST_NOISE
    change, standing_out = _share(changed, CHANGE), _share(changed / noise, STANDING_OUT)
    return np.stack(np.broadcast_arrays(*read, change, standing_out, [0, 1, 0], far, 1), -1)


def _share(values: Array, limits: tuple[float, float]) -> Array:
    low, high = limits
    return np.asarray(np.log(values.clip(low, high) / low) / np.log(high / low))


@cache
def fitted_weights() -> Array:
    """Return a row of weights for each act."""
    weights = json.loads(FITTED.read_text(encoding="utf-8"))
    return np.array([[weights[act][sign] for sign in SIGNS] for act in ACTS])


def placing_by_pixels(signs: Array) -> Array:
    """Return the log odds of a placing at each slot, if the reader's signs are left out."""
    others = np.s_[ACTS.index("placing"), ..., len(READER_SIGNS) :]
    return np.asarray(signs[others] @ fitted_weights()[others])


def act_scores(signs: Array, far: Array, storeys: int) -> Array:
    """Return the log odds of each act at each slot, against nothing being done there."""
    pull, placing, poke = np.einsum("aijs,as->aij", signs, fitted_weights())
    can_hide = (far[:, ::-1] == 0) & (np.arange(len(far))[:, None] < storeys - 1)
    return np.array([pull, placing, np.where(can_hide, np.maximum(poke, pull + HIDDEN), poke)])
