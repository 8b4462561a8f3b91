"""Chooses the storeys at which a block may have been pulled, and looks closely at those."""

from typing import NamedTuple

import numpy as np

from rig.picture import Array, Picture
from rig.vision.readings import TowerReading
from rig.vision.tower.close_up import look_closely
from rig.vision.tower.structure import MOST_STOREYS
from rig.watch.tower.reading.belief import slot_odds
from rig.watch.tower.reading.move_score import CLOSE_SIGNS

MOST_LOOKS = 3
# A storey gets no look if its change is under this, or under this share of another's.
LEAST_CHANGE, LEAST_SHARE = 0.3, 0.3
PLAIN_GAP, PLAIN_BLOCK = -8.0, 6.0  # Beyond these odds, the reader needs no help with a slot.


class Sight(NamedTuple):
    picture: Picture
    reading: TowerReading
    shift: Array  # How far the camera has moved the picture since.


def no_close_look() -> Array:
    return np.zeros((MOST_STOREYS, 3, len(CLOSE_SIGNS)))


def close_look(before: Sight, picture: Picture, reading: TowerReading, changed: Array) -> Array:
    """Return each slot's `CLOSE_SIGNS`, which are 0 at the storeys that were passed over."""
    signs, earlier = no_close_look(), before.reading
    if reading.hands or reading.place is None or reading.ends is None or earlier.odds is None:
        return signs
    was, now = slot_odds(earlier).filled, slot_odds(reading).filled
    in_doubt = (was > PLAIN_GAP / 2) & (now > PLAIN_GAP) & (now < PLAIN_BLOCK)
    storeys = min(earlier.storeys or 0, reading.storeys or 0, MOST_STOREYS - 2)
    worth = (in_doubt * changed * (1 + (was - now).clip(0)))[:storeys].max(1)
    for storey in np.argsort(-worth)[:MOST_LOOKS]:
        if worth[storey] >= max(LEAST_CHANGE, LEAST_SHARE * worth.max()):
            flush, gap = look_closely(picture, reading.ends, storey, before.picture, before.shift)
            signs[storey] = np.column_stack([flush, 1 - flush, (1 - flush) * gap])
    return signs
