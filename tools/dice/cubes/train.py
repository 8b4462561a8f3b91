"""Train the check for cubes: python -m tools.dice.cubes.train WORK_FOLDER.

It starts from the shape reader's weights, and leaves the network in WORK_FOLDER.
"""

from pathlib import Path

import click
import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from rig.picture import Array
from rig.vision.dice import cubes, shapes
from rig.vision.dice.crops import crops, pose_axes
from rig.vision.dice.finder import Candidate
from tools.dice.camera_faults import recolouring
from tools.dice.cubes.unusual import KINDS, portrait
from tools.dice.networks import normalised
from tools.dice.shapes.networks import ShapeReader
from tools.dice.shapes.portraits import Portrait, Studio
from tools.dice.shapes.typefaces import Typefaces
from tools.dice.surfaces import log_uniform
from tools.fitting import fit
from tools.photographs import load_photographs
from tools.samples import seed_everything
from tools.training import conv, export, resume

BATCH = 64
FIRST_PORTRAITS = 3000
NEW_PORTRAITS = 6  # for each step


class CubeCheck(nn.Module):
    """The first layers of the shape reader, and the log odds of no cube and of a cube."""

    def __init__(self, reader: ShapeReader) -> None:
        super().__init__()
        self.layers = nn.Sequential(reader.fine, reader.coarse, conv(96, 64, stride=2))
        self.head = nn.Linear(64 * 9, 2)

    def forward(self, pixels: Tensor) -> Tensor:
        return self.head(self.layers(normalised(pixels, 14)[0]).flatten(1)).float()


def _crop(rng: Generator, die: Portrait) -> Array:
    """Aim at the top face. On a die that is no cube, that may be taken for a much smaller die."""
    share = log_uniform(rng, 0.78, 1.1) if die.sides == 6 else log_uniform(rng, 0.42, 1.1)
    width = die.diameter / shapes.DIAMETER * share
    top = next((one.centre for one in die.numerals if one.counts), die.centre)
    x, y = top + rng.normal(0, 0.05 * width, 2)
    pose = pose_axes(rng.uniform(0, 360), rng.random() < 0.5, 1)
    (crop,) = crops(die.picture, [Candidate(x, y, width)], pose[None], cubes.CROP, cubes.SPAN)
    return cv2.transform(crop, recolouring(rng)).clip(0, 255)


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
@click.option("--steps", default=6000, show_default=True)
def main(work: Path, seed: int, steps: int) -> None:
    rng, typefaces = seed_everything(seed), Typefaces(work / "fonts")
    studio = Studio(rng, typefaces, load_photographs(work / "photos"))
    painted: list[Portrait] = []

    def paint(count: int) -> None:
        kinds = rng.choice(list(KINDS), count, p=list(KINDS.values()))
        painted.extend(portrait(rng, studio, typefaces, kind) for kind in kinds)
        if rng.random() < 0.2:
            studio.add_surface()

    def batch() -> tuple[Tensor, Tensor]:
        dice = [painted[n] for n in rng.integers(len(painted), size=BATCH)]
        pixels = np.array([_crop(rng, die) for die in dice])
        return torch.from_numpy(pixels), torch.tensor([int(die.sides == 6) for die in dice])

    def losses() -> dict[str, Tensor]:
        pixels, is_cube = batch()
        return {"cube": nn.functional.cross_entropy(model(pixels), is_cube)}

    def save() -> None:
        export(model, batch()[0], work / cubes.NETWORK.name, ["odds"], [0])

    paint(FIRST_PORTRAITS)
    reader, margins = ShapeReader(), (0, 0, *[(shapes.CROP - cubes.CROP) // 2] * 4)
    resume(reader, shapes.NETWORK, lambda: reader(nn.functional.pad(batch()[0], margins)))
    model = CubeCheck(reader)
    fit(model, losses, steps, 1.5e-3, lambda step: paint(NEW_PORTRAITS), save)


if __name__ == "__main__":
    main()
