"""Train the dice reader's networks: python -m tools.dice.train WORK_FOLDER."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
import torch

from rig.vision.dice import company, faces, finder, marks
from tools.dice.face_batches import face_deliveries, face_losses
from tools.dice.finder_batches import PATCH, finder_deliveries, finder_losses
from tools.dice.inks import Inks
from tools.dice.mark_batches import MarkBatches, mark_losses
from tools.dice.networks import DiceFinder, FaceReader, MarkReader
from tools.dice.pool import Pool
from tools.photographs import load_photographs
from tools.samples import seed_everything
from tools.training import NetworkSpec, TrainingRun, run_options


def _example(side: int) -> torch.Tensor:
    return torch.zeros(2, side, side, 3)


FINDER = NetworkSpec(
    DiceFinder, finder_losses, finder.NETWORK, _example(PATCH)[:1], ["maps"], [1, 2]
)
FACES = NetworkSpec(
    FaceReader, face_losses, faces.NETWORK, _example(faces.CROP), FaceReader.OUTPUTS, [0]
)
PIPPED = replace(FACES, shipped=company.PIPS_ONLY)
MARKS = NetworkSpec(
    MarkReader, mark_losses, marks.NETWORK, _example(marks.CROP), MarkReader.OUTPUTS, [0]
)


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--finder-steps", default=0, help="0 keeps the present one, as for each of these.")
@click.option("--face-steps", default=0)
@click.option("--pipped-steps", default=0)
@click.option("--mark-steps", default=0)
@run_options
def main(
    work: Path,
    finder_steps: int,
    face_steps: int,
    pipped_steps: int,
    mark_steps: int,
    **options: Any,
) -> None:
    run = TrainingRun(**options)
    seed_everything(run.seed)
    inks, photographs = Inks(work / "fonts"), load_photographs(work / "photos")
    pool = partial(Pool, photographs=photographs, inks=inks)
    FINDER.train(lambda rng: finder_deliveries(pool(rng), rng), finder_steps, run)
    FACES.train(lambda rng: face_deliveries(pool(rng), rng), face_steps, run)
    PIPPED.train(lambda rng: face_deliveries(pool(rng, inks=None), rng), pipped_steps, run)
    MARKS.train(lambda rng: MarkBatches(pool(rng), inks).deliveries(rng), mark_steps, run)


if __name__ == "__main__":
    main()
