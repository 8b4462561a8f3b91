"""Times watching a still tower against only decoding its frames, in the same run.

python -m tools.watch.benchmark
python -m tools.watch.benchmark still.mp4 --box 120,40,480,700 --until 20
"""

import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import click
import cv2

from rig.app.console import box_option
from rig.devices.pictures import UnreadableFile
from rig.devices.recordings import video_frames
from rig.picture import Box, Picture
from rig.sim.table import SimTable
from rig.vision.readings import TowerReading
from rig.vision.tower import read_tower
from rig.watch.events import TowerSeen
from rig.watch.tower import TowerWatcher

MOST_RATIO = 1.5
FPS, SECONDS = 15, 30


@dataclass
class Cost:
    """From the first sight of the tower on. Times are CPU seconds."""

    frames: int = 0
    readings: int = 0
    decoding: float = 0.0
    watching: float = 0.0


def film_still_tower(path: Path) -> Box:
    table = SimTable()
    codec = cv2.VideoWriter.fourcc(*"mp4v")
    writer = cv2.VideoWriter(str(path), codec, FPS, table.tower_camera.size)
    for _ in range(FPS * SECONDS):
        table.advance(1 / FPS)
        if (picture := table.tower_camera.picture()) is not None:
            writer.write(picture)
    writer.release()
    return table.tower_box


def measure(video: Path, box: Box | None, until: float) -> Cost:
    cost: Cost | None = None

    def read(picture: Picture, box: Box | None) -> TowerReading:
        if cost:
            cost.readings += 1
        return read_tower(picture, box)

    watcher = TowerWatcher(box, read)
    asked = time.process_time()
    for frame in video_frames(video):
        if frame.t > until:
            break
        decoded = time.process_time()
        events = watcher.see(frame.picture, frame.t)
        if cost:
            cost.frames += 1
            cost.decoding += decoded - asked
            cost.watching += time.process_time() - decoded
        elif any(isinstance(event, TowerSeen) for event in events):
            cost = Cost()
        asked = time.process_time()
    if cost is None or not cost.frames:
        raise click.ClickException(f"{video}: no still tower was seen")
    return cost


@click.command(help=__doc__)
@click.argument("video", required=False, type=Path)
@box_option
@click.option("--until", default=float("inf"), help="The second at which the stillness ends.")
def main(video: Path | None, box: Box | None, until: float) -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        if video is None:
            video = Path(folder) / "still.mp4"
            box = film_still_tower(video)
        try:
            cost = measure(video, box, until)
        except UnreadableFile as cause:
            raise click.ClickException(f"{video}: {cause}") from None
    ratio = (cost.decoding + cost.watching) / cost.decoding
    click.echo(
        f"{cost.frames} frames, {cost.readings} readings: "
        f"decoding {cost.decoding / cost.frames * 1000:.2f} ms, "
        f"watching {cost.watching / cost.frames * 1000:.2f} ms more, "
        f"{ratio:.2f} times decoding alone (at most {MOST_RATIO})"
    )
    if ratio > MOST_RATIO:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
