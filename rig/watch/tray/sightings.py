"""Says what the frames of a throw show of the dice themselves, as the finder sights them."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, starmap

import cv2
import numpy as np

from rig.die_faces import UNREAD
from rig.picture import Array
from rig.vision.dice.finder import TYPICAL_WIDTH, find_places
from rig.vision.readings import Die
from rig.watch.imaging.focus import sharpened
from rig.watch.tray.motion import KEPT_VIEWS, TrayMotion
from rig.watch.tray.paths import detours
from rig.watch.tray.view import BODY, FACE, KnownDie, View, clear_of

LEAST_SIGHTING = -1.2  # The finder's log odds. A die in flight gets less than one at rest.


@lru_cache(KEPT_VIEWS)
def sighted(view: View, die_width: int, blur: float = 0) -> list[Die]:
    """Return what may be dice, at rest or in flight. Only their places are known.

    The finder is never sure of a blurred die, so the `blur` of a hunting focus is undone first.
    """
    zoom, width = min(TYPICAL_WIDTH / die_width, 1), die_width / view.scale
    small = np.asarray(cv2.resize(sharpened(view.pixels, blur), None, fx=zoom, fy=zoom), np.uint8)
    return [
        Die(UNREAD, x, y, width, (0, 0, 0), 1 / (1 + math.exp(-odds)), odds > 0, ())
        for x, y, _, odds in find_places(small, zoom * view.scale, LEAST_SIGHTING)
    ]


class Sightings:
    """Dice are placed as in the newest view. Those that were `kept` in place are left out."""

    def __init__(self, motion: TrayMotion, thrown_t: float, kept: Sequence[Die]) -> None:
        self._motion, self._views, self._kept = motion, list(motion.views), kept
        self._throw = [view for view in self._views if view.t >= thrown_t]

    def any_in_flight(self, resting: Sequence[Die]) -> bool:
        """Return whether a frame of the throw plainly shows a die at none of these places."""
        dice = (die for view in self._throw for die in self._plain_dice_in(view))
        return any(clear_of(resting, die, FACE) for die in dice)

    def most_at_once(self, moved: Sequence[Die]) -> int:
        """Return the most dice that any frame of the throw plainly shows.

        What has not changed is counted only at the places from which dice were then `moved`.
        """

        def dice_at_once(view: View) -> int:
            changed, now = self._motion.changed(view), self._motion.now
            dice = [
                die
                for die in self._plain_dice_in(view)
                if now.patch(changed, die).any() or not clear_of(moved, die, FACE)
            ]
            # A die may be sighted by its side too, but not as far off as one that flies over it.
            side = (FACE + BODY) / 2
            return sum(clear_of([*self._kept, *dice[:n]], die, side) for n, die in enumerate(dice))

        return max(map(dice_at_once, self._throw), default=0)

    def detours(self, knocked: Sequence[KnownDie], seen: Sequence[Die]) -> Array:
        """Return how badly the frames fit each knocked die, by row, having become each seen one."""
        first = min(map(self._motion.last_lay, knocked), default=len(self._views))
        steps = reversed(list(pairwise(self._views[first:])))
        frames = ((self._dice_in(view), later.t - view.t) for view, later in steps)
        return detours(list(starmap(self._motion.now.locate, knocked)), seen, frames)

    def _plain_dice_in(self, view: View) -> list[Die]:
        return [die for die in self._dice_in(view) if die.sure]

    def _dice_in(self, view: View) -> list[Die]:
        motion = self._motion
        found = sighted(view, math.ceil(motion.die_width), view.blur - motion.still.blur)
        dice = (motion.now.locate(die, view) for die in found)
        return [die for die in dice if clear_of(self._kept, die, FACE)]
