"""A pull that may only be a poke is shown, and written down when the move ends."""

import pytest

from rig.games.layers import with_slot
from rig.watch.events import TowerSeen
from tests.table.referee.test_count import ONE_OUT, TOWER, TWO_OUT, with_storey
from tests.table.referee.test_open_table import FULL, start

__all__ = ["start"]

THREE_OUT = with_storey(TWO_OUT, 2, "110")


def shown(driver):
    return driver.view["work"]["moved"], len(driver.referee["likely_pulls"])


@pytest.fixture
def two_to_pull(driver):
    """The first block seems to be out."""
    driver.read(TOWER)
    driver.scene("horizontal", 2, choose=2)
    driver.read(ONE_OUT, others=[TOWER])
    return driver


def test_a_likely_pull_is_shown_and_is_neither_written_down_nor_asked_about(two_to_pull):
    driver, lines = two_to_pull, two_to_pull.texts()
    driver.wait(30)
    assert (shown(driver), driver.questions, driver.texts()) == ((0, 1), [], lines)


def test_a_scene_of_likely_pulls_ends_once_the_tower_has_stood(two_to_pull):
    driver = two_to_pull
    driver.read(TWO_OUT, others=[ONE_OUT])
    driver.wait(4)
    assert (shown(driver), driver.referee["countdown"]) == ((0, 2), 1)
    driver.wait(1)
    driver.read(TWO_OUT, moved_from=TWO_OUT)
    assert (driver.outcome, driver.tower, driver.referee["mismatch"]) == ("success", "19/10", None)


def test_a_poke_among_the_pulls_adds_no_block_and_spoils_no_later_scene(two_to_pull):
    driver, first_was_a_poke = two_to_pull, with_storey(THREE_OUT, 3, "111")
    driver.read(TWO_OUT, others=[ONE_OUT])
    driver.wait(2)
    driver.read(THREE_OUT, others=[first_was_a_poke])
    driver.wait(5)
    assert [text for text in driver.texts() if "pulled" in text] == ["Success: 2 blocks pulled"]
    # The camera now knows how many are out, and not which.
    driver.read(TWO_OUT, moved_from=TWO_OUT, others=[first_was_a_poke])
    driver.wait(3)
    assert driver.questions == []
    driver.scene("horizontal", 3, choose=3)
    driver.read(THREE_OUT)
    assert shown(driver) == (1, 0)


def test_a_faint_gap_that_would_finish_the_scene_is_asked_about(two_to_pull):
    driver = two_to_pull
    driver.read(ONE_OUT, others=[TWO_OUT, TOWER])
    driver.wait(10)
    assert (driver.outcome, len(driver.questions)) == (None, 1)


def test_the_tally_after_a_fall_starts_from_the_likely_pulls(two_to_pull):
    two_to_pull.collapse()
    two_to_pull.read(TOWER[:2])
    two_to_pull.table.observe(TowerSeen(two_to_pull.now, standing=False))
    assert (two_to_pull.view["phase"], shown(two_to_pull)) == ("tallying", (0, 1))
    two_to_pull.tap("accident", moved=1)
    assert (two_to_pull.tower, shown(two_to_pull)) == ("20/10", (1, 0))


def test_a_turn_of_jenga_names_no_storey_if_either_of_two_gaps_may_be_the_poke(driver, start):
    start("jenga")
    placed = with_slot(FULL, 18, 0, True)
    driver.read(with_slot(placed, 4, 2, False), others=[with_slot(placed, 7, 1, False)])
    driver.wait(3)
    named = [text for text in driver.texts() if "from storey" in text]
    assert (driver.view["moves"], named, driver.questions) == (1, [], [])


def test_a_placing_that_is_seen_counts_though_its_slot_was_unclear(driver, start):
    start("jenga")
    pulled = with_slot(FULL, 4, 2, False)
    driver.read(
        FULL, moved_from=FULL, others=[with_slot(with_slot(FULL, 9, 1, False), 18, 0, True)]
    )
    driver.read(pulled, others=[FULL])
    driver.read(with_slot(pulled, 18, 0, True), moved_from=pulled)
    assert driver.view["moves"] == 1


def test_no_block_seems_to_be_out_once_an_evening_of_jenga_has_ended(driver, start):
    start("jenga")
    driver.read(with_slot(FULL, 4, 2, False), others=[FULL])
    driver.collapse()
    driver.tap("end-evening")
    assert driver.referee["likely_pulls"] == []
