"""Keeps a live camera's newest frame, and restarts its capture when frames go stale."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from rig.devices.cameras.address import with_hosts_only
from rig.devices.cameras.capture import (
    SHORT_WAIT,
    CameraFault,
    CaptureDriver,
    Mode,
    Progress,
    RawFrame,
    brightness,
)
from rig.devices.cameras.decode import decode_frame
from rig.devices.interfaces import Clock, Frame, Health
from rig.devices.repeats import RepeatDetector

log = logging.getLogger(__name__)

LIGHT_DRIFT = 1.25  # Brightness ratio that triggers metering, which stops frames for seconds.
CLOSE_WAIT = 3.0

STALE = (
    "The camera has stopped sending pictures, and is being restarted. If this keeps happening, "
    "reseat its cable or use a shorter one."
)
FROZEN = "The camera's picture has stopped changing. Uncover the lens, or plug the camera in again."
DAMAGED = "The camera sends pictures that cannot be decoded. Check its cable or its Wi-Fi."


@dataclass(frozen=True)
class Timeouts:
    """How long to wait before a capture is restarted, in seconds."""

    start: float = 15.0  # For each step of metering, and for the first frame.
    stale: float = 2.0
    frozen: float = 3.0  # Of identical frames. A working sensor's noise never repeats.
    retry: float = 1.0


WIRED_TIMEOUTS = Timeouts()


class _Closed(Exception):
    """Ends the metering of a camera that has been closed."""


class LiveCamera:
    """Reads a driver in a thread and keeps only the newest frame, because drivers queue them."""

    def __init__(
        self,
        start: Callable[[Progress], CaptureDriver],
        clock: Clock,
        mode: Mode,
        timeouts: Timeouts = WIRED_TIMEOUTS,
        *,
        meters: bool = True,
    ) -> None:
        self._start = start
        self._clock = clock
        self._mode = mode
        self._timeouts = timeouts
        self._meters = meters
        self._arrived = threading.Condition()
        self._closed = threading.Event()
        self._meter_again = threading.Event()
        self._unread: tuple[RawFrame, float] | None = None
        self._repeats = RepeatDetector()
        self._due = clock() + timeouts.start
        self._fault = ""
        self._undecoded_since: float | None = None
        self._metered_light: float | None = None
        self._light = 1.0
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._thread.start()

    @property
    def health(self) -> Health:
        # Judged by the clock, because a driver that hangs reports nothing.
        now = self._clock()
        since = self._undecoded_since
        fault = self._fault or (STALE if now > self._due else "")
        if not fault and since is not None and now - since > self._timeouts.stale:
            fault = DAMAGED
        return Health(not fault, fault)

    def read(self) -> Frame | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._unread is not None, SHORT_WAIT)
            newest, self._unread = self._unread, None
        if newest is None:
            return None
        raw, t = newest
        if self._clock() - t > self._timeouts.stale:
            return None
        picture = decode_frame(raw, self._mode.longest_edge)
        if picture is None:
            if self._undecoded_since is None:
                self._undecoded_since = t
            return None
        self._undecoded_since = None
        self._light = brightness(picture)
        self._metered_light = self._metered_light or self._light
        return Frame(picture, t)

    def meter(self, *, force: bool = False) -> None:
        metered = self._metered_light
        if not self._meters or metered is None:
            return
        if force or not 1 / LIGHT_DRIFT < self._light / metered < LIGHT_DRIFT:
            self._meter_again.set()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(CLOSE_WAIT)

    def _run(self) -> None:
        while not self._closed.is_set():
            with self._arrived:
                self._unread = None
            self._due = self._clock() + self._timeouts.start
            self._metered_light = None
            try:
                with closing(self._start(self._still_starting)) as capture:
                    self._metered_light = None
                    self._meter_again.clear()
                    self._drain(capture)
            except _Closed:
                return
            except CameraFault as fault:
                self._fail(str(fault))
            except Exception as error:
                # Whatever a driver throws, the game goes on and the GM sees the real error.
                self._fail(f"The camera's driver failed ({error}). Plug the camera in again.")

    def _still_starting(self) -> None:
        if self._closed.is_set():
            raise _Closed
        self._due = self._clock() + self._timeouts.start

    def _fail(self, advice: str) -> None:
        advice = with_hosts_only(advice)
        if advice != self._fault:
            log.warning("%s", advice)
        self._fault = advice
        self._closed.wait(self._timeouts.retry)

    def _drain(self, capture: CaptureDriver) -> None:
        opened_at = self._clock()
        while not self._closed.is_set() and not self._meter_again.is_set():
            raw = capture.grab()
            now = self._clock()
            if raw is None:
                if now > self._due:
                    raise CameraFault(STALE)
                continue
            self._repeats.see(raw, now)
            if not self._repeats.frozen(now, self._timeouts.frozen):
                self._keep(raw, now)
            elif now - opened_at > self._timeouts.frozen:
                raise CameraFault(FROZEN)

    def _keep(self, raw: RawFrame, now: float) -> None:
        with self._arrived:
            self._unread = (raw, now)
            self._due = now + self._timeouts.stale
            self._fault = ""
            self._arrived.notify()
