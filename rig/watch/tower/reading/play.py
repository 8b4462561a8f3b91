"""What the rules of play say of each act at the tower, in log odds.

These are estimates from how the games are played, and are not fitted.
"""

import numpy as np

from rig.picture import Array
from rig.vision.tower.structure import MOST_STOREYS
from rig.watch.events import ExpectedTower
from rig.watch.tower.reading.towers import blocks_in, height

PUT_BACK = -9.0  # A gap lower down is filled, and not a slot on top.
NEW_STOREY = -2.5  # A storey is begun. In a real room, clutter behind the top can read as one.
FROM_THE_TOP = -2.0  # A block of the top storey is taken or tried, which no game calls for.
NOT_DUE = -5.0  # The game calls for another act.
HOLDING = -7.0  # Someone who holds a block pulls or tries another.
IN_TURN = 2.0  # A block is placed in a game that has a placing in every turn.


def act_priors(towers: Array, spare: Array, expected: ExpectedTower | None) -> Array:
    """Return the priors of a pull, a placing and a poke, for each slot of each tower."""
    over_top = np.arange(1, MOST_STOREYS + 1)[:, None] - height(towers)[:, None, None]
    pull = poke = FROM_THE_TOP * (over_top == 0)
    placing = PUT_BACK * (over_top < 0) + NEW_STOREY * (over_top > 0)
    if expected:
        if expected.whole:
            holding = expected.whole + spare > blocks_in(towers)
            pull = poke = pull + HOLDING * holding[:, None, None]
            placing = placing + IN_TURN * (over_top >= 0)
        else:
            # The game may be ahead, because the GM has tapped in moves that are still to be made.
            short = (expected.blocks - blocks_in(towers))[:, None, None]
            pull = pull + NOT_DUE * ~(expected.pulls | (short < 0))
            placing = placing + NOT_DUE * ~(expected.placings | (short > 0))
            # Players try blocks only when they are about to move one.
            poke = poke + NOT_DUE * (not (expected.pulls or expected.placings))
    return np.stack([pull, placing, poke])


def spare_after_turn(whole: int, spare: Array, blocks: Array, pulls: Array, placed: Array) -> Array:
    """Return how many more blocks there must be than `whole`, if each one pulled goes on top.

    After a placing, the only blocks in hand are those that were pulled along with it.
    """
    in_hand = whole + spare - blocks
    return np.asarray(blocks + in_hand.clip(0, np.where(placed > 0, pulls, whole)) - whole)
