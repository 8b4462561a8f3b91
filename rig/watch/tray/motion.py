"""Follows movement in the tray from frame to frame, and keeps the last few seconds of it.

This only decides when the tray is worth reading. `evidence` works out afterwards what moved.
"""

import math
from collections import deque
from itertools import compress, count, pairwise, takewhile

import cv2
import numpy as np

from rig.picture import Array, Box, Picture
from rig.watch.imaging.difference import (
    FIXED_SLACK,
    HAND_HELD_SLACK,
    Changes,
    Differencer,
    greyed,
    thumbnail,
)
from rig.watch.imaging.focus import blur_between, blurred
from rig.watch.imaging.masks import Mask, closed
from rig.watch.imaging.stabilise import camera_movement, is_plain
from rig.watch.tray.view import SAME_LOOK, SAME_POSE, KnownDie, View

USUAL_DIE = 0.06  # A die's width as a share of the picture's longer side, until one has been read.
LEAST_MOVEMENT = 0.04  # In die faces.
SOFTEST = 0.035  # In die widths: the blur at which the reader begins to doubt or miss dice.
LEAST_SWAY = 0.3  # Pixels. A smaller shift of the camera is an error of measurement.
TREMOR = 0.25  # In die widths: the most that a hand-held camera moves between two frames.
LEAST_MATCH = 0.3  # The correlation with the tray at rest when an arm hides most of it.
SWAY_S = 1.0  # For this long after it moved, the camera is followed in every frame.
RELEASE_S = 0.3  # Dice may fly for this long before they are seen clear of the hand.
KEPT_VIEWS = 50  # Over two seconds at the highest rate that is watched, which covers a throw.


