import pytest

from rig.games.contract import Refused
from rig.games.diescraper import edits
from rig.games.diescraper.falls import Accident, Fall, Rebuilt, Tally
from rig.games.diescraper.finale import Act, Conclude, LastStand, Sacrifice, Shift, Strike
from rig.games.diescraper.points import Claim, Spend
from rig.games.diescraper.scenes import (
    AskPrompt,
    Choose,
    Concede,
    NoDice,
    Progress,
    Prompt,
    Stands,
    StartScene,
)
from rig.games.diescraper.setup import Recruit, Setup
from rig.games.diescraper.state import HouseRules
from rig.games.diescraper.stationary import Bank, Give, Regain, RegainRoll, Resolve
from rig.games.diescraper.view import blueprint
from rig.vision.tower.stability import assess
from tests.games.diescraper.play import RULES, Game


class TestSetUp:
    def test_boxes_left_out_share_what_the_others_leave(self):
        cast = (Recruit("Ana", strain=1), Recruit("Ben"), Recruit("Cy", pain=12))
        characters = RULES.start(Setup(cast)).characters
        assert [(c.strain.total, c.pain.total) for c in characters] == [(1, 0), (6, 0), (5, 12)]

    @pytest.mark.parametrize(
        ("cast", "rules", "reason"),
        [
            ([], {}, "number of PCs must be from 1 to 4, not 0"),
            ([Recruit("A")] * 5, {}, "from 1 to 4, not 5"),
            ([Recruit("  ")], {}, "needs a name"),
            ([Recruit("A" * 61)], {}, "60 characters at most"),
            (
                [Recruit("A", strain=11)],
                {},
                "divide 12 Strain between them, but theirs adds up to 11",
            ),
            ([Recruit("A", pain=13), Recruit("B", pain=-1)], {}, "B's Pain must be from 0"),
            ([Recruit("A")], {"blocks": 31}, "31 blocks cannot make 10 storeys"),
            ([Recruit("A")], {"blocks": 9}, "9 blocks cannot make 10 storeys"),
            ([Recruit("A")], {"set_size": 20}, "does not fit in a set of 20"),
            ([Recruit("A")], {"scenes": 0}, "Scenes before the finale must be from 1"),
        ],
    )
    def test_a_bad_set_up_is_refused_with_its_cause(self, cast, rules, reason):
        with pytest.raises(Refused, match=reason):
            RULES.start(Setup(tuple(cast), rules=HouseRules(**rules)))

    def test_the_opening_plan_has_six_or_more_pulls_in_it(self):
        assert assess(blueprint(21, 10)).pulls_left >= 6

    def test_every_plan_has_its_blocks_and_storeys_and_stands(self):
        for storeys in range(1, 20):
            for blocks in range(storeys, 3 * storeys + 1):
                layers = blueprint(blocks, storeys)
                assert ("".join(layers).count("1"), len(layers)) == (blocks, storeys)
                assert assess(layers).margin > 0


class TestScenes:
    def test_the_prompt_is_free_and_never_a_choice(self):
        game = Game().scene("vertical").play(AskPrompt(), Prompt(6))
        assert game.left("strain") == [6, 6]
        game.refuses(Choose(6), "No 6 was rolled")

    def test_a_chosen_1_is_a_setback_even_beside_a_6(self):
        game = Game().scene("horizontal", rolls=[6, 1]).play(Choose(1), Stands(10))
        assert (game.outcome, game.pool) == ("setback", 1)

    def test_a_rolled_die_must_be_chosen(self):
        Game().scene("vertical", rolls=[3]).refuses(NoDice(), "must be chosen")

    def test_with_few_unused_blocks_all_that_are_left_go_on(self):
        game = Game(set_size=24).scene("vertical", rolls=[6]).play(Choose(6), Stands(12))
        assert (game.outcome, game.tower, game.unused) == ("success", "24/12", 0)

    def test_the_height_test_stands_with_one_block_left(self):
        game = Game(set_size=22).scene("vertical", rolls=[6]).play(Choose(6), Stands(11))
        assert (game.outcome, game.tower) == ("setback", "22/11")

    def test_the_victory_pool_is_never_built_with(self):
        game = Game(set_size=25).play(edits.SetPool(4))
        assert "too few unused blocks" in game.warning(StartScene("vertical"))
        game.scene("vertical", rolls=[4]).play(Choose(4))
        assert (game.outcome, game.tower, game.pool) == ("setback", "21/10", 4)

    def test_a_scene_with_no_points_to_spend_comes_with_a_warning(self):
        game = Game(pain=0)
        assert game.warning(StartScene("horizontal")) == "Cannot succeed: no Pain is left"
        assert game.warning(StartScene("vertical")) == ""
        game.scene("horizontal").refuses(Spend(3), "No Pain is left")

    def test_blocks_moved_before_conceding_stay_moved(self):
        game = Game().scene("horizontal", rolls=[5]).play(Choose(5), Concede(3, 10))
        assert (game.outcome, game.tower, game.pool) == ("setback", "18/10", 3)

    def test_house_rules_change_what_a_success_takes(self):
        game = Game(blocks_to_pull=3, storeys_to_climb=1)
        assert game.scene("horizontal", rolls=[2]).play(Choose(2), Stands(10)).outcome == "setback"
        assert game.scene("vertical", rolls=[2]).play(Choose(2), Stands(11)).outcome == "success"


