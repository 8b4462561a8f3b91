"""Tracks the dice in the tray, and works out what a new reading changes."""

import itertools
import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rig.die_faces import face_words
from rig.vision.dice.reader import ODD_SIZE
from rig.vision.readings import Die
from rig.watch.tray.assignment import assign
from rig.watch.tray.evidence import PALM, Departure, Evidence
from rig.watch.tray.sightings import Sightings
from rig.watch.tray.view import (
    BODY,
    DRIFT,
    FACE,
    SAME_LOOK,
    KnownDie,
    View,
    apart,
    clear_of,
    surely_differ,
)

REMEMBERED = 40  # Lifted dice that are kept in case they were only hidden.


@dataclass
class TrayChanges:
    """What a reading would change. Nothing changes until they are entered."""

    view: View
    kept: dict[int, KnownDie] = field(default_factory=dict)  # By id.
    overlooked: list[Die] = field(default_factory=list)  # There before, but not recognised.
    thrown: list[Die] = field(default_factory=list)
    set_down: list[Die] = field(default_factory=list)
    stirred: list[Die] = field(default_factory=list)  # Every die that is new or has moved.
    complete: bool = True  # False if another reading might find more, or be surer.
    only_handled: bool = False  # A hand has moved some dice, and none is new or missing.
    reasons: list[str] = field(default_factory=list)


