"""Decides from the lessons which face a doubtful die shows.

A likeness tells the faces of one die apart. A signature does that less well, but it also fits the
other dice of a set, and it is all that a logo or a lesson from an earlier release has.
"""

import math
from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

from rig.colour import colour_distance
from rig.games.contract import SHAPES
from rig.table.learning.lessons import SAME_COLOUR, Face, Lesson, Seen, guesses
from rig.watch.events import SAME_FACE

Near: TypeAlias = list[tuple[float, Lesson]]  # Lessons, each with its distance from a face.

SAME_PICTURE = 0.02  # The greatest distance between two readings of one picture.
RIVAL = 0.15  # A lesson that is this much farther than the nearest has no vote.
# A face needs this lead in votes. An answer is one vote and the reader's guess is another, so an
# answer that the reader disagrees with must be given twice.
LEAD = 2

# Distances between likenesses.
ALIKE = 0.6  # A face is recalled from a lesson as near as this, if all its die's faces are known.
VERY_ALIKE = 0.3  # Otherwise it must be this near, since an unknown face may be like a known one.
MARGIN = 0.08  # Every other face must be this much farther.
DISSENT = 0.07  # Added if the reader guesses another face, and again if it does not offer this one.
SET_MARGIN = 0.2  # The margin that a face needs if it is recalled by its signature.

# Distances between signatures.
CLOSE = 0.45  # Unless it is a logo, a face is recalled only from a lesson as near as this.
TIE = 0.08  # It is not recalled if another taught face is so little farther.


def recall(lessons: Iterable[Lesson], die: Seen) -> Face | None:
    """Return the face that a doubtful die shows, if the lessons leave no doubt of it."""
    signature, shapes = die.symbol or die.signature, {die.sides, *die.other_sides}
    if not (signature and die.colour):
        return None
    near: Near = []
    alike: Near = []
    for lesson in lessons:
        if (
            lesson.teaches
            and any(sides in shapes for sides, _ in (lesson.face, *lesson.guesses))
            and colour_distance(die.colour, lesson.colour) < SAME_COLOUR
        ):
            if (distance := _distance(signature, lesson.signature)) < SAME_FACE:
                _add(near, distance, lesson, 0)
            if (distance := _distance(die.likeness, lesson.likeness)) < math.inf:
                _add(alike, distance, lesson, distance - RIVAL)
    if die.symbol:
        return _voted(near, die)
    return _by_likeness(alike, die) or _by_signature(near, alike, die)


def _distance(one: tuple[float, ...], other: tuple[float, ...]) -> float:
    return math.dist(one, other) if len(one) == len(other) > 0 else math.inf


def _add(near: Near, distance: float, lesson: Lesson, spared: float) -> None:
    """A correction overrules earlier lessons of the wrong face, unless nearer than `spared`."""
    if lesson.corrected:
        wrong = lesson.sides, lesson.value
        near[:] = ((far, one) for far, one in near if one.face != wrong or far < spared)
    near.append((distance, lesson))


def _voted(near: Near, die: Seen) -> Face | None:
    nearest = _nearest(near)
    votes: Counter[Face] = Counter()
    for distance, lesson in near:
        if distance < nearest + RIVAL:
            backed = lesson.how == "taught" or lesson.face in lesson.guesses
            votes[lesson.face] += 1 + (backed or distance < SAME_PICTURE)
    for face in votes.keys() & guesses(die) if not die.symbol else ():
        votes[face] += 1
    (face_in_lead, most), (_, second), *_ = *votes.most_common(2), (None, 0), (None, 0)
    return face_in_lead if most - second >= LEAD else None


def _by_likeness(alike: Near, die: Seen) -> Face | None:
    if (face := _voted(alike, die)) is None:
        return None
    own, rivals = _parted(alike, face)
    known = {one.face for _, one in alike if one.face[0] == face[0]}
    limit = ALIKE if len(known) == len(SHAPES[face[0]]) else VERY_ALIKE
    dissent = DISSENT * ((face not in guesses(die)) + (face[1] not in die.likely))
    if _nearest(own) + dissent >= min(limit, _nearest(rivals) - MARGIN):
        return None
    # One answer may be a slip of the finger, so it takes two to outweigh a face that was taught.
    taught = _nearest(_taught(rivals))
    nearer = [(far, one) for far, one in own if far < taught]
    return face if taught > ALIKE or len(nearer) > 1 or _taught(nearer) else None


def _by_signature(near: Near, alike: Near, die: Seen) -> Face | None:
    """The faces of one patterned die can have much the same signature, so votes are not enough.

    The reader must guess this face too, or err just as it did when the face was learnt.
    """
    if (face := _voted(near, die)) is None:
        return None
    own, rivals = _parted(alike, face)
    if own and _nearest(rivals) < _nearest(own) + SET_MARGIN:
        return None
    own, rivals = _parted(near, face)
    distance = _nearest([(far, one) for far, one in own if guesses(die) in ((face,), one.guesses)])
    return face if distance < min(CLOSE, _nearest(_taught(rivals)) - TIE) else None


def _parted(near: Near, face: Face) -> tuple[Near, Near]:
    """Return the lessons about a face, and the others."""
    own = [(far, lesson) for far, lesson in near if lesson.face == face]
    return own, [(far, lesson) for far, lesson in near if lesson.face != face]


def _taught(near: Near) -> Near:
    return [(far, lesson) for far, lesson in near if lesson.how == "taught"]


def _nearest(near: Near) -> float:
    return min((distance for distance, _ in near), default=math.inf)
