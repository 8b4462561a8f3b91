"""Looks back over the views since the tray was last at rest, once its dice have been read.

With both ends known, a hand is easy to find: it is large, and in neither the picture before nor the
picture after. Dice that have landed, and their shadows, are in the picture after.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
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
from rig.watch.tray.motion import RELEASE_S, TrayMotion
from rig.watch.tray.sightings import sighted
from rig.watch.tray.view import BODY, FACE, SAME_LOOK, SAME_POSE, KnownDie, View, clear_of

# In die widths.
PALM = 2.5  # Thicker than a die with its shadow.
CORE = 0.55  # A square that fits inside a die at any angle.

LEAST_HAND = 3  # In die faces: two fingertips.
FLYING_DIE = 2  # In die faces, with its shadow. A hand is larger than all the dice in flight.
LEAST_TUMBLE = 2  # Frames. What appears from one frame to the next was not seen to roll.
LEAST_OUTLINE = 16  # Grey levels. The edge of a shadow that has come or gone is fainter.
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
        self._edge = motion.edge
        self._before = self.now.aligned(self._still)
        self._changed = motion.changed(self.now)
        self._strangers = [die for die in dice if not self.was_there(die)]
        self._least_hand = (LEAST_HAND + FLYING_DIE * len(self._strangers)) * self._width**2
        # Masks of the thick parts of hands: in the newest view, and in the tray last at rest.
        self.hand, self._hand_before = np.zeros_like(self._changed), np.zeros_like(self._changed)
        large = motion.changed_or_shaded(self.now)
        thick = cv2.morphologyEx(large, cv2.MORPH_OPEN, square(PALM * self._width))
        # A shadow that has gone, with the places of dice that were lifted from it, is no hand.
        lay = [self.now.locate(die, self._still) for die in self._sighted(self._still)]
        for arm in self._arms(large, thick, self._changed & (1 - self._bodies(lay))):
            outline = cv2.morphologyEx(arm.view(np.uint8), cv2.MORPH_GRADIENT, square(4))
            then, now = (
                sum(cv2.mean(contrast(p), outline)) for p in (self._before, self.now.pixels)
            )
            has_left = motion.still_may_hold_hand and then > GHOST * now
            (self._hand_before if has_left else self.hand)[arm & (thick > 0)] = 1

    @property
    def obstructed(self) -> bool:
        """Return whether a hand or a lost focus may hide dice in the newest view."""
        return bool(self.hand.any()) or self.motion.out_of_focus

    def was_there(self, die: Die) -> bool:
        """Return whether the die's place looked the same when the tray was last at rest."""
        return self._still.likeness(die, self.now) > SAME_LOOK

    def has_rested(self, die: Die) -> bool:
        """A die that came long ago has rested, though a moth or a finger may stir its picture."""
        lately = range(self._view_at(self.now.t - REST_S), len(self._views) - 1)
        lay = (self._lay_since(die, n) for n in lately)
        return all(lay) or self.now.t - self.arrived_t(die) >= LONGEST_THROW_S

    def is_passing(self, die: Die) -> bool:
        """Return whether something is at the die's place that was not there a moment ago."""
        then = self.motion.changed(self._views[self._view_at(self.now.t - REST_S)])
        return self._share(then, die) < self._share(self._changed, die) / 2

    def came_with_throw(self, die: Die) -> bool:
        """Return whether a die came while others tumbled, though a hand hid its own landing."""
        released = self._view_at(self.thrown_t - RELEASE_S)
        return not (self._lay_since(die, released) or self._share(self._hand_before, die))

    def tumbled(self, die: Die) -> bool:
        """Return whether the die was seen to roll into its place, and not to be left there."""
        n = self._arrival(die)
        if not n or self._share(self.hand, die) > 0.5:
            return False
        # Under a hand, only movement at the very place can be this die's.
        reach = FACE if self._share(self._hands[n - 1] | self._hands[n], die) else PALM
        near = (self.now.patch(free, die, reach) for free in self._free[max(n - 2, 1) : n + 1])
        # A die looks much as it will a frame or two before it has quite stopped rocking.
        rocking = (self.now.patch(free, die) for free in self._free[n + 1 : n + 3])
        return bool(sum(patch.any() for patch in (*near, *rocking)) >= LEAST_TUMBLE)

    @property
    def saw_free_movement(self) -> bool:
        return bool(sum(free.any() for free in self._free) >= LEAST_TUMBLE)

    def arrived_t(self, die: Die) -> float:
        return self._views[self._arrival(die)].t

    @cached_property
    def thrown_t(self) -> float:
        """Return the last moment before the dice that tumbled were seen to fly."""
        arrivals = [self._arrival(die) for die in self._strangers if self.tumbled(die)]
        if not arrivals:
            return math.inf
        views, first = self._views, min(arrivals)
        t = views[first - 1].t
        for n in range(first - 1, self._view_at(views[first].t - LONGEST_THROW_S), -1):
            if t - views[n].t > RELEASE_S:
                break
            # A moth stirs less than half of a die's face.
            if cv2.countNonZero(self._free[n]) > self._width**2 / 2:
                t = views[n - 1].t
            # Whatever moved before the throwing hand came into view was not the throw.
            if self._hands[n].any() and not self._hands[n - 1].any():
                break
        return t

    def flying_at_first(self, known: KnownDie) -> bool:
        """Return whether the very first frame caught this die in mid-throw."""
        second = self._views[:2][-1]
        return second.t - self.motion.first_t <= REST_S and second.likeness(*known) < SAME_POSE

    def departure(self, known: KnownDie) -> Departure:
        """Return how a die left the place where it was seen."""
        place = self.now.locate(*known)
        left = min(self.motion.last_lay(known) + 1, len(self._views) - 1)
        until = max(self._view_at(self.thrown_t), left)
        covered = [self._share(hands, place) > 0 for hands in self._hands[left : until + 1]]
        long_before = self.thrown_t - self._views[left].t > RELEASE_S
        # Dice that appear where the hand has just been are not seen to fly until a frame later.
        if any(covered[-2:]):
            return Departure.COVERED if long_before else Departure.BRUSHED
        # A die that matches in no later view may only have been lit differently.
        seen_to_leave = self._views[left - 1] is not self._still
        # In night mode a hand may pass for a shadow, but no throw knocks a die before it begins.
        unseen_hand = seen_to_leave and long_before and self.thrown_t < math.inf
        return Departure.TAKEN if any(covered) or unseen_hand else Departure.UNTOUCHED

    def unread(self, read: Sequence[Die], known: Sequence[Die]) -> list[Die]:
        """Return the things like dice that tumbled in, apart from those that were `read`."""
        marked = filter(self._is_marked, self._sighted(self.now))
        found: list[Die] = []
        for die in (*marked, *filter(self._is_compact, self._blobs([*read, *known]))):
            if clear_of([*read, *found], die, BODY) and self._is_solid(die) and self.tumbled(die):
                blue, green, red = map(round, self.now.patch(self.now.pixels, die).mean((0, 1)))
                found.append(replace(die, colour=(red, green, blue), confidence=0, sure=False))
        return found

    def _blobs(self, explained: Sequence[Die]) -> list[Die]:
        """Return the changes of a die's size that stand alone, since shadows join their dice."""
        scale, width, bodies = self.now.scale, self._width, self._bodies(explained)
        solid = closed(self._changed, CORE * width)
        anchors = bodies | self._edge | cv2.erode(solid, square(PALM * width))
        alone = solid - sum(find_arms(solid, anchors), np.zeros_like(solid))
        cores = cv2.erode(alone & (1 - self._hand_in(self.now)), square(CORE * width))
        centres = cv2.connectedComponentsWithStats(cores)[3][1:] / scale
        return [
            Die(UNREAD, x, y, width / scale, (0, 0, 0), 0, False, ()) for x, y in centres.tolist()
        ]

    def _sighted(self, view: View) -> list[Die]:
        return sighted(view, math.ceil(self._width))

    def _bodies(self, dice: Sequence[Die]) -> Array:
        scale, bodies = self.now.scale, np.zeros_like(self._changed)
        for die in dice:
            centre = round(die.x * scale), round(die.y * scale)
            cv2.circle(bodies, centre, round(BODY * die.width * scale), (1,), -1)
        return bodies

    def _is_marked(self, die: Die) -> bool:
        """Return whether a place has new spots like pips. The finder also sights dice's shadows."""
        pip = square(FACE * self._width)
        then, now = (
            _spots(self.now.patch(p, die, BODY), pip) for p in (self._before, self.now.pixels)
        )
        new, margin = cv2.subtract(now, cv2.dilate(then, square(4))), len(now) // 3
        return bool(new[margin:-margin, margin:-margin].max() >= LEAST_OUTLINE)

    def _is_compact(self, die: Die) -> bool:
        """Return whether a change has edges all round. The rim's shadow has them only one way."""
        then, now = (self.now.patch(p, die, BODY).mean(2) for p in (self._before, self.now.pixels))
        most, least = np.linalg.svd(np.reshape(np.gradient(now - then), (2, -1)), compute_uv=False)
        return bool(3 * least > most)

    def _is_solid(self, die: Die) -> bool:
        """Return whether something with an outline has come to a place, and not left it."""
        then, now = (
            contrast(self.now.patch(p, die, BODY)).max() for p in (self._before, self.now.pixels)
        )
        return bool(now >= max(then / GHOST, LEAST_OUTLINE))

    def _arrival(self, die: Die) -> int:
        """Return the view in which a die first reached its place, or 0 if it was always there."""
        lay = pairwise(view.likeness(die, self.now) > SAME_LOOK for view in self._views)
        return next((n for n, (was, now) in enumerate(lay, 1) if now and not was), 0)

    def _lay_since(self, die: Die, n: int) -> bool:
        calm = not any(self._share(moved, die) for moved in self._moved[n + 1 :])
        return self._views[n].likeness(die, self.now) > (SAME_LOOK if calm else SAME_POSE)

    def _view_at(self, t: float) -> int:
        """Return the index of the view that was newest at a time, or of the oldest one kept."""
        return max(bisect_right(self._views, t, key=lambda view: view.t) - 1, 0)

    @cached_property
    def _moved(self) -> list[Array]:
        return [self.now.carried(view.moved, view) for view in self._views]

    @cached_property
    def _hands(self) -> list[Array]:
        return list(map(self._hand_in, self._views))

    @cached_property
    def _free(self) -> list[Array]:
        return list(map(self._free_in, range(len(self._views))))

    def _free_in(self, n: int) -> Array:
        """Return a mask of what moved by itself in a view.

        That is clear of hands, or, as in a hand's shadow, is of a die's size and all alone.
        """
        moved = self._moved[n]
        hands = moved & (self._hands[n] | self._hands[n - 1])
        if not hands.any():
            return moved
        _, labels, stats, _ = cv2.connectedComponentsWithStats(closed(moved, self._width))
        alone = stats[:, 2:4].max(1) < PALM * self._width
        alone &= (stats[:, 4] > self._width**2 / 2) & (not self._views[n].after_outage)
        return np.asarray(moved - (hands & ~alone.take(labels)))

    def _hand_in(self, view: View) -> Array:
        """Return a mask of the hands in a view, with their shadows and a margin."""
        motion = self.motion
        hand: Array = np.full_like(self._changed, view.after_outage)
        things: Array = motion.changed(view) | self._hand_before
        if cv2.countNonZero(things) < self._least_hand:
            return hand
        passing: Array = motion.changed_or_shaded(view) | self._hand_before
        passing &= motion.changes(view, self.now).with_shadows | self.hand
        passing = closed(passing, self._width / 2)
        # A sleeve may match the table, so a thick blob need not reach the edge.
        entry = self._edge | cv2.erode(passing, square(PALM * self._width))
        for arm in self._arms(passing, entry, things):
            hand |= arm
        return cv2.dilate(hand, square(self._width))

    def _arms(self, changed: Array, entry: Array, things: Array) -> list[Mask]:
        """Return the arms, whole. A blob with no more things in it than dice is only a shadow."""
        arms = find_arms(changed, entry, self._least_hand)
        return [arm for arm in arms if np.count_nonzero(things & arm) >= self._least_hand]

    def _share(self, mask: Array, die: Die) -> float:
        return float(self.now.patch(mask, die).mean())


def _spots(pixels: Array, pip: Array) -> Array:
    """Return how far each pixel stands out, as a light or dark spot that is smaller than `pip`."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    light, dark = (cv2.morphologyEx(grey, op, pip) for op in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN))
    return cv2.subtract(light, dark)
