"""Works out which blocks moved from one reading to the next, or that the camera is unsure.

A slot that is misread, or that clears up later, changes a reading but is not a move.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rig.games.contract import BlockMove, Layers, shape_of
from rig.games.layers import difference
from rig.table.referee.memory import Count, Doubt
from rig.table.referee.step import Step
from rig.watch.events import TowerSeen

REREAD_SECONDS = 2  # The camera reads an unsure tower again within this time, so a question waits.


class Change(NamedTuple):
    moves: tuple[BlockMove, ...]
    layers: Layers  # After the moves.
    whole: bool  # Whether these are all the moves since the last count.


def count_of(reading: TowerSeen) -> Count:
    layers = reading.layers or ()
    unclear = {(m.storey, m.slot) for other in reading.likely for m in difference(layers, other)}
    # Towers that are alike in size and on top differ only in where their gaps are.
    kinds = {(shape_of(other), other[-1]) for other in reading.likely}
    sized = bool(unclear and reading.storeys) and len(kinds) == 1
    return Count(reading.layers, tuple(sorted(unclear)), sized=sized)


def known_layers(count: Count) -> Layers | None:
    """Return the tower at the last reading, if that was counted."""
    return None if count.doubt else count.layers


def repeats(count: Count, reading: TowerSeen) -> bool:
    """Whether a reading says just what the last one did."""
    if count.doubt:
        return bool(reading.likely) and reading.likely == count.doubt.likely
    return reading.layers is not None and reading.layers == count.layers


def moves_since(
    count: Count, layers: Layers, seen: Sequence[BlockMove] = ()
) -> tuple[BlockMove, ...]:
    """A change at an unclear slot is a move only if it was `seen`, or alters a sure size."""
    changes = difference(count.layers or (), layers)
    mends = [
        move for move in changes if (move.storey, move.slot) in count.unclear and move not in seen
    ]
    emptied = [move for move in mends if not move.placed]
    pulls = emptied[len(mends) - len(emptied) :] if count.sized else []
    return tuple(move for move in changes if move not in mends or move in pulls)


def doubtful_pulls(count: Count) -> tuple[BlockMove, ...]:
    """Return the blocks that a doubt's likeliest tower has lost since the last count."""
    if not (count.layers and count.doubt and count.doubt.likely):
        return ()
    return tuple(move for move in moves_since(count, count.doubt.likely[0]) if not move.placed)


def without_question(count: Count) -> Count:
    """The count then stays lost until a sure reading or a known move."""
    return replace(count, doubt=Doubt(count.doubt.likely)) if count.doubt else count


def recount(step: Step, reading: TowerSeen) -> Change | None:
    """Count a reading of a standing tower and return what moved, or else note the doubt."""
    count, new = step.memory.count, count_of(reading)
    moves = tuple(BlockMove(m.storey, m.slot, m.placed) for m in reading.moved or ())
    unbroken = known_layers(count) is not None and reading.moved is not None
    # A doubtful move that the GM has not passed over is still to be counted.
    asking = count.doubt and (count.doubt.question or count.doubt.asks_at is not None)
    whole = bool(count.layers and (unbroken or reading.sure or new.sized or asking))
    trusted = bool(unbroken or reading.sure or new.sized or moves)
    if new.layers and whole and not unbroken:
        moves = moves_since(count, new.layers, seen=moves)
        trusted &= new.sized or not any((move.storey, move.slot) in new.unclear for move in moves)
    if new.layers and trusted:
        step.memory.count = new
        return Change(moves, new.layers, whole)
    if not (count.doubt and count.doubt.likely == reading.likely):
        picture = step.keep_picture(reading.picture)
        doubt = Doubt(reading.likely, picture, asks_at=step.now + REREAD_SECONDS)
        step.memory.count = replace(count, doubt=doubt if reading.likely else Doubt(()))
    return None


def ask_when_due(step: Step) -> None:
    count, doubt = step.memory.count, step.memory.count.doubt
    if doubt and doubt.asks_at is not None and step.now >= doubt.asks_at and not step.camera.hands:
        step.memory.count = replace(count, doubt=Doubt(doubt.likely, doubt.picture, step.new_id()))
