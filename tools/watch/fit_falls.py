"""Fits the fall score's weights and thresholds on simulated episodes, and tries them on others.

python -m tools.watch.fit_falls --write
"""

import json
import math
import statistics
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

import click
import numpy as np

from rig.picture import Array
from rig.vision.tower.reader import read_in_game
from rig.watch.events import Collapse
from rig.watch.playback import frame_calls, play, tilt_calls
from rig.watch.tower.falls import FITTED, FallScore, Signs
from rig.watch.tower.reading.counter import ReadTower
from rig.watch.tower.watcher import TowerWatcher
from tools.watch.episodes import Episode, film

LANDED_S = 0.3  # From this long after the first impact, a fall should be plain.
LATEST_S = 1.5  # A later report is a miss.
RIDGE = 0.003  # Keeps the weights small where the episodes leave them free.
ROUNDS = 4  # Of fitting, and choosing each episode's moment again.
MARGIN = 0.25  # In log odds: how far a threshold lies above its highest decoy.


@dataclass(frozen=True)
class Recorder(FallScore):
    """A score that is neither under a threshold nor over it: it always reads, and never acts."""

    signs: list[Signs] = field(default_factory=list)

    def __call__(self, signs: Signs) -> float:
        self.signs.append(signs)
        return math.nan


def watch(episode: Episode, watcher: TowerWatcher, tilt: bool) -> list[Collapse]:
    felt = tilt_calls(watcher, episode.tilt) if tilt else ()
    events = play(felt, frame_calls(watcher, episode.frames))
    return [event for event in events if isinstance(event, Collapse)]


def examples(episode: Episode, read: ReadTower = read_in_game) -> list[Signs]:
    """Return the signs that the reader confirmed: of a fall, only those once it had landed."""
    recorder, found = Recorder({}, act=0, ask=0), []
    landed_t = -math.inf if episode.impact_t is None else episode.impact_t + LANDED_S
    last_t = math.inf if episode.impact_t is None else episode.impact_t + LATEST_S

    def note(t: float, why: str) -> None:
        if why.startswith("fall score") and landed_t <= t <= last_t:
            found.append(recorder.signs[-1])

    watch(episode, TowerWatcher(episode.box, read, note, recorder), tilt=True)
    return found


def fit(falls: list[list[Signs]], others: list[list[Signs]]) -> FallScore:
    """Fit to each episode's highest-scoring moment, with and without its plate."""
    episodes = [
        (np.array([[*seen._replace(**deaf)[:-1], 1] for seen in signs], float), fell)
        for fell, group in ((1, falls), (0, others))
        for signs in filter(None, group)
        for deaf in ({}, {"clatter": 0, "quiet": 0})
    ]
    moments = np.array([signs.mean(0) for signs, _ in episodes])
    for _ in range(ROUNDS):
        weights = logistic_regression(moments, np.array([fell for _, fell in episodes])).round(2)
        moments = np.array([signs[(signs @ weights).argmax()] for signs, _ in episodes])
    score = FallScore(dict(zip(Signs._fields[:-1], weights[:-1].tolist(), strict=True)), 0, 0)
    decoys = [max(seen, seen._replace(quiet=0), key=score) for signs in others for seen in signs]
    # A question waits until storeys are known to be gone, so an arm in front cannot bring one.
    in_view = [seen for seen in decoys if not seen.hidden]
    act, ask = (round(max(map(score, group)) + MARGIN, 2) for group in (decoys, in_view))
    return FallScore(score.weights, act, ask)


def logistic_regression(x: Array, y: Array) -> Array:
    weights: Array = np.zeros(x.shape[1])
    ridge = RIDGE * len(x) * np.diag(x.var(0))
    for _ in range(30):
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = x.T * (chance * (1 - chance)) @ x + ridge
        weights += np.linalg.solve(curvature, x.T @ (y - chance) - ridge @ weights)
    return weights


def try_out(score: FallScore, episodes: Iterable[Episode], read: ReadTower = read_in_game) -> None:
    outcomes: dict[bool, list[tuple[str, float]]] = {False: [], True: []}
    for episode in episodes:
        for tilt, results in outcomes.items():
            found = watch(episode, TowerWatcher(episode.box, read, score=score), tilt)
            delay = found[0].t - (episode.impact_t or 0) if found else math.inf
            if episode.impact_t is None:
                outcome = "left alone" if not found else "invented" if found[0].sure else "queried"
            else:
                outcome = "missed" if delay > LATEST_S else "found" if found[0].sure else "asked"
            results.append((outcome, delay))
            if outcome not in ("found", "left alone"):
                click.echo(f"  {episode.name}, {'with' if tilt else 'no'} plate: {outcome}")
    for tilt, results in outcomes.items():
        counts = Counter(outcome for outcome, _ in results)
        delay = statistics.median([s for outcome, s in results if outcome == "found"] or [math.nan])
        click.echo(f"{'With the plate' if tilt else 'Camera alone'}: {dict(counts)}, {delay:.2f} s")


@click.command(help=__doc__)
@click.option("--seeds", default=96, help="Fit on seeds from 0 up to this.")
@click.option("--held-back", default=36, help="Then try this many further seeds.")
@click.option("--write", is_flag=True, help="Replace the score that the rig uses.")
def main(seeds: int, held_back: int, write: bool) -> None:
    found: dict[bool, list[list[Signs]]] = {True: [], False: []}
    for episode in map(film, range(seeds)):
        found[episode.impact_t is not None].append(examples(episode))
    score = fit(found[True], found[False])
    click.echo(text := json.dumps(asdict(score), indent=2))
    if write:
        FITTED.write_text(text + "\n", encoding="utf-8")
    try_out(score, map(film, range(seeds, seeds + held_back)))


if __name__ == "__main__":
    main()
