"""Fit and measure the signatures of faces: python -m tools.dice.shapes.signatures WORK_FOLDER.

Each die is thrown several times before one camera. The fit is a linear discriminant analysis of
the numeral reader's features, so it must be made again whenever that network changes.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import click
import numpy as np

from rig.picture import Array
from rig.vision.dice import shapes, signatures
from rig.vision.dice.finder import Candidate
from rig.vision.dice.numerals import read_numeral
from rig.vision.dice.other_dice import CLEAR_TOP
from rig.watch.events import SAME_FACE
from tools.dice.shapes.evaluate import read_portrait
from tools.dice.shapes.portraits import Portrait, Studio
from tools.dice.shapes.typefaces import FONTS, HELD_BACK, Typefaces
from tools.photographs import NO_PHOTOGRAPHS

LENGTH = 32  # of a signature
SHRINKAGE = 0.03  # the share of the mean variance between throws that is added to each feature's


def throws(work: Path, held_back: bool, dice: int, faces: int) -> Iterator[list[list[Portrait]]]:
    """Yield, for each die, three throws of each of some faces."""
    typefaces = Typefaces(work / "fonts", HELD_BACK if held_back else FONTS)
    studio = Studio(np.random.default_rng(201 + held_back), typefaces, NO_PHOTOGRAPHS)
    for _ in range(dice):
        yield studio.throws(*studio.any_die(), faces, 3)


def _features(portrait: Portrait) -> Array | None:
    place = Candidate(portrait.centre[0], portrait.centre[1], portrait.diameter)
    (body,) = shapes.read_bodies(portrait.picture, [place], shapes.RETRY_POSES)
    clear = body.spots[0].chance > CLEAR_TOP or portrait.sides == 4
    return read_numeral(portrait.picture, body.spots[0]).features if clear else None


def _fit(work: Path, dice: int) -> None:
    within, means = [], []
    for die in throws(work, False, dice, 2):
        for face in die:
            if len(seen := [one for one in map(_features, face) if one is not None]) > 1:
                means.append(np.mean(seen, 0))
                within += list(seen - means[-1])
    noise = np.cov(np.transpose(within))
    noise += np.eye(len(noise)) * np.trace(noise) / len(noise) * SHRINKAGE
    whitening = np.linalg.inv(np.linalg.cholesky(noise)).T
    directions = np.linalg.eigh(np.cov((means @ whitening).T))[1][:, -LENGTH:]
    projection = whitening @ directions
    offset = -np.mean(means, 0) @ projection
    np.save(signatures.PROJECTION, np.vstack([projection, offset]).astype(np.float32))


def _measure(work: Path, dice: int) -> None:
    """Compare the signatures that the whole reader gives, which only doubtful dice have."""
    seen = [
        (number, face, die.sides, die.signature)
        for number, faces in enumerate(throws(work, True, dice, 4))
        for face, portraits in enumerate(faces)
        for die in map(read_portrait, portraits)
        if die and die.signature
    ]
    apart = defaultdict(list)
    for one, other in combinations(seen, 2):
        if one[2] == other[2] and len(one[3]) == len(other[3]):
            same = "one face" if one[1] == other[1] else "two faces of a die"
            pair = same if one[0] == other[0] else "two dice"
            apart["D6s" if one[2] == 6 else "others", pair].append(math.dist(one[3], other[3]))
    for (shape, pair), distances in sorted(apart.items()):
        limits = sorted({0.3, 0.4, 0.5, 0.6, 0.7, SAME_FACE})
        near = ", ".join(f"{np.less(distances, limit).sum()} under {limit}" for limit in limits)
        click.echo(f"{shape}, {pair}: of {len(distances)} pairs, {near}")


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--fit", default=0, help="Fit to this many dice first. 0 keeps the present fit.")
@click.option("--dice", default=200, show_default=True, help="How many to measure on.")
def main(work: Path, fit: int, dice: int) -> None:
    if fit:
        _fit(work, fit)
    _measure(work, dice)


if __name__ == "__main__":
    main()
