"""Measure how well a symbol is known again: python -m tools.dice.evaluate_symbols FONTS_FOLDER.

No signature was trained on these symbols. Each is thrown several times under random cameras and
light. All are on dice of one colour, so that only the signature can tell them apart.
"""

import math
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import click
import numpy as np

from rig.sim import render as sim
from rig.vision.dice import read_dice
from rig.watch.events import SAME_FACE
from tools.dice.camera_faults import capture
from tools.dice.inks import Inks
from tools.dice.surfaces import log_uniform
from tools.dice.tiles import HELD_OUT

THROWS = 4  # of each symbol
LOOK = sim.DieLook(body=(190, 90, 30), pips=(240, 240, 240))


def signatures(inks: Inks, seed: int) -> list[tuple[int, tuple[float, ...]]]:
    """Each symbol's number and its signature, for every throw in which it is clear."""
    rng, found = np.random.default_rng([seed, 5]), []
    felt = sim.Ground(sim.textures.felt(rng, (128, 128), (60, 110, 40)), span=100)
    for number in range(0, len(inks.symbols), HELD_OUT):
        look = replace(LOOK, inks={6: inks.symbol(rng, number)})
        for _ in range(THROWS):
            camera = sim.Camera.orbit(
                (0, 0, 12),
                azimuth=rng.uniform(0, 360),
                elevation=rng.uniform(60, 90),
                distance=400,
                size=(128, 128),
                scale=log_uniform(rng, 2, 4),
            )
            scene = sim.Scene(
                [sim.die(look, 6)], felt, [sim.Light(*rng.uniform((0, 30), (360, 70)))]
            )
            dice = read_dice(capture(rng, sim.render(scene, camera, 1.5).picture)).dice
            found += [(number, d.symbol.signature) for d in dice if d.symbol and d.symbol.clear]
    return found


@click.command(help=__doc__)
@click.argument("fonts", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=1, show_default=True)
def main(fonts: Path, seed: int) -> None:
    inks = Inks(fonts)
    found = signatures(inks, seed)
    click.echo(f"{len(found)} of {len(inks.symbols[::HELD_OUT]) * THROWS} throws are clear symbols")
    pairs = Counter(
        (one[0] == other[0], math.dist(one[1], other[1]) < SAME_FACE)
        for one, other in combinations(found, 2)
    )
    for same, name in ((True, "one symbol"), (False, "different symbols")):
        total = pairs[same, True] + pairs[same, False]
        click.echo(f"{pairs[same, True]} of {total} pairs of {name} match")


if __name__ == "__main__":
    main()
