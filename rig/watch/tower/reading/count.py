"""Counts one still tower from a few readings and what was believed before, and builds its event."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rig.picture import Array
from rig.vision.readings import TowerReading
from rig.vision.tower.stability import assess
from rig.vision.tower.structure import MOST_STOREYS
from rig.watch.events import Stability, TowerSeen
from rig.watch.tower.reading.belief import CERTAIN, MOST_WEIGHED, SURE, Belief, Layers

POOR_VIEW = 0.5  # What a reading's odds are worth when it does not vouch for its view.


@dataclass(frozen=True, eq=False)
class Count:
    told: TowerSeen | None = None  # The last event. None at first sight and after a fall.
    before: Belief | None = None
    trusted_before: bool = False  # Whether a clear view stands behind `before`.
    readings: tuple[TowerReading, ...] = ()  # Of the tower as it is now.
    changed: Array = field(default_factory=lambda: np.zeros((MOST_STOREYS, 3)))  # From 0 to 1.

    def plus(self, reading: TowerReading, changed: Array | None) -> "Count":
        changed = self.changed if changed is None else np.maximum(changed, self.changed)
        return replace(self, readings=(*self.readings, reading), changed=changed)

    def cleared(self) -> "Count":
        """Drop the readings, because the tower may have changed since."""
        return Count(self.told, self.before, self.trusted_before) if self.readings else self

    def confirmed(self, layers: Layers) -> "Count":
        """Take a person's word for the tower that was last told."""
        told = TowerSeen(0, True, len(layers), layers=layers, sure=True, likely_storeys=len(layers))
        return Count(told, Belief.told(layers), True)

    def tell(self, t: float) -> tuple["Count", TowerSeen | None]:
        """Return the count to go on from, and the event, if it says anything new."""
        if self.reading.standing is None:
            return self.cleared(), None
        seen = self._event(t)
        news = seen.moved or self.told is None or _gist(seen) != _gist(self.told)
        return Count(seen, self.belief, self._trusted), seen if news else None

    def __str__(self) -> str:
        if (belief := self.belief) is None:
            return f"the reader finds {self.reading.storeys or 'no'} storeys, and no slots"
        doubts = np.argwhere(np.abs(belief.odds) < SURE).tolist()
        unclear = [f"{s}/{slot} at {belief.odds[s, slot]:+.1f}" for s, slot in doubts]
        moves = [f"{m.storey}/{m.slot} {'in' if m.placed else 'out'}" for m in belief.moves or ()]
        return (
            f"storeys with new pixels: {np.flatnonzero(self._new.any(1)).tolist()};"
            f" moved: {', '.join(moves) or ('unknown' if belief.moves is None else 'nothing')};"
            f" unclear: {', '.join(unclear) or 'nothing'}{'' if self._trusted else '; poor view'}"
        )

    @cached_property
    def reading(self) -> TowerReading:
        """The most trustworthy reading, and of those the newest."""
        return max(
            self.readings[::-1], key=lambda r: (r.sure, r.storeys_sure, r.clear, bool(r.standing))
        )

    @cached_property
    def belief(self) -> Belief | None:
        """None if no tower stands, or it is seen too nearly square on to show its slots."""
        best = self.reading
        if best.odds is None:
            return None
        views = [r.odds for r in self.readings if r.odds is not None and r.clear == best.clear]
        seen = np.clip(views, -CERTAIN, CERTAIN).mean(0) * (1 if best.clear else POOR_VIEW)
        fresh = Belief.of(seen, len(views))
        if self.before is None:
            return fresh
        # With storeys gone or many slots changed it is another tower, and its history is no use.
        shorter = len(fresh.layers) < len(self.before.layers) - 1
        flipped = (seen * self.before.odds < 0) & self._new
        if best.storeys_sure and ((shorter and flipped.any()) or flipped.sum() > MOST_WEIGHED):
            return fresh
        return self.before.after(fresh, self.changed)

    @property
    def _new(self) -> Array:
        return np.equal(self.changed, 1)

    @cached_property
    def _trusted(self) -> bool:
        return self.reading.clear or (self.trusted_before and not self._new.any())

    @property
    def sure(self) -> bool:
        return self.belief.sure and self._trusted if self.belief else self.reading.sure

    @property
    def settled(self) -> bool:
        """Whether it is sure, or sure at least of what has just moved."""
        return self.sure or bool(self.belief and self.belief.moves is not None and self._trusted)

    def _event(self, t: float) -> TowerSeen:
        reading, belief = self.reading, self.belief
        storeys = len(belief.layers) if belief else reading.storeys
        vouched = reading.storeys_sure and reading.storeys == storeys
        vouched |= bool(belief and belief.storeys_sure and self._trusted)
        seen = TowerSeen(t, bool(reading.standing), storeys if vouched else None, sure=self.sure)
        if belief is None:
            return replace(seen, likely_storeys=storeys)
        return replace(
            seen,
            likely_storeys=storeys,
            blocks="".join(belief.layers).count("1"),
            layers=belief.layers,
            stability=_stability(belief.layers),
            moved=belief.moves if self._trusted else None,
            likely=() if self.sure else belief.likely,
        )


def _gist(seen: TowerSeen) -> tuple[object, ...]:
    if not seen.standing:
        return ()
    return seen.storeys, seen.likely_storeys, seen.layers, seen.sure


def _stability(layers: Layers) -> Stability | None:
    if not layers or "000" in layers:
        return None
    found = assess(layers)
    pullable = tuple((slot.storey, slot.place) for slot in found.pullable)
    return Stability(pullable, found.pulls_left, found.margin, found.weakest)
