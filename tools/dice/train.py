"""Train the dice reader's networks: python -m tools.dice.train WORK_FOLDER.

With --shards 0 every die has pips, and --face-steps trains the reader that knows only those.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch

from rig.vision.dice import company, faces, finder, marks
from tools.dice.decoys import Decoys
from tools.dice.face_batches import face_losses
from tools.dice.finder_batches import PATCH, finder_losses
from tools.dice.mark_batches import MarkBatches
from tools.dice.networks import DiceFinder, FaceReader, MarkReader
from tools.dice.pool import Pool, cached
from tools.dice.tiles import make_tiles
from tools.training import NetworkSpec, TrainingRun, run_options, seed_everything

FINDER = NetworkSpec(DiceFinder, finder.NETWORK, torch.zeros(1, PATCH, PATCH, 3), ["maps"], [1, 2])
FACES = NetworkSpec(
    FaceReader, faces.NETWORK, torch.zeros(2, faces.CROP, faces.CROP, 3), FaceReader.OUTPUTS, [0]
)
PIPPED = replace(FACES, shipped=company.PIPS_ONLY)
MARKS = NetworkSpec(
    MarkReader, marks.NETWORK, torch.zeros(2, marks.CROP, marks.CROP, 3), MarkReader.OUTPUTS, [0]
)
TILED_DICE = 12000


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--shards", default=8, show_default=True, help="Of 2,000 scenes each.")
@click.option("--awkward", default=0, help="Further shards, of pipped dice that are hard to read.")
@click.option("--finder-steps", default=12000, show_default=True, help="0 keeps the present one.")
@click.option("--face-steps", default=20000, show_default=True, help="0 keeps the present one.")
@click.option("--mark-steps", default=11000, show_default=True, help="0 keeps the present one.")
@run_options
def main(
    work: Path,
    shards: int,
    awkward: int,
    finder_steps: int,
    face_steps: int,
    mark_steps: int,
    **options: Any,
) -> None:
    run = TrainingRun(**options)
    work.mkdir(parents=True, exist_ok=True)
    seed_everything(run.seed)
    pool = Pool(work, run.seed, shards, awkward)
    if finder_steps:
        FINDER.train(lambda model, rng: finder_losses(model, pool, rng), finder_steps, run)
    if face_steps:
        decoys = Decoys(pool)
        spec = FACES if shards else PIPPED
        spec.train(lambda model, rng: face_losses(model, pool, decoys, rng), face_steps, run)
    if mark_steps:
        rng = np.random.default_rng([run.seed, 4])
        file = work / f"tiles-{run.seed}.npy"
        tiles = cached(file, lambda: make_tiles(rng, pool.inks, TILED_DICE))
        MARKS.train(MarkBatches(pool, tiles).losses, mark_steps, run)


if __name__ == "__main__":
    main()
