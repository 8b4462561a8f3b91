"""Train the network that tells a pulled block from a pushed one.

python -m tools.tower.train_close_up WORK_FOLDER
"""

from functools import partial
from pathlib import Path
from typing import Any

import click
import torch
from torch import Tensor, nn
from torch.nn import functional

from rig.vision.tower.close_up import CHANNELS, HEIGHT, MODEL, WIDTH, SlotState
from tools.photographs import load_photographs
from tools.tower.close_ups import close_up_deliveries
from tools.tower.examples import load_shards
from tools.tower.pairs import endless_plays
from tools.tower.resnet import HalfResNet, pretrained_run
from tools.training import NetworkSpec, conv, run_options

STRIDE = 16


class CloseUpReader(HalfResNet):
    """The first half of a pretrained ResNet, and a head that knows where each slot is."""

    def __init__(self) -> None:
        super().__init__(CHANNELS)
        self.load_pretrained(_with_difference)
        self.head = nn.Sequential(
            conv(128, 128, 2),
            conv(128, 32, size=1),
            nn.Flatten(),
            nn.Linear(32 * HEIGHT * WIDTH // STRIDE**2, 128),
            nn.ReLU(),
            nn.Linear(128, 3 * len(SlotState)),
        )

    def forward(self, pixels: Tensor) -> Tensor:
        return torch.reshape(self.head(self.features(pixels)), (-1, 3, len(SlotState)))


def _with_difference(filters: Tensor) -> Tensor:
    """Return first filters that see a close-up, its difference and its angles."""
    signs = torch.tensor([1, -1]).repeat(len(filters) // 2)[:, None, None, None]
    angles = torch.zeros_like(filters[:, :2])
    return torch.cat([filters, filters * signs, angles], 1)


def losses(model: nn.Module, batch: list[Tensor]) -> dict[str, Tensor]:
    pixels, states = batch
    return {"states": functional.cross_entropy(model(pixels).float().mT, states.mT)}


EXAMPLE = torch.zeros(1, HEIGHT, WIDTH, CHANNELS)
CLOSE_UP = NetworkSpec(CloseUpReader, losses, MODEL, EXAMPLE, ["states"], [0])


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--steps", default=10000, show_default=True)
@click.option("--shards", default=28, show_default=True, help="Of 250 towers each.")
@run_options
def main(work: Path, steps: int, shards: int, **options: Any) -> None:
    run = pretrained_run(options)
    pool = load_shards(work / "plays", run.seed, range(shards), endless_plays)
    deliveries = partial(close_up_deliveries, pool, load_photographs(work / "photos"))
    CLOSE_UP.train(deliveries, steps, run)


if __name__ == "__main__":
    main()
