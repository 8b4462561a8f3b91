"""Counts the blocks that move from one reading to the next, and asks when the camera is unsure.

A slot that is misread, or that clears up later, changes a reading but is not a move.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rig.games.contract import BlockMove, Layers, Shape, counted, shape_of
from rig.table.referee.state import Doubt, RefereeMemory
from rig.watch.events import TowerSeen

REREAD_SECONDS = 2  # The camera reads an unsure tower again within this time, so a question waits.
SLOTS = ("left", "middle", "right")
MOST_MOVES_NAMED = 3


@dataclass(frozen=True)
class Recount:
    moves: tuple[BlockMove, ...]
    before: Shape  # The tower before those moves, as the newest reading has it.
    was: Shape | None  # The same tower as it was counted then, or None if the count was lost.


def difference(before: Layers, after: Layers) -> tuple[BlockMove, ...]:
    return tuple(
        BlockMove(storey, slot, placed=new == "1")
        for storey, rows in enumerate(zip_longest(before, after, fillvalue="000"))
        for slot, (old, new) in enumerate(zip(*rows, strict=True))
        if old != new
    )


def _undone(layers: Layers, moves: Iterable[BlockMove]) -> Shape:
    filled = {(move.storey, move.slot) for move in difference((), layers)}
    filled ^= {(move.storey, move.slot) for move in moves}
    return Shape(len(filled), max((storey + 1 for storey, _ in filled), default=0))


class BlockCount:
    def __init__(self, memory: RefereeMemory) -> None:
        self._memory = memory

    @property
    def shape(self) -> Shape | None:
        """The tower at the last reading, if every move up to it is known."""
        state = self._memory.state
        return shape_of(state.layers) if state.layers and state.doubt is None else None

    @property
    def due(self) -> bool:
        doubt = self._memory.state.doubt
        return bool(doubt and doubt.asks_at is not None and self._memory.now() >= doubt.asks_at)

    def forget(self) -> None:
        self._memory.update(layers=None, unclear=(), doubt=None)

    def has(self, reading: TowerSeen) -> bool:
        """Whether a reading says just what the last one did."""
        state = self._memory.state
        if state.doubt:
            return bool(reading.likely) and reading.likely == state.doubt.likely
        return reading.layers is not None and reading.layers == state.layers

    def note(self, reading: TowerSeen) -> Recount | None:
        """Return what has moved since the last reading that was counted, if that is known."""
        state, layers = self._memory.state, reading.layers
        base = state.layers
        moves = tuple(BlockMove(m.storey, m.slot, m.placed) for m in reading.moved or ())
        unbroken = base is not None and state.doubt is None and reading.moved is not None
        if layers is None or not (unbroken or reading.sure or moves):
            self._doubt(reading)
            return None
        unclear = {
            (m.storey, m.slot) for other in reading.likely for m in difference(layers, other)
        }
        # A doubtful move that the GM has not passed over is still to be counted.
        asking = state.doubt and (state.doubt.question or state.doubt.asks_at is not None)
        followed = unbroken or reading.sure or asking
        if base and followed and not unbroken:
            changes = difference(base, layers)
            moves = tuple(m for m in changes if (m.storey, m.slot) not in state.unclear)
            if any((m.storey, m.slot) in unclear for m in moves):
                self._doubt(reading)
                return None
        self._memory.update(layers=layers, unclear=tuple(sorted(unclear)), doubt=None)
        if base and followed:
            return Recount(moves, _undone(layers, moves), shape_of(base))
        return Recount(moves, _undone(layers, moves), None) if moves else None

    def open_question(self) -> None:
        if self.due and (doubt := self._memory.state.doubt):
            self._memory.update(doubt=Doubt(doubt.likely, doubt.picture, self._memory.new_id()))

    def withdraw_question(self) -> None:
        """Stop asking. The count stays lost until a sure reading or a known move."""
        if doubt := self._memory.state.doubt:
            self._memory.update(doubt=Doubt(doubt.likely))

    def label(self, layers: Layers, likely: Sequence[Layers]) -> str:
        """Describe a likely tower by what has moved, or by how it differs from the likeliest."""
        base = self._memory.state.layers
        moves = difference(base, layers) if base else None
        if moves is not None and len(moves) <= MOST_MOVES_NAMED:
            words = [f"{'on' if m.placed else 'out'}: {_place(m)}" for m in moves]
            return "; ".join(words).capitalize() or "Nothing moved"
        blocks, storeys = shape_of(layers)
        words = [
            f"{_place(m)} is {'filled' if m.placed else 'empty'}"
            for m in difference(likely[0], layers)
        ]
        return "; ".join([f"{counted(blocks, 'block')}, {counted(storeys, 'storey')}", *words])

    def _doubt(self, reading: TowerSeen) -> None:
        memory = self._memory
        if memory.state.doubt and memory.state.doubt.likely == reading.likely:
            return
        doubt = Doubt(reading.likely)
        if reading.likely:
            picture = memory.keep_picture(reading.picture)
            doubt = Doubt(reading.likely, picture, asks_at=memory.now() + REREAD_SECONDS)
        memory.update(doubt=doubt)


def _place(move: BlockMove) -> str:
    return f"storey {move.storey + 1} {SLOTS[move.slot]}"
