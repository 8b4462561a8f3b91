"""Times the readers and the watchers on this computer, for `rig doctor --bench`.

The pictures come from the simulated table. They are stretched to the resolution in the settings
and compressed, as a camera would deliver them. Drawing them is not timed.
"""

import os
import platform
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from rig import __version__
from rig.app.doctor.sensors import Check
from rig.app.settings.schema import CameraSettings, Settings
from rig.devices.cameras.decode import decode_frame
from rig.picture import Picture, encode_jpeg
from rig.sim.cameras import SimCamera
from rig.sim.table import SimTable
from rig.vision.dice import read_dice
from rig.vision.tower import read_tower
from rig.watch.tower.watcher import TowerWatcher
from rig.watch.tray.watcher import TrayWatcher

MODEL = Path("/proc/device-tree/model")
NEEDED_FPS = 8  # As the doctor asks of a camera.
FRAME_MS = 1000 / NEEDED_FPS
READING_MS = 1000  # A reading holds up its camera, and an event waits for it.
READINGS = 5
REST_SECONDS = 2.5  # Of the simulated table, before and after each action.
JPEG_QUALITY = 90  # As asked of a Pi camera.
TOO_SLOW = "Too slow. Lower the resolution, cool the computer, or stop its other programs."


def check_speed(settings: Settings) -> Iterator[Check]:
    yield _describe_computer()
    sim = SimTable(1)
    dice = partial(_photograph, sim.dice_camera, settings.dice_camera)
    tower = partial(_photograph, sim.tower_camera, settings.tower_camera)

    def throw() -> None:
        sim.roll(None, 3)

    yield _time_watcher("tray watcher", TrayWatcher().see, dice, sim, [throw, throw])
    yield _time_reader("dice reader", read_dice, dice()())
    yield _time_reader("tower reader", read_tower, tower()())
    yield _time_watcher("tower watcher", TowerWatcher().see, tower, sim, [sim.pull, sim.topple])


def _describe_computer() -> Check:
    model = f"{platform.system()} on {platform.machine()}"
    with suppress(OSError):
        model = MODEL.read_text(errors="replace").strip("\0\n")
    versions = f"Python {platform.python_version()}, Storeyteller {__version__}"
    return Check("computer", True, f"{model}, {os.cpu_count()} cores, {versions}.")


def _photograph(camera: SimCamera, settings: CameraSettings) -> Callable[[], Picture]:
    """Take a picture now, and return the function that decodes it."""
    drawn, edge = camera.picture(), max(settings.resolution)
    assert drawn is not None
    scale = edge / max(drawn.shape[:2])
    jpeg = encode_jpeg(np.asarray(cv2.resize(drawn, None, fx=scale, fy=scale)), JPEG_QUALITY)
    return lambda: np.asarray(decode_frame(jpeg, edge))


def _time_reader(name: str, read: Callable[[Picture], object], picture: Picture) -> Check:
    times = []
    for _ in range(READINGS):
        began = time.perf_counter()
        read(picture)
        times.append(1000 * (time.perf_counter() - began))
    median = statistics.median(times)
    words = f"{median:.0f} ms for {picture.shape[1]}×{picture.shape[0]}; the limit is {READING_MS}."
    return _verdict(name, median <= READING_MS, words, {"ms": round(median, 1)})


def _time_watcher(
    name: str,
    see: Callable[[Picture, float], object],
    photograph: Callable[[], Callable[[], Picture]],
    sim: SimTable,
    actions: list[Callable[[], object]],
) -> Check:
    """Time the decoding and watching of each frame while the actions are played."""
    sim.wait(REST_SECONDS)
    for action in actions:
        action()
        sim.wait(REST_SECONDS)
    times = []
    while sim.busy:
        sim.advance(1 / NEEDED_FPS)
        decode = photograph()
        began = time.perf_counter()
        see(decode(), sim.now)
        times.append(1000 * (time.perf_counter() - began))
    mean, longest = statistics.fmean(times), max(times)
    words = (
        f"{mean:.0f} ms a frame, and {longest:.0f} at most. {NEEDED_FPS} frames a second "
        f"allow {FRAME_MS:.0f}."
    )
    figures = {"ms": round(mean, 1), "longest_ms": round(longest, 1), "frames": len(times)}
    return _verdict(name, mean <= FRAME_MS, words, figures)


def _verdict(name: str, ok: bool, words: str, figures: dict[str, float]) -> Check:
    return Check(name, ok, f"{'It keeps up.' if ok else TOO_SLOW} {words}", figures)
