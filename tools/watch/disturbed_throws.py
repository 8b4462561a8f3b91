"""Plays simulated throws among disturbances, and scores the tray's watcher against the truth.

python -m tools.watch.disturbed_throws --throws 1000
python -m tools.watch.disturbed_throws --seed 7 --throws 10 --explain
"""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

import click
import numpy as np

from rig.devices.interfaces import Frame
from rig.sim.random_scene import DICE_COLOURS
from rig.sim.table import SimTable
from rig.sim.truth import TrueRoll
from rig.watch.events import Roll
from rig.watch.tray.watcher import TrayWatcher

FPS = 15
THROWS_A_TABLE = 10
CROWDED = 6  # A tray with this many dice is cleared before the next throw.
EARLIEST_S, LATEST_S = -0.35, 2.0  # When a report counts as a throw's, from its coming to rest.
MOST_ASKED, MOST_DELAY_S = 0.02, 0.3
FAULTS = ("invented", "sure but wrong", "missed")


class Evening:
    """One simulated table, on which every throw comes with a disturbance."""

    def __init__(self, seed: int, throws: int) -> None:
        self._table, self._rng = SimTable(seed, physics=True), np.random.default_rng(seed)
        self._throws, self._night = throws, False
        self.disturbances: list[str] = []  # One for each throw.

    @property
    def truth(self) -> list[TrueRoll]:
        return self._table.truth.rolls

    def frames(self) -> Iterator[Frame]:
        table = self._table
        for _ in range(self._throws):
            self._queue_turn()
            while table.busy:
                if (picture := table.dice_camera.picture()) is not None:
                    yield Frame(picture, table.now)
                table.advance(1 / FPS)

    def _queue_turn(self) -> None:
        table, rng, lying = self._table, self._rng, len(self._table.truth.tray)
        # Each may start before the throw, during it, or as the dice stop.
        after, seconds = rng.uniform(0, 2), rng.uniform(2, 5)
        disturbances: dict[str, Callable[[], object]] = {
            "focus": lambda: table.hunt_focus(rng.uniform(0.8, 1.4), after),
            "shadow": lambda: table.sweep_shadow(seconds, after / 2),
            "moth": lambda: table.fly_moth(seconds, after / 2),
            "night mode": self._switch_mode,
            "lamp": lambda: table.change_light(rng.uniform(0.5, 1.2), move_lamp=True),
            "nudge": lambda: table.nudge_camera("dice"),
            "hand": table.shove_die if lying else table.reach_over_tray,
        }
        name = str(rng.choice(list(disturbances), p=(0.22, 0.22, 0.22, 0.1, 0.08, 0.08, 0.08)))
        self.disturbances.append(name)
        if lying >= CROWDED and name != "hand":
            table.clear_tray()
        disturbances[name]()
        if lying and (lying >= CROWDED) == (name == "hand") and rng.random() < 0.15:
            table.rethrow()
        else:
            dice, colour = rng.choice([1, 1, 1, 2, 2, 3, 5]), rng.choice(list(DICE_COLOURS))
            table.roll(count=int(dice), colour=str(colour) if rng.random() < 0.5 else None)
        table.wait(rng.uniform(0.4, 0.9) + (len(self.disturbances) == self._throws))

    def _switch_mode(self) -> None:
        self._night = not self._night
        self._table.night_mode(self._night, self._rng.uniform(0, 0.5))


@dataclass
class Score:
    verdicts: Counter[tuple[str, str]] = field(default_factory=Counter)  # By disturbance.
    lone: Counter[str] = field(default_factory=Counter)  # The verdicts on throws of one die.
    delays: list[float] = field(default_factory=list)

    def count(self, verdict: str) -> int:
        return sum(n for (_, kind), n in self.verdicts.items() if kind == verdict)

    def add(
        self, truth: Sequence[TrueRoll], disturbances: Sequence[str], rolls: Sequence[Roll]
    ) -> Iterator[str]:
        """Judge one table's rolls, and yield a line for each that is not right and sure.

        Any report that belongs to no throw is invented, even a question or an offer.
        """
        spare = list(rolls)
        for true, disturbance in zip(truth, disturbances, strict=True):
            roll = next((r for r in spare if EARLIEST_S <= r.t - true.t <= LATEST_S), None)
            verdict = "missed"
            if roll:
                spare.remove(roll)
                self.delays.append(roll.t - true.t)
                right = sorted(roll.values) == sorted(true.values)
                verdict = "asked" if not roll.sure else "right" if right else "sure but wrong"
            self.verdicts[disturbance, verdict] += 1
            self.lone[verdict] += len(true.values) == 1
            if verdict != "right":
                told = roll.values if roll else "nothing"
                yield f"{true.t:.1f} s, {disturbance}: {verdict}, {told} for {list(true.values)}"
        for roll in spare:
            nearest = min(range(len(truth)), key=lambda n: abs(truth[n].t - roll.t))
            self.verdicts[disturbances[nearest], "invented"] += 1
            yield f"{roll.t:.1f} s, {disturbances[nearest]}: invented {roll.values}, {roll.sure=}"

    def table(self) -> Iterator[str]:
        kinds = ("right", "asked", *FAULTS)
        for name in sorted({name for name, _ in self.verdicts}):
            yield f"{name}: " + ", ".join(f"{self.verdicts[name, kind]} {kind}" for kind in kinds)
        yield "Lone dice: " + ", ".join(f"{self.lone[kind]} {kind}" for kind in kinds)
        yield "In all: " + ", ".join(f"{self.count(kind)} {kind}" for kind in kinds)
        if self.delays:
            median, late = statistics.median(self.delays), np.quantile(self.delays, 0.95)
            yield f"After rest: median {median:.2f} s, 95th percentile {late:.2f} s"


@click.command(help=__doc__)
@click.option("--throws", default=1000, type=click.IntRange(1))
@click.option("--seed", default=1000, type=click.IntRange(0), help="That of the first table.")
@click.option("--explain", is_flag=True, help="Print the watcher's reasons.")
def main(throws: int, seed: int, explain: bool) -> None:
    def say(t: float, sentence: str) -> None:
        if explain:
            click.echo(f"{t:6.2f} {sentence}")

    score = Score()
    for table_seed, left in zip(count(seed), range(throws, 0, -THROWS_A_TABLE)):
        evening, watcher = Evening(table_seed, min(left, THROWS_A_TABLE)), TrayWatcher(explain=say)
        rolls = [roll for frame in evening.frames() for roll in watcher.see(frame.picture, frame.t)]
        for line in score.add(evening.truth, evening.disturbances, rolls):
            click.echo(f"Seed {table_seed}, {line}")
    click.echo("\n".join(score.table()))
    if (
        any(map(score.count, FAULTS))
        or score.count("asked") > MOST_ASKED * throws
        or statistics.median(score.delays) > MOST_DELAY_S
    ):
        raise click.ClickException(
            f"The targets are none invented, sure but wrong or missed, at most {MOST_ASKED:.0%}"
            f" asked about, and a median of {MOST_DELAY_S} s."
        )


if __name__ == "__main__":
    main()
