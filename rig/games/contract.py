"""What a game must give the table. The referee and the journal know games only through this."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

import msgspec

FACES = range(1, 7)
LONGEST_NAME = 60
LONGEST_TEXT = 500

StateT = TypeVar("StateT")
Colour: TypeAlias = tuple[int, int, int]


class Refused(Exception):
    """The rules do not allow that now. The message tells the table why."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refused(reason)


def require_between(what: str, number: int, least: int, most: int) -> None:
    require(least <= number <= most, f"{what} must be from {least} to {most}, not {number}.")


def require_face(value: int) -> None:
    require_between("A die", value, FACES[0], FACES[-1])


def checked_text(what: str, text: str, longest: int = LONGEST_TEXT) -> str:
    require(len(text) <= longest, f"{what} may be {longest} characters at most.")
    return text.strip()


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def kebab_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", class_name).lower()


class Value(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Immutable data that reads and writes as JSON."""


class Command(Value, frozen=True, tag_field="type", tag=kebab_case):
    """One step of a game. Its class name and fields are its stored form: never rename them."""


class Move(Value, frozen=True):
    """A legal command, as a screen offers it."""

    command: Command
    label: str
    warning: str = ""
    button: str | None = None
    """The rig's button that makes this move."""
    seat: int | None = None
    """The player who may make it from their own device. The GM may make any move."""


class Seat(Value, frozen=True):
    """A player's place in the game. Their dice may be known by colour."""

    id: int
    name: str
    colour: Colour | None = None


class Shape(NamedTuple):
    blocks: int
    storeys: int


@dataclass(frozen=True)
class DiceCall:
    """The roll that a game is waiting for."""

    purpose: str
    command: Callable[[Sequence[int], int | None], Command]
    """Makes the command from the values, and the seat that threw them if it is known."""
    count: int = 1
    repeats: bool = False
    """Whether any number of dice may come, each a roll of its own."""
    seat: int | None = None
    """The player who may enter it from their own device."""
    by_bot: bool = False
    """Whether the rig rolls it on screen without being asked."""


@dataclass(frozen=True)
class Sighting:
    """What it means that the camera sees the tower in some shape."""

    now: Command | None = None
    after_standing: Command | None = None
    stand_seconds: float = 0


TowerStage: TypeAlias = Literal["standing", "moving", "down", "rebuilding"]


class TowerRules(ABC, Generic[StateT]):
    """The part of a game that is played on the tower."""

    @abstractmethod
    def shape(self, state: StateT) -> Shape:
        """The tower as the game has it, or as it is to be rebuilt."""

    @abstractmethod
    def stage(self, state: StateT) -> TowerStage: ...

    @abstractmethod
    def era(self, state: StateT) -> str:
        """Changes to the real tower are measured from the moment that this last changed."""

    @abstractmethod
    def seen(self, state: StateT, shape: Shape) -> Sighting: ...

    @abstractmethod
    def done(self, state: StateT, storeys_seen: int | None) -> Command | None:
        """What a tap on Done means."""

    @abstractmethod
    def fall(self, state: StateT) -> Command | None:
        """What a fall means, or None when it means nothing."""

    @abstractmethod
    def vouches_for_tower(self, command: Command) -> bool:
        """Whether a fall soon after this command would put it in doubt."""

    @abstractmethod
    def adopt(self, shape: Shape) -> Command:
        """The command that makes the game's tower this shape."""


class Game(ABC, Generic[StateT]):
    """Pure rules: no I/O, no clock and no randomness."""

    name: str
    title: str
    rules_version: int
    """Raised by any fix that changes an outcome. Games begun before it keep the old behaviour."""
    setup_type: type[Value]
    command_type: Any
    """The union of the game's commands."""
    blurb: str
    credit: str
    endings: tuple[str, ...]
    tower: TowerRules[StateT] | None = None

    @abstractmethod
    def start(self, setup: Any, rules_version: int) -> StateT:
        """The opening state for a `setup_type`. Raises Refused."""

    @abstractmethod
    def apply(self, state: StateT, command: Command) -> StateT:
        """The state after a command. Raises Refused."""

    @abstractmethod
    def moves(self, state: StateT) -> list[Move]:
        """Every legal command but the GM's open-ended edits."""

    @abstractmethod
    def ending(self, state: StateT) -> str | None: ...

    @abstractmethod
    def headline(self, state: StateT) -> str:
        """What tells this game from others in a list of saved ones."""

    @abstractmethod
    def chapter(self, state: StateT) -> str:
        """Where in the game this is. A correction never slides a command into another chapter."""

    @abstractmethod
    def tell(self, before: StateT, command: Command, after: StateT) -> str:
        """A line for the timeline."""

    @abstractmethod
    def corrections(self, before: StateT, command: Command) -> list[Move]:
        """What may have really happened in place of a recorded command."""

    @abstractmethod
    def view(self, state: StateT) -> dict[str, Any]:
        """All that the game's screen shows."""

    @abstractmethod
    def dice_call(self, state: StateT) -> DiceCall | None: ...

    @abstractmethod
    def dice_in(self, command: Command) -> Sequence[int]:
        """The dice that were rolled for a command, if any were."""

    @abstractmethod
    def setup_help(self) -> dict[str, Any]:
        """Defaults and suggestions for the set-up screen."""

    def seats(self, state: StateT) -> list[Seat]:
        return []

    def bot_move(self, state: StateT) -> Command | None:
        """The move of a bot whose turn it is. The same state always gives the same move."""
        return None

    def colour_command(self, seat: int, colour: Colour) -> Command:
        raise Refused(f"{self.title} does not tell dice apart by colour.")

    def allows(self, state: StateT, command: Command) -> bool:
        try:
            self.apply(state, command)
        except Refused:
            return False
        return True
