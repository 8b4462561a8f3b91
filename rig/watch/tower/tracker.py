"""Tracks the tower by camera: checks each frame, and hands the usable ones to the current state.

One thread owns a tracker. Others may look at its public attributes, and call `fell`, `confirm` and
`expect`, which take effect at the next frame.
"""

import math
from queue import SimpleQueue
from typing import Literal

from rig.picture import Box, Picture
from rig.watch.events import ExpectedTower, TableEvent
from rig.watch.explain import Explain
from rig.watch.frames import SHORTEST_STEP_S, FrameCheck
from rig.watch.tower.fall_finder import FallSensors
from rig.watch.tower.reading.counter import Counter, ReadTower
from rig.watch.tower.reading.towers import Layers
from rig.watch.tower.states import Dark, FirstSight, Frame, State, Watching

GLANCE_S = 0.09  # Between looks at a standing tower. No hand arrives and leaves in less.
# The grey level of the brightest part of a picture in which a tower can still be read.
DARKEST = 15


class TowerTracker:
    def __init__(
        self, box: Box | None, read: ReadTower, fall_sensors: FallSensors, explain: Explain
    ) -> None:
        self.counter, self.frame_check = Counter(box, read, explain), FrameCheck(DARKEST)
        self.state: Watching = FirstSight()
        self.changed = False  # Whether the last frame differed from the one before.
        self.witness_t = -math.inf  # When it last had a usable frame.
        self._fall_sensors, self._explain = fall_sensors, explain
        self._told: SimpleQueue[Layers | ExpectedTower | Literal["fell"] | None] = SimpleQueue()
        self._size: tuple[int, ...] = ()
        self._frame_t = -math.inf

    @property
    def top_is_out_of_sight(self) -> bool:
        state = self.state
        return bool(state.changes and state.changes.top_missing and not state.fallen)

    def fell(self) -> None:
        """Whoever noticed it, look for no more of this fall, and tell of the tower that follows."""
        self._told.put("fell")

    def confirm(self, layers: Layers) -> None:
        self._told.put(layers)

    def expect(self, expected: ExpectedTower | None) -> None:
        self._told.put(expected)

    def see(self, picture: Picture, t: float, fresh: bool, after_gap: bool) -> list[TableEvent]:
        """`after_gap` says that there has been no usable frame for long enough to miss a move."""
        self.changed = False
        if not fresh and 0 <= t - self._frame_t < self._step_s:
            if picture.shape[:2] == self._size:
                self.counter.recent.append(picture)
            return []
        self._take_news(t)
        if fresh or picture.shape[:2] != self._size:
            self._start_over(picture)
        changes, check = self.state.changes, self.frame_check
        window = changes.reference.window if changes else self.counter.region.search(picture)
        self.changed = check.changed(picture, window, t)
        if check.spoilt and not fresh:
            return []
        previous_t, self._frame_t = self._frame_t, t
        self.counter.recent.append(picture)
        if check.blank or check.frozen(t):
            self.witness_t = min(self.witness_t, check.repeats.new_t)
            self._enter(self.state if isinstance(self.state, Dark) else Dark(self.state), t)
            if check.blank and self.changed and self._shows_more_than(window, picture, t):
                self.counter.region.site = None
                self._start_over(picture)
            return []
        self.witness_t, touched = t, False
        if changes and self.changed:
            changes.note(picture, t, previous_t)
            touched = not self.state.hands and changes.touched(t)
        frame = Frame(t, fresh, after_gap, touched, self.counter, self._fall_sensors)
        self._enter(self.state.step(frame), t)
        return frame.events

    @property
    def _step_s(self) -> float:
        """No tower falls with its top in place, so until that goes some frames are skipped."""
        changes = self.state.changes
        topped = changes and changes.top_in_place
        return GLANCE_S if topped or self.state.name is State.STILL else SHORTEST_STEP_S

    def _enter(self, state: Watching, t: float) -> None:
        if (state.name, state.why) != (self.state.name, self.state.why):
            self._explain(t, f"{state.name.name}: {state.why}")
        self.state = state

    def _take_news(self, t: float) -> None:
        counter = self.counter
        while not self._told.empty():
            match self._told.get():
                case "fell":
                    self._enter(self.state.after_fall(t), t)
                case tuple() as layers:
                    counter.count = counter.count.confirmed(layers)
                case expected:
                    counter.count = counter.count.expecting(expected)

    def _shows_more_than(self, window: Box, picture: Picture, t: float) -> bool:
        """Whether only the watched part is blank, as when a heap taken for a tower is cleared."""
        everything, check = self.counter.region.search(picture), FrameCheck(DARKEST)
        told = self.counter.count.told
        # A tower whose height was never sure may have been a pole or a stripe on the wall.
        if (told and told.storeys and not self.state.fallen) or everything == window:
            return False
        return check.changed(picture, everything, t) and not check.blank

    def _start_over(self, picture: Picture) -> None:
        height, width = size = picture.shape[:2]
        if self._size and size != self._size:
            self.counter.region.rescale(width / self._size[1], height / self._size[0])
        self.counter.recent.clear()
        self._size, self.frame_check = size, FrameCheck(DARKEST)
        self.state = FirstSight(self.state.fallen)
