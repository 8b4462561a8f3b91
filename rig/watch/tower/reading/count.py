"""Counts one still tower from a few readings and what was believed before, and builds its event."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from rig.picture import Array
from rig.vision.readings import TowerReading
from rig.vision.tower.stability import assess
from rig.vision.tower.structure import MOST_STOREYS
from rig.watch.events import ExpectedTower, Stability, TowerSeen
from rig.watch.tower.reading.belief import MOST_WEIGHED, SURE, Belief, slot_odds
from rig.watch.tower.reading.close_look import no_close_look
from rig.watch.tower.reading.move_score import SlotOdds, View, far_slots
from rig.watch.tower.reading.search_region import FRAMINGS
from rig.watch.tower.reading.towers import Layers, count_blocks, height

POOR_VIEW = 0.5  # What a reading's odds are worth when it does not vouch for its view.
NEW_PIXELS = 0.08  # The change at a slot's end that nearly every simulated move exceeds.


@dataclass(frozen=True, eq=False)
class Count:
    told: TowerSeen | None = None  # The last event. None at first sight and after a fall.
    before: Belief | None = None
    trusted_before: bool = False  # Whether a clear view stands behind `before`.
    ever_clear: bool = False  # Whether any view of this tower has been clear.
    readings: tuple[TowerReading, ...] = ()  # Of the tower as it is now.
    changed: Array = field(default_factory=lambda: np.zeros((MOST_STOREYS, 3)))  # From 0 up.
    close: Array = field(default_factory=no_close_look)
    handled: bool = False  # Whether hands have been seen at the tower since `told`.
    # The last count, if it could not tell what had moved, or may have come in mid-move.
    # Later readings go on to settle that.
    doubted: "Count | None" = None
    expected: ExpectedTower | None = None
    expected_fits: bool = True  # Whether its blocks are those of the tower that was last counted.
    needs_mending: bool = False  # Whether they have become known since that count.

    def plus(self, reading: TowerReading, changed: Array | None, handled: bool) -> "Count":
        changed = self.changed if changed is None else np.maximum(changed, self.changed)
        return replace(self, readings=(*self.readings, reading), changed=changed, handled=handled)

    def looked_closely(self, close: Array) -> "Count":
        """Add a close look, which takes the place of any earlier one at the same storey."""
        return replace(self, close=np.where(close, close, self.close))

    def cleared(self) -> "Count":
        """Drop the readings, because the tower may have changed since."""
        if not self.readings:
            return self
        changed, close = np.zeros_like(self.changed), no_close_look()
        return replace(self, readings=(), changed=changed, close=close, handled=False)

    def afresh(self, told: TowerSeen | None = None) -> "Count":
        """Forget the tower, but not what the game expects."""
        return Count(told, expected=self.expected)

    def expecting(self, expected: ExpectedTower | None) -> "Count":
        known = bool(expected and expected.known)
        fits = known or (self.before is None and self.expected_fits)
        # A game of whole turns need only tell it once, and the GM may tap a turn in ahead of play.
        turns, told = (bool(one and one.whole) for one in (expected, self.expected))
        mends = (self.needs_mending or not told) if turns else known
        return replace(self, expected=expected, expected_fits=fits, needs_mending=mends)

    def confirmed(self, layers: Layers) -> "Count":
        """Take a person's word for the tower that was last told."""
        told = TowerSeen(0, True, len(layers), layers=layers, sure=True, likely_storeys=len(layers))
        belief = Belief.told(layers, self.before)
        return Count(told, belief, True, True, expected=self.expected, expected_fits=False)

    def mend(self, t: float) -> tuple["Count", TowerSeen | None]:
        """Apply the number of blocks to the tower as it was last counted, with no new reading."""
        count, told = replace(self, needs_mending=False), self.told
        if not (self.before and told and told.layers and self.expected):
            return count, None
        is_new = self.expected.building or self.expected.whole
        counted = self.before.as_built if is_new else self.before.given
        belief = replace(counted(self.expected.blocks), moves=())
        seen = _described(replace(told, t=t), belief, self.trusted_before)
        news = seen if _gist(seen) != _gist(told) else None
        return replace(
            count, told=seen, before=belief.carried_on(), doubted=None if news else self.doubted
        ), news

    def tell(self, t: float, in_haste: bool = False) -> tuple["Count", TowerSeen | None]:
        """Return the count to go on from, and the event, if it says anything new.

        `in_haste` says that a hand may not have finished.
        """
        if self.reading.standing is None:
            return self.cleared(), None
        seen = self._event(t)
        news = seen.moved or self.told is None or _gist(seen) != _gist(self.told)
        fits = self.expected_fits and not (self.before and self.handled)
        in_doubt = self.before and self.belief and self._trusted and not self.settled
        doubted = self._whole if in_doubt else None
        if in_haste and self.handled and self.before and seen.moved == ():
            # A block that is half way out looks pushed, so the next view goes without this one.
            doubted = replace(self._whole, readings=())
        count = Count(
            seen,
            self.belief and self.belief.carried_on(),
            self._trusted,
            self.ever_clear or self.reading.clear,
            doubted=doubted,
            expected=self.expected,
            expected_fits=fits,
        )
        return count, seen if news else None

    def __str__(self) -> str:
        if (belief := self.belief) is None:
            return f"the reader finds {self.reading.storeys or 'no'} storeys, and no slots"
        unclear = [
            " with ".join(f"{s}/{slot}" for s, slot in np.argwhere(tower != belief.towers[0]))
            + f" by {-belief.scores[n]:.1f}"
            for n, tower in zip(belief.rivals, belief.towers[belief.rivals], strict=True)
        ]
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
            self.readings[::-1],
            key=lambda r: (r.sure or r.heap, r.storeys_sure, r.clear, bool(r.standing)),
        )

    @cached_property
    def _whole(self) -> "Count":
        """This count, joined to the one before if that is in doubt and nothing has moved since.

        A hand that pauses may have been counted in mid-move, so its return does not end the doubt.
        """
        alone = replace(self, doubted=None)
        if not self.doubted or self.reading.odds is None:
            return alone
        changed = np.maximum(self.changed, self.doubted.changed)
        if not self.doubted.readings:  # It was made in haste, and told of no move.
            return replace(alone, before=self.doubted.before, changed=changed, handled=True)
        if self.handled and alone.belief and alone.belief.moves != ():
            return alone
        readings = (*self.doubted.readings, *self.readings)[-len(FRAMINGS) :]
        return replace(self.doubted, readings=readings, changed=changed).looked_closely(self.close)

    @cached_property
    def belief(self) -> Belief | None:
        """None if no tower stands, or it is seen too nearly square on to show its slots."""
        if self.doubted:
            return self._whole.belief
        best, before, expected = self.reading, self.before, self.expected
        if best.odds is None or best.ends is None:
            return None
        alike = [one for one in self.readings if one.odds is not None and one.clear == best.clear]
        filled, pushed = np.mean([slot_odds(one) for one in alike], 0)
        seen = SlotOdds(filled * (1 if best.clear else POOR_VIEW), pushed)
        if before and not self._starts_afresh(before, seen.filled):
            view = View(
                seen, best.clear, self.changed, far_slots(best.ends), self.handled, self.close
            )
            # In such noise, pixels cannot show that the hand left every other slot alone.
            noisy = self.handled and np.median(self.changed[: best.storeys]) >= NEW_PIXELS
            return (before.unaided() if noisy else before).after(view, expected)
        fresh = Belief.of(seen)
        if expected and (expected.known or self.expected_fits) and self._trusted:
            return fresh.as_built(expected.blocks)
        return fresh.unaided()

    def _starts_afresh(self, before: Belief, seen: Array) -> bool:
        """Whether the history is no use: it was never clear, or it is of another tower."""
        flipped = (seen > 0) != before.towers[0]
        many = (flipped & (np.abs(seen - before.last_seen.filled) >= 2 * SURE)).sum() > MOST_WEIGHED
        if self.reading.clear and (many or not self.ever_clear):
            return True
        shorter = height(seen > 0) < len(before.layers) - 1 and (flipped & self._new).any()
        built_on = self.handled and self.expected and self.expected.building
        return bool(self.reading.storeys_sure and (many or shorter or built_on))

    @property
    def _new(self) -> Array:
        return self.changed >= NEW_PIXELS

    @cached_property
    def _trusted(self) -> bool:
        return self.reading.clear or (self.trusted_before and not self._new.any())

    @property
    def sure(self) -> bool:
        if self.belief:
            return self.belief.sure and self._trusted
        return self.reading.heap or self.reading.storeys_sure

    @property
    def settled(self) -> bool:
        """Whether it is sure, or sure at least of what has just moved."""
        return self.sure or bool(self.belief and self.belief.moves is not None and self._trusted)

    @property
    def fully_read(self) -> bool:
        return len(self.readings) >= len(FRAMINGS)

    def _event(self, t: float) -> TowerSeen:
        reading, belief = self.reading, self.belief
        storeys = reading.storeys if reading.storeys_sure else None
        seen = TowerSeen(t, bool(reading.standing), storeys, likely_storeys=reading.storeys)
        return _described(seen, belief, self._trusted) if belief else replace(seen, sure=self.sure)


def _described(seen: TowerSeen, belief: Belief, trusted: bool) -> TowerSeen:
    """Return an event with a belief's slots. `seen` has storeys if the reader vouched for them."""
    storeys, sure = len(belief.layers), belief.sure and trusted
    return replace(
        seen,
        storeys=storeys if seen.storeys == storeys or (belief.storeys_sure and trusted) else None,
        likely_storeys=storeys,
        blocks=count_blocks(belief.layers),
        layers=belief.layers,
        sure=sure,
        stability=_stability(belief.layers),
        moved=belief.moves if trusted else None,
        likely=() if sure else belief.likely,
    )


def _gist(seen: TowerSeen) -> tuple[object, ...]:
    if not seen.standing:
        return ()
    counts = set(map(count_blocks, seen.likely))
    return seen.storeys, seen.likely_storeys, seen.layers, seen.sure, counts


@lru_cache(4)
def _stability(layers: Layers) -> Stability | None:
    if not layers or "000" in layers:
        return None
    found = assess(layers)
    pullable = tuple((slot.storey, slot.place) for slot in found.pullable)
    return Stability(pullable, found.pulls_left, found.margin, found.weakest)
