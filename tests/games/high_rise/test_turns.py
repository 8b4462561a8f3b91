import pytest

from rig.games.contract import Refused
from rig.games.diescraper.falls import Fall
from rig.games.high_rise.gatekeeper import Capture, EscapeRoll, HoldBack, March, Reset
from rig.games.high_rise.runner import (
    Climb,
    ClimbRoll,
    Hide,
    Lower,
    Push,
    Run,
    Stop,
    Weaken,
    WeakenRoll,
)
from rig.games.high_rise.state import HouseRules, Player
from tests.games.high_rise.board import GAME, at, board, offered, play


@pytest.mark.parametrize(
    ("state", "command", "reason"),
    [
        (board("3A"), Lower(2), "Only the Runner’s level"),
        (board("3A"), Lower(5), "Only the Runner’s level"),
        (board("10A"), Lower(11), "Only the Runner’s level"),
        (board("3A"), Run(at("3A")), "taken"),
        (board("3A", "3D=2"), Run(at("3D")), "taken"),
        (board("3A"), Run(at("4A")), "another level"),
        (board("4A"), Run(at("4G")), "Safe Room"),
        (board("3A"), Run(-5), "no such space"),
        (board("3A"), Climb(at("4C")), "adjacent"),
        (board("3A"), Climb(at("2A")), "one level up"),
        (board("3F"), Climb(at("4G")), "Safe Room"),
        (board("4G"), Climb(at("5F")), "leave the Safe Room"),
        (board("3A"), Hide(), "no Safe Room"),
        (board("4G"), Hide(), "already"),
        (board("3A"), Stop(), "Not now"),
        (board("3A"), Weaken(0), "from 1 to 10"),
        (board("3A", "5A=2"), Push("X", at("7A")), "neighbouring"),
        (board("3A", "4F=2"), Push("X", at("4G")), "Safe Room"),
        (board("3A", "4A=2"), Push("X", at("3A")), "taken"),
        (board("3A", "4A=2"), Push("Z", at("5A")), "no such Patrol"),
        (board("3A", "4A=2"), Reset("X"), "Not now"),
        (board("3A", "4F=5", phase="gatekeeper"), March("X", at("4G"), 1), "Safe Room"),
        (board("3A", "4F=5", phase="gatekeeper"), March("X", at("4E"), 0), "at least one"),
        (board("3A", "4F=5", phase="gatekeeper"), Capture(), "Not now"),
        (board("3A", "4A=2", phase="escaping"), EscapeRoll((6,)), "takes 2 dice"),
        (board("3A", "4A=2", phase="escaping"), EscapeRoll((6, 7)), "from 1 to 6"),
        (board("3A"), Fall(), "not a High-Rise command"),
    ],
)
def test_what_is_refused(state, command, reason):
    with pytest.raises(Refused, match=reason):
        play(state, command)


def test_a_run_crosses_the_level_past_any_patrol():
    assert play(board("3A", "3B=6 3C=6"), Run(at("3F"))).position.runner == at("3F")


def test_lowering_a_one_is_legal_but_flagged():
    state = board("3A", "9A=2")
    assert "nothing will change" in offered(state, Lower(3))[0].warning
    assert play(state, Lower(3)).phase == "gatekeeper"


def test_special_actions_share_one_turn_and_each_result_is_seen_first():
    state = play(board("4A", "5A=5", ratings="1111116111"), Weaken(7), WeakenRoll(2))
    assert (state.phase, state.position.rating(7)) == ("special", 4)
    state = play(state, Push("X", at("6B")), Hide(), Stop())
    assert (state.position.specials, state.position.turns_left) == (7, 49)
    assert (state.patrol("X").rating, state.phase) == (5, "gatekeeper")


def test_nobody_is_captured_in_a_safe_room_and_it_is_left_by_running():
    state = play(board("4G", "4F=1", phase="gatekeeper"), Reset("X"))
    assert state.phase == "runner"
    assert not play(state, Run(at("4A"))).position.hidden


def test_a_patrol_goes_round_other_pieces_and_pays_for_the_detour():
    state = board("2B", "1A=6 2A=1", phase="gatekeeper")
    marches = [move.command for move in GAME.moves(state) if isinstance(move.command, March)]
    assert min(march.steps for march in marches if march.to == at("3A")) == 4


