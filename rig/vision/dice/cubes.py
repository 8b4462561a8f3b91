"""Checks that a die with a numeral on top is a cube.

The other networks choose among the usual shapes, so they may be sure of a D6 when they see a
barrel or one face of an ornate d12.
"""

from pathlib import Path

import numpy as np

from rig.picture import Picture
from rig.vision.dice.crops import crops, pose_axes
from rig.vision.dice.finder import Candidate
from rig.vision.network import load_network, softmax

NETWORK = Path(__file__).with_name("cubes.onnx")

CROP = 48  # A crop's side, in pixels.
SPAN = 2.4  # A crop's side, in widths of the top face.
POSES = np.array([pose_axes(0, False, 1), pose_axes(0, True, 1)])


def cube_chance(picture: Picture, top: Candidate) -> float:
    """Return the chance that a face is the whole top of a cube."""
    (odds,) = load_network(NETWORK)(crops(picture, [top], POSES, CROP, SPAN))
    return float(softmax(odds.mean(0))[1])
