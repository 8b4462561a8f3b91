"""Make the face readers quicker, by running their wide layers on whole numbers.

python -m tools.dice.quantise WORK_FOLDER

The first and last layers stay in floating point, because rounding there only adds error.
"""

from itertools import islice
from pathlib import Path

import click
import numpy as np

from rig.vision.dice import company, faces
from tools.dice.face_batches import face_deliveries
from tools.dice.inks import Inks
from tools.dice.pool import Pool
from tools.photographs import load_photographs
from tools.quantising import quantise
from tools.samples import seed_everything

BATCHES = 8
FIRST, FIRST_KEPT = "/fine/fine.1/fine.1.0/Conv", "/Sub_2"


@click.command(help=__doc__)
@click.argument("work", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
def main(work: Path, seed: int) -> None:
    rng = seed_everything(seed)
    pool = Pool(rng, load_photographs(work / "photos"), Inks(work / "fonts"))
    deliveries = islice(face_deliveries(pool, rng), BATCHES)
    batches = [crops.astype(np.float32) for crops, *_ in deliveries]
    for path in (faces.NETWORK, company.PIPS_ONLY):
        quantise(path, batches, FIRST, FIRST_KEPT)


if __name__ == "__main__":
    main()
