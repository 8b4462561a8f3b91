"""Blocks are conserved: a change that no play explains is one question, and a move counts once."""

import pytest

from rig.games.layers import with_slot
from rig.table import actions
from rig.watch.events import ExpectedTower, TowerSeen
from tests.table.referee.test_open_table import FULL, change, start

__all__ = ["start"]

BUILT_AGAIN = "No, it was built again"


def two_moves(driver):
    change(driver, (4, 1), (18, 0))
    change(driver, (7, 0), (18, 1))


def stack(driver, storeys):
    """The camera sees the tower at each of these heights, and what was put on since the last."""
    before = None
    for height in storeys:
        driver.read(FULL[:height], moved_from=before)
        before = FULL[:height]


def rounds(driver):
    return [(one["moves"], one["height"]) for one in driver.view["rounds"]]


def best(driver):
    (record,) = driver.saved_games.records("open-table")["towers"]
    return record["most_moves"]["moves"], record["tallest"]["text"]


@pytest.mark.parametrize(
    "heights",
    [[18], [8, 18], [12, 6, 3, 4, 8, 12, 16, 17, 18]],
    ids=["unseen", "glimpsed", "watched"],
)
def test_a_tower_restacked_in_mid_round_is_one_question_and_no_move(driver, start, heights):
    start("jenga")
    two_moves(driver)
    asked = set()
    for height in heights:
        driver.read(FULL[:height])
        driver.wait(3)
        asked |= {question["id"] for question in driver.referee["questions"]}
    assert (len(asked), driver.view["moves"]) == (1, 2)
    driver.restart()
    driver.answer(BUILT_AGAIN)
    change(driver, (2, 1), (18, 2))
    assert rounds(driver) == [(2, "18 storeys and 2 blocks"), (1, "18 storeys and 1 block")]
    assert (best(driver), driver.questions) == ((2, "18 storeys and 2 blocks"), [])


def test_moves_made_before_the_gm_answers_count_in_the_new_round(driver, start):
    start("jenga")
    two_moves(driver)
    stack(driver, [5, 18])
    change(driver, (2, 1), (18, 2))
    driver.answer(BUILT_AGAIN)
    assert [moves for moves, _ in rounds(driver)] == [2, 1]


def test_saying_no_while_the_tower_is_being_stacked_brings_no_second_question(driver, start):
    start("jenga")
    two_moves(driver)
    driver.read(FULL[:10])
    driver.answer("No")
    stack(driver, [4, 9, 14, 18])
    assert (driver.questions, driver.view["moves"]) == ([], 2)
    assert driver.referee["mismatch"]["storeys"] == 18


@pytest.mark.parametrize("way", ["jenga", "dread"])
@pytest.mark.parametrize("at_a_time", [1, 3, 12])
def test_a_tower_tapped_in_while_it_is_being_stacked_gains_no_move(driver, start, way, at_a_time):
    start(way)
    driver.collapse()
    driver.read(FULL[:10])
    driver.tap("built")
    slots = [(storey, slot) for storey in range(10, 18) for slot in range(3)]
    for first in range(0, len(slots), at_a_time):
        change(driver, *slots[first : first + at_a_time])
    assert (driver.view["moves"], driver.questions, driver.referee["mismatch"]) == (0, [], None)
    change(driver, (4, 1), (18, 1))
    assert driver.view["moves"] == 1


def test_dreads_opening_pulls_are_no_moves_when_the_tower_is_tapped_in_first(driver, start):
    start("dread", rules={"opening_pulls": 2})
    driver.tap("built")
    two_moves(driver)
    assert (driver.view["moves"], driver.view["unclaimed"]) == (0, 0)


def test_building_what_the_screen_asks_for_after_a_restart_makes_no_move(driver, start):
    start("jenga")
    two_moves(driver)
    driver.table.forget_tower()
    driver.restart()
    driver.read(["111"] * 5 + ["010"] * 4 + ["101"])
    driver.answer("No")
    driver.table.observe(TowerSeen(driver.now, standing=False))
    stack(driver, [4, 9, 14, 18])
    assert best(driver) == (2, "18 storeys and 2 blocks")


def test_blocks_from_nowhere_are_one_question(driver, start):
    start("jenga")
    for slot in range(3):
        change(driver, (18, slot))
    assert (driver.questions, driver.view["moves"]) == (["fall"], 0)


def test_a_pull_that_the_camera_missed_is_one_tap_and_play_goes_on(driver, start):
    start("jenga")
    change(driver, (18, 0))
    driver.answer("No, that was a move")
    change(driver, (4, 1))
    change(driver, (18, 1))
    assert (driver.view["moves"], driver.view["in_hand"], driver.questions) == (2, False, [])


def test_a_third_block_out_is_a_question_that_goes_when_it_is_put_back(driver, start):
    start("jenga")
    for storey in (2, 4, 6):
        change(driver, (storey, 1))
    assert (driver.questions, len(driver.texts())) == (["fall"], 3)
    change(driver, (6, 1))
    assert driver.questions == []


def test_a_tower_that_was_only_hidden_is_played_on(driver, start):
    start("jenga")
    driver.read(FULL[:9])
    driver.read(with_slot(with_slot(FULL, 4, 1, False), 18, 0, True))
    assert (driver.view["moves"], driver.questions) == (1, [])