class DiceTracker:
    def __init__(self) -> None:
        self.known: dict[int, KnownDie] = {}
        self._gone: dict[int, KnownDie] = {}
        self._lifted: list[int] = []
        self._may_be_stacked = False  # A throw has been in doubt since the tray was last empty.
        # The referee keeps ids over a restart, and a Pi has no clock to count on from.
        self._ids = itertools.count(secrets.randbits(52))

    def add(self, die: Die, view: View) -> int:
        self.known[id_ := next(self._ids)] = KnownDie(die, view)
        return id_

    def clear(self) -> None:
        self._lifted += self.known
        self.known, self._gone = {}, {}

    def seen_from(self, view: View, within: float) -> list[Die]:
        """Return the dice, oldest first, that were seen with the camera aimed as in a view."""
        dice = (self._gone | self.known).values()
        return [die for die, seen_in in dice if view.shift_from(seen_in) < within]

    def take_lifted(self) -> tuple[int, ...]:
        lifted, self._lifted = tuple(self._lifted), []
        return lifted

    def enter(self, changes: TrayChanges) -> None:
        """Update the known dice. The caller adds the new ones, since it needs their ids."""
        gone = (self._gone | self.known).items()
        self._gone = dict([item for item in gone if item[0] not in changes.kept][-REMEMBERED:])
        self._lifted = [id_ for id_ in [*self._lifted, *self.known] if id_ not in changes.kept]
        self.known = dict(changes.kept)
        self._may_be_stacked &= bool(self.known)
        self._may_be_stacked |= not all(die.sure for die in changes.thrown)
        for die in changes.overlooked:
            self.add(die, changes.view)

    def compare(self, read: Sequence[Die], evidence: Evidence) -> TrayChanges:
        now = evidence.now
        changes = TrayChanges(now)
        places = [now.locate(*known) for known in self.known.values()]
        seen = [*read, *evidence.unread(read, places)]
        seen = self._keep_in_place(seen, evidence, changes)
        returned = self._find_again(seen, evidence, changes)
        flying = {id_ for id_, known in self.known.items() if evidence.flying_at_first(known)}
        absent = [id_ for id_ in self.known if id_ not in changes.kept.keys() | flying]
        vacated = [now.locate(*self.known[id_]) for id_ in absent]
        departures = [evidence.departure(self.known[id_]) for id_ in absent]
        spare = len(seen) > len(absent)
        for die in seen:
            missed = clear_of(places, die, FACE) and evidence.was_there(die)
            if missed or self._lay_under(die, vacated, spare, evidence):
                changes.overlooked.append(die)
            # A doubtful thing that is only passing is no die, or none that could be read yet.
            elif die.sure or not evidence.is_passing(die):
                changes.stirred.append(die)
        seen = changes.stirred
        # Whatever knocked an old die may be unread so far, or in mid-air in a stuck picture.
        untouched = Departure.UNTOUCHED in departures
        unexplained = untouched and len(seen) <= len(absent) and evidence.saw_free_movement
        changes.complete = all(die.sure or die.symbol for die in seen) and not unexplained
        if not seen:
            return changes

        kept = [now.locate(*known) for known in changes.kept.values()]
        sightings = Sightings(evidence.motion, evidence.thrown_t, kept)
        # A moth or a faint finger at an old die moves as if it tumbled, but no die is seen to fly.
        turned = sorted(die.face for die in seen) != sorted(die.face for die in vacated)
        # Another face at an old die's place may be only what the fingers leave of it in view.
        elsewhere = any(clear_of(places, die, BODY) for die in seen)
        rethrown = Departure.TAKEN in departures and turned and elsewhere
        thrown = len(seen) > len(absent) or rethrown or sightings.any_in_flight([*places, *seen])
        tumbled = [thrown and die not in returned and evidence.tumbled(die) for die in seen]
        in_throw = [
            rolled or (any(tumbled) and evidence.came_with_throw(die))
            for die, rolled in zip(seen, tumbled, strict=True)
        ]
        by_colour = all(self.known[n].seen_in.grey == now.grey for n in absent)
        knocks = Departure.UNTOUCHED, Departure.BRUSHED
        knocked = [row for row, how in enumerate(departures) if how in knocks]
        detours = np.zeros((len(absent), len(seen)))
        detours[knocked] = sightings.detours([self.known[absent[row]] for row in knocked], seen)
        left = list(zip(vacated, departures, strict=True))
        best, rivals = assign(left, list(zip(seen, in_throw, strict=True)), by_colour, detours)
        taken = departures.count(Departure.TAKEN)
        changes.only_handled = taken == len(best.was) == len(absent) == len(seen)
        say = changes.reasons.append
        became = {row: named(seen[n]) for n, row in best.was.items()}
        for row, (die, how) in enumerate(left):
            say(f"{named(die)} left its place {how.value}, and is {became.get(row, 'gone')}")

        doubted: set[int] = set()
        others: list[Die] = []
        if best.thrown:
            for rival in rivals:
                doubted |= best.new - rival.new or rival.new - best.new
                others += [seen[n] for n in rival.new - best.new]
                values = " ".join(str(seen[n].value) for n in rival.new)
                say(f"the new dice may be {values}, which costs {rival.cost - best.cost:.1f} more")
            vanished = any(departures[row] is Departure.UNTOUCHED for row in best.lifted)
            moved = [vacated[row] for row in best.was.values()]
            if flying or vanished or sightings.most_at_once(moved) > len(seen):
                doubted, changes.complete = doubted | best.thrown, False
                say("not every die is accounted for, so this may be only part of the throw")

        for n, die in enumerate(seen):
            if n in doubted:
                die = _may_be(die, others)
            elif n in best.was:
                changes.kept[absent[best.was[n]]] = KnownDie(die, now)
                continue
            if in_throw[n]:
                changes.thrown.append(die)
                say(f"{named(die)} is new, and tumbled")
            else:
                changes.set_down.append(die)
                say(f"{named(die)} is new, and did not tumble")
        return changes

    def _lay_under(self, die: Die, vacated: Sequence[Die], spare: bool, evidence: Evidence) -> bool:
        """With no throw, a spare die at the place of one that has been moved was lying under it."""
        no_throw = evidence.thrown_t == math.inf
        return self._may_be_stacked and spare and no_throw and not clear_of(vacated, die, BODY)

    def _keep_in_place(
        self, seen: Sequence[Die], evidence: Evidence, changes: TrayChanges
    ) -> list[Die]:
        """Keep each known die that lies as it lay, read or not. Return the other dice seen."""
        now, others = evidence.now, list(seen)
        for id_, known in self.known.items():
            place = now.locate(*known)
            here = [d for d in others if apart(place, d) < FACE and place.width < PALM * d.width]
            # A die that is half hidden or blurred is misread, but a six is also like a four.
            replaced = any(surely_differ(place, die) and evidence.tumbled(die) for die in here)
            alike = now.likeness(*known) > SAME_LOOK and not replaced
            whole = [die for die in here if not _is_part_of(place, die)]
            half_hidden = len(whole) < len(here)
            if alike or half_hidden or any(_is_read_again(place, die) for die in whole):
                # The newest look is remembered, unless an earlier one was surer.
                looks = [*(KnownDie(die, now) for die in whole), known]
                changes.kept[id_] = max(looks, key=lambda look: look.die.sure)
                others = [die for die in others if die not in here]
        return others

    def _find_again(self, seen: list[Die], evidence: Evidence, changes: TrayChanges) -> list[Die]:
        """Keep each die that was gone and lies as it lay, and take it out of `seen`.

        Return those that are left in because they tumbled back, which is too rare to trust.
        """
        now, returned = evidence.now, []
        for id_, known in reversed(self._gone.items()):
            for die in list(seen):
                if not _is_back(known, die, now):
                    continue
                if evidence.tumbled(die):
                    returned.append(die)
                else:
                    changes.kept[id_] = KnownDie(die, now)
                    seen.remove(die)
        return returned


def _is_back(known: KnownDie, die: Die, now: View) -> bool:
    place = now.locate(*known)
    return (
        apart(place, die) < FACE
        and not surely_differ(place, die)
        and now.likeness(*known) > SAME_LOOK
    )


def _is_read_again(known: Die, die: Die) -> bool:
    return die.face == known.face and apart(known, die) < 2 * DRIFT


def _is_part_of(known: Die, die: Die) -> bool:
    """Return whether a face is only the corner of a known die that a finger leaves in view."""
    return die.sides == known.sides and die.width * ODD_SIZE < known.width


def _may_be(die: Die, others: Sequence[Die]) -> Die:
    """Return the die in doubt, with the values of the others of its shape as further answers."""
    values = (value for other in others if other.sides == die.sides for value in other.likely[:1])
    return replace(doubt(die), likely=tuple(dict.fromkeys([*die.likely, *values])))


def doubt(die: Die) -> Die:
    """Return the die with a doubt that knowing its face would not settle."""
    return replace(die, sure=False, symbol=None, signature=())


def named(die: Die) -> str:
    return f"the {face_words(*die.face, die.sure)} at {die.x:.0f},{die.y:.0f}"
