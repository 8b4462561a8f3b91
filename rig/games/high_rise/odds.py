"""The exact chance of each roll in High-Rise."""

from collections import Counter
from functools import lru_cache
from itertools import product

from rig.games.contract import FACES


@lru_cache(maxsize=256)
def throws_that_beat(number: int, dice: int) -> int:
    totals = Counter(map(sum, product(FACES, repeat=dice)))
    return sum(throws for total, throws in totals.items() if total > number)


@lru_cache(maxsize=256)
def chance_to_beat(number: int, dice: int = 1) -> float:
    return throws_that_beat(number, dice) / int(len(FACES) ** dice)
