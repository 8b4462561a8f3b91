"""Operations on masks of changed pixels."""

from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.picture import Array

Mask: TypeAlias = NDArray[np.bool_]


def opened(mask: Mask, size: int = 3) -> Mask:
    """Return the mask without specks and lines thinner than `size` pixels."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, _kernel(size)).view(np.bool_)


def grown(mask: Mask, size: int = 3) -> Mask:
    return cv2.dilate(mask.view(np.uint8), _kernel(size)).view(np.bool_)


def closed(mask: Array, side: float) -> Array:
    """Return the mask with its gaps filled, where they are narrower than `side` pixels."""
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(side))


def square(side: float) -> Array:
    """Return a square kernel whose side is the nearest odd number of pixels."""
    return _kernel(2 * round(side / 2) + 1)


@cache
def _kernel(size: int) -> Array:
    return np.ones((size, size), np.uint8)


def find_arms(changed: Array, entry: Array, least_area: float = 0) -> Iterator[Mask]:
    """Yield each changed blob that overlaps `entry` and covers at least `least_area` pixels.

    `entry` is usually the picture's edge: an arm must cross it, and a mug or a die does not.
    """
    _, labels, stats, _ = cv2.connectedComponentsWithStats(changed.view(np.uint8))
    for label in np.unique(labels[(entry & changed) > 0]):
        if stats[label, cv2.CC_STAT_AREA] >= least_area:
            yield labels == label
