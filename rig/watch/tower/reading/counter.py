"""Counts the tower: calls the reader, and keeps the picture with which later ones are compared."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from rig.picture import Box, Picture
from rig.vision.readings import TowerReading
from rig.vision.tower.strip import Strip
from rig.watch.events import TableEvent, TowerSeen
from rig.watch.explain import Explain
from rig.watch.imaging.jpeg import small_jpeg
from rig.watch.tower.changes.changes import Changes
from rig.watch.tower.changes.reference import Reference
from rig.watch.tower.reading.base_storey import with_lost_base
from rig.watch.tower.reading.close_look import Sight, close_look
from rig.watch.tower.reading.count import NEW_PIXELS, Count
from rig.watch.tower.reading.search_region import SearchRegion, mean_of_still

ReadTower: TypeAlias = Callable[[Picture, Box | None, Strip | None], TowerReading]

AVERAGED = 6  # Frames. In their mean a dim room's noise is less than half.


class Counter:
    def __init__(self, box: Box | None, read: ReadTower, explain: Explain) -> None:
        self.region, self.count, self.explain = SearchRegion(box), Count(), explain
        self.recent: deque[Picture] = deque(maxlen=AVERAGED)  # The newest frames.
        self.read_t = -math.inf
        self._read = read
        self._before_doubt: Sight | None = None

    def glance(self, changes: Changes, t: float) -> TowerReading:
        """Read the newest frame around where the tower stood, and leave the count alone."""
        picture, self.read_t = self.recent[-1], t
        return self._read(picture, self.region.box(picture, 0, changes.reference.shift), None)

    def look(
        self, changes: Changes | None, t: float, handled: bool = False, rereads: int = 0
    ) -> TowerReading:
        """Read the tower, and add the reading to the count. `handled` says that hands were seen."""
        self.read_t = t
        framing = len(self.count.readings) + rereads if changes and changes.storeys else None
        shift = changes.reference.shift if changes else (0, 0)
        box = self.region.box(self.recent[-1], framing, shift)
        # One quick reading settles most moves. Any further one searches afresh, so errs otherwise.
        place = changes.reading.place if changes and framing == 0 else None
        picture = mean_of_still([*self.recent], self.region.site)
        reading = self._read(picture, box, place)
        if changes and self.count.before and not changes.top_missing:
            reading = with_lost_base(reading, changes.reading)
        changed = changes.slots_changed(reading) if changes else None
        if changes and changed is not None and changes.switched_mode:
            # Any slot may look new in night mode, and the flash of the switch passes for a hand.
            changed, handled = changed.clip(NEW_PIXELS), False
        self.count = self.count.plus(reading, changed, handled)
        if changes:
            doubted = self.count.doubted
            changed = np.maximum(self.count.changed, doubted.changed if doubted else 0)
            close = close_look(self._last_settled(changes), picture, reading, changed)
            self.count = self.count.looked_closely(close)
        return reading

    def _last_settled(self, changes: Changes) -> Sight:
        """Return the tower as it was before the move that is being judged."""
        if not (self.count.doubted and self._before_doubt):
            return changes.sight
        return self._before_doubt._replace(shift=self._before_doubt.shift + changes.reference.shift)

    def forget_readings(self) -> None:
        self.count = self.count.cleared()

    def tell(self, t: float, by_hand: bool = False, in_haste: bool = False) -> list[TableEvent]:
        """Finish the count, and return its event if it says anything new."""
        self.explain(t, str(self.count))
        self.count, news = self.count.tell(t, in_haste)
        return self._pictured(news and replace(news, by_hand=by_hand))

    def mend(self, t: float) -> list[TableEvent]:
        self.count, news = self.count.mend(t)
        if news:
            self.explain(t, "the game’s number of blocks has changed the count")
        return self._pictured(news)

    def _pictured(self, news: TowerSeen | None) -> list[TableEvent]:
        return [replace(news, picture=small_jpeg(self.recent[-1]))] if news else []

    def counted_reading(self, changes: Changes | None) -> TowerReading:
        """Return the reading that best describes the tower that is being counted."""
        reading, belief = self.count.reading, self.count.belief
        if belief and changes and changes.storeys == len(belief.layers) != reading.storeys:
            return changes.reading  # The history outvoted this height, and so its outline too.
        return reading

    def compare_with_now(self, before: Changes | None, reading: TowerReading, t: float) -> Changes:
        """Start to compare later frames with the newest, of which this is the reading."""
        region, picture = self.region, self.recent[-1]
        if before:
            region.follow(before.reference.shift)
        self._before_doubt = self._last_settled(before) if before and self.count.doubted else None
        region.site = reading.outline or region.site
        window = None if reading.outline else region.search(picture)
        reference = Reference(picture, region.likely_outline(picture), window)
        return Changes(reference, reading, t, before)
