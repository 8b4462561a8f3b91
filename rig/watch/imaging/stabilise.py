"""Measures a camera's own movement between two frames, so that it is not taken for the table's."""

import cv2
import numpy as np

from rig.picture import Array, halved
from rig.watch.imaging.difference import LOG_LEVELS

FAINT_DETAIL = 0.025  # In log brightness: about the grain of wood or cloth.
PLAIN_SHARE = 0.15  # Of the picture: about what the outlines of an arm and a few dice cover.
CLEAR_PEAK = 0.1  # A weaker peak of phase correlation is noise.
STEPS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3)


def faint_detail(view: Array) -> Array:
    """Return a view's detail at half size, capped so that the table outweighs a few sharp dice."""
    grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)
    shade = cv2.LUT(halved(grey) if min(grey.shape) > 1 else grey, LOG_LEVELS)
    return np.asarray(np.clip(shade - cv2.blur(shade, (7, 7)), -FAINT_DETAIL, FAINT_DETAIL))


def is_plain(detail: Array) -> bool:
    """Return whether a view has so little detail that one moving thing could pass for the table."""
    return bool(np.mean(np.abs(detail) > FAINT_DETAIL / 2) < PLAIN_SHARE)


def camera_movement(before: Array, after: Array, guess: Array) -> tuple[Array, float]:
    """Return the affine map between two views, given their faint detail, and their correlation.

    Whole pictures are matched, because a bare table has edges and grain but few corners.
    """
    start = (guess / [1, 1, 2]).astype(np.float32)
    # Matching finds only a small error in the guess, so a jolt is measured first.
    jolt, peak = cv2.phaseCorrelate(cv2.warpAffine(before, start, before.shape[::-1]), after.copy())
    if peak > CLEAR_PEAK and np.abs(jolt).max() > 1:
        start[:, 2] += jolt
    try:
        back, everywhere = cv2.invertAffineTransform(start), np.ones(before.shape, np.uint8)
        match, back = cv2.findTransformECC(
            after, before, back, cv2.MOTION_AFFINE, STEPS, everywhere, 3
        )
    except cv2.error:  # OpenCV's way to say that the pictures are unalike.
        return guess, 0
    return cv2.invertAffineTransform(back) * [1, 1, 2], match


def warped(image: Array, movement: Array, beyond: Array) -> Array:
    """Return the image after the camera's movement, filled from `beyond` where it has no pixels."""
    size = image.shape[1], image.shape[0]
    return cv2.warpAffine(image, movement, size, beyond.copy(), borderMode=cv2.BORDER_TRANSPARENT)
