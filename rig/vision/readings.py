"""The results of reading one picture."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rig.picture import Array

if TYPE_CHECKING:
    from rig.vision.tower.strip import Strip

SURE_INK = (90, 230, 60)  # Green, in BGR, for drawing a sure reading.
DOUBTFUL_INK = (0, 170, 255)  # Amber, for a doubtful one.


@dataclass(frozen=True)
class Symbol:
    """A logo or other emblem in place of a face's pips."""

    signature: tuple[float, ...]  # A unit vector, much the same wherever this symbol is seen.
    clear: bool  # It is very likely a symbol, on a die that lies flat and in full view.


@dataclass(frozen=True)
class Die:
    value: int
    x: float
    y: float  # With `x`, the centre of the top face, in the picture's pixels.
    width: float
    colour: tuple[int, int, int]  # The body's red, green and blue.
    confidence: float
    sure: bool
    likely: tuple[int, ...]  # The values worth offering in a question, likeliest first.
    symbol: Symbol | None = None  # With one, the value is only a guess and is never sure.
    # From the top face to the bottom one, in die widths. It is evidence, for finding cocked dice.
    lean: tuple[float, float] = field(default=(0, 0), compare=False, repr=False)
    sides: int = 6  # 100 stands for the tens die of a percentile pair.
    other_sides: tuple[int, ...] = ()  # The other shapes that it may be, likeliest first.
    # The look of a doubtful face that lies flat and in full view, as a unit vector.
    signature: tuple[float, ...] = field(default=(), compare=False, repr=False)
    # With a signature: a unit vector that tells this face from the die's others more surely.
    likeness: tuple[float, ...] = field(default=(), compare=False, repr=False)

    @property
    def face(self) -> tuple[int, int]:
        return self.sides, self.value


@dataclass(frozen=True)
class DiceReading:
    dice: tuple[Die, ...]  # The D6s.
    sure: bool  # Every D6 is sure, and nothing else may be one.
    other_dice: tuple[Die, ...] = ()  # The other shapes. Each is placed by its whole body.

    @property
    def values(self) -> list[int]:
        return sorted(die.value for die in self.dice)


@dataclass(frozen=True)
class TowerReading:
    """A tower in one picture. Fields that cannot be seen are None; `sure` covers the rest."""

    standing: bool | None
    storeys: int | None = None
    blocks: int | None = None
    layers: tuple[str, ...] | None = None  # Bottom first, a mark per slot: "101" lacks its middle.
    sure: bool = False
    storeys_sure: bool = False  # True when the height can be trusted even if the blocks cannot.
    outline: tuple[float, float, float, float] | None = None  # Tight x0, y0, x1, y1, in pixels.
    # The rest is evidence, for weighing one reading against others.
    # Storeys x 3, bottom first and on into the air above: the log odds that each slot is filled.
    odds: Array | None = field(default=None, compare=False, repr=False)
    # Likewise, the log odds that a slot's block, if it has one, has been pushed along and left.
    pushed: Array | None = field(default=None, compare=False, repr=False)
    # The same by x and y: where in the picture each slot shows its end.
    ends: Array | None = field(default=None, compare=False, repr=False)
    # Where a later picture can be read with no search, if the camera and the tower have not moved.
    place: "Strip | None" = field(default=None, compare=False, repr=False)
    clear: bool = field(default=False, compare=False)  # Whether the view lets `odds` be trusted.
    heap: bool = field(default=False, compare=False)  # A fall's remains, plain enough for a game.
    hands: bool = field(default=False, compare=False)  # At the tower, or anywhere if none stands.
