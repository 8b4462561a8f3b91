"""Make every network but the finder quicker, by running their wide layers on whole numbers.

python -m tools.tower.quantise WORK_FOLDER

A reader's first layers and every last layer stay in floating point, where rounding saves little.
"""

from itertools import islice
from pathlib import Path

import click
import numpy as np

from rig.vision.tower import close_up, stump
from rig.vision.tower.strip_reading import MIRROR_MODEL, MODEL
from tools.photographs import load_photographs
from tools.quantising import quantise
from tools.samples import seed_everything
from tools.tower.backdrops import Backdrops
from tools.tower.batches import strips
from tools.tower.close_ups import close_up_deliveries
from tools.tower.exact_layers import make_exact
from tools.tower.examples import load_pool, load_shards
from tools.tower.pairs import endless_plays
from tools.tower.wreckage import endless_falls, wreckage_deliveries

BATCHES = 4
FIRST, FIRST_KEPT = "/fine/fine.1/fine.1.0/Conv", "/cues/cues.0/Conv"


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
def main(work: Path, seed: int) -> None:
    rng = seed_everything(seed)
    photographs = load_photographs(work / "photos")
    backdrops = Backdrops(rng, photographs)
    pool = load_pool(work / "pool", seed, range(2))
    for path in (MODEL, MIRROR_MODEL):
        quantise(path, (strips(rng, pool, backdrops)[0] for _ in range(BATCHES)), FIRST, FIRST_KEPT)
        make_exact(path)

    plays = load_shards(work / "plays", seed, range(1), endless_plays)
    deliveries = islice(close_up_deliveries(plays, photographs, rng), BATCHES)
    close_ups = np.concatenate([pixels for pixels, _ in deliveries], dtype=np.float32)
    quantise(close_up.MODEL, close_ups[:, None], "/conv1/Conv", "/head/head.2/Flatten")
    make_exact(close_up.MODEL)

    falls = load_shards(work / "falls", seed, range(1), endless_falls)
    deliveries = islice(wreckage_deliveries(falls, photographs, rng), BATCHES)
    heaps = np.concatenate([pixels for pixels, *_ in deliveries], dtype=np.float32)
    quantise(stump.MODEL, heaps[:, None], "/conv1/Conv", "/head/head.3/Conv")
    make_exact(stump.MODEL)


if __name__ == "__main__":
    main()
