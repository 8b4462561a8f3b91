"""High-Rise, a microgame for two by Brian Train."""

from rig.games.high_rise.game import HighRise

__all__ = ["HighRise"]
