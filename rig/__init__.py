"""Storeyteller: tabletop games run off a real tower and real dice."""

__version__ = "0.1.0"
