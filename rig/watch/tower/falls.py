"""Scores the signs of a fall. `python -m tools.watch.fit_falls` fits the weights and thresholds."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rig.picture import Array
from rig.watch.tower.accelerometer import Vibration
from rig.watch.tower.changes.changes import Changes

FITTED = Path(__file__).with_name("falls.json")
FALL_S = 2.0  # From the first lean until the blocks are at rest.
AT_ONCE_S = 0.8  # A hand needs longer than this to come back for more.
COVERED = 0.4  # With this much cover, missing storeys are taken to be hidden and not gone.
FEWEST_LOST = 2  # Storeys. Losing only the top block is a move.
MOST_LOST = 5  # Storeys. An arm can hide any number at once, so more would prove nothing.


class Signs(NamedTuple):
    """The features of the score. Sizes are logarithms or roots, so that no one of them decides."""

    sudden: float  # The most storeys that went at once, a moment ago.
    debris: float  # New things like blocks at rest on the table, less so beside an arm's fingers.
    clatter: float  # The plate felt many impacts.
    quiet: float  # The plate works, and felt no impact.
    cover: float  # The share of the lost storeys that an arm may be hiding. It has no weight.

    @property
    def hidden(self) -> bool:
        return self.cover > COVERED

    def __str__(self) -> str:
        return ", ".join(f"{name} {value:.2f}" for name, value in self._asdict().items())


def most_at_once(gone_t: Array) -> int:
    """Return the most storeys that went together, given when each was last seen."""
    return int((np.abs(gone_t - gone_t[:, None]) <= AT_ONCE_S / 2).sum(1).max(initial=0))


def gather_signs(changes: Changes, left: int, felt: Vibration, t: float) -> Signs:
    """Return the signs at time `t`, supposing that `left` storeys still stand."""
    seen_t = changes.seen_t[left:][changes.missing[left:]]
    recent = seen_t[seen_t > t - FALL_S]
    debris, cover = changes.debris_and_cover(t)
    return Signs(
        sudden=math.log1p(min(most_at_once(recent), MOST_LOST)),
        debris=math.sqrt(min(debris, 1)) * (1 - cover),
        cover=cover,
        clatter=felt == Vibration.CLATTER,
        quiet=felt.quiet,
    )


@dataclass(frozen=True)
class FallScore:
    weights: dict[str, float]
    act: float  # At this score a fall is reported at once.
    ask: float  # At this one it is asked about, when all is still again.

    @staticmethod
    def fitted() -> "FallScore":
        return FallScore(**json.loads(FITTED.read_text(encoding="utf-8")))

    def __call__(self, signs: Signs) -> float:
        return float(sum(weight * getattr(signs, name) for name, weight in self.weights.items()))
