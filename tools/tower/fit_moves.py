"""Fits the weights by which a slot is judged to have changed, and tries them on other games.

.venv-train/bin/python -m tools.tower.fit_moves --work DIR --write
"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from rig.picture import Array
from rig.watch.events import ExpectedTower, TowerSeen
from rig.watch.tower.reading.belief import FURTHER, slot_odds
from rig.watch.tower.reading.close_look import no_close_look
from rig.watch.tower.reading.count import Count
from rig.watch.tower.reading.move_score import (
    ACTS,
    CLOSE_SIGNS,
    FITTED,
    PIXEL_SIGNS,
    SIGNS,
    SlotOdds,
    View,
    act_signs,
    far_slots,
    fitted_weights,
)
from rig.watch.tower.reading.towers import slots_of
from tools.tower.still_games import Still, games

FIRST_SEED = 2100
# The games have a poke for every two pulls, to have enough. At a table it is nearer one in seven.
POKE_WEIGHT = 0.3
# Keeps the weights small where the games leave them free, but not an act's own rarity.
RIDGE = np.kron(np.eye(len(ACTS)), np.diag([0.01 if sign == "base" else 1 for sign in SIGNS]))
# Every act changes a slot's pixels, so the acts are held to the same weights for those signs.
SHARED = np.diag([sign in PIXEL_SIGNS for sign in SIGNS])
PENALTY = RIDGE + 1000 * np.kron(np.eye(len(ACTS)) - 1 / len(ACTS), SHARED)


class Choice(NamedTuple):
    signs: Array  # Of each act that there could have been. The first is none.
    made: int
    weight: float
    priors: Array | float = 0


def choices(game: list[Still]) -> Iterator[Choice]:
    before: tuple[Array, SlotOdds] | None = None
    for act, truth, reading, changed, poked, close in game:
        if reading.odds is None or reading.ends is None or not reading.clear:
            before = None
            continue
        now, seen = slots_of(truth), slot_odds(reading)
        if before is None or changed is None:
            before = now, seen
            continue
        filled, last_seen = before
        view = View(seen, True, changed, far_slots(reading.ends), act != "nothing", close)
        signs = act_signs(last_seen, view, len(truth))
        top, on_top = filled.any(1).sum() - 1, np.zeros_like(filled)
        on_top[top : top + 2] = True
        done = np.zeros((len(ACTS), *filled.shape), bool)
        done[:2] = filled & ~now, now & ~filled
        if poked:
            done[2][poked] = True
        possible = np.array([filled, on_top & ~filled, filled])
        rows = np.einsum("ab,aijs->aijbs", np.eye(len(ACTS)), signs)[possible]
        made = int(np.append(not done[possible].any(), done[possible]).argmax())
        rows = np.pad(rows.reshape(len(rows), -1), ((1, 0), (0, 0)))
        yield Choice(rows, made, POKE_WEIGHT if act == "poke" else 1)
        if act in ("pull", "place"):
            # Nothing further was done, though the slots around a move swing with it.
            others = np.append(True, ~np.broadcast_to(done.any(0), done.shape)[possible])
            yield Choice(rows[others], 0, 1, np.append(0, [FURTHER] * (others.sum() - 1)))
        before = now, seen


def fit(examples: list[Choice]) -> Array:
    """Return a row of weights for each act.

    Most storeys get no close look, so the other signs are fitted first, to stand without it.
    """
    close = np.tile([sign in CLOSE_SIGNS for sign in SIGNS], len(ACTS))
    plain = _refitted(examples, np.zeros(len(close)), ~close)
    return _refitted(examples, plain, close).reshape(len(ACTS), -1).round(2)


def _refitted(examples: list[Choice], start: Array, free: Array) -> Array:
    """Fit the free weights of a conditional logit model, by Newton's method."""
    weights = start.copy()
    for _ in range(25):
        slope, curvature = -PENALTY @ weights, PENALTY.copy()
        for signs, made, weight, priors in examples:
            scores = signs @ weights + priors
            chances = np.exp(scores - np.logaddexp.reduce(scores))
            mean = chances @ signs
            slope += weight * (signs[made] - mean)
            curvature += weight * (signs - mean).T * chances @ (signs - mean)
        step = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        weights[free] += step / max(1, np.abs(step).max())
    return weights


def follow(game: list[Still], told: bool) -> Counter[str]:
    """Count each still as the watcher would. With `told`, it knows the blocks at the start."""
    blocks, tally = "".join(game[0].truth).count("1"), Counter[str]()
    count = Count().expecting(ExpectedTower(blocks) if told else None)
    for act, truth, reading, changed, _, close in game:
        count, _ = count.plus(reading, changed, act != "nothing").looked_closely(close).tell(0)
        seen = count.told or TowerSeen(0, standing=False)
        right, sure = seen.layers == truth, seen.sure
        tally["counts"] += 1
        tally["right"] += right
        if not sure:
            tally["asked"] += 1
            count = count.confirmed(truth)
        elif not right:
            tally[f"sure but wrong after a {act}"] += 1
            count = count.confirmed(truth)
    return tally


@click.command(help=__doc__)
@click.option("--work", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--seeds", default=300, help="Fit on this many games.")
@click.option("--held-back", default=100, help="Then try this many more, with a GM who answers.")
@click.option("--write", is_flag=True, help="Replace the weights that the rig uses.")
def main(work: Path, seeds: int, held_back: int, write: bool) -> None:
    played = [games(FIRST_SEED + nth, work) for nth in range(seeds + held_back)]
    rows = fit([one for pair in played[:seeds] for game in pair for one in choices(game)])
    named = dict(zip(ACTS, rows.tolist(), strict=True))
    weights = {move: dict(zip(SIGNS, row, strict=True)) for move, row in named.items()}
    click.echo(text := json.dumps(weights, indent=2))
    if write:
        FITTED.write_text(text + "\n", encoding="utf-8")
        fitted_weights.cache_clear()
    tried = [game for pair in played[seeds:] for game in pair]
    from_afar = [[still._replace(close=no_close_look()) for still in game] for game in tried]
    for name, those, told in (
        ("Not told", tried, False),
        ("Told the blocks", tried, True),
        ("The same with no close looks", from_afar, True),
    ):
        click.echo(f"{name}: {dict(sum((follow(game, told) for game in those), Counter()))}")


if __name__ == "__main__":
    main()
