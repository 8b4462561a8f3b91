"""Runs the three stages over a picture, and keeps one face for each die."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from rig.picture import Picture, halved
from rig.vision.dice.faces import FIRST_POSES, MARKED, NOT_D6, RETRY_POSES, FaceReading, read_faces
from rig.vision.dice.finder import LEAST_ODDS, WIDTHS, Candidate, find_places
from rig.vision.dice.marks import look_closer

FINEST_SCALE = 0.62  # Keeps a die of 20 pixels within the finder's range.
LARGEST_SIDE = 2000  # Pixels, of the scaled copies that are searched.
USUAL_SIDE = 560  # Larger copies are searched only if the dice may be too small for this one.
SMALLEST_SIDE = 20
CHEAP_SIDE = 140  # Pixels. A copy this small is also searched at the half step below it.
HALF_STEP = 0.5**0.5  # The scale midway between a copy and the next.
SIZE_SPREAD = 1.7  # How much smaller than another a die in the same picture may be.
MOST_PLACES = 64
LEAD_ODDS = -1.4  # The finder's log odds above which a place is kept for the shape reader.
SAME_PLACE = 0.35  # Die widths between candidates that are duplicates.
SAME_DIE = 0.5  # Die widths between faces of one die.
SAME_CUBE = 0.38  # Die widths between their estimates of the cube's centre.
SMALL_PART = 0.62  # Die widths. A smaller face may be only pips on that die's side.
BODY = 0.75  # Die widths from the cube's centre within which such a face lies.
LIKELY = 0.7  # The confidence at which a die in the middle of a one shows that to be a tray.
PLAIN = 0.97  # Pips that are read with more confidence need no closer look.
WORTH_A_LOOK = 0.05  # Nor does a face with less presence.
HOPELESS = 0.02  # A face with less presence is dropped after the first pass.
CERTAIN = 0.985  # A face with more confidence needs no second pass.
SMALLEST_PIP = 0.12  # Die widths.
LARGEST_PIP = 0.35  # Die widths.
WELL_AIMED = 0.2  # The two stages agree if offset in die widths plus log size ratio is less.
WORTH_TWO_TRIES = 0.5  # Where they disagree, a face with more presence is read at both places.
FINDER_VOTE = 0.03  # Confidence gained per unit of the finder's log odds, between rival faces.
ODD_LEAN_COST = 0.3  # Confidence lost per die width of lean away from the other dice's.


def find_faces(picture: Picture) -> tuple[list[FaceReading], list[Candidate]]:
    """Return all that may be a top face, likeliest first, and every place that may be a die."""
    finest = min(FINEST_SCALE, LARGEST_SIDE / max(picture.shape))
    scales = [finest]
    while max(picture.shape) * scales[-1] > USUAL_SIDE:
        scales.append(scales[-1] / 2)
    faces: list[FaceReading] = []
    leads: list[Candidate] = []
    for scale in reversed(scales):
        copy = _scaled(picture, scale)
        places = find_places(copy, scale, LEAD_ODDS)
        if scale == scales[-1]:
            places += _larger_places(copy, scale)
        leads += places
        places = [place for place in places if place.odds > LEAST_ODDS]
        faces = _one_face_per_die(faces + _read_candidates(picture, _distinct(places, faces)))
        # A one may be a square tray with a die in the middle, so it does not end the search.
        widths = [f.place.width for f in faces if f.confidence > CERTAIN and f.kind > 1]
        if widths and min(widths) * scale > WIDTHS[0] * SIZE_SPREAD:
            break
    return faces, leads


def _scaled(picture: Picture, scale: float) -> Picture:
    """Resize by `scale`, halving first: that is several times quicker than other averaging."""
    while scale <= 0.5 and min(picture.shape[:2]) > 1:
        picture, scale = halved(picture), scale * 2
    if min(picture.shape[:2]) * scale < 1:
        return picture[:1, :1]
    return np.asarray(cv2.resize(picture, None, fx=scale, fy=scale), np.uint8)


def _larger_places(copy: Picture, scale: float) -> list[Candidate]:
    places = []
    while min(copy.shape[:2]) >= 2 * SMALLEST_SIDE:
        copy, scale = _scaled(copy, 0.5), scale / 2
        places += find_places(copy, scale, LEAD_ODDS)
        # The finder misjudges some dice at one size. A small copy is cheap to search at another.
        if max(copy.shape) <= CHEAP_SIDE:
            places += find_places(_scaled(copy, HALF_STEP), scale * HALF_STEP, LEAD_ODDS)
    return places


def _distinct(places: Iterable[Candidate], faces: list[FaceReading]) -> list[Candidate]:
    """The likeliest places, less those that repeat each other or a face already read."""
    known = [face.place for face in faces if face.confidence > CERTAIN]
    kept: list[Candidate] = []
    for place in sorted(places, key=lambda place: -place.odds):
        if not any(
            _distance(place, other) < SAME_PLACE and 1 / 1.6 < place.width / other.width < 1.6
            for other in known + kept
        ):
            kept.append(place)
        if len(kept) == MOST_PLACES:
            break
    return kept


def _read_candidates(picture: Picture, places: list[Candidate]) -> list[FaceReading]:
    certain, doubtful, misplaced = [], [], []
    for place, face in zip(places, read_faces(picture, places, FIRST_POSES), strict=True):
        aimed = _distance(place, face.place) + abs(math.log(place.width / face.place.width))
        if face.confidence > CERTAIN and face.pips_agree and aimed < WELL_AIMED:
            certain.append(face)
        elif face.presence > HOPELESS:
            doubtful.append(face)
            if aimed >= WELL_AIMED and face.presence > WORTH_TWO_TRIES:
                misplaced.append(place)
    # Where the two networks disagree about a die's place, either may be right.
    again = [
        face.place for face in _one_face_per_die(certain + doubtful) if face in doubtful
    ] + misplaced
    faces = certain + read_faces(picture, again, RETRY_POSES)
    plain = [face for face in faces if face.kind < MARKED and face.confidence > PLAIN]
    unclear = [face for face in faces if face not in plain and face.presence > WORTH_A_LOOK]
    return plain + look_closer(picture, unclear)


def _one_face_per_die(faces: list[FaceReading]) -> list[FaceReading]:
    kept: list[FaceReading] = []
    faces = [face for face in faces if not any(_is_tray_around(face, other) for other in faces)]
    whole = [face for face in faces if not any(_part_of(face, other) for other in faces)]
    # A side can pass for a top, but it then leans unlike the other dice.
    leans = [face.lean for face in whole if face.confidence > CERTAIN and face.kind != NOT_D6]
    usual = np.median(leans, 0) if len(leans) > 2 else np.zeros(2)

    def score(face: FaceReading) -> float:
        odd_lean = 0 if face.kind == NOT_D6 else math.dist(face.lean, usual)
        return face.confidence - ODD_LEAN_COST * odd_lean + FINDER_VOTE * face.place.odds

    for face in sorted(whole, key=score, reverse=True):
        if not any(same_die(face, other) for other in kept):
            kept.append(face)
    return kept


def same_die(one: FaceReading, other: FaceReading) -> bool:
    width = max(one.place.width, other.place.width)
    return min(one.place.width, other.place.width) > SMALLEST_PIP * width and (
        _distance(one.place, other.place) <= SAME_DIE
        or math.dist(one.core, other.core) < SAME_CUBE * width
    )


def _is_tray_around(tray: FaceReading, die: FaceReading) -> bool:
    """Whether a face is really a square tray whose dice were taken for pips."""
    if die.place.width > tray.place.width * LARGEST_PIP or _distance(tray.place, die.place) > 0.5:
        return False
    if tray.kind == 1 and die.kind > 1 and die.place.width < tray.place.width * SMALLEST_PIP:
        return die.confidence > LIKELY and die.pips_agree
    # A glint in a true pip can pass for a one or a mark, but for no other face.
    bar = CERTAIN if 1 < die.kind < MARKED else max(CERTAIN, tray.confidence)
    return die.confidence > bar and die.pips_agree


def _part_of(face: FaceReading, die: FaceReading) -> bool:
    """Whether a face is only some pips on the side of a much larger die."""
    width = die.place.width
    if face.place.width > width * SMALL_PART or die.confidence < CERTAIN:
        return False
    # The larger face may be a whole cube, read from too far away.
    if face.confidence > CERTAIN and face.kind > 1 and face.place.odds > die.place.odds:
        return False
    if die.kind == 1 and face.kind > 1 and face.place.width < width * SMALLEST_PIP:
        return False
    return math.dist(face.place[:2], die.core) < BODY * width


def _distance(one: Candidate, other: Candidate) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / max(one.width, other.width)
