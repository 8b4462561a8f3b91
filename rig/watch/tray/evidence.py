"""Looks back over the views since the tray was last at rest, once its dice have been read.

With both ends known, a hand is easy to find: it is large, and in neither the picture before nor the
picture after. Dice that have landed, and their shadows, are in the picture after.
"""

import math
from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from rig.die_faces import UNREAD
from rig.picture import Array
from rig.vision.readings import Die
from rig.watch.imaging.difference import contrast
from rig.watch.imaging.masks import Mask, closed, find_arms, square
from rig.watch.tray.motion import LEAST_MOVEMENT, RELEASE_S, TrayMotion
from rig.watch.tray.view import FACE, View

# Correlations of a die's picture with its place in another view.
FAINT_LOOK = 0.5  # It is there, though mostly noise.
SAME_LOOK = 0.8  # It is there, perhaps in a shadow.
SAME_POSE = 0.95  # It has not stirred.

# In die widths.
PALM = 2.5  # Thicker than a die with its shadow.
BODY = 0.95  # From the centre of a top face to beyond the die's corners and sides.
CORE = 0.55  # A square that fits inside a die at any angle.
PIP = 0.3

LEAST_HAND = 3  # In die faces: two fingertips.
FLYING_DIE = 2  # In die faces, with its shadow. A hand is larger than all the dice in flight.
LEAST_TUMBLE = 2  # Frames. What appears from one frame to the next was not seen to roll.
PIP_CONTRAST = 25  # Grey levels.
LEAST_OUTLINE = 16  # The same. The edge of a shadow that has come or gone is fainter.
GHOST = 1.5  # An outline that was this many times sharper before is of something that has left.
REST_S = 0.16  # Long enough for a teetering die to fall.
LONGEST_THROW_S = 1.2  # Few dice roll for longer, so nothing is waited for longer than this.


class Departure(Enum):
    """How a known die came to leave its place."""

    UNTOUCHED = "with no hand near"
    BRUSHED = "beside a hand, during the throw"
    COVERED = "under a hand"
    TAKEN = "in a hand, before the throw"


