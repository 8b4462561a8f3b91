"""Scenes and surfaces kept on disk, and views of them for the networks to learn from."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from tools.dice import surfaces
from tools.dice.scenes import ANY_WAY_UP, SCENE, TABLE_WHITE, render_scenes
from tools.dice.surfaces import Field, log_uniform
from tools.photographs import load_photographs

SHARD = 2000
SURFACES = 6000
CAMOUFLAGED = 0.15
"""The share of views whose surface is tinted to match a die, which hides its edges."""

MIRRORING = 0.3
"""The share with a faint second picture on top, lest real texture come to mean "no die"."""
HANDHELD_ROLL = 12
"""The spread, in degrees, of how crookedly people hold a camera that looks across a table."""


class Pool:
    """What is not in the folder yet is made, so a longer run builds on a shorter one's renders."""

    def __init__(self, folder: Path, seed: int, shards: int) -> None:
        def make_scenes(number: int) -> Field:
            scenes = np.zeros(SHARD, SCENE)
            render_scenes(np.random.default_rng([seed, 1, number]), scenes)
            return scenes

        def make_surfaces() -> Field:
            rng, pictures = np.random.default_rng([seed, 2]), load_photographs(folder / "photos")
            return np.array([surfaces.make_surface(rng, pictures) for _ in range(SURFACES)])

        self.shards = [
            _kept(folder / f"scenes-{seed}-{number}.npy", lambda n=number: make_scenes(n))
            for number in range(shards)
        ]
        self.surfaces = _kept(folder / f"surfaces-{seed}.npy", make_surfaces)

    def scene(self, rng: Generator) -> Field:
        scene: Field = self.shards[rng.integers(len(self.shards))][rng.integers(SHARD)]
        return scene

    def view(self, rng: Generator, scene: Field, matrix: Field, size: int) -> Field:
        """The scene through an affine map, on any surface."""
        zoom = log_uniform(rng, 0.65, 2.2)
        middle = rng.uniform(40, surfaces.SIZE - 40, 2)
        placing = aim(turning(rng.uniform(0, 360)) * zoom, middle, size)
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
        if rng.random() < MIRRORING:
            room = self.surfaces[rng.integers(SURFACES)]
            room = cv2.warpAffine(room, placing, (size, size), borderMode=cv2.BORDER_REFLECT)
            share = rng.uniform(0.04, 0.2)
            return cv2.addWeighted(picture, 1, room, share, -share * float(room.mean()))
        return picture


def _dotted(rng: Generator, table: Field) -> Field:
    """Now and then, polka dots that may pass for a camouflaged die's pips."""
    if rng.random() < 0.35:
        pitch, ink = len(table) * rng.uniform(0.22, 0.7), (surfaces.any_colour(rng) * 255).tolist()
        radius = max(round(len(table) * rng.uniform(0.03, 0.07)), 1)
        grid = np.indices((7, 7)).reshape(2, -1).T - 3 + rng.random(2)
        for x, y in (grid @ turning(rng.uniform(0, 90)) * pitch + len(table) / 2).astype(int):
            cv2.circle(table, (int(x), int(y)), radius, ink, -1, cv2.LINE_AA)
    return table


def _kept(path: Path, make: Callable[..., Field]) -> Field:
    if not path.exists():
        print(f"making {path.name}", flush=True)
        unfinished = path.with_suffix(".part.npy")
        np.save(unfinished, make())
        unfinished.rename(path)
    return np.asarray(np.load(path, mmap_mode="r"))


def turning(degrees: float) -> Field:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def any_pose(rng: Generator, slant: Field | float) -> Field:
    """A 2 x 2 map that keeps areas: a mirror, a turn, and the stretch of a squashed picture."""
    roll = rng.uniform(0, 360) if slant < ANY_WAY_UP and rng.random() < 0.8 else 0
    stretch = log_uniform(rng, 0.73, 1.37) if rng.random() < 0.3 else 1
    mirror = -1 if rng.random() < 0.5 else 1
    return turning(roll + rng.normal(0, HANDHELD_ROLL)) * [[mirror * stretch], [1 / stretch]]


def aim(linear: Field, point: Field, size: int) -> Field:
    """The affine map that puts a point in the middle of a square picture."""
    return np.column_stack([linear, (size - 1) / 2 - linear @ point])
