"""What the accelerometer under the tower feels: level, wobble, knocks and the clatter of a fall.

A bumped table can hit harder than a fall, so size only separates both from small sounds. What
tells them apart is shape: a knock is one blow that dies away, and a fall is a hail of blows.
"""

import math
from collections import deque
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from rig.devices.signals import TiltSamples

BEAT_S = 0.04
"""Samples are judged in beats this long: about the time for which one blow rings."""
LEARN_S, MEMORY_S, TRACE_S = 1.0, 20.0, 10.0
FINEST_G = 0.002
"""No sensor is taken to be quieter than this, however few values its last bit takes."""
TREMOR, SHOCK = 3.0, 12.0
"""In multiples of the resting table's own noise."""
SHARP_S = 0.005
"""Blows are sought in changes over this long, to which a rocking table adds little."""
LOUD = 0.25
"""Within 12 dB of the episode's sharpest beat."""
BRIEF_HAIL_BEATS, LONG_HAIL_BEATS = 5, 8
FRESH_BLOW, HAIL_BLOWS = 1.3, 3
QUIET_S, LONGEST_S = 0.3, 3.0
SILENT_S = 1.0


class Felt(IntEnum):
    NO_SENSOR = 0
    NOTHING = 1
    TREMOR = 2
    SHOCK = 3
    CLATTER = 4


@dataclass(frozen=True)
class Jolt:
    """A knock once it is over, or a clatter as soon as it is known for one."""

    t: float
    clatter: bool


@dataclass
class Episode:
    start: float
    last: float
    peak: float = 0.0
    sharpness: list[float] = field(default_factory=list)
    clatter: bool = False

    def is_hail(self) -> bool:
        """A short tower lands all but at once, so a hard episode need only fail to die away."""
        beats = np.array([0.0, *self.sharpness])
        loud = beats[1:] >= LOUD * beats.max()
        rises = (beats[1:] / beats[:-1].clip(1))[loud]
        if self.peak >= 2 * SHOCK and len(rises) >= BRIEF_HAIL_BEATS and rises[2:].max() >= 1:
            return True
        lasting = len(rises) >= LONG_HAIL_BEATS and (rises > FRESH_BLOW).sum() >= HAIL_BLOWS
        return bool(self.peak >= SHOCK and lasting)


class Plate:
    def __init__(self) -> None:
        self._pending: list[tuple[float, NDArray[np.float64]]] = []
        self._spreads: deque[float] = deque(maxlen=round(MEMORY_S / BEAT_S))
        self._means: deque[NDArray[np.float64]] = deque(maxlen=round(LEARN_S / BEAT_S))
        self._trace: deque[float] = deque(maxlen=round(TRACE_S / BEAT_S))
        self._noise = math.inf
        self._rest: NDArray[np.float64] | None = None
        self._first_rest: NDArray[np.float64] | None = None
        self._episode: Episode | None = None
        self._felt_t = dict.fromkeys(Felt, -math.inf)
        self._beats = 0
        self._previous = np.zeros((0, 3))

    @property
    def level(self) -> float | None:
        """Degrees by which the plate has tipped since it first lay at rest."""
        if self._rest is None or self._first_rest is None:
            return None
        across = np.linalg.norm(np.cross(self._rest, self._first_rest))
        return math.degrees(math.atan2(across, self._rest @ self._first_rest))

    @property
    def wobble(self) -> tuple[float, ...]:
        return tuple(self._trace)

    def felt(self, since: float, t: float) -> Felt:
        """The most that happened between the two times."""
        if t - self._felt_t[Felt.NOTHING] > SILENT_S:
            return Felt.NO_SENSOR
        return max((kind for kind in Felt if self._felt_t[kind] >= since), default=Felt.NOTHING)

    def feel(self, samples: TiltSamples) -> list[Jolt]:
        jolts = []
        # A sensor that has lost power reads zero on every axis.
        usable = np.isfinite(samples.g).all(axis=1) & samples.g.any(axis=1)
        for t, g in zip(samples.t[usable].tolist(), samples.g[usable], strict=True):
            if self._pending and abs(t - self._pending[-1][0]) > SILENT_S:
                self._relearn()
            self._pending.append((t, g))
            if t - self._pending[0][0] >= BEAT_S - 1e-6 and len(self._pending) > 2:
                *beat, latest = self._pending
                self._pending = [latest]
                jolts += self._beat(t, np.array([sample for _, sample in beat]))
        return jolts

    def _relearn(self) -> None:
        """After a break the sensor may lie at another angle, and that step is no blow."""
        self._pending, self._episode, self._rest = [], None, None
        self._means.clear()

    def _beat(self, t: float, g: NDArray[np.float64]) -> list[Jolt]:
        mean = g.mean(axis=0)
        run, self._previous = np.concatenate([self._previous, g]), g
        self._means.append(mean)
        self._spreads.append(math.sqrt(((g - mean) ** 2).sum() / (len(g) - 1)))
        self._beats += 1
        if len(self._means) == self._means.maxlen and (self._rest is None or self._beats % 5 == 0):
            # Medians, so that whatever happens while it learns is not taken for rest.
            self._noise = max(FINEST_G, float(np.median(self._spreads)))
            self._rest = np.median(self._means, axis=0)
            if self._first_rest is None:
                self._first_rest = self._rest
        if self._rest is None:
            return []
        self._trace.append(_rms(g - self._rest))
        # Against the last few beats, so that a plate left at a new angle is soon quiet again.
        recent = np.mean([self._means[-back] for back in (1, 2, 3)], axis=0)
        step = max(1, round(SHARP_S * len(g) / BEAT_S))
        jerks = (run[2 * step :] - 2 * run[step:-step] + run[: -2 * step])[-len(g) :]
        return self._judge(t, _rms(g - recent) / self._noise, _rms(jerks) / self._noise)

    def _judge(self, t: float, size: float, sharpness: float) -> list[Jolt]:
        self._felt_t[Felt.NOTHING] = t
        if size >= SHOCK:
            self._felt_t[Felt.SHOCK] = t
        if size >= TREMOR:
            self._felt_t[Felt.TREMOR] = t
            self._episode = self._episode or Episode(t, t)
            self._episode.last = t
        if (episode := self._episode) is None:
            return []
        episode.sharpness.append(sharpness)
        episode.peak = max(episode.peak, size)
        jolts = []
        if not episode.clatter and episode.is_hail():
            episode.clatter = True
            self._felt_t[Felt.CLATTER] = t
            jolts.append(Jolt(t, clatter=True))
        if episode.clatter and size >= SHOCK:
            self._felt_t[Felt.CLATTER] = t
        if t - episode.last >= QUIET_S or t - episode.start >= LONGEST_S:
            self._episode = None
            if episode.peak >= SHOCK and not episode.clatter:
                jolts.append(Jolt(t, clatter=False))
        return jolts


def _rms(vectors: NDArray[np.float64]) -> float:
    return math.sqrt((vectors**2).sum() / len(vectors))
