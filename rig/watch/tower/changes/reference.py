"""The tower as it last stood, and the same window cut from later pictures.

Everything is measured in a small view in which the tower is always `WIDTH` pixels wide, so the
tower's own width (7.5 to 10.6 cm, by the angle it is seen from) is the ruler for any camera.
"""

from functools import cached_property
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np

from rig.picture import Array, Box, Picture, halved
from rig.watch.imaging.difference import Field
from rig.watch.imaging.masks import Mask, grown, opened
from rig.watch.imaging.stabilise import camera_movement, faint_detail
from rig.watch.tower.changes.cutout import ALIKE, Cutout, local_mean

Outline: TypeAlias = tuple[float, float, float, float]

WIDTH = 36
REACH_SIDEWAYS, REACH_UP, REACH_DOWN = 1.6, 1.2, 0.8  # Of the view, beyond the tower, in widths.
STOREY = 0.16 * WIDTH  # A block is 15 mm thick.
TALLEST = 9  # In widths. Nothing narrower is a tower, so it bounds the view's size.
ALIGNED = 0.8  # The camera has not moved while this share of the room or the tower still matches.
HALF_LOST = 0.4  # With a smaller share, every frame is searched for the camera's movement.
BETTER = 0.1  # How much more must match for a movement to be believed.
LOST = 0.12  # With a smaller share, the camera shows another place.
MOST_TURN = 0.1  # Radians of roll, or a share of zoom, from one frame to the next.
HUE_STEP = 0.05  # In log colour: the width of a bin of the blocks' palette.
HUE_STEPS = 64


def area(mask: Mask) -> float:
    """In square tower widths. A block's side is about 0.1, and its end 0.03."""
    return int(np.count_nonzero(mask)) / WIDTH**2


def _hue_bins(colour: Field) -> Array:
    blue, green, red = cv2.split(colour)
    steps = (np.array([blue, red]) - green) / HUE_STEP + HUE_STEPS / 2
    bins = steps.clip(0, HUE_STEPS - 1).astype(np.intp)
    return np.asarray(bins[0] * HUE_STEPS + bins[1])


class _Fit(NamedTuple):
    """A later view, and the shares of the room and of the tower that still match in it."""

    room: float
    tower: float
    view: Cutout
    likeness: Field

    @property
    def best(self) -> float:
        return max(self.room, self.tower)


