"""Throws and falls simulated by MuJoCo. The plate's impulses come from its contact forces."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import mujoco
import numpy as np

from rig.picture import Array
from rig.sim.plate import HERTZ, THROUGH_TABLE
from rig.sim.random_scene import PLATE, TRAY
from rig.sim.render import Solid, rotation, top_face
from rig.sim.render.camera import bearing
from rig.sim.render.dice import is_cocked
from rig.sim.trajectories import BLOCK_MASS, DIE_MASS, GRAVITY_MM, POSE_HERTZ, Trajectory

METRE = 1000.0  # mm
STEPS_A_SAMPLE = 2  # physics steps per accelerometer sample
MAX_SECONDS = 3.0  # seconds, after which whatever still moves is stopped
STILL = 0.12  # mm between poses, below which a solid counts as still
STILL_POSES = 12  # consecutive still poses that end a run
WOOD = 'friction="0.4" solref="0.006 0.9"'
FELT = 'friction="0.6" solref="0.008 0.2"'
# Speed factors, tried in turn until most of the blocks fall.
PUSH_FACTORS = (0.55, 0.9, 1.4, 2.2, 3.3)
MIN_TIP_HEIGHT = 90  # mm; a lower stack slides off instead of tipping
# Grid positions (layer, rank, file) at which dice leave the hand.
RELEASE_GRID = list(itertools.product((0, 1), (0, 1, 2), (-0.5, 0.5, -1.5, 1.5)))
QUARTER_TURNS = [rotation(0, pitch, roll) for pitch in (0, 90, -90) for roll in (0, 90, 180, 270)]


class PhysicsEngine:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng

    def throw(self, dice: Sequence[Solid], lying: Sequence[Solid], start: Array) -> Trajectory:
        rng, inwards = self._rng, -math.copysign(1, start[0])
        spacing = 3.5 * dice[0].half[0]
        thrown, speeds = [], np.zeros((len(lying) + len(dice), 6))
        for number, (die, (layer, rank, file)) in enumerate(zip(dice, RELEASE_GRID, strict=False)):
            offset = np.array([rank * inwards, file, layer + 0.25]) * spacing
            turn = rotation(*rng.uniform(0, 360, 3))
            thrown.append(replace(die, centre=start * (1, 0.3, 1) + offset, turn=turn))
            speeds[len(lying) + number, :3] = rng.normal((inwards * 750, 0, -350), 130)
            speeds[len(lying) + number, 3:] = rng.normal(0, 18, 3)
        walls = "".join(
            f'<geom type="plane" size="1 1 1" pos="{x / METRE} {y / METRE} 0" zaxis="{-x} {-y} 0"/>'
            for x, y in ((TRAY[0], 0), (-TRAY[0], 0), (0, TRAY[1]), (0, -TRAY[1]))
        )
        model = _model([*lying, *thrown], DIE_MASS, FELT, table=_plane(0) + walls, plate="")
        # Nothing in the model holds a cocked die up, so it is given too much inertia to move.
        for number, die in enumerate(lying):
            model.dof_armature[6 * number : 6 * number + 6] = 1e4 * is_cocked(die)
        trajectory = _run(model, [*lying, *thrown], speeds)
        # A cube looks the same after any quarter turn, so its faces can be numbered afterwards.
        for number, die in enumerate(dice, len(lying)):
            symmetry = _renumbering(die, trajectory.turns[-1, number])
            trajectory.turns[:, number] = trajectory.turns[:, number] @ symmetry
        return trajectory

    def fall(self, blocks: Sequence[Solid], fixed: Sequence[Solid], azimuth: float) -> Trajectory:
        towards = bearing(azimuth, 0)
        corners = np.concatenate([block.corners for block in blocks])
        height, width = float(np.ptp(corners[:, 2])), float(np.ptp(corners @ towards))
        hinge = np.array([*(towards[:2] * (corners @ towards).max()), corners[:, 2].min()])
        diagonal = math.hypot(height, width)
        tipping = math.sqrt(3 * GRAVITY_MM * (diagonal - height)) / diagonal
        spin = np.cross((0, 0, 1), towards) * (tipping if height > MIN_TIP_HEIGHT else 2)
        slide = towards * (60 if height > MIN_TIP_HEIGHT else 650)
        speeds = np.array(
            [[*(np.cross(spin, b.centre - hinge) + slide), *(spin @ b.turn)] for b in blocks]
        )
        speeds[:, :2] += self._rng.normal(0, 15, (len(blocks), 2))
        base = _box(Solid(np.array([0, 0, -PLATE[2]]), np.array(PLATE), blocks[0].skin))
        model = _model(blocks, BLOCK_MASS, WOOD, _plane(-1), base + "".join(map(_box, fixed)))
        for push in PUSH_FACTORS:
            trajectory = _run(model, blocks, speeds * push)
            drops = trajectory.centres[0, :, 2] - trajectory.centres[-1, :, 2]
            if np.mean(drops > blocks[0].half[2]) > 0.5:
                break
        return trajectory


def _renumbering(die: Solid, rest: Array) -> Array:
    """Return the cube symmetry that makes a die with rotation `rest` show `die`'s top face."""
    turns = (first @ second for first in QUARTER_TURNS for second in QUARTER_TURNS)
    return next(turn for turn in turns if top_face(replace(die, turn=rest @ turn)) == top_face(die))