class TestFalls:
    def test_a_fall_while_rolling_ends_the_scene(self):
        game = Game().scene("vertical", rolls=[4]).play(Fall())
        assert (game.setbacks, game.tower) == (1, "21/10")
        game.refuses(StartScene("vertical"), "must be built first")
        game.refuses(Fall(), "down already")

    def test_the_tower_is_rebuilt_as_it_last_stood(self):
        game = Game().scene("vertical", rolls=[5]).play(Choose(5), Fall(), Tally(3, 12))
        assert (game.tower, game.unused) == ("24/12", 30)

    def test_after_an_accident_the_move_resumes_where_it_was(self):
        game = Game().scene("horizontal", rolls=[4]).play(Choose(4), Progress(2, 10))
        game.play(Fall(), Accident())
        assert (game.setbacks, game.tower) == (0, "19/10")
        assert game.play(Rebuilt(), Stands(10)).outcome == "success"
        assert game.pool == 4

    def test_a_fall_between_scenes_or_between_decisive_actions_is_free(self):
        for game in (Game(), Game().scene("stationary"), Game().to_finale(pool=3)):
            before = game.state
            assert game.play(Fall(), Rebuilt()).state == before


class TestWhoseRoll:
    def test_an_unclaimed_roll_holds_nothing_up(self):
        game = Game().scene("horizontal").play(Spend(3), Choose(3), Stands(10)).scene("vertical")
        assert game.left("pain") == [6, 6]
        assert game.play(Claim(1, 3, 1)).left("pain") == [6, 5]
        game.refuses(Claim(1, 3, 0), "waiting for an owner")

    def test_unclaimed_rolls_still_use_up_the_partys_points(self):
        game = Game(strain=2).scene("vertical").play(Spend(3), Spend(4))
        game.refuses(Spend(5), "No Strain is left")

    def test_nobody_is_asked_when_only_one_pc_could_have_paid(self):
        game = Game(strain=2).scene("vertical").play(Spend(3), Spend(4, 0))
        assert (game.state.unclaimed, game.left("strain")) == ((), [0, 0])

    def test_a_pc_cannot_spend_a_box_they_do_not_have(self):
        Game(strain=2).scene("vertical", rolls=[3]).refuses(Spend(4, 0), "Ana has no Strain left")


class TestStationary:
    def test_regained_points_are_divided_as_the_players_like(self):
        game = Game().scene("vertical").play(*[Spend(2, pc) for pc in (0, 0, 1, 1)], Fall())
        game.play(Rebuilt()).scene("stationary").play(Regain("strain"), RegainRoll(2))
        assert game.play(Give(1), Give(1)).left("strain") == [4, 6]
        assert game.state.phase == "between"

    def test_a_regain_also_covers_rolls_that_nobody_claimed(self):
        game = Game().scene("vertical").play(Spend(2), Spend(2), Choose(2), Stands(12))
        game.scene("stationary").play(Regain("strain"), RegainRoll(6))
        assert (game.state.unclaimed, game.left("strain")) == ((), [6, 6])

    def test_resolving_a_setback_lowers_the_target_number(self):
        game = Game().scene("vertical").play(NoDice())
        assert game.state.target == 35
        assert game.scene("stationary").play(Resolve("scene-1")).state.target == 30
        game.scene("stationary").refuses(Resolve("scene-1"), "resolved already")

    def test_banking_needs_an_unused_block(self):
        game = Game(set_size=22).scene("stationary").play(Bank())
        assert (game.pool, game.unused) == (1, 0)
        game.scene("stationary").refuses(Bank(), "no unused block")


