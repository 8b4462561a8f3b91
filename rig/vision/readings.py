"""What the readers say about one picture."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Die:
    value: int
    x: float
    y: float
    """The centre of the top face, in the picture's pixels."""
    width: float
    colour: tuple[int, int, int]
    """The body's red, green and blue."""
    confidence: float
    sure: bool
    likely: tuple[int, ...]
    """The values worth offering in a question, likeliest first."""


@dataclass(frozen=True)
class DiceReading:
    dice: tuple[Die, ...]
    sure: bool

    @property
    def values(self) -> list[int]:
        return sorted(die.value for die in self.dice)


@dataclass(frozen=True)
class TowerReading:
    """What cannot be seen is None, and `sure` vouches for the rest."""

    standing: bool | None
    storeys: int | None = None
    blocks: int | None = None
    layers: tuple[str, ...] | None = None
    """Bottom first, one mark per slot: "101" lacks its middle block."""
    sure: bool = False
    storeys_sure: bool = False
    """True when the height can be trusted even if the blocks cannot."""
    outline: tuple[float, float, float, float] | None = None
    """The tower's tight bounds in the picture: x0, y0, x1, y1."""
    clarity: tuple[tuple[float, ...], ...] | None = None
    """For each slot of `layers`, 1 or more if it is plain. None if the view cannot be trusted."""
