"""The simulator's panel builds the tower that a game wants, and the tower outlasts a restart."""

from contextlib import closing

import pytest

from rig.app.simulation.kept_tower import FILE_NAME, table_as_it_was_left
from rig.app.simulation.stepped_rig import SteppedRig
from rig.sim.scenario.scenario_run import ScenarioRun
from rig.sim.table import SimTable
from tools.server.served import NEW_GAME, Served


class Evening(ScenarioRun):
    """A rig started on a data folder, as `rig serve --sim` starts it."""

    def __init__(self, folder, seed=1):
        sim = table_as_it_was_left(folder, seed)
        super().__init__(sim, SteppedRig(folder, sim, seed))

    def panel(self, kind, **details):
        self.call("POST", "/api/sim", {"type": kind, **details})
        self.play_out()

    def start(self, way):
        setup = {"way": way, "rules": {"blocks": 18}}
        self.call("POST", "/api/games", {"game": "open-table", "setup": setup})
        self.panel("stack", blocks=18)
        assert self.wait_for(lambda: self.view["rounds"])

    def has_nothing_to_say(self):
        entries = self.game["number"]
        self.wait(5)
        doubts = self.referee["questions"] or self.referee["mismatch"]
        return self.game["number"] == entries and not doubts

    def close(self):
        self.rig.close()


@pytest.mark.parametrize("seed", [1, 2], ids=["the same seed", "another seed"])
def test_a_round_goes_on_after_a_restart(tmp_path, seed):
    with closing(Evening(tmp_path)) as before:
        before.start("jenga")
        before.panel("move-block")
        assert before.wait_for(lambda: before.view["active"] == 1, seconds=20)
    with closing(Evening(tmp_path, seed)) as after:
        assert after.sim.truth.layers == before.sim.truth.layers
        assert after.has_nothing_to_say()
        after.panel("move-block")
        assert after.wait_for(lambda: after.view["moves"] == 2)


def test_a_poked_block_is_no_move(tmp_path):
    with closing(Evening(tmp_path)) as evening:
        evening.start("jenga")
        evening.panel("poke")
        evening.panel("move-block")
        assert evening.wait_for(lambda: evening.view["moves"] == 1)
        assert sum("takes a block" in line["text"] for line in evening.game["timeline"]) <= 1
        assert not evening.view["in_hand"]


def test_a_fallen_tower_stays_down_until_dreads_rebuild(tmp_path):
    with closing(Evening(tmp_path)) as before:
        before.start("dread")
        before.command("ask-pulls", of=0)
        before.panel("topple")
        assert before.wait_for(lambda: before.view["fall"])
    with closing(Evening(tmp_path)) as after:
        assert after.has_nothing_to_say()
        assert not after.state["tower_seen"]["standing"]
        after.panel("stack", blocks=18, moved=3)
        assert after.wait_for(lambda: len(after.view["rounds"]) == 2)
        assert after.game["timeline"][-1]["source"] == "tower-sensor"


def test_a_move_that_is_under_way_at_a_stop_loses_no_block(tmp_path):
    with closing(Evening(tmp_path)) as before:
        before.call("POST", "/api/sim", {"type": "move-block"})
        assert before.wait_for(lambda: before.sim.truth.blocks == 20)
    assert table_as_it_was_left(tmp_path, 1).truth.blocks == 21


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "truncated"),
        (b"\xa5" * 9000, "malformed"),
        (b'{"layers": ["\xff"]}', "UTF-8"),
        (b'{"layers": 7}', "Expected `array`"),
        (b'{"layers": []}', "at least one storey"),
        (b'{"layers": ["111", "000"]}', "Storey 2"),
    ],
    ids=["empty", "rubbish", "not text", "a number", "no storeys", "an empty storey"],
)
def test_a_damaged_file_is_named_and_gives_a_new_tower(tmp_path, caplog, content, cause):
    (tmp_path / FILE_NAME).write_bytes(content)
    assert table_as_it_was_left(tmp_path, 3).tower_at_rest == SimTable(3).tower_at_rest
    assert FILE_NAME in caplog.text
    assert cause in caplog.text


def test_the_panel_works_when_the_tower_cannot_be_saved(tmp_path, caplog):
    (tmp_path / FILE_NAME).mkdir()
    with closing(Evening(tmp_path)) as evening:
        evening.panel("pull")
        assert evening.sim.truth.blocks == 20
    assert "cannot be saved" in caplog.text


def test_rig_serve_starts_with_the_tower_that_it_left(tmp_path):
    with Served(tmp_path, "--sim") as rig:
        rig.call("POST", "/api/games", NEW_GAME)
        rig.call("POST", "/api/sim", {"type": "topple"})
        rig.process.kill()
    with Served(tmp_path, "--sim") as rig, pytest.raises(RuntimeError, match="The tower is down"):
        rig.call("POST", "/api/sim", {"type": "pull"})
