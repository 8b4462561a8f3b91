"""Cuts a tower out of a picture as an upright strip of standard width, free of taper."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import cv2
import numpy as np

from rig.picture import Array, Picture, halved
from rig.vision.network import in_steps
from rig.vision.tower.network_io import PADDING, STRIP_LENGTH, STRIP_WIDTH

Cut: TypeAlias = Callable[[float, int], Array]  # Takes how much wider, and how many rows lower.

ABOVE = 64  # Rows kept above the axis. Seen from above, a top storey reaches far past its corner.
BELOW = 44  # Rows kept below it.
TALLEST = 640  # Rows between the axis's ends.
MOST_TAPER = 0.8  # Limit on the logarithm of the ratio between the two ends' widths.
MOST_TAPER_PER_LENGTH = 0.2  # The same, per block length of height.
MOST_LEAN = 0.45  # Pixels across per pixel down.
SAMPLED_LENGTH = 66  # A picture is shrunk until a block is this long, so the warp skips no pixels.
# A strip is placed in steps of this many pixels, so that every processor cuts it alike. With a
# round number, some of its pixels would lie exactly between two of the picture's.
PLACE_STEP = np.pi / 6


@dataclass(frozen=True, eq=False)
class Strip:
    top: Array
    bottom: Array  # With `top`, the ends of the tower's axis in the picture.
    top_length: float
    bottom_length: float  # How many of the picture's pixels a block's length spans at each end.
    span: float  # How many of the strip's rows lie between the ends.

    @staticmethod
    def through(
        points: Array, lengths: Array, weights: Array, rows: tuple[float, float]
    ) -> "Strip":
        """Fit points on the axis, and a block's length at each, between two picture rows."""
        middle = np.average(points, 0, weights)
        size = float(np.average(np.log(lengths), 0, weights))
        length = np.exp(size)
        drop = points[:, 1] - middle[1]
        # The constant keeps a squat tower upright, since it gives little evidence of a lean.
        leverage = weights * drop / (weights @ drop**2 + weights.sum() * (length / 4) ** 2)
        height = max(rows[1] - rows[0], length / 5)
        ends = np.array([rows[0], rows[0] + height]) - middle[1]
        lean = np.clip(leverage @ points[:, 0], -MOST_LEAN, MOST_LEAN)
        limit = min(MOST_TAPER / height, MOST_TAPER_PER_LENGTH / length)
        taper = np.clip(leverage @ np.log(lengths), -limit, limit)
        upper, lower = in_steps(np.exp(size + taper * ends), PLACE_STEP)
        top, bottom = in_steps(middle + ends[:, None] * (lean, 1), PLACE_STEP)
        span = np.linalg.norm(top - bottom) / np.sqrt(upper * lower) * STRIP_LENGTH
        return Strip(top, bottom, float(upper), float(lower), min(float(span), TALLEST))

    def shifted(self, shift: tuple[float, float]) -> "Strip":
        move = in_steps(shift, PLACE_STEP)
        return replace(self, top=self.top + move, bottom=self.bottom + move)

    @property
    def height(self) -> int:
        return int(np.ceil((ABOVE + self.span + BELOW) / PADDING)) * PADDING

    @cached_property
    def _homography(self) -> Array:
        top = np.append(self.top, 1) / self.top_length
        bottom = np.append(self.bottom, 1) / self.bottom_length
        x, y = (self.bottom - self.top) / np.linalg.norm(self.bottom - self.top)
        across, down = np.array([y, -x, 0]) / STRIP_LENGTH, (bottom - top) / self.span
        return np.column_stack([across, down, top - across * (STRIP_WIDTH - 1) / 2 - down * ABOVE])

    def to_picture(self, x: Array | float, y: Array | float) -> Array:
        """Where points of the strip are in the picture, as N x 2."""
        points = self._homography @ np.stack(np.broadcast_arrays(x, y, 1.0)).reshape(3, -1)
        return np.asarray((points[:2] / points[2]).T)

    def lengths_at(self, rows: Array) -> Array:
        """How many of the picture's pixels a standard block spans at some rows of the strip."""
        return np.asarray(1 / (self._homography[2, 1] * rows + self._homography[2, 2]))

    def cutter(self, picture: Picture) -> Cut:
        """Shrink the strip's part of the picture once, for any number of framings."""
        corners = self.to_picture(
            np.array([0, STRIP_WIDTH, 0, STRIP_WIDTH]), np.array([0, 0, self.height, self.height])
        )
        limits = np.array(picture.shape[1::-1])
        x0, y0 = np.clip(corners.min(0) - 2, 0, limits - 1).astype(int)
        x1, y1 = np.clip(corners.max(0) + 3, (x0 + 1, y0 + 1), limits).astype(int)
        shrink = min(1, SAMPLED_LENGTH / np.sqrt(self.top_length * self.bottom_length))
        part = shrunk(picture[y0:y1, x0:x1], shrink)
        across, down = part.shape[1] / (x1 - x0), part.shape[0] / (y1 - y0)
        to_part = [
            [across, 0, (0.5 - x0) * across - 0.5],
            [0, down, (0.5 - y0) * down - 0.5],
            [0, 0, 1],
        ]
        middle, padding = (STRIP_WIDTH - 1) / 2, _edge_colour(part)

        def cut(widening: float, drop: int) -> Array:
            framing = [[1 / widening, 0, middle - middle / widening], [0, 1, -drop], [0, 0, 1]]
            return cv2.warpPerspective(
                part,
                np.array(to_part) @ self._homography @ framing,
                (STRIP_WIDTH, self.height),
                flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
                borderValue=padding,
            )

        return cut


def shrunk(picture: Array, scale: float) -> Array:
    """Resized by averaging. Halving first is several times quicker on a large picture."""
    width, height = (max(round(side * scale), 1) for side in picture.shape[1::-1])
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        picture = halved(picture)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    # In single precision, processors round a few of the pixels differently.
    resized = cv2.resize(picture.astype(float), (width, height), interpolation=method)
    return cv2.convertScaleAbs(resized)


def padded(picture: Array) -> Array:
    """Return the picture with enough below it and to its right for a network to take it."""
    below, right = (-side % PADDING for side in picture.shape[:2])
    colour = _edge_colour(picture)
    return cv2.copyMakeBorder(picture, 0, below, 0, right, cv2.BORDER_CONSTANT, value=colour)


def _edge_colour(picture: Array) -> list[float]:
    """Return the median colour of the picture's sides, as padding that adds no strong edge."""
    return [float(level) for level in np.median(picture[::4, [0, -1]], axis=(0, 1))]
