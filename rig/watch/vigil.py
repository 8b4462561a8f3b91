"""Everything that happens between one steady picture of the table and the next."""

import math
from enum import Enum, auto

import numpy as np

from rig.picture import Box, Picture
from rig.vision.readings import TowerReading
from rig.watch.fall import FEW_STOREYS, FallSigns, Signs
from rig.watch.motion import Motion
from rig.watch.nudge import Steadier
from rig.watch.reach import A_FINGER, arm_on, covered
from rig.watch.scene import STOREY, WIDTH, Mask, Outline, Scene, area, compare, opened

SETTLE_S = 0.4
NEARBY_S = 2.0
"""How long movement near a still tower may hold up its reading: it may be a player behind."""
HELD_S = 12.0
"""Nobody holds a hand this still for this long, so what is there has become furniture."""
RESTLESS_S = 45.0
HIDDEN_SHARE = 0.25


class Calm(Enum):
    MOVING = auto()
    DOUBTFUL = auto()
    """Perhaps a hand, perhaps not: only a sure reading may end the wait."""
    STEADY = auto()
    OVERDUE = auto()
    """Something has been in the way for too long to wait for it."""


class Vigil:
    """Watches one scene: a standing tower, or else the place where one is awaited."""

    def __init__(
        self, picture: Picture, t: float, reading: TowerReading, search: Box, site: Outline | None
    ) -> None:
        """`search` is where a tower may appear, and `site` where the last one stood."""
        self.reading = reading
        self.start = self.stirred_t = t
        self.stirred = self.touched = self.fallen = False
        self.signs = Signs()
        self.falls: FallSigns | None = None
        if reading.standing and reading.outline:
            self.scene = Scene(picture, reading.outline)
            self.falls = FallSigns(self.scene, t)
            self._site = self.scene.body
        else:
            self.scene = Scene(picture, _likely_outline(search), window=search)
            self._site = np.zeros_like(self.scene.view.inside)
            if site:
                self._site[self.scene.zone(around=self.scene.place(site))] = True
        # Without its top, a tower shows whoever sits behind it, but its foot shows only table.
        self._foot = self._site.copy()
        self._foot[: _lowest_row(self._site) - WIDTH // 2] = False
        self.seen = compare(self.scene.view, self.scene.view)
        self._steadier = Steadier(self.scene)
        self._motion = Motion(self.scene.view)
        self._tower_t = self._core_t = self.moved_t = -math.inf
        self._arm: bool | None = False

    def note(self, picture: Picture, t: float, previous_t: float) -> None:
        """Take in a picture that differs from the last."""
        scene = self.scene
        self.seen = self._steadier.compare(picture)
        self._motion.note(self.seen, t)
        self.stirred, self.stirred_t, self._arm = True, t, None
        if self.falls is None:
            self.moved_t = self._motion.last(self.seen.view.inside)
            self._core_t = self._motion.last(self._foot)
            self.touched |= area(self._foot & self.seen.changed & self._motion.moved) >= A_FINGER
            return
        self.signs = self.falls.gather(self.seen, t, previous_t)
        self.touched = self.touched or area(covered(scene, self.seen)) >= A_FINGER
        self.moved_t = self._motion.last(scene.zone(0.6, 0.6, 0.2))
        self._tower_t = self._motion.last(scene.body)
        core = scene.body.copy()
        core[: scene.tower.y0 + self.falls.rows.summit] = False
        self._core_t = self._motion.last(core | self._foot)

    def calm(self, t: float, wary: bool) -> Calm:
        """`wary` is false when the scene itself may hold a hand, whose leaving is a change too."""
        core_s, tower_s, nearby_s = (
            t - max(moved, self.start) for moved in (self._core_t, self._tower_t, self.moved_t)
        )
        if core_s < SETTLE_S or (nearby_s < SETTLE_S and core_s < NEARBY_S):
            return Calm.MOVING
        if core_s >= RESTLESS_S and nearby_s < SETTLE_S:
            return Calm.OVERDUE
        if tower_s < SETTLE_S or (self.falls is None and nearby_s < SETTLE_S):
            return Calm.DOUBTFUL
        if not (wary and self._arm_is_there()):
            return Calm.STEADY
        still_s = tower_s if self.falls else nearby_s
        if still_s >= HELD_S:
            return Calm.OVERDUE
        return Calm.DOUBTFUL if self.fallen or still_s >= 2 * NEARBY_S else Calm.MOVING

    def is_still(self, outline: Outline, t: float) -> bool:
        inside = self.scene.zone(-0.15, around=self.scene.place(outline))
        return t - self._motion.last(inside) >= SETTLE_S

    @property
    def altered(self) -> bool:
        """Whether the tower may differ from its reading."""
        if self.falls is None:
            return area(self.seen.changed) >= A_FINGER
        return self.touched or bool(opened(self.seen.changed[self.scene.zone(up=0.3)], 4).any())

    @property
    def hidden(self) -> bool:
        """Much of the tower is out of sight, with no sign that it has gone."""
        if self.falls is None or self._shortened:
            return False
        return area(covered(self.scene, self.seen)) > HIDDEN_SHARE * area(self.scene.body)

    @property
    def _shortened(self) -> bool:
        bare = self.falls.rows.bare.sum() / STOREY if self.falls else math.inf
        return self.fallen or bool(bare >= FEW_STOREYS)

    def _arm_is_there(self) -> bool:
        if self._arm is None:
            if self._shortened:
                table = _lowest_row(self._site) - round(1.5 * WIDTH)
                self._arm = arm_on(self.scene, self.seen, self._site, above=table)
            else:
                self._arm = arm_on(self.scene, self.seen, covered(self.scene, self.seen))
        return self._arm


def _lowest_row(mask: Mask) -> int:
    return int(np.flatnonzero(mask.any(axis=1)).max(initial=0))


def _likely_outline(search: Box) -> Outline:
    """A guess that only sets the view's scale."""
    width, height = search.x1 - search.x0, search.y1 - search.y0
    half = max(width, height) / 10
    middle = search.x0 + width / 2
    return middle - half, search.y0, middle + half, search.y1
