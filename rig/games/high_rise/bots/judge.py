"""A position's worth at a glance: the Runner's chance of winning from it.

The chance is the logistic of a sum of table entries, one for each thing that matters about the
position. tools/high_rise/train.py learns the entries from games of a bot against itself.
"""

from functools import cache, lru_cache
from importlib.resources import files
from math import exp

import msgspec

from rig.games.high_rise.building import STRIDE, TOP
from rig.games.high_rise.position import OPPOSITE_FACES, Position

WEIGHTS_FILE = "weights.json"
PATIENCE = 0.993
"""What is left of a win after one more turn, so that the Runner never dawdles for nothing."""

RATINGS = 7
BELOW, ABOVE, ASIDE = 4, 5, 3
"""A Patrol further than this from the Runner is judged as if it were this far."""
STRONGEST = 19
MOST_SPECIALS = 10
PARRIES = 2
"""So many spare Special Actions count again, against the threat of the moment."""
COUNTS = 4
"""Of Patrols, from none to three, and of stages."""
STAGE = (0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3)
"""By level: the way up, the approach, the last level but one, and the top."""
TURNS_TO_CLIMB = (0.0, 1.2, 1.5, 2.0, 2.5, 3.0, 3.5)
"""By Passive rating, on average, lowering it first where that is quicker."""
EASY_SLACK = 14
"""With so many turns in hand, the clock does not matter."""

# Where each table starts. Each side to move has a set of its own.
PROGRESS = 0
RATED = PROGRESS + (TOP + 1) * COUNTS
AHEAD = RATED + RATINGS * RATINGS
PATROL = AHEAD + 3 * RATINGS
THREAT = PATROL + (BELOW + 1 + ABOVE) * (ASIDE + 1) * RATINGS
CROWD = THREAT + COUNTS * (STRONGEST + 1)
HIDDEN = CROWD + COUNTS * COUNTS
# From here on each entry is a Special Action to spare, and so is never negative.
SPECIALS = HIDDEN + COUNTS
PARRY = SPECIALS + COUNTS * MOST_SPECIALS
PER_SIDE = PARRY + (STRONGEST + 1) * PARRIES
ENTRIES = 2 * PER_SIDE


def entries(position: Position) -> list[int]:
    """The table entries that describe a position."""
    level, column = divmod(position.runner, STRIDE)
    patrols, specials = len(position.patrols), min(position.specials, MOST_SPECIALS)
    first_special = SPECIALS + patrols * MOST_SPECIALS
    found = [
        PROGRESS + level * COUNTS + patrols,
        *range(first_special + 1, first_special + specials),
        *_security(position.ratings, level)[0],
    ]
    adjacent = near = strength = gain = 0
    for patrol in position.patrols:
        rise, aside = patrol.space // STRIDE - level, abs(patrol.space % STRIDE - column)
        place, distance = _placing(rise, aside)
        rating = patrol.rating
        found.append(place + rating)
        near += rise >= 0 and distance <= 2
        if distance == 1:
            adjacent += 1
            strength += rating
            gain = max(gain, OPPOSITE_FACES - 2 * rating)
        elif rating >= distance:
            gain = max(gain, rating - distance + 1)
    # The strongest Capture that one move could set up, if nothing were in the way.
    threat = strength + gain and min(strength + gain + position.ratings[level - 1], STRONGEST)
    if position.hidden:
        threat = 0
        found.append(HIDDEN + STAGE[level])
    found.append(THREAT + STAGE[level] * (STRONGEST + 1) + threat)
    found.append(CROWD + adjacent * COUNTS + near)
    if patrols:
        first_parry = PARRY + threat * PARRIES
        found.extend(range(first_parry, first_parry + min(specials - 1, PARRIES)))
    return found


class Judge:
    def __init__(self, weights: list[float]) -> None:
        self.tables = (weights[:PER_SIDE], weights[PER_SIDE:])
        """With the Gatekeeper to move, and with the Runner to move."""

    def unhurried(self, found: list[int], runner_to_move: bool) -> float:
        return 1 / (1 + exp(-sum(map(self.tables[runner_to_move].__getitem__, found))))

    def worth(self, position: Position, runner_to_move: bool) -> float:
        level = position.runner // STRIDE
        if position.turns_left < TOP - level + 1 + position.hidden:
            return 0.0
        if runner_to_move and level == TOP:
            return PATIENCE
        chance = self.unhurried(entries(position), runner_to_move)
        slack = position.turns_left - _security(position.ratings, level)[1] - position.hidden
        return chance if slack > EASY_SLACK else chance / (1 + exp(-slack / 2))


@cache
def trained_judge() -> Judge:
    stored = files(__package__).joinpath(WEIGHTS_FILE).read_bytes()
    return Judge(msgspec.json.decode(stored, type=list[float]))


@lru_cache(maxsize=256)
def _placing(rise: int, aside: int) -> tuple[int, int]:
    row = max(-BELOW, min(rise, ABOVE)) + BELOW
    return PATROL + (row * (ASIDE + 1) + min(aside, ASIDE)) * RATINGS, max(abs(rise), aside)


@lru_cache(maxsize=4096)
def _security(ratings: tuple[int, ...], level: int) -> tuple[tuple[int, ...], float]:
    """The entries for the Passive ratings still to be faced, and the turns that they will take."""
    here, above = ratings[level - 1], ratings[level:]
    found = [RATED + here * RATINGS + (above[0] if above else 0)]
    for higher, rating in enumerate(above[1:], level + 2):
        band = 2 if higher >= TOP - 1 else higher > level + 2
        found.append(AHEAD + band * RATINGS + rating)
    return tuple(found), 1 + sum(TURNS_TO_CLIMB[rating] for rating in above)
