"""The taps and the facts that only the open table has: Jenga, Dread and the dice log."""

from collections.abc import Callable
from typing import Any

from rig.sim.scenario.facts import AnyOrder, fact
from rig.sim.scenario.scenario_run import Refusal, ScenarioRun, step

SLOTS = 3  # blocks in a full storey


def _name(run: ScenarioRun, seat: int | None) -> str:
    names = {player["seat"]: str(player["name"]) for player in run.view["players"]}
    return "nobody" if seat is None else names[seat]


def _player(run: ScenarioRun, name: str) -> Any:
    seat = run.seat(name)
    return {player["seat"]: player for player in run.view["players"]}[seat]


def _characters(run: ScenarioRun, lost: bool) -> AnyOrder:
    players = run.view["players"]
    counted = players if lost else [player for player in players if player["status"] == "here"]
    return AnyOrder(player["name"] for player in counted if player["lost"] == lost)


def _last_fall(run: ScenarioRun) -> Any:
    fallen = [one for one in run.view["rounds"] if one["cause"]]
    return fallen[-1] if fallen else {"winner": None, "culprit": "none"}


def _last_throw(run: ScenarioRun) -> Any:
    return run.view["recent"][0]


FACTS: dict[str, Callable[..., object]] = {
    "the round": lambda r: len(r.view["rounds"]),
    "the turn": lambda r: _name(r, r.view["active"]),
    "the moves": lambda r: r.view["moves"],
    "the height": lambda r: r.view["height"]["text"],
    "the block": lambda r: "out" if r.view["in_hand"] or r.referee.get("likely_pulls") else "in",
    "the advice": lambda r: r.view["advice"] or "none",
    "the fall": lambda r: _last_fall(r)["culprit"],
    "the winner": lambda r: _name(r, _last_fall(r)["winner"]),
    "the verdict": lambda r: r.view["verdict"],
    "the pulls owed": lambda r: max(0, r.view["asked"] - r.view["pulled"]),
    "the unclaimed pulls": lambda r: r.view["unclaimed"],
    "the lost": lambda r: _characters(r, lost=True),
    "the survivors": lambda r: _characters(r, lost=False),
    "the throws": lambda r: r.view["throws"],
    "the last throw": lambda r: AnyOrder(_last_throw(r)["values"]),
    "the last throw's owner": lambda r: _name(r, _last_throw(r)["by"]),
    "the last throw's result": lambda r: _last_throw(r)["result"][0],
    "{name}'s (moves|pulls)": lambda r, name: _player(r, name)["moves"],
    "{name}'s wins": lambda r, name: _player(r, name)["wins"],
}
for _phrase, _reader in FACTS.items():
    fact(_phrase)(_reader)


def _claim(run: ScenarioRun, what: str, name: str) -> None:
    """Tap a name under a pull or a throw. The two buttons have the same label."""
    wanted = (f"claim-{what}", run.seat(name))

    def offered() -> list[Any]:
        commands = (move["command"] for move in run.game["moves"])
        return [command for command in commands if (command["type"], command.get("by")) == wanted]

    if not run.wait_for(offered):
        raise Refusal(f"No {what} can be given to {name}.")
    run.act("command", command=offered()[0])


@step("set the height to {storeys} storey[s][ and {count} block[s]]")
def _set_height(run: ScenarioRun, storeys: int, count: int = 0) -> None:
    run.shown("height", "height to set")
    blocks = run.view["rules"]["blocks"]
    run.command("resize-tower", blocks=blocks, storeys=storeys + bool(count), top=count or SLOTS)


TAPS: dict[str, Callable[..., Any]] = {
    "ask {name} for {count} pull[s]": (
        lambda r, name, count: r.command("ask-pulls", of=r.seat(name), pulls=count)
    ),
    "give the pull to {name}": lambda r, name: _claim(r, "pull", name),
    "give the throw to {name}": lambda r, name: _claim(r, "throw", name),
    "add a player: {name}": lambda r, name: r.command("add-player", name=name),
    "rename {name} to {text}": (
        lambda r, name, text: r.command("rename-player", seat=r.seat(name), name=text)
    ),
    "let {name} leave": lambda r, name: r.command("player-leaves", seat=r.seat(name)),
}
for _phrase, _handler in TAPS.items():
    step(_phrase)(_handler)


def await_first_round(run: ScenarioRun, has_camera: bool) -> None:
    """Make Dread's opening pulls, if it has any, and see that the round starts."""
    if run.view["phase"] != "building":
        return
    height, blocks = run.view["height"], run.view["rules"]["blocks"]
    if moved := SLOTS * (height["storeys"] - 1) + height["top"] - blocks:
        run.sim.stack(blocks, moved)
        run.play_out()
    if has_camera:
        run.wait_for(lambda: run.view["rounds"])
    else:
        run.command("built")
