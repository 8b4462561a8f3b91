"""Reads a tower, block by block, from one picture."""

from rig.vision.tower.drawing import annotate
from rig.vision.tower.lone_picture import read_tower

__all__ = ["annotate", "read_tower"]
