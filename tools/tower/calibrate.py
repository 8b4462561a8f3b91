"""Measure the reader on held-out renders, and tabulate what each margin for `sure` would cost.

python -m tools.tower.calibrate --work DIR
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array, Box, Picture
from rig.vision.readings import TowerReading
from rig.vision.tower import reader
from rig.vision.tower.finder import survey
from rig.vision.tower.lone_picture import REREAD_ALONE, judge_alone
from rig.vision.tower.network_io import Part
from tools.photographs import load_photographs
from tools.tower.backdrops import Backdrops, photographed
from tools.tower.crops import CLEAR
from tools.tower.examples import Example, load_pool
from tools.tower.scenes import PIXELS_PER_MM
from tools.tower.sets import LENGTH

HELD_OUT_SEED = 1_000_003
MARGINS = (0, 1, 1.5, 2, 2.5, 3, 4, 5)


class ScoredReading(NamedTuple):
    truth: list[str]  # the layers, left to right as seen; none for a stump or a heap
    azimuth: float
    handled: bool
    reading: TowerReading
    storey_margin: float
    slot_margin: float

    @property
    def height_right(self) -> bool:
        return (self.reading.storeys or 0) == len(self.truth)

    @property
    def right(self) -> bool:
        return self.height_right and self.reading.layers in (None, tuple(self.truth))


def compose_picture(rng: Generator, example: Example, backdrops: Backdrops) -> tuple[Picture, Box]:
    """Return a whole picture of an example, and a box round it with some headroom."""
    above, below, left, right = rng.integers(10, (300, 40, 60, 60)).tolist()

    def bordered(image: Array) -> Array:
        return cv2.copyMakeBorder(
            image, above, below, left, right, cv2.BORDER_CONSTANT, value=CLEAR
        )

    cutout = bordered(example.cutout)
    mirrored = None if example.mirrored is None else bordered(example.mirrored)
    x, y = example.foot + np.array([left, above])
    picture = backdrops.behind(rng, cutout, y, LENGTH * PIXELS_PER_MM, example.colour, mirrored)
    x0, x1, y1 = np.array([x, x, y]) + rng.uniform((-130, 70, 50), (-70, 130, 90))
    return photographed(rng, picture), Box(round(x0), 0, round(x1), round(y1))


def trials(rng: Generator, pool: list[Example], backdrops: Backdrops) -> Iterator[ScoredReading]:
    for example in pool:
        picture, box = compose_picture(rng, example, backdrops)
        region = reader.region_of(picture, box) or Box(0, 0, *picture.shape[1::-1])
        seen = survey(picture, region)
        look = reader.best_look(picture, seen, REREAD_ALONE)
        reading = judge_alone(look, seen, picture, region)
        layers = [
            "".join("01"[int(slot)] for slot in (slots[::-1] if heading.imag < 0 else slots))
            for slots, heading in zip(example.slots, example.headings, strict=True)
        ]
        sines = np.abs(example.headings.imag) if layers else [0]
        yield ScoredReading(
            layers if len(layers) > reader.STUMP else [],
            float(np.degrees(np.arcsin(np.median(sines))) / 2),
            bool((example.parts == Part.HAND).any()),
            reading,
            look.structure.margin if look else 0,
            float(look.slots[1].min()) if look and reading.layers else 0,
        )


def report(results: list[ScoredReading]) -> None:
    def tally(name: str, hits: list[bool]) -> None:
        click.echo(f"{name}: {sum(hits)}/{len(hits)}")

    towers = [trial for trial in results if trial.truth and not trial.handled]
    corners = [trial for trial in towers if trial.azimuth >= reader.CLEAR_CORNER]
    tally("standing", [trial.reading.standing == bool(trial.truth) for trial in results])
    tally("storeys, no hand in view", [trial.height_right for trial in towers])
    tally("layers, from a corner", [t.reading.layers == tuple(t.truth) for t in corners])
    tally("sure", [trial.reading.sure for trial in results])
    tally("sure but wrong", [not trial.right for trial in results if trial.reading.sure])
    stood = [trial for trial in results if trial.reading.sure and trial.reading.standing]
    tally("sure of a standing tower, but wrong", [not trial.right for trial in stood])
    tally("storeys sure but wrong", [not t.height_right for t in results if t.reading.storeys_sure])
    for margin in MARGINS:
        heights = [not t.height_right for t in towers if t.storey_margin >= margin]
        slots = [not t.right for t in corners if t.height_right and t.slot_margin >= margin]
        click.echo(
            f"margin {margin}: storeys wrong {sum(heights)}/{len(heights)}, "
            f"layers wrong {sum(slots)}/{len(slots)}"
        )


@click.command(help=__doc__)
@click.option("--work", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--shards", default=4, help="Of 250 renders each.")
@click.option("--seed", default=HELD_OUT_SEED)
def main(work: Path, shards: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    pool = load_pool(work / "pool", seed, range(shards))
    report(list(trials(rng, pool, Backdrops(rng, load_photographs(work / "photos")))))


if __name__ == "__main__":
    main()