class Reference:
    """A window of the picture around `outline`, and its contents when it was made."""

    def __init__(self, picture: Picture, outline: Outline, window: Box | None = None) -> None:
        height, width = picture.shape[:2]
        x0, y0, x1, y1 = outline
        unit = max(x1 - x0, (y1 - y0) / TALLEST, 1.0)
        self.window = window or Box(
            max(0, round(x0 - REACH_SIDEWAYS * unit)),
            max(0, round(y0 - REACH_UP * unit)),
            min(width, round(x1 + REACH_SIDEWAYS * unit)),
            min(height, round(y1 + REACH_DOWN * unit)),
        )
        self._scale = WIDTH / unit
        self._size = (
            max(WIDTH, round((self.window.x1 - self.window.x0) * self._scale)),
            max(WIDTH, round((self.window.y1 - self.window.y0) * self._scale)),
        )
        self._drift: Array = np.eye(3)  # Where the camera has since taken each point of the view.
        self.shift = 0.0, 0.0  # How far that has shifted the window, in the picture's pixels.
        self.lost = False  # Whether the room no longer matches, so that nothing can be measured.
        self._unexplained = 1.0  # The best share that has matched since the last search.
        self.tower, self._everywhere = self._place(outline), np.ones(self._size[::-1], bool)
        self.picture, self.view = picture, self.look(picture)

    def compare(self, picture: Picture) -> tuple[Cutout, Field]:
        """Move the window with the camera. Return its contents, and their likeness to before."""
        fit = self._fit(picture)
        # A search is dear, and one that has just failed would fail again.
        if fit.best < ALIGNED and (fit.best < self._unexplained - BETTER or fit.best < HALF_LOST):
            fit = self._followed(picture, fit)
            self._unexplained = fit.best
        self._unexplained, self.lost = max(self._unexplained, fit.best), fit.best < LOST
        return fit.view, fit.likeness

    def _followed(self, picture: Picture, fit: _Fit) -> _Fit:
        """Look for a movement of the camera, and take it up if it explains the picture.

        The room must vouch for it, since the tower may be leaning. The tower must not speak against
        it, since all that shows of the room may be a player who sways behind.
        """
        details = faint_detail(self.view.pixels), faint_detail(fit.view.pixels)
        movement, before = camera_movement(*details, np.eye(2, 3))[0], self._drift
        if np.abs(movement[:, :2] - np.eye(2)).max() < MOST_TURN:
            self._drift_to(before @ np.vstack([movement, [0, 0, 1]]))
            moved = self._fit(picture)
            if moved.room > fit.room + BETTER and moved.tower >= fit.tower:
                return moved
        self._drift_to(before)
        return fit

    def _drift_to(self, drift: Array) -> None:
        centre = np.array([self._size[0] / 2, self._size[1] / 2, 1])
        x, y, _ = (drift @ centre - centre) / self._scale
        self._drift, self.shift = drift, (float(x), float(y))

    def _fit(self, picture: Picture) -> _Fit:
        view = self.look(picture)
        likeness = view.likeness(self.view)
        alike, witnesses = likeness > ALIKE, (part & view.inside for part in self._witnesses)
        room, tower = (area(visible & alike) / (area(visible) or 1) for visible in witnesses)
        return _Fit(room, tower, view, likeness)

    @cached_property
    def _witnesses(self) -> tuple[Mask, Mask]:
        """The patterned parts of the room and of the tower. A bare room has only the tower's."""
        patterned, around = self.view.patterned, self.view.patterned.copy()
        around[self.zone(0.1, 0.1)] = False
        return around if area(around) > 0.5 else patterned, self.patterned_body

    @cached_property
    def patterned_body(self) -> Mask:
        return self.view.patterned & self.body

    @cached_property
    def body(self) -> Mask:
        """The tower's own pixels, without what shows beside and between its blocks."""
        body = np.zeros_like(self.view.inside)
        body[self.zone(-0.1)] = True
        return body & ~grown(opened(~self.block_coloured(self.view.colour), 2))

    def block_edged(self, view: Cutout) -> Mask:
        """Where edges lie as thick as they do on the tower. Skin and shadows are smoother."""
        usual = np.median(self.view.edges[self.zone()])
        return local_mean((view.edges > usual).astype(np.float32)) > 0.45

    @cached_property
    def _palette(self) -> Mask:
        bins = _hue_bins(self.view.colour[self.zone(-0.25, -0.15)]).ravel()
        counts = np.bincount(bins, minlength=HUE_STEPS**2).reshape(HUE_STEPS, HUE_STEPS)
        return grown(counts > 0.015 * len(bins)).ravel()

    def block_coloured(self, colour: Field) -> Mask:
        return self._palette[_hue_bins(colour)]

    def look(self, picture: Picture) -> Cutout:
        height, width = picture.shape[:2]
        x0, y0, x1, y1 = self.window
        x, y = map(round, self.shift)
        left, top = min(max(x0 + x, 0), width - 1), min(max(y0 + y, 0), height - 1)
        crop = picture[top : max(y1 + y, top + 1), left : max(x1 + x, left + 1)]
        step = 1
        while self._scale * step < 0.5 and min(crop.shape[:2]) >= 4:
            crop, step = halved(crop), step * 2
        to_crop = (self._drift[:2] / self._scale + ((0, 0, x0 - left), (0, 0, y0 - top))) / step
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        pixels = cv2.warpAffine(crop, to_crop, self._size, None, flags, cv2.BORDER_REPLICATE)
        inside = self._everywhere
        if x or y:
            whole = np.ones(crop.shape[:2], np.uint8)
            inside = np.asarray(cv2.warpAffine(whole, to_crop, self._size, None, flags) > 0)
        return Cutout(np.asarray(cv2.GaussianBlur(pixels, (3, 3), 0), np.uint8), inside)

    def _place(self, outline: Outline) -> Box:
        """Where a region of the first picture lies in the view, cut to fit."""
        edges = np.subtract(outline, self.window[:2] * 2) * self._scale
        near = edges[:2].round().clip(0, np.subtract(self._size, 1))
        return Box(*map(int, (*near, *np.ceil(edges[2:]).clip(near + 1, self._size))))

    def in_view(self, points: Array) -> Array:
        """Where points of the newest picture lie in the view."""
        back = np.linalg.inv(self._drift)[:2]
        return np.asarray((points - self.window[:2]) * self._scale @ back[:, :2].T + back[:, 2])

    def zone(self, sideways: float = 0, up: float = 0) -> tuple[slice, slice]:
        """The tower's place in the view, widened by so many tower widths."""
        x0, y0, x1, y1 = self.tower
        side = round(sideways * WIDTH)
        return slice(max(0, y0 - round(up * WIDTH)), y1), slice(max(0, x0 - side), x1 + side)
