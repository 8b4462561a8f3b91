"""Measures how a camera's focus has changed, so that two views can be compared at one focus.

Blur is the variance of a Gaussian, in square pixels, because variances add.
"""

import math

import cv2
import numpy as np

from rig.picture import Array
from rig.watch.imaging.masks import square

PROBE = 4.0  # The blur that is added to an edge to find how sharp it was.
SHARPENING = 7  # How many times over the detail that a blur has weakened is added back.


def blur_between(before: Array, after: Array) -> float:
    """Return how much more blurred the second view is, going by the edges that both show.

    More blur flattens a sharp edge more than a soft one, whatever its contrast.
    """
    greys = [cv2.cvtColor(view, cv2.COLOR_BGR2GRAY).astype(np.float32) for view in (before, after)]
    probed = [_slopes(blurred(grey, PROBE)) for grey in greys]
    shared = cv2.min(*probed)
    crests = (shared >= cv2.dilate(shared, square(2))) & (shared > shared.max() / 4)
    if not crests.any():
        return 0
    was, now = (
        PROBE / np.maximum((_slopes(grey)[crests] / slopes[crests]) ** 2 - 1, 0.1)
        for grey, slopes in zip(greys, probed, strict=True)
    )
    return float(np.median(now - was))


def blurred(image: Array, blur: float) -> Array:
    """Return the image with that much more blur. It cannot be made sharper."""
    return cv2.GaussianBlur(image, (0, 0), math.sqrt(blur)) if blur > 0.1 else image


def sharpened(image: Array, blur: float) -> Array:
    """Return the image with some of the detail back that so much blur has taken from it."""
    return cv2.addWeighted(image, 1 + SHARPENING, blurred(image, blur), -SHARPENING, 0)


def _slopes(grey: Array) -> Array:
    return cv2.magnitude(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1))
