"""Train the network that judges how many storeys stand among fallen blocks.

python -m tools.tower.train_stump WORK_FOLDER
"""

from functools import partial
from pathlib import Path
from typing import Any

import click
import torch
from torch import Tensor, nn
from torch.nn import functional

from rig.vision.tower.stump import HEIGHTS, MODEL
from tools.photographs import load_photographs
from tools.tower.examples import load_shards
from tools.tower.networks import ResidualBlock
from tools.tower.resnet import HalfResNet, pretrained_run
from tools.tower.wreckage import VIEW, endless_falls, wreckage_deliveries
from tools.training import NetworkSpec, conv, run_options

CELLS_WEIGHT = 4.0


class StumpReader(HalfResNet):
    """Gives each cell the odds that it shows a stack of each height, and sums those odds."""

    def __init__(self) -> None:
        super().__init__(4)
        self.load_pretrained()
        self.head = nn.Sequential(
            conv(128, 128, 2),
            ResidualBlock(conv(128, 128), conv(128, 128)),
            conv(128, 128),
            nn.Conv2d(128, 2 * len(HEIGHTS), 1),
        )
        nn.init.constant_(self.head[-1].bias, -4)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        votes, cells = self.head(self.features(pixels)).float().split(len(HEIGHTS), 1)
        return votes.flatten(2).logsumexp(2), cells


def losses(model: nn.Module, batch: list[Tensor]) -> dict[str, Tensor]:
    """The cells' loss shows the network where the stack is, which one label a picture does not."""
    pixels, reached, shares = batch
    heights, cells = model(pixels)
    loss = functional.binary_cross_entropy_with_logits
    return {
        "heights": loss(heights, reached),
        "cells": CELLS_WEIGHT * loss(cells, reached[..., None, None] * shares[:, None]),
    }


EXAMPLE = torch.zeros(1, VIEW, VIEW, 4)
STUMP = NetworkSpec(StumpReader, losses, MODEL, EXAMPLE, ["heights", "cells"], [0, 1, 2])


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--steps", default=5400, show_default=True)
@click.option("--shards", default=64, show_default=True, help="Of 250 tabletops each.")
@run_options
def main(work: Path, steps: int, shards: int, **options: Any) -> None:
    run = pretrained_run(options)
    pool = load_shards(work / "falls", run.seed, range(shards), endless_falls)
    STUMP.train(partial(wreckage_deliveries, pool, load_photographs(work / "photos")), steps, run)


if __name__ == "__main__":
    main()
