"""Reads each die that is not a D6, and decides whether the reading can be trusted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rig.picture import Array, Picture
from rig.vision.dice.bodies import Shaped
from rig.vision.dice.lean import PERSPECTIVES, find_tilted
from rig.vision.dice.likeness import likeness
from rig.vision.dice.shapes import DIAMETER, SIDES, Body, Spot
from rig.vision.dice.signatures import signature
from rig.vision.dice.values import FACES, SHAPE_OF, read_value
from rig.vision.readings import Die

SURE = 0.9  # The chance above which a shape and a value are trusted.
WORTH_OFFERING = 0.02  # The chance above which another value or shape is offered in a question.
D20_INRADIUS = 0.4  # In diameters of its outline.
LEAN_WEIGHT = 20  # Log odds for a d20's face, times the product of its lean and the expected one.
CLEAR_TOP = 0.8  # With less chance that a numeral is the top one, it gets no signature.
MARGIN = 0.8  # Numeral heights. A numeral nearer to the picture's edge may be cut short.


def read_other_dice(
    picture: Picture, found: Sequence[Shaped], d6s: Sequence[Die], teaching: bool
) -> list[Die]:
    """Return the dice from left to right. The D6s show which way is up."""
    middle, span = np.array(picture.shape[1::-1]) / 2, max(picture.shape)
    # Without a better guide, the camera is taken to look straight down through an ordinary lens.
    perspective = PERSPECTIVES.mean() / span
    guides = [((die.x, die.y), np.array(die.lean)) for die in d6s if die.sure]
    guides += [(body.place[:2], body.lean) for body, _ in found if _sides(body) not in (4, 20)]
    tilts = [lean + perspective * (at - middle) for at, lean in guides]
    tilt = np.median(tilts, 0) if tilts else np.zeros(2)
    dice = []
    for body, face in sorted(found, key=lambda shaped: shaped.body.place.x):
        if _sides(body) == 20:
            body = _facing_up(body, tilt - perspective * (body.place[:2] - middle))
        dice.append(_die(picture, body, face.rgb, teaching))
    every = [die for die in dice if die.sides != 4] + [die for die in d6s if die.sure]
    places = np.array([(die.x, die.y) for die in every]) / span
    tilted = find_tilted(np.array([die.lean for die in every]), places)
    cocked = [die for die, odd in zip(every, tilted, strict=True) if odd]
    return [replace(die, sure=False, signature=()) if die in cocked else die for die in dice]


def _sides(body: Body) -> int:
    return SIDES[int(body.chances[1:].argmax())]


def _facing_up(body: Body, expected: Array) -> Body:
    """A d20's faces are only 42 degrees apart, so a side may face the camera as well as the top."""

    def lean(spot: Spot) -> Array:
        return np.asarray((body.place[:2] - spot.centre) / (D20_INRADIUS * body.place.width))

    chances = np.array([spot.chance for spot in body.spots])
    weights = chances * np.exp([LEAN_WEIGHT * lean(spot) @ expected for spot in body.spots])
    weights *= chances.sum() / weights.sum()
    spots = [body.spots[n]._replace(chance=weights[n]) for n in np.argsort(-weights)]
    return replace(body, spots=spots, lean=lean(spots[0]))


def _die(picture: Picture, body: Body, colour: tuple[int, int, int], teaching: bool) -> Die:
    value, top = read_value(picture, body), body.spots[0]
    by_chance = [SIDES[n] for n in np.argsort(-value.shapes) if value.shapes[n] > WORTH_OFFERING]
    sides = next((sides for sides in by_chance if sides != 6), _sides(body))
    chances = value.faces * (SIDES.index(sides) == SHAPE_OF)
    best, *rest = np.argsort(-chances)[:3]
    offered = [best, *(face for face in rest if chances[face] > WORTH_OFFERING)]
    reach = MARGIN * np.linalg.norm(top.axes, axis=1)
    whole = bool((top.centre > reach).all() and (top.centre + reach < picture.shape[1::-1]).all())
    confidence = float(chances[best] * body.presence)
    sure = whole and confidence > SURE
    known_top = whole and (top.chance > CLEAR_TOP or sides == 4)
    signed = known_top and (teaching or not sure)
    return Die(
        FACES[best][1],
        body.place.x,
        body.place.y,
        body.place.width / DIAMETER,
        colour,
        confidence,
        sure,
        tuple(FACES[face][1] for face in offered),
        lean=(float(body.lean[0]), float(body.lean[1])),
        sides=sides,
        other_sides=() if sure else tuple(other for other in by_chance if other != sides),
        signature=signature(value.features) if signed else (),
        likeness=likeness(picture, body, sides) if signed else (),
    )
