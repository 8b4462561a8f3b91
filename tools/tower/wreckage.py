"""Training samples for the stump network: what a fall leaves, at any size."""

from functools import partial

import numpy as np
from numpy.random import Generator

from rig.picture import Array
from rig.vision.tower.network_io import PADDING, Part, features
from rig.vision.tower.stump import HEIGHTS
from tools.dice.surfaces import log_uniform
from tools.tower.backdrops import Backdrops, photographed
from tools.tower.batches import pool_deliveries
from tools.tower.crops import cell_labels, placed_at, turned, zoomed_cutout
from tools.tower.examples import Example, endless_examples
from tools.tower.scenes import PIXELS_PER_MM, Falls
from tools.tower.sets import LENGTH

VIEW = 128  # side of a sample, pixels
LENGTHS = (22.0, 62.0)  # of a block, pixels
# Most stumps are near the height that divides a fallen tower from a standing one.
FALLS = Falls(0.94, (0, 0, 1, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6))

endless_falls = partial(endless_examples, falls=FALLS)


def _sample(rng: Generator, example: Example, backdrops: Backdrops) -> tuple[Array, Array, Array]:
    """Return features, which heights the stack reaches, and its share of each cell."""
    length = log_uniform(rng, *LENGTHS)
    zoom = length / (LENGTH * PIXELS_PER_MM)
    linear = turned(rng.normal(0, 0.05)) @ np.diag([rng.choice([-1, 1]), rng.uniform(0.9, 1.12)])
    # A little above the middle of the lowest storeys, to leave room for the blocks on top.
    middle = np.mean([example.foot, *example.anchors[: max(HEIGHTS), 1]], axis=0)
    aim = middle - (0, LENGTH * PIXELS_PER_MM / 3)
    room = VIEW / 2 - length
    placing = placed_at(linear * zoom, aim, VIEW / 2 + rng.uniform(-room, room, 2))
    placed = partial(zoomed_cutout, placing=placing, zoom=zoom, side=VIEW)
    mirrored = None if example.mirrored is None else placed(example.mirrored)
    foot = placing[1] @ [*example.foot, 1]
    picture = backdrops.behind(rng, placed(example.cutout), foot, length, example.colour, mirrored)
    standing = cell_labels(example.parts, placing, (VIEW, VIEW), 2) >= Part.TOP
    shares = standing.reshape([VIEW // PADDING, PADDING // 2] * 2).mean((1, 3))
    reached = len(example.anchors) >= np.array(HEIGHTS)
    return features(photographed(rng, picture)), reached, shares


wreckage_deliveries = partial(pool_deliveries, _sample)
