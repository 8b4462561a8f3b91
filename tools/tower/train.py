"""Train the tower's networks from nothing: python -m tools.tower.train --work DIR --photos DIR"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

import rig.vision.tower
from rig.sim.render.arrays import Array
from rig.vision.tower.signals import STRIP_WIDTH, Cell, Row
from tools.dice.surfaces import load_photographs
from tools.tower.backdrops import Backdrops
from tools.tower.crops import strip_sample, view_sample
from tools.tower.examples import Example, load_pool
from tools.tower.networks import Finder, Reader
from tools.training import export, fit, seed_everything

MODELS = Path(rig.vision.tower.__file__).parent
STRIPS, VIEWS = 20, 32
STRIP_HEIGHTS = (96, 112, 112, 160)
"""Of the crops. They vary so that the reader cannot lean on the distance to a crop's edge."""


def _batch(
    rng: Generator, pool: list[Example], count: int, sample: Callable[[Example], tuple[Array, ...]]
) -> list[Tensor]:
    samples: list[tuple[Array, ...]] = []
    while len(samples) < count:
        example = pool[rng.integers(len(pool))]
        # A tall tower holds more to learn from than a short one.
        if rng.random() < (len(example.anchors) + 10) / 35:
            samples.append(sample(example))
    return [torch.from_numpy(np.stack(arrays)) for arrays in zip(*samples, strict=True)]


def reader_losses(
    reader: Reader, rng: Generator, pool: list[Example], backdrops: Backdrops
) -> dict[str, Tensor]:
    sample = partial(strip_sample, rng, backdrops=backdrops, height=int(rng.choice(STRIP_HEIGHTS)))
    pixels, parts, targets, weights = _batch(rng, pool, STRIPS, sample)
    rows, seen = (output.float() for output in reader(pixels))
    wrong = functional.binary_cross_entropy_with_logits(rows, targets, reduction="none") * weights
    off = functional.smooth_l1_loss(rows, targets, reduction="none", beta=0.3) * weights
    return {
        "inside": 2 * wrong[..., Row.INSIDE].mean(),
        "phase": 2 * off[..., Row.PHASE : Row.HEADING].mean(),
        "heading": 2 * off[..., Row.HEADING : Row.AXIS].mean(),
        "place": off[..., Row.AXIS : Row.LEFT_SLOTS].mean(),
        "slots": 20 * wrong[..., Row.LEFT_SLOTS :].mean(),
        "parts": functional.cross_entropy(seen, parts.long()),
    }


def finder_losses(
    finder: Finder, rng: Generator, pool: list[Example], backdrops: Backdrops
) -> dict[str, Tensor]:
    pixels, targets = _batch(rng, pool, VIEWS, partial(view_sample, rng, backdrops=backdrops))
    cells = finder(pixels).float()
    wrong = functional.binary_cross_entropy_with_logits(cells, targets, reduction="none")
    off = functional.smooth_l1_loss(cells, targets, reduction="none", beta=0.1)
    on_tower = targets[:, Cell.TOWER] / targets[:, Cell.TOWER].sum().clamp(min=1)
    return {
        "tower": 5 * wrong[:, Cell.TOWER].mean(),
        "others": 5 * wrong[:, Cell.LOOSE : Cell.AXIS].mean(),
        "axis": (off[:, Cell.AXIS] * on_tower).sum(),
        "scale": 2 * (off[:, Cell.SCALE] * on_tower).sum(),
    }
