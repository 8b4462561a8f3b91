"""Simulated actions on the tower: adding, pulling, toppling and rebuilding."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from rig.picture import Array
from rig.sim import shapes
from rig.sim.people import Grip, Path
from rig.sim.random_scene import TOWER_AZIMUTH
from rig.sim.render import Solid, Stack, block, rotation, stack
from rig.sim.render.camera import bearing
from rig.sim.schedule import Impossible
from rig.sim.shapes import Layers, Place, TowerAtRest
from rig.sim.stage import CarriedSolids, Stage
from rig.sim.trajectories import Trajectory, dropped
from rig.sim.truth import TrueFall
from rig.sim.world import World

# Grips for even and odd storeys, each from the side on which it shows its ends.
PINCHES = tuple(Grip(TOWER_AZIMUTH + side * 72, 12, 0.3, 130) for side in (1, -1))
PALMS = tuple(Grip(TOWER_AZIMUTH + side * 85, 5, 0.05, 130, roll=side * 80) for side in (1, -1))
OUT_OF_SIGHT = 290  # mm from the tower at which a hand is out of the picture
CROOKED = Stack(slide=2.2, skew=1.5, drift=0.8, wander=1.8, gap=0.9)
CLEAR_BATCH = 9  # loose blocks that a rebuild clears at a time
STACK_BATCH = 3  # blocks that a rebuild stacks at a time
TOUCH = np.array([0, 0, -0.0015])  # impulse of a block being set down or freed, N s
POKE_DEPTH = 5, 22  # mm
DARK_SHADE = 0.25, 0.6  # brightness of a dark block, as a share of the others'
SWAY_SECONDS = 0.9
SWAY_HERTZ = 3.3


class Tower:
    """Plans tower actions. Its state is the tower after all queued actions, ahead of `Truth`."""

    def __init__(self, world: World, stage: Stage, start: TowerAtRest, dark: float) -> None:
        self._world, self._stage, self._dark = world, stage, dark
        self._schedule, self._rng = world.schedule, world.rng
        self._layers, self._standing = start.layers, start.standing
        self._loose: list[Solid] = []
        self._slots = self._lay_out(Stack())
        self._blocks = {place: self._new_block(place) for place in shapes.places(start.layers)}
        if not start.standing:
            self._loose = list(self._fall(self._pick_stump(), self._rng.uniform(0, 360)).landed)
        self._settle()

    @property
    def at_rest(self) -> TowerAtRest:
        with self._schedule.lock:
            return TowerAtRest(self._layers, self._standing)

    @property
    def pullable(self) -> int:
        return shapes.pullable(self._layers) if self._standing else 0

    def add(
        self, count: int = 1, storeys: int | None = None, fall_after: int | None = None
    ) -> None:
        """Put blocks on top, making it `storeys` taller. It falls after `fall_after` safe ones."""
        with self._schedule.action():
            self._check_move(count, fall_after)
            chosen = shapes.choose_additions(self._layers, count, storeys, self._rng)
            placed = chosen if fall_after is None else chosen[: fall_after + 1]
            for number, place in enumerate(placed):
                self._schedule.spend(self._rng.uniform(0.2, 0.7) if number else 0)
                self._put(place, falls=number == fall_after)

    def pull(self, count: int = 1, fall_after: int | None = None) -> None:
        """Take blocks from below the top storey. It falls after `fall_after` safe ones."""
        with self._schedule.action():
            self._check_move(count, fall_after)
            safe = count if fall_after is None else fall_after
            for number, place in enumerate(shapes.choose_pulls(self._layers, safe, self._rng)):
                self._schedule.spend(self._rng.uniform(0.2, 0.7) if number else 0)
                self._take(place)
            if fall_after is not None:
                self._schedule.spend(0.4)
                self._knock(self._pick_stump())

    def move_block(self, pause: float = 0.5, falls: Literal["pull", "place"] | None = None) -> None:
        """Play a turn of Jenga: take a block, hold it for `pause` seconds, and put it on top."""
        with self._schedule.action():
            self._check_standing()
            if not 0 <= pause < math.inf:
                raise Impossible(f"Nobody can hold a block for {pause} seconds.")
            if falls == "pull":
                self._knock(self._pick_stump())
                return
            taken, placed = shapes.choose_move(self._layers, self._rng)
            self._take(taken)
            self._schedule.spend(pause)
            self._put(placed, falls=falls == "place")

    def topple(self, stump: int | None = None, behind_arm: bool = False) -> None:
        """Knock it over, leaving `stump` storeys: by default no more than two."""
        with self._schedule.action():
            self._check_standing()
            if stump is not None and not 0 <= stump < len(self._layers):
                raise Impossible(f"A stump has 0 to {len(self._layers) - 1} storeys, not {stump}.")
            self._knock(self._pick_stump() if stump is None else stump, behind_arm)

    def rebuild(
        self, blocks: int | None = None, storeys: int | None = None, crooked: bool = False
    ) -> None:
        """Clear the heap or the standing tower, and build anew: by default to the same size."""
        with self._schedule.action():
            blocks = len(shapes.places(self._layers)) if blocks is None else blocks
            storeys = len(self._layers) if storeys is None else storeys
            self._build(shapes.design(blocks, storeys, self._rng), crooked)

    def build(self, layers: Sequence[str], crooked: bool = False) -> None:
        """Rebuild in an exact shape, bottom first, like ["111", "101", "010"]."""
        with self._schedule.action():
            self._build(shapes.check_layers(layers), crooked)

    def stack(self, blocks: int, moved: int = 0) -> None:
        """Rebuild three to a storey, with `moved` of the blocks taken out and put on top."""
        with self._schedule.action():
            self._build(shapes.stacked(blocks, moved, self._rng), crooked=False)

    def poke(self, inwards: bool = True) -> Place:
        """Move a block a little in or out, as a player does to try it, and leave it there."""
        with self._schedule.action():
            self._check_standing()
            (place,) = shapes.choose_pulls(self._layers, 1, self._rng)
            solid = self._blocks.pop(place)
            outwards = _outwards(solid, place)
            depth = self._rng.uniform(*POKE_DEPTH) * (1 if inwards else -1)
            held_at, push = solid.centre + outwards * 40, -outwards * depth
            path, away = self._reach(held_at, place[0])
            self._carry([solid], path, held_at)
            self._stage.move(path, held_at + push, 0.5)
            self._blocks[place] = solid.moved(push)
            self._settle()
            self._stage.withdraw(path, away, 0.35)
            return place

    def reach_past_tower(self) -> None:
        """Hold an arm in front of the tower for a moment and touch nothing."""
        with self._schedule.action():
            path, away = self._reach_across()
            self._stage.move(path, path.points[-1] + self._rng.normal(0, 6, 3), 0.8)
            self._stage.withdraw(path, away, 0.5)

    def hold_tower(self, seconds: float = 3) -> None:
        """Rest a hand on the tower, quite still."""
        with self._schedule.action():
            self._check_standing()
            if not 0 < seconds < math.inf:
                raise Impossible(f"Nobody can hold the tower for {seconds} seconds.")
            storey = int(self._rng.integers(len(self._layers) // 2, len(self._layers)))
            path, away = self._reach(self._slots[storey, 1][0], storey)
            self._stage.move(path, path.points[-1], seconds * self._schedule.pace)
            self._stage.withdraw(path, away, 0.4)

    def drop_spare(self) -> None:
        """Drop a spare block beside the tower, where it stays until the next rebuild."""
        with self._schedule.action():
            aside = self._rng.choice([-1, 1]) * self._rng.uniform(50, 100)
            side = bearing(TOWER_AZIMUTH + aside, 0)
            turn = rotation(self._rng.uniform(0, 180))
            at = side * self._rng.uniform(110, 150)
            spare = block(self._world.scenery.blocks, self._rng, at, turn)
            trajectory = dropped(spare.resting(), self._rng.uniform(120, 260), self._rng)
            self._schedule.t = self._world.launch(self._stage, trajectory, self._resting)
            self._loose += trajectory.landed
            self._settle()

    def sway(self, lean: Array) -> None:
        """Rock the tower during another action. `lean` is mm sideways for each mm of height."""
        blocks, start = list(self._blocks.values()), self._schedule.t

        def swaying(t: float) -> list[Solid]:
            swing = math.sin(math.tau * SWAY_HERTZ * (t - start)) * (1 - (t - start) / SWAY_SECONDS)
            return [solid.moved(lean * swing * solid.centre[2]) for solid in blocks]

        self._stage.show(self._loose, swaying)
        self._schedule.t += SWAY_SECONDS
        self._settle()

    @property
    def _resting(self) -> list[Solid]:
        return [*self._blocks.values(), *self._loose]

    def _settle(self) -> None:
        self._stage.show(self._resting)
        self._world.record(layers=self._layers, standing=self._standing)

    def _lay_out(self, build: Stack) -> dict[Place, tuple[Array, Array]]:
        x, y, yaw = self._rng.normal(0, (2, 2, 2))
        placed = replace(build, at=(x, y, 0), yaw=yaw)
        return stack(shapes.TALLEST, self._world.scenery.blocks.size, placed, self._rng)

    def _new_block(self, place: Place) -> Solid:
        solid = block(self._world.scenery.blocks, self._rng, *self._slots[place])
        if self._dark and self._rng.random() < self._dark:
            shade, (blue, green, red) = self._rng.uniform(*DARK_SHADE), solid.tint
            return replace(solid, tint=(blue * shade, green * shade, red * shade))
        return solid

    def _enter(self, grip: Grip, height: float) -> tuple[Path, Array]:
        """Show a hand just out of view. Return its path, and the point to withdraw it to."""
        away = bearing(grip.azimuth, 0) * OUT_OF_SIGHT + np.array([0, 0, height + 25])
        return self._stage.reach_in(grip, away), away

    def _reach(self, to: Array, storey: int | np.integer) -> tuple[Path, Array]:
        path, away = self._enter(PINCHES[storey % 2], to[2])
        self._stage.move(path, to, 0.4)
        return path, away

    def _reach_across(self) -> tuple[Path, Array]:
        """Hide the middle of the tower behind an open hand."""
        grip, height = PALMS[self._rng.integers(2)], 7.0 * len(self._layers)
        path, away = self._enter(grip, height)
        to = bearing(TOWER_AZIMUTH, 0) * 90 - bearing(grip.azimuth, 0) * 120
        self._stage.move(path, to + np.array([0, 0, height]), 0.55)
        return path, away

    def _carry(self, held: Sequence[Solid], path: Path, held_at: Array) -> None:
        self._stage.show(self._resting, load=CarriedSolids(held, held_at, path))

    def _put(self, place: Place, falls: bool) -> None:
        solid = self._new_block(place)
        held_at = solid.centre + _outwards(solid, place) * 10
        path, away = self._enter(PINCHES[place[0] % 2], held_at[2])
        self._carry([solid], path, held_at)
        self._stage.move(path, held_at + np.array([0, 0, 12]), 0.4)
        self._stage.move(path, held_at, 0.3)
        self._blocks[place] = solid
        if falls:
            self._collapse(self._pick_stump(), path, away)
            return
        self._world.plate.strike(self._schedule.t, TOUCH)
        self._layers = shapes.with_slot(self._layers, place, "1")
        self._settle()
        self._stage.withdraw(path, away, 0.4)

    def _take(self, place: Place) -> None:
        solid = self._blocks.pop(place)
        outwards = _outwards(solid, place)
        held_at = solid.centre + outwards * 22
        path, away = self._reach(held_at, place[0])
        self._carry([solid], path, held_at)
        self._stage.move(path, held_at + outwards * 2 * solid.half[0], 0.6)
        self._world.plate.strike(self._schedule.t, TOUCH)
        self._layers = shapes.with_slot(self._layers, place, "0")
        self._world.record(layers=self._layers)
        self._stage.withdraw(path, away, 0.35)
        self._settle()

    def _knock(self, stump: int, behind_arm: bool = False) -> None:
        storey = int(self._rng.integers(stump, len(self._layers)))
        touched = self._slots[storey, 1][0]
        path, away = self._reach_across() if behind_arm else self._reach(touched, storey)
        self._collapse(stump, path, away, linger=1.2 if behind_arm else 0.25)

    def _fall(self, stump: int, azimuth: float) -> Trajectory:
        """Take all but the stump out of the tower, and return how those blocks fall."""
        falling = [solid for place, solid in self._blocks.items() if place[0] >= stump]
        self._blocks = {place: solid for place, solid in self._blocks.items() if place[0] < stump}
        return self._world.engine.fall(falling, self._resting, azimuth)

    def _collapse(self, stump: int, path: Path, away: Array, linger: float = 0.25) -> None:
        azimuth = math.degrees(math.atan2(-away[1], -away[0])) + self._rng.uniform(-70, 70)
        trajectory = self._fall(stump, azimuth)
        start, at_rest = (
            self._schedule.t,
            self._world.launch(self._stage, trajectory, self._resting),
        )
        drop = trajectory.first_drop() or 0
        fall = TrueFall(start + drop, start + (trajectory.first_impact() or drop))
        self._schedule.cue(partial(self._world.truth.falls.append, fall), drop)
        self._schedule.cue(partial(setattr, self._world.truth, "standing", False), drop)
        self._stage.move(path, path.points[-1], linger)
        self._stage.withdraw(path, away, 0.3)
        self._schedule.t = max(self._schedule.t, at_rest)
        self._loose, self._standing = self._loose + trajectory.landed, False
        self._settle()

    def _sweep_up(self) -> None:
        """Gather the loose blocks, highest first."""
        loose = sorted(self._loose, key=lambda solid: float(solid.centre[2]))
        path, away = self._reach(loose[-1].centre, self._rng.integers(2))
        for left in reversed(range(0, len(loose), CLEAR_BATCH)):
            self._stage.move(path, loose[left].centre - away * (0.15, 0.15, 0), 0.4)
            self._loose = loose[:left]
            self._stage.show(self._resting, draft=True)
            self._world.plate.strike(self._schedule.t, TOUCH * 4)
            self._stage.move(path, away * (0.4, 0.4, 1), 0.3)
        self._stage.withdraw(path, away, 0.3)

    def _lift_off(self) -> None:
        """Carry the top two or three storeys up and out of sight."""
        lowest = max(max(self._blocks)[0] - int(self._rng.integers(1, 3)), 0)
        lifted = [self._blocks.pop(place) for place in list(self._blocks) if place[0] >= lowest]
        held_at = self._slots[lowest, 1][0]
        path, away = self._reach(held_at, lowest)
        self._carry(lifted, path, held_at)
        self._world.record(standing=False)
        self._world.plate.strike(self._schedule.t, TOUCH * 2)
        self._stage.move(path, held_at + np.array([0, 0, 25]), 0.3)
        self._stage.withdraw(path, away, 0.5)
        self._stage.show(self._resting)

    def _build(self, layers: Layers, crooked: bool) -> None:
        if self._loose:
            self._sweep_up()
        while self._blocks:
            self._lift_off()
        self._schedule.spend(1)

        self._slots = self._lay_out(CROOKED if crooked else Stack())
        places = shapes.places(layers)
        path, away = self._reach(self._slots[0, 1][0], self._rng.integers(2))
        for first in range(0, len(places), STACK_BATCH):
            handful = {
                place: self._new_block(place) for place in places[first : first + STACK_BATCH]
            }
            top = handful[max(handful)].centre
            self._stage.move(path, top + away * (0.35, 0.35, 0), 0.25)
            self._stage.move(path, top, 0.25)
            self._blocks |= handful
            self._stage.show(self._resting, draft=True)
            self._world.plate.strike(self._schedule.t, TOUCH * 2)
        self._layers, self._standing = layers, True
        self._settle()
        self._stage.withdraw(path, away, 0.4)

    def _pick_stump(self) -> int:
        return min(int(self._rng.integers(3)), (len(self._layers) - 1) // 3)

    def _check_standing(self) -> None:
        if not self._standing:
            raise Impossible("The tower is down. Rebuild it first.")

    def _check_move(self, count: int, fall_after: int | None) -> None:
        self._check_standing()
        if count < 1:
            raise Impossible(f"A move takes at least one block, not {count}.")
        if fall_after is not None and not 0 <= fall_after < count:
            raise Impossible(f"It can fall after 0 to {count - 1} safe blocks, not {fall_after}.")


def _outwards(solid: Solid, place: Place) -> Array:
    """Return the unit vector along a block, towards the end that the camera sees."""
    lengthwise: Array = solid.turn[:, 0] * (-1 if place[0] % 2 else 1)
    return lengthwise
