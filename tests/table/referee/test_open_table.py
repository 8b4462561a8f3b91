"""The referee follows Jenga, Dread and a dice log from the sensors' events."""

import pytest

from rig.games.layers import with_slot
from rig.games.open_table.falls import TowerFalls
from rig.games.open_table.tower import OpenTableTower
from rig.table import actions
from rig.watch.events import Bump
from tests.table.driver import BLUE, RED

FULL = ("111",) * 18


@pytest.fixture
def start(driver):
    def start(way, **setup):
        game = driver.saved_games.start(
            "open-table", {"way": way, "players": ["Ana", "Ben"], **setup}
        )
        driver.collapse()
        driver.read(FULL)
        return game

    return start


def change(driver, *slots):
    """Hands take the block from each storey and slot, or put one there."""
    before = after = driver.table.present.camera.reading.layers
    for storey, slot in slots:
        after = with_slot(after, storey, slot, (*after, "000")[storey][slot] == "0")
    driver.read(after, moved_from=before)


def pass_an_arm_after_anas_move(driver):
    change(driver, (4, 1), (18, 1))
    driver.wait(1)
    driver.hands(True)
    driver.wait(1)
    driver.hands(False)


@pytest.mark.parametrize("looks_like_a_hand", [False, True])
def test_a_fall_in_anas_ten_seconds_may_be_hers_though_an_arm_has_passed(
    driver, start, looks_like_a_hand
):
    start("jenga")
    pass_an_arm_after_anas_move(driver)
    driver.wait(6)
    if looks_like_a_hand:
        driver.hands(True)
    driver.wait(0.5)
    driver.collapse()
    (question,) = driver.referee["questions"]
    assert question["text"].endswith("Did Ana bring it down, and not Ben?")


@pytest.mark.parametrize(("idle", "at_work"), [(1, 3), (11, 0.5)])
def test_a_fall_is_bens_once_he_is_at_work_or_anas_time_is_up(driver, start, idle, at_work):
    start("jenga")
    pass_an_arm_after_anas_move(driver)
    driver.wait(idle)
    driver.hands(True)
    driver.wait(at_work)
    driver.collapse()
    assert not driver.questions
    assert "Ben brought it down" in driver.texts()[-1]


@pytest.mark.parametrize("pulls", [False, True], ids=["tries a block", "seems to pull one"])
def test_a_fall_is_bens_once_he_has_plainly_touched_the_tower(driver, start, pulls):
    start("jenga")
    change(driver, (4, 1), (18, 1))
    layers = driver.table.present.camera.reading.layers
    driver.hands(True)
    driver.wait(1 if pulls else 3)
    if pulls:
        driver.read(with_slot(layers, 7, 1, False), others=[layers])
    driver.hands(False)
    driver.wait(1)
    driver.hands(True)
    driver.collapse()
    assert not driver.questions


def test_each_move_is_followed_and_a_turn_ends_after_ten_seconds_or_at_a_touch(driver, start):
    start("jenga")
    change(driver, (4, 1))
    change(driver, (18, 2))
    driver.wait(9)
    assert (driver.view["settling"], driver.referee["countdown"]) == (True, 1)
    driver.wait(1)
    change(driver, (7, 0), (18, 0))
    driver.hands(True)
    assert driver.texts()[1:] == [
        "Ana takes a block from storey 5",
        "Ana places a block: 18 storeys and 1 block",
        "It stands. Ben is next",
        "Ben takes a block from storey 8",
        "Ben places a block: 18 storeys and 2 blocks",
        "It stands. Ana is next",
    ]
    assert driver.referee["mismatch"] is None


def test_a_fall_as_a_turn_ends_asks_whose_it_was(driver, start):
    start("jenga")
    change(driver, (4, 1), (18, 1))
    change(driver, (5, 1), (18, 0))
    driver.hands(True)
    driver.wait(1)
    driver.collapse()
    driver.answer("Yes, it never stood")
    assert driver.texts()[-1] == "The tower falls. Ben brought it down. Ana wins the round"


def test_a_move_that_the_gm_tapped_first_counts_once(driver, start):
    start("jenga")
    driver.press("done")
    change(driver, (4, 1), (18, 1))
    assert driver.view["moves"] == 1
    change(driver, (5, 1), (18, 0))
    assert [player["moves"] for player in driver.view["players"]] == [1, 1]


def test_moves_made_while_the_camera_was_away_are_caught_up(driver, start):
    start("jenga")
    driver.press("done")
    change(driver, (4, 1), (5, 1), (6, 1), (18, 0), (18, 1), (18, 2))
    assert (driver.view["moves"], driver.view["in_hand"]) == (3, False)


def test_a_hole_that_is_noticed_late_is_not_the_next_players_block(driver, start):
    start("jenga")
    change(driver, (18, 0))
    change(driver, (4, 1), (5, 1), (18, 1))
    assert (driver.view["moves"], driver.view["in_hand"]) == (2, False)


