"""How one count of a still tower weighs its readings, its pixels and the count before."""

from dataclasses import replace

import numpy as np

from rig.watch.events import Move
from rig.watch.tower.reading.close_look import no_close_look
from rig.watch.tower.reading.count import Count
from tests.watch.tower.driver import WatchedTable

SLOT = 4, 1


class OneSlot:
    """A full tower that has been counted, in which only one middle slot's reading varies."""

    def __init__(self):
        self.plain = WatchedTable(camera=False, blocks=54, storeys=18).true_reading(None, None)
        self.count = Count()
        self.handle(4)

    def handle(self, odds, change=0, noise=0, gap=None, hands=True, in_haste=False):
        """Count the tower, and return the event if there is one. `gap` is a close look's odds."""
        filled, changed = self.plain.odds.copy(), np.full(self.plain.odds.shape, float(noise))
        filled[SLOT], changed[SLOT] = odds, change + noise
        for _ in range(3):
            reading = replace(self.plain, odds=filled, pushed=-filled)
            self.count = self.count.plus(reading, changed, hands)
        if gap is not None:
            close = no_close_look()
            close[SLOT] = 0, 1, gap
            self.count = self.count.looked_closely(close)
        self.count, seen = self.count.tell(0, in_haste)
        return seen


def test_a_pull_is_named_though_the_hand_paused_and_was_counted_half_way():
    tower = OneSlot()
    assert not tower.handle(1, change=0.3).sure
    seen = tower.handle(-4)
    assert (seen.sure, seen.moved) == (True, (Move(*SLOT, placed=False),))


def test_a_slot_that_has_faded_is_doubted_only_if_noise_could_hide_a_pull():
    assert OneSlot().handle(2, noise=0.01) is None
    assert not OneSlot().handle(2, noise=0.2).sure


def test_a_close_look_settles_whether_a_faint_gap_is_a_pull_or_a_poke():
    assert not OneSlot().handle(-1, change=0.3).sure
    assert OneSlot().handle(-1, change=0.3, gap=4).moved == (Move(*SLOT, placed=False),)
    assert OneSlot().handle(-1, change=0.3, gap=-6) is None


def test_a_block_that_was_half_way_out_at_a_hasty_count_is_pulled_when_the_hand_has_gone():
    tower = OneSlot()
    assert tower.handle(-1, change=0.3, gap=-6, in_haste=True) is None
    seen = tower.handle(-3, gap=2, hands=False)
    assert (seen.sure, seen.moved) == (True, (Move(*SLOT, placed=False),))
