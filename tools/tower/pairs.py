"""Renders of a tower before and after players have pulled and pushed some of its blocks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rig.picture import Array
from rig.sim.render import Camera, Scene, render
from rig.sim.render.shading import shade
from tools.tower.examples import SUPERSAMPLE, TRACED, framed, random_scene, seen_storey, shadows
from tools.tower.scenes import Tabletop, random_tabletop
from tools.tower.sets import BlockSet, random_set
from tools.tower.tracing import traced

TALLEST = 10  # storeys
LEAST_TURN = 0.42  # sine of twice the angle from square on
ZOOM = 1.2
OUTCOMES = 2  # of each tower
NEW_LIGHT = 0.06  # share of those in which the lamps have changed too
PULLED = 0.5  # share of the moves
INWARDS = 0.7  # share of the other moves, which push a block and leave it
DEPTHS = (4, 25)  # mm
SWAY = 0.25  # mm by which a move shifts what lies above it
FREE = {"111": (1, 1, 1), "110": (1, 0, 0), "011": (0, 0, 1)}  # the slots that can be pulled
SLOT_SHARES = np.array([0.3, 2.5, 1.2])  # from the near corner, whose block is the easiest to see


class Shot(NamedTuple):
    cutout: Array
    # For each storey, from the near corner outwards: how far each block was pushed in mm, or NaN.
    pushes: Array


class Played(NamedTuple):
    before: Shot
    outcomes: list[Shot]
    corners: (
        Array  # for each storey, the pixels of its near corner, and of those at its ends and side
    )
    rises: Array  # for each storey, the pixels from its bottom to its top
    foot: Array
    length: float
    colour: Array


def endless_plays(rng: Generator) -> Iterator[Played]:
    while True:
        blocks = random_set(rng)
        for _ in range(2):
            yield _played(rng, blocks, _corner_view(rng, blocks))


def _corner_view(rng: Generator, blocks: BlockSet) -> Tabletop:
    while True:
        table = random_tabletop(rng, blocks)
        if 5 < len(table.layers) <= TALLEST and not table.hands and len(table.loose) < 6:
            heading = seen_storey(table, 2, blocks, table.camera).heading
            if abs(heading.imag) > LEAST_TURN:
                return table


def _played(rng: Generator, blocks: BlockSet, table: Tabletop) -> Played:
    camera, others = framed(table).zoom(ZOOM), [*table.loose, *table.plate, *table.props]
    storeys = [seen_storey(table, n, blocks, camera) for n in range(len(table.layers))]
    outwards = np.array([np.argsort(storey.ranks) for storey in storeys])
    lit, seed = random_scene(rng, others, camera), rng.integers(2**32)
    is_traced = rng.random() < TRACED

    def shot(tower: Tabletop, scene: Scene) -> Shot:
        scene = replace(scene, solids=[*tower.blocks.values(), *others])
        shader = partial(traced, np.random.default_rng(seed)) if is_traced else shade
        drawn = render(scene, camera, SUPERSAMPLE, shader=shader)
        showing = ((255 - drawn.cover) * shadows(scene, camera)).astype(np.uint8)
        pushes = np.full(outwards.shape, np.nan)
        for place in tower.blocks:
            pushes[place] = tower.pushes[place]
        return Shot(np.dstack([drawn.picture, showing]), np.take_along_axis(pushes, outwards, 1))

    outcomes = [
        shot(
            _after_moves(rng, table, camera, outwards, nth),
            random_scene(rng, others, camera) if rng.random() < NEW_LIGHT else lit,
        )
        for nth in range(OUTCOMES)
    ]
    return Played(
        shot(table, lit),
        outcomes,
        np.array(
            [one.corners[[0, 1, 2] if one.heading.imag < 0 else [0, 2, 1]] for one in storeys]
        ),
        np.array([one.anchors[1] - one.anchors[0] for one in storeys]),
        camera.project((0, 0, 0)),
        storeys[0].length,
        blocks.skins[0].colour,
    )


def _after_moves(
    rng: Generator, table: Tabletop, camera: Camera, outwards: Array, first: int
) -> Tabletop:
    """Return the table after a move at every second storey."""
    blocks, pushes = dict(table.blocks), table.pushes.copy()
    for storey in range(first % 2, len(table.layers) - 1, 2):
        free = FREE.get(table.layers[storey], (0, 0, 0))
        shares = SLOT_SHARES[np.argsort(outwards[storey])] * free
        if not shares.any():
            continue
        place = storey, int(rng.choice(3, p=shares / shares.sum()))
        block = blocks.pop(place)
        if rng.random() >= PULLED and not pushes[place]:
            inwards = block.turn[:, 0] * np.sign(
                block.turn[:, 0] @ (block.centre - camera.position)
            )
            pushes[place] = rng.uniform(*DEPTHS)
            blocks[place] = block.moved(
                inwards * pushes[place] * (1 if rng.random() < INWARDS else -1)
            )
        sway = np.append(rng.normal(0, SWAY * rng.random(), 2), 0)
        blocks |= {at: one.moved(sway) for at, one in blocks.items() if at[0] > storey}
    return replace(table, blocks=blocks, pushes=pushes)