class Evidence:
    """Dice and masks are placed as in the newest view, unless another is named."""

    def __init__(self, motion: TrayMotion, dice: Sequence[Die]) -> None:
        self.now, self._still, self._views = motion.now, motion.still, list(motion.views)
        self._width, self.motion = motion.die_width, motion
        self._first_t, self._edge = motion.first_t, motion.edge
        self._before = self.now.aligned(self._still)
        self._changed = motion.changed(self.now)
        self._strangers = [die for die in dice if not self.was_there(die)]
        self._least_hand = (LEAST_HAND + FLYING_DIE * len(self._strangers)) * self._width**2
        self._arrivals: dict[Die, int | None] = {}
        self._hands: dict[int, Array] = {}
        self._frees: dict[int, Array] = {}
        # Masks of the thick parts of hands: in the newest view, and in the tray last at rest.
        self.hand, self._hand_before = np.zeros_like(self._changed), np.zeros_like(self._changed)
        large = motion.changed(self.now, shadows=True)
        thick = cv2.morphologyEx(large, cv2.MORPH_OPEN, square(PALM * self._width))
        for arm in self._arms(large, thick, self._changed):
            outline = cv2.morphologyEx(arm.view(np.uint8), cv2.MORPH_GRADIENT, square(4))
            then, now = (
                sum(cv2.mean(contrast(p), outline)) for p in (self._before, self.now.pixels)
            )
            has_left = motion.still_may_hold_hand and then > GHOST * now
            (self._hand_before if has_left else self.hand)[arm & (thick > 0)] = 1

    def was_there(self, die: Die) -> bool:
        """Return whether the die's place looked the same when the tray was last at rest."""
        # A black die on black felt changes few pixels, so its pattern must have been there too.
        least = FAINT_LOOK if self._share(self._changed, die) < 0.1 else SAME_POSE
        in_view = self._still.contains(self._still.locate(die, self.now))
        return in_view and self._still.likeness(die, self.now) > least

    def has_rested(self, die: Die) -> bool:
        start = self._view_at(self.now.t - REST_S).t
        return all(self.lay_since(die, view.t) for view in self._views[:-1] if view.t >= start)

    def lay_since(self, die: Die, t: float) -> bool:
        then = self._view_at(t)
        since = (n for n, view in enumerate(self._views) if view.t > then.t)
        calm = not any(self._share(self._moved(n), die) for n in since)
        return then.likeness(die, self.now) > (SAME_LOOK if calm else SAME_POSE)

    def came_since(self, die: Die, t: float) -> bool:
        """Return whether something is at the die's place that was not there in any pose then."""
        return (
            self._share(self.motion.changed(self._view_at(t)), die)
            < self._share(self._changed, die) / 2
        )

    def came_with_throw(self, die: Die) -> bool:
        """Return whether a die came while others tumbled, though a hand hid its own landing."""
        return not (
            self.lay_since(die, self.thrown_t - RELEASE_S) or self._share(self._hand_before, die)
        )

    def tumbled(self, die: Die) -> bool:
        """Return whether the die was seen to roll into its place, and not to be left there."""
        n = self._arrival(die)
        if n is None or self._share(self.hand, die) > 0.5:
            return False
        # Under a hand, only movement at the very place can be this die's.
        reach = FACE if self._share(self._hand_in(n - 1) | self._hand_in(n), die) else PALM
        # A die looks much as it will a frame or two before it has quite stopped rocking.
        around = range(max(n - 2, 1), min(n + 3, len(self._views)))
        near = (self.now.patch(self._free(k), die, reach if k <= n else FACE) for k in around)
        rolling = sum(patch.any() for patch in near)
        return bool(rolling >= LEAST_TUMBLE)

    @property
    def saw_free_movement(self) -> bool:
        return sum(1 for n in range(len(self._views)) if self._free(n).any()) >= LEAST_TUMBLE

    def arrived_t(self, die: Die) -> float:
        return self._views[self._arrival(die) or 0].t

    @cached_property
    def thrown_t(self) -> float:
        """Return the last moment before the dice that tumbled were seen to fly."""
        arrivals = [self._arrival(die) or 0 for die in self._strangers if self.tumbled(die)]
        if not arrivals:
            return math.inf
        views, first = self._views, min(arrivals)
        t = views[first - 1].t
        for n in range(first - 1, 0, -1):
            if t - views[n].t > RELEASE_S or views[first].t - views[n].t > LONGEST_THROW_S:
                break
            if cv2.countNonZero(self._free(n)) >= LEAST_MOVEMENT * self._width**2:
                t = views[n - 1].t
            # Whatever moved before the throwing hand came into view was not the throw.
            if self._hand_in(n).any() and not self._hand_in(n - 1).any():
                break
        return t

    def flying_at_first(self, die: Die, seen_in: View) -> bool:
        """Return whether the very first frame caught this die in mid-throw."""
        if seen_in.t != self._first_t or self.thrown_t > seen_in.t + RELEASE_S:
            return False
        second = self._views[1]
        return second.t - seen_in.t <= REST_S and second.likeness(die, seen_in) < SAME_POSE

    def departure(self, die: Die, seen_in: View) -> Departure:
        """Return how a die left the place where it was seen."""
        place, last = self.now.locate(die, seen_in), len(self._views) - 1
        lay = (view.likeness(die, seen_in) > SAME_LOOK for view in reversed(self._views))
        left = (last - n for n, (now, was) in enumerate(pairwise(lay)) if was and not now)
        since = range(next(left, 1), last + 1)
        early = [n for n in since if self._views[n].t <= self.thrown_t] or [since[0]]
        covered = [self._share(self._hand_in(n), place) > 0 for n in early]
        if not any(covered) and (since[0] > 1 or self._views[0] is self._still):
            return Departure.UNTOUCHED
        if self.thrown_t - self._views[since[0]].t > RELEASE_S:
            return Departure.COVERED if covered[-1] else Departure.TAKEN
        # Dice that appear where the hand has just been are not seen to fly until a frame later.
        return Departure.BRUSHED if any(covered[-2:]) else Departure.TAKEN

    def unread(self, explained: Sequence[Die]) -> list[Die]:
        """Return the things of a die's size that tumbled in, away from the `explained` places.

        Shadows join the dice that cast them, so in a large or joined blob only new pips count.
        """
        scale, width, bodies = self.now.scale, self._width, np.zeros_like(self._changed)
        for die in explained:
            centre = round(die.x * scale), round(die.y * scale)
            cv2.circle(bodies, centre, round(BODY * die.width * scale), (1,), -1)
        solid, hand = closed(self._changed, PIP * width), self._hand_in(len(self._views) - 1)
        cores: Array = cv2.erode(solid & (1 - (bodies | hand)), square(CORE * width))
        if not cores.any():
            return []
        anchors = bodies | self._edge | cv2.erode(solid, square(PALM * width))
        joined = sum(find_arms(solid, anchors), np.zeros_like(solid))
        old_pips = cv2.dilate(self._spots(self._before), square(4))
        pips: Array = cores & (cv2.subtract(self._spots(self.now.pixels), old_pips) >= PIP_CONTRAST)
        cores[(joined > 0) & (cv2.dilate(pips, square(CORE * width)) == 0)] = 0
        count, labels, _, centres = cv2.connectedComponentsWithStats(cores)
        outlines, found = (contrast(self._before), contrast(self.now.pixels)), []
        for label in range(1, count):
            blue, green, red = map(round, self.now.pixels[labels == label].mean(0))
            x, y = (centres[label] / scale).tolist()
            die = Die(UNREAD, x, y, width / scale, (red, green, blue), 0, False, ())
            then, now = (self.now.patch(outline, die, BODY).max() for outline in outlines)
            if now >= max(then / GHOST, LEAST_OUTLINE) and self.tumbled(die):
                found.append(die)
        return found

    def _arrival(self, die: Die) -> int | None:
        """Return the view in which a die first reached its place, as an arm may pass over later."""
        if die not in self._arrivals:
            lay = pairwise(view.likeness(die, self.now) > SAME_LOOK for view in self._views)
            arrivals = (n for n, (was, now) in enumerate(lay, 1) if now and not was)
            self._arrivals[die] = next(arrivals, None)
        return self._arrivals[die]

    def _view_at(self, t: float) -> View:
        return next((view for view in reversed(self._views) if view.t <= t), self._views[0])

    def _moved(self, n: int) -> Array:
        view = self._views[n]
        if view.moved is None:
            return np.zeros_like(self._changed)
        return self.now.carried(view.moved, view)

    def _free(self, n: int) -> Array:
        """Return a mask of what moved by itself in a view.

        That is clear of hands, or, as in a hand's shadow, is of a die's size and all alone.
        """
        if n not in self._frees:
            moved = self._frees[n] = self._moved(n)
            if moved.any() and (hands := moved & (self._hand_in(n) | self._hand_in(n - 1))).any():
                _, labels, stats, _ = cv2.connectedComponentsWithStats(closed(moved, self._width))
                alone = stats[:, 2:4].max(1) < PALM * self._width
                alone &= (stats[:, 4] > self._width**2 / 2) & (not self._views[n].after_outage)
                self._frees[n] = moved - (hands & ~alone.take(labels))
        return self._frees[n]

    def _hand_in(self, n: int) -> Array:
        """Return a mask of the hands in a view, with their shadows and a margin."""
        if n not in self._hands:
            view, motion = self._views[n], self.motion
            hand: Array = np.full_like(self._changed, view.after_outage)
            things: Array = motion.changed(view) | self._hand_before
            if cv2.countNonZero(things) >= self._least_hand:
                passing: Array = motion.changed(view, shadows=True) | self._hand_before
                passing &= motion.changes(view, self.now).with_shadows | self.hand
                passing = closed(passing, self._width / 2)
                # A sleeve may match the table, so a thick blob need not reach the edge.
                entry = self._edge | cv2.erode(passing, square(PALM * self._width))
                for arm in self._arms(passing, entry, things):
                    hand |= arm
            self._hands[n] = cv2.dilate(hand, square(self._width))
        return self._hands[n]

    def _arms(self, changed: Array, entry: Array, things: Array) -> list[Mask]:
        """Return the arms, whole. A blob with no more things in it than dice is only a shadow."""
        arms = find_arms(changed, entry, self._least_hand)
        return [arm for arm in arms if np.count_nonzero(things & arm) >= self._least_hand]

    def _share(self, mask: Array, die: Die) -> float:
        return float(self.now.patch(mask, die).mean())

    def _spots(self, pixels: Array) -> Array:
        """Return how far each pixel stands out, as a light or dark spot of a pip's size."""
        grey, pip = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), square(PIP * self._width)
        light, dark = (cv2.morphologyEx(grey, op, pip) for op in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN))
        return cv2.subtract(light, dark)
