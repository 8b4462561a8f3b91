"""The referee counts moves, and asks when the camera cannot tell what moved."""

import pytest

from rig.table import actions

TOWER = ("111",) * 5 + ("010",) * 4 + ("101",)


def with_storey(layers, storey, row):
    return (*layers[:storey], row, *layers[storey + 1 :])


ONE_OUT = with_storey(TOWER, 3, "011")
TWO_OUT = with_storey(ONE_OUT, 4, "101")


def misread(layers):
    return with_storey(layers, 0, "110")


@pytest.fixture
def answers(driver):
    """What the tower's watcher is told."""
    told = []
    driver.table.tower_confirmed = told.append
    return told


def test_a_slot_that_clears_up_in_mid_move_is_not_a_move(driver):
    driver.read(misread(TOWER))
    driver.scene("horizontal", 2, choose=2)
    driver.read(misread(ONE_OUT), moved_from=misread(TOWER))
    driver.read(ONE_OUT, moved_from=ONE_OUT)
    assert driver.view["work"]["moved"] == 1
    driver.read(TWO_OUT, moved_from=ONE_OUT)
    driver.wait(5)
    assert (driver.outcome, driver.tower, driver.referee["mismatch"]) == ("success", "19/10", None)


def test_a_slot_misread_far_from_the_action_costs_nothing(driver):
    driver.read(TOWER)
    driver.scene("horizontal", 2, choose=2)
    driver.read(misread(ONE_OUT), moved_from=misread(TOWER))
    assert (driver.view["work"]["moved"], driver.referee["countdown"]) == (1, None)


def test_known_moves_count_while_a_slot_is_unclear_all_game(driver):
    driver.start()
    driver.read(misread(TOWER), others=[TOWER])
    driver.scene("horizontal", 2, choose=2)
    driver.read(misread(ONE_OUT), moved_from=misread(TOWER), others=[ONE_OUT])
    driver.read(misread(TWO_OUT), moved_from=misread(ONE_OUT), others=[TWO_OUT])
    driver.wait(5)
    assert (driver.outcome, driver.tower, driver.questions) == ("success", "19/10", [])


def unsure_pull(driver):
    driver.read(TOWER)
    driver.scene("horizontal", 2, choose=2)
    driver.read(ONE_OUT, others=[TWO_OUT, TOWER])
    driver.wait(2)


def test_an_unsure_move_is_a_question_and_the_answer_goes_back_to_the_watcher(driver, answers):
    unsure_pull(driver)
    (question,) = driver.referee["questions"]
    assert [answer["label"] for answer in question["answers"]] == [
        "Out: storey 4 left",
        "Out: storey 4 left; out: storey 5 middle",
        "Nothing moved",
        "None of these",
    ]
    assert driver.table.question_picture(question["id"]) == b"tower"
    assert driver.view["work"]["moved"] == 0
    driver.answer("Out: storey 4 left; out: storey 5 middle")
    driver.wait(5)
    assert (driver.outcome, driver.questions, answers) == ("success", [], [TWO_OUT])


def test_a_second_look_settles_it_before_the_gm_is_asked(driver):
    driver.read(TOWER)
    driver.scene("horizontal", 2, choose=2)
    driver.read(ONE_OUT, others=[TOWER])
    assert driver.questions == []
    driver.read(ONE_OUT, moved_from=ONE_OUT)
    driver.wait(2)
    assert (driver.view["work"]["moved"], driver.questions) == (1, [])


@pytest.mark.parametrize("seconds", [0.5, 3], ids=["at once", "after a pause"])
def test_a_doubtful_move_counts_when_it_clears_up_after_the_next(driver, seconds):
    three_out = with_storey(TWO_OUT, 2, "110")
    driver.read(TOWER)
    driver.scene("horizontal", 3, choose=3)
    driver.read(ONE_OUT, others=[TOWER])
    driver.wait(seconds)
    driver.read(TWO_OUT, moved_from=ONE_OUT, others=[with_storey(TWO_OUT, 3, "111")])
    driver.wait(2)
    assert (driver.view["work"]["moved"], len(driver.referee["likely_pulls"])) == (0, 2)
    driver.read(three_out, moved_from=TWO_OUT, others=[misread(three_out)])
    driver.wait(5)
    assert (driver.outcome, driver.tower, driver.questions) == ("success", "18/10", [])


def test_the_question_blocks_nothing_and_goes_when_play_passes_it(driver, answers):
    unsure_pull(driver)
    driver.press("done")
    assert (driver.outcome, driver.questions, answers) == ("success", [], [])


@pytest.mark.parametrize("paused", [False, True])
def test_the_question_outlasts_a_restart(driver, paused):
    unsure_pull(driver)
    driver.act(actions.Pause, paused=paused)
    driver.restart()
    driver.act(actions.Pause, paused=False)
    driver.answer("Out: storey 4 left")
    assert driver.view["work"]["moved"] == 1


def test_an_answer_that_cannot_be_stored_changes_nothing(driver, answers):
    unsure_pull(driver)
    with driver.full_disk(), pytest.raises(Exception, match="disk is full"):
        driver.answer("Out: storey 4 left")
    assert (driver.questions, driver.state["tower_seen"]["sure"], answers) == (["tower"], False, [])


def test_a_rebuild_asks_only_about_a_tower_that_may_be_finished(driver):
    driver.collapse()
    driver.read(TOWER[:6], others=[misread(TOWER[:6])])
    driver.wait(2)
    assert driver.questions == []
    driver.read(misread(TOWER), others=[TOWER])
    driver.wait(2)
    driver.answer("21 blocks, 10 storeys; storey 1 right is filled")
    assert driver.view["rebuild"] is None


def test_nothing_is_asked_while_the_sensors_are_paused(driver):
    driver.act(actions.Pause, paused=True)
    unsure_pull(driver)
    assert driver.questions == []
