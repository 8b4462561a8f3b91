"""Numbered dice of unusual make: barrels, rare solids and dice that are covered in ornament.

Lengths are in inradii.
"""

from dataclasses import replace
from functools import cache
from itertools import combinations

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array
from rig.sim.render.camera import bearing
from rig.sim.render.polyhedra import polyhedron
from tools.dice.pool import rotation_2d
from tools.dice.shapes.layouts import Layout, Print, any_layout
from tools.dice.shapes.materials import any_material
from tools.dice.shapes.portraits import Portrait, Studio
from tools.dice.shapes.typefaces import HEIGHT, TILE, Typefaces, numeral

UNUSUAL = 0  # in place of a number of sides
KINDS = {"cube": 0.3, "ornate cube": 0.15, "barrel": 0.2, "rare": 0.08, "ornate": 0.2, "set": 0.07}
MUCH_ROUNDED = 0.15  # the share of dice whose corners are rounder than a usual set's
DRAWN = 3  # Ornament is drawn this many times too large, so that its lines can be fine.


def portrait(rng: Generator, studio: Studio, typefaces: Typefaces, kind: str) -> Portrait:
    """Paint a die of one of the `KINDS`."""
    material = any_material(rng)
    if rng.random() < MUCH_ROUNDED:
        material = replace(material, rounding=rng.uniform(4, 6.5))
    return studio.portrait(_layout(rng, typefaces, kind), material)


def _layout(rng: Generator, typefaces: Typefaces, kind: str) -> Layout:
    """Nearly every die shows 1 to 6, so that its numeral does not tell its shape."""
    if kind == "barrel":
        faces = int(rng.choice([4, 4, 4, 6, 8]))
        solid = _barrel(faces, int(rng.integers(5, 11)) / 4, int(rng.choice([30, 45, 60, 90])))
        die = _numbered(rng, typefaces, solid, faces, rng.uniform(0.9, 1.7) * np.tan(np.pi / faces))
    elif kind == "rare":
        solid = _rare(int(rng.choice([12, 14, 16, 30])))
        faces = len(solid.axes)
        die = _numbered(rng, typefaces, solid, faces, rng.uniform(1.8, 2.8) / faces**0.5)
    else:
        sides = 6 if "cube" in kind else int(rng.choice([8, 10, 12, 12, 20]))
        while (die := any_layout(rng, typefaces, sides)).prints[0].text not in list("1234569"):
            pass
    return _ornate(rng, die) if "ornate" in kind or rng.random() < 0.1 else die


def _numbered(
    rng: Generator, typefaces: Typefaces, solid: Layout, faces: int, height: float
) -> Layout:
    typeface, values = typefaces.any(rng), (rng.permutation(faces) % 6 + 1).tolist()
    axes = rotation_2d(90 * (rng.random() < 0.5)) * height
    prints = [
        Print(n, numeral(typeface, str(v), v == 6, 1), np.zeros(2), axes, str(v), n == 0)
        for n, v in enumerate(values)
    ]
    return replace(solid, value=values[0], prints=prints)


@cache
def _barrel(faces: int, half_length: float, slope: int) -> Layout:
    """A prism that rolls on its long faces, with ends that are pointed unless `slope` is 90."""
    turns = np.arange(faces) * 360 / faces
    ends = [
        bearing(turn, way * slope)
        for turn in turns[: 1 if slope == 90 else None]
        for way in (-1, 1)
    ]
    reach = np.cos(np.radians(slope)) + half_length * np.sin(np.radians(slope))
    return _bounded(np.array([*(bearing(turn, 0) for turn in turns), *np.divide(ends, reach)]))


@cache
def _rare(faces: int) -> Layout:
    """A d12 or d30 with a rhombus for each face, or a d14 or d16 that is shaped like a d10."""
    if faces in (14, 16):
        return _bounded(np.array([bearing(360 * n / faces, 35 * (-1) ** n) for n in range(faces)]))
    pairs = np.array(list(combinations(polyhedron(6 if faces == 12 else 12)[0][:, 2], 2)))
    edges = pairs[np.prod(pairs, 1).sum(1) > -0.1].sum(1)
    return _bounded(edges / np.linalg.norm(edges, axis=1, keepdims=True))


def _bounded(planes: Array) -> Layout:
    """Return the blank solid of all points whose product with each plane is at most one."""
    triples = np.array(list(combinations(planes, 3)))
    meetings = np.linalg.inv(triples[np.abs(np.linalg.det(triples)) > 1e-6]).sum(2)
    vertices = np.unique(meetings[(meetings @ planes.T).max(1) < 1.001].round(3), axis=0)
    axes, corners = [], []
    for plane in planes:
        normal = plane / np.linalg.norm(plane)
        right = np.cross(normal, (1e-3, 0, 1))
        right /= np.linalg.norm(right)
        axes.append((right, np.cross(right, normal), normal))
        (on_face,) = np.nonzero(vertices @ plane > 0.995)
        x, y = axes[-1][:2] @ (vertices[on_face] - vertices[on_face].mean(0)).T
        corners.append(on_face[np.arctan2(y, x).argsort()])
    return Layout(UNUSUAL, 0, np.array(axes, np.float32), vertices, corners, [], [])


def _ornate(rng: Generator, die: Layout) -> Layout:
    """Fill the faces with wheels, bars and borders, which hide where one face meets the next."""
    outline = die.vertices[die.corners[0]] @ die.axes[0, :2].T
    side, top = TILE * DRAWN, die.prints[0]
    scale = (side / 2 - 1) / np.abs(outline).max()
    ink, inside = np.zeros((2, side, side), np.uint8)
    cv2.fillConvexPoly(inside, np.rint(outline * scale + side / 2).astype(np.int32), (255,))
    for _ in range(rng.integers(10, 70)):
        at, weight = rng.integers(side, size=2), int(rng.integers(2, 9))
        level, radius = (255 * (rng.random() < 0.75),), int(rng.integers(6, 45))
        if rng.random() < 0.6:
            cv2.circle(ink, at.tolist(), radius, level, weight if rng.random() < 0.8 else -1)
        else:
            cv2.line(ink, at.tolist(), (at + rng.integers(-60, 60, 2)).tolist(), level, weight)
    shrink = rng.uniform(0.6, 1)
    middle = np.rint(top.centre * scale + side / 2).astype(int).tolist()
    clear = round(np.linalg.norm(top.axes[:, 1]) * shrink * scale * rng.uniform(0.55, 0.85))
    cv2.circle(ink, middle, clear, (0,), -1)
    if rng.random() < 0.6:
        cv2.circle(ink, middle, clear, (255,), int(rng.integers(2, 10)))
    depth, margin = cv2.distanceTransform(inside, cv2.DIST_L2, 3), rng.uniform(-4, 10)
    ink[depth < margin + max(rng.uniform(-6, 9), 0)] = 255
    ink[depth <= max(margin, 0)] = 0
    tile = cv2.resize(ink, (TILE, TILE), interpolation=cv2.INTER_AREA)
    axes = np.eye(2) * HEIGHT * DRAWN / scale
    return replace(
        die,
        prints=[one._replace(axes=one.axes * shrink) for one in die.prints],
        ornaments=[Print(one.face, tile, np.zeros(2), axes) for one in die.prints],
    )
