"""Decides which of the dice seen now are new, by the cheapest assignment of known dice to them.

Each cost is minus the logarithm of how likely something is, against a thrown die. The costs of
shoves were compared on the simulator's physics throws, and the rest are estimates.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import lap
import numpy as np

from rig.colour import colour_distance
from rig.picture import Array
from rig.vision.readings import Die
from rig.watch.tray.evidence import Departure
from rig.watch.tray.view import DRIFT, apart, surely_differ

LIFTED = {Departure.UNTOUCHED: 12, Departure.BRUSHED: 11, Departure.COVERED: 5, Departure.TAKEN: 0}
SET_DOWN = 4  # A new die that did not tumble.
CARRIED = 3  # A die that a hand moved, however far and to whichever face.
TRAVEL = 1.5  # Times log(1 + d²), for a shove of d die widths: most are short, and a few are long.
KNOCKED_OVER = 5.5  # To one particular other face.
ROLLED_ON = 2.5  # The same, on top of the cost of a long shove.
MISREAD = 9  # A wrong face or shape, times the square of the reader's confidence.
COLOUR_SLACK = 12  # The `colour_distance` that shading explains. Each unit more costs one.
TINTED = 4  # That cost is divided by this for a die that a hand moved, as fingers tint it.
CLOSE_CALL = 4  # A runner-up within this is over a fiftieth as likely as the best.
FORBIDDEN = 1e4


@dataclass(frozen=True)
class Assignment:
    cost: float
    was: dict[int, int]  # For each seen die that is not new, its index among the known dice.
    new: frozenset[int]
    thrown: frozenset[int]  # The new dice that tumbled.
    lifted: frozenset[int]  # The known dice that are not among those seen.


def assign(
    known: Sequence[tuple[Die, Departure]],
    seen: Sequence[tuple[Die, bool]],
    by_colour: bool = True,
    detours: Array | float = 0,
) -> tuple[Assignment, list[Assignment]]:
    """Return the best assignment, and the close runners-up that give other new values.

    Each known die comes with how it left its place, and each seen die with whether it tumbled.
    Colours cannot be compared across a change to or from night mode.
    `detours` has a further cost for each pair, from following the dice between frames.
    """
    rows, columns = len(known), len(seen)
    # A spare column for each known die means lifted, and a spare row for each seen die means new.
    costs = np.zeros((rows + columns, rows + columns))
    for row, (was, departure) in enumerate(known):
        costs[row, :columns] = [pairing_cost(was, departure, *now, by_colour) for now in seen]
        # A thing that was never read may have been no die, so it vanishes more readily.
        costs[row, columns:] = LIFTED[departure] * min(0.5 + was.confidence, 1)
    # One wrong sighting can spoil the true path, so no path is less likely than vanishing.
    costs[:rows, :columns] += np.minimum(detours, LIFTED[Departure.UNTOUCHED])
    tumbling = [column for column, (_, tumbled) in enumerate(seen) if tumbled]
    costs[rows:, :columns] = SET_DOWN
    costs[rows:, tumbling] = 0

    def solve(costs: Array) -> Assignment:
        total, _, row_of = lap.lapjv(costs)
        was = {column: int(row) for column, row in enumerate(row_of[:columns]) if row < rows}
        new = frozenset(range(columns)).difference(was)
        lifted = frozenset(range(rows)).difference(was.values())
        return Assignment(total, was, new, new.intersection(tumbling), lifted)

    def explains_tumbling(option: Assignment) -> bool:
        """A die that rolls by itself was thrown, or was hit by one that was."""
        return bool(option.thrown) or not any(
            _rolled(known[option.was[column]][0], seen[column][0]) for column in tumbling
        )

    def values(option: Assignment) -> list[tuple[int, int]]:
        return sorted(seen[column][0].face for column in option.thrown)

    # A hand that took one die has probably taken the others that it reached.
    reached = [row for row, (_, how) in enumerate(known) if how is not Departure.UNTOUCHED]
    if solve(costs).lifted.intersection(reached):
        costs[reached, columns:] = costs[reached, columns:].clip(max=LIFTED[Departure.COVERED])
    # Any other outcome makes some old die new or some new die old, so each is forbidden in turn.
    options = [solve(costs)]
    for column in range(columns):
        varied = costs.copy()
        varied[np.s_[rows:] if column in options[0].new else np.s_[:rows], column] = FORBIDDEN
        options.append(solve(varied))
    best, *rest = sorted(filter(explains_tumbling, options), key=lambda option: option.cost)
    close = (option for option in rest if option.cost < best.cost + CLOSE_CALL)
    return best, [option for option in close if values(option) != values(best)]


def _rolled(was: Die, now: Die) -> bool:
    return apart(was, now) > 1 or surely_differ(was, now)


def pairing_cost(
    was: Die, departure: Departure, now: Die, tumbled: bool, by_colour: bool = True
) -> float:
    shove = apart(was, now)
    moving = TRAVEL * math.log1p(shove**2)
    misread = MISREAD * min(was.confidence, now.confidence) ** 2
    if was.face != now.face:
        # A die travels about its own width to turn over. If it has not, and no hand half hides it,
        # it was misread or another die lies on it.
        travel = np.clip(shove, DRIFT, 1) if departure is Departure.UNTOUCHED else 1
        moving = max(moving + ROLLED_ON, min(KNOCKED_OVER / travel, misread))
    unlike = by_colour * max(colour_distance(was.colour, now.colour) - COLOUR_SLACK, 0)
    if tumbled:
        # A die that was taken away cannot tumble back without being thrown.
        moving += FORBIDDEN * (departure is Departure.TAKEN)
    elif departure is not Departure.UNTOUCHED:
        moving, unlike = min(moving, CARRIED + moving / 100), unlike / TINTED
    if {was.sides, *was.other_sides}.isdisjoint({now.sides, *now.other_sides}):
        moving += misread
    return moving + unlike
