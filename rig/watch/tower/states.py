"""The tower tracker's states. Each has its own data, and a `step` that returns the next state.

docs/watching.md has them as a table.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import Enum

from rig.vision.readings import TowerReading
from rig.watch.events import Collapse, TableEvent
from rig.watch.imaging.jpeg import small_jpeg
from rig.watch.tower.changes.changes import Changes
from rig.watch.tower.fall_finder import FallFinder, FallSensors
from rig.watch.tower.falls import FALL_S, FEWEST_LOST
from rig.watch.tower.reading.counter import Counter

SETTLE_S = 0.35  # Calm lasts longer than the pause when a hand turns round.
REACH_S = 2.0  # Motion beside the tower that is younger than this is taken for a hand at work.
RESTLESS_S = 4.0  # A tower that moves for longer than a move takes may have a hand-held camera.
HELD_S = 12.0  # Nobody holds a hand still for this long, so what is there has been left there.
CHECK_S = 0.2  # Between readings of a tower that may be falling.
PROBE_S = 1.0  # Between readings while something may be in the way.
MOST_REREADS = 5  # Of a still tower that is unsure. Each waits twice as long as the last.
SPARED_REREADS = 3  # The first and quickest of those, if the doubt is older than the last move.
OUTGROWN = 4  # Storeys. A tower that has grown by this many has its top beyond the part watched.


class State(Enum):
    """What people are told of the state."""

    NO_TOWER, STILL, DISTURBED, FALLEN, BLIND = range(5)


@dataclass
class Frame:
    """A usable frame, what to work on it with, and the events that it has led to."""

    t: float
    fresh: bool  # It is one of a folder of stills, so there will be no second look.
    after_gap: bool  # The camera has been away for long enough to miss a move.
    touched: bool  # Something has just come over the tower.
    counter: Counter
    fall_sensors: FallSensors
    events: list[TableEvent] = field(default_factory=list)

    def report_fall(self, sure: bool) -> None:
        self.events.append(Collapse(self.t, sure, small_jpeg(self.counter.recent[-1])))


class Watching(ABC):
    name: State
    why: str
    hands = False
    fallen = False  # A fall has been reported, and what it left has not been counted.
    changes: Changes | None = None  # The comparison with the tower as it last stood.

    @abstractmethod
    def step(self, frame: Frame) -> "Watching": ...

    @abstractmethod
    def after_fall(self, t: float) -> "Watching":
        """Return the state once a fall has been reported, by whichever sensor."""

    def after_dark(self, t: float) -> "Watching":
        return self


class FirstSight(Watching):
    """There is no picture to compare with yet, or the camera's pictures have changed size."""

    name, why = State.DISTURBED, "looking for the tower"

    def __init__(self, fallen: bool = False) -> None:
        self.fallen = fallen

    def after_fall(self, t: float) -> Watching:
        return FirstSight(fallen=True)

    def step(self, frame: Frame) -> Watching:
        """Read at once, so that a fall in the first moments has something to be measured from."""
        counter, t, told = frame.counter, frame.t, frame.counter.count.told
        counter.count = counter.count.afresh(told)
        reading = counter.look(None, t)
        while frame.fresh and not (counter.count.sure or counter.count.fully_read):
            reading = counter.look(None, t)
        if frame.fresh and told and told.standing and reading.heap and not self.fallen:
            frame.report_fall(sure=True)
            return self
        if frame.fresh or (reading.standing and counter.count.sure):
            return _counted(frame, None)
        changes = counter.compare_with_now(None, reading, t)
        if self.fallen:
            return Fallen(changes, t)
        return Disturbed(frame, changes, "the first reading needs a second look", counted=False)


class Still(Watching):
    changes: Changes

    def __init__(self, changes: Changes, why: str, rereads: int = 0) -> None:
        self.changes, self.why, self.rereads = changes, why, rereads
        self.name = State.STILL if changes.reading.standing else State.NO_TOWER
        self.must_look = False  # The picture was dark for a while.

    def after_fall(self, t: float) -> Watching:
        return Fallen(self.changes, t)

    def after_dark(self, t: float) -> Watching:
        self.must_look = True
        return self

    def step(self, frame: Frame) -> Watching:
        if self.changes.stirred or frame.touched or frame.after_gap or self.must_look:
            return Disturbed(frame, self.changes, "something moved", self.rereads).step(frame)
        counter, t, told = frame.counter, frame.t, frame.counter.count.told
        due = self.rereads < MOST_REREADS and t - counter.read_t >= SETTLE_S * 2**self.rereads
        if counter.count.needs_mending:
            frame.events += counter.mend(t)
        elif told and told.standing and not told.sure and due:
            self.rereads += 1
            reading = counter.look(self.changes, t, rereads=self.rereads)
            if reading.standing is False and not told.storeys:
                # It may have been a stripe on the wall, so the whole box is watched again.
                counter.region.site = None
                return _counted(frame, self.changes)
            if reading.storeys_sure or not told.storeys:
                frame.events += counter.tell(t)
            counter.forget_readings()
        return self


