"""Which block moved, and what becomes of a reading that is doubtful or wrong."""

from dataclasses import replace

import numpy as np
import pytest

from rig.devices.interfaces import Frame
from rig.vision.tower.reader import read_in_game
from rig.watch.events import Move, TowerSeen
from rig.watch.tower.changes.changes import Changes
from tests.watch.tower.driver import WatchedTable, only, story, with_odds
from tools.watch.degradations import grainy


def dim(picture, t):
    return next(grainy([Frame(picture, t)])).picture


def test_a_move_says_which_block_it_was():
    table = WatchedTable(3)
    before = table.table.truth.layers
    (seen,) = only(TowerSeen, table.pull())
    (move,) = seen.moved
    assert not move.placed
    assert (before[move.storey][move.slot], seen.layers[move.storey][move.slot]) == ("1", "0")
    (seen,) = only(TowerSeen, table.add(1, storeys=1))
    assert seen.moved == (Move(10, 1, placed=True),)


def test_a_full_tower_is_followed_as_it_grows_by_the_real_reader():
    table = WatchedTable(5, read=read_in_game, blocks=54, storeys=30)
    for _ in range(2):
        table.table.pull()
        seen = only(TowerSeen, table.add(1, storeys=1))[-1]
        assert (seen.blocks, seen.storeys) == (54, len(table.table.truth.layers))


def built(*layers):
    table = WatchedTable(blocks=6, storeys=4)
    table.build(layers)
    return table


def test_a_doubtful_reading_cannot_change_a_tower_whose_pixels_are_the_same():
    table = WatchedTable()
    table.read = with_odds(table, 10, (-8, 1, -8))
    assert story(table.reach_past_tower()) == ["hands", "away"]


def test_a_sure_count_does_not_outlive_a_move_seen_in_a_poor_view():
    table = WatchedTable()
    table.read = lambda picture, box: replace(
        table.true_reading(picture, box), sure=False, storeys_sure=False, clear=False
    )
    (seen,) = only(TowerSeen, table.add(1, storeys=1))
    assert (seen.storeys, seen.blocks, seen.sure, seen.moved) == (None, 22, False, None)


def test_a_doubtful_reading_gets_another_framing():
    table = WatchedTable()
    doubtful = with_odds(table, 10, (-8, 0.1, -8))
    table.read = lambda picture, box: (
        table.true_reading if box == table.table.tower_box else doubtful
    )(picture, box)
    assert [seen.sure for seen in only(TowerSeen, table.add(1, storeys=1))] == [True]


def test_a_pull_from_the_far_side_that_barely_shows_is_not_denied(monkeypatch):
    monkeypatch.setattr(Changes, "touched", lambda self, t: False)
    table = WatchedTable(2)
    before = table.true_reading(None, None).odds

    def faint(picture, box):
        reading = table.true_reading(picture, box)
        return replace(reading, odds=np.where(reading.odds == before, before, -2), sure=False)

    table.read = faint
    seen = only(TowerSeen, table.pull())[-1]
    assert table.table.truth.layers in (seen.layers, *seen.likely)


def test_a_faint_pull_from_the_far_side_is_counted_in_a_dim_room():
    """This block's end is as dark as the gap that it leaves."""
    table = WatchedTable(1002, read=read_in_game, blocks=54, storeys=18, lens=dim)
    seen = only(TowerSeen, table.pull())[-1]
    assert (seen.layers, seen.blocks) == (table.table.truth.layers, 53)


def test_a_slot_is_not_doubted_because_a_block_was_placed_two_storeys_above_it():
    table = built("111", "111", "111", "111", "111", "110")
    table.read = with_odds(table, 3, (8, -2.5, 8))
    (seen,) = only(TowerSeen, table.add(1, storeys=0))
    assert (seen.sure, seen.moved) == (True, (Move(5, 2, placed=True),))


@pytest.mark.parametrize("seed", [1, 3, 4])
def test_the_reader_says_where_each_slot_shows_its_end_even_above_the_tower(seed):
    table = WatchedTable(seed)
    read = read_in_game(table.table.tower_camera.picture(), table.table.tower_box)
    _, top, _, foot = table.outline
    misses = np.linalg.norm(read.ends - table.true_reading(None, None).ends, axis=2)
    assert misses[: read.storeys + 2].max() < (foot - top) / read.storeys / 2


def test_a_doubt_far_from_the_move_is_settled_by_the_tower_as_it_was():
    table = WatchedTable()
    table.read = with_odds(table, 0, (-0.6, 0.6, -0.6))
    (seen,) = only(TowerSeen, table.add(1, storeys=1))
    assert (seen.layers, seen.sure) == (table.table.truth.layers, True)


def test_a_doubt_about_the_move_offers_the_likely_answers_and_takes_one():
    table = WatchedTable()
    before = table.table.truth.layers
    table.read = with_odds(table, 10, (-8, 0.6, -8))
    (seen,) = only(TowerSeen, table.add(1, storeys=1))
    assert (seen.sure, seen.moved) == (False, None)
    assert set(seen.likely) == {before, table.table.truth.layers}

    table.watcher.confirm(table.table.truth.layers)
    (seen,) = only(TowerSeen, table.pull())
    assert (seen.layers, seen.sure, len(seen.moved)) == (table.table.truth.layers, True, 1)
    with pytest.raises(ValueError, match="not a storey"):
        table.watcher.confirm(["111", "12"])


def test_a_block_that_is_added_does_not_make_its_unclear_neighbour_vanish():
    table = built("111", "111", "111", "110")
    table.read = with_odds(table, 3, (6, -0.6, 6))
    (seen,) = only(TowerSeen, table.add(1, storeys=0))
    assert (seen.layers[-1], seen.moved) == ("111", (Move(3, 2, placed=True),))


def test_a_slot_misread_at_first_spoils_no_move_and_is_mended_without_one():
    table = WatchedTable(camera=False)
    truth = table.table.truth
    table.camera, table.read = True, with_odds(table, 0, [int(m) - 0.5 for m in "101"])
    table.wait(1)
    (seen,) = only(TowerSeen, table.add(1, storeys=1))
    assert (seen.layers[0], seen.sure, seen.moved) == ("101", False, (Move(10, 1, placed=True),))

    table.read = table.true_reading
    mended = only(TowerSeen, table.wait(6))
    assert (mended[-1].layers, mended[-1].sure) == (truth.layers, True)
    assert all(seen.moved == () for seen in mended)


def test_framings_that_each_get_another_storey_wrong_are_outvoted():
    table = WatchedTable(camera=False)
    readers = iter([with_odds(table, storey, (0.6, -0.6, 0.6)) for storey in (0, 0, 1, 2)])
    table.camera, table.read = True, lambda picture, box: next(readers)(picture, box)
    (seen,) = only(TowerSeen, table.wait(1))
    assert (seen.layers, seen.sure) == (table.table.truth.layers, True)


def test_a_sure_reading_cannot_take_a_block_from_a_storey_that_nobody_touched():
    table = built("111", "111", "111", "111", "111", "110")
    table.read = with_odds(table, 0, (8, -4, 8))
    (seen,) = only(TowerSeen, table.add(1, storeys=0))
    assert (seen.blocks, seen.moved) in ((18, None), (18, (Move(5, 2, placed=True),)))
