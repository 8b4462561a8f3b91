"""Towers as arrays of filled slots: storeys x 3, bottom first, with empty storeys above the top."""

from typing import TypeAlias

import numpy as np

from rig.picture import Array
from rig.vision.tower.structure import MOST_STOREYS

Layers: TypeAlias = tuple[str, ...]

# In log odds, for each storey that has another above it.
FLOATING = -20.0  # It is empty.
LOPSIDED = -4.0  # It has only a side block.


def slots_of(layers: Layers) -> Array:
    marks = np.array([list(layer) for layer in (*layers, *["000"] * MOST_STOREYS)])
    return np.asarray(marks[:MOST_STOREYS] == "1")


def layers_of(tower: Array) -> Layers:
    return tuple("".join("01"[mark] for mark in row) for row in tower[: height(tower)].tolist())


def count_blocks(layers: Layers) -> int:
    return "".join(layers).count("1")


def height(towers: Array) -> Array:
    left, middle, right = np.moveaxis(towers, -1, 0)
    return np.asarray(((left | middle | right) * np.arange(1, MOST_STOREYS + 1)).max(-1))


def blocks_in(towers: Array) -> Array:
    return np.asarray(towers.sum((-2, -1)))


def odds_of_standing(towers: Array) -> Array:
    """Return how far each tower's shape counts against it, in log odds."""
    left, middle, right = np.moveaxis(towers, -1, 0)
    costs = np.where(left | right, LOPSIDED * (left != right), FLOATING) * ~middle
    return np.asarray((costs * (np.arange(1, MOST_STOREYS + 1) < height(towers)[:, None])).sum(1))