class Settling(Watching):
    """Counts the tower once it is calm, and nothing is in the way."""

    changes: Changes

    def __init__(self, changes: Changes, since: float, counted: bool = True) -> None:
        self.changes, self.since = changes, since
        self.counted = counted  # Whether the picture in `changes` is of a tower that was counted.

    def after_dark(self, t: float) -> Watching:
        self.since = t
        return self

    def settle(self, frame: Frame) -> Watching:
        counter, changes, t = frame.counter, self.changes, frame.t
        calm_t = max(changes.nearby_t, self.since) + SETTLE_S
        steady_s = t - max(changes.tower_t, self.since)
        if steady_s < SETTLE_S:
            counter.forget_readings()
        if not (counter.count.readings or self._due(frame, calm_t, steady_s)):
            return self
        if rest := self.without_counting(frame):
            return rest
        reading = counter.look(changes, t, self.hands)
        if self.reports_fall(frame, reading):
            return self
        outgrown = (reading.storeys or 0) >= changes.storeys + OUTGROWN and reading.storeys_sure
        if reading.standing and (outgrown if changes.storeys else t < calm_t):
            self.start_again(frame, reading)
        elif why := self._in_the_way(reading, t, steady_s):
            counter.explain(t, f"not counted yet: {why}")
            if steady_s >= HELD_S:
                counter.forget_readings()
                return Blocked(self, why, t)
        elif counter.count.settled or steady_s < SETTLE_S or counter.count.fully_read:
            return self.finish(frame, in_haste=t < calm_t)
        else:
            return self
        counter.forget_readings()
        return self

    def start_again(self, frame: Frame, reading: TowerReading) -> None:
        """Compare later frames with this one, which is not counted, and wait anew."""
        self.changes = frame.counter.compare_with_now(self.changes, reading, frame.t)
        self.since, self.counted = frame.t, False

    def finish(self, frame: Frame, in_haste: bool) -> Watching:
        """`in_haste` says that something still moves nearby, so the tower is counted once more."""
        still = _counted(frame, self.changes, self.by_hand(frame.counter.count.reading), in_haste)
        if in_haste and still.name is State.STILL:
            return Disturbed(frame, still.changes, "a hand may not have finished", recheck=True)
        return still

    def without_counting(self, frame: Frame) -> Watching | None:
        return None

    def reports_fall(self, frame: Frame, reading: TowerReading) -> bool:
        return False

    def by_hand(self, reading: TowerReading) -> bool:
        return False

    def hidden(self, t: float) -> bool:
        return False

    def is_shorter(self, reading: TowerReading) -> bool:
        return False

    def _due(self, frame: Frame, calm_t: float, steady_s: float) -> bool:
        """Read when all falls calm, and now and then if it never does, as with a player behind."""
        t, read_t = frame.t, frame.counter.read_t
        if t >= calm_t and read_t < calm_t and not self.hidden(t):
            return True
        if frame.counter.region.site is None:
            return t - read_t >= PROBE_S / 2
        if steady_s >= 2 * SETTLE_S and frame.counter.count.doubted:
            return t - read_t >= PROBE_S
        if steady_s >= 2 * SETTLE_S and t >= min(calm_t, self.since + REACH_S):
            return t - read_t >= PROBE_S * (1 if self.hands or not self.counted else 2)
        return t - max(read_t, self.since) >= RESTLESS_S

    def _in_the_way(self, reading: TowerReading, t: float, steady_s: float) -> str | None:
        """Return why a reading cannot be counted, or None if it can."""
        changes, shorter = self.changes, self.is_shorter(reading)
        if steady_s < SETTLE_S and (shorter or not reading.storeys_sure):
            return "the tower is moving"
        if shorter and changes.top_missing and t - changes.seen_t[-2:].min() < FALL_S:
            return "blocks may still be falling"
        if steady_s >= HELD_S and (reading.heap or reading.storeys_sure):
            return None
        if reading.hands and steady_s < HELD_S:
            return "a hand is at the tower"
        overlooked = not (changes.top_missing or reading.storeys_sure)
        hidden = shorter and self.counted and (overlooked or self.hidden(t))
        return "the tower is hidden" if hidden or reading.standing is None else None


