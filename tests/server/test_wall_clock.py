"""A Pi has no battery for its clock, so the date may jump by years in mid-game."""

import time

import pytest

from rig.watch.events import Collapse, Replay, Roll, RolledDie


@pytest.mark.parametrize(("seconds", "year"), [(1, "1970"), (4e9, "2096")])
def test_a_jump_of_the_wall_clock_changes_nothing(rig, gm, browser, monkeypatch, seconds, year):
    older = gm.start()
    rig.table.observe(Roll(0, (RolledDie(1, 4),)))
    pin = gm.post("/api/invitations", json={"role": "viewer"}).json["pin"]
    monkeypatch.setattr(time, "time", lambda: seconds)
    rig.tick()

    assert browser().post("/api/pair", json={"code": pin}).json["role"] == "viewer"
    (offer,) = gm.play("start-scene", kind="vertical").json["referee"]["offers"]
    gm.act("use-roll", offer=offer["id"])
    assert [line["dice"] for line in gm.get("/api/timeline").json] == [[], [], [4]]
    assert gm.get(f"/api/games/{older}/export").json["entries"][-1]["at"].startswith(year)

    rig.table.observe(Collapse(0))
    rig.table.observe(Replay(2, 0, ((-1, b"up"), (1, b"down"))))
    assert len(gm.get(f"/api/replays/{gm.get('/api/state').json['replay']}").json) == 2
    assert gm.get("/api/bug-report").status_code == 200

    newer = gm.start()
    assert [game["id"] for game in gm.get("/api/games").json["games"]] == [newer, older]
