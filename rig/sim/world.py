"""The state that all simulated actions share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from rig.sim.plate import Plate
from rig.sim.random_scene import RandomScene
from rig.sim.render import Solid
from rig.sim.schedule import Schedule
from rig.sim.stage import Stage
from rig.sim.trajectories import Engine, Trajectory
from rig.sim.truth import Truth


@dataclass(frozen=True, eq=False)
class World:
    schedule: Schedule
    scenery: RandomScene
    plate: Plate
    engine: Engine
    truth: Truth
    rng: np.random.Generator

    def record(self, **facts: object) -> None:
        """Set these fields of the truth at the time being planned."""
        self.schedule.cue(partial(vars(self.truth).update, facts))

    def launch(self, stage: Stage, trajectory: Trajectory, resting: Sequence[Solid]) -> float:
        """Start a trajectory at the time being planned, and return the time at which it ends."""
        start = self.schedule.t
        stage.show(resting, lambda t: trajectory.at(t - start))
        self.plate.strike(start, trajectory.impulses)
        return start + trajectory.seconds
