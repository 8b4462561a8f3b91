"""What the referee asks of a game that is played on the tower."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeAlias

from rig.games.contract.values import Command, StateT, Value

# A tower, bottom first. "101" is a storey with no middle block.
Layers: TypeAlias = tuple[str, ...]


class Shape(NamedTuple):
    blocks: int
    storeys: int


def shape_of(layers: Layers) -> Shape:
    return Shape("".join(layers).count("1"), len(layers))


class BlockMove(Value, frozen=True):
    """A block that left the tower or joined it. `storey` and `slot` are indexes into its layers."""

    storey: int
    slot: int
    placed: bool


@dataclass(frozen=True)
class Sighting:
    """The commands to apply when the camera sees a shape: at once, and after it has stood."""

    now: Command | None = None
    after_standing: Command | None = None
    stand_seconds: float = 0


@dataclass(frozen=True)
class Timer:
    """A command that is played after a wait, with or without a camera."""

    command: Command
    seconds: float
    key: str = ""  # The wait starts again when this changes.


class Expected(Value, frozen=True):
    """How many blocks the real tower should have, and which moves play allows next."""

    blocks: int
    pulls: bool
    placings: bool
    known: bool = False  # The rules fix `blocks` just now, as for a build or after a whole turn.
    whole: int | None = None  # The blocks between turns, if each one that is pulled goes on top.
    counted_later: bool = False  # The rules will fix `blocks` once the due pulls are made.


TowerStage: TypeAlias = Literal["standing", "moving", "down", "rebuilding"]


class TowerRules(ABC, Generic[StateT]):
    """The part of a game that is played on the tower.

    A game follows the tower by its shape, with `seen`, or block by block, with `moved`.
    """

    # A fall this soon after a command that vouches for the tower puts this question to the GM.
    late_fall_seconds: float = 10
    late_fall_question = "The tower fell just after the move ended. Does the fall belong to it?"

    def word_late_fall(self, stood: StateT, fallen: StateT) -> str:
        """Return that question, given the states before that command and after the fall."""
        return self.late_fall_question

    @abstractmethod
    def shape(self, state: StateT) -> Shape:
        """Return the tower's shape in the game, or the shape to rebuild it in."""

    @abstractmethod
    def stage(self, state: StateT) -> TowerStage: ...

    @abstractmethod
    def fall(self, state: StateT) -> Command | None:
        """Return the command for a fall, or None if a fall changes nothing now."""

    @abstractmethod
    def adopt(self, shape: Shape) -> Command:
        """Return the command that sets the game's tower to this shape."""

    def is_fall(self, before: StateT, command: Command) -> bool:
        return command == self.fall(before)

    def is_accident(self, state: StateT) -> bool:
        """Whether the tower that is down in this state fell at no cost to anyone."""
        return False

    def in_use(self, opening: StateT) -> bool:
        """Whether a game that opens in this state has a tower at all."""
        return True

    def era(self, state: StateT) -> str:
        """Return a key. Changes to the real tower are measured from when the key last changed."""
        return ""

    def expects(self, state: StateT) -> Expected:
        stage = self.stage(state)
        moving, building = stage == "moving", stage == "rebuilding"
        return Expected(self.shape(state).blocks, moving, moving or building, known=building)

    def explains(self, state: StateT, moves: Sequence[BlockMove], layers: Layers) -> bool:
        """Whether play could have moved these blocks. If not, the GM is asked what happened."""
        return True

    def is_ahead(self, state: StateT, layers: Layers) -> bool:
        """Whether a move was tapped in that a tower with these layers does not show yet."""
        return False

    def seen(self, state: StateT, shape: Shape) -> Sighting:
        return Sighting()

    def moved(self, state: StateT, moves: Sequence[BlockMove], layers: Layers) -> list[Command]:
        """Return the commands, in order, for blocks that moved and left the tower as `layers`."""
        return []

    def rebuilt(self, state: StateT, layers: Layers) -> Command | None:
        """Return the command that ends a rebuild, if these layers are what the game wants."""
        rebuilding = self.stage(state) == "rebuilding"
        return self.seen(state, shape_of(layers)).now if rebuilding else None

    def touched(self, state: StateT) -> Command | None:
        """Return the command for hands that come to a tower that stood free."""
        return None

    def bumped(self, state: StateT) -> Command | None:
        """Return the command for a knock that the tower survived."""
        return None

    def timer(self, state: StateT) -> Timer | None:
        return None

    def done(self, state: StateT, storeys_seen: int | None) -> Command | None:
        """Return the command for a tap on Done, if it depends on what the camera sees."""
        return None

    def vouches_for_tower(self, command: Command) -> bool:
        """Whether the command says that the tower stood, so a fall soon after puts it in doubt."""
        return False
