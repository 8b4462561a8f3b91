"""Table events: the referee's only input from the real table.

`t` is when the watcher knew of the event, in seconds on the clock that stamped its frames. Pictures
are JPEG bytes, which the layers above store and show but never decode.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

# A watcher is waiting while things move, and blind when its camera is covered, dark or frozen.
CameraState: TypeAlias = Literal["ready", "waiting", "blind"]
# What is wrong with a camera's pictures, whether or not they can still be read.
Trouble: TypeAlias = Literal["", "dark", "blurred", "moved"]

Button: TypeAlias = Literal["first", "second", "third", "done", "undo"]

# Two signatures of equal length are of the same face if `math.dist` between them is less than this.
SAME_FACE = 0.55


@dataclass(frozen=True)
class RolledDie:
    """A die of any shape. It is `sure` only if both its shape and its value are."""

    id: int  # Never reused, even after a restart.
    # From 1 to `sides`, so a d10's 0 is 10. The tens die of a percentile pair shows 0, 10 ... 90.
    # None for a symbol, and for something that landed like a die and could not be read.
    value: int | None
    sure: bool = True
    likely: tuple[int, ...] = ()  # The values of this shape that are worth offering, best first.
    colour: tuple[int, int, int] | None = None
    picture: bytes | None = field(default=None, repr=False)  # A close-up, for asking about the die.
    symbol: tuple[float, ...] = ()  # The signature of a logo, if that is the only doubt about it.
    sides: int = 6  # 4, 6, 8, 10, 12 or 20, or 100 for the tens die of a percentile pair.
    other_sides: tuple[int, ...] = ()  # The other shapes that a doubtful die may be, best first.
    # A unit vector for the look of the top face, at any turn. A doubtful die has one if its face is
    # the only doubt about it: not if it is cocked, partly hidden or perhaps not newly thrown. For a
    # logo it equals `symbol`. Compare colours too, since two sets may share a typeface.
    signature: tuple[float, ...] = field(default=(), repr=False)
    # A unit vector for this face of this very die. It counts only beside a signature.
    likeness: tuple[float, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Roll:
    """The dice that are new in the tray, of every shape."""

    t: float
    dice: tuple[RolledDie, ...]
    lifted: tuple[int, ...] = ()  # The ids of dice that have left the tray since the last roll.
    unwatched: bool = False  # They were not seen to tumble, so they are only offered.

    @property
    def sure(self) -> bool:
        return not self.unwatched and all(die.sure for die in self.dice)

    @property
    def values(self) -> list[int]:
        """Return the values of the D6s that were read."""
        return [die.value for die in self.dice if die.sides == 6 and die.value is not None]


@dataclass(frozen=True)
class Stability:
    """How near a tower is to falling. Storeys and slots are indexes into its layers."""

    pullable: tuple[tuple[int, int], ...]  # The storey and slot of each block that may be pulled.
    pulls_left: int  # The most blocks that could come out before it must fall.
    margin: float  # Block widths from the centre of mass to its support's edge: 1.5 solid, 0 falls.
    weakest: int  # The storey under the joint that has that margin.


@dataclass(frozen=True)
class Move:
    """A block that joined the tower or left it. `storey` and `slot` are indexes into its layers."""

    storey: int
    slot: int
    placed: bool


@dataclass(frozen=True)
class TowerSeen:
    """A steady reading with hands away: sent at first sight, on each change and after a rebuild.

    `storeys` is given only when it can be trusted. `sure` applies to `blocks` and `layers`.
    """

    t: float
    standing: bool
    storeys: int | None = None
    blocks: int | None = None
    layers: tuple[str, ...] | None = None
    sure: bool = False
    picture: bytes | None = field(default=None, repr=False)
    stability: Stability | None = None
    likely_storeys: int | None = None
    # What moved since the last TowerSeen, or None if that is not known. It can be known while a
    # slot elsewhere is unclear, and it is empty when the event only mends the count.
    moved: tuple[Move, ...] | None = None
    likely: tuple[tuple[str, ...], ...] = ()  # When not sure: the layers to offer, likeliest first.
    # Any storeys that have gone were lifted off: the plate felt no fall, and the camera saw none.
    by_hand: bool = False


@dataclass(frozen=True)
class ExpectedTower:
    """What the game tells the watcher: the blocks that should stand, and the moves that are due."""

    blocks: int
    pulls: bool = True
    placings: bool = True
    known: bool = False  # The rules fix `blocks` just now. Otherwise it may lag behind the table.
    whole: int | None = None  # The blocks between turns, if each one that is pulled goes on top.
    counted_later: bool = False  # The rules will fix `blocks` once the due pulls are made.

    @property
    def building(self) -> bool:
        return self.known and self.placings and not self.pulls


@dataclass(frozen=True)
class Hands:
    """Hands reached the tower or left it. Leaving is sent after any TowerSeen that they caused."""

    t: float
    present: bool


@dataclass(frozen=True)
class Collapse:
    """The tower fell. `sure` is false unless a camera confirmed it."""

    t: float
    sure: bool = True
    picture: bytes | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Replay:
    """The pictures around a Collapse, sent a few seconds after it."""

    t: float
    collapse_t: float
    # Seconds from the collapse, and the picture to show until the next.
    frames: tuple[tuple[float, bytes], ...] = field(repr=False)


@dataclass(frozen=True)
class Bump:
    t: float


@dataclass(frozen=True)
class Press:
    t: float
    button: Button


TableEvent: TypeAlias = Roll | TowerSeen | Hands | Collapse | Replay | Bump | Press
