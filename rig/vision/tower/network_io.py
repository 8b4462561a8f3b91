"""What goes into the tower's networks and what comes out. Training shares these."""

from enum import IntEnum

import cv2
import numpy as np

from rig.picture import Array
from rig.vision.network import Tensor, in_steps

STRIP_WIDTH = 96  # Pixels.
STRIP_LENGTH = 52.0  # A block's length, in a strip's pixels.
STRIP_PITCH = 10.4  # A storey's height, in a strip's pixels.
ROW_STRIDE = 2  # Pixels per row of the reader's output.
PART_STRIDE = 4  # Pixels per cell of the reader's map of parts.
CELL_STRIDE = 8  # Pixels per cell of the finder's output.
FINDER_LENGTH = 22.0  # A block's length in pixels, in the middle of the finder's range.
PADDING = 16  # The networks take pictures whose sides are multiples of this.

# The readers' 8-bit layers turn a difference in the last bit into one that can change a count. So
# the features come in steps, with so few digits that every processor sums them exactly.
FEATURE_STEP = 2**-8

_LOGARITHM = in_steps(np.log(np.arange(256) + 12) / FEATURE_STEP, 1 / 4).astype(np.float32)
_OPPONENTS = in_steps([[0.3, 0.55, 0.65], [-1.5, 0.75, 0.75], [0, -1.5, 1.5]], 2**-8)
_SEAM_GAIN = 7.0
_SEAM_SIGMA = 1.6  # Pixels.


class Row(IntEnum):
    """The reader's channels for a row of a strip, about the storey whose near corner is there."""

    INSIDE = 0  # The logit that there is such a storey.
    PHASE = 1  # Two channels: a phasor that turns once per storey, -1 at its top and 1 midway.
    # Two channels: a phasor at twice the angle from the line of sight to the storey's ends.
    HEADING = 3
    AXIS = 5  # The tower's axis, right of the strip's middle, in quarters of a block's length.
    SCALE = 6  # Log of a block's length over `STRIP_LENGTH`, times `LOG_GAIN`.
    PITCH = 7  # Log of a storey's height over `STRIP_PITCH`, times `LOG_GAIN`.
    # Three logits, from the near corner outwards, for ends that face left, and three for the right.
    SLOTS = 8
    # Likewise, the logits that a slot's block, if it has one, has been pushed along and left.
    PUSHED = 14


ROW_CHANNELS = 20
LOG_GAIN = 4.0


class Part(IntEnum):
    """What a pixel of a strip shows. Left and right are the way that a block's face is turned."""

    NOTHING = 0
    LOOSE = 1
    HAND = 2
    TOP = 3
    LEFT_SIDE = 4
    RIGHT_SIDE = 5
    LEFT_END = 6  # Three parts, from the near corner outwards.
    RIGHT_END = 9  # Likewise.


PARTS = 12


class Cell(IntEnum):
    """The finder's channels for each cell of a picture."""

    TOWER = 0  # The logit of being part of a tower.
    LOOSE = 1  # The logit of a block that is part of no tower.
    HAND = 2  # The logit of a hand or arm.
    AXIS = 3  # How far to the right the tower's axis is, in halves of a block's length.
    SCALE = 4  # The logarithm of a block's length over `FINDER_LENGTH`.


def features(picture: Array) -> Tensor:
    """Return height x width x 4: exposure-free lightness and two colours, and enhanced seams."""
    colours = cv2.transform(cv2.LUT(picture, _LOGARITHM), _OPPONENTS)
    light, yellow, red = cv2.split(cv2.subtract(colours, np.rint(cv2.mean(colours))))
    # In double precision, whose errors are too small to reach another step.
    detail = light - cv2.GaussianBlur(light.astype(float), (7, 7), _SEAM_SIGMA)
    seams = np.tanh(detail * (_SEAM_GAIN * FEATURE_STEP)).astype(np.float32) / FEATURE_STEP
    steps = np.asarray(cv2.merge([light, yellow, red, seams]), np.float32)
    return np.multiply(np.rint(steps, out=steps), FEATURE_STEP, out=steps)
