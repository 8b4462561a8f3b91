"""Dice with numerals, dice with a logo, and dice that are not D6s."""

import math

import pytest

from rig.sim import render as sim
from rig.table.learning.lessons import lesson_from
from rig.table.learning.recall import recall
from rig.vision.dice import read_dice
from rig.watch.events import RolledDie
from tests.vision.dice.pictures import (
    IVORY,
    barrel,
    camera,
    numbered,
    photo,
    polyhedral,
    thrown,
    with_logo,
)

ALL = [1, 2, 3, 4, 5, 6]
WHITE = (240, 240, 240)
BODIES = {
    "plain": sim.DieLook(),
    "marbled": sim.DieLook(body=(150, 60, 30), swirl=(200, 130, 100), pips=(70, 190, 230)),
    "speckled": sim.DieLook(body=(40, 70, 220), speckles=(40, 150, 240), pips=(20, 20, 20)),
    "translucent": sim.DieLook(body=(160, 70, 20), pips=WHITE, glow=0.7),
}
BLUE = sim.DieLook(body=(190, 90, 30), pips=WHITE)


@pytest.mark.parametrize("slant", [5, 40])
@pytest.mark.parametrize("body", BODIES)
def test_numerals_at_any_rotation(body, slant):
    reading = read_dice(photo(thrown(ALL, numbered(BODIES[body]), pitch=32), camera(slant=slant)))
    assert (reading.values, reading.other_dice) == (ALL, ())
    # This font's heavy 5 is nearly closed, and on marble it is rightly doubted.
    assert [die.value for die in reading.dice if not die.sure] in ([], [5])


@pytest.mark.parametrize("sides", [4, 8, 10, 12, 20])
@pytest.mark.parametrize("body", ["plain", "marbled"])
def test_another_shape_is_reported_and_never_counted(body, sides):
    look, view = BODIES[body], camera()
    other = polyhedral(sides, look, (0, -25), 11 * sides)
    sixes = [sim.die(numbered(look), 3, (-25, 15), 20), sim.die(IVORY, 2, (25, 15))]
    reading = read_dice(photo([*sixes, other], view))
    assert (reading.values, reading.sure) == ([2, 3], True)
    (ignored,) = reading.other_dice
    assert math.dist((ignored.x, ignored.y), view.project(other.centre)) < 12


@pytest.mark.parametrize("body", BODIES)
def test_a_barrel_is_asked_about_and_never_counted_as_a_d6(body):
    for value in (1, 2, 3, 4):
        reading = read_dice(photo([barrel(BODIES[body], value, yaw=37 * value)]))
        assert [die.sure for die in reading.dice] == [False]


@pytest.mark.parametrize("logo", ["crown", "bolt"])
def test_a_logo_is_doubtful_and_never_missing(logo):
    reading = read_dice(photo(thrown([2, 6, 4], with_logo(BLUE, logo))))
    assert [(die.sure, bool(die.symbol)) for die in reading.dice] == [
        (True, False),
        (False, True),
        (True, False),
    ]
    assert not reading.sure


def test_a_logo_is_known_again_at_any_rotation_and_another_is_not():
    def logos(name, **view):
        dice = read_dice(photo(thrown([6] * 6, with_logo(BLUE, name)), camera(**view))).dice
        return [
            RolledDie(nth, None, False, die.likely, die.colour, symbol=die.symbol.signature)
            for nth, die in enumerate(dice)
        ]

    lessons = [lesson_from(logos("crown")[0], (6, 6), "answered")]
    assert [recall(lessons, die) for die in logos("crown", width=34, slant=20)] == [(6, 6)] * 6
    assert [recall(lessons, die) for die in logos("bolt")] == [None] * 6
