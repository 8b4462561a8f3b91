"""Measure how many questions teaching a die saves: python -m tools.dice.teaching.

Each die is thrown untaught, and is kept if the reader doubts at least one throw in four. Its faces
are then taught as on the dashboard, and it is thrown again. Questions are answered, as in a game.
"""

import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path

import click
import numpy as np

from rig.die_faces import FACE_VALUES
from rig.picture import Picture
from rig.table.errors import Refused
from rig.table.learning.known_dice import KnownDice
from rig.table.learning.lessons import lesson_from
from rig.table.learning.teaching import Teaching
from rig.watch.events import RolledDie
from rig.watch.tray.lying import LyingDice
from tools.dice.doubted_dice import HardDie, hard_die

SHAPES = (6, 20, 6, 8, 6, 10, 6, 12, 6, 4)
TRIAL_THROWS = 12
DOUBTED = 0.25
TRIES = 3  # How often a face is put down again if the rig cannot learn it as it lies.


def lying(picture: Picture) -> tuple[RolledDie, ...]:
    return LyingDice().see(picture, still=True) or ()


def is_doubted(die: HardDie, rng: np.random.Generator) -> bool:
    """A die that the reader does not even find cannot be taught, so that counts as no doubt."""
    throws = [lying(die.thrown(rng)[1]) for _ in range(TRIAL_THROWS)]
    found = [dice[0] for dice in throws if len(dice) == 1]
    return len(found) > TRIAL_THROWS * (1 - DOUBTED) and sum(
        not d.sure for d in found
    ) >= DOUBTED * len(found)


def teach(die: HardDie, known: KnownDice, rng: np.random.Generator) -> None:
    teaching = Teaching(die.sides, lapses=0)
    for value in FACE_VALUES[die.sides]:
        for _ in range(TRIES):
            teaching.lying = lying(die.thrown(rng, value)[1])
            try:
                teaching.teach(value, known)
                break
            except Refused:
                continue


def play(die: HardDie, known: KnownDice, rng: np.random.Generator, throws: int) -> Counter[str]:
    tally = Counter(throws=throws)
    for _ in range(throws):
        value, picture = die.thrown(rng)
        if len(dice := lying(picture)) != 1:
            tally["not found as one die"] += 1
            continue
        seen, face = dice[0], (die.sides, value)
        for name, read in (("untaught", seen), ("taught", known.read(seen))):
            tally[f"questions {name}"] += not read.sure
            tally[f"sure but wrong {name}"] += read.sure and (read.sides, read.value) != face
        if not known.read(seen).sure and (lesson := lesson_from(seen, face, "answered")):
            known.learn([lesson])
    return tally


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--dice", default=20, show_default=True, help="How many doubted dice to teach.")
@click.option("--throws", default=100, show_default=True, help="Of each, once it is taught.")
def main(seed: int, dice: int, throws: int) -> None:
    total = Counter[str]()
    for number, sides in zip(range(dice), cycle(SHAPES)):
        rng = np.random.default_rng([seed, number])
        while not is_doubted(die := hard_die(rng, sides), rng):
            pass
        with tempfile.TemporaryDirectory() as folder:
            known = KnownDice(Path(folder))
            teach(die, known, rng)
            tally = play(die, known, rng, throws)
        click.echo(f"d{sides}: {dict(tally)}")
        total.update(tally)
    click.echo(f"All: {dict(total)}")


if __name__ == "__main__":
    main()
