"""Runs `rig dice` and `rig tower` here and under another Python, and compares the answers.

python -m tools.pi.same_answers COMMAND-THAT-STARTS-THE-OTHER-PYTHON...
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2

from rig.sim.table import SimTable

RIG = "from rig.app.cli import main; main()"
MACHINE = "import platform; print(platform.machine())"
ANSWERS = {"dice": ("values", "sure"), "tower": ("standing", "storeys", "blocks", "layers", "sure")}
SEEDS = (1, 3)  # Processors round differently, so no slot may lie at the margin for `sure`.


def photograph(folder: Path) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {"dice": [], "tower": []}
    for seed in SEEDS:
        table = SimTable(seed)
        table.roll(count=seed + 1)
        while table.busy:
            table.advance(0.5)
        for reader, camera in (("dice", table.dice_camera), ("tower", table.tower_camera)):
            picture = camera.picture()
            assert picture is not None
            files[reader].append(str(folder / f"{reader}-{seed}.png"))
            cv2.imwrite(files[reader][-1], picture)
    return files


def output(python: list[str], *arguments: str) -> str:
    return subprocess.check_output([*python, "-c", *arguments], text=True)


def answers(python: list[str], reader: str, files: list[str]) -> list[dict[str, object]]:
    readings = map(json.loads, output(python, RIG, reader, "--json", *files).splitlines())
    return [{key: reading[key] for key in ANSWERS[reader]} for reading in readings]


def main(other: list[str]) -> None:
    machine = output(other, MACHINE).strip()
    with tempfile.TemporaryDirectory() as folder:
        for reader, files in photograph(Path(folder)).items():
            here, there = answers([sys.executable], reader, files), answers(other, reader, files)
            if here != there:
                sys.exit(f"rig {reader} differs.\nHere: {here}\nOn {machine}: {there}")
            if not any(answer.get("values") or answer.get("storeys") for answer in here):
                sys.exit(f"rig {reader} saw nothing, so agreement proves nothing.")
            print(f"rig {reader} gives the same {len(here)} answers on {machine}")


if __name__ == "__main__":
    main(sys.argv[1:])
