"""Random camera effects for dice training: light, blur, noise and compression."""

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array
from rig.sim.render import Effects, photograph
from tools.dice.surfaces import log_uniform


def recolouring(rng: Generator) -> Array:
    """Return a random 3 x 3 colour matrix, so that one render yields dice of other colours."""
    swap = np.eye(3, dtype=np.float32)[rng.permutation(3) if rng.random() < 0.4 else [0, 1, 2]]
    saturation = 0.0 if rng.random() < 0.03 else rng.uniform(0.8, 1.3)
    return np.asarray(swap * saturation + (1 - saturation) / 3, np.float32)


def capture(rng: Generator, picture: Array, resolution: float = 1, softest: float = 1.3) -> Array:
    """Return the picture through random camera effects, resized by `resolution`.

    `softest` is the most blur, in the given picture's pixels.
    """
    picture = cv2.resize(picture, None, fx=resolution, fy=resolution, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.25:
        picture = shaded(rng, picture)
    warmth, tint = rng.normal(0.05, 0.16), rng.normal(0, 0.06)
    dim = rng.random() < 0.15
    effects = Effects(
        exposure=log_uniform(rng, 0.15, 0.6) if dim else log_uniform(rng, 0.6, 1.7),
        white_balance=(np.exp(-warmth), np.exp(tint), np.exp(warmth)),
        gamma=log_uniform(rng, 0.8, 1.05 if dim else 1.35),
        contrast=0 if dim else max(rng.uniform(-0.6, 0.8), 0),
        haze=rng.uniform(0, 0.3) if rng.random() < 0.12 and not dim else 0,
        blur=rng.uniform(-0.7, 1) * softest * resolution,
        motion=rng.uniform(1, 3.5 * softest) * resolution if rng.random() < 0.07 else 0,
        noise=log_uniform(rng, 0.7, 3.5 if dim else 7) if rng.random() < 0.6 else 0,
        grain=rng.uniform(1, 2),
        sharpen=max(rng.uniform(-1.5, 1.3), 0),
        jpeg=int(rng.integers(45, 96)) if rng.random() < 0.8 else None,
    )
    return photograph(np.asarray(picture, np.uint8), effects, rng)


def shaded(rng: Generator, picture: Array) -> Array:
    """Add hard or soft shadows of things that are out of view."""
    height, width = picture.shape[:2]
    coarse = rng.standard_normal((height // 70 + 2, width // 70 + 2), np.float32)
    field = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    shadow = ((field - 0.3) * log_uniform(rng, 1, 20)).clip(0, 1) * rng.uniform(0.2, 0.6)
    light = cv2.cvtColor((255 - 255 * shadow).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    return cv2.multiply(picture, light, scale=1 / 255)
