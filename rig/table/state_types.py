"""The form of the state that screens and scripts get.

The code that builds the state is checked against these types, and OpenAPI is made from them.
Their docstrings are the document's descriptions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from rig.games.contract import BlockMove, Colour, Command, Move, Seat, TowerStage
from rig.table.journal.entries import Source
from rig.watch.events import Stability, Trouble

SensorName: TypeAlias = Literal["dice", "tower", "tilt", "buttons"]
QuestionKind: TypeAlias = Literal["die", "fall", "late-fall", "tower", "unfinished"]


@dataclass(frozen=True)
class Sensor:
    """How a sensor is doing. One that is absent was never fitted, so it is no fault.

    A camera's `trouble` says what is wrong with its pictures, even while they can be read.
    """

    state: Literal["ready", "waiting", "offline", "absent"]
    advice: str = ""
    trouble: Trouble = ""


@dataclass(frozen=True)
class Notice:
    """Something that went wrong with no request to refuse, such as a button that did nothing."""

    number: int
    text: str


@dataclass(frozen=True)
class Cue:
    """Something worth a sound. The number tells a new cue from one already heard."""

    number: int
    name: Literal["roll", "collapse"]


class TimelineLine(TypedDict):
    """An entry in force, in words. `note` says what a correction has left not adding up."""

    entry: int
    chapter: str
    text: str
    dice: Sequence[int]
    source: Source
    on_screen: bool
    corrected: bool
    note: str | None


class GameState(TypedDict):
    """The open game. What `view` holds is for the game's own screens, and may change."""

    id: str
    name: str
    title: str
    number: int
    headline: str
    chapter: str
    ending: str | None
    view: Mapping[str, Any]
    moves: list[Move]
    seats: list[Seat]
    timeline: list[TimelineLine]
    can_undo: bool
    can_redo: bool


class PossibleAnswer(TypedDict):
    """An answer to a question about the tower also has the `layers` that it stands for."""

    label: str
    likely: bool
    layers: NotRequired[Sequence[str]]


class OpenQuestion(TypedDict):
    """What the referee is unsure of. It is answered by an answer's place in the list."""

    id: str
    kind: QuestionKind
    text: str
    has_picture: bool
    answers: list[PossibleAnswer]


class CalledRoll(TypedDict):
    """The roll that the game is waiting for. `seat` may enter it, and `open_to` if remote."""

    purpose: str
    count: int
    seat: int | None
    open_to: Sequence[int]
    any_shape: bool


class LastDie(TypedDict):
    value: int
    sides: int
    sure: bool
    colour: Colour | None
    on_screen: NotRequired[bool]


class OfferedRoll(TypedDict):
    """A roll that meant nothing when it landed, and can still be used.

    A die that was not read has the value 0 in `values`.
    """

    id: str
    values: list[int]
    dice: list[LastDie]
    usable: bool
    reason: str


class TowerShape(TypedDict):
    blocks: int
    storeys: int


class GameTower(TowerShape):
    stage: TowerStage


class Mismatch(TypedDict):
    """How the real tower differs from the game's."""

    standing: bool
    storeys: int | None
    blocks: int | None
    game: TowerShape


class RefereeView(TypedDict):
    """What the referee is waiting for. A game with no tower has none of the tower's fields."""

    questions: list[OpenQuestion]
    remote_seats: Sequence[int]
    call: CalledRoll | None
    gathered: Sequence[int]
    landed: list[LastDie]  # Those of a throw that waits for an answer about one of them.
    learning: int | None
    offers: list[OfferedRoll]
    tower: NotRequired[GameTower]
    countdown: NotRequired[int | None]
    done: NotRequired[Command | None]
    mismatch: NotRequired[Mismatch | None]
    # Blocks that seem to be out. They may only be pushed in, so they count when the move ends.
    likely_pulls: NotRequired[Sequence[BlockMove]]


class TowerReading(TypedDict):
    """The tower camera's last steady reading. `sure` vouches for `blocks` and `layers`."""

    standing: bool
    storeys: int | None
    blocks: int | None
    layers: Sequence[str] | None
    sure: bool
    stability: Stability | None
    likely_storeys: int | None
    moved: list[BlockMove] | None
    likely: Sequence[Sequence[str]]


class TeachingView(TypedDict):
    """A die is being taught. `advice` says why its face cannot be taught just now."""

    sides: int
    taught: Sequence[int]
    likely: Sequence[int]
    advice: str


class StorySoFar(TypedDict):
    """The open game's title and this chapter's line. `version` grows when any note changes."""

    title: str
    line: str
    version: int


class RecoveryOffer(TypedDict):
    """The journal was damaged or lost."""

    set_aside: str | None
    backup: bool


class TableState(TypedDict):
    """All that a screen shows. `version` grows with each change, and starts again with `run`."""

    run: str
    version: int
    game: GameState | None
    referee: RefereeView | None
    sensors: dict[SensorName, Sensor]
    warnings: dict[str, str]
    tower_seen: TowerReading | None
    hands_at_tower: bool
    last_roll: list[LastDie]
    other_dice: int
    known_symbols: int
    teaching: TeachingView | None
    paused: bool
    muted: bool
    cue: Cue | None
    notice: Notice | None
    replay: int | None
    story: StorySoFar
    recovery: RecoveryOffer | None
