"""Decides which faces are dice, and which readings can be trusted."""

from dataclasses import replace

import numpy as np

from rig.picture import Picture
from rig.vision.dice.bodies import PRESENT, Shaped, part_by_shape
from rig.vision.dice.company import PIPS_ONLY, weigh_company
from rig.vision.dice.cubes import cube_chance
from rig.vision.dice.faces import MARKED, NOT_D6, RETRY_POSES, FaceReading, read_faces
from rig.vision.dice.lamp import in_white_light
from rig.vision.dice.lean import COCKED_LEAN, find_tilted
from rig.vision.dice.likeness import d6_likeness
from rig.vision.dice.marks import look_closer
from rig.vision.dice.other_dice import read_other_dice
from rig.vision.dice.search import find_faces
from rig.vision.readings import DiceReading, Die, Symbol

POSSIBLE = 0.25  # A face between this and PRESENT is left out, and makes the reading doubtful.
FINDER_SURE = 1.0  # So does one that is left out although the finder gave it these log odds.
SURE = 0.9  # The confidence above which a value is trusted.
SURE_CUBE = 0.9  # The chance of a cube below which a D6 with a numeral is doubted.
OBSCURED = 0.5  # The chance of being cocked or partly hidden at which a die is doubted.
WORTH_OFFERING = 0.02  # The chance above which another value is offered in a question.
SYMBOL_CLEAR = 0.6  # The confidence above which a symbol is worth remembering or looking up.
SYMBOL_VALUES = (1, 6)  # The faces that makers put a symbol on.
ODD_SIZE = 1.5  # A face this many times larger or smaller than every sure die is dropped.
SUSPECT_LEAN = 0.15  # A die that leans this much unlike the rest is measured again.


def read_dice(picture: Picture, teaching: bool = False) -> DiceReading:
    """The dice in a picture, from left to right.

    With `teaching`, a sure face gets a signature too, since it may be doubtful at another throw.
    """
    faces, leads = find_faces(picture)
    faces, others = part_by_shape(picture, weigh_company(picture, faces), leads)
    faces = _drop_odd_sizes(sorted(faces, key=lambda face: face.place.x), others)
    found = [face for face in faces if face.presence >= PRESENT]
    cocked = _find_tilted(_steadied(picture, found), max(picture.shape), COCKED_LEAN)
    dice = in_white_light(
        picture, [_die(picture, *pair) for pair in zip(found, cocked, strict=True)]
    )
    if teaching:
        dice = tuple(map(_signed, dice, look_closer(picture, found)))
    dice = tuple(replace(d, likeness=d6_likeness(picture, d)) if d.signature else d for d in dice)
    nothing_else = not any(_may_be_a_die(face) for face in faces if face not in found)
    other_dice = tuple(read_other_dice(picture, others, dice, teaching)) if others else ()
    maybe_d6 = any(6 in die.other_sides for die in other_dice)
    return DiceReading(
        dice, nothing_else and not maybe_d6 and all(d.sure for d in dice), other_dice
    )


def _may_be_a_die(face: FaceReading) -> bool:
    return face.presence > POSSIBLE or face.place.odds > FINDER_SURE


def _drop_odd_sizes(faces: list[FaceReading], others: list[Shaped]) -> list[FaceReading]:
    every = faces + [face for _, face in others]
    sure_widths = [face.place.width for face in every if face.confidence > SURE]
    if not sure_widths:
        return faces
    return [
        f
        for f in faces
        if min(sure_widths) / ODD_SIZE < f.place.width < max(sure_widths) * ODD_SIZE
    ]


def _steadied(picture: Picture, faces: list[FaceReading]) -> list[FaceReading]:
    """Measure each odd lean again with both face readers, in more poses.

    One look may take a pattern for a side, or see only half of a true tilt.
    """

    def measured(face: FaceReading) -> FaceReading:
        looks = (read_faces(picture, [face.place], RETRY_POSES, net) for net in (None, PIPS_ONLY))
        return replace(face, lean=np.mean([look.lean for (look,) in looks], 0))

    suspect = _find_tilted(faces, max(picture.shape), SUSPECT_LEAN)
    return [measured(face) if odd else face for face, odd in zip(faces, suspect, strict=True)]


def _find_tilted(faces: list[FaceReading], span: int, limit: float) -> list[bool]:
    places = np.array([face.place[:2] for face in faces]) / span
    return find_tilted(np.array([face.lean for face in faces]), places, limit)


def _die(picture: Picture, face: FaceReading, cocked: bool) -> Die:
    # The chance of a mark is shared among the numerals and a symbol, which takes its place.
    chances, mark = face.chances.copy(), face.mark
    chances[MARKED] = 0
    if mark:
        chances[1:NOT_D6] += face.chances[MARKED] * mark.chances
    best = int(chances[1:NOT_D6].argmax()) + 1
    clear = not cocked and face.obscured < OBSCURED
    confidence = float(chances[best] if clear else min(chances[best], 0.5))
    ranked = [int(index) + 1 for index in np.argsort(-chances[1:MARKED])]
    likely = (ranked[0], *(value for value in ranked[1:3] if chances[value] > WORTH_OFFERING))
    symbol = None
    if mark and best == MARKED:
        likely = SYMBOL_VALUES
        symbol = Symbol(_signature(face), confidence > SYMBOL_CLEAR)
    sure = confidence > SURE and face.pips_agree and symbol is None
    if sure and face.kind == MARKED and cube_chance(picture, face.place) < SURE_CUBE:
        sure, confidence = False, 0.5
    lean = float(face.lean[0]), float(face.lean[1])
    die = Die(likely[0], *_place(face), face.rgb, confidence, sure, likely, symbol, lean)
    return replace(die, signature=_signature(face)) if clear and not sure else die


def _signed(die: Die, face: FaceReading) -> Die:
    return replace(die, signature=_signature(face)) if die.sure else die


def _signature(face: FaceReading) -> tuple[float, ...]:
    return tuple(face.mark.signature.astype(float).round(3).tolist()) if face.mark else ()


def _place(face: FaceReading) -> tuple[float, float, float]:
    return float(face.place.x), float(face.place.y), float(face.place.width)
