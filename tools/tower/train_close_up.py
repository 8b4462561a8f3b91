"""Train the network that tells a pulled block from a pushed one.

python -m tools.tower.train_close_up WORK_FOLDER
"""

from functools import partial
from pathlib import Path
from typing import Any

import click
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from rig.vision.tower.close_up import CHANNELS, HEIGHT, MODEL, WIDTH, SlotState
from tools.photographs import load_photographs
from tools.samples import seed_everything
from tools.tower.close_ups import close_up_deliveries
from tools.tower.examples import load_shards
from tools.tower.pairs import endless_plays
from tools.training import NetworkSpec, TrainingRun, conv, run_options

PRETRAINED = "timm/resnet18.a1_in1k"
STRIDE = 16
# How much red, green and blue each of a picture's features stands for.
FEATURE_COLOURS = torch.tensor([[1, 1, 1], [0.33, 0.33, -0.66], [0.5, -0.5, 0], [0.2, 0.2, 0.2]])


class BasicBlock(nn.Module):
    """A ResNet's block, with the names that the pretrained weights have."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1, _ = conv(inputs, outputs, stride)
        self.conv2, self.bn2, _ = conv(outputs, outputs)
        self.downsample = conv(inputs, outputs, stride, 1)[:2] if stride > 1 else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        change = self.bn2(self.conv2(self.bn1(self.conv1(features)).relu()))
        return (self.downsample(features) + change).relu()


class CloseUpReader(nn.Module):
    """The first half of a pretrained ResNet, and a head that knows where each slot is."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1, _ = conv(CHANNELS, 64, 2, 7)
        self.layer1 = nn.Sequential(BasicBlock(64, 64), BasicBlock(64, 64))
        self.layer2 = nn.Sequential(BasicBlock(64, 128), BasicBlock(128, 128))
        pretrained = _pretrained()
        self.load_state_dict({name: pretrained[name] for name in self.state_dict()})
        self.head = nn.Sequential(
            conv(128, 128, 2),
            conv(128, 32, size=1),
            nn.Flatten(),
            nn.Linear(32 * HEIGHT * WIDTH // STRIDE**2, 128),
            nn.ReLU(),
            nn.Linear(128, 3 * len(SlotState)),
        )

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.bn1(self.conv1(pixels.permute(0, 3, 1, 2))).relu()
        features = self.layer2(self.layer1(functional.max_pool2d(fine, 3, 2, 1)))
        return torch.reshape(self.head(features), (-1, 3, len(SlotState)))


def _pretrained() -> dict[str, Tensor]:
    """Return the ResNet's weights, with first filters that see a close-up and its difference."""
    weights: dict[str, Tensor] = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
    filters = torch.einsum("ocxy,fc->ofxy", weights["conv1.weight"], FEATURE_COLOURS)
    signs = torch.tensor([1, -1]).repeat(len(filters) // 2)[:, None, None, None]
    angles = torch.zeros_like(filters[:, :2])
    return weights | {"conv1.weight": torch.cat([filters, filters * signs, angles], 1)}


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
    run = TrainingRun(**options)
    if run.resume:
        raise click.UsageError("This network always starts from the pretrained ResNet.")
    seed_everything(run.seed)
    pool = load_shards(work / "plays", run.seed, range(shards), endless_plays)
    deliveries = partial(close_up_deliveries, pool, load_photographs(work / "photos"))
    CLOSE_UP.train(deliveries, steps, run)


if __name__ == "__main__":
    main()
