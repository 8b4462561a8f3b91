"""Scripted trajectories for throws and falls. `physics` has the simulated kind."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import cv2
import numpy as np

from rig.picture import Array
from rig.sim.plate import GRAVITY, HERTZ, THROUGH_TABLE
from rig.sim.random_scene import PLATE, TRAY
from rig.sim.render import Solid, heap, rotation
from rig.sim.render.arrays import unit
from rig.sim.render.camera import bearing

POSE_HERTZ = 100
GRAVITY_MM = GRAVITY * 1000  # mm/s²
BLOCK_MASS = 0.018  # kg
DIE_MASS = 0.0045  # kg
TIPPING_SECONDS = 0.35
TIPPED = math.radians(24)  # tilt at which a falling tower breaks up
SKID_SECONDS = 0.25
SKID = 0.2  # share of its way that a fallen block slides after landing


@dataclass(frozen=True, eq=False)
class Trajectory:
    solids: Sequence[Solid]
    centres: Array  # pose x solid x 3, mm
    turns: Array
    impulses: Array  # what the plate receives, as `Plate.strike` takes it

    @property
    def seconds(self) -> float:
        return (len(self.centres) - 1) / POSE_HERTZ

    def at(self, t: float) -> list[Solid]:
        pose = min(max(round(t * POSE_HERTZ), 0), len(self.centres) - 1)
        poses = zip(self.solids, self.centres[pose], self.turns[pose], strict=True)
        return [replace(solid, centre=centre, turn=turn) for solid, centre, turn in poses]

    @property
    def landed(self) -> list[Solid]:
        return self.at(self.seconds)

    def first_drop(self) -> float | None:
        """Return the seconds until a solid has first dropped by its own height, or None."""
        heights = np.array([2 * solid.half[2] for solid in self.solids])
        return _first(self.centres[0, :, 2] - self.centres[..., 2] >= 0.9 * heights)

    def first_impact(self) -> float | None:
        """Return the seconds until a solid that began off the table first reaches it, or None."""
        halves = np.array([solid.half for solid in self.solids])
        clearance = self.centres[..., 2] - (np.abs(self.turns[..., 2, :]) * halves).sum(-1)
        return _first((clearance < 2) & (clearance[0] > 5))


class Engine(Protocol):
    def throw(self, dice: Sequence[Solid], lying: Sequence[Solid], start: Array) -> Trajectory:
        """Throw dice from `start`, to land with the same faces up as they have now.

        The trajectory holds those dice, after the `lying` ones if it moves any of them.
        """

    def fall(self, blocks: Sequence[Solid], fixed: Sequence[Solid], azimuth: float) -> Trajectory:
        """Tip blocks over towards a bearing, off and among the `fixed` ones."""


class ScriptedEngine:
    """A cheap engine: it picks the resting place first, then a plausible path to it."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng

    def throw(self, dice: Sequence[Solid], lying: Sequence[Solid], start: Array) -> Trajectory:
        rng = self._rng
        lasting = rng.uniform(0.55, 0.95, len(dice))
        times = _times(lasting.max())
        centres, turns, impulses = [], [], _no_impulses(lasting.max())
        for die, seconds in zip(dice, lasting, strict=True):
            left = np.maximum(1 - times / seconds, 0)
            way = start + rng.normal(0, 9, 3) - die.centre
            path = die.centre + np.outer(left**2, way)
            path[:, 2] = die.centre[2] + way[2] * left**3 * np.abs(np.cos(11 * (1 - left)))
            axis = unit(np.cross((0, 0, 1), way) + rng.normal(0, 15, 3))
            centres.append(path)
            turns.append(_rotations(np.outer(left**1.6 * rng.uniform(9, 15), axis)) @ die.turn)
            for bounce, share in enumerate((0.14, 0.43, 0.71), 1):
                impulses[int(share * seconds * HERTZ), 2] -= DIE_MASS * THROUGH_TABLE * 1.5 / bounce
        return Trajectory(dice, np.stack(centres, 1), np.stack(turns, 1), impulses)

    def fall(self, blocks: Sequence[Solid], fixed: Sequence[Solid], azimuth: float) -> Trajectory:
        rng, towards = self._rng, bearing(azimuth, 0)
        starts = np.array([block.centre for block in blocks])
        foot = starts[:, 2].min() - blocks[0].half[2]
        edge = max((block.corners @ towards).max() for block in blocks)
        hinge = np.array([*(towards[:2] * edge), foot])
        middle = towards * (50 + 0.3 * starts[:, 2].max())
        rests = heap(blocks, rng, middle, 35 + 7 * len(blocks) ** 0.5, fixed)
        # The higher a block began, the farther it flies.
        rests.sort(key=lambda rest: float(rest.centre @ towards))
        rests = [rests[rank] for rank in np.argsort(np.argsort(starts[:, 2], kind="stable"))]

        longest_drop = math.sqrt(2 * starts[:, 2].max() / GRAVITY_MM)
        seconds = TIPPING_SECONDS + longest_drop + SKID_SECONDS + 0.2
        times, impulses = _times(seconds), _no_impulses(seconds)
        tipping = np.minimum(times / TIPPING_SECONDS, 1) ** 2.5 * TIPPED
        tips = _rotations(np.outer(tipping, np.cross((0, 0, 1), towards)))
        centres, turns = [], []
        for block, rest in zip(blocks, rests, strict=True):
            path, turn = hinge + tips @ (block.centre - hinge), tips @ block.turn
            way = rest.centre - path[-1]
            airborne = math.sqrt(2 * max(-way[2], 20) / GRAVITY_MM) * rng.uniform(1, 1.25)
            flown = np.clip((times - TIPPING_SECONDS) / airborne, 0, 1)
            skid = np.clip((times - TIPPING_SECONDS - airborne) / SKID_SECONDS, 0, 1)
            progress = flown * (1 - SKID) + SKID * skid * (2 - skid)
            path += way * np.column_stack([progress, progress, flown**2])
            spin = cv2.Rodrigues(rest.turn @ turn[-1].T)[0].ravel()
            centres.append(path)
            turns.append(_rotations(np.outer(progress, spin)) @ turn)
            landing = TIPPING_SECONDS + airborne
            _land(impulses, landing, rest, GRAVITY * airborne, rng)
        return Trajectory(blocks, np.stack(centres, 1), np.stack(turns, 1), impulses)


