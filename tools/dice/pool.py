"""Rendered scenes and surfaces cached on disk, and random training views of them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array
from tools.dice import surfaces
from tools.dice.awkward import awkward_die
from tools.dice.inks import Inks
from tools.dice.looks import FancyLook, any_die
from tools.dice.scenes import ANY_WAY_UP, SCENE, TABLE_WHITE, render_scenes
from tools.dice.surfaces import log_uniform
from tools.photographs import load_photographs

SHARD = 2000  # scenes per file
SURFACES = 6000
# The share of views whose surface is tinted to match a die, which hides its edges.
CAMOUFLAGED = 0.17

# Share of views overlaid with a faint second picture, so that real texture is not learnt as a sign
# of "no die".
OVERLAID = 0.3
HANDHELD_ROLL = 12  # standard deviation of a hand-held camera's roll, degrees


class Pool:
    """Loads scenes and surfaces from a folder, first rendering any that are missing."""

    def __init__(self, folder: Path, seed: int, shards: int, awkward_shards: int) -> None:
        self.inks = Inks(folder / "fonts")

        def make_scenes(number: int, look: Callable[[Generator], FancyLook]) -> Array:
            scenes = np.zeros(SHARD, SCENE)
            render_scenes(np.random.default_rng([seed, 1, number]), scenes, look)
            return scenes

        def make_surfaces() -> Array:
            rng, pictures = np.random.default_rng([seed, 2]), load_photographs(folder / "photos")
            return np.array([surfaces.make_surface(rng, pictures) for _ in range(SURFACES)])

        self.shards = [
            cached(folder / f"{name}-{seed}-{number}.npy", partial(make_scenes, number, look))
            for name, look, count in (
                ("scenes", partial(any_die, inks=self.inks), shards),
                ("awkward", awkward_die, awkward_shards),
            )
            for number in range(count)
        ]
        self.surfaces = cached(folder / f"surfaces-{seed}.npy", make_surfaces)

    def scene(self, rng: Generator) -> Array:
        scene: Array = self.shards[rng.integers(len(self.shards))][rng.integers(SHARD)]
        return scene

    def view(self, rng: Generator, scene: Array, matrix: Array, size: int) -> Array:
        """Return the scene warped by an affine map, on a random surface."""
        zoom = log_uniform(rng, 0.65, 2.2)
        middle = rng.uniform(40, surfaces.SIZE - 40, 2)
        placing = aim(rotation_2d(rng.uniform(0, 360)) * zoom, middle, size)
        surface = self.surfaces[rng.integers(SURFACES)]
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
            room = self.surfaces[rng.integers(SURFACES)]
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


def cached(path: Path, make: Callable[..., Array]) -> Array:
    if not path.exists():
        print(f"making {path.name}", flush=True)
        unfinished = path.with_suffix(".part.npy")
        np.save(unfinished, make())
        unfinished.rename(path)
    return np.asarray(np.load(path, mmap_mode="r"))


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
