"""A small copy of one frame of the tray, and how the camera was aimed and focused for it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from rig.picture import Array
from rig.vision.readings import Die
from rig.watch.imaging.difference import LOG_LEVELS, Changes, is_grey
from rig.watch.imaging.focus import blurred
from rig.watch.imaging.masks import square
from rig.watch.imaging.stabilise import faint_detail, warped

# In die widths.
FACE = 0.45  # From a die's centre to just inside its edge.
BODY = 0.95  # From the centre of a top face to beyond the die's corners and sides.
DRIFT = 0.1  # How far a die may seem to move when a hand-held camera is not followed exactly.

# Correlations of a die's picture with its place in another view.
SAME_LOOK = 0.8  # It is there, perhaps in a shadow.
SAME_POSE = 0.95  # It has not stirred.


@dataclass(eq=False)
class View:
    t: float
    pixels: Array
    scale: float  # Pixels here for each pixel of the frame.
    aim: Array = field(default_factory=lambda: np.eye(3))  # Maps the first view's pixels to these.
    blur: float = 0  # How much more than the first view had, in square pixels.
    moved: Array = field(init=False)  # A mask of what moved since the view before.
    changed: Changes | None = None  # What differs from the tray at rest, once it is needed.
    after_outage: bool = False

    def __post_init__(self) -> None:
        self.moved = np.zeros(self.pixels.shape[:2], np.uint8)

    @cached_property
    def detail(self) -> Array:
        return faint_detail(self.pixels)

    @cached_property
    def grey(self) -> bool:
        return is_grey(self.pixels)

    def shift_from(self, other: "View") -> float:
        """Return how far the camera's movement since another view has taken a corner, in pixels."""
        rows, columns = self.pixels.shape[:2]
        corners = np.array([[0, columns], [0, rows], [1, 1]])
        return float(np.abs(self.movement_from(other) @ corners - corners[:2]).max())

    def movement_from(self, other: "View") -> Array:
        """Return the affine map from another view's pixels to this one's."""
        return np.asarray(self.aim @ np.linalg.inv(other.aim))[:2]

    def aligned(self, other: "View") -> Array:
        """Return another view's pixels as seen from here. What it did not show comes from here."""
        if other.aim is self.aim:
            return other.pixels
        return warped(other.pixels, self.movement_from(other), self.pixels)

    def carried(self, mask: Array, other: "View") -> Array:
        """Return a mask of another view as seen from here."""
        if other.aim is self.aim:
            return mask
        return cv2.warpAffine(mask, self.movement_from(other), mask.shape[::-1])

    def locate(self, die: Die, seen_in: "View") -> Die:
        """Return a die with its position carried over from the view in which it was seen."""
        x, y = (self.movement_from(seen_in) / [1, 1, self.scale] @ (die.x, die.y, 1)).tolist()
        return replace(die, x=x, y=y)

    def patch(self, image: Array, die: Die, widths: float = FACE) -> Array:
        """Return the square of a view-sized image that reaches `widths` from a die's centre."""
        side = 2 * math.ceil(die.width * self.scale * widths) + 1
        centre = (die.x + 0.5) * self.scale - 0.5, (die.y + 0.5) * self.scale - 0.5
        return cv2.getRectSubPix(image, (side, side), centre)

    def likeness(self, die: Die, seen_in: "View") -> float:
        """Return the correlation of a die's picture with its place here, at any light or focus."""
        softer = self.blur - seen_in.blur
        place = self._pattern(self.locate(die, seen_in), -softer)
        drift = math.ceil(DRIFT * die.width * self.scale)
        face = seen_in._pattern(die, softer)[drift:-drift, drift:-drift]
        return float(cv2.matchTemplate(place, face, cv2.TM_CCOEFF_NORMED).max())

    def _pattern(self, die: Die, blur: float) -> Array:
        """Return the fine detail at a die in log brightness, where a shadow leaves little trace."""
        grey = cv2.cvtColor(self.patch(self.pixels, die, FACE + DRIFT), cv2.COLOR_BGR2GRAY)
        shade = cv2.LUT(blurred(grey, blur), LOG_LEVELS)
        return cv2.subtract(shade, cv2.blur(shade, square(FACE * die.width * self.scale).shape))


class KnownDie(NamedTuple):
    die: Die  # As last seen. The referee keeps the value that it was rolled as.
    seen_in: View


def apart(one: Die, other: Die) -> float:
    """Return the distance between two dice, in die widths."""
    return math.hypot(one.x - other.x, one.y - other.y) / one.width


def surely_differ(one: Die, other: Die) -> bool:
    return one.sure and other.sure and one.face != other.face


def clear_of(others: Sequence[Die], die: Die, widths: float) -> bool:
    return all(apart(die, other) > widths for other in others)
