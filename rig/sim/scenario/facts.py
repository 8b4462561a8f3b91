"""What a scenario can expect of the screens. Each fact is read from the public state, in words."""

from collections.abc import Callable, Iterable
from typing import Any

from rig.sim.scenario.phrases import Phrasebook
from rig.sim.scenario.scenario_run import ScenarioRun

LIGHT_PINS = (22, 23, 24)  # GPIO numbers: red, green, blue
BUZZER_PIN = 18
COLOURS = {(1, 0, 0): "red", (0, 1, 0): "green", (0, 0, 1): "blue", (1, 1, 0): "yellow"}

fact = Phrasebook()


class AnyOrder(list[Any]):
    """Dice or names, which a scenario may give in any order."""

    def __str__(self) -> str:
        return _joined(sorted(self))


def _joined(values: Iterable[object]) -> str:
    return " ".join(map(str, values)) or "none"


def _shape(tower: dict[str, Any]) -> str:
    return f"{tower['blocks']} blocks in {tower['storeys']} storeys"


def tower_in_sight(run: ScenarioRun) -> str:
    seen = run.state["tower_seen"]
    if seen is None or not seen["standing"]:
        return "unknown" if seen is None else "down"
    return _shape(seen) if seen["sure"] else "unsure"


def _scene(run: ScenarioRun) -> Any:
    return (run.view["scenes"] or [{"dice": [], "prompt": None}])[-1]


def _last_line(run: ScenarioRun, part: str) -> str:
    return _joined(line[part] for line in run.game["timeline"][-1:])


def _boxes(run: ScenarioRun, name: str, track: str) -> int:
    boxes = run.view["characters"][run.seat(name)][track]
    return int(boxes["total"] - boxes["spent"])


def _warning(run: ScenarioRun, label: str) -> str:
    move = run.choose(label, lambda: run.game["moves"], "moves")
    return str(move["warning"] or "none")


def _light(run: ScenarioRun) -> str:
    red, green, blue = (int(run.sim.pin_factory.pin(number).state) for number in LIGHT_PINS)
    return COLOURS.get((red, green, blue), "off")


FACTS: dict[str, Callable[..., object]] = {
    "the guide": lambda r: ". ".join(v for v in r.view["guide"].values() if isinstance(v, str)),
    "the last line": lambda r: _last_line(r, "text"),
    "the last line's source": lambda r: _last_line(r, "source"),
    "the ending": lambda r: r.game["ending"] or "none",
    "the question": lambda r: _joined(asked["text"] for asked in r.referee["questions"]),
    "the notice": lambda r: (r.state["notice"] or {"text": "none"})["text"],
    "the refusal": lambda r: r.refusal or "none",
    "the warning on {label}": _warning,
    "the roll on offer": lambda r: AnyOrder(
        value for offer in r.referee["offers"][-1:] for value in offer["values"]
    ),
    "the {camera} camera": lambda r, camera: r.state["sensors"][camera]["state"],
    "the {camera} camera's advice": lambda r, camera: r.state["sensors"][camera]["advice"],
    "the tilt sensor": lambda r: r.state["sensors"]["tilt"]["state"],
    "the tilt sensor's advice": lambda r: r.state["sensors"]["tilt"]["advice"],
    "the light": _light,
    "the beeps": lambda r: sum(bool(on) for _, on in r.sim.pin_factory.pin(BUZZER_PIN).states),
    "the tower in sight": tower_in_sight,
    "the countdown": lambda r: "off" if r.referee["countdown"] is None else "running",
    "the mismatch": lambda r: "shown" if r.referee["mismatch"] else "none",
    "the tower": lambda r: _shape(r.view["stock"]),
    "the victory pool": lambda r: r.view["stock"]["pool"] + len(r.referee["likely_pulls"]),
    "the unused pile": lambda r: r.view["stock"]["unused"],
    "the scene": lambda r: len(r.view["scenes"]),
    "the prompt": lambda r: _scene(r)["prompt"] or "none",
    "the dice": lambda r: AnyOrder(die["value"] for die in _scene(r)["dice"]),
    "the setbacks": lambda r: sum(not card["resolved"] for card in r.view["setbacks"]),
    "the target[ number]": lambda r: r.view["target"],
    "the total": lambda r: r.view["total"],
    "the chance of victory": lambda r: f"{r.view['chance']:.0%}",
    "{name}'s {track}": _boxes,
    "{name}'s status": lambda r, name: r.view["characters"][r.seat(name)]["status"],
    "the runner's level": lambda r: r.view["level"],
    "the special actions": lambda r: r.view["specials"],
    "the rating of level {level}": lambda r, level: dict(enumerate(r.view["ratings"], 1))[level],
    "the patrols": lambda r: len(r.view["patrols"]),
}
for _phrase, _reader in FACTS.items():
    fact(_phrase)(_reader)
