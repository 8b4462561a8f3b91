"""Measures what has moved, and what is different, since the tower was last seen still."""

import math
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from rig.picture import Array, Picture
from rig.vision.readings import TowerReading
from rig.watch.imaging.masks import Mask, find_arms, grown, opened
from rig.watch.tower.changes.cutout import ALIKE, Cutout
from rig.watch.tower.changes.reference import STOREY, WIDTH, Reference, area
from rig.watch.tower.reading.close_look import Sight
from rig.watch.tower.reading.search_region import shifted

FINGERTIP = 10  # In the view's pixels. Less than this is no movement and no change.
FINGER, HAND = 0.015, 0.15  # In square tower widths.
IN_PLACE = 0.3  # A storey is in its place while this share of it looks as it did.
ALL_BUT_THE_BASE = 0.8  # A share of the storeys.
STILL_BLOCKS = 0.4  # The share of its place in which a tower that only leans still shows blocks.
TABLE_DEPTH = 1.2  # How far above the tower's foot the table behind it may reach, in tower widths.
RESTED_S = 0.15  # Debris has lain still this long, which a block in a hand has not.
OTHER_HUE = 0.1  # In log colour.
CROWD = 0.5  # The share of the room that moves behind a tower when a crowd is there.
ROOM_S = 2.0  # A hand on its way to the tower pauses for less than this.
WRIST = 7  # In the view's pixels.
NEARBY = 0.6  # In tower widths. A hand this near may be at work.


