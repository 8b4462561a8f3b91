"""Checks what the rig did against what really happened on the simulated table."""

from collections import Counter, deque
from dataclasses import dataclass
from typing import Any

from rig.sim.table import SimTable

READING_LAG_SECONDS = 2.0
"""The rig may act on the tower as it was this long ago."""
EARLY_FALL_SECONDS = 0.5
"""A topple is past saving, and may be called, before any block has dropped."""


@dataclass
class Score:
    ending: str | None = None
    rolls: int = 0
    collapses: int = 0
    questions: int = 0
    misreads: int = 0
    """Times that the rig acted against the truth."""
    missed: int = 0
    """Times that the rig did nothing, so that the GM had to tap in what happened."""
    missed_collapses: int = 0
    invented_collapses: int = 0


class Audit:
    def __init__(self, sim: SimTable) -> None:
        self.score = Score()
        self._sim = sim
        self._unread: Counter[int] = Counter()
        self._recent: deque[tuple[float, tuple[int, int] | None]] = deque()
        self._falls_called = 0

    def thrown(self, values: tuple[int, ...]) -> None:
        """These are the only dice that the rig may now report."""
        self._unread = Counter(values)
        self.score.rolls += 1

    def watch(self) -> None:
        truth, now = self._sim.truth, self._sim.now
        self._recent.append((now, (truth.blocks, truth.storeys) if truth.standing else None))
        while self._recent[0][0] < now - READING_LAG_SECONDS:
            self._recent.popleft()
        self.score.collapses = len(truth.falls)

    def dice_were_real(self, values: list[int]) -> bool:
        real = not Counter(values) - self._unread
        self._unread -= Counter(values)
        return real

    def fall_was_real(self) -> bool:
        real = len(self._sim.truth.falls) > self._falls_called
        self._falls_called = len(self._sim.truth.falls)
        self.score.invented_collapses += not real
        return real

    def tower_was_real(self, tower: dict[str, Any]) -> bool:
        return any(shape == (tower["blocks"], tower["storeys"]) for _, shape in self._recent)
