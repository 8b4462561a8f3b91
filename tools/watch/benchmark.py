"""Times watching a still tower, a busy one and a still tray against only decoding their frames.

python -m tools.watch.benchmark
python -m tools.watch.benchmark --tower still.mp4 --box 120,40,480,700 --until 20
"""

import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ParamSpec, TypeVar

import click
import cv2

from rig.app.commands.console import box_option
from rig.devices.pictures import UnreadableFile
from rig.devices.recordings import video_frames
from rig.picture import Box
from rig.sim.table import SimTable
from rig.vision.dice import read_dice
from rig.vision.tower.reader import read_in_game
from rig.watch.tower.watcher import TowerWatcher
from rig.watch.tray.watcher import TrayWatcher

Given = ParamSpec("Given")
Reading = TypeVar("Reading")

MOST_STILL, MOST_BUSY = 1.2, 2.5  # CPU time against decoding alone
MOST_TRAY_RATIO = 1.3
FPS = 15
SECONDS = 20


@dataclass
class Cost:
    """Counts and CPU seconds, from when the watcher first became ready."""

    frames: int = 0
    readings: int = 0
    decoding: float = 0.0
    watching: float = 0.0

    def counting(self, read: Callable[Given, Reading]) -> Callable[Given, Reading]:
        def counted(*args: Given.args, **kwargs: Given.kwargs) -> Reading:
            self.readings += self.frames > 0
            return read(*args, **kwargs)

        return counted


def film_still_table(dice: Path, tower: Path) -> Box:
    table = SimTable()
    table.roll(count=5)
    table.advance(5)
    for path, camera in ((dice, table.dice_camera), (tower, table.tower_camera)):
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), FPS, camera.size)
        for _ in range(FPS * SECONDS):
            if (picture := camera.picture()) is not None:
                writer.write(picture)
        writer.release()
    return table.tower_box


def film_busy_tower(tower: Path) -> Box:
    """Film a game of fourteen moves, with two seconds of thought before each."""
    table = SimTable()
    for move in (table.pull, table.add) * 7:
        table.wait(2)
        move()
    table.wait(1)
    camera = table.tower_camera
    writer = cv2.VideoWriter(str(tower), cv2.VideoWriter.fourcc(*"mp4v"), FPS, camera.size)
    while table.busy:
        table.advance(1 / FPS)
        if (picture := camera.picture()) is not None:
            writer.write(picture)
    writer.release()
    return table.tower_box


def measure(watcher: TrayWatcher | TowerWatcher, cost: Cost, video: Path, until: float) -> None:
    asked = time.process_time()
    try:
        for frame in video_frames(video):
            if frame.t > until:
                break
            timed, decoded = cost.frames or watcher.camera_state == "ready", time.process_time()
            watcher.see(frame.picture, frame.t)
            if timed:
                cost.frames += 1
                cost.decoding += decoded - asked
                cost.watching += time.process_time() - decoded
            asked = time.process_time()
    except UnreadableFile as cause:
        raise click.ClickException(f"{video}: {cause}") from None
    if not cost.frames:
        raise click.ClickException(f"{video}: it never came to rest")


def report(name: str, cost: Cost) -> float:
    ratio = (cost.decoding + cost.watching) / cost.decoding
    click.echo(
        f"{name}: {cost.frames} frames, {cost.readings} readings; "
        f"decoding {cost.decoding / cost.frames * 1000:.2f} ms, "
        f"watching {cost.watching / cost.frames * 1000:.2f} ms more: {ratio:.2f} times"
    )
    return ratio


@click.command(help=__doc__)
@click.option("--tower", type=Path, help="A video to use instead of the simulated table's.")
@box_option
@click.option("--until", default=float("inf"), help="The second at which the stillness ends.")
def main(tower: Path | None, box: Box | None, until: float) -> None:
    of_tower, of_tray = Cost(), Cost()
    tray_ratio = busy_ratio = 1.0
    with tempfile.TemporaryDirectory() as folder:
        if tower is None:
            busy, of_busy = Path(folder, "busy.mp4"), Cost()
            watcher = TowerWatcher(film_busy_tower(busy), of_busy.counting(read_in_game))
            measure(watcher, of_busy, busy, until)
            busy_ratio = report("Busy tower", of_busy)
            dice, tower = Path(folder, "dice.mp4"), Path(folder, "tower.mp4")
            box = film_still_table(dice, tower)
            measure(TrayWatcher(of_tray.counting(read_dice)), of_tray, dice, until)
            tray_ratio = report("Tray", of_tray)
        measure(TowerWatcher(box, of_tower.counting(read_in_game)), of_tower, tower, until)
    slow = report("Tower", of_tower) > MOST_STILL or busy_ratio > MOST_BUSY
    if slow or tray_ratio > MOST_TRAY_RATIO or of_tray.readings:
        raise click.ClickException(
            f"The limits are {MOST_STILL} times for a still tower, {MOST_BUSY} for a busy one,"
            f" and {MOST_TRAY_RATIO} with no reading for the tray."
        )


if __name__ == "__main__":
    main()
