"""Judges how many storeys still stand among fallen blocks.

The strip reader counts seams, and loose blocks hide those of a low stack. This network sees the
whole heap, and was trained on little else.
"""

from pathlib import Path

import numpy as np

from rig.picture import Array, Box, Picture
from rig.vision.network import load_network
from rig.vision.tower.network_io import features
from rig.vision.tower.strip import padded, shrunk

MODEL = Path(__file__).with_name("stump.onnx")

HEIGHTS = (1, 2, 3, 4, 5, 6)  # The network gives the log odds that a stack reaches each of these.
# The blocks' size is unknown, so a region is seen shrunk to each of these areas, in pixels.
SMALL, LARGE = 22_000, 56_000


def odds_of_stack(picture: Picture, region: Box, storeys: int) -> float:
    """Return the log odds that at least so many storeys stand somewhere in the region."""
    part = picture[region.y0 : region.y1, region.x0 : region.x1]
    both = _odds(part, SMALL) + _odds(np.fliplr(part).copy(), LARGE)
    return float(both[HEIGHTS.index(storeys)]) / 2


def _odds(part: Picture, area: int) -> Array:
    view = padded(shrunk(part, min(np.sqrt(area / part[..., 0].size), 1)))
    return np.asarray(load_network(MODEL)(features(view)[None])[0][0])
