"""In Jenga and Dread, a placing shows that a block was pulled, and so tells a pull from a poke."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from rig.watch.events import ExpectedTower, TowerSeen
from rig.watch.tower.reading.belief import Belief
from rig.watch.tower.reading.close_look import no_close_look
from rig.watch.tower.reading.move_score import SlotOdds, View
from rig.watch.tower.reading.towers import slots_of
from tests.watch.tower.driver import WatchedTable, only
from tests.watch.tower.test_known_count import place


class Jenga(WatchedTable):
    """A full tower in play. The reader gives the slots in `misread` those odds."""

    def __init__(self, seed, turns=True):
        self.misread = {}
        super().__init__(seed, blocks=54, storeys=18, read=self.misreading)
        self.watcher.expect(ExpectedTower(54, whole=54 if turns else None), 0)

    def misreading(self, picture, box):
        reading = self.true_reading(picture, box)
        for slot, odds in self.misread.items():
            reading.odds[slot] = odds
        return reading

    def poke_that_reads(self, odds):
        self.misread[self.table.poke()] = odds
        return only(TowerSeen, self.play_out(then=4))

    def pull_that_reads(self, odds, near=False):
        before = slots_of(self.table.truth.layers)
        self.pull_near_block() if near else self.table.pull()
        (slot,) = np.argwhere(before != slots_of(self.table.tower_at_rest.layers))
        self.misread[tuple(slot)] = odds
        return only(TowerSeen, self.play_out())

    @property
    def is_known(self):
        seen = only(TowerSeen, self.events)[-1]
        return seen.sure and seen.layers == self.table.truth.layers


@pytest.mark.parametrize("seed", [1, 2])
def test_a_poke_that_looks_like_a_gap_is_no_pull_and_spoils_no_turn(seed):
    table = Jenga(seed)
    assert not any(seen.sure or seen.moved for seen in table.poke_that_reads(-4))
    table.pull_that_reads(-4)
    place(table)
    assert table.is_known
    table.move_block()
    assert table.is_known


def test_a_poke_stays_no_pull_when_the_gm_taps_the_move_in_early():
    table = Jenga(1)
    table.poke_that_reads(-4)
    table.watcher.expect(ExpectedTower(54, known=True, whole=54), 0)
    table.wait(1)
    table.pull_that_reads(-10, near=True)
    assert table.is_known


@pytest.mark.parametrize("odds", [-1, 1])
def test_a_faint_pull_is_known_once_its_block_is_on_top(odds):
    table = Jenga(3)
    table.pull_that_reads(odds)
    assert not table.is_known
    place(table)
    assert table.is_known


def test_a_plain_pull_is_told_at_once():
    table = Jenga(3)
    (seen,) = table.pull_that_reads(-10, near=True)
    assert (table.is_known, len(seen.moved)) == (True, 1)


def test_the_plainest_gap_in_the_middle_of_a_storey_may_still_be_a_poke():
    table = Jenga(3)
    with patch("rig.sim.shapes.choose_pulls", return_value=[(5, 1)]):
        assert not any(seen.sure for seen in table.poke_that_reads(-10))


def test_a_spare_block_put_on_top_empties_no_slot():
    table = Jenga(3)
    place(table)
    assert table.is_known


def test_a_poke_does_not_turn_into_a_pull_while_the_game_wants_blocks_added():
    table = Jenga(1, turns=False)
    table.watcher.expect(ExpectedTower(54, pulls=False), 0)
    table.poke_that_reads(-4)
    seen = only(TowerSeen, place(table) + table.wait(6))[-1]
    assert table.table.truth.layers in (seen.likely or [seen.layers])


def test_the_end_of_a_scene_of_pulls_tells_its_pulls_from_a_poke():
    table = Jenga(1, turns=False)
    table.watcher.expect(ExpectedTower(54, placings=False, counted_later=True), 0)
    assert not any(seen.sure for seen in table.poke_that_reads(-2.5))
    table.pull_that_reads(-10, near=True)
    table.watcher.expect(ExpectedTower(53, pulls=False, placings=False, known=True), 0)
    table.wait(0.5)
    assert table.is_known


def test_a_block_that_a_hand_hid_is_not_placed_when_it_shows_again():
    slots = slots_of(("111",) * 6 + ("110",))
    at_hand = np.zeros(slots.shape)
    at_hand[6, 1] = 0.45
    plain = SlotOdds(np.where(slots, 8.0, -8.0), -6.0 * slots)
    hidden = SlotOdds(np.where(at_hand, 2.5, plain.filled), np.where(at_hand, -4, plain.pushed))
    belief = Belief.of(plain)
    for odds in (hidden, plain):
        belief = belief.after(
            View(odds, True, at_hand, np.zeros(slots.shape), True, no_close_look()), None
        )
        assert (belief.layers[-1], belief.sure, belief.moves) == ("110", True, ())


def test_a_storey_that_is_only_the_wall_behind_is_not_placed():
    table = Jenga(3)
    table.pull_that_reads(-10, near=True)
    table.misread[19, 1] = 3
    place(table)
    assert table.is_known


def test_play_goes_on_when_the_reader_loses_the_lowest_storey():
    def without_the_base(picture, box):
        reading = table.true_reading(picture, box)
        odds, ends = (np.concatenate([one[1:], one[-1:]]) for one in (reading.odds, reading.ends))
        return replace(reading, storeys=reading.storeys - 1, odds=odds, ends=ends)

    table = Jenga(3)
    table.read = without_the_base
    for _ in range(2):
        table.table.move_block()
        table.play_out()
    seen = only(TowerSeen, table.events)[-1]
    assert seen.layers[1:] == table.table.truth.layers[1:]
