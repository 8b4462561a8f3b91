"""Measures level and wobble from the accelerometer under the tower, and detects knocks and falls.

A bumped table can hit harder than a fall, so size only separates both from small vibrations. They
differ in shape: a knock is one impact that dies away, and a fall is many impacts.
"""

import math
import statistics
from collections import deque
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from rig.devices.interfaces import TiltSamples

BEAT_S = 0.04  # Samples are judged in beats this long: about the time for which one blow rings.
LEARN_S = 1.0  # The plate's rest is the median of this long,
MEMORY_S = 20.0  # and its noise of this long.
FIRST_BEATS = 5  # These give a first estimate of both, so that an early fall is felt.
RELEARN_BEATS = 12  # Both are worked out again this often.
TRACE_S = 10.0  # The length of the wobble that screens show.
FINEST_G = 0.002  # No sensor is taken to be quieter, however few values its last bit takes.
TREMOR, SHOCK = 3.0, 12.0  # In multiples of the resting table's own noise.
SHARP_S = 0.005  # Blows are sought in changes over this long, to which a rocking table adds little.
LOUD, AUDIBLE = 0.25, 0.12  # Within 12 dB and 18 dB of the episode's sharpest beat.
DULL, BRIGHT = 0.4, 2.0  # Sharpness over size: a rocking table has less, and landing blocks more.
BRIEF_HAIL_S, LONG_HAIL_S = 4.5 * BEAT_S, 7.5 * BEAT_S  # For which a fall stays loud.
FRESH_BLOW, HAIL_BLOWS = 1.3, 3  # The rise in sharpness that is a blow, and the fewest in a fall.
QUIET_S, LONGEST_S = 0.3, 3.0  # An episode ends after this much quiet, or at this age.
SILENT_S = 1.0  # A longer gap in the samples means that the sensor was away.


class Vibration(IntEnum):
    NO_SENSOR = 0
    NOTHING = 1
    TREMOR = 2
    SHOCK = 3
    CLATTER = 4

    @property
    def quiet(self) -> bool:
        """Whether the plate works, and felt no impact."""
        return self in (Vibration.NOTHING, Vibration.TREMOR)


@dataclass(frozen=True)
class Jolt:
    """A knock, reported once it is over, or a fall's clatter, reported once it is recognised."""

    t: float
    clatter: bool


@dataclass
class Episode:
    start: float
    last: float
    peak: float = 0.0
    sharpness: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)  # A beat is longer if samples were lost.
    clatter: bool = False

    def looks_like_collapse(self) -> bool:
        """A short tower lands all but at once, so a hard episode need only fail to die away."""
        beats, seconds = np.array([0.0, *self.sharpness]), np.array(self.seconds)
        if self.peak < SHOCK or beats.max() < DULL * self.peak:
            return False
        hard_wood = self.peak >= 4 * SHOCK and beats.max() >= BRIGHT * self.peak
        if hard_wood and seconds[beats[1:] >= AUDIBLE * beats.max()].sum() >= BRIEF_HAIL_S:
            return True
        loud = beats[1:] >= LOUD * beats.max()
        loud_s, rises = seconds[loud].sum(), (beats[1:] / beats[:-1].clip(1))[loud]
        if self.peak >= 2 * SHOCK and loud_s >= BRIEF_HAIL_S and (rises[2:] >= 1).any():
            return True
        return bool(loud_s >= LONG_HAIL_S and (rises > FRESH_BLOW).sum() >= HAIL_BLOWS)


