"""The one place where the parts of a rig are put together."""

import gc
import random
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, Self

from rig.app.bundled import bundled
from rig.app.runtime.addresses import host_names, lan_address
from rig.app.runtime.browser_cameras import BrowserCameras
from rig.app.runtime.free_memory import release_free_memory
from rig.app.runtime.hardware import Hardware, Parts
from rig.app.runtime.live_picture import LivePicture
from rig.app.runtime.roll_picture import roll_picture
from rig.app.runtime.sensor_loop import Job, SensorLoop
from rig.app.runtime.threads import Workers
from rig.app.storage.changes import StoredFile
from rig.app.storage.download import Download
from rig.app.storage.file_copies import FileCopies
from rig.app.storage.known_dice_file import KnownDiceFile
from rig.app.storage.log_file import read_logs
from rig.app.storage.restore import Restore
from rig.app.storage.room_file import RoomFile
from rig.app.storage.settings_file import SettingsFile
from rig.app.wizard.mains import usual_mains
from rig.app.wizard.session import Wizard
from rig.devices.cameras import with_hosts_only
from rig.devices.interfaces import Clock
from rig.room.room import Room
from rig.saves.backups import Backups
from rig.saves.recovery import Recovery
from rig.saves.saved_games import SavedGames
from rig.server.app import create_app
from rig.server.pairing import Pairings
from rig.server.services import Services
from rig.table.state_types import Sensor
from rig.table.table import Table

DEVICE_REST_SECONDS = 0.03
MEMORY_SECONDS = 30  # Between times that freed memory is given back.


class Rig:
    """Either `step` it on media time, or `run_devices` in threads and `tick` it."""

    def __init__(
        self,
        folder: Path,
        make_parts: Callable[[], Parts] = Parts,
        clock: Clock = time.monotonic,
        *,
        hardware: Hardware | None = None,
        simulate: Callable[[Any], None] | None = None,
        rng: random.Random | None = None,
        other_hosts: Iterable[str] = (),
    ) -> None:
        self.folder = folder
        self.clock = clock
        self._memory_released_at = clock()
        self.backups = Backups(folder)
        recovery = Recovery(self.backups)
        self._device_threads: Workers | None = None
        self._wiring = threading.RLock()
        self.browser_cameras = BrowserCameras(self)
        self._wizard = Wizard(self, hardware) if hardware else None
        with ExitStack() as opened:
            journal = opened.enter_context(closing(recovery.open_journal()))
            self.pairings = Pairings(folder)
            self.table = Table(journal, clock, rng)
            room = Room(folder, self.table, partial(roll_picture, self.table))
            self.room = opened.enter_context(closing(room))
            self.saved_games = SavedGames(self.table, recovery)
            self.sensor_loop = self._sense(make_parts())
            self._opened = opened.pop_all()
        files: list[StoredFile] = [RoomFile(self.room), KnownDiceFile(self.table)]
        if self._wizard and hardware and hardware.file:
            files.append(SettingsFile(hardware.file, self._wizard.restore))
        self.file_copies = FileCopies(self.backups.folder, files)
        self.services = Services(
            self.table,
            self.saved_games,
            self.pairings,
            sensor_readings=self,
            web_folder=bundled("web"),
            download=Download(self.table, self.saved_games, files),
            restore=Restore(folder, self.table, self.saved_games, files),
            file_copies=self.file_copies,
            follow_zone=self._wizard.follow_zone if self._wizard else usual_mains,
            room=self.room,
            live_picture=LivePicture(folder, self.table, lambda: self.sensor_loop.tower_in_sight()),
            browser_cameras=self.browser_cameras,
            setup=self._wizard,
            simulate=simulate,
            lan_address=lan_address,
            host_names=host_names().union(other_hosts),
            read_logs=partial(_logs_to_share, folder),
        )
        self.app = create_app(self.services)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._unplug()
        if self._wizard:
            self._wizard.rehearsals.stop()
        self.services.streams.end_all(self.table.feed)
        with self.table.lock:
            self._opened.close()

    def step(self) -> None:
        for job in self.sensor_loop.jobs:
            job.step()
        self.tick()

    def tick(self) -> None:
        self.sensor_loop.tick()
        self.table.tick()
        if self._wizard:
            self._wizard.tick()
        if self.clock() - self._memory_released_at > MEMORY_SECONDS:
            self._memory_released_at = self.clock()
            release_free_memory()

    def run_devices(self) -> None:
        with self._wiring:
            self._device_threads = Workers()
            for job in self.sensor_loop.jobs:
                name, failed = " and ".join(job.sensors), partial(self._report_failure, job)
                self._device_threads.start(name, job.step, DEVICE_REST_SECONDS, failed)

    def rewire(self, new_parts: Callable[[Parts], Parts]) -> None:
        """Swap the parts. `new_parts` gets the old ones, and closes those that it does not keep."""
        with self._wiring:
            was_running = self._device_threads is not None
            self._stop_devices()
            self.table.forget_tower()
            frames, self.sensor_loop = (
                self.sensor_loop.frames,
                self._sense(new_parts(self.sensor_loop.parts)),
            )
            for source in frames.keys() & self.sensor_loop.parts.cameras.keys():
                self.sensor_loop.frames[source] = frames[source]
            # The old watchers hold many pictures in a cycle, and Python seldom looks for old ones.
            gc.collect()
            if was_running:
                self.run_devices()

    def still(self, camera: str) -> bytes | None:
        return self.sensor_loop.still(camera)

    def wobble(self) -> list[float]:
        return self.sensor_loop.wobble()

    def _sense(self, parts: Parts) -> SensorLoop:
        listener = self._wizard.rehearsals if self._wizard else None
        return SensorLoop(
            parts, self.table, self.clock, self.pairings.start_button_pairing, listener
        )

    def _stop_devices(self) -> None:
        if self._device_threads:
            self._device_threads.stop()
            self._device_threads = None

    def _unplug(self) -> None:
        with self._wiring:
            self._stop_devices()
            self.sensor_loop.parts.close()

    def _report_failure(self, job: Job, error: Exception) -> None:
        advice = f"The rig could not read it ({error}). Play by tapping; it will keep trying."
        for name in job.sensors:
            self.table.report(name, Sensor("offline", with_hosts_only(advice)))


def _logs_to_share(folder: Path) -> dict[str, bytes]:
    """Return the logs with only the host of any address, which an old log may hold in full."""
    logs = read_logs(folder).items()
    return {name: with_hosts_only(log.decode(errors="replace")).encode() for name, log in logs}
