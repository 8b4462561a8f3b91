"""How one count of a still tower weighs its readings, its pixels and the count before."""

from dataclasses import replace

import numpy as np

from rig.watch.events import Move
from rig.watch.tower.reading.count import Count
from tests.watch.tower.driver import WatchedTable

SLOT = 4, 1


class OneSlot:
    """A full tower that has been counted, in which only one middle slot's reading varies."""

    def __init__(self):
        self.plain = WatchedTable(camera=False, blocks=54, storeys=18).true_reading(None, None)
        self.count = Count()
        self.handle(4)

    def handle(self, odds, change=0, noise=0):
        """Count the tower after hands have been at it, and return the event if there is one."""
        filled, changed = self.plain.odds.copy(), np.full(self.plain.odds.shape, float(noise))
        filled[SLOT], changed[SLOT] = odds, change + noise
        for _ in range(3):
            reading = replace(self.plain, odds=filled, pushed=-filled)
            self.count = self.count.plus(reading, changed, handled=True)
        self.count, seen = self.count.tell(0)
        return seen


def test_a_pull_is_named_though_the_hand_paused_and_was_counted_half_way():
    tower = OneSlot()
    assert not tower.handle(1, change=0.3).sure
    seen = tower.handle(-4)
    assert (seen.sure, seen.moved) == (True, (Move(*SLOT, placed=False),))


def test_a_slot_that_has_faded_is_doubted_only_if_noise_could_hide_a_pull():
    assert OneSlot().handle(2, noise=0.01) is None
    assert not OneSlot().handle(2, noise=0.2).sure
