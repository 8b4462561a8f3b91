"""Finds the tower in a camera's whole picture, which way is up, and the region to watch."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from rig.picture import Picture
from rig.vision.advice import TALLEST_STOREYS
from rig.vision.readings import TowerReading
from rig.vision.tower.finder import survey
from rig.vision.tower.reader import best_look, is_confirmed, judge, region_of

Rotation: TypeAlias = Literal[0, 90, 180, 270]  # Degrees clockwise.
Region: TypeAlias = tuple[float, float, float, float]  # Left, top, right and bottom, as shares.

ROTATIONS: tuple[Rotation, ...] = (0, 90, 180, 270)
FEWEST_STOREYS = 4
USUAL_FAVOUR = 1.02
SURE_FAVOUR = 1.05
# The room around the tower, in its own widths. The watcher looks this far for hands and for blocks
# that have fallen.
BESIDE, BELOW, ABOVE = 1.6, 0.8, 0.5


@dataclass(frozen=True)
class FoundTower:
    rotation: Rotation  # The turn that makes the picture upright.
    size: tuple[int, int]  # The turned picture's width and height.
    reading: TowerReading  # Of the turned picture.
    outline: tuple[float, float, float, float]
    score: float  # How like an upright tower it is.


def find_tower(picture: Picture, usual: Rotation = 0) -> FoundTower | None:
    """Read the picture each way up, and return the most tower-like. A near tie goes to `usual`."""
    found = filter(None, (_read_turned(picture, rotation) for rotation in ROTATIONS))
    return max(
        found, key=lambda t: t.score * (USUAL_FAVOUR if t.rotation == usual else 1), default=None
    )


def tower_region(tower: FoundTower) -> Region:
    """Return a region with room for the tallest tower, for hands, and for a fall."""
    x0, y0, x1, y1 = tower.outline
    wide, tallest = x1 - x0, (y1 - y0) * max(TALLEST_STOREYS / (tower.reading.storeys or 1), 1)
    edges = x0 - BESIDE * wide, y1 - tallest - ABOVE * wide, x1 + BESIDE * wide, y1 + BELOW * wide
    return as_region(edges, *tower.size)


def as_region(edges: tuple[float, float, float, float], width: int, height: int) -> Region:
    """Return edges in pixels as shares of a picture, cut to fit it."""
    left, top, right, bottom = np.divide(edges, (width, height) * 2).clip(0, 1).round(3).tolist()
    return left, top, right, bottom


def _read_turned(picture: Picture, rotation: Rotation) -> FoundTower | None:
    turned = np.ascontiguousarray(np.rot90(picture, -rotation // 90))
    if (whole := region_of(turned, None)) is None:
        return None
    seen = survey(turned, whole)
    look = best_look(turned, seen)
    reading = judge(look, seen, turned)
    if not (look and reading.outline and reading.storeys and reading.storeys >= FEWEST_STOREYS):
        return None
    if not is_confirmed(look):
        return None  # The grain of a table can read as a faint tower.
    size = turned.shape[1], turned.shape[0]
    # Upside down, a tower still reads well and may gain a storey, so the score is for each storey.
    score = float(look.structure.scores.max()) / reading.storeys
    score *= SURE_FAVOUR if reading.sure else 1
    return FoundTower(rotation, size, reading, reading.outline, score)
