"""Follows a turn in which one block is pulled and then goes on top.

A block that is pushed in can look just like a gap. So a pull that is not plain stays in doubt until
a block is placed, which shows that there was one, and the likeliest is then taken.
"""

from dataclasses import replace

import numpy as np

from rig.picture import Array
from rig.watch.tower.reading.belief import FAINT, MISCOUNTED, SURE, Belief

PLAIN_PULL = 5.0  # In log odds. Under one simulated poke in a hundred looks more like a pull.


def in_turn(belief: Belief, whole: int) -> Belief:
    """Return the belief, given that the tower has `whole` blocks between turns."""
    pulls = np.broadcast_to(belief.pulls, belief.odds.shape)
    faint = (belief.odds > 0) & (belief.odds < SURE) & ~belief.on_top
    suspects, plain = (pulls > -SURE) | faint, pulls >= PLAIN_PULL
    placed = int((suspects | (belief.odds >= SURE)).sum()) - whole
    ranked = np.sort(pulls, axis=None)[::-1]
    if placed <= 0 or ranked[placed - 1] <= -MISCOUNTED:
        if plain.any():
            return _settled(belief, plain, suspects, np.zeros_like(plain))
        return replace(belief, disputed=suspects, moves=None) if suspects.any() else belief

    last_in, first_out = ranked[placed - 1 : placed + 1]
    taken = pulls >= last_in
    doubted = np.where(taken, pulls - first_out, last_in - pulls) < SURE
    settled = _settled(belief, taken | plain, suspects, doubted & ~plain)
    # A plain pull that no placing accounts for belongs to the next turn.
    return replace(settled, pulls=np.where(plain & ~taken, pulls, -np.inf))


def _settled(belief: Belief, gone: Array, suspects: Array, doubted: Array) -> Belief:
    """Return the belief with some slots empty, and with the other suspects only poked."""
    judged = gone | suspects | doubted
    strength = np.where(doubted, FAINT, np.abs(belief.odds).clip(SURE))
    odds = np.where(judged, np.where(gone, -strength, strength), belief.odds)
    as_seen = not doubted.any() and np.array_equal(odds > 0, belief.odds > 0)
    return replace(
        belief,
        odds=odds,
        closest=np.where(judged, np.where(doubted, FAINT, PLAIN_PULL), belief.closest),
        moves=belief.moves if as_seen else None,
    )
