"""Simulated games as one picture after each move, read in two poor rooms and cached."""

import pickle
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from rig.picture import Array
from rig.sim.render import render
from rig.sim.shapes import Place
from rig.sim.table import SimTable
from rig.vision.readings import TowerReading
from rig.vision.tower.reader import read_in_game
from rig.watch.tower.changes.changes import Changes
from rig.watch.tower.changes.reference import Reference
from rig.watch.tower.reading.close_look import close_look, no_close_look
from rig.watch.tower.reading.search_region import SearchRegion
from rig.watch.tower.reading.towers import Layers
from tools.tower.rooms import KINDS, Room
from tools.tower.tracing import traced

STILLS = 15
ACTS = {"pull": 0.4, "place": 0.32, "poke": 0.2, "nothing": 0.08}  # With their chances.
NEW_LIGHT = 0.1  # The chance that the lamp is moved as well.
JPEG_QUALITY = 70
WOBBLES = (0, 0.2, 0.5, 1.2)  # Pixels by which a camera shifts from one picture to the next.


class Still(NamedTuple):
    act: str
    truth: Layers
    reading: TowerReading
    changed: Array | None
    poked: Place | None
    close: Array


class Camera:
    def __init__(self, kind: str, table: SimTable, rng: np.random.Generator) -> None:
        self.stills: list[Still] = []
        self._lens, self._region = Room.random(kind, rng).lens(rng), SearchRegion(table.tower_box)
        self._changes: Changes | None = None
        self._wobble = partial(rng.normal, 0, rng.choice(WOBBLES), 2)

    def take(self, act: str, truth: Layers, poked: Place | None, clean: Array) -> None:
        shifted = cv2.warpAffine(clean, np.c_[np.eye(2), self._wobble()], clean.shape[1::-1])
        filmed = self._lens(np.asarray(shifted, np.uint8))
        jpeg = cv2.imencode(".jpg", filmed, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
        picture = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)
        changes, region, t = self._changes, self._region, len(self.stills)
        if changes:
            changes.note(picture, t, t - 1)
        shift = changes.reference.shift if changes else (0, 0)
        box = region.box(picture, 0 if changes else None, shift)
        reading = read_in_game(picture, box, changes.reading.place if changes else None)
        changed = changes.slots_changed(reading) if changes else None
        close = no_close_look()
        if changes and changed is not None:
            close = close_look(changes.sight, picture, reading, changed)
        self.stills.append(Still(act, truth, reading, changed, poked, close))
        region.site = reading.outline or region.site
        self._changes = Changes(
            Reference(picture, region.likely_outline(picture)), reading, t, None
        )


def games(seed: int, work: Path) -> list[list[Still]]:
    """Return one game as each of two cameras saw it."""
    if not (file := work / f"{seed}.pickle").exists():
        work.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(_play(seed)))
    cached: list[list[Still]] = pickle.loads(file.read_bytes())
    return cached


def _traced_picture(table: SimTable, seed: int) -> Array:
    """Light reaches into a real gap, which then reads far less surely than the simulator's."""
    state = table.tower_camera.stage.state
    room, camera = state.camera_scene.scene, state.camera_scene.camera
    shader = partial(traced, np.random.default_rng(seed))
    scene = replace(room, solids=[*room.solids, *state.resting])
    return render(scene, camera, 1.5, shader=shader).picture


def _play(seed: int) -> list[list[Still]]:
    rng = np.random.default_rng(seed)
    storeys = int(rng.integers(10, 21))
    shape = (54, 18) if seed % 3 == 0 else (round(storeys * rng.uniform(2, 2.6)), storeys)
    table = SimTable(seed, *shape, dark_blocks=float(rng.choice([0, 0.15, 0.3])))
    kinds = KINDS[seed % 4], KINDS[(seed + 1 + seed // 4 % 3) % 4]
    cameras, act = [Camera(kind, table, rng) for kind in kinds], "start"
    poked = None
    for _ in range(STILLS):
        while table.busy:
            table.advance(5)
        table.advance(2)
        picture = _traced_picture(table, seed) if seed % 5 else table.tower_camera.picture()
        assert picture is not None
        for camera in cameras:
            camera.take(act, table.truth.layers, poked, picture)
        act = str(rng.choice(list(ACTS), p=list(ACTS.values())))
        act = "place" if table.pullable < 2 and act != "nothing" else act
        poked = table.poke(inwards=rng.random() < 0.5) if act == "poke" else None
        if act == "place":
            table.add(1, storeys=int(table.truth.layers[-1].count("1") > 1))
        elif act == "pull":
            table.pull()
        if act == "nothing" or rng.random() < NEW_LIGHT:
            table.change_light(move_lamp=True)
    return [camera.stills for camera in cameras]
