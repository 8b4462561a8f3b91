"""Decides whether the tower has fallen since its picture was last taken."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from rig.vision.readings import TowerReading
from rig.vision.tower.reader import STUMP
from rig.watch.explain import Explain
from rig.watch.tower.accelerometer import Vibration
from rig.watch.tower.changes.changes import Changes
from rig.watch.tower.falls import FALL_S, FEWEST_LOST, FallScore, Signs, gather_signs, most_at_once

UNCOVERED_S = 0.25  # In poor light an arm is not found in every frame.
MOST_IN_A_STAGE = 0.6  # The share of a tower that a hand may hide or lift at once.
STREWN = 0.4  # The sign of debris from about two blocks, before cover is taken off.
LANDING_S = 0.7  # A question waits this long for the debris that would make the fall sure.


@dataclass(frozen=True)
class FallSensors:
    """What every search for a fall has besides the camera."""

    score: FallScore
    felt_since: Callable[[float], Vibration]
    explain: Explain


class FallFinder:
    def __init__(self, sensors: FallSensors, changes: Changes, interrupted: bool = False) -> None:
        self.interrupted = interrupted  # The camera was away for long enough to miss a fall.
        self._sensors, self._changes = sensors, changes
        self._peak = -math.inf  # The highest score so far.
        self._toppled_t = -math.inf  # When most of the tower was last seen to leave its place.
        self._hidden_t = -math.inf  # When the missing storeys last seemed to be behind an arm.
        self._strewn = False  # Whether the last reading was of a heap, with blocks lying around it.

    def suspects(self, t: float) -> bool:
        """Whether to call the reader, because its word could make the score high enough."""
        changes, score = self._changes, self._sensors.score
        if t - changes.nearby_t >= FALL_S or not changes.top_missing:
            return False
        signs = self._signs(0, t)
        if not signs.hidden and changes.displaced:
            self._toppled_t = t
        self._peak = max(self._peak, score(signs))
        return score(signs) >= (score.ask if self._has_toppled(t) else score.act)

    def verdict(self, reading: TowerReading, t: float) -> bool | None:
        """Return True for a fall, False for one that should be asked about, or else None."""
        changes, score = self._changes, self._sensors.score
        was_strewn, self._strewn = self._strewn, False
        if changes.reference.lost or changes.storeys_lost(reading) < FEWEST_LOST:
            return None
        signs = self._signs(reading.storeys or 0, t)
        scored = score(signs)
        self._sensors.explain(t, f"fall score {scored:.1f}, acting at {score.act:.1f}: {signs}")
        self._peak = max(self._peak, scored)
        # An arm that matches the table is not found as cover, so the reader has a say too.
        covered = reading.hands or t - self._hidden_t < UNCOVERED_S
        witnessed = signs.clatter or not (covered or self.interrupted)
        if witnessed and scored >= score.act:
            return True
        # An arm hides a tower where it stands. One that left its place first is not behind it.
        # Where an arm was in the earlier picture also passes for cover, so a plain heap counts too.
        # In poor light a hand can read as one, so it must lie still, or twice show strewn blocks.
        self._strewn = reading.heap and signs.debris > STREWN * (1 - signs.cover)
        heap = (was_strewn and self._strewn) or (reading.heap and t - changes.nearby_t >= LANDING_S)
        gone = reading.standing is False and (heap or self._has_toppled(t))
        return False if gone and not signs.quiet and self._peak >= score.ask else None

    def doubts(self, counted: TowerReading, t: float) -> bool:
        """Whether to ask about a fall, now that all is still and this is what stands."""
        changes = self._changes
        lost = changes.storeys_lost(counted)
        quiet = self._sensors.felt_since(changes.start).quiet
        unwatched = (self.interrupted or changes.reference.lost) and lost > STUMP and not quiet
        if doubted := unwatched or (lost >= FEWEST_LOST and self._peak >= self._sensors.score.ask):
            why = f"{lost} storeys are gone, and the fall score was {self._peak:.1f}"
            self._sensors.explain(t, why)
        return doubted

    def by_hand(self, counted: TowerReading) -> bool:
        """Whether nothing fell. A tower that is quite gone must also have gone in stages."""
        changes = self._changes
        gone_t = changes.seen_t[changes.missing]
        gradual = counted.standing or 0 < most_at_once(gone_t) <= len(gone_t) * MOST_IN_A_STAGE
        return bool(gradual and self._sensors.felt_since(changes.start).quiet)

    def hidden(self, t: float) -> bool:
        """Whether the storeys that are missing may only be behind something."""
        return bool(self._changes.missing.sum() >= FEWEST_LOST and self._signs(0, t).hidden)

    def _has_toppled(self, t: float) -> bool:
        return LANDING_S <= t - self._toppled_t < FALL_S

    def _signs(self, left: int, t: float) -> Signs:
        signs = gather_signs(self._changes, left, self._sensors.felt_since(t - FALL_S), t)
        self._hidden_t = t if signs.hidden else self._hidden_t
        return signs
