"""The exact chance of a roll."""

from functools import lru_cache
from itertools import product

from rig.games.contract import FACES


@lru_cache(maxsize=256)
def chance_to_beat(number: int, dice: int = 1) -> float:
    throws = list(product(FACES, repeat=dice))
    return sum(sum(throw) > number for throw in throws) / len(throws)
