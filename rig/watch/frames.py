"""A cheap check of each frame: is it whole, has it changed, and is the camera dark or frozen?

This is the only work done while the table is still.
"""

import math
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.devices.repeats import RepeatDetector
from rig.picture import Box, Picture
from rig.watch.imaging.difference import LOG_LEVELS, Field, quantile

SHORTEST_STEP_S = 0.045  # Closer frames are skipped: they cost time and hide slow movement.
CELLS = 3000  # A frame is shrunk to about this many cells.
CHANGE = 0.08  # In log brightness: about a tenth.
FEWEST_CELLS = 2  # Changed cells that count as a change: less than a block's end.
NOISE_REACH = 7  # A threshold rises to this many times the measured noise.
BLANK = 0.06  # A covered or dark lens shows no edge with this much contrast.
DARK = 24  # A picture whose brightest cell is under this grey level is dark.
FROZEN_S = 8.0  # Compressed video of a still table can repeat a frame for seconds on end.
NOISY_FROZEN_S = 1.0  # The limit for a source whose still frames always differ by their noise.
NOISY_FRAMES = 25  # Such frames that must be seen first.
MID_GREY = 128  # What libjpeg fills a picture with when its data runs out.
GREY_SLACK = 3  # Levels, for a frame that was compressed again.
TORN_RATIO = 2.5  # On one side at least, a tear is this many times sharper than the rows around it.
TORN_S = 0.2  # A break that lasts longer is part of the room.
SEAM_COLUMNS = 80  # About this many are sampled.


class FrameCheck:
    def __init__(self, darkest: int = DARK) -> None:
        self._darkest = darkest
        self.blank = False
        self.spoilt: Literal["cut short", "torn"] | None = None
        self.brightest = 255  # The grey level of the brightest cell.
        self._seams: Field | None = None
        self._whole_t = -math.inf
        self.repeats = RepeatDetector()
        self._window: Box | None = None
        self._last_changed: Field | None = None
        self._noisy_frames = self._stalls = 0

    def frozen(self, t: float) -> bool:
        noisy = self._noisy_frames >= NOISY_FRAMES * (1 + self._stalls)
        return self.repeats.frozen(t, NOISY_FROZEN_S if noisy else FROZEN_S)

    def changed(self, picture: Picture, window: Box, t: float) -> bool:
        """Whether the window differs from the last picture for which this was true.

        Afterwards, a watcher drops the frame if it is `spoilt` or `frozen`.
        """
        if _is_cut_short(picture):
            self.spoilt = "cut short"
            return False
        cells = _cells(picture, window)
        moved_window, self._window = window != self._window, window
        self._last_changed = None if moved_window else self._last_changed
        was_repeating = self.repeats.repeating
        if moved_window and was_repeating:
            # Another part of a frozen picture is not a new frame.
            self.repeats.last = cells
        else:
            self.repeats.see(cells, t)
            if self.repeats.repeating and not moved_window:
                self.spoilt = "torn" if self.spoilt == "torn" else None
                return False
            self._stalls += was_repeating
        self.spoilt, self.brightest = None, int(cells.max())

        levels = np.asarray(cv2.LUT(cells, LOG_LEVELS), np.float32)
        if self._last_changed is not None:
            # Subtract the mean, so that flicker and automatic exposure are not changes.
            change = cv2.subtract(levels, self._last_changed)
            change = cv2.absdiff(change, np.array(cv2.mean(change)))
            least = min(max(CHANGE, NOISE_REACH * cv2.mean(change)[0]), 2 * CHANGE)
            if np.count_nonzero(change > least) < FEWEST_CELLS:
                self._noisy_frames += 1
                if not self.blank:
                    self._whole_t = t
                    return False
        seams = _seams(picture)
        if t - self._whole_t < TORN_S and self._is_torn(seams):
            self.spoilt = "torn"
            return False
        self._last_changed, self._seams, self._whole_t = levels, seams, t
        edges = np.abs(cv2.blur(levels, (2, 2)) - cv2.blur(levels, (8, 8)))
        median = float(quantile(edges.ravel(), 0.5))
        faintest = min(max(BLANK, NOISE_REACH * median), 2.5 * BLANK)
        # A dark picture must get clearly brighter, or a flame's flicker would switch it on and off.
        dark = self.brightest < self._darkest * (1.1 if self.blank else 1)
        self.blank = dark or bool(np.count_nonzero(edges > faintest) < 0.005 * edges.size)
        return True

    def _is_torn(self, seams: Field) -> bool:
        """Return whether both sides of the picture have a new, sharp break at the same row."""
        if self._seams is None or self._seams.shape != seams.shape:
            return False
        # A real edge is spread over several rows, or was near by in the last frame.
        beside = cv2.dilate(seams, np.array([[1, 0, 0, 0, 1]], np.uint8))
        usual = np.maximum(beside, cv2.dilate(self._seams, np.ones((1, 9), np.uint8)))
        left, right = seams / (usual + 1)
        return bool(((np.minimum(left, right) > 1) & (np.maximum(left, right) > TORN_RATIO)).any())


def _is_cut_short(picture: Picture) -> bool:
    """Return whether a whole side is mid-grey, as decoders draw the missing end of a JPEG.

    Any side counts, because the picture may have been turned since.
    """
    sides = picture[0], picture[-1], picture[:, 0], picture[:, -1]
    # Three pixels rule out nearly every side, which spares reading down a column.
    return any(
        all(abs(side.item(n, 1) - MID_GREY) <= GREY_SLACK for n in (0, -1, len(side) // 2))
        and np.abs(side.astype(int) - MID_GREY).max() <= GREY_SLACK
        for side in sides
    )


def _seams(picture: Picture) -> Field:
    """Return the mean step in green from each row to the next, in the left and right thirds."""
    green = picture[:, :: math.ceil(picture.shape[1] / SEAM_COLUMNS), 1].copy()
    steps = cv2.transpose(cv2.absdiff(green, np.concatenate([green[:1], green[:-1]])))
    third = math.ceil(len(steps) / 3)
    sides = steps[:third], steps[-third:]
    return np.vstack([cv2.reduce(side, 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F) for side in sides])


def _cells(picture: Picture, window: Box) -> NDArray[np.uint8]:
    crop = picture[window.y0 : window.y1, window.x0 : window.x1]
    scale = math.sqrt(CELLS / (crop.shape[0] * crop.shape[1]))
    columns, rows = (max(1, round(side * scale)) for side in (crop.shape[1], crop.shape[0]))
    # Averaging sixteen pixels per cell reduces noise, without the cost of reading every pixel.
    samples = cv2.resize(crop, (2 * columns, 2 * rows), interpolation=cv2.INTER_LINEAR)
    grey = cv2.cvtColor(samples, cv2.COLOR_BGR2GRAY)
    return np.asarray(cv2.resize(grey, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)
