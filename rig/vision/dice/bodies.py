"""Asks the shape reader about all but plain pips, and parts the D6s from the other dice.

It also follows up places that the finder thought too faint, which is how a white die on a white
table and a d4 seen from close by are found.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rig.picture import Picture
from rig.vision.dice import shapes
from rig.vision.dice.faces import MARKED, NOT_D6, RETRY_POSES, FaceReading, read_faces
from rig.vision.dice.finder import Candidate
from rig.vision.dice.marks import look_closer
from rig.vision.dice.search import CERTAIN, same_die
from rig.vision.dice.shapes import DIAMETER, Body, read_bodies

D6 = 1 + shapes.SIDES.index(6)  # Among a body's chances.
UNPIPPED = 0.1  # A face with more chance of a mark or of another shape is asked about.
FAINT = 0.1  # So is one with more presence than this, that would be left out.
PRESENT = 0.5  # The presence at which a face counts as a die.
DISPUTED = 0.3  # The presence left to a face where the shape reader sees no die.
MOST_LEADS = 8
MOST_LEADS_AMONG_PIPS = 2
LIKE_SIZE = 1.7  # The greatest ratio between two widths that may be of one die.
WORTH_A_LOOK = 0.3  # A body with less chance of being a die is dropped after one look.
FAR = 0.2  # A look that moved a place by more diameters, or its log size by more, is repeated.
INSIDE = 0.42  # Diameters from a body's middle within which anything else is a part of it.
TRAY = 4  # A body whose diameter is this many times the width of a die on it is no die.
FOUND_ALONE = 0.97  # The chance of a die at which a body stands without the finder's word.
FOUND_ODDS = 1.0  # The finder's log odds that such a body is given.
FACE_WEIGHT = 0.5  # The power to which the face reader's odds of another shape are raised.
FLOOR = 0.003  # Added to every chance, so that neither reader can rule out the other's answer.


class Shaped(NamedTuple):
    body: Body
    face: FaceReading  # It gives the colour.


def part_by_shape(
    picture: Picture, faces: list[FaceReading], leads: list[Candidate]
) -> tuple[list[FaceReading], list[Shaped]]:
    """Return the faces that may be of D6s, and the dice of other shapes."""
    plain = [face for face in faces if 1 < face.kind < MARKED and face.confidence > CERTAIN]
    only_pips = bool(plain) and not any(f.kind >= MARKED and f.presence > PRESENT for f in faces)
    asked = [face for face in faces if face not in plain and _is_unclear(face, only_pips)]
    places = [face.place for face in asked] + _worth_following(leads, faces, plain, only_pips)
    bodies = _bodies_at(picture, places, [face.place for face in faces if _is_no_pip(face)])
    bodies = [body for body in bodies if not any(_is_on(face.place, body) for face in plain)]
    others, confirmed = [], []
    for body in bodies:
        parts = [face for face in faces if _is_on(face.place, body)]
        if (face := _face_of(picture, body, parts)) is None:
            continue
        body, face = _weighed_together(body, face)
        faces = [other for other in faces if other not in parts]
        if face.chances[NOT_D6] > face.chances[1:NOT_D6].sum():
            others.append(Shaped(body, face))
        # A second look at something beside a die can end on that die's own face.
        elif not any(same_die(face, other) for other in plain if other in faces):
            confirmed.append(face)
    # Among pips alone the face readers know best. Beside other shapes they are often fooled.
    disputed = [face for face in asked if others or face.kind == NOT_D6]
    return confirmed + [_disputed(face) if face in disputed else face for face in faces], others


def _is_unclear(face: FaceReading, only_pips: bool) -> bool:
    if not only_pips:
        return face.presence > FAINT
    return bool(face.chances[MARKED:].sum() > UNPIPPED or FAINT < face.presence < PRESENT)


def _is_no_pip(face: FaceReading) -> bool:
    """A large pip may pass for a blank die or a one, but hardly for any other face."""
    return face.confidence > CERTAIN or (face.presence > WORTH_A_LOOK and face.kind > 1)


def _worth_following(
    leads: list[Candidate], faces: list[FaceReading], plain: list[FaceReading], only_pips: bool
) -> list[Candidate]:
    """Return the likeliest leads that are clear of each other and of the dice already found."""
    taken = [face.place for face in faces if face.presence > PRESENT]
    kept: list[Candidate] = []
    for lead in sorted(leads, key=lambda lead: -lead.odds):
        if len(kept) == (MOST_LEADS_AMONG_PIPS if only_pips else MOST_LEADS):
            break
        if only_pips and not _are_alike(lead.width, plain[0].place.width):
            continue
        if not any(
            math.dist(lead[:2], other[:2]) < other.width * 0.8 and lead.width < other.width * 1.4
            for other in taken + kept
        ):
            kept.append(lead)
    return kept


def _bodies_at(picture: Picture, places: list[Candidate], dice: list[Candidate]) -> list[Body]:
    """Return one body for each die at or around the places. One around a smaller die is a tray."""
    places = [place._replace(width=place.width * DIAMETER) for place in places]
    aimed: list[Body] = []
    for last in (False, True):
        looks = zip(places, read_bodies(picture, places, shapes.FIRST_POSES), strict=True)
        places = []
        for place, body in looks:
            moved = math.dist(place[:2], body.place[:2]) / place.width
            far = max(moved, abs(math.log(body.place.width / place.width))) > FAR
            if body.presence > WORTH_A_LOOK and far and not last:
                places.append(body.place)
            elif body.presence > WORTH_A_LOOK:
                aimed.append(body)
    aimed = [
        body
        for body in aimed
        if not any(_is_on(die, body) and die.width * TRAY < body.place.width for die in dice)
    ]
    places = [body.place for body in _one_for_each_die(aimed, LIKE_SIZE)]
    bodies = read_bodies(picture, places, shapes.RETRY_POSES)
    return _one_for_each_die([body for body in bodies if body.presence > PRESENT], math.inf)


def _one_for_each_die(bodies: list[Body], ratio: float) -> list[Body]:
    """Of bodies that overlap, and differ in size by less than `ratio`, keep the likeliest."""
    kept: list[Body] = []
    for body in sorted(bodies, key=lambda body: (body.chances[0] + 0.01) / body.place.width):
        if not any(
            math.dist(body.place[:2], other.place[:2])
            < INSIDE * max(body.place.width, other.place.width)
            and _are_alike(body.place.width, other.place.width, ratio)
            for other in kept
        ):
            kept.append(body)
    return kept


def _face_of(picture: Picture, body: Body, parts: list[FaceReading]) -> FaceReading | None:
    """Return the face that was read on a body, or else read one if the body is clearly a die."""
    width = body.place.width / DIAMETER
    whole = [face for face in parts if _are_alike(face.place.width, width)]
    face = max(whole, key=lambda face: face.confidence, default=None)
    if face and face.presence >= PRESENT:
        return face
    if body.presence < FOUND_ALONE:
        return None
    cube = body.chances.argmax() == D6
    x, y = body.spots[0].centre if cube else body.place[:2]
    place = Candidate(float(x), float(y), width / (1 + 0.2 * math.hypot(*body.lean)), FOUND_ODDS)
    (face,) = look_closer(picture, read_faces(picture, [place], RETRY_POSES))
    return face if face.presence >= PRESENT or (not cube and whole) else None


def _weighed_together(body: Body, face: FaceReading) -> tuple[Body, FaceReading]:
    """Give both the same odds of a D6 against another shape."""
    of_body, of_face = body.chances.copy(), face.chances.copy()
    other, cube = (of_face[NOT_D6], of_face[1:NOT_D6].sum()) / of_face[1:].sum() + FLOOR
    odds = (body.presence - of_body[D6] + FLOOR / 10) / (of_body[D6] + FLOOR / 10)
    # Pips that lie as they should are better evidence than any outline.
    pipped = face.kind < MARKED and any(count and count > 2 for count in face.pips)
    odds = other / cube if pipped else odds * (other / cube) ** FACE_WEIGHT
    share = odds / (1 + odds)
    of_body[1:] *= share * body.presence / (body.presence - of_body[D6] + 1e-9)
    of_body[D6] = (1 - share) * body.presence
    present = of_face[1:].sum()
    of_face[1:NOT_D6] *= (1 - share) * present / (of_face[1:NOT_D6].sum() + 1e-12)
    of_face[NOT_D6] = share * present
    return replace(body, chances=of_body), replace(face, chances=of_face)


def _disputed(face: FaceReading) -> FaceReading:
    chances = face.chances.copy()
    chances[0] = max(chances[0], face.confidence * (1 / DISPUTED - 1))
    return replace(face, chances=chances / np.sum(chances))


def _is_on(place: Candidate, body: Body) -> bool:
    near = math.dist(place[:2], body.place[:2]) < INSIDE * body.place.width
    return near and place.width < body.place.width * LIKE_SIZE


def _are_alike(width: float, other: float, ratio: float = LIKE_SIZE) -> bool:
    return 1 / ratio < width / other < ratio
