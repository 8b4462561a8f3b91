"""What the GM and the game know about the tower reaches the running watcher."""

from rig.app.simulation.stepped_rig import temporary_rig
from rig.sim.table import SimTable
from rig.watch.events import ExpectedTower, TowerSeen
from rig.watch.tower.watcher import TowerWatcher
from tests.table.driver import CAST


def test_the_watcher_is_told_which_of_its_likely_towers_was_right(monkeypatch):
    told = []
    monkeypatch.setattr(TowerWatcher, "confirm", lambda _, layers: told.append(layers))
    sim = SimTable(1, 18, 6)
    full, moved = sim.truth.layers, ("101", *sim.truth.layers[1:], "010")
    with temporary_rig(sim, 1) as rig:
        rig.request(
            "POST", "/api/games", {"game": "open-table", "setup": {"rules": {"blocks": 18}}}
        )
        while sim.now < 5:
            rig.step()
            if round(sim.now, 1) == 2:
                rig.rig.table.observe(TowerSeen(2, True, 6, 18, full, likely=(full, moved)))
        (question,) = rig.state()["referee"]["questions"]
        answer = {"type": "answer", "id": "a", "question": question["id"], "choice": 1}
        assert rig.request("POST", "/api/actions", answer)[1]["game"]["view"]["moves"] == 1
    assert told == [moved]


def test_the_watcher_is_told_how_many_blocks_the_game_expects_and_what_is_due(monkeypatch):
    told = []
    monkeypatch.setattr(TowerWatcher, "expect", lambda _, expected, t: told.append(expected))
    with temporary_rig(SimTable(1, 21, 10), 1) as rig:

        def after(*commands):
            for command in commands:
                action = {"type": "command", "id": command["type"], "command": command}
                assert rig.request("POST", "/api/actions", action)[0] == 200
            rig.step()
            return told[-1]

        assert after() is None
        rig.request("POST", "/api/games", {"game": "diescraper", "setup": {"characters": CAST}})
        while rig.state()["referee"]["tower"]["stage"] != "standing":
            rig.step()
        assert after() == ExpectedTower(21, pulls=False, placings=False, known=True)
        fight = {"type": "start-scene", "kind": "horizontal"}, {"type": "spend", "value": 2}
        assert after(*fight, {"type": "choose", "value": 2}) == ExpectedTower(
            21, True, False, counted_later=True
        )
