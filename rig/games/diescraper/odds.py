"""The exact chance that the finale's dice reach the Target Number."""

from fractions import Fraction
from functools import lru_cache
from math import comb

from rig.games.contract import FACES


@lru_cache(maxsize=1024)
def victory_chance(pool: int, need: int) -> Fraction:
    """The chance that `pool` dice total `need` or more, if the tower never falls."""
    sides = len(FACES)
    if need <= pool:
        return Fraction(1)
    if need > sides * pool:
        return Fraction(0)
    # Throws that total less than `need`, by inclusion and exclusion of dice "over" their top face.
    short = sum(
        (-1) ** over * comb(pool, over) * comb(need - 1 - sides * over, pool)
        for over in range((need - 1 - pool) // sides + 1)
    )
    return 1 - Fraction(short, sides**pool)
