"""Reads the top faces of six-sided dice."""

from rig.vision.dice.drawing import annotate
from rig.vision.dice.reader import read_dice

__all__ = ["annotate", "read_dice"]
