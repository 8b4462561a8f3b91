"""Train the network for likenesses: python -m tools.dice.likeness.train WORK_FOLDER.

It learns to pick the other throw of a face from among the throws of that die's other faces and of
other dice. It leaves the network in WORK_FOLDER.
"""

from pathlib import Path

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from rig.picture import Array
from rig.vision.dice import likeness
from rig.vision.dice.crops import pose_axes
from rig.vision.dice.finder import Candidate
from tools.dice.inks import Inks
from tools.dice.likeness.throws import FACES, THROWS, Throw, throws
from tools.fitting import fit
from tools.samples import seed_everything
from tools.training import conv, export

LENGTH = 48  # of a likeness
DICE = 12  # in a batch
FIRST_DICE = 600
TEMPERATURE = 0.08
REACH = 5  # The last convolution sees this many of the twelve directions.


class LikenessNetwork(nn.Module):
    """Rows are angles. The result is a mean over them, so it hardly changes as the die turns."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            [conv(3, 32, 2, size=4), conv(32, 32), conv(32, 64, 2), conv(64, 64), conv(64, 64)]
        )
        for layer in self.layers:
            layer[0].padding = (0, 1)  # Angles are padded with those from the other end.
        self.wide = nn.Sequential(
            nn.Conv2d(64, 256, (REACH, likeness.RINGS // 4), bias=False),
            nn.BatchNorm2d(256),
            nn.ReLU(inplace=True),
        )
        self.head = nn.Linear(256, LENGTH)

    def forward(self, pixels: Tensor) -> Tensor:
        levels = torch.sqrt(pixels / 255 + 0.01).permute(0, 3, 1, 2)
        levels = levels - levels[..., 3:11].mean((2, 3), keepdim=True)
        contrast = levels[..., 3:11].abs().mean((1, 2, 3), keepdim=True) + 0.01
        features = torch.tanh(levels / (4 * contrast)) * 2
        for layer in self.layers:
            features = layer(_wrapped(features, 1))
        features = self.wide(_wrapped(features, REACH // 2)).mean((2, 3))
        return functional.normalize(self.head(features).float())


def _wrapped(features: Tensor, rows: int) -> Tensor:
    return torch.cat([features[:, :, -rows:], features, features[:, :, :rows]], 2)


def _views(rng: Generator, die: list[list[Throw]]) -> Array:
    """Aim at each throw as loosely as the reader does. A mirror or other colours make a new die."""
    mirrored, channels, views = rng.random() < 0.5, rng.permutation(3), []
    for picture, (x, y, width, _), lean in (throw for face in die for throw in face):
        right, down, growth = rng.normal(0, 0.04 if rng.random() < 0.2 else 0.02, 3)
        top = Candidate(x + right * width, y + down * width, width * np.exp(growth))
        pose = pose_axes(rng.uniform(0, 360), mirrored, 1)
        views.append(likeness.unrolled(picture, top, lean + rng.normal(0, 0.04, 2), pose))
    return np.array(views)[..., channels]


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
@click.option("--steps", default=12000, show_default=True)
@click.option("--minutes", default=60.0, show_default=True, help="Finish in this time at most.")
def main(work: Path, seed: int, steps: int, minutes: float) -> None:
    rng, inks, model = seed_everything(seed), Inks(work / "fonts"), LikenessNetwork()
    dice = [throws(rng, inks) for _ in range(FIRST_DICE)]
    count = DICE * FACES * THROWS
    partners, itself = torch.arange(count) ^ 1, torch.eye(count) * 100

    def batch() -> Tensor:
        chosen = rng.choice(len(dice), DICE, replace=False)
        return torch.from_numpy(np.concatenate([_views(rng, dice[n]) for n in chosen]))

    def losses() -> dict[str, Tensor]:
        vectors = model(batch())
        with torch.autocast("cpu", enabled=False):
            odds = vectors @ vectors.T / TEMPERATURE - itself
        return {"face": functional.cross_entropy(odds, partners)}

    def grow(step: int) -> None:
        if step % 2:
            dice.append(throws(rng, inks))

    def save() -> None:
        export(model, batch(), work / likeness.NETWORK.name, ["likeness"], [0])

    fit(model, losses, steps, 3e-3, grow, save, minutes * 60)


if __name__ == "__main__":
    main()
