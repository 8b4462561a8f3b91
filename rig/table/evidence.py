"""Remembers the picture behind each sensor's entry, so that a correction can label it."""

from typing import Any

from rig.games.contract import Command, Game
from rig.table.album import Misreading
from rig.table.record import Played

REMEMBERED = 100


class Evidence:
    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self._pictures: dict[int, bytes] = {}
        self._found: list[Misreading] = []

    def attach(self, entry: int, picture: bytes) -> None:
        self._pictures[entry] = picture
        if len(self._pictures) > REMEMBERED:
            del self._pictures[next(iter(self._pictures))]

    def found(self, misreading: Misreading) -> None:
        self._found.append(misreading)

    def take(self) -> list[Misreading]:
        found, self._found = self._found, []
        return found

    def corrected(self, wrong: Played, replacement: Command | None) -> None:
        """A change of owner, or a fall called an accident, was no misreading."""
        game, picture = self._game, self._pictures.get(wrong.entry.number)
        if picture is None:
            return
        if read := list(game.dice_in(wrong.command)):
            right = list(game.dice_in(replacement)) if replacement else []
            if len(read) == 1 and right != read:
                self.found(Misreading("dice", picture, {"values": read}, {"values": right}))
        elif game.tower:
            true_state = game.apply(wrong.before, replacement) if replacement else wrong.before
            seen, true = game.tower.shape(wrong.after), game.tower.shape(true_state)
            if seen != true:
                self.found(Misreading("tower", picture, seen._asdict(), true._asdict()))