class Accelerometer:
    def __init__(self) -> None:
        self._pending_t: list[float] = []
        self._pending_g: NDArray[np.float64] = np.zeros((0, 3))
        self._spreads: deque[float] = deque(maxlen=round(MEMORY_S / BEAT_S))
        self._means: deque[NDArray[np.float64]] = deque(maxlen=round(LEARN_S / BEAT_S))
        self._trace: deque[float] = deque(maxlen=round(TRACE_S / BEAT_S))
        self._noise = math.inf
        self._rest: NDArray[np.float64] | None = None
        self._first_rest: NDArray[np.float64] | None = None
        self._episode: Episode | None = None
        self._felt_t = dict.fromkeys(Vibration, -math.inf)
        self._deaf_t = -math.inf
        self._beats = 0
        self._previous = self._pending_t, self._pending_g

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

    def felt(self, since: float, t: float) -> Vibration:
        """The most that happened between the two times. Calm counts only if it heard it all."""
        if t - self._felt_t[Vibration.NOTHING] > SILENT_S:
            return Vibration.NO_SENSOR
        most = max(
            (kind for kind in Vibration if self._felt_t[kind] >= since), default=Vibration.NOTHING
        )
        return most if most >= Vibration.SHOCK or self._deaf_t <= since else Vibration.NO_SENSOR

    def feel(self, samples: TiltSamples) -> list[Jolt]:
        # A sensor that has lost power reads zero on every axis.
        usable = np.isfinite(samples.g).all(axis=1) & samples.g.any(axis=1)
        times = self._pending_t + samples.t[usable].tolist()
        g = np.concatenate([self._pending_g, samples.g[usable]])
        jolts, first = [], 0
        for last in range(max(len(self._pending_t), 1), len(times)):
            seconds = times[last] - times[first]
            if abs(times[last] - times[last - 1]) > SILENT_S:
                self._relearn()
                first = last
            elif seconds >= BEAT_S - 1e-6 and last - first > 1:
                jolts += self._beat(times[first : last + 1], g[first:last])
                first = last
        self._pending_t, self._pending_g = times[first:], g[first:]
        return jolts

    def _relearn(self) -> None:
        """After a break the sensor may lie at another angle, and that step is no blow."""
        self._episode = self._rest = None
        self._means.clear()

    def _beat(self, times: list[float], g: NDArray[np.float64]) -> list[Jolt]:
        """`times` has one more than `g`: the first of the next beat."""
        t = times[-1]
        mean = g.sum(axis=0) / len(g)
        previous, self._previous = self._previous, (times[:-1], g)
        self._means.append(mean)
        self._spreads.append(_rms(g - mean) * math.sqrt(len(g) / (len(g) - 1)))
        self._beats += 1
        learnt = len(self._means) == self._means.maxlen
        due = learnt and (self._first_rest is None or self._beats % RELEARN_BEATS == 0)
        if due or len(self._means) == FIRST_BEATS:
            # Medians, so that whatever happens while it learns is not taken for rest.
            self._noise = max(FINEST_G, statistics.median(self._spreads))
            self._rest = np.median(self._means, axis=0)
            if learnt and self._first_rest is None:
                self._first_rest = self._rest
        if self._rest is None:
            self._deaf_t = t
            return []
        self._trace.append(_rms(g - self._rest))
        self._felt_t[Vibration.NOTHING] = t
        # Against the last few beats, so that a plate left at a new angle is soon quiet again.
        size = _rms(g - (mean + self._means[-2] + self._means[-3]) / 3) / self._noise
        if size < TREMOR and self._episode is None:
            return []
        jerks = _jerks(np.array(previous[0] + times[:-1]), np.vstack([previous[1], g]))[-len(g) :]
        return self._judge(t, t - times[0], size, _rms(jerks) / self._noise)

    def _judge(self, t: float, seconds: float, size: float, sharpness: float) -> list[Jolt]:
        if size >= SHOCK:
            self._felt_t[Vibration.SHOCK] = t
        if size >= TREMOR:
            self._felt_t[Vibration.TREMOR] = t
            self._episode = self._episode or Episode(t, t)
            self._episode.last = t
        if (episode := self._episode) is None:
            return []
        episode.sharpness.append(sharpness)
        episode.seconds.append(seconds)
        episode.peak = max(episode.peak, size)
        jolts = []
        if not episode.clatter and episode.looks_like_collapse():
            episode.clatter = True
            jolts.append(Jolt(t, clatter=True))
        if jolts or (episode.clatter and size >= SHOCK):
            self._felt_t[Vibration.CLATTER] = t
        if t - episode.last >= QUIET_S or t - episode.start >= LONGEST_S:
            self._episode = None
            if episode.peak >= SHOCK and not episode.clatter:
                jolts.append(Jolt(t, clatter=False))
        return jolts


def _jerks(t: NDArray[np.float64], g: NDArray[np.float64]) -> NDArray[np.float64]:
    """Second differences, less those across lost samples, where any slow sway shows as a step."""
    period = max(float(np.median(np.diff(t))), 1e-4)
    step = max(1, min(round(SHARP_S / period), (len(g) - 1) // 2))
    unbroken = t[2 * step :] - t[: -2 * step] < 3.5 * step * period
    return np.asarray((g[2 * step :] - 2 * g[step:-step] + g[: -2 * step])[unbroken])


def _rms(vectors: NDArray[np.float64]) -> float:
    return math.sqrt(np.vdot(vectors, vectors) / max(len(vectors), 1))
