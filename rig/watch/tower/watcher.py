"""Watches the tower with whichever of camera, tilt sensor and vibration switch there are."""

import math
import threading
from collections.abc import Sequence

from rig.devices.interfaces import TiltSamples
from rig.picture import Box, Picture
from rig.vision.readings import DOUBTFUL_INK, SURE_INK
from rig.vision.tower.reader import read_in_game
from rig.vision.tower.stability import assess
from rig.watch.events import Bump, CameraState, Collapse, ExpectedTower, Hands, TableEvent
from rig.watch.explain import Explain, Mark
from rig.watch.tower.accelerometer import Accelerometer, Jolt, Vibration
from rig.watch.tower.changes.reference import Outline
from rig.watch.tower.fall_finder import FallSensors
from rig.watch.tower.falls import FallScore
from rig.watch.tower.reading.counter import ReadTower
from rig.watch.tower.replay_buffer import ReplayBuffer
from rig.watch.tower.states import State
from rig.watch.tower.tracker import TowerTracker
from rig.watch.tower.vibration_switch import VibrationSwitch

SILENT_S = 2.0  # A camera that shows nothing for this long may have missed a move.
ONE_FALL_S = 4.0  # Blocks that are still rolling, or a stump that follows, belong to the same fall.
ONE_BUMP_S = 0.6  # The plate and the switch do not finish feeling one knock at the same moment.
CONFIRM_S = 0.9  # How long a clatter waits for the camera to say what it was.