@pytest.mark.parametrize("way", ["jenga", "dread"])
@pytest.mark.parametrize("seen_before_the_tap", [0, 1])
def test_a_move_tapped_before_the_camera_sees_it_counts_once(
    driver, start, way, seen_before_the_tap
):
    start(way)
    slots = [(4, 1), (18, 2)]
    for slot in slots[:seen_before_the_tap]:
        change(driver, slot)
    driver.tap("place-block", by=0)
    lines = driver.texts()
    for slot in slots[seen_before_the_tap:]:
        change(driver, slot)
    assert (driver.texts(), driver.view["in_hand"], driver.questions) == (lines, False, [])
    change(driver, (5, 1))
    change(driver, (18, 0))
    assert driver.view["moves"] == 2


def test_a_fall_in_a_move_that_was_tapped_early_is_that_players(driver, start):
    start("jenga")
    driver.press("done")
    change(driver, (4, 1))
    driver.hands(True)
    driver.collapse()
    assert driver.view["fall"]["culprit"] == "Ana brought it down"


def test_a_diescraper_tower_restacked_two_blocks_short_is_no_success(driver):
    driver.scene("horizontal", 2)
    driver.see(9, 4)
    driver.see(19, 10)
    driver.wait(10)
    assert (driver.questions, driver.outcome) == (["fall"], None)
    driver.tap("choose", value=2)
    driver.wait(10)
    assert (driver.outcome, driver.tower) == (None, "21/10")


def expected(driver):
    return driver.table.feed.latest.expected


def test_diescraper_tells_the_watcher_what_it_expects(driver):
    assert expected(driver) == ExpectedTower(21, pulls=False, placings=False, known=True)
    driver.scene("horizontal", 2, choose=2)
    driver.see(20, 10)
    assert expected(driver) == ExpectedTower(20, pulls=True, placings=False, counted_later=True)
    driver.tap("stands", storeys=10)
    driver.scene("vertical")
    assert expected(driver) == ExpectedTower(19, pulls=False, placings=True)
    driver.act(actions.Pause, paused=True)
    assert expected(driver) is None


def test_jenga_tells_the_watcher_what_it_expects_and_a_dice_log_nothing(driver, start):
    start("jenga")
    assert expected(driver) == ExpectedTower(54, pulls=True, placings=True, known=True, whole=54)
    change(driver, (4, 1))
    assert expected(driver) == ExpectedTower(53, pulls=False, placings=True, whole=54)
    change(driver, (18, 0))
    assert (expected(driver).blocks, expected(driver).known) == (54, True)
    driver.hands(True)
    assert not expected(driver).known
    driver.collapse()
    assert expected(driver) == ExpectedTower(54, pulls=False, placings=True, known=True)
    start("dice")
    assert expected(driver) is None


@pytest.mark.parametrize("way", ["jenga", "dread"])
def test_a_pull_that_may_be_a_poke_waits_for_the_placing_and_is_no_question(driver, start, way):
    start(way)
    lines = driver.texts()
    driver.read(with_slot(FULL, 4, 2, False), others=[FULL])
    driver.wait(20)
    assert (driver.questions, driver.texts()) == ([], lines)
    assert driver.referee["likely_pulls"] == [{"storey": 4, "slot": 2, "placed": False}]
    driver.read(with_slot(with_slot(FULL, 7, 1, False), 18, 0, True))
    taken = [text for text in driver.texts() if "from storey" in text]
    assert (len(taken), driver.view["moves"], driver.questions) == (1, 1, [])
    assert "from storey 8" in taken[0]
    assert driver.referee["likely_pulls"] == []


def test_a_doubtful_placing_is_asked_about(driver, start):
    start("jenga")
    pulled = with_slot(FULL, 4, 2, False)
    driver.read(with_slot(pulled, 18, 0, True), others=[pulled])
    driver.wait(3)
    assert len(driver.questions) == 1


def test_of_two_pulls_seen_at_once_neither_is_said_to_be_one_players(driver, start):
    start("jenga")
    driver.tap("place-block")
    change(driver, (0, 0), (14, 0), (18, 0))
    assert (driver.texts()[-1], driver.view["moves"]) == ("Ben takes a block", 1)


@pytest.mark.parametrize("tapped_at", [None, 10, 17])
def test_a_jenga_tower_that_is_quietly_stacked_again_begins_one_round(driver, start, tapped_at):
    start("jenga")
    two_moves(driver)
    for height in (15, 9, 4, 10, 17, 18):
        driver.read(FULL[:height], by_hand=True)
        if height == tapped_at:
            driver.tap("built")
        assert driver.questions == []
    assert [moves for moves, _ in rounds(driver)] == [2, 0]


def test_a_restack_that_was_tapped_in_is_no_second_round_if_a_slot_is_misread(driver, start):
    start("jenga")
    two_moves(driver)
    driver.tap("built")
    driver.read(FULL[:15], by_hand=True)
    driver.read(with_slot(FULL, 4, 2, False), by_hand=True)
    assert [moves for moves, _ in rounds(driver)] == [2, 0]


def test_a_quiet_restack_that_the_camera_is_not_sure_of_is_asked_about_once(driver, start):
    start("jenga")
    two_moves(driver)
    driver.read(FULL[:15], by_hand=True)
    driver.read(FULL, others=[with_slot(FULL, 4, 2, False)], by_hand=True)
    driver.answer("No")
    driver.wait(1)
    assert [question["kind"] for question in driver.referee["questions"]] == []


def test_a_quiet_restack_among_a_scenes_rolls_is_no_question_and_no_move(driver):
    tower = FULL[:5] + ("010",) * 4 + ("101",)
    driver.read(tower)
    driver.scene("vertical", 2)
    for layers in (tower[:6], tower[:9], tower):
        driver.read(layers, by_hand=True)
        assert driver.questions == []
    driver.tap("choose", value=2)
    assert driver.view["work"]["moved"] == 0
    driver.read((*tower, "010"), moved_from=tower)
    assert driver.view["work"]["moved"] == 1
