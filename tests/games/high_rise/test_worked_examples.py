"""The worked examples of the rules. They roll two dice to escape, with nothing added."""

from itertools import product

import pytest

from rig.games.contract import Refused
from rig.games.high_rise.gatekeeper import Capture, EscapeRoll, March, Reset
from rig.games.high_rise.runner import Climb, ClimbRoll, Hide, Lower, Weaken, WeakenRoll
from tests.games.high_rise.board import GAME, at, board, offered, play


def test_lowering_a_two_leaves_one():
    assert play(board("1A", ratings="1211111111"), Lower(2)).position.rating(2) == 1


@pytest.mark.parametrize(("roll", "ends_at"), [(3, "1A"), (4, "2B")])
def test_a_climb_must_beat_a_three(roll, ends_at):
    state = play(board("1A", "9A=3", ratings="1311111111"), Climb(at("2B")), ClimbRoll(roll))
    assert (state.position.runner, state.phase) == (at(ends_at), "gatekeeper")


def test_a_climb_against_six_cannot_succeed_and_the_board_says_so_first():
    state, climb = board("1A", ratings="1611111111"), Climb(at("2A"))
    move, preview = offered(state, climb)
    assert "cannot succeed" in move.warning
    assert preview["chance"] == 0
    assert {play(state, climb, ClimbRoll(roll)).position.level for roll in range(1, 7)} == {1}


def test_a_patrol_rated_four_moves_three_spaces_at_most():
    state = board("1A", "9A=4", phase="gatekeeper")
    assert play(state, March("X", at("6A"), 3)).patrol("X").rating == 1
    with pytest.raises(Refused, match="at most 3"):
        play(state, March("X", at("5A"), 4))
    with pytest.raises(Refused, match="No way"):
        play(state, March("X", at("5A"), 3))


def test_a_patrol_rated_one_cannot_move_and_resets_to_six():
    state = board("1A", "9A=1", phase="gatekeeper")
    with pytest.raises(Refused, match="rated 1 cannot move"):
        play(state, March("X", at("8A"), 1))
    assert play(state, Reset("X")).patrol("X").rating == 6


def test_weakening_a_four_by_six_leaves_one():
    state = play(board("1A", ratings="1111114111"), Weaken(7), WeakenRoll(6))
    assert state.position.rating(7) == 1


def test_patrols_three_and_two_on_passive_two_capture_21_times_in_36():
    state = board("4C", "5C=3 3B=2 9A=6", ratings="1112111111", phase="capturing")
    assert GAME.view(state)["capture"] == {
        "strength": 7,
        "patrols": ["X", "Y"],
        "chance": pytest.approx(21 / 36),
    }
    throws = product(range(1, 7), repeat=2)
    caught = [sum(dice) for dice in throws if play(state, Capture(), EscapeRoll(dice)).winner]
    assert (len(caught), max(caught)) == (21, 7)


def test_the_last_special_action_opens_the_penthouse_before_any_capture():
    state = board("10A", "10B=6 9A=6 9B=6", specials=1)
    assert offered(state, Hide())[0].warning == ""
    assert GAME.ending(play(state, Hide())) == "runner"
