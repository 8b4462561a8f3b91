"""Scores the lamps' check on simulated tables, and times it against decoding a still table.

python -m tools.wizard.lamps
"""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

import click
import cv2
import numpy as np

from rig.devices.cameras import Crop
from rig.picture import Picture, encode_jpeg
from rig.sim.cameras import SimCamera
from rig.sim.table import SimTable
from rig.watch.camera_check import CameraCheck

STEP_SECONDS = 1.0  # The check glances no more often.
FPS = 15
MOST_COST = 0.05  # Of decoding.

# What happens to a camera, and what its lamp should then say.
FAULTS: dict[str, tuple[Callable[[SimCamera, float], None], str]] = {
    "a hundredth of the light": (lambda camera, t: camera.dim(t, 0.01), "dark"),
    "a focus that is 5 pixels out": (lambda camera, t: camera.hunt(t - 250, 1000, 5), "blurred"),
    "a knock of 60 pixels": (lambda camera, _: camera.turn(60, 0, 1), "moved"),
    "a knock of 150 pixels and 8 degrees": (lambda camera, _: camera.turn(90, 120, 8), "moved"),
}


def watch(sim: SimTable, checks: dict[SimCamera, CameraCheck], seconds: float) -> set[str]:
    """Play out what is queued and then wait. Return every trouble that a lamp showed."""
    shown = set[str]()
    while sim.busy or (seconds := seconds - STEP_SECONDS) >= 0:
        sim.advance(STEP_SECONDS)
        for camera, check in checks.items():
            if (picture := camera.picture()) is not None:
                check.see(picture, sim.now, blind=False)
            shown.add(check.trouble)
    return shown - {""}


def ordinary_play(sim: SimTable) -> list[Callable[[], object]]:
    return [
        *(partial(sim.roll, count=5), sim.pull, sim.add, sim.walk_past, sim.bump, sim.clear_tray),
        *(sim.hunt_focus, sim.sweep_shadow, partial(sim.change_light, 0.5, move_lamp=True)),
        *(sim.nudge_camera, partial(sim.nudge_camera, "dice"), sim.roll, sim.topple, sim.rebuild),
    ]


def still_cost(picture: Callable[[], Picture | None]) -> float:
    """Return the check's CPU time over two minutes of a still table, as a share of decoding."""
    jpegs = [encode_jpeg(still, 80) for _ in range(FPS + 1) if (still := picture()) is not None]
    check, decoding, checking = CameraCheck(Crop()), 0.0, 0.0
    for number in range(120 * FPS):
        began = time.process_time()
        frame = cv2.imdecode(np.frombuffer(jpegs[number % len(jpegs)], np.uint8), cv2.IMREAD_COLOR)
        decoded = time.process_time()
        check.see(np.asarray(frame, np.uint8), number / FPS, blind=False)
        decoding, checking = decoding + decoded - began, checking + time.process_time() - decoded
    return checking / decoding


@click.command(help=__doc__)
@click.option("--tables", default=10, show_default=True)
@click.option("--seed", default=1000, show_default=True, help="The first table's.")
def main(tables: int, seed: int) -> None:
    false_alarms, told = [], Counter[str]()
    for table in range(seed, seed + tables):
        sim = SimTable(table)
        checks = {camera: CameraCheck(Crop()) for camera in (sim.dice_camera, sim.tower_camera)}
        for act in ordinary_play(sim):
            act()
            false_alarms += [(table, trouble) for trouble in watch(sim, checks, 5)]
        for name, (spoil, trouble) in FAULTS.items():
            sim = SimTable(table)
            checks = {camera: CameraCheck(Crop()) for camera in (sim.dice_camera, sim.tower_camera)}
            watch(sim, checks, 2)
            for camera in checks:
                spoil(camera, sim.now)
            watch(sim, checks, 15)
            told[name] += sum(check.trouble == trouble for check in checks.values())
    click.echo(f"False alarms in {tables * len(ordinary_play(sim))} acts of play: {false_alarms}")
    for name, (_, trouble) in FAULTS.items():
        click.echo(f"{name}: {told[name]} of {2 * tables} lamps said {trouble}")
    sim = SimTable(seed)
    costs = [still_cost(camera.picture) for camera in (sim.dice_camera, sim.tower_camera)]
    click.echo(f"A still tray costs {costs[0]:.1%} of decoding, and a still tower {costs[1]:.1%}.")
    if max(costs) > MOST_COST:
        raise click.ClickException(f"The limit is {MOST_COST:.0%}.")


if __name__ == "__main__":
    main()
