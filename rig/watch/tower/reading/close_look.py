"""Chooses the storeys at which a block may have been pulled, and looks closely at those."""

from typing import NamedTuple

import numpy as np

from rig.picture import Array, Picture
from rig.vision.network import softmax
from rig.vision.readings import TowerReading
from rig.vision.tower.close_up import SlotState, slot_states, storey_frame
from rig.vision.tower.structure import MOST_STOREYS
from rig.watch.tower.reading.belief import slot_odds
from rig.watch.tower.reading.move_score import CLOSE_SIGNS

MOST_LOOKS = 3
# A storey is not worth a look if it has changed by less than this, or this share of another's change.
LEAST_CHANGE, LEAST_SHARE = 0.04, 0.3
MOST_ODDS = 6.0


class Sight(NamedTuple):
    picture: Picture
    reading: TowerReading
    shift: Array  # How far the camera has moved the picture since.


def no_close_look() -> Array:
    return np.zeros((MOST_STOREYS, 3, len(CLOSE_SIGNS)))


def close_look(before: Sight, picture: Picture, reading: TowerReading, changed: Array) -> Array:
    """Return each slot's `CLOSE_SIGNS`, which are 0 at the storeys that were passed over."""
    signs, earlier = no_close_look(), before.reading
    # Only a clear view has a place.
    if reading.place is None or reading.ends is None or earlier.odds is None:
        return signs
    swing = (slot_odds(earlier).filled - slot_odds(reading).filled).clip(0)
    storeys = min(earlier.storeys or 0, reading.storeys or 0, MOST_STOREYS - 2)
    worth = (changed * (1 + swing))[:storeys].max(1)
    for storey in np.argsort(-worth)[:MOST_LOOKS]:
        if worth[storey] >= max(LEAST_CHANGE, LEAST_SHARE * worth.max()):
            frame = storey_frame(reading.ends, storey)
            logits = slot_states(before.picture, picture, frame, before.shift)
            flush, pushed, empty = logits.T
            moved = 1 - softmax(logits)[:, SlotState.FLUSH]
            gap = (empty - np.logaddexp(flush, pushed)).clip(-MOST_ODDS, MOST_ODDS)
            signs[storey] = np.column_stack([1 - moved, moved, moved * gap])
    return signs
