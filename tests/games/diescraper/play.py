"""A game of DieScraper to arrange and play in a test."""

import pytest

from rig.games.contract import Refused
from rig.games.diescraper import DieScraper
from rig.games.diescraper.edits import SetPool, SetTotal
from rig.games.diescraper.falls import Rebuilt
from rig.games.diescraper.finale import Act, Shift, Strike
from rig.games.diescraper.points import Spend
from rig.games.diescraper.scenes import StartScene
from rig.games.diescraper.setup import Recruit, Setup
from rig.games.diescraper.state import HouseRules
from rig.games.diescraper.stationary import Bank

RULES = DieScraper()


class Game:
    def __init__(self, *names, **house_rules):
        cast = tuple(Recruit(name) for name in names or ("Ana", "Ben"))
        self.state = RULES.start(Setup(cast, rules=HouseRules(**house_rules)))
        self.play(Rebuilt())

    def play(self, *commands):
        for command in commands:
            self.state = RULES.apply(self.state, command)
        return self

    def scene(self, kind, rolls=(), by=0):
        return self.play(StartScene(kind), *(Spend(value, by) for value in rolls))

    def to_finale(self, pool, total=0):
        while self.state.phase == "between":
            self.play(StartScene("stationary"), Bank())
        if total:
            self.play(SetPool(2), Act(0), Shift(-1, self.state.stock.storeys), Strike(1))
            self.play(SetTotal(total))
        return self.play(SetPool(pool))

    def refuses(self, command, reason):
        with pytest.raises(Refused, match=reason):
            self.play(command)
        assert command not in self.legal

    @property
    def legal(self):
        return [move.command for move in RULES.moves(self.state)]

    @property
    def tower(self):
        return f"{self.state.stock.blocks}/{self.state.stock.storeys}"

    @property
    def unused(self):
        return self.state.stock.unused

    @property
    def pool(self):
        return self.state.stock.pool

    @property
    def outcome(self):
        return self.state.scene.outcome

    @property
    def setbacks(self):
        return sum(not setback.resolved for setback in self.state.setbacks)

    def left(self, track):
        return [character.boxes(track).left for character in self.state.characters]

    def warning(self, command):
        return next(move.warning for move in RULES.moves(self.state) if move.command == command)
