"""DieScraper, an action-film roleplaying game by Michael Duxbury."""

from rig.games.diescraper.game import DieScraper

__all__ = ["DieScraper"]
