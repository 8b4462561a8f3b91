"""Measure the dice reader on renders that it was not trained on: python -m tools.dice.evaluate.

These figures set the thresholds behind `sure`. They are no evidence of accuracy on photographs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array, Picture
from rig.sim.render import Camera
from rig.vision.dice import read_dice
from rig.vision.readings import DiceReading, Die
from tools.dice import scenes
from tools.dice.camera_faults import capture
from tools.dice.inks import Inks
from tools.dice.looks import FancyLook, any_die, pipped_die
from tools.dice.scenes import CLEAR, KINDS, OTHER, SYMBOL, UNSEEN
from tools.dice.surfaces import log_uniform, make_surface
from tools.photographs import NO_PHOTOGRAPHS

WIDTH = 512  # pixels
HEIGHT = 384  # pixels


def held_out(
    seed: int, count: int, look: Callable[[Generator], FancyLook] = pipped_die
) -> Iterator[tuple[Picture, Array]]:
    """Yield whole pictures of up to eight dice, with their labels."""
    for number in range(count):
        rng = np.random.default_rng([seed, 3, number])
        slant = rng.uniform(0, 20) if number % 3 else rng.uniform(20, 55)
        scale = log_uniform(rng, 1.5, 4.5)
        camera = Camera.orbit(
            (0, 0, 10),
            azimuth=-90,
            elevation=90 - slant,
            distance=rng.uniform(1, 2) * WIDTH / scale + 100,
            size=(WIDTH, HEIGHT),
            scale=scale,
        )
        looks = [look(rng) for _ in range(rng.integers(9))]
        reach = np.array([WIDTH, HEIGHT]) * 0.33 / scale
        solids, light, _, dice = scenes.draw(rng, camera, looks, reach, slant)
        table = cv2.resize(make_surface(rng, NO_PHOTOGRAPHS), (WIDTH, WIDTH))[:HEIGHT]
        picture = cv2.add(solids, cv2.multiply(light, table, scale=1 / scenes.TABLE_WHITE))
        yield capture(rng, picture, softest=0.4 * scale), dice[dice["value"] > 0]


def tally(cases: Iterable[tuple[DiceReading, Array]]) -> dict[str, Counter[str]]:
    """Count each outcome, for each kind of die and for whole pictures."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for reading, dice in cases:
        spare = list(reading.dice)
        for true in dice:
            kind = "cocked" if true["cocked"] > 1 else KINDS[true["kind"]]
            kind = "partly hidden" if true["hidden"] > CLEAR else kind
            near = [d for d in spare if math.dist((d.x, d.y), true["centre"]) < true["width"] / 2]
            if near:
                spare.remove(near[0])
            if true["hidden"] < UNSEEN:
                places = ((other.x, other.y) for other in reading.other_dice)
                ignored = any(math.dist(at, true["centre"]) < true["width"] / 2 for at in places)
                outcome = _read_as(near[0], true) if near else "ignored" if ignored else "missed"
                counts[f"dice, {kind}"][outcome] += 1
        counts["phantom dice"].update("sure" if die.sure else "doubtful" for die in spare)
        if (dice["hidden"] < CLEAR).all() and (dice["kind"] != SYMBOL).all():
            right = reading.values == sorted(dice["value"][dice["kind"] != OTHER])
            counts["pictures with every top face in view"][_outcome(reading.sure, right)] += 1
    return counts


def _read_as(die: Die, true: Array) -> str:
    if die.symbol:
        return "taken for a symbol"
    return _outcome(die.sure, true["kind"] not in (SYMBOL, OTHER) and die.value == true["value"])


def _outcome(sure: bool, right: bool) -> str:
    return f"{'sure' if sure else 'doubtful'} and {'right' if right else 'wrong'}"


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--pictures", default=600, show_default=True)
@click.option(
    "--fonts",
    type=click.Path(file_okay=False, path_type=Path),
    help="Draw dice of every design, with fonts kept in this folder. Otherwise all have pips.",
)
def main(seed: int, pictures: int, fonts: Path | None) -> None:
    look = partial(any_die, inks=Inks(fonts)) if fonts else pipped_die
    cases = ((read_dice(picture), dice) for picture, dice in held_out(seed, pictures, look))
    for kind, outcomes in sorted(tally(cases).items()):
        listed = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
        click.echo(f"{outcomes.total()} {kind}: {listed}")


if __name__ == "__main__":
    main()
