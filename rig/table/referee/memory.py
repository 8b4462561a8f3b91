"""All that the referee remembers of a game. It is stored beside the game's entries."""

from typing import Any, Literal

import msgspec

from rig.games.contract import BlockMove, Colour, Layers, Shape, Value
from rig.table.journal.history import History
from rig.table.json_input import parse
from rig.table.learning.lessons import Lesson

NO_BLOCKS = Shape(0, 0)


class HeldDie(Value, frozen=True):
    """A die that the camera read, and that is not in the game."""

    id: int  # The tray watcher's.
    value: int | None
    sure: bool
    likely: tuple[int, ...]
    colour: Colour | None
    picture: str | None  # Like every picture here, its id in the journal.
    symbol: tuple[float, ...] = ()  # The signature of a logo on its face.
    sides: int = 6
    other_sides: tuple[int, ...] = ()
    signature: tuple[float, ...] = ()
    likeness: tuple[float, ...] = ()


class Offer(Value, frozen=True):
    """A roll that meant nothing when it landed, kept in case the players were ahead of the GM."""

    id: str
    dice: tuple[HeldDie, ...]
    lapses: float  # Like every time here, in seconds on the game's clock.
    reason: str = ""


class DieQuestion(Value, frozen=True):
    id: str
    die: HeldDie
    sides: int | None = None  # The die's shape, if the GM has said it.
    of_shape: bool = False  # Whether its shape is what is being asked.


class Learning(Value, frozen=True):
    """The next roll shows a seat's dice colour."""

    seat: int
    lapses: float


class Fall(Value, frozen=True):
    picture: str | None
    doubts: int | None  # The place of a success just before it, to which it may belong.


class FallQuestion(Value, frozen=True):
    id: str
    kind: Literal["fall", "late-fall"]
    text: str
    fall: Fall
    chapter: str
    after: int | None  # The place of the last line when it was asked: for a late fall, the fall's.


class Wait(Value, frozen=True):
    """The one timer: a command is played if nothing changes until it ends."""

    key: str
    ends: float


class Doubt(Value, frozen=True):
    """The last reading was unsure of the tower, and of what had moved."""

    likely: tuple[Layers, ...]
    picture: str | None = None
    question: str | None = None  # Its id, while the GM is being asked.
    asks_at: float | None = None


class Count(Value, frozen=True):
    """The real tower as it was last counted."""

    layers: Layers | None = None
    unclear: tuple[tuple[int, int], ...] = ()  # The storeys and slots of it that were in doubt.
    doubt: Doubt | None = None  # A later reading that could not be counted.
    sized: bool = False  # Its blocks and storeys were sure, whichever of those slots are the gaps.


class EraStart(Value, frozen=True):
    """The game's tower after the line at `place` was the real one after this much had `moved`."""

    era: str
    place: int
    moved: Shape


class Standing(Value, frozen=True, tag=True):
    """The tower is the one that the game is played on, so blocks that move are moves."""

    moved: Shape = NO_BLOCKS  # The blocks and storeys gained in all, without mended misreadings.
    starts: tuple[EraStart, ...] = ()
    lead: Shape | None = None  # `moved` less the game's tower, when the camera last had both.
    overruled: bool = False  # A person has contradicted the camera, and nothing has moved since.


class Down(Value, frozen=True, tag=True):
    """The tower has fallen or been taken apart, so whatever stands next is a new build."""

    likely_pulls: tuple[BlockMove, ...] = ()  # They were not yet written down when it fell.


class Unexplained(Value, frozen=True, tag=True):
    """The tower changed in a way that no play explains. Nothing counts until that is settled."""

    was: Standing
    count: Count  # From before the change.
    was_down: bool = False
    rebuilt: Layers | None = None  # Its last layers that could have begun a new round.
    by_hand: bool = False  # It was taken down a few storeys at a time, and nothing fell.


class Memory(msgspec.Struct):
    """A step changes a copy of its own. After that step, nothing changes it."""

    ids_used: int = 0

    occasion: tuple[str, str | None] | None = None  # The chapter, and the roll that it calls for.
    gathered: tuple[int, ...] = ()  # The dice so far of a roll of several.
    thrown: tuple[HeldDie, ...] = ()  # The sure dice of a throw that counts as one roll.
    lessons: tuple[tuple[int, Lesson], ...] = ()  # From those dice, by their place in the roll.
    die_questions: tuple[DieQuestion, ...] = ()
    offers: tuple[Offer, ...] = ()
    learning: Learning | None = None
    remote_seats: tuple[int, ...] = ()  # They may roll on their own devices and see the cameras.

    tower: Standing | Down | Unexplained = Standing()
    count: Count = Count()
    wait: Wait | None = None
    success: tuple[int, float] | None = None  # The place and time of one that a fall may undo.
    cut_wait_ends: float = 0  # When the last wait to which hands came would have ended.
    fall_question: FallQuestion | None = None
    before_undo: Shape | None = None  # The game's tower before the undos that can be redone.

    gaps: tuple[int, ...] = ()  # The places after unfinished chapters that the GM is asked about.
    gaps_chapter: str = ""  # The chapter in which they are asked.

    def picture_ids(self) -> set[str]:
        dice = [*(q.die for q in self.die_questions), *(d for o in self.offers for d in o.dice)]
        fall = self.fall_question and self.fall_question.fall
        others = (*dice, *self.thrown, fall, self.count.doubt)
        return {held.picture for held in others if held and held.picture}


def first_memory(history: History) -> Memory:
    """Return the memory of a game that is new, imported, or from format 1."""
    game, rules, state = history.game, history.tower, history.state
    # A game with the same group again has entries for their colours before its first build.
    opening = game.chapter(state) == game.chapter(history.states[0])
    if rules and opening and rules.stage(state) == "rebuilding":
        return Memory(tower=Down())
    revised = bool(history.entries) and history.entries[-1].kind != "play"
    return Memory(tower=Standing(overruled=revised))


def stored_memory(fields: dict[str, Any], history: History) -> Memory:
    """Return the memory that was stored as these fields, by this format or by format 2."""
    memory: Memory = parse(fields, Memory, "The referee’s state")
    if "count" not in fields:
        old = {name: fields[name] for name in ("layers", "unclear", "doubt") if name in fields}
        memory.count = parse(old, Count, "The referee’s count")
    if "tower" not in fields and (rules := history.tower) and history.lines:
        # Format 2 kept the real tower, and how far it was from the game's as each era began.
        era, (blocks, storeys) = rules.era(history.state), rules.shape(history.state)
        seen, apart = fields.get("seen"), dict(fields.get("drifts", ())).get(era)
        moved = (
            Shape(seen[0] - apart[0] - blocks, seen[1] - apart[1] - storeys)
            if seen and apart
            else None
        )
        starts = (EraStart(era, history.lines[-1].place, NO_BLOCKS),) if moved else ()
        memory.tower = Standing(moved or NO_BLOCKS, starts, None, fields.get("overruled", False))
    if "tower" not in fields and fields.get("been_down"):
        memory.tower = Down()
    return memory