def dropped(block: Solid, height: float, rng: np.random.Generator) -> Trajectory:
    """Return the trajectory of a block dropped from `height` mm, ending where it now lies."""
    airborne = math.sqrt(2 * height / GRAVITY_MM)
    times, impulses = _times(airborne + SKID_SECONDS), _no_impulses(airborne + SKID_SECONDS)
    left = np.maximum(1 - times / (airborne + SKID_SECONDS), 0)
    centres = block.centre + np.outer(left**2, [*rng.normal(0, 10, 2), 0])
    centres[:, 2] += np.maximum(height - GRAVITY_MM * times**2 / 2, 0)
    turns = _rotations(np.outer(left**3, rng.normal(0, 1.5, 3))) @ block.turn
    _land(impulses, airborne, block, GRAVITY * airborne, rng)
    return Trajectory([block], centres[:, None], turns[:, None], impulses)


def free_spot(die: Solid, lying: Sequence[Solid], rng: np.random.Generator) -> Solid:
    """The die moved to a random place in the tray where there is room for it."""
    width = 2 * die.half[0]
    spots = rng.uniform(-1, 1, (400, 2)) * (np.array(TRAY) - width)
    room = np.full(len(spots), np.inf)
    for other in lying:
        room = np.minimum(room, np.linalg.norm(spots - other.centre[:2], axis=1))
    spot = spots[np.argmax(np.minimum(room, math.sqrt(2) * width))]
    return die.moved((*(spot - die.centre[:2]), 0), rotation(rng.uniform(0, 360)))


def _land(impulses: Array, t: float, block: Solid, speed: float, rng: np.random.Generator) -> None:
    """Add the impulses of a landing at `t` and of two bounces. `speed` is in m/s."""
    on_plate = np.abs(block.centre[:2]).max() < PLATE[0]
    strength = BLOCK_MASS * speed * (1 if on_plate else THROUGH_TABLE)
    for delay, share in ((0, 1), (rng.uniform(0.05, 0.12), 0.4), (rng.uniform(0.13, 0.22), 0.15)):
        impulses[int((t + delay) * HERTZ)] += rng.normal((0, 0, -1), 0.3) * strength * share


def _times(seconds: float) -> Array:
    return np.arange(math.ceil(seconds * POSE_HERTZ) + 1) / POSE_HERTZ


def _no_impulses(seconds: float) -> Array:
    return np.zeros((int(seconds * HERTZ) + 1, 3))


def _rotations(vectors: Array) -> Array:
    """The rotation about each vector by its length in radians."""
    return np.array([cv2.Rodrigues(vector)[0] for vector in vectors])


def _first(happened: Array) -> float | None:
    poses = np.flatnonzero(happened.any(1))
    return int(poses[0]) / POSE_HERTZ if len(poses) else None
