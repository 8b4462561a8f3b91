"""Tracks the tower by camera: the states, when to read the tower, and what a reading leads to.

docs/watching.md has the states as a table. One thread owns a tracker. Others may look at its public
attributes, and call `fell` and `confirm`, which take effect at the next frame.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from typing import TypeAlias

from rig.picture import Box, Picture
from rig.vision.readings import TowerReading
from rig.vision.tower.reader import STUMP
from rig.watch.events import Collapse, TableEvent
from rig.watch.explain import Explain
from rig.watch.frames import SHORTEST_STEP_S, FrameCheck
from rig.watch.imaging.jpeg import small_jpeg
from rig.watch.tower.accelerometer import Vibration
from rig.watch.tower.changes.changes import Changes
from rig.watch.tower.changes.reference import Reference
from rig.watch.tower.falls import FALL_S, FEWEST_LOST, FallScore, Signs, gather_signs
from rig.watch.tower.reading.belief import Layers
from rig.watch.tower.reading.count import Count
from rig.watch.tower.reading.search_region import FRAMINGS, SearchRegion, mean_of_still

ReadTower: TypeAlias = Callable[[Picture, Box | None], TowerReading]

SILENT_S = 2.0  # A camera that shows nothing for this long may have missed a move.
GLANCE_S = 0.09  # Between looks at a still tower. No hand arrives and leaves in less.
SETTLE_S = 0.35  # Calm lasts longer than the pause when a hand turns round.
REACH_S = 2.0  # Motion beside the tower that is younger than this is taken for a hand at work.
RESTLESS_S = 4.0  # A tower that moves for longer than a move takes may have a hand-held camera.
HELD_S = 12.0  # Nobody holds a hand still for this long, so what is there has been left there.
CHECK_S = 0.2  # Between readings of a tower that may be falling.
PROBE_S = 1.0  # Between readings while something may be in the way.
MOST_REREADS = 5  # Of a still tower that is unsure. Each waits twice as long as the last.
AVERAGED = 6  # Frames. In their mean a dim room's noise is less than half.


class State(Enum):
    NO_TOWER, STILL, DISTURBED, FALLEN, BLIND = range(5)


class TowerTracker:
    def __init__(
        self,
        box: Box | None,
        read: ReadTower,
        felt_since: Callable[[float], Vibration],
        score: FallScore,
        explain: Explain,
    ) -> None:
        self._read, self._felt_since, self._score, self._explain = read, felt_since, score, explain
        self.region, self.frame_check, self.count = SearchRegion(box), FrameCheck(), Count()
        self.state = State.DISTURBED
        self.hands = self.changed = False
        self.witness_t = -math.inf  # When it last had a usable frame.
        self._changes: Changes | None = None
        self._size: tuple[int, ...] = ()
        self._answer: Layers | None = None
        self._fallen = self._interrupted = self._blocked = False
        self._counted = False  # Whether the picture in `_changes` is of a tower that was counted.
        self._recheck = False  # Whether something still moved nearby when it was counted.
        self._state_t = self._frame_t = self._read_t = -math.inf
        self._peak = -math.inf  # The highest fall score of this disturbance.
        self._rereads = 0

    @property
    def top_is_out_of_sight(self) -> bool:
        return bool(self._changes and self._changes.top_missing and not self._fallen)

    def fell(self) -> None:
        """Whoever noticed it, look for no more of this fall, and tell of the tower that follows."""
        self._fallen = True

    def confirm(self, layers: Layers) -> None:
        self._answer = layers

    def see(self, picture: Picture, t: float, fresh: bool) -> list[TableEvent]:
        self.changed = False
        step_s = GLANCE_S if self.state is State.STILL else SHORTEST_STEP_S
        if not fresh and 0 <= t - self._frame_t < step_s:
            return []
        if fresh or picture.shape[:2] != self._size:
            self._start_over(picture)
        if self._answer:
            self.count, self._answer = self.count.confirmed(self._answer), None
        changes, check = self._changes, self.frame_check
        window = changes.reference.window if changes else self.region.search(picture)
        self.changed = check.changed(picture, window, t)
        if check.spoilt and not fresh:
            return []
        previous_t, self._frame_t = self._frame_t, t
        self._recent.append(picture)
        if check.blank or check.frozen(t):
            self.witness_t = min(self.witness_t, check.repeats.new_t)
            self._enter(State.BLIND, t, "the picture is dark, covered or frozen")
            return []
        away_s, self.witness_t = t - self.witness_t, t
        if changes is None:
            return self._first_sight(picture, t, fresh)

        if away_s > SILENT_S:
            self._interrupted = self.hands = True
        if self.changed:
            changes.note(picture, t, previous_t)
            self.hands = self.hands or (not self._blocked and changes.touched(t))
        if self._fallen:
            self._enter(State.FALLEN, t, "waiting for the blocks to settle")
        elif self.state in (State.STILL, State.NO_TOWER) and not (changes.stirred or self.hands):
            return self._reread(changes, picture, t)
        elif not self._blocked:
            self._enter(State.DISTURBED, t, "something moved")
        return self._check_fall(changes, picture, t) or self._settle(changes, picture, t)

    def _enter(self, state: State, t: float, why: str) -> None:
        if state is not self.state:
            self.state, self._state_t = state, t
            self._explain(t, f"{state.name}: {why}")

    def _start_over(self, picture: Picture) -> None:
        height, width = size = picture.shape[:2]
        if self._size and size != self._size:
            self.region.rescale(width / self._size[1], height / self._size[0])
        self._changes, self._size, self.frame_check = None, size, FrameCheck()
        self._recent: deque[Picture] = deque(maxlen=AVERAGED)

    def _first_sight(self, picture: Picture, t: float, fresh: bool) -> list[TableEvent]:
        """Read at once, so that a fall in the first moments has something to be measured from."""
        stood = self.count.told and self.count.told.standing
        self.count = Count(told=self.count.told)
        reading = self._look(picture, t)
        while fresh and not self.count.sure and len(self.count.readings) < len(FRAMINGS):
            reading = self._look(picture, t)
        if fresh and stood and reading.standing is False and reading.sure and not self._fallen:
            return [Collapse(t, picture=small_jpeg(picture))]
        if fresh or (reading.standing and reading.sure):
            return self._accept(picture, t)
        self._watch(picture, t, reading)
        self._enter(State.DISTURBED, t, "the first reading needs a second look")
        return []

    def _check_fall(self, changes: Changes, picture: Picture, t: float) -> list[TableEvent]:
        """Call the reader only if its word could make the score high enough."""
        due = t - changes.nearby_t < FALL_S and t - self._read_t >= CHECK_S
        if not (due and self.top_is_out_of_sight):
            return []
        score = self._score(self._signs(changes, 0, t))
        self._peak = max(self._peak, score)
        if score < self._score.act:
            return []
        self._read_t = t
        reading = self._read(picture, self.region.box(picture, 0, changes.reference.shift))
        if not self._counted and reading.storeys_sure and (reading.storeys or 0) > changes.storeys:
            # What has gone is whatever hid part of the tower at first sight.
            self._watch(picture, t, reading)
            return []
        return self._judge_fall(changes, reading, picture, t)

    def _signs(self, changes: Changes, left: int, t: float) -> Signs:
        return gather_signs(changes, left, self._felt_since(t - FALL_S), t)

    def _judge_fall(
        self, changes: Changes, reading: TowerReading, picture: Picture, t: float
    ) -> list[TableEvent]:
        if changes.reference.lost or changes.storeys_lost(reading) < FEWEST_LOST or self._fallen:
            return []
        signs = self._signs(changes, reading.storeys or 0, t)
        score = self._score(signs)
        self._explain(t, f"fall score {score:.1f}, acting at {self._score.act:.1f}: {signs}")
        self._peak = max(self._peak, score)
        # An arm that matches the table is not found as cover, so the reader has a say too.
        witnessed = signs.clatter or not (signs.hidden or reading.hands or self._interrupted)
        fell = witnessed and score >= self._score.act
        return [Collapse(t, picture=small_jpeg(picture))] if fell else []

    def _settle(self, changes: Changes, picture: Picture, t: float) -> list[TableEvent]:
        """Count the tower once it is calm, and nothing is in the way."""
        calm_t = max(changes.nearby_t, self._state_t) + SETTLE_S
        steady_s = t - max(changes.tower_t, self._state_t)
        if steady_s < SETTLE_S:
            self.count = self.count.cleared()
        if not (self.count.readings or self._due(changes, t, calm_t, steady_s)):
            return []
        if self._counted and not (self.hands or changes.altered or self._fallen or self._recheck):
            return self._rest(picture, t, changes.reading, "nothing is different")
        if self._fallen and self.count.told:
            self.count = Count()

        reading = self._look(picture, t)
        if collapse := self._judge_fall(changes, reading, picture, t):
            return collapse
        if reading.standing and not changes.storeys and t < calm_t:
            self._watch(picture, t, reading)
        elif why := self._in_the_way(changes, reading, t, steady_s):
            self._explain(t, f"not counted yet: {why}")
            if steady_s >= HELD_S:
                self._blocked, self.hands = True, False
                self._enter(State.BLIND, t, why)
        elif self.count.settled or steady_s < SETTLE_S or len(self.count.readings) >= len(FRAMINGS):
            events = self._ask_about_fall(changes, picture, t) or self._accept(picture, t)
            self._recheck = t < calm_t and self.state is State.STILL
            if self._recheck:
                self._enter(State.DISTURBED, t, "a hand may not have finished")
            return events
        else:
            return []
        self.count = self.count.cleared()
        return []

    def _due(self, changes: Changes, t: float, calm_t: float, steady_s: float) -> bool:
        """Read when all falls calm, and now and then if it never does, as with a player behind."""
        if t >= calm_t and self._read_t < calm_t and not self._hidden(changes, t):
            return True
        if self.region.site is None:
            return t - self._read_t >= PROBE_S / 2
        if steady_s >= 2 * SETTLE_S and t >= min(calm_t, self._state_t + REACH_S):
            return t - self._read_t >= PROBE_S * (1 if self.hands or not self._counted else 2)
        return t - max(self._read_t, self._state_t) >= RESTLESS_S

    def _hidden(self, changes: Changes, t: float) -> bool:
        missing = not self._fallen and changes.missing.sum() >= FEWEST_LOST
        return bool(missing and self._signs(changes, 0, t).hidden)

    def _in_the_way(
        self, changes: Changes, reading: TowerReading, t: float, steady_s: float
    ) -> str | None:
        """Return why a reading cannot be counted, or None if it can."""
        shorter = changes.storeys - (reading.storeys or 0) >= FEWEST_LOST and not self._fallen
        if steady_s < SETTLE_S and (shorter or not reading.storeys_sure):
            return "the tower is moving"
        if shorter and changes.top_missing and t - changes.seen_t[-1] < FALL_S:
            return "blocks may still be falling"
        if steady_s >= HELD_S and (reading.sure or reading.storeys_sure):
            return None
        if reading.hands and steady_s < HELD_S:
            return "a hand is at the tower"
        overlooked = not (changes.top_missing or reading.storeys_sure)
        hidden = shorter and self._counted and (overlooked or self._hidden(changes, t))
        return "the tower is hidden" if hidden or reading.standing is None else None

    def _ask_about_fall(self, changes: Changes, picture: Picture, t: float) -> list[TableEvent]:
        lost = 0 if self._fallen else changes.storeys_lost(self.count.reading)
        quiet = self._felt_since(changes.start) in (Vibration.NOTHING, Vibration.TREMOR)
        unwatched = (self._interrupted or changes.reference.lost) and lost > STUMP and not quiet
        if unwatched or (lost >= FEWEST_LOST and self._peak >= self._score.ask):
            self._explain(t, f"{lost} storeys are gone, and the fall score was {self._peak:.1f}")
            return [Collapse(t, sure=False, picture=small_jpeg(picture))]
        return []

    def _reread(self, changes: Changes, picture: Picture, t: float) -> list[TableEvent]:
        told = self.count.told
        due = self._rereads < MOST_REREADS and t - self._read_t >= SETTLE_S * 2**self._rereads
        if not (told and told.standing and not told.sure and due):
            return []
        self._rereads += 1
        if self._look(picture, t).storeys_sure or not told.storeys:
            return self._tell(picture, t)
        self.count = self.count.cleared()
        return []

    def _look(self, picture: Picture, t: float) -> TowerReading:
        """Read the tower, and add the reading to the count."""
        changes, self._read_t = self._changes, t
        framing = len(self.count.readings) + self._rereads if changes and changes.storeys else None
        shift = changes.reference.shift if changes else (0, 0)
        box = self.region.box(picture, framing, shift)
        reading = self._read(mean_of_still([*self._recent], self.region.site), box)
        self.count = self.count.plus(reading, changes.slots_changed(reading) if changes else None)
        return reading

    def _accept(self, picture: Picture, t: float) -> list[TableEvent]:
        reading, self._rereads = self.count.reading, 0
        belief, changes = self.count.belief, self._changes
        if belief and changes and changes.storeys == len(belief.layers) != reading.storeys:
            reading = changes.reading  # The history outvoted this height, and so its outline too.
        return self._tell(picture, t) + self._rest(picture, t, reading, "counted")

    def _tell(self, picture: Picture, t: float) -> list[TableEvent]:
        self._explain(t, str(self.count))
        self.count, news = self.count.tell(t)
        return [replace(news, picture=small_jpeg(picture))] if news else []

    def _rest(self, picture: Picture, t: float, seen: TowerReading, why: str) -> list[TableEvent]:
        self._watch(picture, t, seen)
        self._counted = True
        self.hands = self._fallen = self._interrupted = self._blocked = False
        self._enter(State.STILL if seen.standing else State.NO_TOWER, t, why)
        return []

    def _watch(self, picture: Picture, t: float, reading: TowerReading) -> None:
        """Take this picture as the one with which later ones are compared, and wait anew."""
        region, self._peak, self._counted, self._state_t = self.region, -math.inf, False, t
        if changes := self._changes:
            region.follow(changes.reference.shift)
        region.site = reading.outline or region.site
        window = None if reading.outline else region.search(picture)
        reference = Reference(picture, region.likely_outline(picture), window)
        self._changes = Changes(reference, reading, t, changes)
