import pytest

from rig.games.high_rise.bots.judge import WEIGHTS, trained_judge
from rig.games.high_rise.bots.players import SKILLS, bot_move
from rig.games.high_rise.bots.search import Search
from rig.games.high_rise.gatekeeper import Capture, HoldBack, Reset
from rig.games.high_rise.playtest import HighRiseLab
from rig.games.high_rise.runner import Hide, Lower, Run, Special
from rig.games.high_rise.setup import Deal, Ready
from rig.games.high_rise.state import HouseRules, Player, Setup
from rig.games.playtest import dice_for
from tests.games.high_rise.board import GAME, board, play

DEFAULT = HouseRules()


def endings(games, **settings):
    lab = HighRiseLab()
    one_game = lab.prepare({**{name: dial.default for name, dial in lab.dials.items()}, **settings})
    return [one_game(dice_for(1, number)).ending for number in range(games)]


def test_the_stored_weights_fit_the_tables():
    assert sum(map(len, trained_judge().tables)) == WEIGHTS


@pytest.mark.parametrize("strength", SKILLS)
def test_a_bot_opens_the_penthouse_at_once(strength):
    assert bot_move(board("10A", ratings="1111111116", rules=DEFAULT), strength) == Hide()


@pytest.mark.parametrize("strength", SKILLS)
def test_a_bot_keeps_its_last_special_action(strength):
    state = board("4A", "5A=6 5B=6 4B=6", ratings="6666666666", specials=1, rules=DEFAULT)
    assert not isinstance(bot_move(state, strength), Special)


def test_the_veteran_takes_its_last_chance_and_not_a_hopeless_early_one():
    last = board("10A", "10B=3", phase="capturing", rules=DEFAULT)
    hopeless = board("3A", "4A=1 5C=6", phase="capturing", rules=DEFAULT)
    assert (bot_move(last, "veteran"), bot_move(hopeless, "veteran")) == (Capture(), HoldBack())


def test_the_veteran_resets_a_spent_patrol_beside_the_runner():
    state = board("10C", "10B=6 9C=1", phase="gatekeeper", rules=DEFAULT)
    assert bot_move(state, "veteran") == Reset("Y")


@pytest.mark.parametrize("strength", SKILLS)
def test_a_runner_facing_a_wall_of_patrols_does_not_wait_out_the_clock(strength):
    state = board("2A", "3A=6 3D=6 3E=6", "1111444111", specials=1, turns=35, rules=DEFAULT)
    assert not isinstance(bot_move(state, strength), Lower | Run)


def test_the_search_keeps_to_its_budget_of_positions():
    state = board("4C", "5A=6 6D=4 7C=1", ratings="3456345634", rules=DEFAULT)
    for budget in (100, 1000):
        search = Search(state, trained_judge())
        search.branches(state.position, "runner", budget)
        assert budget <= search.positions < budget + 50


def test_a_bot_sets_up_in_two_moves_and_leaves_the_other_side_alone():
    state = play(GAME.start(Setup(gatekeeper=Player(bot="veteran"))), Deal((3, 1, 6) * 4 + (2,)))
    state = play(state, GAME.bot_move(state))
    assert GAME.bot_move(state) == Ready()
    assert GAME.bot_move(play(state, Ready())) is None


def test_the_same_seed_plays_the_same_games():
    assert endings(6) == endings(6)


def test_the_veteran_beats_a_random_player_from_either_side():
    assert endings(10, runner="veteran", gatekeeper="random").count("runner") >= 9
    assert endings(5, runner="random", gatekeeper="veteran") == ["gatekeeper"] * 5


@pytest.mark.parametrize(
    "settings",
    [
        {"specials": 1, "turns": 10, "escape_dice": 1},
        {"specials": 20, "turns": 200, "escape_dice": 4, "escape_bonus": 10},
        {"map": "\n".join(["O.OOSO.OO", "OO..O.OOO"] * 5)},
    ],
)
def test_bots_play_legally_under_any_house_rules(settings):
    assert set(endings(3, **settings)) <= {"runner", "gatekeeper"}
