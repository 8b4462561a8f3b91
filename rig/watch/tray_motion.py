"""What moves in the tray, told from small copies of the frames and without any recognition.

Whatever differs from the settled tray, is large and reaches in from the picture's edge is a hand
(or its shadow). Whatever moves clear of hands is a tumbling die.
"""

import math
from collections import deque
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.picture import Picture
from rig.vision.readings import Die

Image: TypeAlias = NDArray[Any]

LONGEST_SIDE = 400
USUAL_DIE = 0.05
"""A die's width as a share of the picture's, until one has been seen."""

LEAST_CHANGE, NOISE_REACH, LEAST_RATIO = 9, 4, 0.07
"""A pixel has changed if it passes all three: in levels, in medians, and against its brightness."""

LEAST_MOVER, LEAST_HAND = 0.04, 4
"""Areas, in die faces."""

STEADY_GAIN = 0.02
DARK = 24
SAME_LOOK = 0.8
TUMBLE_REACH = 2.5
"""In die widths from where the die stops."""


class TrayMotion:
    def __init__(self, picture: Picture, t: float) -> None:
        self.shape = picture.shape
        self._now = _thumbnail(picture)
        self._scale = self._now.shape[1] / picture.shape[1]
        self._die_width = USUAL_DIE * max(self._now.shape)
        self._settled = self._settled_before = self._now
        self._hand: Image = np.zeros(self._now.shape[:2], np.uint8)
        self._changed_t = np.full(self._now.shape[:2], -math.inf)
        self._tumbles: deque[tuple[float, float, float]] = deque(maxlen=2000)
        self.moved_t, self.tumbled_t = t, -math.inf

    @property
    def dark(self) -> bool:
        return int(self._now.max()) < DARK

    @property
    def hand_in_view(self) -> bool:
        return bool(self._hand.any())

    def see(self, picture: Picture, t: float) -> bool:
        """Whether anything has moved since the last frame."""
        before, self._now = self._now, _thumbnail(picture)
        moving = _changes(before, self._now)
        least = max(LEAST_MOVER * self._die_width**2, 3)
        if cv2.countNonZero(moving) < least or not (movers := self._blobs(moving, least)):
            return False
        self.moved_t = t
        self._changed_t[moving > 0] = t
        # Where the hand was a frame ago, its leaving shows as motion too.
        wake, self._hand = self._hand, self._find_hand()
        reach = 2 * round(self._die_width / 2) + 1
        beside_hand = cv2.dilate(self._hand | wake, np.ones((reach, reach), np.uint8))
        for x, y in movers:
            if not beside_hand[round(y), round(x)]:
                self.tumbled_t = t
                self._tumbles.append((t, x, y))
        return True

    def settle(self) -> None:
        """Take the present view for the tray at rest, whatever is in it."""
        if self.hand_in_view:
            # It may be a hand after all, and then the earlier view will come back.
            self._settled_before = self._settled
        elif self._settled_before is self._settled:
            self._settled_before = self._now
        self._settled = self._now
        self._hand = np.zeros_like(self._hand)
        self.forget_tumbles()

    def forget_tumbles(self) -> None:
        self._tumbles.clear()

    def expect(self, die_width: float) -> None:
        self._die_width = die_width * self._scale

    def covers(self, die: Die) -> bool:
        """Whether a hand is over the die's place, or touches it."""
        return bool(self._hand[self._around(die, 0.6)].any())

    def surrounds(self, die: Die) -> bool:
        """Whether the die may be lying in a hand."""
        return bool(self._hand[self._around(die, 1.2)].mean() > 0.7)

    def tumbled(self, die: Die) -> bool:
        """Whether something moved freely, for more than one frame, near where this die lies."""
        place, reach = (die.x * self._scale, die.y * self._scale), die.width * self._scale
        frames = {t for t, *at in self._tumbles if math.dist(at, place) < TUMBLE_REACH * reach}
        return len(frames) > 1

    def still_since(self, die: Die) -> float:
        return float(np.quantile(self._changed_t[self._around(die, 0.6)], 0.9, method="lower"))

    def look(self, die: Die) -> Image:
        """The die's place as it looks now, in a form that no even change of light alters."""
        patch = self._now[self._around(die, 0.75)].astype(np.float32)
        patch -= patch.mean((0, 1))
        return np.asarray(patch / (np.linalg.norm(patch) + 1))

    def looks_like(self, die: Die, look: Image) -> bool:
        return float(np.vdot(self.look(die), look)) > SAME_LOOK

    def unchanged(self, die: Die) -> bool:
        """Whether the die's place is as it was when the tray last settled."""
        around = self._around(die, 0.6)
        return bool(_changes(self._settled, self._now)[around].mean() < 0.08)

    def _around(self, die: Die, widths: float) -> tuple[slice, slice]:
        reach = max(round(die.width * self._scale * widths), 2)
        rows, columns = self._hand.shape
        x = min(max(round(die.x * self._scale), 0), columns - 1)
        y = min(max(round(die.y * self._scale), 0), rows - 1)
        return slice(max(y - reach, 0), y + reach + 1), slice(max(x - reach, 0), x + reach + 1)

    def _joined(self, mask: Image) -> Image:
        gap = 2 * round(self._die_width / 4) + 1
        return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))

    def _blobs(self, mask: Image, least: float) -> list[tuple[float, float]]:
        _, _, stats, centres = cv2.connectedComponentsWithStats(self._joined(mask))
        return [(x, y) for x, y in centres[1:][stats[1:, cv2.CC_STAT_AREA] >= least].tolist()]

    def _find_hand(self) -> Image:
        foreign = _changes(self._settled, self._now)
        if self._settled_before is not self._settled:
            earlier = _changes(self._settled_before, self._now)
            if cv2.countNonZero(earlier) < cv2.countNonZero(foreign) / 2:
                foreign, self._settled = earlier, self._settled_before
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self._joined(foreign))
        is_hand = np.zeros(len(stats), np.uint8)
        is_hand[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = 1
        is_hand[stats[:, cv2.CC_STAT_AREA] < LEAST_HAND * self._die_width**2] = 0
        is_hand[0] = 0
        return np.asarray(is_hand[labels])


def _thumbnail(picture: Picture) -> Image:
    small: Image = picture
    while max(small.shape) > LONGEST_SIDE and min(small.shape[:2]) > 1:
        even = small[: small.shape[0] & ~1, : small.shape[1] & ~1]
        small = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.blur(small, (3, 3))


def _changes(before: Image, after: Image) -> Image:
    """1 where two views differ by more than noise, flicker or a change of exposure explains."""
    was, now = (view[::12, ::12].reshape(-1, 3).astype(np.float32) + 2 for view in (before, after))
    middle = len(was) // 2
    gain = np.partition(now / was, middle, axis=0)[middle]
    noise = float(np.partition(np.abs(now - was * gain).max(1), middle)[middle])
    expected = before
    if np.abs(gain - 1).max() > STEADY_GAIN:
        expected = cv2.transform(before, np.column_stack([np.diag(gain), 2 * gain - 2]))
    # Capped, since the median is no measure of noise while a hand fills the view.
    floor = min(max(LEAST_CHANGE, NOISE_REACH * noise), 3 * LEAST_CHANGE)
    difference = cv2.absdiff(expected, after)
    _, difference = cv2.threshold(difference, floor, 0, cv2.THRESH_TOZERO)
    least = cv2.convertScaleAbs(cv2.max(expected, after), alpha=LEAST_RATIO)
    changed = cv2.cvtColor(cv2.compare(difference, least, cv2.CMP_GT), cv2.COLOR_BGR2GRAY)
    return (changed > 0).view(np.uint8)
