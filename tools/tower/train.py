"""Train the tower's two networks from nothing, and put them in the package.

python -m tools.tower.train --work DIR --photos DIR
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from rig.sim.render.arrays import Array
from rig.vision.tower import finder, look
from rig.vision.tower.signals import STRIP_WIDTH, Cell, Row
from tools.dice.surfaces import load_photographs
from tools.tower.backdrops import Backdrops
from tools.tower.crops import strip_sample, view_sample
from tools.tower.examples import Example, load_pool
from tools.tower.networks import Finder, Reader
from tools.training import export, fit, seed_everything

FINDER_STAGES = ((28, 1400, 4e-3), (32, 2000, 3e-3))
READER_STAGES = ((28, 2000, 4e-3), (32, 5000, 3e-3))
"""Shards of renders, steps and learning rate. Each stage goes on from the one before."""
STRIPS, VIEWS = 18, 32
STRIP_HEIGHTS = (112, 112, 128, 160)
"""Of the crops. They vary so that the reader cannot lean on the distance to a crop's edge."""
PART_WEIGHTS = torch.tensor([0.6, 1.5, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2])


def _batch(
    rng: Generator,
    pool: list[Example],
    count: int,
    sample: Callable[[Example], tuple[Array, ...]],
    appeal: Callable[[int], float],
) -> list[Tensor]:
    """`appeal` is the chance of keeping an example that has so many storeys."""
    samples: list[tuple[Array, ...]] = []
    while len(samples) < count:
        example = pool[rng.integers(len(pool))]
        if rng.random() < appeal(len(example.anchors)):
            samples.append(sample(example))
    return [torch.from_numpy(np.stack(arrays)) for arrays in zip(*samples, strict=True)]


def reader_losses(
    model: Reader, rng: Generator, pool: list[Example], backdrops: Backdrops
) -> dict[str, Tensor]:
    sample = partial(strip_sample, rng, backdrops=backdrops, height=int(rng.choice(STRIP_HEIGHTS)))
    # A tall tower holds more to learn from than a short one.
    pixels, parts, targets, weights = _batch(rng, pool, STRIPS, sample, lambda n: (n + 12) / 35)
    rows, seen = (output.float() for output in model(pixels))
    wrong = functional.binary_cross_entropy_with_logits(rows, targets, reduction="none") * weights
    off = functional.smooth_l1_loss(rows, targets, reduction="none", beta=0.3) * weights
    return {
        "inside": 2 * wrong[..., Row.INSIDE].mean(),
        "phase": 2 * off[..., Row.PHASE : Row.HEADING].mean(),
        "heading": 2 * off[..., Row.HEADING : Row.AXIS].mean(),
        "place": off[..., Row.AXIS : Row.LEFT_SLOTS].mean(),
        "slots": 30 * wrong[..., Row.LEFT_SLOTS :].mean(),
        "parts": functional.cross_entropy(seen, parts.long(), PART_WEIGHTS),
    }


def finder_losses(
    model: Finder, rng: Generator, pool: list[Example], backdrops: Backdrops
) -> dict[str, Tensor]:
    sample = partial(view_sample, rng, backdrops=backdrops)
    # Heaps are few in the pool, and the finder must know them as well as it knows towers.
    pixels, targets = _batch(rng, pool, VIEWS, sample, lambda n: 1 if n < 4 else 0.4)
    cells = model(pixels).float()
    wrong = functional.binary_cross_entropy_with_logits(cells, targets, reduction="none")
    off = functional.smooth_l1_loss(cells, targets, reduction="none", beta=0.1)
    on_tower = targets[:, Cell.TOWER] / targets[:, Cell.TOWER].sum().clamp(min=1)
    return {
        "tower": 5 * wrong[:, Cell.TOWER].mean(),
        "others": 10 * wrong[:, Cell.LOOSE : Cell.AXIS].mean(),
        "axis": (off[:, Cell.AXIS] * on_tower).sum(),
        "scale": 2 * (off[:, Cell.SCALE] * on_tower).sum(),
    }


@click.command(help=__doc__)
@click.option(
    "--work",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Where renders (3 GB) and checkpoints are kept.",
)
@click.option(
    "--photos",
    multiple=True,
    type=click.Path(True, file_okay=False, path_type=Path),
    help="A folder of pictures without towers, to use as backdrops.",
)
@click.option("--seed", default=0, show_default=True)
@click.option("--effort", default=1.0, show_default=True, help="Multiplies the renders and steps.")
@click.option(
    "--out",
    default=look.MODEL.parent,
    type=click.Path(True, file_okay=False, path_type=Path),
    help="A folder for the ONNX files, instead of the package.",
)
def main(work: Path, photos: tuple[Path, ...], seed: int, effort: float, out: Path) -> None:
    def train(
        model: Finder | Reader,
        losses: Callable[..., dict[str, Tensor]],
        stages: Sequence[tuple[int, int, float]],
    ) -> None:
        for stage, (shards, steps, rate) in enumerate(stages):
            rng = seed_everything(seed + stage)
            pool = load_pool(work / "pool", seed, range(math.ceil(shards * effort)))
            lesson = partial(losses, model, rng, pool, Backdrops(rng, load_photographs(photos)))
            checkpoint = work / f"{type(model).__name__.lower()}{stage}.pt"
            fit(model, lesson, math.ceil(steps * effort), rate, checkpoint)

    example = torch.zeros(1, max(STRIP_HEIGHTS), STRIP_WIDTH, 4)
    seed_everything(seed)
    seeker = Finder()
    train(seeker, finder_losses, FINDER_STAGES)
    export(seeker, example, out / finder.MODEL.name, ["cells"], [1, 2])
    seed_everything(seed)
    reader = Reader()
    train(reader, reader_losses, READER_STAGES)
    export(reader, example, out / look.MODEL.name, ["rows", "parts"], [0, 1])


if __name__ == "__main__":
    main()
