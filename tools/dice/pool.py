"""Rendered scenes and surfaces, and random training views of them."""

from collections import deque
from functools import partial
from itertools import cycle

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array
from tools.dice import surfaces
from tools.dice.awkward import awkward_die
from tools.dice.inks import Inks
from tools.dice.looks import any_die
from tools.dice.scenes import ANY_WAY_UP, TABLE_WHITE, endless_scenes
from tools.dice.surfaces import log_uniform
from tools.photographs import Photographs

FIRST_SCENES = 150
KEPT_SCENES = 15000  # by each worker, at 0.15 MB each
KEPT_SURFACES = 6000  # likewise, at 0.2 MB each
# The share of views whose surface is tinted to match a die, which hides its edges.
CAMOUFLAGED = 0.17

# Share of views overlaid with a faint second picture, so that real texture is not learnt as a sign
# of "no die".
OVERLAID = 0.3
HANDHELD_ROLL = 12  # standard deviation of a hand-held camera's roll, degrees


class Pool:
    """The latest scenes and surfaces. With no `inks` every die has pips, and most are awkward."""

    def __init__(self, rng: Generator, photographs: Photographs, inks: Inks | None) -> None:
        awkward = endless_scenes(rng, awkward_die)
        mixed = endless_scenes(rng, partial(any_die, inks=inks)) if inks else awkward
        self._new_scenes = cycle([awkward, mixed])
        self._new_surface = partial(surfaces.make_surface, rng, photographs)
        self._scenes = deque[Array](maxlen=KEPT_SCENES)
        self.surfaces = deque[Array](maxlen=KEPT_SURFACES)
        for _ in range(FIRST_SCENES):
            self.grow()

    def grow(self) -> None:
        """Add a scene and a surface."""
        self._scenes.append(next(next(self._new_scenes)))
        self.surfaces.append(self._new_surface())

    def scene(self, rng: Generator) -> Array:
        return self._scenes[rng.integers(len(self._scenes))]

    def surface(self, rng: Generator) -> Array:
        return self.surfaces[rng.integers(len(self.surfaces))]

    def view(self, rng: Generator, scene: Array, matrix: Array, size: int) -> Array:
        """Return the scene warped by an affine map, on a random surface."""
        zoom = log_uniform(rng, 0.65, 2.2)
        middle = rng.uniform(40, surfaces.SIZE - 40, 2)
        placing = aim(rotation_2d(rng.uniform(0, 360)) * zoom, middle, size)
        surface = self.surface(rng)
        table = cv2.warpAffine(surface, placing, (size, size), borderMode=cv2.BORDER_REFLECT)
        if rng.random() < CAMOUFLAGED and scene["dice"]["value"][0]:
            flat = np.full_like(table, scene["dice"]["colour"][0] * rng.uniform(0.8, 1))
            table = _dotted(rng, cv2.addWeighted(flat, 0.9, table, 0.1, 0))
        solids, light = (
            cv2.warpAffine(scene[layer], matrix, (size, size), borderMode=cv2.BORDER_REPLICATE)
            for layer in ("solids", "light")
        )
        picture = cv2.add(solids, cv2.multiply(light, table, scale=1 / TABLE_WHITE))
        if rng.random() < OVERLAID:
            room = self.surface(rng)
            room = cv2.warpAffine(room, placing, (size, size), borderMode=cv2.BORDER_REFLECT)
            share = rng.uniform(0.04, 0.2)
            return cv2.addWeighted(picture, 1, room, share, -share * float(room.mean()))
        return picture


def _dotted(rng: Generator, table: Array) -> Array:
    """Sometimes add polka dots, which can be mistaken for a camouflaged die's pips."""
    if rng.random() < 0.35:
        pitch, ink = len(table) * rng.uniform(0.22, 0.7), (surfaces.any_colour(rng) * 255).tolist()
        radius = max(round(len(table) * rng.uniform(0.03, 0.07)), 1)
        grid = np.indices((7, 7)).reshape(2, -1).T - 3 + rng.random(2)
        for x, y in (grid @ rotation_2d(rng.uniform(0, 90)) * pitch + len(table) / 2).astype(int):
            cv2.circle(table, (int(x), int(y)), radius, ink, -1, cv2.LINE_AA)
    return table


def rotation_2d(degrees: float) -> Array:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def any_pose(rng: Generator, slant: Array | float) -> Array:
    """Return a random area-preserving 2 x 2 map: a mirror, a rotation and a stretch."""
    roll = rng.uniform(0, 360) if slant < ANY_WAY_UP and rng.random() < 0.8 else 0
    stretch = log_uniform(rng, 0.73, 1.37) if rng.random() < 0.3 else 1
    mirror = -1 if rng.random() < 0.5 else 1
    return rotation_2d(roll + rng.normal(0, HANDHELD_ROLL)) * [[mirror * stretch], [1 / stretch]]


def aim(linear: Array, point: Array, size: int) -> Array:
    """The affine map that puts a point in the middle of a square picture."""
    return np.column_stack([linear, (size - 1) / 2 - linear @ point])
