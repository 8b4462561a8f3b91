"""Finds where two frames differ, beyond what noise and a change of light explain."""

from collections import deque
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.picture import Array, Picture, halved
from rig.watch.imaging.masks import square

Field: TypeAlias = NDArray[np.float32]

LONGEST_SIDE = 480  # Of a thumbnail, in pixels.
LEAST_CHANGE = 9  # A pixel has changed if it differs by more than this many levels,
NOISE_REACH = 3  # and this many times the noise,
LEAST_RATIO = 0.07  # and this share of its brightness.
NOISY_SHARE = 0.2  # Noise is taken from this share of pixels, as compression smooths the rest.
NOISE_MEMORY = 40  # Frames.
FIXED_SLACK = 0.5  # Pixels by which a fixed camera's edges may shift.
HAND_HELD_SLACK = 1.0
STEADY_GAIN = 0.02  # A smaller change of exposure, as a share, is not corrected.

# In logarithms a change of light is an offset. Adding 16 limits noise in dark pixels.
LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 16)
DEEPEST_BAND = 0.3  # The deepest flicker band that is corrected, as a share of the light.
DEEPEST_SHADOW = 2.5  # A shadow divides the grey levels under it by no more than this.


def thumbnail(picture: Picture) -> Array:
    small: Array = picture
    while max(small.shape) > LONGEST_SIDE and min(small.shape[:2]) > 1:
        small = halved(small)
    return cv2.blur(small, (3, 3))


def contrast(view: Array) -> Array:
    return cv2.morphologyEx(view, cv2.MORPH_GRADIENT, square(2))


def is_grey(view: Array) -> bool:
    """Return whether a view has no colour anywhere, as in a camera's night mode."""
    blue, green, red = cv2.split(view[::4, ::4])
    return bool(cv2.max(cv2.absdiff(blue, green), cv2.absdiff(red, green)).max() <= LEAST_CHANGE)


class Changes(NamedTuple):
    """Masks of where two views differ. Much of a hand on wood may pass for a shadow."""

    things: Array
    with_shadows: Array


class Differencer:
    """Compares one camera's views, and learns how noisy they are."""

    def __init__(self) -> None:
        self.slack = FIXED_SLACK  # Pixels by which edges may shift, with focus and vibration.
        self._noises: deque[float] = deque(maxlen=NOISE_MEMORY)

    def changes(self, before: Array, after: Array, widest: float, learn: bool = False) -> Changes:
        """Return where two views differ by more than noise, flicker or exposure explains.

        What only dims or brightens a patch over `widest` pixels across is taken for a shadow.
        """
        was, now = (v[::12, ::12].reshape(-1, 3).astype(np.float32) + 2 for v in (before, after))
        gain = quantile(now / was, 0.5)
        if learn and (errors := np.abs(now - was * gain).max(1)).any():
            self._noises.append(float(quantile(errors, 1 - NOISY_SHARE)))
        if np.abs(gain - 1).max() > STEADY_GAIN:
            before = cv2.transform(before, np.column_stack([np.diag(gain), 2 * gain - 2]))
        # Use the lower quartile of frames, since a hand that fills the view is not noise.
        noise = sorted(self._noises)[len(self._noises) // 4] if self._noises else 0
        floor = min(max(LEAST_CHANGE, NOISE_REACH * noise), 3 * LEAST_CHANGE)
        least = cv2.convertScaleAbs(cv2.max(before, after), alpha=LEAST_RATIO)
        edges = cv2.min(contrast(before), contrast(after))
        least = cv2.max(least, cv2.convertScaleAbs(edges, alpha=self.slack / 2, beta=floor))

        changed = _beyond(before, after, least)
        if changed.any() and (banded := _banded(before, after)) is not None:
            changed &= _beyond(before := banded, after, least)
        if not changed.any():
            return Changes(changed, changed)
        return Changes(changed & _beyond(_shaded(before, after, widest), after, least), changed)


def greyed(coloured: Array, grey: Array) -> Array:
    """Return a view in the mixture of its colours that is most like a grey view of that place."""
    colours, levels = (view[::6, ::6].reshape(-1, 3).astype(float) for view in (coloured, grey))
    mixture = np.linalg.lstsq(colours, levels, rcond=None)[0]
    return cv2.transform(coloured, mixture.T)


def quantile(values: Array, share: float, axis: int = 0) -> Array:
    rank = int(share * values.shape[axis])
    return np.asarray(np.partition(values, rank, axis).take(rank, axis))


def _beyond(before: Array, after: Array, least: Array) -> Array:
    over = cv2.compare(cv2.absdiff(before, after), least, cv2.CMP_GT)
    return (cv2.cvtColor(over, cv2.COLOR_BGR2GRAY) > 0).view(np.uint8)


def _shaded(before: Array, after: Array, widest: float) -> Array:
    """Return `before` with the shadows of `after`. A median keeps their edges, and skips dice."""
    size = before.shape[1::-1]
    cells = max(size[0] // 4, 1), max(size[1] // 4, 1)
    was, now = (cv2.cvtColor(view, cv2.COLOR_BGR2GRAY) for view in (before, after))
    ratios = cv2.divide(now, was.clip(1), scale=100)
    light = cv2.medianBlur(cv2.resize(ratios, cells), len(square(widest / 2)))
    light = light.clip(round(100 / DEEPEST_SHADOW), round(100 * DEEPEST_SHADOW))
    # A shadow's edge is only roughly placed, so a pixel may take the light of any cell near it.
    least, most = (cv2.resize(near(light, square(4)), size) for near in (cv2.erode, cv2.dilate))
    gain = cv2.min(cv2.max(ratios, least), most)
    return cv2.multiply(before, cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR), scale=1 / 100)


def _banded(before: Array, after: Array) -> Array | None:
    """Return `before` with the flicker bands of `after` applied, or None if there are none."""
    was, now = (cv2.cvtColor(view, cv2.COLOR_BGR2GRAY) for view in (before, after))
    rows = quantile((now[:, ::12] + 2.0) / (was[:, ::12] + 2.0), 0.5, axis=1)[:, None]
    columns = quantile((now[::12] + 2.0) / (was[::12] + 2.0), 0.5, axis=0)[None]
    depth, bands = max(
        ((float(np.median(np.abs(bands - 1))), bands) for bands in (rows, columns)),
        key=lambda found: found[0],
    )
    if depth < STEADY_GAIN / 2:
        return None
    bands = (128 * bands.clip(1 - DEEPEST_BAND, 1 + DEEPEST_BAND)).round().astype(np.uint8)
    gain = cv2.resize(bands, was.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return cv2.multiply(before, cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR), scale=1 / 128)
