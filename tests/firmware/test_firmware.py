"""The firmware's own files under real MicroPython, over a pty, into the real pyserial driver."""

import fcntl
import os
import select
import struct
import termios
import time
import tty

import numpy as np
import pytest

from rig.app.bundled import bundled
from rig.devices.interfaces import TiltSamples
from rig.devices.pico import open_serial
from rig.devices.tilt import TiltLink
from rig.devices.tilt_csv import load_tilt_csv
from rig.devices.tilt_protocol import REBOOT
from rig.watch.events import Bump, Collapse
from rig.watch.tower.watcher import TowerWatcher
from tests.devices.helpers import Clock, system_tool
from tests.firmware.pico_process import Board

STEP_MS = 40
CHIP_HERTZ = 412
BACKLOG_BYTES = 700  # The board's full USB buffer, and a few whole lines after it.


class Pico(Board):
    """The board and the host share one clock, so a busy machine changes nothing."""

    def __init__(self, firmware):
        micropython = system_tool("micropython")
        usb, self.host_end = os.openpty()
        tty.setraw(self.host_end)
        super().__init__(micropython, firmware, usb)
        os.close(usb)
        self.clock = Clock()
        self.link = TiltLink(lambda: open_serial(os.ttyname(self.host_end)), self.clock)

    def leave(self, seconds):
        self.order(f"board.allowed += {round(seconds * 1000)}")
        self.clock.sleep(seconds)
        # Polling a pty makes the kernel hand over what it still holds.
        select.select([self.host_end], [], [], 0)

    def await_backlog(self, size):
        """A busy kernel hands a burst over in parts, and a link that got no line would give up."""
        deadline = time.monotonic() + 30
        while struct.unpack("i", fcntl.ioctl(self.host_end, termios.FIONREAD, bytes(4)))[0] < size:
            assert time.monotonic() < deadline
            time.sleep(0.001)

    def batches(self, seconds):
        for _ in range(round(seconds * 1000 / STEP_MS)):
            self.leave(STEP_MS / 1000)
            if samples := self.link.read():
                yield samples

    def listen(self, seconds):
        heard = [TiltSamples(np.empty(0), np.empty((0, 3))), *self.batches(seconds)]
        return TiltSamples(*(np.concatenate([getattr(s, key) for s in heard]) for key in "tg"))

    def type(self, data):
        os.write(self.host_end, data)

    def close(self):
        self.link.close()
        super().close()
        os.close(self.host_end)


@pytest.fixture
def pico():
    pico = Pico(bundled("firmware"))
    yield pico
    pico.close()


def assert_streaming(pico):
    samples = pico.listen(1)
    assert pico.link.health.ok
    assert len(samples.t) == pytest.approx(CHIP_HERTZ, abs=10)
    assert np.abs(samples.g - [0, 0, 1]).max() <= 0.01


@pytest.mark.parametrize("address", [0x18, 0x19])
def test_every_sample_arrives_settled_and_in_time_across_the_wrap_of_the_ticks(pico, address):
    pico.order(f"chip.address = {address}")
    samples = pico.listen(2)
    assert np.abs(samples.g - [0, 0, 1]).max() <= 0.01
    assert np.diff(samples.t[40:]) == pytest.approx(1 / CHIP_HERTZ, rel=0.2)
    assert pico.clock() - samples.t[-1] == pytest.approx(0.01, abs=0.0101)
    counts = pico.link.counts
    assert (counts.bad_lines, counts.lost_lines, counts.overruns) == (0, 0, 0)


def test_motion_comes_through_sample_for_sample_and_clips_at_four_g(pico):
    pico.listen(0.4)
    motion = np.linspace([-5, 2, 0.5], [5, -2, -0.5], 200)
    pico.order(f"chip.motion = {motion.tolist()}")
    g = pico.listen(1).g
    start = np.argmax(g[:, 0] < -1)
    assert g[start : start + 200] == pytest.approx(motion.clip(-4.096, 4.094), abs=0.01)


