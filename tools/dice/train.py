"""Train the dice reader from nothing: python -m tools.dice.train WORK_FOLDER."""

from pathlib import Path

import click
import torch

from rig.vision.dice import faces, finder
from tools.dice.decoys import Decoys
from tools.dice.face_lessons import face_losses
from tools.dice.finder_lessons import PATCH, finder_losses
from tools.dice.networks import FaceReader, Finder
from tools.dice.pool import Pool
from tools.training import export, fit, seed_everything

RATE = 4e-3


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--photographs",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    help="A folder of pictures without dice, to use as surfaces.",
)
@click.option("--seed", default=1, show_default=True)
@click.option("--shards", default=5, show_default=True, help="Of 2,000 scenes each.")
@click.option("--finder-steps", default=2000, show_default=True, help="0 keeps the present one.")
@click.option("--face-steps", default=3000, show_default=True, help="0 keeps the present one.")
@click.option("--resume", is_flag=True, help="Start from the weights in the work folder.")
def main(
    work: Path,
    photographs: tuple[Path, ...],
    seed: int,
    shards: int,
    finder_steps: int,
    face_steps: int,
    resume: bool,
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    seed_everything(seed)
    pool = Pool(work, seed, shards, photographs)
    if finder_steps:
        rng = seed_everything(seed + finder_steps)
        seeker, weights = Finder(), work / "finder.pt"
        if resume:
            seeker.load_state_dict(torch.load(weights))
        fit(seeker, lambda: finder_losses(seeker, pool, rng), finder_steps, RATE, weights)
        export(seeker, torch.zeros(1, PATCH, PATCH, 3), finder.NETWORK, ["maps"], [1, 2])
    if face_steps:
        rng = seed_everything(seed + face_steps)
        reader, weights, decoys = FaceReader(), work / "faces.pt", Decoys(pool)
        if resume:
            reader.load_state_dict(torch.load(weights))
        fit(reader, lambda: face_losses(reader, pool, decoys, rng), face_steps, RATE, weights)
        export(
            reader, torch.zeros(2, faces.CROP, faces.CROP, 3), faces.NETWORK, reader.OUTPUTS, [0]
        )


if __name__ == "__main__":
    main()
