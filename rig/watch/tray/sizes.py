"""Learns how large the table's dice are, so that a cup or a coaster is not read as a huge one."""

import math
from collections import deque
from collections.abc import Sequence

from rig.vision.readings import Die
from rig.watch.tray.evidence import PALM

KEPT_WIDTHS = 12


class DiceSizes:
    def __init__(self) -> None:
        self._widths = deque([math.inf], KEPT_WIDTHS)
        self._last_read: Sequence[Die] = ()

    def plausible(self, read: Sequence[Die]) -> list[Die]:
        """Return the dice of a reading that are not far larger than those seen before."""
        self._last_read = read
        usual = sorted(self._widths)[len(self._widths) // 4]
        return [die for die in read if die.width < PALM * usual]

    def learn(self) -> None:
        """Remember the last reading. Huge dice count too, as the camera may have come closer."""
        self._widths.extend(die.width for die in self._last_read if die.sure)