class TestFinale:
    def test_the_actions_block_comes_from_and_goes_to_the_unused_pile(self):
        game = Game().to_finale(pool=3).play(Act(0), Shift(1, 11), Strike(2))
        assert (game.tower, game.pool, game.unused) == ("22/11", 2, 30)
        game.play(Act(1), Shift(-1, 11), Strike(2))
        assert (game.tower, game.pool, game.unused) == ("21/11", 1, 32)

    def test_the_last_victory_block_still_gets_its_roll(self):
        for roll, ending in ((5, "bittersweet"), (6, "victory")):
            game = Game().to_finale(pool=1, total=24).play(Act(0), Shift(1, 11), Strike(roll))
            assert game.state.ending == ending

    def test_an_empty_pool_is_still_played_and_ends_bittersweet(self):
        game = Game().to_finale(pool=0)
        game.refuses(Act(0), "empty")
        assert game.play(Conclude()).state.ending == "bittersweet"

    def test_the_dead_take_no_actions(self):
        game = Game().to_finale(pool=5).play(Act(0), Fall(), Sacrifice(), Strike(1), Rebuilt())
        game.refuses(Act(0), "Ana is dead")

    def test_a_sacrifice_kills_even_when_its_roll_wins(self):
        game = Game().to_finale(pool=5, total=29).play(Act(0), Fall(), Sacrifice(), Strike(1))
        assert (game.state.ending, game.state.characters[0].status) == ("victory", "dead")
        assert game.state.rebuild is None

    def test_an_accident_resumes_the_action_at_the_step_it_had_reached(self):
        game = Game().to_finale(pool=5).play(Act(0), Fall(), Accident(), Rebuilt())
        assert game.state.phase == "shifting"
        game.play(Shift(1, 11), Fall(), Accident(), Rebuilt())
        assert (game.state.phase, game.tower) == ("striking", "22/11")


class TestTheOdds:
    def test_each_stationary_choice_does_what_was_foretold(self):
        for choice, kind in ((Bank(), "bank"), (Resolve("gm-1"), "resolve")):
            game = Game().play(edits.SetPool(9), edits.AddSetback()).scene("stationary")
            before = RULES.view(game.state)
            after = RULES.view(game.play(choice).state)
            assert after["chance"] == before["chance_after"][kind] > before["chance"]
            assert before["chance_after"]["regain"] == before["chance"]

    def test_a_last_stand_has_one_die_whatever_is_in_the_pool(self):
        game = Game().to_finale(pool=5, total=25).play(Act(0), Fall())
        foretold = RULES.view(game.state)["chance_after"]
        assert (foretold["last-stand"], foretold["sacrifice"]) == (2 / 6, 1)
        assert RULES.view(game.play(LastStand()).state)["chance"] == 2 / 6


class TestTheGmsWord:
    def test_a_game_cannot_be_made_to_grow_without_end(self):
        game = Game("Ana").play(*[edits.AddSetback()] * 100)
        game.refuses(edits.AddSetback(), "100 Setbacks at most")
        for pc in range(23):
            game.play(edits.AddCharacter("Cy", 1, 1), edits.Retire(pc))
        game.refuses(edits.AddCharacter("Di", 1, 1), "24 PCs at most")

    def test_the_difference_goes_to_or_from_the_unused_pile(self):
        game = Game().play(edits.SetTower(30, 12), edits.SetPool(4), edits.SetSetSize(48))
        assert (game.tower, game.pool, game.unused) == ("30/12", 4, 14)
        game.refuses(edits.SetPool(20), "needs 2 more unused blocks")

    def test_an_edit_in_mid_move_leaves_the_same_climb_to_make(self):
        game = Game().scene("vertical", rolls=[4]).play(Choose(4), edits.SetTower(24, 11))
        game.refuses(Stands(12), "reach 13 storeys")
        assert game.play(Stands(13)).tower == "28/13"

    def test_setbacks_still_move_a_target_that_the_gm_set(self):
        game = Game().play(edits.SetTarget(20), edits.AddSetback("Smoke"))
        assert game.state.target == 25
        assert game.play(edits.SetResolved("gm-1", True)).state.target == 20

    def test_lowering_the_target_to_the_total_wins(self):
        game = Game().to_finale(pool=3, total=20).play(edits.SetTarget(20))
        assert game.state.ending == "victory"

    def test_pcs_come_and_go_but_one_always_remains(self):
        game = Game("Ana").play(edits.AddCharacter("Cy", 2, 3), edits.Retire(0))
        game.refuses(edits.Retire(1), "last one")
        game.scene("vertical").play(Spend(4))
        assert game.left("strain") == [12, 1]
