"""Keeps the lessons about the table's dice, for every game on this rig."""

import logging
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

import msgspec

from rig.files import write_atomically
from rig.games.contract import SHAPES, Colour, Value
from rig.table.errors import Malformed, NotFound, StorageFailed
from rig.table.journal.history import History
from rig.table.learning.lessons import Lesson, as_corrected, by_die
from rig.table.learning.recall import recall
from rig.watch.events import RolledDie

MOST_LESSONS = 1000
MOST_IDLE = 100  # Those that teach nothing now, but would after a correction or a redo.
DAMAGED = "What the rig has learnt about the dice is damaged"

log = logging.getLogger(__name__)


class Sealed(Value, frozen=True):
    answers: list[Lesson]
    checksum: int


class KnownDie(TypedDict):
    """The dice of one shape and colour, and the values of the faces that the rig has learnt."""

    id: str
    sides: int
    colour: Colour
    values: list[int]


class KnownDice:
    """Changed under the table's lock. Any thread may read `lessons`, which is replaced whole."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "dice-symbols.json"
        self.lessons: tuple[Lesson, ...] = ()
        self.count = 0  # Of those that teach.
        try:
            self._use(read_lessons(self.path.read_bytes()))
        except FileNotFoundError:
            pass
        except (OSError, Malformed) as error:
            log.warning("%s was not read, so the dice will be asked about: %s", self.path, error)

    def listed(self) -> list[KnownDie]:
        return [
            {
                "id": name,
                "sides": own[0].face[0],
                "colour": own[0].colour,
                "values": sorted({lesson.face[1] for lesson in own}),
            }
            for name, own in by_die(_teaching(self.lessons)).items()
        ]

    def read(self, die: RolledDie) -> RolledDie:
        """Return a die as sure if its face has been learnt, and otherwise as it is."""
        known = None if die.sure else recall(self.lessons, die)
        return replace(die, sides=known[0], value=known[1], sure=True) if known else die

    def learn(self, new: Sequence[Lesson], revised: History | None = None) -> None:
        """Add lessons from play, and follow a game whose lines have been `revised`.

        A full disk must not hold up play, so they may last only until a restart.
        """
        was = _teaching(self.lessons)
        old = (as_corrected(one, revised) for one in self.lessons) if revised else self.lessons
        self._use([*old, *new])
        # A face that was only recalled is not worth a write to the card in the middle of a roll.
        if _teaching(self.lessons) != was:
            try:
                self.keep(self.lessons)
            except StorageFailed as error:
                log.warning("%s", error)

    def forget(self, die: str) -> None:
        if (own := by_die(_teaching(self.lessons)).get(die)) is None:
            raise NotFound("The rig knows no such die.")
        self.keep([lesson for lesson in self.lessons if lesson not in own])

    def add(self, restored: Iterable[Lesson]) -> None:
        self.keep([*restored, *self.lessons])

    def keep(self, lessons: Sequence[Lesson]) -> None:
        """Replace all the lessons. After StorageFailed nothing has changed."""
        try:
            write_atomically(self.path, msgspec.json.encode(_sealed(_newest(lessons))).decode())
        except OSError as error:
            raise StorageFailed(f"{self.path} could not be saved: {error.strerror}.") from error
        self._use(lessons)

    def _use(self, lessons: Sequence[Lesson]) -> None:
        self.lessons = tuple(_newest(lessons))
        self.count = len(_teaching(self.lessons))


def read_lessons(file: bytes) -> list[Lesson]:
    """Raises Malformed. A file from before format 3 is a bare list, with no checksum."""
    try:
        read: Sealed | list[Lesson] = msgspec.json.decode(file, type=Sealed | list[Lesson])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Malformed(f"{DAMAGED}: {error}") from error
    if isinstance(read, Sealed) and read != _sealed(read.answers):
        raise Malformed(f"{DAMAGED}: it has changed on the disk.")
    lessons = read.answers if isinstance(read, Sealed) else read
    for lesson in lessons:
        sides, value = lesson.face
        if value not in SHAPES.get(sides, ()) or not all(0 <= n <= 255 for n in lesson.colour):
            raise Malformed(f"{DAMAGED}: there is no such die.")
        if lesson.line and min(lesson.line.place - 1, lesson.line.nth) < 0:
            raise Malformed(f"{DAMAGED}: there is no such line.")
    return lessons


def _teaching(lessons: Iterable[Lesson]) -> list[Lesson]:
    return [lesson for lesson in lessons if lesson.teaches]


def _newest(lessons: Sequence[Lesson]) -> list[Lesson]:
    room, kept = {True: MOST_LESSONS, False: MOST_IDLE}, []
    for lesson in reversed(lessons):
        room[lesson.teaches] -= 1
        if room[lesson.teaches] >= 0:
            kept.append(lesson)
    return kept[::-1]


def _sealed(lessons: list[Lesson]) -> Sealed:
    # As read back, because a whole number in a signature comes back as a float.
    exact = msgspec.convert(msgspec.to_builtins(lessons), list[Lesson])
    return Sealed(exact, zlib.crc32(msgspec.json.encode(exact)))
