"""Replays of collapses, kept on disk within a cap so that they never crowd out the journal."""

import logging
import re
import shutil
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rig.table.errors import NotFound

MOST_BYTES = 200_000_000
SPARE_BYTES = 200_000_000
NAME = re.compile(r"(?P<serial>\d{8})\.(?P<game>[\w-]+)\.(?P<entry>\d+)\.zip")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reel:
    serial: int
    game: str
    entry: int
    """The game's state number when the tower fell."""
    path: Path


class Album:
    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder = folder
        self._most_bytes = most_bytes

    def keep(self, game: str, entry: int, frames: Sequence[tuple[float, bytes]]) -> int | None:
        """Stores JPEGs by their seconds from the fall. Returns the reel's serial, if it fitted."""
        partial = self._folder / "partial"
        try:
            self._folder.mkdir(exist_ok=True)
            reels = self.reels()
            serial = reels[-1].serial + 1 if reels else 1
            if not self._make_room(reels, sum(len(jpeg) for _, jpeg in frames)):
                return None
            with zipfile.ZipFile(partial, "w") as reel:
                for seconds, jpeg in frames:
                    reel.writestr(f"{seconds:.3f}.jpg", jpeg)
            partial.rename(self._folder / f"{serial:08}.{game}.{entry}.zip")
        except OSError as error:
            log.warning("A collapse's replay was not kept: %s", error)
            return None
        return serial

    def reels(self, game: str | None = None) -> list[Reel]:
        """Oldest first."""
        names = (NAME.fullmatch(path.name) for path in sorted(self._folder.glob("*.zip")))
        return [
            Reel(int(name["serial"]), name["game"], int(name["entry"]), self._folder / name[0])
            for name in names
            if name and game in (None, name["game"])
        ]

    def frames(self, serial: int) -> list[tuple[float, bytes]]:
        try:
            path = next(reel.path for reel in self.reels() if reel.serial == serial)
            with zipfile.ZipFile(path) as reel:
                return [(float(Path(name).stem), reel.read(name)) for name in reel.namelist()]
        except (StopIteration, OSError, zipfile.BadZipFile) as error:
            raise NotFound("That replay is no longer kept.") from error

    def forget(self, game: str) -> None:
        for reel in self.reels(game):
            reel.path.unlink(missing_ok=True)

    def _make_room(self, oldest_first: list[Reel], wanted: int) -> bool:
        used = sum(reel.path.stat().st_size for reel in oldest_first)
        allowed = min(self._most_bytes, used + shutil.disk_usage(self._folder).free - SPARE_BYTES)
        for reel in oldest_first:
            if used + wanted <= allowed:
                break
            used -= reel.path.stat().st_size
            reel.path.unlink()
        return used + wanted <= allowed
