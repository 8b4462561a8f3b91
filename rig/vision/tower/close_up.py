"""Looks closely at a storey before and after a move, to tell a pulled block from a pushed one.

A block that is pushed in shows only a sliver of its end, or of its other end behind the tower. One
picture is seldom enough to make that out, but its difference from an earlier one is.
"""

from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike

from rig.picture import Array, Picture, halved
from rig.vision.network import Tensor, in_steps, load_network, softmax
from rig.vision.tower.network_io import features
from rig.vision.tower.strip import PLACE_STEP

MODEL = Path(__file__).with_name("close_up.onnx")

# In a close-up's pixels. The storey lies across its middle, with the blocks' ends on the right.
WIDTH, HEIGHT = 128, 48
FACE, PITCH = 48, 13
CHANNELS = 10
MOST_ODDS = 6.0


class SlotState(IntEnum):
    """The network's classes for each slot, from the near corner outwards."""

    FLUSH, PUSHED, EMPTY = range(3)


def close_up(picture: Array, frame: Array) -> Picture:
    """Return a storey with its two faces unfolded.

    The `frame` has the middle of its near corner, and the ways from there along the face with the
    ends, along the other face, and up one storey.
    """
    # Cut at twice the size, so that a large picture's noise is averaged.
    across = ((np.arange(2 * WIDTH) + 0.5) / 2 - WIDTH / 2) / FACE
    up = (HEIGHT / 2 - (np.arange(2 * HEIGHT) + 0.5) / 2) / PITCH
    corner, ends, side, rise = frame
    along = corner + np.outer(across.clip(0), ends) + np.outer((-across).clip(0), side)
    x, y = (along.T[:, None] + np.outer(rise, up)[..., None]).astype(np.float32, order="C")
    cut = cv2.remap(picture, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return np.asarray(halved(cut), np.uint8)


def compared(before: Picture, after: Picture, frame: Array) -> Tensor:
    """Return the network's input for two close-ups, with the angles that unfolding has hidden."""
    _, (ends_x, ends_y), (side_x, side_y), _ = frame
    width, now = abs(ends_x - side_x), features(after)
    angles = np.broadcast_to(np.array([abs(ends_x), -ends_y - side_y]) / width, (HEIGHT, WIDTH, 2))
    return np.concatenate([now, now - features(before), angles - 0.5], 2, dtype=np.float32)


def _storey_frame(ends: Array, storey: int) -> Array:
    """Return the frame of a storey's close-up, given a reading's ends."""
    own, crosswise, same_way = ends[storey : storey + 3]
    outwards = 1 if own[1, 0] > crosswise[1, 0] else -1
    along, side = (1.5 * outwards * (one[2] - one[0]) for one in (own, -crosswise))
    return in_steps([own[1] - along / 2, along, side, (same_way[1] - own[1]) / 2], PLACE_STEP)


def look_closely(
    picture: Picture, ends: Array, storey: int, before: Picture, shift: ArrayLike = (0, 0)
) -> tuple[Array, Array]:
    """Return the chance that each slot's block lies flush, and the log odds of a gap there.

    The camera has moved the picture by `shift` since `before`.
    """
    frame = _storey_frame(ends, storey)
    earlier = frame - np.pad([in_steps(shift, PLACE_STEP)], ((0, 3), (0, 0)))
    cuts = close_up(before, earlier), close_up(picture, frame)
    outwards = load_network(MODEL)(compared(*cuts, frame)[None])[0][0]
    logits = outwards if frame[1, 0] > 0 else outwards[::-1]
    flush, pushed, empty = logits.T
    gap = (empty - np.logaddexp(flush, pushed)).clip(-MOST_ODDS, MOST_ODDS)
    return softmax(logits)[:, SlotState.FLUSH], gap
