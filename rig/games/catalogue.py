"""The games that the rig can run."""

from typing import Any

from rig.games.contract import Game
from rig.games.diescraper import DieScraper

GAMES: dict[str, Game[Any]] = {game.name: game for game in (DieScraper(),)}