class TrayMotion:
    def __init__(self, picture: Picture, t: float) -> None:
        pixels = thumbnail(picture)
        self.first_t = t
        self.picture = self.previous_picture = picture  # The whole frames of the two newest views.
        self.still = View(t, pixels, pixels.shape[1] / picture.shape[1])  # The tray last at rest.
        self.still_may_hold_hand = True
        self.views = deque([self.still], KEPT_VIEWS)
        self.die_width: float = USUAL_DIE * max(pixels.shape)  # In a view's pixels.
        self.differencer = Differencer()
        self.movers: list[Box] = []  # What moved in the newest frame, in its pixels.
        self.moved_t = -math.inf
        self.dice_moved_t = -math.inf  # When something last moved clear of the edge.
        self.stopped_t = -math.inf  # The last moment of a movement that has ended.
        self.snatching = False  # Whether an arm is coming in while dice move, or just after.
        self.edge = np.pad(np.zeros_like(pixels[2:-2, 2:-2, 0]), 2, constant_values=1)
        self._swayed_t = -math.inf
        self._blobs: list[Mask] = []  # The movers' shapes.

    @property
    def now(self) -> View:
        return self.views[-1]

    @property
    def panned(self) -> bool:
        """Return whether the camera has moved far enough to bring another die into view."""
        return self.now.shift_from(self.still) > self.die_width

    @property
    def out_of_focus(self) -> bool:
        return self.now.blur - self.still.blur > (SOFTEST * self.die_width) ** 2

    def settle(self) -> None:
        """Take the newest view as the tray at rest, and forget how it came about."""
        self.still, self.now.changed = self.now, None
        self.views = deque([self.still], KEPT_VIEWS)
        self.dice_moved_t = self.stopped_t = -math.inf

    def changed(self, view: View) -> Array:
        """Return a mask of where a view differs from the tray at rest, placed as in the newest."""
        return self.now.carried(self._from_rest(view).things, view)

    def changed_or_shaded(self, view: View) -> Array:
        """Return the same mask with the shadows, for which much of a hand may pass."""
        return self.now.carried(self._from_rest(view).with_shadows, view)

    def last_lay(self, known: KnownDie) -> int:
        """Return the index of the last view in which a die, and not one like it, lay in place."""
        alike = [view.likeness(*known) for view in self.views]
        # A change of light or mode lowers the match, but a passing die matches for only one view.
        lying = (now > SAME_POSE or min(was, now) > SAME_LOOK for was, now in pairwise(alike))
        exact = max(compress(count(1), lying), default=0)
        return exact + len(list(takewhile(lambda match: match > SAME_LOOK, alike[exact + 1 :])))

    def changes(self, one: View, other: View, learn: bool = False) -> Changes:
        """Return where `other` differs from `one`, whatever the camera's aim, focus and mode."""
        softer = other.blur - one.blur
        was, now = blurred(other.aligned(one), softer), blurred(other.pixels, -softer)
        if one.grey != other.grey:
            was, now = (was, greyed(now, was)) if one.grey else (greyed(was, now), now)
        return self.differencer.changes(was, now, self.die_width, learn)

    def see(self, picture: Picture, t: float, after_outage: bool, routine: bool) -> None:
        """A `routine` look at a tray that seems unchanged does not measure the focus again."""
        before, self.previous_picture, self.picture = self.now, self.picture, picture
        view = View(t, thumbnail(picture), before.scale, before.aim, before.blur)
        view.after_outage = after_outage
        if not routine:
            view.blur = self.still.blur + blur_between(view.aligned(self.still), view.pixels)
        self.views.append(view)
        moved = self._steadied_changes(before, view)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(closed(moved, self.die_width / 2))
        areas = np.bincount(labels[moved > 0], minlength=len(stats))
        large = areas >= max(LEAST_MOVEMENT * self.die_width**2, 3)
        # Whatever goes on moving changes the place where it last was.
        if not all(moved[blob].any() for blob in self._blobs):
            self.stopped_t = before.t
        self._blobs = [labels == label for label in np.flatnonzero(large)]
        self.movers = [
            Box(*(round(v / view.scale) for v in (x, y, x + width, y + height)))
            for x, y, width, height, _ in stats[large].tolist()
        ]
        at_edge = [self.edge[blob].any() for blob in self._blobs]
        self.snatching = False
        if any(at_edge) and self._changed_area(view) > self._changed_area(before):
            self.snatching = t - self.dice_moved_t < RELEASE_S
        elif not all(at_edge):
            self.dice_moved_t = t
        if self.movers:
            view.moved, self.moved_t = moved & large.take(labels.astype(int)), t

    def _from_rest(self, view: View) -> Changes:
        view.changed = view.changed or self.changes(self.still, view)
        return view.changed

    def _changed_area(self, view: View) -> int:
        return cv2.countNonZero(self.changed(view))

    def _steadied_changes(self, before: View, view: View) -> Array:
        """Return what changed apart from the camera's own movement, which goes into `view.aim`."""
        swaying = view.t - self._swayed_t < SWAY_S
        self.differencer.slack = HAND_HELD_SLACK if swaying else FIXED_SLACK
        moved = self._movement(before, view, learn=not swaying)
        if not (swaying or cv2.countNonZero(moved) or self.out_of_focus):
            return moved
        # The tray at rest has no hand in it to follow by mistake, and its errors do not add up.
        aim, match = _aim(view, self.still, before)
        lost = match < LEAST_MATCH or is_plain(self.still.detail)
        # On a very plain table only dice can be followed, so nothing else may be moving.
        view.aim = _aim(view, before, before)[0] if lost else aim
        shift = view.shift_from(before)
        if shift >= LEAST_SWAY:
            view.changed = None
            steadied = moved & self._movement(before, view, learn=swaying)
            if not lost or (shift < TREMOR * self.die_width and not steadied.any()):
                self._swayed_t = view.t
                return steadied
            view.changed = None
        view.aim = before.aim
        return moved

    def _movement(self, before: View, view: View, learn: bool) -> Array:
        """A shadow's edge moves like a thing, but neither view then differs from the tray."""
        moved = self.changes(before, view, learn).things
        return moved & (self.changed(view) | self.changed(before)) if moved.any() else moved


def _aim(view: View, anchor: View, before: View) -> tuple[Array, float]:
    """Return a view's aim as measured against an `anchor`, and how well the two match."""
    movement, match = camera_movement(anchor.detail, view.detail, before.movement_from(anchor))
    return np.vstack([movement, [0, 0, 1]]) @ anchor.aim, match
