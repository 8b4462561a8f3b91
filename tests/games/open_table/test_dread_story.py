"""Dread's characters and what their pulls are for, and pointing at a block from elsewhere."""

from contextlib import closing
from pathlib import Path

import pytest

from rig.games.contract import Refused
from rig.games.open_table.pointing import PointAtBlock
from tests.games.open_table.test_rules import ANA, BEN, CY, GAME, Evening
from tests.table.driver import TableDriver


def test_the_recap_tells_what_each_pull_was_for_and_what_came_of_it():
    dread = Evening("dread")
    opening = dread.state
    dread.play("set-character", seat=ANA, character=" The Nurse ")
    dread.play("ask-pulls", of=ANA, purpose="Cross the ice")
    dread.play("ask-pulls", of=ANA)
    assert dread.told[-1] == "Ana is asked for 2 pulls: Cross the ice"
    assert (dread.each("character"), dread.view["purpose"]) == (
        ["The Nurse", "", ""],
        "Cross the ice",
    )
    dread.play("place-block", times=2)
    for purpose, end in (("Lie", "decline-pull"), ("Run", "abandon-pull"), ("Hide", "tower-falls")):
        dread.play("ask-pulls", of=BEN, purpose=purpose)
        dread.play(end)
    assert dread.view["purpose"] == ""
    assert GAME.episode(opening, dread.state, dread.state).events[:4] == (
        "The Nurse (Ana) pulls for “Cross the ice”, and succeeds.",
        "Ben will not pull for “Lie”, and fails.",
        "Ben gives up the pull for “Run”, and fails.",
        "The tower falls as Ben tries for “Hide”.",
    )


def test_a_pull_is_still_owed_after_the_tower_is_stacked_again():
    dread = Evening("dread")
    dread.play("ask-pulls", of=BEN, pulls=2, purpose="Cross the ice")
    dread.play("place-block")
    dread.play("built")
    assert (dread.view["active"], dread.view["purpose"]) == (BEN, "Cross the ice")
    dread.play("place-block")
    dread.play("tower-stands")
    assert dread.told[-1] == "It stands. Ben succeeds"


def test_a_purpose_outlasts_a_sacrifice_that_is_drawn_back_but_not_another_request():
    dread = Evening("dread")
    dread.play("ask-pulls", of=ANA, purpose="Cross the ice")
    dread.play("offer-sacrifice", by=BEN)
    assert dread.view["purpose"] == ""
    dread.play("decline-pull")
    assert dread.view["purpose"] == "Cross the ice"
    dread.play("ask-pulls", of=CY)
    assert (dread.view["purpose"], dread.state.attempts) == ("", ())
    with pytest.raises(Refused, match="What a pull is for may be 120 characters at most"):
        dread.play("ask-pulls", of=CY, purpose="a" * 121)


@pytest.mark.parametrize("way", ["jenga", "dread"])
def test_a_player_points_at_a_block_and_the_pull_is_theirs(way):
    evening = Evening(way)
    if way == "dread":
        evening.play("ask-pulls", of=ANA)
    offered = [move for move in GAME.moves(evening.state) if isinstance(move.command, PointAtBlock)]
    assert len(offered) == 17 * 3
    assert all(move.seat == ANA and GAME.allows(evening.state, move.command) for move in offered)
    assert evening.view["remote_detail"].startswith("Point at a block")
    for wrong, reason in (
        ({"by": BEN, "storey": 3}, "no block"),
        ({"by": ANA, "storey": 17}, "storey"),
    ):
        with pytest.raises(Refused, match=reason):
            evening.play("point-at-block", slot=0, **wrong)

    evening.play("point-at-block", by=ANA, storey=3, slot=0)
    step = "Someone at the table pulls the left block of storey 4."
    assert evening.view["guide"]["detail"] == evening.view["remote_detail"] == step
    evening.play("place-block")
    assert (evening.each("moves"), evening.view["pointed"]) == ([1, 0, 0], None)


def test_a_saved_story_opens_with_its_character_and_its_purpose(tmp_path):
    saved = Path(__file__).parents[2] / "released/3/open-table-dread-story.json"
    with closing(TableDriver(tmp_path)) as driver:
        recap = driver.saved_games.recap(driver.saved_games.add(saved.read_bytes()))
    told = "The Nurse (Ana) pulls for “Cross the ice”, and succeeds."
    assert told in recap.chapters[-1].episode.events
