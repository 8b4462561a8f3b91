"""What people have said about faces that the reader doubted."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias

from msgspec.structs import replace

from rig.colour import colour_distance
from rig.games.contract import Colour, Value
from rig.table.journal.history import History

Face: TypeAlias = tuple[int, int]  # A die's sides and its value.

SAME_COLOUR = 20.0  # The greatest colour distance between two sightings of one die.


class Line(NamedTuple):
    """Where a die is in a saved game."""

    game: str
    place: int
    nth: int


class Lesson(Value, frozen=True, omit_defaults=True):
    """One sighting of a face. With only its first three fields, it is an answer about a logo."""

    colour: Colour
    signature: tuple[float, ...]
    value: int
    sides: int = 6
    # A face that was recalled teaches nothing, unless its line is corrected.
    how: Literal["taught", "answered", "recalled"] = "taught"
    guesses: tuple[Face, ...] = ()  # What the reader would have said.
    line: Line | None = None
    corrected: Face | None = None
    void: bool = False  # Its line is undone or struck out, or no longer has this die.
    likeness: tuple[float, ...] = ()  # A lesson from an earlier release has none.

    @property
    def face(self) -> Face:
        return self.corrected or (self.sides, self.value)

    @property
    def teaches(self) -> bool:
        return not self.void and (self.how != "recalled" or self.corrected is not None)


class Seen(Protocol):
    """A die as the camera read it."""

    @property
    def colour(self) -> Colour | None: ...
    @property
    def sides(self) -> int: ...
    @property
    def other_sides(self) -> tuple[int, ...]: ...
    @property
    def likely(self) -> tuple[int, ...]: ...
    @property
    def symbol(self) -> tuple[float, ...]: ...
    @property
    def signature(self) -> tuple[float, ...]: ...
    @property
    def likeness(self) -> tuple[float, ...]: ...


def guesses(die: Seen) -> tuple[Face, ...]:
    """Return the reader's best guess. For a logo, each face that makers put one on is as good."""
    return tuple((die.sides, value) for value in die.likely[: None if die.symbol else 1])


def lesson_from(
    die: Seen, face: Face, how: Literal["taught", "answered", "recalled"]
) -> Lesson | None:
    signature = die.symbol or die.signature
    if not (signature and die.colour):
        return None
    return Lesson(die.colour, signature, face[1], face[0], how, guesses(die), likeness=die.likeness)


def as_corrected(lesson: Lesson, history: History) -> Lesson:
    """Return a lesson as its line now stands, after any correction, undo or redo."""
    line = lesson.line
    if line is None or line.game != history.header.id or line.place > history.number:
        return lesson
    played, written = history.at(line.place), history.entries[line.place - 1].command
    now = history.dice(played.command) if played else []
    first = history.dice(history.command_from(written)) if written else []
    own = lesson.sides, lesson.value
    if first[line.nth : line.nth + 1] != [own]:
        # A game of the user's own has put the dice in another order.
        return replace(lesson, void=now.count(own) < first.count(own))
    if len(now) == len(first):
        face = now[line.nth]
        return replace(lesson, void=False, corrected=None if face == own else face)
    return replace(lesson, void=now.count(own) < first.count(own), corrected=None)


def by_die(lessons: Sequence[Lesson]) -> dict[str, list[Lesson]]:
    """Group lessons by shape and colour, which is all that tells one die from another."""
    dice: dict[str, list[Lesson]] = {}
    for lesson in lessons:
        alike = (
            name
            for name, (first, *_) in dice.items()
            if first.face[0] == lesson.face[0]
            and colour_distance(first.colour, lesson.colour) < SAME_COLOUR
        )
        new = "d{}-{:02x}{:02x}{:02x}".format(lesson.face[0], *lesson.colour)
        dice.setdefault(next(alike, new), []).append(lesson)
    return dice
