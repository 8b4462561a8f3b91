"""Follows dice backwards from where they lie, to tell a knocked die from the one that hit it.

Places are complex numbers, in die widths. Costs are minus the logarithm of how likely something is,
and were compared on the simulator's physics throws.
"""

import math
from collections.abc import Iterable, Sequence

import lap
import numpy as np

from rig.picture import Array
from rig.vision.readings import Die
from rig.watch.frames import SHORTEST_STEP_S

SPEED = 0.38  # The cost of each die width a second at which a die moves, or changes its course.
FARTHEST = 12  # Die widths of both in one frame. A sighting that needs more is of something else.
DOUBT = 2  # The die widths that a sighting costs for each unit of log odds against it.
PASSING = 4  # The cost of two dice going right through each other, as one can only fly over.


def detours(
    starts: Sequence[Die], ends: Sequence[Die], frames: Iterable[tuple[Sequence[Die], float]]
) -> Array:
    """Return the extra cost of each start, by row, having led to each end, by column.

    A frame is what was sighted in it and the seconds until the next. The frames run from the newest
    back to one in which dice still lay at all the `starts`.
    """

    def places_of(dice: Sequence[Die]) -> Array:
        return np.array([complex(die.x, die.y) / ends[0].width for die in dice])

    count, places = len(ends), places_of(ends)
    steps, weights, unseen = np.zeros_like(places), np.zeros(count), 0.0
    # The extra cost if the die at each end, by row, was the one at each of the places, by column.
    swaps = np.where(np.eye(count), 0, np.inf)
    for sighted, gap_s in frames:
        # A die that is not sighted is guessed to have kept its course, and a guess counts for half.
        expected, weight = places + steps, SPEED / max(gap_s, SHORTEST_STEP_S)
        options = np.append(places_of(sighted), expected)
        shares = np.repeat([1, 0.5], [len(sighted), count])
        ways = shares * (abs(places[:, None] - options) + abs(expected[:, None] - options))
        doubts = [DOUBT * math.log(1 / die.confidence - 1) for die in sighted]
        chosen = lap.lapjv(ways + np.append(doubts, [FARTHEST] * count), extend_cost=True)[1]
        after, before = (np.subtract.outer(p, p) for p in (places, options[chosen]))
        passing = PASSING * (_overlap(-before, after) - _overlap(before, after))
        swaps = _chained(swaps, weight * _regrets(ways[:, chosen]) + passing)
        places, steps, weights = options[chosen], options[chosen] - places, weight * shares[chosen]
        unseen += np.mean(chosen >= len(sighted))
    costs = _chained(swaps, weights[:, None] * abs(places[:, None] - places_of(starts)))
    # A die that was hidden or smeared may have gone anywhere.
    return np.asarray((costs - costs.min(0)).T / (1 + unseen))


def _overlap(before: Array, after: Array) -> Array:
    """Return how far two dice overlap, at most, as the gap from one to the other changes evenly."""
    change = after - before
    nearest = np.clip(-(before * change.conj()).real / (abs(change) ** 2 + 1e-9), 0, 1)
    return np.asarray(np.maximum(1 - abs(before + nearest * change), 0))


def _regrets(costs: Array) -> Array:
    """Return what each pair adds to the cheapest assignment, which must be the diagonal."""
    moves = chains = costs - costs.diagonal()
    # The die whose place was taken takes another's, and so on until one takes the empty place.
    for via in range(len(costs)):
        chains = np.minimum(chains, chains[:, via, None] + chains[via])
    return np.asarray(moves + chains.T)


def _chained(first: Array, second: Array) -> Array:
    """Return the cheapest way from each row of the first to each column of the second."""
    return np.asarray((first[:, :, None] + second).min(1))
