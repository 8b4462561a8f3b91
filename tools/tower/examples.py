"""Renders of tabletops with their labels, cut out so that any backdrop can go behind them."""

import pickle
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array
from rig.sim.render import Camera, Ground, Scene, Solid, render
from rig.sim.render.ground import draw_ground
from rig.sim.render.shading import shade
from rig.vision.tower.network_io import Part
from tools.tower.scenes import USUAL_FALLS, Falls, Tabletop, random_lights, random_tabletop
from tools.tower.sets import LENGTH, BlockSet, random_set
from tools.tower.tracing import traced

Drawn = TypeVar("Drawn")

SHARD = 250  # examples per file
TABLETOPS_PER_SET = 2
SUPERSAMPLE = 1.5
TRACED = 0.8  # share of examples shaded by ray tracing
POLISHED = 0.45  # share of those with no plate that are reflected in the table
MIRRORED_HEIGHT = 70  # mm up to which solids are reflected
MARGIN = 14  # room for shadows round the solids, pixels
WIDEST = 150  # most pixels drawn each side of the axis


class Example(NamedTuple):
    # The solids' colours times their cover, then the share of the backdrop that shows.
    cutout: Array
    parts: Array
    # For each storey, the pixel at the bottom and top of its near corner, moved onto the axis.
    anchors: Array
    lengths: Array  # how many pixels a block's length spans at each storey
    # Twice the angle from the line of sight to each storey's ends, anticlockwise, as a phasor.
    headings: Array
    slots: Array  # for each storey, which slots are filled, from the near corner outwards
    pushes: Array  # in the same order, how far each slot's block was pushed along, mm
    foot: Array  # the pixel at the middle of the tower's base
    colour: Array
    corners: Array  # for each storey, the pixels half way up its near, left and right corners
    mirrored: Array | None  # a cutout of what a polished table would show


def load_pool(folder: Path, seed: int, shards: range) -> list[Example]:
    return load_shards(folder, seed, shards, endless_examples)


def load_shards(
    folder: Path, seed: int, shards: range, endless: Callable[[Generator], Iterator[Drawn]]
) -> list[Drawn]:
    """Load shards of renders, drawing any missing one from the seed and its number."""
    folder.mkdir(parents=True, exist_ok=True)
    pool: list[Drawn] = []
    for shard in shards:
        path = folder / f"{seed}-{shard}.pickle"
        if not path.exists():
            examples = endless(np.random.default_rng([seed, shard]))
            path.write_bytes(pickle.dumps(list(islice(examples, SHARD))))
            print(f"rendered {path.name}", flush=True)
        pool += pickle.loads(path.read_bytes())
    return pool


def endless_examples(rng: Generator, falls: Falls = USUAL_FALLS) -> Iterator[Example]:
    while True:
        blocks = random_set(rng)
        for _ in range(TABLETOPS_PER_SET):
            yield _example(rng, blocks, falls)


def _example(rng: Generator, blocks: BlockSet, falls: Falls) -> Example:
    table = random_tabletop(rng, blocks, falls)
    camera = framed(table)
    solids = [*table.blocks.values(), *table.loose, *table.hands, *table.plate, *table.props]
    scene = random_scene(rng, solids, camera)
    shader = partial(traced, rng) if rng.random() < TRACED else shade
    drawn = render(scene, camera, SUPERSAMPLE, shader=shader)
    showing = ((255 - drawn.cover) * shadows(scene, camera)).astype(np.uint8)

    storeys = [seen_storey(table, storey, blocks, camera) for storey in range(len(table.layers))]
    parts = np.zeros((len(solids) + 1, 6), np.uint8)
    for index, (storey, slot) in enumerate(table.blocks):
        rank = storeys[storey].ranks[slot]
        left = storeys[storey].heading.imag < 0
        end = (Part.LEFT_END if left else Part.RIGHT_END) + rank
        side = Part.RIGHT_SIDE if left else Part.LEFT_SIDE
        parts[index] = [end, end, side, side, Part.TOP, Part.TOP]
    others = [Part.LOOSE] * len(table.loose) + [Part.HAND] * len(table.hands)
    parts[len(table.blocks) :][: len(others)] = np.array(others, np.uint8)[:, None]
    filled = np.array([list(layer) for layer in table.layers]).reshape(-1, 3) == "1"
    outwards = np.array([np.argsort(storey.ranks) for storey in storeys], int).reshape(-1, 3)
    return Example(
        np.dstack([drawn.picture, showing]),
        parts[drawn.ids, drawn.faces],
        np.array([storey.anchors for storey in storeys]).reshape(-1, 2, 2),
        np.array([storey.length for storey in storeys]),
        np.array([storey.heading for storey in storeys]),
        np.take_along_axis(filled, outwards, 1),
        np.take_along_axis(table.pushes, outwards, 1),
        camera.project((0, 0, 0)),
        blocks.skins[0].colour,
        np.array([storey.corners for storey in storeys]).reshape(-1, 3, 2),
        _mirrored(scene, camera) if not table.plate and rng.random() < POLISHED else None,
    )


