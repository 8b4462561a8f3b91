"""Compares small views by their pattern of edges.

Exposure, soft shadows and the bands of a flickering lamp all change brightness slowly across a
picture, so they leave the pattern as it was.
"""

from functools import cached_property

import cv2
import numpy as np

from rig.picture import Picture
from rig.watch.imaging.difference import LOG_LEVELS, Field
from rig.watch.imaging.masks import Mask, opened, square

PATCH = (7, 7)  # Pixels: a little more than a storey.
FAINT = 0.025**2  # The variance of a patch that holds nothing but noise and shading.
ALIKE = 0.7  # Similarity, up to 1, above which two patches show the same pattern.
LEAST_COLOUR = 2.5  # In levels, between a pixel's channels. Noise alone gives less.
LEAST_CHANGE = 0.04  # In log brightness.


def local_mean(field: Field) -> Field:
    return np.asarray(cv2.blur(field, PATCH), np.float32)


class Cutout:
    """One picture, cropped and scaled to the reference's window."""

    def __init__(self, pixels: Picture, inside: Mask) -> None:
        self.pixels = pixels
        self.inside = inside  # False where a camera move has put the window off the picture.
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
        self.shade = np.asarray(cv2.LUT(grey, LOG_LEVELS), np.float32)
        self.detail = self.shade - local_mean(self.shade)
        self.texture = local_mean(self.detail * self.detail)

    @cached_property
    def colour(self) -> Field:
        return np.asarray(cv2.LUT(self.pixels, LOG_LEVELS), np.float32)

    @cached_property
    def is_grey(self) -> bool:
        return bool(np.ptp(cv2.split(self.pixels[::4, ::4]), axis=0).mean() < LEAST_COLOUR)

    @cached_property
    def patterned(self) -> Mask:
        return self.texture > 2 * FAINT

    @cached_property
    def edges(self) -> Field:
        """The finest detail: seams and corners, without the broad contour of an arm."""
        return np.asarray(np.abs(self.shade - cv2.blur(self.shade, (3, 3))), np.float32)

    def likeness(self, other: "Cutout") -> Field:
        """Return how alike the patches around each pixel are, from -1 to 1."""
        shared = local_mean(self.detail * other.detail)
        return np.asarray((2 * shared + FAINT) / (self.texture + other.texture + FAINT))

    def differs(self, detail: Field) -> Mask:
        """Return where the detail is not what it was, allowing for a pixel of sway or shake."""
        beyond = np.maximum(_beyond(self.detail, detail), _beyond(detail, self.detail))
        return opened((beyond > LEAST_CHANGE) & self.inside, 2)


def _beyond(now: Field, before: Field) -> Field:
    near = square(2)
    return np.asarray(np.maximum(now - cv2.dilate(before, near), cv2.erode(before, near) - now))