class Disturbed(Settling):
    """Something has moved. The tower may be as it was, played on, or falling."""

    name = State.DISTURBED

    def __init__(
        self,
        frame: Frame,
        changes: Changes,
        why: str,
        rereads: int = 0,
        *,
        counted: bool = True,
        recheck: bool = False,
    ) -> None:
        super().__init__(changes, frame.t, counted)
        self.why, self.rereads, self.recheck = why, rereads, recheck
        self.falls = FallFinder(frame.fall_sensors, changes)

    def after_fall(self, t: float) -> Watching:
        return Fallen(self.changes, t, self.hands)

    def step(self, frame: Frame) -> Watching:
        counter, t = frame.counter, frame.t
        self.hands |= frame.touched or frame.after_gap
        self.falls.interrupted |= frame.after_gap
        if t - counter.read_t >= CHECK_S and self.falls.suspects(t):
            reading = counter.glance(self.changes, t)
            taller = reading.storeys_sure and (reading.storeys or 0) > self.changes.storeys
            if taller and not self.counted:
                # What has gone is whatever hid part of the tower at first sight.
                self.start_again(frame, reading)
            elif self.reports_fall(frame, reading):
                return self
        return self.settle(frame)

    def start_again(self, frame: Frame, reading: TowerReading) -> None:
        super().start_again(frame, reading)
        self.falls = FallFinder(frame.fall_sensors, self.changes, self.falls.interrupted)

    def finish(self, frame: Frame, in_haste: bool) -> Watching:
        if self.falls.doubts(frame.counter.count.reading, frame.t):
            frame.report_fall(sure=False)
            return self
        return super().finish(frame, in_haste)

    def by_hand(self, reading: TowerReading) -> bool:
        return self.falls.by_hand(reading)

    def without_counting(self, frame: Frame) -> Watching | None:
        if not self.counted or self.hands or self.changes.altered or self.recheck:
            return None
        same = frame.counter.compare_with_now(self.changes, self.changes.reading, frame.t)
        return Still(same, "nothing is different", self.rereads)

    def reports_fall(self, frame: Frame, reading: TowerReading) -> bool:
        if (sure := self.falls.verdict(reading, frame.t)) is not None:
            frame.report_fall(sure)
        return sure is not None

    def hidden(self, t: float) -> bool:
        return self.falls.hidden(t)

    def is_shorter(self, reading: TowerReading) -> bool:
        return self.changes.storeys - (reading.storeys or 0) >= FEWEST_LOST


class Fallen(Settling):
    """A fall has been reported. What is left is counted with no history, and is no second fall."""

    name, why, fallen = State.FALLEN, "waiting for the blocks to settle", True

    def __init__(self, changes: Changes, since: float, hands: bool = False) -> None:
        super().__init__(changes, since)
        self.hands = hands

    def after_fall(self, t: float) -> Watching:
        return self

    def step(self, frame: Frame) -> Watching:
        self.hands |= frame.touched or frame.after_gap
        return self.settle(frame)

    def without_counting(self, frame: Frame) -> None:
        if frame.counter.count.told:
            frame.counter.count = frame.counter.count.afresh()


class Blocked(Watching):
    """Something has been left in front of the tower. It is no hand, and it is looked past."""

    name = State.BLIND

    def __init__(self, waiting: Settling, why: str, t: float) -> None:
        self.waiting, self.why, self.changes = waiting, why, waiting.changes
        self.fallen, waiting.since = waiting.fallen, t

    def after_fall(self, t: float) -> Watching:
        return Fallen(self.waiting.changes, t)

    def step(self, frame: Frame) -> Watching:
        self.waiting.hands = frame.touched = False
        after = self.waiting.step(frame)
        self.changes = self.waiting.changes
        return self if after is self.waiting or isinstance(after, Blocked) else after


class Dark(Watching):
    name, why = State.BLIND, "the picture is dark, covered or frozen"

    def __init__(self, before: Watching) -> None:
        self.before, self.changes, self.hands = before, before.changes, before.hands
        self.fallen = before.fallen

    def after_fall(self, t: float) -> Watching:
        return Dark(self.before.after_fall(t))

    def step(self, frame: Frame) -> Watching:
        return self.before.after_dark(frame.t).step(frame)


def _counted(
    frame: Frame, before: Changes | None, by_hand: bool = False, in_haste: bool = False
) -> Still:
    counter, reading = frame.counter, frame.counter.counted_reading(before)
    frame.events += counter.tell(frame.t, by_hand, in_haste)
    told = counter.count.told
    spared = SPARED_REREADS if told and told.moved is not None else 0
    return Still(counter.compare_with_now(before, reading, frame.t), "counted", spared)
