"""Shrinks pictures to the JPEGs that screens show."""

import cv2
import numpy as np

from rig.picture import Picture, encode_jpeg

LONGEST_SIDE = 640  # Pixels: the largest that the dashboard draws one.
QUALITY = 80


def small_jpeg(picture: Picture, side: int = LONGEST_SIDE) -> bytes:
    return encode_jpeg(fit_within(picture, side), QUALITY)


def fit_within(picture: Picture, side: int) -> Picture:
    """Return a copy whose longer side is at most `side` pixels."""
    height, width = picture.shape[:2]
    scale = min(1.0, side / max(height, width))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return np.asarray(cv2.resize(picture, size), np.uint8)