def _numbers(values: Array) -> str:
    return " ".join(map(str, values.ravel().tolist()))


def _pose(solid: Solid) -> str:
    return f'pos="{_numbers(solid.centre / METRE)}" xyaxes="{_numbers(solid.turn.T[:2])}"'


def _box(solid: Solid) -> str:
    return f'<geom type="box" size="{_numbers(solid.half / METRE)}" {_pose(solid)}/>'


def _plane(height: float) -> str:
    return f'<geom type="plane" size="1 1 1" pos="0 0 {height / METRE}"/>'


def _model(
    solids: Sequence[Solid], mass: float, contact: str, table: str, plate: str
) -> "mujoco.MjModel":
    bodies = "".join(
        f'<body {_pose(solid)}><freejoint/><geom type="box" mass="{mass}" '
        f'size="{_numbers(solid.half / METRE)}"/></body>'
        for solid in solids
    )
    return mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <option timestep="{1 / HERTZ / STEPS_A_SAMPLE}" solver="CG" iterations="25"/>
          <default><geom {contact}/></default>
          <worldbody>
            <body><site name="table"/>{table}</body>
            <body><site name="plate"/>{plate}</body>
            {bodies}
          </worldbody>
          <sensor><force site="table"/><force site="plate"/></sensor>
        </mujoco>""")


def _run(model: "mujoco.MjModel", solids: Sequence[Solid], speeds: Array) -> Trajectory:
    """Simulate until rest. `speeds` has a row per solid: mm/s, then rad/s about its own axes."""
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    data.qvel[:] = (speeds / (METRE, METRE, METRE, 1, 1, 1)).ravel()
    centres, turns, forces = [], [], []
    arm, still = solids[0].half.max(), 0
    while still < STILL_POSES and data.time < MAX_SECONDS:
        centres.append(data.xpos[-len(solids) :] * METRE)
        turns.append(data.xmat[-len(solids) :].reshape(-1, 3, 3).copy())
        if len(centres) > 1:
            shifted = np.abs(centres[-1] - centres[-2]).max()
            turned = np.abs(turns[-1] - turns[-2]).max() * arm
            still = still + 1 if max(shifted, turned) < STILL else 0
        for _ in range(HERTZ * STEPS_A_SAMPLE // POSE_HERTZ):
            mujoco.mj_step(model, data)
            forces.append(data.sensordata[:3] * THROUGH_TABLE + data.sensordata[3:])
    # The sensors give the force on each surface. Subtract the resting load to leave the impacts.
    impulses = (forces[-1] - np.array(forces)).reshape(-1, STEPS_A_SAMPLE, 3).mean(1) / HERTZ
    poses = len(centres) - still
    return Trajectory(solids, np.array(centres[:poses]), np.array(turns[:poses]), impulses)
