"""Measure the check for cubes on renders: python -m tools.dice.cubes.evaluate WORK_FOLDER.

For each kind of die, it counts those that would be sure D6s with no check, and those that pass at
each threshold. The typefaces were not trained on.
"""

from pathlib import Path
from unittest.mock import patch

import click
import numpy as np

from rig.vision.dice import reader
from rig.vision.dice.cubes import cube_chance
from rig.vision.dice.finder import Candidate
from tools.dice.cubes.unusual import KINDS, portrait
from tools.dice.shapes.evaluate import read_portrait
from tools.dice.shapes.portraits import Studio
from tools.dice.shapes.typefaces import HELD_BACK, Typefaces
from tools.photographs import NO_PHOTOGRAPHS

THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95)


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=101, show_default=True)
@click.option("--dice", default=1000, show_default=True, help="How many of each kind to paint.")
def main(work: Path, seed: int, dice: int) -> None:
    rng, typefaces = np.random.default_rng(seed), Typefaces(work / "fonts", HELD_BACK)
    studio = Studio(rng, typefaces, NO_PHOTOGRAPHS)
    for kind in KINDS:
        chances = []
        for _ in range(dice):
            painted = portrait(rng, studio, typefaces, kind)
            with patch.object(reader, "SURE_CUBE", -1):
                die = read_portrait(painted)
            if die and die.sure and die.sides == 6:
                chances.append(cube_chance(painted.picture, Candidate(die.x, die.y, die.width)))
        passed = ", ".join(f"{np.greater(chances, bar).sum()} over {bar}" for bar in THRESHOLDS)
        click.echo(f"{kind}: {len(chances)} of {dice} would be sure D6s: {passed}")


if __name__ == "__main__":
    main()
