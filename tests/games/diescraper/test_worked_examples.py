from rig.games.diescraper.falls import Fall, Tally
from rig.games.diescraper.finale import Act, LastStand, Sacrifice, Strike
from rig.games.diescraper.odds import victory_chance
from rig.games.diescraper.scenes import Choose, Concede, NoDice, Progress, Stands
from rig.games.diescraper.stationary import Regain, RegainRoll, Reinforce
from tests.games.diescraper.play import RULES, Game


def test_a_new_game():
    game = Game()
    assert (game.tower, game.unused, game.pool) == ("21/10", 33, 0)
    assert game.left("strain") == game.left("pain") == [6, 6]


def test_vertical_rolls_2_and_5_chooses_5_and_builds_to_12_storeys():
    game = Game().scene("vertical", rolls=[2, 5]).play(Choose(5), Stands(12))
    assert (game.outcome, game.tower, game.unused) == ("success", "26/12", 28)
    assert sum(game.left("strain")) == 10


def test_vertical_with_all_four_on_but_11_storeys_must_restack_or_concede():
    game = Game().scene("vertical", rolls=[4]).play(Choose(4), Progress(4, 11))
    game.refuses(Stands(11), "restack or concede")
    assert game.outcome is None
    assert {Stands(12), Concede(4, 11)} <= set(game.legal)


def test_vertical_with_only_ones_adds_its_block_and_is_a_setback():
    game = Game().scene("vertical", rolls=[1, 1]).play(Choose(1), Stands(11))
    assert (game.setbacks, game.tower, game.unused) == (1, "22/11", 32)


def test_vertical_with_no_dice_is_a_setback_and_the_scene_counts():
    game = Game().scene("vertical").play(NoDice())
    assert (game.setbacks, game.tower) == (1, "21/10")
    assert game.scene("stationary").state.scene.number == 2


def test_horizontal_chooses_3_and_pulls_three():
    game = Game().scene("horizontal", rolls=[3]).play(Choose(3), Stands(10))
    assert (game.outcome, game.tower, game.pool, game.unused) == ("success", "18/10", 3, 33)


def test_horizontal_chooses_4_pulls_two_and_falls_on_the_third():
    game = Game().scene("horizontal", rolls=[4]).play(Choose(4), Fall(), Tally(2, 10))
    assert (game.setbacks, game.state.rebuild, game.tower, game.pool) == (1, "fall", "19/10", 2)


def test_horizontal_rolls_only_a_1_and_falls_pulling_it():
    game = Game().scene("horizontal", rolls=[1]).play(Choose(1), Fall(), Tally(0, 10))
    assert (game.setbacks, game.state.rebuild, game.tower, game.pool) == (1, "fall", "21/10", 0)


def test_stationary_regains_a_5_with_2_strain_spent():
    game = Game().scene("vertical", rolls=[2, 2]).play(Choose(2), Stands(12))
    game.scene("stationary").play(Regain("strain"), RegainRoll(5))
    assert sum(game.left("strain")) == 12
    assert game.state.scene.result == "Rolled 5: 2 Strain regained, 3 lost"


def test_stationary_option_2_is_no_setback_when_the_fall_is_seen():
    chosen_first = Game().scene("stationary").play(Reinforce())
    assert RULES.tower.fall(chosen_first.state) is None
    toppled_first = Game().scene("stationary").play(Fall(), Reinforce())
    for game in (chosen_first, toppled_first):
        assert (game.setbacks, game.state.rebuild, game.tower) == (0, "stronger", "21/10")


def test_two_setbacks_make_the_target_number_40():
    game = Game().scene("vertical").play(NoDice()).scene("horizontal").play(NoDice())
    assert game.to_finale(pool=5).state.target == 40


def test_finale_at_27_falls_ends_the_game_and_rolls_3():
    game = Game().to_finale(pool=4, total=27).play(Act(0), Fall(), LastStand(), Strike(3))
    assert game.state.ending == "victory"


def test_finale_at_20_the_last_pc_alive_falls_and_rolls_6():
    game = Game("Ana").to_finale(pool=4, total=20).play(Act(0), Fall())
    game.refuses(Sacrifice(), "No other PC is alive")
    assert game.play(LastStand(), Strike(6)).state.ending == "bittersweet"


def test_finale_at_20_falls_sacrifices_and_rolls_2():
    game = Game().to_finale(pool=4, total=20).play(Act(0), Fall(), Sacrifice(), Strike(2))
    assert [character.status for character in game.state.characters] == ["dead", "alive"]
    assert (game.state.total, game.state.target, game.pool) == (22, 30, 3)
    assert (game.state.ending, game.state.rebuild) == (None, "fall")


def test_nine_dice_reach_30_about_two_times_in_three():
    assert round(float(victory_chance(9, 30)), 4) == 0.6496
    assert round(RULES.view(Game().to_finale(pool=9).state)["chance"], 4) == 0.6496
