"""Plays whole games of Jenga and DieScraper in turn, with pokes, dark blocks and dim light.

python -m tools.watch.whole_games --games 100

The whole rig follows the tower by camera and tilt sensor. Dice are tapped in, and nothing breaks.
"""

from collections import Counter
from collections.abc import Callable

import click
import numpy as np

from rig.app.simulation.soak import PACES
from rig.app.simulation.stepped_rig import temporary_rig
from rig.picture import Picture
from rig.sim.players.diescraper import DieScraperPlayers
from rig.sim.players.group import Group, Narrator, Stuck
from rig.sim.players.jenga import JengaPlayers
from rig.sim.table import Impossible, SimTable
from tools.tower.rooms import Room

POKE_CHANCE = 0.15  # Before each turn of Jenga, and each scene that moves blocks.
DARK_BLOCKS = (0, 0.15, 0.3)  # The share of a set.
DIM_CHANCE = 0.5  # For each game.
MOST_QUESTIONS = 0.01  # For each move.
FAULTS = ("wrong entries", "wrong final states", "missed falls", "invented falls")


class Poking(Group):
    """Players who try blocks and leave them pushed in, and whose GM taps the dice in."""

    moves = pokes = 0  # A move is a turn of Jenga, or one block in DieScraper.

    def maybe_poke(self) -> None:
        if self.sim.pullable and self._sometimes(POKE_CHANCE):
            self.pokes += 1
            self._narrate("A player pokes a block", "players")
            self.sim.poke()
            self.wait(self.rng.uniform(0.3, 2))
            while questions := self.referee["questions"]:
                self.answer_truthfully(questions[0])

    def roll_for_game(self, colour: str | None = None) -> None:
        values = tuple(self.rng.randint(1, 6) for _ in range(self.referee["call"]["count"]))
        self.act("enter-roll", values=values)
        self.audit.settled(values)


class PokingJenga(Poking, JengaPlayers):
    def _move(self) -> None:
        self._next_has_begun = True
        self.maybe_poke()
        self.moves += 1
        super()._move()


class PokingDieScraper(Poking, DieScraperPlayers):
    def _show_dice_colours(self) -> None:
        """There is no camera to show them to."""

    def _move_blocks(self) -> None:
        self.maybe_poke()
        if self.view["phase"] == "moving":
            before = self.sim.truth.blocks
            super()._move_blocks()
            self.moves += abs(self.sim.truth.blocks - before)


def _through(
    lens: Callable[[Picture], Picture], camera: Callable[[], Picture | None]
) -> Callable[[], Picture | None]:
    return lambda: None if (picture := camera()) is None else lens(picture)


def play(seed: int, narrate: Narrator) -> Counter[str]:
    rng, players = np.random.default_rng(seed), (PokingJenga, PokingDieScraper)[seed % 2]
    pace, dark = float(rng.choice(PACES)), float(rng.choice(DARK_BLOCKS))
    sim = SimTable(seed, *players.opening_tower, pace=pace, dark_blocks=dark)
    if rng.random() < DIM_CHANCE:
        dimly = _through(Room.random("dim", rng).lens(rng), sim.tower_camera.picture)
        sim.tower_camera.picture = dimly  # type: ignore[method-assign]

    def stamped(text: str, source: str) -> None:
        narrate(f"Seed {seed}, {sim.now:.1f} s: {text}", source)

    with temporary_rig(sim, seed, ("tower camera", "tilt sensor", "buttons")) as rig:
        group = players(sim, rig, seed, stamped)
        try:
            group.play_game()
        except (Stuck, Impossible) as error:
            group.score.wrong = f"The game could not go on. {error}"
    score = group.score
    if score.wrong:
        stamped(score.wrong, "audit")
    faults = score.misreads, bool(score.wrong), score.missed_collapses, score.invented_collapses
    return Counter(
        games=1,
        moves=group.moves,
        pokes=group.pokes,
        falls=score.collapses,
        questions=score.questions - score.tallies,
        **{"tapped in": score.missed, **dict(zip(FAULTS, faults, strict=True))},
    )


@click.command(help=__doc__)
@click.option("--games", default=100, type=click.IntRange(1))
@click.option("--seed", default=5000, type=click.IntRange(0), help="That of the first game.")
@click.option("--narrate", is_flag=True, help="Print every line, and not only the slips.")
def main(games: int, seed: int, narrate: bool) -> None:
    def say(text: str, source: str) -> None:
        if narrate or source in ("audit", "question"):
            click.echo(text)

    total = Counter[str]()
    for game in range(seed, seed + games):
        total.update(play(game, say))
    click.echo(", ".join(f"{int(count)} {name}" for name, count in total.items()))
    if any(total[name] for name in FAULTS) or total["questions"] > MOST_QUESTIONS * total["moves"]:
        raise click.ClickException(
            f"The targets are no {', no '.join(FAULTS)}, and at most one question in"
            f" {1 / MOST_QUESTIONS:.0f} moves."
        )


if __name__ == "__main__":
    main()