class Changes:
    """Compares each frame with a reference, of which `reading` is the reading.

    `before` is the comparison that this one takes over from.
    """

    def __init__(
        self, reference: Reference, reading: TowerReading, t: float, before: "Changes | None"
    ) -> None:
        self.reference, self._reading, self.start = reference, reading, t
        # A hand may have paused in the reference, so the room is also known from a longer rest.
        self._room: Picture = reference.picture
        self._crowded = False  # Whether the room was on the move while the tower was in view.
        if before:
            self._room = before.reference.picture if t - before.start >= ROOM_S else before._room
            moving = grown(before._moved_t > t - 2 * RESTED_S, 2 * WRIST + 1)
            self._crowded = bool(moving[: max(1, before.reference.tower.y1 - WIDTH)].mean() > CROWD)
        storeys = self.storeys = reading.storeys or 0
        self._view, self._likeness = reference.view, np.ones_like(reference.view.shade)
        self._anchor = reference.view.detail.copy()
        self._moved_t: Array = np.full(self._anchor.shape, -math.inf)
        self._noted_t = t
        tower = reference.tower
        self._rows = np.linspace(tower.y0, tower.y1, storeys + 1).astype(int)
        self.missing = np.zeros(storeys, bool)  # Bottom first: gone, or only hidden.
        self.top_in_place = storeys > 0
        self.seen_t = np.full(storeys, t)  # When each storey was last in its place.
        self.stirred = False  # Whether anything in the view has moved.
        self.nearby_t = self.tower_t = -math.inf  # When anything last moved near it, and on it.

    def note(self, picture: Picture, t: float, previous_t: float) -> None:
        """`previous_t` is the frame before, which may have been skipped as unchanged."""
        view, _ = self._view, self._likeness = self.reference.compare(picture)
        # Each pixel is compared with itself when it last moved, so that a slow creep adds up.
        moved = view.differs(self._anchor)
        self._moved_t[moved] = self._noted_t = t
        self.stirred = self.stirred or int(np.count_nonzero(moved)) >= FINGERTIP
        np.copyto(self._anchor, view.detail, where=grown(moved, 5))

        kept = self._by_storey(self.reference.patterned_body & (self._likeness > ALIKE))
        self.seen_t[~self.missing] = previous_t
        self.missing = kept < self._least_kept
        self.seen_t[~self.missing] = t
        self.top_in_place = self.storeys > 0 and not self.missing[-2:].any()

        nearby = self.reference.zone(NEARBY, NEARBY) if self.storeys else np.s_[:, :]
        self.nearby_t = self._last_moved(nearby)
        # The middle half of a tower is solid. Its sides and a missing top show the room behind.
        rows, columns = self.reference.zone(-0.25)
        top = self._rows[np.argmin(np.append(self.missing[::-1], False))] if self.storeys else 1e9
        highest = max(0, int(min(top + STOREY, rows.stop - WIDTH / 2)))
        self.tower_t = self._last_moved(np.s_[highest : rows.stop, columns])

    def _by_storey(self, mask: Mask) -> Array:
        """Return how many of a mask's pixels lie level with each storey, bottom first."""
        return np.asarray(np.diff(cv2.integral(mask.view(np.uint8))[self._rows, -1])[::-1])

    @cached_property
    def _least_kept(self) -> Array:
        """For each storey to be in its place. One with no pattern cannot be missed."""
        return IN_PLACE * self._by_storey(self.reference.patterned_body)

    @property
    def reading(self) -> TowerReading:
        """The reference's reading, with its places where the camera now has them."""
        reading, shift = self._reading, self.reference.shift
        outline = reading.outline and shifted(reading.outline, shift)
        ends = None if reading.ends is None else reading.ends + shift
        place = reading.place and reading.place.shifted(shift)
        return replace(reading, outline=outline, ends=ends, place=place)

    @property
    def sight(self) -> Sight:
        return Sight(self.reference.picture, self._reading, np.array(self.reference.shift))

    @property
    def top_missing(self) -> bool:
        return not self.top_in_place and bool(self.missing.sum() >= 2)

    def touched(self, t: float) -> bool:
        """Whether something has just come over the tower, or a block has come to its top."""
        if not self.storeys:
            return self.tower_t == t
        reference = self.reference
        zone = reference.zone(-0.1, 0.15)
        if self._moved_t[zone].max(initial=-math.inf) < t:
            return False
        new, colour = self._new_since(reference.view, zone)
        on_it = new & (reference.body[zone] | reference.block_coloured(colour))
        # A lamp that is moved or changed shades the tower anew, so more must differ then.
        relit = float(np.abs(colour[0, 0] - self._view.colour[zone][0, 0]).max()) > OTHER_HUE
        return area(opened(on_it)) >= (HAND if relit else FINGER)

    @property
    def switched_mode(self) -> bool:
        """Whether the camera has gone into night mode or out of it."""
        return self._view.is_grey != self.reference.view.is_grey

    @property
    def altered(self) -> bool:
        """Whether the tower may have changed: a pull from its far side can leave little trace."""
        return not self.storeys or self._last_moved(self.reference.zone(0.1, 0.3)) > self.start

    @property
    def displaced(self) -> bool:
        """Whether blocks still fill the tower's place, but not as they did: it leans or turns."""
        if not self.storeys or self.missing.mean() < ALL_BUT_THE_BASE:
            return False
        reference, view = self.reference, self._view
        blocks = reference.block_edged(view) & reference.block_coloured(view.colour)
        return bool(blocks[reference.zone(-0.1)].mean() > STILL_BLOCKS)

    def storeys_lost(self, reading: TowerReading) -> int:
        """Count the storeys that the reader no longer finds, and that are not in their place."""
        return int(self.missing[reading.storeys or 0 :].sum())

    def _last_moved(self, zone: tuple[slice, slice]) -> float:
        times = self._moved_t[zone]
        # This spares the sort while something keeps moving.
        if np.count_nonzero(times == self._noted_t) >= FINGERTIP:
            return self._noted_t
        times = np.sort(times[times > -math.inf])
        return float(times[-FINGERTIP]) if len(times) >= FINGERTIP else -math.inf

    def slots_changed(self, reading: TowerReading) -> Array | None:
        """Return how unlike its old self the end of each of a reading's slots is, from 0 up."""
        if reading.ends is None:
            return None
        points = self.reference.in_view(reading.ends).astype(np.float32)
        # A slot outside the view counts as unchanged.
        likeness = cv2.remap(self._likeness, points, np.empty(0), cv2.INTER_LINEAR, borderValue=[1])
        return np.asarray(1 - likeness)

    def debris_and_cover(self, t: float) -> tuple[float, float]:
        """Return how much lies new on the table, and what share of the lost storeys is hidden.

        Debris has the blocks' colours and edges. Whatever hides a tower is smooth or of another
        colour, is as thick as a wrist, and runs out of the view. Debris is in square widths.
        """
        reference, view = self.reference, self._view
        (new, colour), (strange, _) = map(self._new_since, (reference.view, self._room_view))
        lost = np.zeros_like(new)
        lost[reference.zone()] = np.repeat(self.missing[::-1], np.diff(self._rows))[:, None]
        new = (new & strange | lost) & view.inside
        blocks = new & reference.block_edged(view) & reference.block_coloured(colour)
        blocks[: max(0, reference.tower.y1 - round(TABLE_DEPTH * WIDTH))] = False
        # An arm may match the wall in places, and the line of a cuff must not cut it in two.
        smooth = opened(~opened(~new, 5) & ~opened(blocks), WRIST)
        edge = grown(~np.pad(view.inside[1:-1, 1:-1], 1)) & ~lost
        arms = np.any([new & False, *find_arms(smooth, edge)], axis=0)
        blocks[reference.zone(0.1)] = False
        debris = opened(
            blocks & ~grown(self._moved_t > t - RESTED_S, 5) & ~grown(arms, 2 * WRIST + 1)
        )
        behind = self._crowded and area(debris) > HAND
        return area(debris), 0 if behind else area(arms & lost) / (area(lost) or 1)

    @cached_property
    def _room_view(self) -> Cutout:
        return self.reference.look(self._room)

    def _new_since(
        self, before: Cutout, zone: tuple[slice, slice] = np.s_[:, :]
    ) -> tuple[Mask, Array]:
        """Return where a zone has a new pattern or hue, and its colours in the old light."""
        view = self._view
        likeness = self._likeness if before is self.reference.view else view.likeness(before)
        same = (likeness[::3, ::3] > ALIKE) & before.patterned[::3, ::3]
        lit = view.colour[::3, ::3][same] - before.colour[::3, ::3][same]
        light = [float(level) for level in np.median(lit, axis=0)] if same.any() else [0.0] * 3
        colour = cv2.subtract(view.colour[zone], np.array(light))
        blue, green, red = cv2.split(colour - before.colour[zone])
        tinted = cv2.max(cv2.absdiff(blue, green), cv2.absdiff(red, green)) > OTHER_HUE
        tinted &= before.is_grey == view.is_grey  # Night mode takes the hue from everything.
        shaded = np.abs(green) > OTHER_HUE
        return tinted | (shaded & (likeness[zone] < ALIKE)), colour
