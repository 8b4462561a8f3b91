"""DieScraper played by strategies, on a model of the tower."""

from rig.games.diescraper.playtest.lab import DieScraperLab

__all__ = ["DieScraperLab"]