def random_scene(rng: Generator, solids: list[Solid], camera: Camera) -> Scene:
    lights, ambient = random_lights(rng, camera)
    # A table of no extent draws nothing, but still lights the solids from below.
    bounce = Ground(np.full((2, 2, 3), rng.uniform(40, 255), np.uint8), extent=(0, 0, -1, -1))
    return Scene(solids, bounce, lights, ambient, (0, 0, 0), rng.uniform(0.35, 1))


class SeenStorey(NamedTuple):
    anchors: Array
    length: float
    heading: complex
    ranks: Array
    corners: Array


def seen_storey(table: Tabletop, storey: int, blocks: BlockSet, camera: Camera) -> SeenStorey:
    centres, turns = zip(*(table.places[storey, slot] for slot in range(3)), strict=True)
    middle, ends = np.median(centres, axis=0), np.mean(turns, axis=0)[:, 0]
    eye = complex(*(camera.position - middle)[:2])
    eye /= abs(eye)
    angle = np.angle(complex(*ends[:2]) / eye)
    reach = LENGTH / 2 * (abs(np.cos(angle)) + abs(np.sin(angle)))
    rise = blocks.size[2] / 2
    corner = middle + [(eye.real * reach, eye.imag * reach, z) for z in (-rise, rise)]
    across = turns[1][:, 1] * np.sign((centres[2] - centres[0]) @ turns[1][:, 1])
    ranks = np.arange(3)[:: -1 if across @ (eye.real, eye.imag, 0) > 0 else 1]
    length = LENGTH * camera.scale_at(middle)
    # Of the square's four corners, the one most nearly towards the eye, and its two neighbours.
    near = eye * np.exp(1j * (angle % (np.pi / 2) - np.pi / 4)) * LENGTH / 2**0.5
    square = middle + [(z.real, z.imag, 0) for z in (near, near * -1j, near * 1j)]
    return SeenStorey(
        camera.project(corner), length, np.exp(2j * angle), ranks, camera.project(square)
    )


def framed(table: Tabletop) -> Camera:
    solids = [*table.blocks.values(), *table.loose, *table.plate, *table.props]
    pixels = table.camera.project(np.concatenate([solid.corners for solid in solids]))
    (x0, y0), (x1, y1) = pixels.min(0) - MARGIN, pixels.max(0) + MARGIN
    foot = table.camera.project((0, 0, 0))[1]
    reach = 110 if table.hands else 80
    x0, x1 = np.clip(x0, -WIDEST, -reach), np.clip(x1, reach, WIDEST)
    y0 -= 60 if table.hands else 0
    y1 += 0 if table.plate else 30
    return table.camera.crop(round(x0), round(y0), round(x1), round(min(y1, foot + WIDEST)))


def _mirrored(scene: Scene, camera: Camera) -> Array:
    """Return a cutout of the lowest solids' reflection, from a camera mirrored in the table."""
    flip = np.array([1, 1, -1])
    under = replace(camera, position=camera.position * flip, axes=camera.axes * flip)
    low = [solid for solid in scene.solids if solid.centre[2] < MIRRORED_HEIGHT]
    drawn = render(replace(scene, solids=low, ground=None), under, 1)
    return np.dstack([drawn.picture, 255 - drawn.cover])


def shadows(scene: Scene, camera: Camera) -> Array:
    """The share of light that reaches the table, fading to all of it at the picture's edges."""
    grey = replace(scene, ground=Ground(np.full((2, 2, 3), 150, np.uint8)), backdrop=(99, 99, 99))
    small = camera.zoom(0.5)
    shaded, bare = (draw_ground(s, small)[..., 1] for s in (grey, replace(grey, solids=[])))
    lost = cv2.resize(1 - shaded / np.maximum(bare, 1).astype(np.float32), camera.size).clip(0, 1)
    down, across = (np.minimum(np.arange(n), np.arange(n)[::-1]) / MARGIN for n in lost.shape)
    share: Array = 1 - lost * down.clip(0, 1)[:, None] * (across / 2).clip(0, 1)
    return share
