"""Feeds recordings to the live watchers, in time order."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from rig.devices.interfaces import Frame, TiltSamples
from rig.watch.events import TableEvent
from rig.watch.tower.watcher import TowerWatcher

if TYPE_CHECKING:
    from rig.watch.tray.watcher import TrayWatcher

# A time in seconds, and the call to make to a watcher then.
TimedCall: TypeAlias = tuple[float, Callable[[], Iterable[TableEvent]]]

BATCH_S = 0.02  # The tilt link hands samples over about this often.


def frame_calls(
    watcher: "TowerWatcher | TrayWatcher", frames: Iterable[Frame]
) -> Iterator[TimedCall]:
    for frame in frames:
        yield frame.t, partial(watcher.see, frame.picture, frame.t, frame.fresh)


def tilt_calls(watcher: TowerWatcher, samples: TiltSamples) -> Iterator[TimedCall]:
    """Yield batches of samples, each timed at its last sample so that none arrives early."""
    starts = np.flatnonzero(np.diff(samples.t // BATCH_S)) + 1
    for t, g in zip(np.split(samples.t, starts), np.split(samples.g, starts), strict=True):
        if len(t):
            yield float(t[-1]), partial(watcher.feel, TiltSamples(t, g))


def play(*recordings: Iterable[TimedCall]) -> Iterator[TableEvent]:
    for _, call in heapq.merge(*recordings, key=lambda call: call[0]):
        yield from call()
