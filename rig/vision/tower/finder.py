"""Finds where a tower may be in a loose region, at any size."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from rig.picture import Array, Box, Picture
from rig.vision.network import load_network
from rig.vision.tower.network_io import CELL_STRIDE, FINDER_LENGTH, Cell, features
from rig.vision.tower.strip import Strip, padded, shrunk

MODEL = Path(__file__).with_name("finder.onnx")

COARSEST = 48  # The region's shorter side at the coarsest scale, in pixels. Each other doubles it.
MOST_PIXELS = 300_000
MOST_ENLARGEMENT = 1.2
FAINTEST = 0.2  # The chance above which a cell counts as tower.
FEWEST_CELLS = 3
SCALE_SPREAD = 0.6  # Standard deviation, in log block size, of the Gaussian that weights a scale.
PLAIN_TOWER = 1.5  # The weight of a candidate that shows about eight storeys clearly.
SAME_TOWER = 0.4  # Candidates whose axes are nearer than this, in block lengths, are one tower.


@dataclass(frozen=True, eq=False)
class TowerCandidate:
    strip: Strip
    weight: float  # Roughly the area of tower that was seen, in square block lengths.


@dataclass(frozen=True)
class Survey:
    candidates: list[TowerCandidate]  # The likeliest first.
    loose: float
    hands: float  # With `loose`, the shares of the region that hands and loose blocks cover.


def survey(picture: Picture, region: Box) -> Survey:
    candidates: list[TowerCandidate] = []
    covers = []
    for cells, centres, scale in _views(picture, region):
        chances = 1 / (1 + np.exp(-cells[: Cell.AXIS].clip(-20, 20)))
        heaviest = max((candidate.weight for candidate in candidates), default=0)
        candidates += _candidates(cells, chances[Cell.TOWER], centres, scale)
        covers.append((chances > 0.5).mean((1, 2)))
        # Each view costs four times the last, and past a tower's scale shows only smaller things.
        if heaviest > PLAIN_TOWER and all(one.weight <= heaviest for one in candidates):
            break
    distinct: list[TowerCandidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.weight):
        if not any(_same_tower(candidate.strip, other.strip) for other in distinct):
            distinct.append(candidate)
    loose, hands = np.max(covers, 0)[Cell.LOOSE], np.median(covers, 0)[Cell.HAND]
    return Survey(distinct, float(loose), float(hands))


def _views(picture: Picture, region: Box) -> Iterator[tuple[Array, Array, float]]:
    """The finder's cells, their centres in the picture, and the scale, from coarse to fine."""
    part = picture[region.y0 : region.y1, region.x0 : region.x1]
    size = np.array(part.shape[1::-1])
    finest = min(float(np.sqrt(MOST_PIXELS / size.prod())), MOST_ENLARGEMENT)
    coarsest = min(COARSEST / size.min(), finest)
    for doublings in range(int(np.log2(finest / coarsest)) + 1):
        scale = coarsest * 2**doublings
        view = shrunk(part, scale)
        cells = load_network(MODEL)(features(padded(view))[None])[0][0]
        middles = (np.indices(cells.shape[1:])[::-1].transpose(1, 2, 0) + 0.5) * CELL_STRIDE
        yield cells, middles * size / view.shape[1::-1] + region[:2] - 0.5, scale


def _candidates(
    cells: Array, chance: Array, centres: Array, scale: float
) -> Iterator[TowerCandidate]:
    count, blobs = cv2.connectedComponents((chance > FAINTEST).astype(np.uint8), connectivity=4)
    for blob in range(1, count):
        within = blobs == blob
        if within.sum() < FEWEST_CELLS:
            continue
        weights, sizes = chance[within] ** 2, cells[Cell.SCALE][within].clip(-1.5, 1.5)
        lengths = FINDER_LENGTH * np.exp(sizes) / scale
        points = centres[within]
        points[:, 0] += cells[Cell.AXIS][within] * lengths / 2
        rows = (points[:, 1].min(), points[:, 1].max() + CELL_STRIDE / scale / 2)
        area = weights @ (CELL_STRIDE / scale / lengths) ** 2
        trust = np.exp(-((np.average(sizes, 0, weights) / SCALE_SPREAD) ** 2) / 2)
        yield TowerCandidate(Strip.through(points, lengths, weights, rows), float(area * trust))


def _same_tower(strip: Strip, other: Strip) -> bool:
    x, y = (strip.top + strip.bottom) / 2
    beside = x - np.interp(y, [other.top[1], other.bottom[1]], [other.top[0], other.bottom[0]])
    level = other.top[1] <= y <= other.bottom[1]
    alike = abs(np.log(strip.top_length / other.top_length)) < SAME_TOWER
    return bool(level and alike and abs(beside) < SAME_TOWER * other.top_length)
