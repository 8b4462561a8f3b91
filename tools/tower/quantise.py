"""Make the tower's strip readers quicker, by running their wide layers on whole numbers.

python -m tools.tower.quantise WORK_FOLDER

The first and last layers stay in floating point, because rounding there saves little for its error.
"""

from pathlib import Path

import click

from rig.vision.tower.strip_reading import MIRROR_MODEL, MODEL
from tools.photographs import load_photographs
from tools.quantising import quantise
from tools.samples import seed_everything
from tools.tower.backdrops import Backdrops
from tools.tower.batches import strips
from tools.tower.exact_layers import make_exact
from tools.tower.examples import load_pool

BATCHES = 4
FIRST, FIRST_KEPT = "/fine/fine.1/fine.1.0/Conv", "/cues/cues.0/Conv"


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
def main(work: Path, seed: int) -> None:
    rng = seed_everything(seed)
    backdrops = Backdrops(rng, load_photographs(work / "photos"))
    pool = load_pool(work / "pool", seed, range(2))
    for path in (MODEL, MIRROR_MODEL):
        quantise(path, (strips(rng, pool, backdrops)[0] for _ in range(BATCHES)), FIRST, FIRST_KEPT)
        make_exact(path)


if __name__ == "__main__":
    main()
