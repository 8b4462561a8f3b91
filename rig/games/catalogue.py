"""The games that the rig can run."""

from typing import Any

from rig.games.contract import Game
from rig.games.diescraper import DieScraper
from rig.games.diescraper.playtest import DieScraperLab
from rig.games.high_rise import HighRise
from rig.games.high_rise.playtest import HighRiseLab
from rig.games.playtest import Lab

_SHELF: tuple[tuple[Game[Any], Lab], ...] = (
    (DieScraper(), DieScraperLab()),
    (HighRise(), HighRiseLab()),
)

GAMES = {game.name: game for game, _ in _SHELF}
LABS = {game.name: lab for game, lab in _SHELF}
