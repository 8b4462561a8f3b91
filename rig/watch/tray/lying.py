"""Reads the dice that lie in a still tray, thrown or not, for teaching the rig their faces."""

from rig.die_faces import UNREAD
from rig.picture import Picture
from rig.vision.dice import read_dice
from rig.watch.events import RolledDie


class LyingDice:
    def __init__(self) -> None:
        self._dice: tuple[RolledDie, ...] | None = None

    def see(self, picture: Picture, still: bool) -> tuple[RolledDie, ...] | None:
        """Return None unless the tray is `still`. It is read once each time that it settles."""
        if not still:
            self._dice = None
        elif self._dice is None:
            reading = read_dice(picture, teaching=True)
            self._dice = tuple(
                RolledDie(
                    nth,
                    None if die.symbol or die.value == UNREAD else die.value,
                    die.sure,
                    die.likely,
                    die.colour,
                    sides=die.sides,
                    other_sides=die.other_sides,
                    signature=die.signature,
                    likeness=die.likeness,
                )
                for nth, die in enumerate(reading.dice + reading.other_dice)
            )
        return self._dice
