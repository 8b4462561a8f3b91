"""Follows movement in the tray from frame to frame, and keeps the last few seconds of it.

This only decides when the tray is worth reading. `evidence` works out afterwards what moved.
"""

import math
from collections import deque

import cv2
import numpy as np

from rig.picture import Array, Box, Picture
from rig.watch.imaging.difference import FIXED_SLACK, HAND_HELD_SLACK, Differencer, thumbnail
from rig.watch.imaging.masks import closed
from rig.watch.imaging.stabilise import camera_movement, is_plain
from rig.watch.tray.view import View

USUAL_DIE = 0.06  # A die's width as a share of the picture's longer side, until one has been read.
LEAST_MOVEMENT = 0.04  # In die faces.
LEAST_SWAY = 0.3  # Pixels. A smaller shift of the camera is an error of measurement.
TREMOR = 0.25  # In die widths: the most that a hand-held camera moves between two frames.
LEAST_MATCH = 0.3  # The correlation with the tray at rest when an arm hides most of it.
SWAY_S = 1.0  # For this long after it moved, the camera is followed in every frame.
KEPT_VIEWS = 50  # Over two seconds at the highest rate that is watched, which covers a throw.


class TrayMotion:
    def __init__(self, picture: Picture, t: float) -> None:
        pixels = thumbnail(picture)
        self.shape, self.first_t = picture.shape, t
        self.still = View(t, pixels, pixels.shape[1] / picture.shape[1])  # The tray last at rest.
        self.still_may_hold_hand = True
        self.views = deque([self.still], KEPT_VIEWS)
        self.die_width: float = USUAL_DIE * max(pixels.shape)  # In a view's pixels.
        self.differencer = Differencer()
        self.movers: list[Box] = []  # What moved in the newest frame, in its pixels.
        self.moved_t = t
        self.dice_moved_t = -math.inf  # When something last moved clear of the picture's edge.
        self._swayed_t = -math.inf

    @property
    def now(self) -> View:
        return self.views[-1]

    @property
    def panned(self) -> bool:
        """Return whether the camera has moved far enough to bring another die into view."""
        return self.now.shift_from(self.still) > self.die_width

    def settle(self) -> None:
        """Take the newest view as the tray at rest, and forget how it came about."""
        self.still = self.now
        self.views = deque([self.still], KEPT_VIEWS)
        self.dice_moved_t = -math.inf

    def see(self, picture: Picture, t: float, after_outage: bool) -> None:
        before = self.now
        view = View(t, thumbnail(picture), before.scale, before.aim, after_outage=after_outage)
        self.views.append(view)
        self.movers = []
        moved = self._steadied_changes(before, view)
        least = max(LEAST_MOVEMENT * self.die_width**2, 3)
        if cv2.countNonZero(moved) < least:
            return
        _, labels, stats, _ = cv2.connectedComponentsWithStats(closed(moved, self.die_width / 2))
        large = stats[:, cv2.CC_STAT_AREA] >= least
        for x, y, width, height, _ in stats[1:][large[1:]].tolist():
            self.movers.append(Box(*(round(v / view.scale) for v in (x, y, x + width, y + height))))
            if x > 0 and y > 0 and x + width < moved.shape[1] and y + height < moved.shape[0]:
                self.dice_moved_t = t
        if self.movers:
            view.moved, self.moved_t = moved & large.take(labels.astype(int)), t

    def _steadied_changes(self, before: View, view: View) -> Array:
        """Return what changed apart from the camera's own movement, which goes into `view.aim`."""
        swaying, changes = view.t - self._swayed_t < SWAY_S, self.differencer.changes
        self.differencer.slack = HAND_HELD_SLACK if swaying else FIXED_SLACK
        moved = changes(before.pixels, view.pixels, learn=not swaying)
        if not (swaying or cv2.countNonZero(moved)):
            return moved
        # The tray at rest has no hand in it to follow by mistake, and its errors do not add up.
        aim, match = _aim(view, self.still, before)
        lost = match < LEAST_MATCH or is_plain(self.still.detail)
        # On a very plain table only dice can be followed, so nothing else may be moving.
        view.aim = _aim(view, before, before)[0] if lost else aim
        shift = view.shift_from(before)
        if shift >= LEAST_SWAY:
            steadied = moved & changes(view.aligned(before), view.pixels, learn=swaying)
            if not lost or (shift < TREMOR * self.die_width and not steadied.any()):
                self._swayed_t = view.t
                return steadied
        view.aim = before.aim
        return moved


def _aim(view: View, anchor: View, before: View) -> tuple[Array, float]:
    """Return a view's aim as measured against an `anchor`, and how well the two match."""
    movement, match = camera_movement(anchor.detail, view.detail, before.movement_from(anchor))
    return np.vstack([movement, [0, 0, 1]]) @ anchor.aim, match
