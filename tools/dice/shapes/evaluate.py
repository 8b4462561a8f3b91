"""Measure the reading of every shape on renders: python -m tools.dice.shapes.evaluate WORK_FOLDER.

Painted dice have typefaces that were not trained on, and many are too faint or blurred to read.
The simulator's sets of seven come from another renderer. These figures set the threshold behind
`sure`. They are no evidence of accuracy on photographs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from rig.picture import Picture
from rig.sim.table import SimTable
from rig.vision.dice import read_dice
from rig.vision.dice.shapes import SIDES
from rig.vision.readings import Die
from tools.dice.shapes.portraits import Portrait, Studio
from tools.dice.shapes.typefaces import HELD_BACK, Typefaces
from tools.photographs import NO_PHOTOGRAPHS

THRESHOLDS = (0.8, 0.9, 0.95, 0.97, 0.99)


def sets_of_seven(seed: int, count: int) -> Iterator[tuple[Picture, list[tuple[int, int]]]]:
    """Yield the simulator's tray with one die of each shape, and each die's sides and value."""
    for number in range(count):
        table = SimTable(seed * 1000 + number)
        values = table.roll(sides=SIDES)
        table.advance(3)
        picture = table.dice_camera.picture()
        assert picture is not None
        yield picture, list(zip(SIDES, values, strict=True))


def read_portrait(portrait: Portrait) -> Die | None:
    """Return what the reader makes of the die in the middle."""
    reading = read_dice(portrait.picture)
    dice = reading.dice + reading.other_dice
    near = (d for d in dice if math.dist((d.x, d.y), portrait.centre) < portrait.diameter * 0.4)
    return next(near, None)


def _outcome(die: Die | None, face: tuple[int, int]) -> str:
    if die is None:
        return "missed"
    if die.face == face:
        return "sure and right" if die.sure else "doubtful and right"
    return (
        "SURE AND WRONG" if die.sure else f"doubtful {'value' if die.sides == face[0] else 'shape'}"
    )


def _echo(name: str, outcomes: Counter[str]) -> None:
    listed = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    click.echo(f"{outcomes.total()} {name}: {listed}")


@click.command(help=__doc__)
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=101, show_default=True)
@click.option("--dice", default=1500, show_default=True, help="How many to paint.")
@click.option("--sets", default=40, show_default=True, help="How many to throw.")
def main(work: Path, seed: int, dice: int, sets: int) -> None:
    rng = np.random.default_rng(seed)
    studio = Studio(rng, Typefaces(work / "fonts", HELD_BACK), NO_PHOTOGRAPHS)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    judged = []
    for _ in range(dice):
        layout, material = studio.any_die()
        portrait, face = studio.portrait(layout, material), (layout.sides, layout.value)
        die, name = read_portrait(portrait), f"painted d{layout.sides}"
        if layout.sides != 4 and not layout.prints[0].text:
            name = "painted pips and symbols"
        elif die and die.sides != 6:
            judged.append((die.confidence, die.face == face))
        counts[name][_outcome(die, face)] += 1
    for picture, faces in sets_of_seven(seed, sets):
        reading = read_dice(picture)
        spare = [*reading.dice, *reading.other_dice]
        for face in faces:
            die = next((die for die in spare if die.sides == face[0]), None)
            spare = [other for other in spare if other is not die]
            counts[f"simulated d{face[0]}"][_outcome(die, face)] += 1
        counts["simulated, of another shape or none"].update(_outcome(d, (0, 0)) for d in spare)
    for name, outcomes in sorted(counts.items()):
        _echo(name, outcomes)
    for threshold in THRESHOLDS:
        above = Counter("right" if right else "wrong" for c, right in judged if c > threshold)
        _echo(f"of {len(judged)} painted dice have a confidence over {threshold}", above)


if __name__ == "__main__":
    main()
