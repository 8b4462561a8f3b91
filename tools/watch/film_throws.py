"""Films play in the simulated tray, as labelled clips for tools.watch.clips to score.

python -m tools.watch.film_throws FOLDER --seeds 0 20
"""

import json
from collections.abc import Callable
from pathlib import Path

import click
import cv2
import numpy as np

from rig.sim.table import SimTable

FPS = 15
TURNS = 3


def queue_play(table: SimTable, rng: np.random.Generator) -> None:
    """Queue a few throws, each after something that is no roll."""
    decoys: list[Callable[[], object]] = [
        table.reach_over_tray,
        table.clear_tray,
        lambda: table.shove_die(knock_over=rng.random() < 0.5),
        lambda: table.nudge_camera("dice"),
        lambda: table.change_light(rng.uniform(0.6, 1.2), move_lamp=True),
        table.rethrow,
    ]
    for _ in range(TURNS):
        table.wait(rng.uniform(0.4, 0.8))
        decoys[rng.integers(len(decoys))]()
        table.wait(rng.uniform(0.4, 1.5))
        table.roll(count=int(rng.integers(1, 5)))
        table.wait(0.6)
    table.wait(0.8)


def film(seed: int, path: Path) -> dict[str, object]:
    table, rng = SimTable(seed, physics=True), np.random.default_rng(seed)
    table.roll(count=int(rng.integers(1, 5)))
    table.advance(5)
    began, camera = table.now, table.dice_camera
    queue_play(table, rng)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), FPS, camera.size)
    while table.busy:
        if (picture := camera.picture()) is not None:
            writer.write(picture)
        table.advance(1 / FPS)
    writer.release()
    rolls = [{"t": roll.t - began, "values": roll.values} for roll in table.truth.rolls[1:]]
    return {"file": path.name, "rolls": rolls}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seeds", type=(int, int), default=(0, 20), help="From the first, up to the second.")
def main(folder: Path, seeds: tuple[int, int]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "labels.jsonl").open("w") as labels:
        for seed in range(*seeds):
            print(json.dumps(film(seed, folder / f"tray-{seed}.mp4")), file=labels, flush=True)


if __name__ == "__main__":
    main()