def test_a_patrol_may_take_the_long_way_to_be_reset_higher():
    state = board("1A", "9A=6", phase="gatekeeper")
    assert play(state, March("X", at("9B"), 5)).patrol("X").rating == 1


def test_an_escape_removes_only_the_patrols_that_took_part():
    state = board("4C", "5C=3 3B=2 6C=6", phase="capturing")
    state = play(state, Capture(), EscapeRoll((3, 4)))
    assert ([patrol.name for patrol in state.position.patrols], state.phase) == (["Z"], "runner")


def test_the_gatekeeper_may_hold_back():
    state = play(board("4C", "5C=3", phase="gatekeeper"), Reset("X"), HoldBack())
    assert (len(state.position.patrols), state.phase) == (1, "runner")


def test_with_no_patrol_left_the_gatekeepers_turn_is_skipped():
    assert play(board("4C"), Lower(4)).phase == "runner"


@pytest.mark.parametrize("command", [Weaken(9), Hide(), Push("X", at("7A"))])
def test_the_last_special_action_spent_elsewhere_loses_after_a_warning(command):
    state = board("4A", "6A=3", specials=1)
    assert "last Special Action" in offered(state, command)[0].warning
    assert play(state, command).cause == "locked-out"


def test_time_runs_out_only_after_the_gatekeepers_last_turn():
    state = play(board("9A", "5A=3", turns=1), Climb(at("10A")), ClimbRoll(6))
    assert state.winner is None
    assert play(state, Reset("X")).cause == "out-of-time"
    assert play(board("9A", turns=1), Lower(9)).cause == "out-of-time"
    assert play(board("10A", turns=1), Hide()).winner == "runner"


def test_the_board_shows_the_rating_a_patrol_arrives_with_and_its_capture():
    state = board("4C", "7C=6", ratings="1112111111", phase="gatekeeper")
    _, preview = offered(state, March("X", at("5C"), 2))
    assert (preview["rating"], preview["capture"]["strength"]) == (4, 6)
    assert preview["capture"]["chance"] == pytest.approx(15 / 36)


def test_the_board_shows_the_runner_the_worst_reply():
    _, preview = offered(board("3C", "5C=1 7C=4", ratings="1113111111"), Climb(at("4C")))
    assert preview["chance"] == 0.5
    assert preview["threat"]["strength"] == 6 + 3
    assert preview["threat_if_failed"]["strength"] == 1 + 1


def test_each_side_has_its_own_moves_and_rolls():
    assert {move.seat for move in GAME.moves(board("3A", "6A=3"))} == {0}
    assert {move.seat for move in GAME.moves(board("3A", "6A=3", phase="gatekeeper"))} == {1}
    call = GAME.dice_call(board("3A", "4A=3", phase="escaping", rules=HouseRules(escape_dice=3)))
    assert (call.seat, call.count, call.by_bot) == (0, 3, False)


def test_a_bot_has_no_seat_and_rolls_for_itself():
    state = board("3A", "4A=3", phase="escaping", runner=Player(bot="rookie"))
    assert [seat.id for seat in GAME.seats(state)] == [1]
    assert GAME.dice_call(state).by_bot
    assert GAME.bot_move(state) is None


def test_a_misread_die_can_be_corrected_to_any_other_face():
    state = board("3A", "4A=3", phase="escaping")
    fixes = {move.label: move.command for move in GAME.corrections(state, EscapeRoll((2, 5)))}
    assert len(fixes) == 10
    assert fixes["A 5 was a 6"] == EscapeRoll((2, 6))


@pytest.mark.parametrize(("dice", "winner"), [((2, 3, 3), "gatekeeper"), ((2, 3, 4), None)])
def test_by_default_an_escape_is_three_dice_plus_two(dice, winner):
    state = board("4C", "5C=6 3B=3", phase="escaping", rules=HouseRules())
    assert GAME.view(state)["capture"] == {
        "strength": 10,
        "patrols": ["X", "Y"],
        "chance": pytest.approx(56 / 216),
    }
    assert play(state, EscapeRoll(dice)).winner == winner