class TowerWatcher:
    """Turns sensor input into events. It has no thread or clock: each call gives the time.

    One thread may call `see`, and any thread the rest. No lock is held while a picture is read.
    """

    def __init__(
        self,
        box: Box | None = None,
        read: ReadTower = read_in_game,
        explain: Explain = lambda t, why: None,
        score: FallScore | None = None,
    ) -> None:
        self._accelerometer, self._switch = Accelerometer(), VibrationSwitch()
        self._replay_buffer = ReplayBuffer()
        fall_sensors = FallSensors(score or FallScore.fitted(), self._felt_since, explain)
        self._tracker = TowerTracker(box, read, fall_sensors, explain)
        self._lock, self._explain = threading.RLock(), explain
        self._busy = self._hands = False
        self._t = self._collapse_t = self._bump_t = -math.inf
        self._clatter_t: float | None = None
        self._reading_s = 0.0  # How long the last usable frame took, which is no gap in the stream.
        self.expected: ExpectedTower | None = None

    @property
    def state(self) -> State:
        return self._tracker.state.name

    @property
    def site(self) -> Outline | None:
        """Where in the picture a tower last stood."""
        return self._tracker.counter.region.site

    def marks(self) -> list[Mark]:
        """Return where the tower was last seen, with its blocks and storeys."""
        told, site = self._tracker.counter.count.told, self.site
        if not (told and told.standing and site) or self.state is State.FALLEN:
            return []
        label = f"{told.blocks or '?'} in {told.likely_storeys}{'' if told.sure else '?'}"
        return [Mark(Box(*map(round, site)), label, SURE_INK if told.sure else DOUBTFUL_INK)]

    @property
    def camera_state(self) -> CameraState:
        state = self.state
        if state is State.BLIND or self._silent:
            return "blind"
        waiting = self._hands or state is State.FALLEN or not self._tracker.counter.count.told
        return "waiting" if waiting else "ready"

    @property
    def level(self) -> float | None:
        """Degrees by which the plate has tipped since it first lay at rest, once that is known."""
        with self._lock:
            return self._accelerometer.level

    @property
    def wobble(self) -> tuple[float, ...]:
        """The plate's shaking over the last ten seconds: 25 values a second, in g, oldest first."""
        with self._lock:
            return self._accelerometer.wobble

    def see(self, picture: Picture, t: float, fresh: bool = False) -> list[TableEvent]:
        tracker = self._tracker
        with self._lock:
            self._t, self._busy = max(self._t, t), True
        try:
            seen = tracker.see(picture, t, fresh, self._unseen_s(t) > SILENT_S)
            with self._lock:
                self._busy = False
                if tracker.witness_t == t:
                    self._reading_s = self._t - t
                if tracker.changed:
                    self._replay_buffer.keep(picture, t)
                events = self._say_hands(t) if tracker.state.hands else []
                for event in seen:
                    events += self._collapse(event) if isinstance(event, Collapse) else [event]
                return events + self.tick(t)
        finally:
            self._busy = False

    def expect(self, expected: ExpectedTower | None, t: float) -> None:
        """Take the game's word on the tower. None means that no game is being played on it."""
        if expected != self.expected:
            self.expected = expected
            self._tracker.expect(expected)
            self._explain(t, f"the game expects {expected.blocks if expected else 'no'} blocks")

    def confirm(self, layers: Sequence[str]) -> None:
        """Take a person's answer about the last TowerSeen, such as one of its `likely` layers."""
        assess(layers)
        self._tracker.confirm(tuple(layers))

    def feel(self, samples: TiltSamples) -> list[TableEvent]:
        if not len(samples.t):
            return []
        with self._lock:
            return self._step(float(samples.t[-1]), self._accelerometer.feel(samples))

    def shake(self, t: float, edges: int) -> list[TableEvent]:
        with self._lock:
            return self._step(t, self._switch.shake(t, edges))

    def tick(self, t: float) -> list[TableEvent]:
        return self.shake(t, 0)

    @property
    def _silent(self) -> bool:
        return not self._busy and self._unseen_s(self._t) > SILENT_S

    def _unseen_s(self, t: float) -> float:
        return t - self._tracker.witness_t - self._reading_s

    def _felt_since(self, since: float) -> Vibration:
        with self._lock:
            return max(self._accelerometer.felt(since, self._t), self._switch.felt(since))

    def _say_hands(self, t: float) -> list[TableEvent]:
        """Hands that the camera cannot see are let go."""
        present = self._tracker.state.hands and not self._silent
        if self._busy or present == self._hands:
            return []
        self._hands = present
        return [Hands(t, present)]

    def _step(self, t: float, jolts: list[Jolt]) -> list[TableEvent]:
        t = self._t = max(self._t, t)
        events: list[TableEvent] = []
        for jolt in jolts:
            if jolt.t - self._collapse_t < ONE_FALL_S:
                continue
            self._explain(t, f"felt {'many impacts' if jolt.clatter else 'one knock'}")
            if not jolt.clatter:
                events += self._bump(t)
            elif self._clatter_t is None:
                self._clatter_t = jolt.t
        events += self._explain_clatter(t)
        return [*events, *self._say_hands(t), *self._replay_buffer.finished(t)]

    def _explain_clatter(self, t: float) -> list[TableEvent]:
        if self._clatter_t is None:
            return []
        tracker = self._tracker
        if self.camera_state == "blind" or tracker.counter.region.site is None:
            return self._collapse(Collapse(t, sure=False))
        # A camera that is slow, or may have just frozen, has not had its say yet.
        shown_t = tracker.frame_check.repeats.new_t
        if t - self._clatter_t < CONFIRM_S or shown_t <= self._clatter_t or self._busy:
            return []
        if tracker.top_is_out_of_sight:
            return self._collapse(Collapse(t, sure=False))
        if self._felt_since(t - CONFIRM_S / 2) == Vibration.CLATTER:
            return []
        self._clatter_t = None
        return self._bump(t)

    def _bump(self, t: float) -> list[TableEvent]:
        if t - self._bump_t < ONE_BUMP_S:
            return []
        self._bump_t = t
        return [Bump(t)]

    def _collapse(self, collapse: Collapse) -> list[TableEvent]:
        self._tracker.fell()
        self._clatter_t = None
        if collapse.t - self._collapse_t < ONE_FALL_S:
            return []
        self._collapse_t = collapse.t
        self._replay_buffer.mark(collapse.t)
        return [collapse]
