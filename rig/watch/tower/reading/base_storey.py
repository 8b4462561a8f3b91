"""Keeps a tower's storeys numbered as they were when the reader loses the lowest.

Seen from above, a lone block at the base can be hidden by the storey that rests on it.
"""

from dataclasses import replace

import numpy as np

from rig.vision.readings import TowerReading


def with_lost_base(reading: TowerReading, earlier: TowerReading) -> TowerReading:
    """Return the reading with an unread storey below it, if it begins at the earlier's second."""
    ends, odds, outline = reading.ends, reading.odds, reading.outline
    if ends is None or odds is None or earlier.ends is None or not (outline and earlier.outline):
        return reading
    storey = np.linalg.norm(earlier.ends[2] - earlier.ends[0], axis=1).mean() / 2
    if np.linalg.norm(ends[:3] - earlier.ends[1:4], axis=2).mean() > storey / 2:
        return reading
    return replace(
        reading,
        storeys=(reading.storeys or 0) + 1,
        outline=(*outline[:3], earlier.outline[3]),
        odds=np.concatenate([np.zeros_like(odds[:1]), odds[:-1]]),
        pushed=None if reading.pushed is None else np.roll(reading.pushed, 1, 0),
        ends=np.concatenate([earlier.ends[:1], ends[:-1]]),
    )
