"""Renders of one die, which is thrown several times on each of several faces."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array
from rig.sim import render as sim
from rig.sim.random_scene import relit
from rig.sim.render.polyhedra import polyhedron
from rig.vision.dice.finder import Candidate
from tools.dice.camera_faults import capture
from tools.dice.inks import SIDE, Inks
from tools.dice.looks import NUMERAL_HEIGHTS, as_colour, paint, pipped_die, role_playing_die

FACES, THROWS = 4, 2
SHARES = {4: 0.22, 6: 0.22, 8: 0.1, 10: 0.14, 12: 0.08, 20: 0.24}
CONFUSING = 0.75  # the share of dice that are marbled or speckled in a colour near their ink's
ONE_PATTERN = 0.6  # the share of polyhedral dice whose faces differ only in their numerals
WIDTHS = {4: 1.1, 20: 1.1}  # as the reader gives them, in those of the other dice of a set


class Throw(NamedTuple):
    picture: Array
    top: Candidate
    lean: Array


def throws(rng: Generator, inks: Inks) -> list[list[Throw]]:
    """Return, for each of some faces of a new die, its throws."""
    sides = int(rng.choice(list(SHARES), p=list(SHARES.values())))
    look, felt = _look(rng, inks, sides), sim.textures.felt(rng, (32, 32), paint(rng))
    scale, steepest = rng.uniform(2, 3.1), 35 if rng.random() < 0.1 else 18
    table, lens = relit(sim.Scene([], sim.Ground(felt, span=100)), rng, 0), rng.integers(1 << 30)
    width = look.size * scale * WIDTHS.get(sides, 1) * rng.uniform(0.94, 1.06)

    def throw(solid: sim.Solid) -> Throw:
        camera = sim.Camera.orbit(
            solid.centre * 2,
            azimuth=rng.uniform(0, 360),
            elevation=90 - rng.uniform(0, steepest),
            distance=380,
            size=(round(width * 1.3),) * 2,
            scale=scale,
        )
        scene = replace(table, solids=[solid.moved(turn=sim.rotation(rng.uniform(0, 360)))])
        # The camera's faults are usually the same at each throw, but the light may have changed.
        faults = np.random.default_rng(lens) if rng.random() < 0.85 else rng
        picture = capture(faults, sim.render(scene, camera, 1.5).picture, softest=0.7)
        return Throw(picture, Candidate(*camera.centre, width), -camera.axes[:2, 2])

    return [[throw(solid) for _ in range(THROWS)] for solid in _faces_up(rng, inks, look, sides)]


def _look(rng: Generator, inks: Inks, sides: int) -> sim.DieLook:
    pipped, values = sides == 6 and rng.random() < 0.75, list(range(1, 7))
    look = pipped_die(rng) if pipped else role_playing_die(rng)
    if sides == 6 and not pipped:
        look = replace(look, inks=dict(zip(values, inks.numeral_faces(rng, values), strict=True)))
    if rng.random() < CONFUSING:
        near = as_colour(look.body + np.subtract(look.pips, look.body) * rng.uniform(0.4, 1))
        swirl, speckles = (near, None) if rng.random() < 0.6 else (None, near)
        look = replace(look, swirl=swirl, speckles=speckles, wear=rng.uniform(0, 0.8))
    return look if sides == 6 else replace(look, detail=80, edge=look.edge * rng.uniform(0.4, 1))


def _faces_up(rng: Generator, inks: Inks, look: sim.DieLook, sides: int) -> list[sim.Solid]:
    faces = rng.permutation(sides)[:FACES].tolist()
    if sides == 6:
        return [sim.die(look, face + 1) for face in faces]
    height = NUMERAL_HEIGHTS[sides] * rng.uniform(*(1, 1.4) if sides == 4 else (0.8, 1.15))
    maps, rise = (
        inks.numerals(rng, (rng.permutation(sides) + 1).tolist(), height),
        rng.uniform(0.2, 0.31),
    )

    def numbered(first: int) -> sim.Solid:
        own = maps[first:] + maps[:first]
        return sim.polyhedral_die(look, _at_corners(own, rise) if sides == 4 else own)

    if rng.random() < ONE_PATTERN:
        return list(map(numbered, faces))
    solid, axes = numbered(0), polyhedron(sides)[0]
    return [replace(solid, turn=np.diag([1, 1, -1]) @ axes[face]) for face in faces]


def _at_corners(numerals: list[Array], rise: float) -> list[Array]:
    """Each corner of a d4's face has the numeral of the face that is opposite it."""
    axes, maps = polyhedron(4)[0], np.zeros((4, SIDE, SIDE), np.uint8)
    for face, other in np.argwhere(~np.eye(4, dtype=bool)):
        angle = np.degrees(np.arctan2(*axes[face, :2] @ axes[other, 2]))
        turn = cv2.getRotationMatrix2D((SIDE / 2,) * 2, angle, 1)
        turn[:, 2] -= turn[:, 1] * rise * SIDE
        maps[face] |= cv2.warpAffine(numerals[other], turn, (SIDE, SIDE))
    return list(maps)
