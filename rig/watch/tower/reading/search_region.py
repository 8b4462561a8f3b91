"""Chooses the part of the picture in which to look for the tower."""

import cv2
import numpy as np

from rig.picture import Array, Box, Picture
from rig.watch.imaging.difference import LOG_LEVELS
from rig.watch.tower.changes.reference import Outline

# The margins, sideways and up in tower widths, of the boxes that are tried in turn around a known
# tower. None is the user's whole box. Another framing makes other mistakes.
FRAMINGS = ((0.5, 1.0), None, (0.3, 0.4))
CELLS = 6, 16  # Across and down a site. In one so large, a dim room's noise has averaged out.
STILL_CHANGE = 0.12  # In log brightness. No cell changes more unless something has moved.


class SearchRegion:
    def __init__(self, box: Box | None) -> None:
        self._box: Outline | None = box
        self.site: Outline | None = None  # Where a tower last stood.

    def follow(self, shift: tuple[float, float]) -> None:
        """The camera has moved, and the user's box moves with the picture."""
        self._box = self._box and shifted(self._box, shift)
        self.site = self.site and shifted(self.site, shift)

    def rescale(self, across: float, down: float) -> None:
        """The camera has come back at another resolution."""
        if self._box:
            x0, y0, x1, y1 = self._box
            self._box = x0 * across, y0 * down, x1 * across, y1 * down
        self.site = None

    def box(self, picture: Picture, framing: int | None, shift: tuple[float, float]) -> Box | None:
        """Return the box to read, in a picture that the camera's movement has shifted."""
        margins = None if framing is None else FRAMINGS[framing % len(FRAMINGS)]
        if margins is None or self.site is None:
            return self._box and _within(shifted(self._box, shift), picture)
        x0, y0, x1, y1 = shifted(self.site, shift)
        side, up = (margin * (x1 - x0) for margin in margins)
        return _within((x0 - side, y0 - up, x1 + side, y1 + side / 2), picture)

    def search(self, picture: Picture) -> Box:
        """The box with room around it for arms, or the whole picture."""
        height, width = picture.shape[:2]
        x0, y0, x1, y1 = self._box or (0, 0, width, height)
        room = min(x1 - x0, y1 - y0) / 2
        return _within((x0 - room, y0 - room, x1 + room, y1 + room / 2), picture)

    def likely_outline(self, picture: Picture) -> Outline:
        """Where a tower last stood, or else a guess that only sets the view's scale."""
        x0, y0, x1, y1 = self.search(picture)
        half, middle = max(x1 - x0, y1 - y0) / 10, (x0 + x1) / 2
        return self.site or (middle - half, y0, middle + half, y1)


def mean_of_still(pictures: list[Picture], site: Outline | None) -> Picture:
    """Return the mean of the last picture and those in which the site looks the same."""
    x0, y0, x1, y1 = _within(site or (0, 0, 0, 0), pictures[-1])
    sites = [_cells(picture[y0:y1, x0:x1]) for picture in pictures]
    total, count = pictures[-1].astype(np.uint16), 1
    for picture, earlier in zip(pictures, sites[:-1], strict=False):
        if np.abs(earlier - sites[-1]).max() < STILL_CHANGE:
            total += picture
            count += 1
    # The offset leaves no pixel half way between two levels, where processors round differently.
    return np.asarray(cv2.convertScaleAbs(total, alpha=1 / count, beta=0.01), np.uint8)


def _cells(site: Picture) -> Array:
    """Return each cell's brightness against the whole, which a flame's flicker leaves alone."""
    samples = cv2.resize(site, (8 * CELLS[0], 8 * CELLS[1]), interpolation=cv2.INTER_LINEAR)
    cells = cv2.resize(samples, CELLS, interpolation=cv2.INTER_AREA)
    levels = cv2.LUT(cv2.cvtColor(cells, cv2.COLOR_BGR2GRAY), LOG_LEVELS)
    return np.asarray(levels - levels.mean())


def shifted(outline: Outline, shift: tuple[float, float]) -> Outline:
    (x0, y0, x1, y1), (x, y) = outline, shift
    return x0 + x, y0 + y, x1 + x, y1 + y


def _within(region: Outline, picture: Picture) -> Box:
    """Cut to the picture; the whole picture if nothing is left."""
    height, width = picture.shape[:2]
    x0, y0, x1, y1 = map(round, region)
    box = Box(max(0, x0), max(0, y0), min(width, x1), min(height, y1))
    return box if box.x0 < box.x1 and box.y0 < box.y1 else Box(0, 0, width, height)
