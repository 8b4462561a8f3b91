"""The game's number of blocks settles doubtful slots, and never overrules a clear one."""

import numpy as np
import pytest

from rig.vision.tower.reader import read_in_game
from rig.watch.events import Collapse, ExpectedTower, Move, TowerSeen
from tests.watch.tower.driver import WatchedTable, only
from tests.watch.tower.test_tracker import with_odds
from tools.tower.rooms import Room

WHOLE_TURN = ExpectedTower(54, known=True)


def first_sight(told, bottom_odds=None, blocks=54):
    """A full tower, of which the game expects so many blocks."""
    table = WatchedTable(camera=False, blocks=blocks, storeys=18)
    table.camera = True
    if bottom_odds:
        table.read = with_odds(table, 0, bottom_odds)
    if told:
        table.watcher.expect(ExpectedTower(told), 0)
    table.wait(1.5)
    return table


def last_seen(table):
    seen = only(TowerSeen, table.events)[-1]
    return seen.blocks, seen.sure


def place(table):
    return table.add(1, storeys=int(table.table.truth.layers[-1].count("1") > 1))


def test_a_dark_block_is_known_from_the_count_and_stays_known_through_the_game():
    assert last_seen(first_sight(None, (8, -1, 8))) == (53, False)
    table = first_sight(54, (8, -1, 8))
    assert last_seen(table) == (54, True)
    for blocks in (55, 56):
        place(table)
        table.wait(3)
        assert last_seen(table) == (blocks, True)


def test_a_first_sight_with_no_count_is_no_surer_than_one_picture_however_long_it_stands():
    table = first_sight(None, (8, -2.6, 8))
    table.wait(6)
    assert last_seen(table) == (53, False)
    assert last_seen(first_sight(53, (8, -2.6, 8))) == (53, True)


@pytest.mark.parametrize("told", [52, 54])
def test_a_tower_that_was_built_with_other_blocks_is_reported_as_it_is(told):
    assert last_seen(first_sight(told, blocks=53)) == (53, True)


def test_a_slot_that_is_fairly_clear_is_doubted_but_not_overruled():
    assert last_seen(first_sight(54, (8, -3, 8))) == (53, False)


def test_two_doubts_that_the_count_cannot_tell_apart_do_not_become_sure_by_being_told_again():
    table = first_sight(53, (8, -0.4, 0.4))
    for _ in range(3):
        table.watcher.expect(ExpectedTower(53, known=True), 0)
        table.wait(1)
        table.watcher.expect(ExpectedTower(53), 0)
        table.wait(1)
    assert last_seen(table) == (53, False)


def test_a_count_that_is_known_only_later_mends_the_tower_without_a_move():
    table = first_sight(None, (8, -1, 8))
    table.watcher.expect(WHOLE_TURN, 0)
    (seen,) = only(TowerSeen, table.wait(0.3))
    assert (seen.blocks, seen.sure, seen.moved) == (54, True, ())


def poked_like(table, odds):
    """Poke a block, which from then on reads with these odds. Return its storey and slot."""
    poked = table.table.poke()

    def read(picture, box):
        reading = table.true_reading(picture, box)
        reading.odds[poked] = odds
        return reading

    table.read = read
    table.play_out()
    return poked


def test_a_poke_that_passed_for_a_pull_is_mended_after_the_next_whole_turn():
    table = first_sight(54)
    storey, slot = poked_like(table, -3.5)
    assert only(TowerSeen, table.events)[-1].moved == (Move(storey, slot, placed=False),)
    table.pull_near_block()
    table.play_out()
    place(table)
    assert last_seen(table) == (53, True)
    table.watcher.expect(WHOLE_TURN, 0)
    (seen,) = only(TowerSeen, table.wait(0.3))
    assert (seen.layers, seen.sure, seen.moved) == (table.table.truth.layers, True, ())


def test_a_faint_pull_is_a_doubt_that_the_old_count_does_not_deny():
    table = first_sight(54)
    table.watcher.expect(WHOLE_TURN, 0)
    poked_like(table, -0.5)
    table.wait(8)
    assert not last_seen(table)[1]


def test_after_the_gms_answer_a_slot_may_go_on_reading_wrongly():
    table = first_sight(None, (8, -1.5, 8))
    table.watcher.confirm(table.table.truth.layers)
    for _ in range(3):
        (seen,) = only(TowerSeen, place(table))
        assert (seen.layers, seen.sure) == (table.table.truth.layers, True)


def test_moves_are_followed_by_the_light_of_a_candle():
    lens = Room((0.05, 0.1, 0.14), flicker=0.1, noise=3).lens(np.random.default_rng(1))
    table = WatchedTable(3, read=read_in_game, lens=lambda picture, t: lens(picture))
    table.wait(1)
    assert table.watcher.camera_state == "ready"
    seen = only(TowerSeen, table.add(1, storeys=1))[-1]
    assert (seen.layers, only(Collapse, table.events)) == (table.table.truth.layers, [])


def test_a_block_that_reads_as_a_gap_in_night_mode_has_not_been_pulled():
    table = first_sight(54, (8, 8, 4))
    lens = Room(grey=True).lens(np.random.default_rng(1))
    table.lens, table.read = lambda picture, t: lens(picture), with_odds(table, 0, (8, 8, -2))
    table.reach_past_tower()
    table.wait(4)
    assert last_seen(table) == (54, True)


def test_a_fall_just_after_the_camera_goes_to_night_mode_is_seen():
    table = WatchedTable(4, blocks=30, storeys=13)
    table.wait(2)
    lens = Room(grey=True).lens(np.random.default_rng(1))
    table.lens = lambda picture, t: lens(picture)
    table.wait(1)
    assert len(only(Collapse, table.topple(stump=8))) == 1