@pytest.mark.parametrize(("blows", "event"), [(1, Bump), (40, Collapse)])
def test_a_recorded_impact_comes_out_as_a_table_event(pico, tmp_path, blows, event):
    watcher, events = TowerWatcher(), []

    def watch(seconds):
        for samples in pico.batches(seconds):
            events.extend(watcher.feel(samples) + watcher.tick(pico.clock()))

    watch(3)
    assert events == []
    pico.order(f"chip.motion = {load_tilt_csv(impact_log(tmp_path, blows)).g.tolist()}")
    watch(6)
    assert [type(seen) for seen in events] == [event]


def impact_log(folder, blows):
    """Made up, not measured: blows that land within a second, each ringing the plate."""
    random = np.random.default_rng(3)
    t = np.arange(0, 1.5, 1 / 400)
    g = np.tile([0.0, 0.0, 1.0], (len(t), 1))
    for landed in random.uniform(0, 1, blows):
        since = (t - landed).clip(0)
        g += np.outer(np.sin(since * 380) * np.exp(-since / 0.02), random.uniform(0.2, 1.2, 3))
    path = folder / "impact.csv"
    np.savetxt(path, np.column_stack([t, g]), "%.4f", ",", header="t,ax,ay,az", comments="")
    return path


@pytest.mark.parametrize(
    ("mishap", "words", "repair"),
    [
        ("chip.wired = False", "cannot find the accelerometer", "chip.wired = True"),
        ("chip.identity = 0x98; chip.lose_power()", "0x98", "chip.identity = 0x33"),
    ],
)
def test_a_lasting_fault_is_named_until_it_is_mended(pico, mishap, words, repair):
    pico.listen(0.2)
    pico.order(mishap)
    pico.listen(6)
    assert words in pico.link.health.advice
    pico.order(repair)
    pico.listen(0.8)
    assert_streaming(pico)
    assert (pico.state["resets"], pico.link.counts.reconnections) == ([], 0)


@pytest.mark.parametrize(
    ("mishap", "words"), [("chip.lose_power()", "lost power"), ("chip.stuck_bits = 7", "error 110")]
)
def test_a_passing_fault_mends_itself(pico, mishap, words):
    pico.listen(0.2)
    pico.order(mishap)
    pico.listen(0.24)
    assert words in pico.link.health.advice
    pico.listen(0.6)
    assert_streaming(pico)
    assert pico.link.counts.sensor_faults == 1


def test_when_the_host_stops_reading_lines_are_dropped_and_counted(pico):
    pico.listen(0.4)
    pico.order("board.host_reads = False; board.unsent = b' ' * (USB_BUFFER - 1)")
    pico.leave(20)
    assert pico.state["resets"] == []
    assert pico.state["stalled_ms"] == 1500, "only the write that takes the last free byte waits"
    pico.order("board.host_reads = True")
    pico.leave(0.2)
    pico.await_backlog(BACKLOG_BYTES)
    pico.listen(0.2)
    assert pico.link.counts.lost_lines == pytest.approx((20 - 1.5) * 50, abs=30)
    assert pico.link.counts.reconnections == 0
    assert_streaming(pico)


def test_a_host_that_reads_a_packet_a_second_does_not_trip_the_watchdog(pico):
    pico.listen(0.4)
    pico.order("board.packet_every_ms = 900")
    pico.leave(30)
    assert pico.state["resets"] == []
    pico.order("board.packet_every_ms = None")
    pico.listen(0.2)
    assert_streaming(pico)
    assert pico.link.counts.reconnections == 0


def test_a_modem_probe_and_a_flood_of_noise_are_ignored(pico):
    pico.type(b"AT+GCAP\r\xff\xfe" + b"REBOOT" * 100 + b"\n")
    pico.listen(0.6)
    assert_streaming(pico)
    assert pico.state["resets"] == []


def test_a_hang_is_ended_by_the_watchdog_and_the_host_rejoins(pico):
    pico.listen(0.2)
    pico.order("board.hang = True")
    pico.listen(8)
    assert pico.state["resets"] == ["watchdog"]
    assert_streaming(pico)
    assert pico.link.counts.reconnections == 1


def test_after_reboot_the_watchdog_leaves_an_upload_alone(pico):
    pico.listen(0.2)
    pico.type(REBOOT)
    pico.leave(1)
    pico.type(b"\x03")
    pico.leave(30)
    assert (pico.state["in_repl"], pico.state["resets"]) == (True, ["asked"])
