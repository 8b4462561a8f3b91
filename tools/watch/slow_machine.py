"""Runs `rig serve --sim` with its readers slowed, pulls a block and topples the tower.

python -m tools.watch.slow_machine

Exits 1 if a camera is ever said to be offline, or the pull or the fall is missed.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from rig.app import cli
from rig.vision import dice
from rig.vision.tower import reader
from tools.server.served import NEW_GAME, Served

SLOWER = 8
PHASE_S = 6  # Long enough for each action and its readings.


def slowed(read: Callable[..., Any]) -> Callable[..., Any]:
    def slow(*args: Any, **kwargs: Any) -> Any:
        start = time.thread_time()
        reading = read(*args, **kwargs)
        time.sleep((SLOWER - 1) * (time.thread_time() - start))
        return reading

    return slow


def measure(served: Served) -> None:
    served.call("POST", "/api/games", NEW_GAME)
    served.play("rebuilt", "rebuilt")
    seconds, states, endings = [], set(), []
    for action in (None, "roll", "pull", "topple"):
        if action:
            served.call("POST", "/api/sim", {"type": action})
        end = time.monotonic() + PHASE_S
        while (start := time.monotonic()) < end:
            state = served.call("GET", "/api/state")
            seconds.append(time.monotonic() - start)
            states |= {state["sensors"][name]["state"] for name in ("dice", "tower")}
            time.sleep(0.05)
        endings.append(state)
    before, after = (ending["tower_seen"]["blocks"] for ending in endings[1:3])
    fell = endings[-1]["tower_seen"]["standing"] is False and endings[-1]["replay"] is not None
    slowest = statistics.quantiles(seconds, n=20)[-1]
    click.echo(f"The state is served in {slowest * 1000:.0f} ms at the 95th percentile")
    click.echo(f"Blocks: {before}, then {after}. Fall recorded: {fell}. Cameras: {sorted(states)}")
    if "offline" in states or after != before - 1 or not fell:
        raise SystemExit(1)


if __name__ == "__main__":
    if sys.argv[1:2] == ["serve"]:
        # The watchers are not imported until the command runs, so they get these.
        dice.read_dice, reader.read_in_game = slowed(dice.read_dice), slowed(reader.read_in_game)
        cli.main()
    with (
        tempfile.TemporaryDirectory() as data,
        Served(Path(data), "--sim", rig=[sys.executable, "-m", __spec__.name]) as served,
    ):
        measure(served)