@pytest.mark.parametrize("storey", [4, 17])
def test_a_block_that_goes_back_is_no_move(driver, start, storey):
    start("jenga")
    change(driver, (storey, 1))
    assert bool(driver.view["advice"]) == (storey == 17)
    change(driver, (storey, 1))
    assert (driver.view["moves"], driver.view["layers"]) == (0, list(FULL))


def test_a_slot_misread_at_first_sight_costs_nothing(driver):
    driver.saved_games.start("open-table", {})
    driver.read(with_slot(FULL, 2, 0, False), others=[FULL])
    change(driver, (9, 1), (18, 1))
    driver.wait(3)
    assert (driver.view["moves"], driver.questions) == (1, [])


def test_an_unsure_move_is_settled_by_the_gms_answer(driver, start):
    start("jenga")
    moved = with_slot(with_slot(FULL, 4, 1, False), 18, 1, True)
    driver.read(FULL, others=[moved])
    driver.wait(2)
    driver.answer("Out: storey 5 middle; on: storey 19 middle")
    assert driver.view["height"]["text"] == "18 storeys and 1 block"


def test_undo_takes_back_a_move_with_the_end_of_its_turn(driver, start):
    start("jenga")
    driver.press("done")
    driver.wait(10)
    driver.undo()
    assert (driver.view["moves"], driver.view["active"]) == (0, 0)


def test_a_move_on_a_full_disk_is_played_once_there_is_room(driver, start):
    start("jenga")
    with driver.full_disk():
        change(driver, (4, 1), (18, 1))
    driver.wait(2)
    assert driver.view["moves"] == 1


def test_a_correction_of_one_round_leaves_the_next_as_it_was_played(driver, start):
    start("jenga")
    for _ in range(2):
        for button in ("done", "done", "stationary", "done"):
            driver.press(button)
    later = driver.texts()[4:]
    driver.correct("Ben brought it down", "Ana felled it")
    assert driver.texts()[4:] == later
    assert [player["wins"] for player in driver.view["players"]] == [0, 2]


def test_a_dread_rebuild_ends_when_its_blocks_have_been_pulled(driver, start):
    start("dread")
    driver.tap("ask-pulls", of=1)
    driver.collapse()
    driver.read(FULL)
    for slot in range(3):
        assert driver.view["phase"] == "building"
        change(driver, (slot, 1), (18, slot))
    assert (driver.view["phase"], driver.view["moves"]) == ("playing", 0)


def test_the_same_group_starts_when_the_camera_sees_the_tower(driver, start):
    earlier = start("jenga")
    driver.tap("set-player-colour", seat=0, colour=RED)
    setup = driver.saved_games.same_group(earlier)["setup"]
    driver.saved_games.start("open-table", {"players": setup["players"]}, colours_from=earlier)
    assert driver.view["phase"] == "playing"


def test_a_game_may_give_a_bump_a_meaning(driver, start, monkeypatch):
    monkeypatch.setattr(OpenTableTower, "bumped", lambda *_: TowerFalls("accident"))
    start("jenga")
    driver.table.observe(Bump(driver.now))
    assert driver.view["fall"]["cause"] == "accident"


@pytest.mark.parametrize("way", ["jenga", "dread", "dice"])
def test_dice_that_land_together_are_one_throw_with_an_owner_by_colour(driver, start, way):
    start(way)
    driver.table.act(actions.LearnColour(1, id="learn"))
    driver.roll(1, colour=BLUE)
    driver.roll(3, 4, 6, colour=BLUE)
    driver.roll(2, colour=RED)
    assert driver.texts()[-2:] == ["Ben throws 3 4 6: total 13", "Someone throws 2"]
    assert ("tower" in driver.referee) == (way != "dice")


def test_a_throw_waits_for_its_doubtful_die_and_does_not_join_the_next(driver, start):
    start("dice")
    driver.roll(3, sure=False)
    driver.answer("4")
    driver.roll(5, sure=False)
    driver.roll(1, 2)
    assert (driver.texts(), driver.offers) == (
        ["Someone throws 4", "Someone throws 1 2: total 3"],
        [[5]],
    )


def test_records_span_evenings_follow_corrections_and_count_a_copy_once(driver, start):
    first = start("jenga")
    for _ in range(5):
        driver.press("done")
    driver.roll(6, 6, colour=RED)
    driver.saved_games.add(driver.saved_games.export(first))
    start("jenga", players=["Cy"])
    driver.press("done")
    driver.roll(5, colour=RED)
    driver.correct("throws 5", "The 5 was a 1")
    driver.act(actions.RollOnScreen, count=4)
    driver.restart()
    records = driver.saved_games.records("open-table")
    (best,), (red,) = records["towers"], records["dice"]
    assert not records["other_dice"]
    assert (best["tallest"]["text"], best["most_moves"]["moves"]) == ("19 storeys and 2 blocks", 5)
    assert (best["tallest"]["players"], red["faces"]) == (["Ana", "Ben"], [1, 0, 0, 0, 0, 2])
