"""A simulated table with a tower watcher on it, and a reader that knows the right answers."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np

from rig.devices.tilt import TiltLink
from rig.sim.table import SimTable
from rig.vision.readings import TowerReading
from rig.vision.tower.structure import MOST_STOREYS
from rig.watch.events import Collapse, Hands, TowerSeen
from rig.watch.tower.reading.move_score import far_slots
from rig.watch.tower.reading.towers import slots_of
from rig.watch.tower.watcher import TowerWatcher

STOREY_MM, STUMP = 14.8, 3


class WatchedTable:
    """`lens` may alter each picture, and `read` replaces the all-knowing reader."""

    def __init__(self, seed=1, *, camera=True, tilt=False, fps=8, read=None, lens=None, **table):
        self.table = SimTable(seed, **table)
        self.stage = self.table.tower_camera.stage
        self.events, self.reads = [], 0
        self.camera, self.fps, self.lens = camera, fps, lens
        self.read = read or self.true_reading
        self.watcher = TowerWatcher(self.table.tower_box, self._counted, explain=print)
        self._link = TiltLink(self.table.tilt.open, lambda: self.table.now) if tilt else None
        self.wait(2 if tilt else 0.7)

    def __getattr__(self, action):
        """Do one of the simulated table's actions, and watch until all is still again."""

        def watched(*args, **kwargs):
            getattr(self.table, action)(*args, **kwargs)
            return self.play_out()

        return watched

    @property
    def outline(self):
        return tuple(map(round, self.true_reading(None, None).outline))

    @property
    def tower_mask(self):
        """The pixels that show a block at rest."""
        return self.table.tower_camera._renderer._nearness > 0

    def pull_near_block(self):
        """Pull a block at the near corner, which opens the side of its storey."""
        layers, far = self.table.truth.layers, far_slots(self.true_reading(None, None).ends)
        storey = layers.index("111", 2)
        with patch(
            "rig.sim.shapes.choose_pulls", return_value=[(storey, 2 - far[storey].argmax())]
        ):
            self.table.pull()

    def play_out(self, then=1.0):
        first = len(self.events)
        while self.table.busy:
            self.step()
        self.wait(then)
        return self.events[first:]

    def wait(self, seconds):
        first = len(self.events)
        for _ in range(round(seconds * self.fps)):
            self.step()
        return self.events[first:]

    def step(self):
        table = self.table
        table.advance(1 / self.fps)
        if self._link and (samples := self._link.read()):
            self.events += self.watcher.feel(samples)
        picture = table.tower_camera.picture() if self.camera else None
        if picture is None:
            self.events += self.watcher.tick(table.now)
        else:
            picture = self.lens(picture, table.now) if self.lens else picture
            self.events.extend(self.watcher.see(picture, table.now))

    def true_reading(self, picture, box):
        state, truth = self.stage.state, self.table.truth
        stacked = [
            solid
            for solid in state.resting
            if np.abs(solid.centre[:2]).max() < 38 and abs(solid.turn[2, 2]) > 0.9999
        ]
        levels = [round(solid.centre[2] / STOREY_MM - 0.5) for solid in stacked]
        storeys = next(level for level in range(99) if level not in levels)
        clear = not (state.hand or state.motion)
        if storeys <= STUMP:
            wrecked = len(state.resting) > len(stacked)
            return TowerReading(standing=False, heap=clear and wrecked, hands=bool(state.hand))
        stacked = [solid for solid, level in zip(stacked, levels, strict=True) if level < storeys]
        corners = state.camera_scene.camera.project(np.concatenate([s.corners for s in stacked]))
        corners += self.table.tower_camera._aim[:2]
        layers = truth.layers[:storeys] if truth.standing or truth.falls else None
        outline = (*corners.min(0), *corners.max(0))
        reading = TowerReading(True, storeys, len(stacked), layers, clear, clear, outline)
        if not layers:
            return replace(reading, hands=bool(state.hand))
        odds, ends = np.where(slots_of(layers), 8.0, -8.0), self._ends(stacked)
        return replace(reading, odds=odds, ends=ends, clear=clear, hands=bool(state.hand))

    def _ends(self, stacked):
        """Where the camera sees the end of each slot, from left to right."""
        camera, lowest = (
            self.stage.state.camera_scene.camera,
            min(stacked, key=lambda s: s.centre[2]),
        )
        ends = []
        for storey in range(MOST_STOREYS):
            along, across = np.roll(lowest.turn.T[:2], storey, 0)
            middle = along * 37.5 * np.sign(along @ camera.position)
            middle[2] = (storey + 0.5) * STOREY_MM
            points = camera.project(middle + np.outer([-25, 0, 25], across))
            ends.append(points[np.argsort(points[:, 0])])
        return np.array(ends) + self.table.tower_camera._aim[:2]

    def _counted(self, picture, box, place):
        """Only the real reader gives its readings a place, and so only it is handed one."""
        self.reads += 1
        reading = self.read(picture, box, place) if place else self.read(picture, box)
        if reading.odds is None or reading.pushed is not None:
            return reading
        # To the real reader too, the more a slot looks like a gap, the more like a pushed block.
        return replace(reading, pushed=np.interp(reading.odds, (-4, 8), (1, -6)))


def story(events):
    """The events in a few words each, leaving out bumps and replays."""
    words = []
    for event in events:
        match event:
            case Hands():
                words.append("hands" if event.present else "away")
            case TowerSeen():
                words.append(f"{event.blocks}/{event.storeys}" if event.standing else "down")
            case Collapse():
                words.append("fall" if event.sure else "fall?")
    return words


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def with_odds(table, storey, odds):
    """A reader that gives one storey's slots other odds."""

    def read(picture, box):
        reading = table.true_reading(picture, box)
        changed = reading.odds.copy()
        changed[storey] = odds
        return replace(reading, odds=changed, sure=False)

    return read
