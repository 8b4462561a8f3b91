"""Counts the tower: calls the reader, and keeps the picture with which later ones are compared."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from rig.picture import Box, Picture
from rig.vision.readings import TowerReading
from rig.vision.tower.strip import Strip
from rig.watch.events import TableEvent, TowerSeen
from rig.watch.explain import Explain
from rig.watch.imaging.jpeg import small_jpeg
from rig.watch.tower.changes.changes import Changes
from rig.watch.tower.changes.reference import Reference
from rig.watch.tower.reading.base_storey import with_lost_base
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
        reading = self._read(mean_of_still([*self.recent], self.region.site), box, place)
        if changes and self.count.before and not changes.top_missing:
            reading = with_lost_base(reading, changes.reading)
        changed = changes.slots_changed(reading) if changes else None
        if changes and changed is not None and changes.switched_mode:
            # Any slot may look new in night mode, and the flash of the switch passes for a hand.
            changed, handled = changed.clip(NEW_PIXELS), False
        self.count = self.count.plus(reading, changed, handled)
        return reading

    def forget_readings(self) -> None:
        self.count = self.count.cleared()

    def tell(self, t: float, by_hand: bool = False) -> list[TableEvent]:
        """Finish the count, and return its event if it says anything new."""
        self.explain(t, str(self.count))
        self.count, news = self.count.tell(t)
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
        region.site = reading.outline or region.site
        window = None if reading.outline else region.search(picture)
        reference = Reference(picture, region.likely_outline(picture), window)
        return Changes(reference, reading, t, before)
