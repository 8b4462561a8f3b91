"""The sensors make whichever of the ready-made tower commands a game offers."""

import shutil
from contextlib import closing
from unittest.mock import patch

import pytest

from rig.app.simulation.stepped_rig import SteppedRig
from rig.games.contract import (
    BlockPlaced,
    BlockPulled,
    Game,
    Move,
    Tower,
    TowerBuilt,
    TowerFell,
    Value,
)
from rig.games.layers import difference
from rig.sim.scenario.scenario_run import ScenarioRun
from rig.sim.table import SimTable
from tests.own_games.designer import rig_command

FULL = ("111",) * 6


class State(Value, frozen=True):
    players: tuple[str, ...] = ()
    tower: Tower = Tower(18, 6)


class Pull(BlockPulled, frozen=True):
    pass


class Place(BlockPlaced, frozen=True):
    pass


class Fall(TowerFell, frozen=True):
    pass


class Build(TowerBuilt, frozen=True):
    pass


class Stack(Game):
    """Move blocks to the top, and build the tower again when it falls."""

    def start(self, setup, rules_version):
        return State(setup.players)

    def moves(self, state):
        if not state.tower.standing:
            return [Move(Build(blocks=18, storeys=6), "Built")]
        step = Move(Pull(), "Pulled") if state.tower.blocks == 18 else Move(Place(), "Placed")
        return [step, Move(Fall(), "Fell")]

    def ending(self, state):
        return None


@pytest.mark.parametrize(
    ("tower", "seen", "commands"),
    [
        (Tower(18, 6), ("101", *FULL[1:]), [Pull()]),
        (Tower(18, 6), ("101", *FULL[1:], "010"), [Pull(), Place(new_storey=True)]),
        (Tower(17, 6), ("101", *FULL[1:]), []),
        (Tower(17, 6), ("101", *FULL[1:], "010"), [Place(new_storey=True)]),
    ],
    ids=["a pull", "a whole move", "a pull that was tapped in", "the rest of that move"],
)
def test_each_block_counts_once(tower, seen, commands):
    assert Stack().tower.moved(State(tower=tower), difference(FULL, seen), seen) == commands


def test_a_move_a_fall_and_a_rebuild_come_through_the_sensors(tmp_path):
    (tmp_path / "games").mkdir()
    shutil.copy(__file__, tmp_path / "games/stack.py")
    (scenario := tmp_path / "stack.scenario").write_text("""
        game: stack
        sensors: tower camera, tilt sensor
        move a block
        expect the tower is 18 blocks in 7 storeys
        expect the last line is Placed
        wait 4 seconds
        topple the tower
        expect the last line is Fell
        rebuild the tower with 18 blocks in 6 storeys
        expect the last line is Built
        expect the question is none
    """)
    ran = rig_command(tmp_path, "scenario", scenario)
    assert ran.exit_code == 0, ran.output


def test_a_block_put_on_top_in_a_game_of_pulls_does_not_hide_the_next_pull(tmp_path):
    rig_command(tmp_path, "new-game", "quarry", "--tower")
    (scenario := tmp_path / "quarry.scenario").write_text("""
        game: quarry
        sensors: tower camera
        move a block
        expect the tower is 54 blocks in 19 storeys
        expect Ann's score is 1
        pull a block
        expect Ann's score is 3
    """)
    # Both are at the near corner, since a pull that could be a poke is a question.
    with patch("rig.sim.shapes.choose_pulls", side_effect=[[(5, 2)], [(11, 2)]]):
        ran = rig_command(tmp_path, "scenario", scenario)
    assert ran.exit_code == 0, ran.output


def test_a_game_may_start_while_the_tower_is_still_down(designer):
    designer.new_game("quarry", "--tower")
    sim = SimTable(1, 54, 18)
    with closing(SteppedRig(designer.data / "simulator", sim, 1, ["tower camera"])) as rig:
        table = ScenarioRun(sim, rig)
        table.wait(2)
        sim.topple()
        table.play_out()
        table.call("POST", "/api/games", {"game": "quarry", "setup": {}})
        sim.rebuild(54, 18)
        table.play_out()
        table.wait(3)
        sim.pull()
        table.play_out()
        assert table.wait_for(lambda: table.view["plain"]["players"][0]["figures"][0]["value"]) == 1
        assert (table.referee["tower"]["blocks"], table.referee["questions"]) == (53, [])
