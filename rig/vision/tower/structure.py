"""Fits a tower's structure to what the reader saw in each row of a strip.

A tower is an unbroken run of storeys, each about as tall as the reader expects, crosswise to its
neighbours, and holding up what is above it. Scores are on the scale of log odds.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rig.picture import Array
from rig.vision.tower.network_io import LOG_GAIN, ROW_STRIDE, STRIP_PITCH, Row

MOST_STOREYS = 40
HEIGHTS = np.arange(5, 19)  # The possible heights of a storey, in a strip's pixels.
# For each height, and each row above a joint: how far up the storey that row is, from 0 to 1.
_UP = (np.arange(HEIGHTS[-1])[::-1] + 0.5) / HEIGHTS[:, None]
WITHIN = (_UP < 1).astype(float)
TURNS = WITHIN * np.exp(2j * np.pi * (_UP - 0.5))  # Multiplies the right `Row.PHASE` to 1.
MOST_EVIDENCE = 7.0  # Limit on one row's logit.
PHASE_WEIGHT = 5.0
HEADING_WEIGHT = 2.0
PITCH_SPREAD = 0.13  # Standard deviation of the logarithm of a storey's height.
SAME_WAY_COST = 5.0  # For a storey parallel to its neighbour: against the rules, but it happens.
PATTERNS = np.array([[int(mark) for mark in f"{number:03b}"] for number in range(1, 8)])
LOPSIDED_COST = 3.0  # For a lone side block below the top, which only a counterweight keeps up.
LOPSIDED = (PATTERNS.sum(1) == 1) & (PATTERNS[:, 1] == 0)


@dataclass(frozen=True, eq=False)
class Structure:
    """A fitted run of storeys, listed from the top down like the strip's rows."""

    joints: Array  # The strip's rows above, between and below the storeys.
    ways: Array  # 0 or 1 for each storey: neighbours that lie crosswise differ.
    scores: Array  # The best fit's score with no storeys, with one, and so on.

    @property
    def storeys(self) -> int:
        return len(self.ways)

    @property
    def margin(self) -> float:
        """By how much this number of storeys beats every other."""
        return float(self.scores.max() - np.delete(self.scores, self.storeys).max())

    @property
    def crosswise(self) -> bool:
        return bool(np.all(self.ways[1:] != self.ways[:-1]))

    def per_storey(self, rows: Array) -> Array:
        """The reader's channels averaged over each storey, with most weight on its middle."""
        y = np.arange(len(rows)) * ROW_STRIDE + ROW_STRIDE / 2
        through = (y - self.joints[:-1, None]) / np.diff(self.joints)[:, None]
        weights = np.sin(np.pi * through.clip(0, 1)) ** 2
        return np.asarray(weights @ rows / weights.sum(1, keepdims=True))


def fit_structure(rows: Array) -> Structure:
    """The best run of storeys, by dynamic programming over (count, way, last joint)."""
    gains = _storey_scores(rows)
    joints = gains.shape[2]
    starts = np.maximum(np.arange(joints) - HEIGHTS[:, None], 0)
    totals = [np.zeros((2, joints), np.float32)]
    padded = np.zeros((2, HEIGHTS[-1] + joints), np.float32)
    # A view of `padded` at `starts`, which is much quicker than indexing it.
    before = sliding_window_view(padded, joints, 1)[:, len(HEIGHTS) - 1 :: -1]
    for _ in range(min(MOST_STOREYS, joints // HEIGHTS[0])):
        padded[:, HEIGHTS[-1] :] = np.maximum(totals[-1][::-1], totals[-1] - SAME_WAY_COST)
        totals.append((before + gains).max(1))
    scores = np.array([total.max() for total in totals])

    count = int(scores.argmax())
    way, joint = map(int, np.unravel_index(totals[count].argmax(), (2, joints)))
    path, ways = [joint], []
    for total in reversed(totals[:count]):
        options = total[:, starts[:, joint]] + gains[way, :, joint]
        options[way] -= SAME_WAY_COST
        ways.append(way)
        way, height = map(int, np.unravel_index(options.argmax(), options.shape))
        joint -= HEIGHTS[height]
        path.append(joint)
    return Structure(np.array(path[::-1]), np.array(ways[::-1]), scores)


def fit_slots(logits: Array) -> tuple[Array, Array]:
    """Return the likeliest slots and their margins, from three logits a storey, top first."""
    scores = logits @ PATTERNS.T
    scores[1:] -= LOPSIDED_COST * LOPSIDED
    filled, empty = (
        np.where(mark == PATTERNS, scores[..., None], -np.inf).max(1) for mark in (1, 0)
    )
    return PATTERNS[scores.argmax(1)], np.abs(filled - empty)


def _storey_scores(rows: Array) -> Array:
    """The score of a storey of each way and each height that ends at each joint."""
    pixels = np.arange(len(rows) * ROW_STRIDE)
    centres = np.arange(len(rows)) * ROW_STRIDE + (ROW_STRIDE - 1) / 2

    def spread(channel: Array) -> Array:
        return np.asarray(np.interp(pixels, centres, channel))

    inside = spread(rows[:, Row.INSIDE]).clip(-MOST_EVIDENCE, MOST_EVIDENCE)
    phase = spread(rows[:, Row.PHASE] + 1j * rows[:, Row.PHASE + 1])
    heading = spread(rows[:, Row.HEADING] + 1j * rows[:, Row.HEADING + 1])
    pitch = spread(rows[:, Row.PITCH]) / LOG_GAIN + np.log(STRIP_PITCH)
    # Crosswise storeys have opposite headings, so the squares agree on the line they lie along.
    line = np.sqrt((heading**2) @ (inside > 0) + 1e-9)
    way = (heading * np.conj(line)).real / abs(line)
    agreeing = inside - PHASE_WEIGHT * np.abs(phase) - HEADING_WEIGHT * np.abs(way)

    def summed(signal: Array, weights: Array = WITHIN) -> Array:
        above = sliding_window_view(np.pad(signal, (HEIGHTS[-1], 0)), HEIGHTS[-1])
        return np.asarray(weights @ np.ascontiguousarray(above.T))

    total = summed(agreeing) + PHASE_WEIGHT * summed(phase, TURNS).real
    facing = HEADING_WEIGHT * summed(way)
    expected = summed(pitch) / HEIGHTS[:, None]
    strain = ((np.log(HEIGHTS)[:, None] - expected) / PITCH_SPREAD) ** 2 / 2
    scores = np.array([total + facing, total - facing]) / np.exp(expected) - strain
    fits = np.arange(len(pixels) + 1) >= HEIGHTS[:, None]
    return np.where(fits, scores, -np.inf).astype(np.float32)
