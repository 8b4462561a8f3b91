"""Small labelled scenes of dice and things that are not dice.

A scene is kept as two layers, the solids and the light that falls on the table between them. So
one costly render can be composited cheaply onto any number of surfaces.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array
from rig.sim import render as sim
from rig.sim.render.dice import PIPS
from rig.sim.render.ground import draw_ground
from rig.sim.render.skin import MIRRORED, NORMALS, TILE_AXES
from tools.dice.looks import UPRIGHT_SHRINK, FancyLook, any_material, paint
from tools.dice.surfaces import log_uniform

SIZE = 160  # side, pixels
MOST_DICE = 8
TABLE_WHITE = 190  # the level of the light layer at which a surface shows in its own colour

# Camera slant in degrees up to which the top face is clearly the largest, so the picture may be
# rotated freely.
ANY_WAY_UP = 36

CLEAR = 0.13  # share of a top face hidden, up to which the die counts as fully visible
UNSEEN = 0.55  # share of a top face hidden, above which the die need not be found

KINDS = ("pips", "numeral", "symbol", "other")  # what is on top, or that the die is not a D6
PIPPED, NUMERAL, SYMBOL, OTHER = range(len(KINDS))
OTHER_WIDTH = 1.1  # the width given to a die that is not a D6, in widths of its set's D6

# `lean` runs from the top face's centre to the bottom face's. A value of 0 marks an empty slot.
DIE = np.dtype(
    [
        ("value", "i1"),
        ("kind", "i1"),
        ("centre", "f4", 2),
        ("width", "f4"),
        ("lean", "f4", 2),
        ("colour", "f4", 3),
        ("pips", "f4", (6, 2)),
        ("hidden", "f4"),
        ("cocked", "f4"),
    ]
)

SCENE = np.dtype(
    [
        ("solids", "u1", (SIZE, SIZE, 3)),
        ("light", "u1", (SIZE, SIZE, 3)),
        ("slant", "f4"),
        ("dice", DIE, MOST_DICE),
    ]
)

FACE_GRID = np.stack(np.meshgrid(*[np.linspace(-0.33, 0.33, 5)] * 2), -1).reshape(-1, 2)


def endless_scenes(rng: Generator, look: Callable[[Generator], FancyLook]) -> Iterator[Array]:
    """Yield records of type `SCENE`."""
    looks = [look(rng) for _ in range(60)]
    for index in itertools.count():
        # Making a look costs as much as rendering it, so each is reused for a few scenes.
        looks[index % len(looks)] = look(rng)
        slant = [rng.uniform(0, 20), rng.uniform(15, 40), rng.uniform(36, 64)][
            rng.choice(3, p=[0.45, 0.29, 0.26])
        ]
        camera = sim.Camera.orbit(
            (0, 0, 10),
            azimuth=-90,
            elevation=90 - slant,
            distance=log_uniform(rng, 150, 700),
            size=(SIZE, SIZE),
            scale=rng.uniform(1.6, 2.2),
        )
        count = rng.choice([0, 1, 3, 5, 6, MOST_DICE], p=[0.06, 0.08, 0.16, 0.3, 0.2, 0.2])
        chosen = [looks[i] for i in rng.integers(len(looks), size=count)]
        if rng.random() < 0.25:
            chosen = chosen[:1] * count
        reach = (
            np.array([1, 1 / np.cos(np.radians(slant))]) * 0.37 * SIZE / camera.scale_at((0, 0, 10))
        )
        yield np.array([draw(rng, camera, chosen, reach, slant)], SCENE)[0]


def draw(
    rng: Generator, camera: sim.Camera, looks: Sequence[FancyLook], reach: Array, slant: float
) -> tuple[Array, Array, float, Array]:
    """Throw as many of the dice as fit within `reach` of the middle, among some props."""
    props = [_prop(rng, reach) for _ in range(rng.choice([0, 0, 0, 1, 1, 2]) if looks else 4)]
    thrown = _throw(rng, looks, reach, props)
    if rng.random() < 0.08:
        props += _fingers(rng, reach)
    lights, ambient = _lighting(rng, slant)
    # A table that is out of view still reflects its colour onto the dice.
    unseen = sim.Ground(np.full((2, 2, 3), paint(rng), np.uint8), extent=(9e3, -9e3, 9.1e3, -8.9e3))
    solids = [solid for solid, _ in thrown] + props
    scene = sim.Scene(solids, unseen, lights, ambient, (0, 0, 0), rng.uniform(0.4, 0.95))
    drawn = sim.render(scene, camera, supersample=1.5)
    white = sim.Ground(np.full((2, 2, 3), TABLE_WHITE, np.uint8))
    light: Array = draw_ground(replace(scene, ground=white), camera)
    light = cv2.multiply(light, cv2.merge([255 - drawn.cover] * 3), scale=1 / 255)
    labels = np.zeros(max(MOST_DICE, len(looks)), DIE)
    for index, (solid, look) in enumerate(thrown):
        label = _label_other if solid.facets else _label
        labels[index] = label(solid, look, camera, drawn.ids == index)
    return drawn.picture, light, slant, labels


def _throw(
    rng: Generator, looks: Sequence[FancyLook], reach: Array, props: list[sim.Solid]
) -> list[tuple[sim.Solid, FancyLook]]:
    thrown: list[tuple[sim.Solid, FancyLook]] = []
    taken = [_footprint(solid) for solid in props]
    at, yaw, huddle = np.zeros(2), 0.0, rng.choice([0.05, 0.3, 0.7])
    for look in looks:
        value = int(rng.integers(1, 7))
        if look.design == "logo" and rng.random() < 0.7:
            (value,) = look.inks
        cocked = rng.uniform(20, 43) if rng.random() < 0.04 else 0
        for _ in range(12):
            if thrown and rng.random() < huddle:
                gap = (look.size + thrown[-1][1].size) / 2 * (1.02 + rng.exponential(0.06))
                gap *= rng.uniform(1, 1.4) if look.facet_inks or thrown[-1][0].facets else 1
                step = sim.rotation(yaw + 90 * rng.integers(4))[:2, :2] @ (gap, rng.normal(0, 3))
                at, yaw = thrown[-1][0].centre[:2] + step, yaw + rng.normal(0, 4)
            else:
                at, yaw = rng.uniform(-reach, reach), rng.uniform(0, 360)
            if look.facet_inks:
                inks = look.facet_inks[value:] + look.facet_inks[:value]
                solid = sim.polyhedral_die(look, inks, (at[0], at[1]), rng.uniform(0, 360))
            else:
                solid = sim.die(look, value, (at[0], at[1]), yaw + 90 * rng.integers(4), cocked)
            outline = _footprint(solid)
            clear = all(cv2.intersectConvexConvex(outline, other)[0] < 1 for other in taken)
            if clear and (np.abs(at) < reach * 1.15).all():
                thrown.append((solid, look))
                taken.append(outline)
                break
    return thrown


def _footprint(solid: sim.Solid) -> Array:
    points = solid.outline if solid.facets else solid.corners
    return cv2.convexHull(points[:, :2].astype(np.float32))


def _prop(rng: Generator, reach: Array) -> sim.Solid:
    """A coin, a block, a pencil, a blank cube, a bead or the wall of a tray."""
    skin = sim.Skin.plain(any_material(rng), rng.uniform(0, 1.5), log_uniform(rng, 0.08, 0.4))
    (x, y), yaw, side = rng.uniform(-reach, reach), rng.uniform(0, 360), rng.uniform(10, 24)
    along, across = sim.rotation(yaw).T[:2]
    match rng.integers(8):
        case 0:
            return sim.prop((side, side, log_uniform(rng, 1.5, 12)), skin, (x, y), round_=True)
        case 1:
            block = np.array([75, 25, 15]) * rng.uniform(0.5, 1)
            return sim.prop(rng.permutation(block), skin, (x, y), yaw)
        case 2:
            return sim.rod((x, y, 4), np.add((x, y, 4), along * 90), rng.uniform(2, 5), skin)
        case 3:
            cube = sim.prop(side * rng.uniform(0.7, 1.2, 3), skin, (x, y), yaw)
            return replace(cube, radius=log_uniform(rng, 0.5, side / 2))
        case 4:
            return replace(sim.prop((side,) * 3, skin, (x, y)), radius=side / 2)
    x, y = across[:2] * reach * rng.uniform(0.7, 1.3)
    return sim.prop((170, rng.uniform(4, 16), rng.uniform(8, 28)), skin, (x, y), yaw)


def _fingers(rng: Generator, reach: Array) -> list[sim.Solid]:
    blue, green, red = np.array([140, 170, 225]) * rng.uniform(0.3, 1.05)
    skin = sim.Skin.plain((blue, green, red), 0.3, 0.45)
    along, across = sim.rotation(rng.uniform(0, 360)).T[:2]
    tip = np.array([*rng.uniform(-reach, reach), 27])
    tips = [tip + across * 18 * i + along * rng.uniform(0, 15) for i in range(rng.integers(1, 4))]
    return [sim.rod(start, start + along * 70 + (0, 0, 10), 8, skin) for start in tips]


def _lighting(rng: Generator, slant: float) -> tuple[list[sim.Light], tuple[float, float, float]]:
    ambient = rng.uniform(0.06, 0.7)
    lights = []
    for number, share in enumerate(rng.dirichlet(np.ones(rng.integers(1, 4)))):
        azimuth, elevation = rng.uniform(0, 360), rng.uniform(22, 88)
        if rng.random() < 0.12:
            # Place the light where the top faces reflect it into the camera.
            azimuth = 90 + rng.normal(0, 8)
            elevation = float(np.clip(90 - slant + rng.normal(0, 8), 5, 89))
        power = share * (1 - ambient) * rng.uniform(0.7, 1.3) / np.sin(np.radians(elevation)) ** 0.7
        blue, green, red = power * (1 + rng.normal(0, 0.12) * np.array([-1, 0, 1]))
        softness = log_uniform(rng, 0.02, 0.4)
        lights.append(sim.Light(azimuth, elevation, (blue, green, red), softness, number < 2))
    return lights, (ambient, ambient, ambient)


def _label(
    solid: sim.Solid, look: FancyLook, camera: sim.Camera, shown: Array
) -> tuple[object, ...]:
    face, value = sim.top_face(solid)

    def on_top(places: Array) -> Array:
        points = np.tile(NORMALS[face] / 2, (len(places), 1))
        points[:, TILE_AXES[face // 2]] = places * (-1 if MIRRORED[face] else 1, -1)
        return camera.project(solid.to_world(points * look.size))

    top, bottom = solid.to_world(np.outer((1, -1), NORMALS[face]) * solid.half)
    centre = camera.project(top)
    pips = np.zeros((6, 2))
    spread = look.pip_spread * np.array(look.six_spread if value == 6 else (1, 1))
    pips[:value] = on_top(PIPS[value] * spread)
    if value == 2 and look.upright_two:
        pips[:2] = on_top(np.array([(-1, 0), (1, 0)]) * spread * UPRIGHT_SHRINK * 2**0.5)
    hidden = _share_hidden(on_top(FACE_GRID), shown)
    cocked = np.degrees(np.arccos(min((top - bottom)[2] / look.size, 1)))
    width = look.size * camera.scale_at(top)
    colour = np.median(look.faces[face].albedo[::4, ::4].reshape(-1, 3), axis=0)
    kind = PIPPED if value not in look.inks else SYMBOL if look.design == "logo" else NUMERAL
    return value, kind, centre, width, camera.project(bottom) - centre, colour, pips, hidden, cocked


def _label_other(
    solid: sim.Solid, look: FancyLook, camera: sim.Camera, shown: Array
) -> tuple[object, ...]:
    """A die that is not a D6 is placed by the middle of its outline, and has no value to learn."""
    outline = camera.project(solid.outline)
    centre = (outline.min(0) + outline.max(0)) / 2
    width = look.size * OTHER_WIDTH * camera.scale_at(solid.centre)
    hidden = _share_hidden(centre + FACE_GRID * width * 0.7, shown)
    return 1, OTHER, centre, width, (0, 0), look.body, np.zeros((6, 2)), hidden, 0


def _share_hidden(points: Array, shown: Array) -> float:
    x, y = np.rint(points).astype(int).T
    inside = (x >= 0) & (y >= 0) & (x < shown.shape[1]) & (y < shown.shape[0])
    return float(1 - shown[y[inside], x[inside]].sum() / len(points))
