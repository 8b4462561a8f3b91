import math
from dataclasses import replace
from itertools import product

import cv2
import numpy as np
import pytest

from rig.sim import render as sim
from rig.sim.render.dice import PIPS
from rig.sim.table import SimTable
from rig.vision.dice import read_dice
from rig.vision.dice.pips import count_pips
from rig.vision.dice.search import find_faces
from rig.vision.dice.shapes import RETRY_POSES, read_bodies
from tests.vision.dice.pictures import IVORY, camera, photo, thrown
from tools.dice.awkward import GlaringLook

ALL = [1, 2, 3, 4, 5, 6]
WHITE, RED = (240, 240, 240), (30, 25, 200)
GREY = np.full((8, 8, 3), 190, np.uint8)
LOOKS = {
    "ivory": IVORY,
    "black": sim.DieLook(body=(25, 25, 25), pips=WHITE),
    "casino": sim.DieLook(body=RED, pips=WHITE, glow=0.8, edge=0.02, pip_depth=0, pip_radius=0.11),
    "marbled": sim.DieLook(body=(150, 60, 30), swirl=(200, 150, 120), pips=(70, 190, 230)),
    "asian": sim.DieLook(pips=(130, 50, 25), one_scale=2.2, one_colour=RED, four_colour=RED),
    "round": sim.DieLook(body=(40, 200, 235), corner=1, pip_spread=0.21),
    "narrow six": sim.DieLook(six_spread=(0.65, 1.05), pip_radius=0.1),
}


def surely(picture):
    reading = read_dice(picture)
    assert reading.sure
    return reading.values


@pytest.mark.parametrize(
    ("look", "slant"), [case for case in product(LOOKS, [5, 45]) if case != ("casino", 5)]
)
def test_top_faces_of_every_make(look, slant):
    assert surely(photo(thrown(ALL, LOOKS[look], pitch=32), camera(slant=slant))) == ALL


def test_clear_dice_from_above_are_right_and_only_the_two_with_its_five_behind_may_be_doubted():
    reading = read_dice(photo(thrown(ALL, LOOKS["casino"], pitch=32), camera(slant=5)))
    assert reading.values == ALL
    assert {die.value for die in reading.dice if die.sure} >= {1, 3, 4, 5, 6}


def test_pips_that_huddle_in_the_middle_of_a_small_face():
    look = sim.DieLook(
        pips=(130, 50, 25), pip_spread=0.135, pip_radius=0.085, six_spread=(0.9, 1.5)
    )
    assert read_dice(photo(thrown(ALL, look), camera(width=22), GREY)).values == ALL


@pytest.mark.parametrize("seed", range(4))
def test_red_pips_on_small_dark_dice_under_a_strip_light_are_mostly_sure_and_never_wrongly(seed):
    look = GlaringLook(
        body=(55, 55, 55), blend=(150, 90, 30), pips=(45, 40, 130), corner=0.6, detail=48, seed=seed
    )
    dice = read_dice(photo(thrown(ALL, look), camera(width=22), GREY)).dice
    sure = [die.value for die in dice if die.sure]
    assert len(sure) == len(set(sure)) >= 5


@pytest.mark.parametrize("kind", ["gingham", "dots", "stripes"])
def test_on_patterned_cloth(kind):
    cloth = sim.textures.pattern(np.random.default_rng(1), (256, 256), WHITE, (60, 40, 150), kind)
    assert surely(photo(thrown(ALL), surface=cloth)) == ALL


def test_twenty_small_dice_in_a_large_picture():
    values = [i % 6 + 1 for i in range(20)]
    picture = photo(thrown(values, columns=5), camera(width=20))
    wide = cv2.copyMakeBorder(picture, 200, 280, 700, 260, cv2.BORDER_REPLICATE)
    assert read_dice(wide).values == sorted(values)


def test_one_die_400_pixels_wide():
    picture = photo(thrown([5]), camera(width=100, size=(160, 160)))
    (die,) = read_dice(cv2.resize(picture, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)).dice
    assert (die.value, die.sure) == (5, True)
    assert die.width == pytest.approx(400, rel=0.12)


def test_touching_dice_each_have_their_place():
    dice, view = [sim.die(IVORY, value, (16.2 * (value - 3.5), 0)) for value in ALL], camera()
    reading = read_dice(photo(dice, view))
    assert [die.value for die in reading.dice] == ALL
    for die, solid in zip(reading.dice, dice, strict=True):
        assert math.dist((die.x, die.y), view.project(np.add(solid.centre, (0, 0, 8)))) < 4


def test_a_coin_a_pencil_and_a_block_are_no_dice():
    things = [
        sim.prop((22, 22, 2), sim.Skin.plain((150, 170, 180), 1.5), (-40, 20), round_=True),
        sim.rod((-50, -35, 4), (50, -25, 4), 3.5, sim.Skin.plain((40, 200, 240))),
        sim.prop((75, 25, 15), sim.Skin.plain((140, 185, 220)), (25, 15), 20),
    ]
    assert surely(photo(things)) == surely(photo([])) == []


def test_a_square_tray_is_not_a_die_with_dice_for_pips():
    table = SimTable(4)
    table.roll([1, 6])
    table.advance(3)
    assert read_dice(table.dice_camera.picture()).values == [1, 6]


def test_a_cocked_die_is_doubtful_and_its_neighbours_are_not():
    reading = read_dice(photo([*thrown([2, 5], pitch=30), sim.die(IVORY, 3, (45, 0), 20, lean=33)]))
    assert [(die.value, die.sure) for die in reading.dice] == [(2, True), (5, True), (3, False)]
    assert not reading.sure


@pytest.mark.parametrize(("seed", "flat"), [(5, 1), (10, 2), (27, 3)])
def test_a_cocked_die_that_looks_only_a_little_odd_is_doubtful(seed, flat):
    table = SimTable(seed)
    table.roll(count=flat)
    table.roll_cocked()
    while table.busy:
        table.advance(1)
    dice = read_dice(table.dice_camera.picture()).dice
    assert sorted(die.sure for die in dice) == [False] + [True] * flat


def test_a_half_hidden_die_is_doubtful():
    finger = sim.rod((8, -60, 26), (8, 40, 26), 7, sim.Skin.plain((130, 160, 215)))
    assert not read_dice(photo([sim.die(IVORY, 5), finger])).sure


def test_a_dies_colour_outlasts_a_change_of_light():
    bodies = [WHITE, RED, (180, 70, 30), (60, 150, 40), (40, 200, 235), (25, 25, 25)]
    looks = [sim.DieLook(body=b, pips=(20, 20, 20) if sum(b) > 450 else WHITE) for b in bodies]
    dice = [thrown(ALL, look)[i] for i, look in enumerate(looks)]
    evening = sim.Effects(exposure=0.35, white_balance=(0.7, 1, 1.25), noise=2)
    by_day, by_lamp = (
        {die.value: die.colour for die in read_dice(picture).dice}
        for picture in (photo(dice), photo(dice, effects=evening, light=sim.Light(300, 35)))
    )
    assert sorted(by_day) == sorted(by_lamp) == ALL
    for value, colour in by_lamp.items():
        assert min(by_day, key=lambda other: math.dist(by_day[other], colour)) == value
        assert math.dist(by_day[value], bodies[value - 1][::-1]) < 60


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 3), (17, 23)])
def test_a_sliver_of_a_picture_has_no_dice(size):
    assert read_dice(np.full((*size, 3), 90, np.uint8)).values == []


def pip_map(places):
    odds = np.full((24, 24), -6, np.float32)
    for across, down in places:
        odds[12 + 3 * down, 12 + 4 * across + down] = 2
    return odds


@pytest.mark.parametrize("value", ALL)
def test_the_pips_of_a_slanted_face_are_counted(value):
    assert count_pips(pip_map(PIPS[value])) == value


def test_pips_that_no_face_has_are_not_counted():
    assert count_pips(pip_map(PIPS[4][:3])) is None
    assert count_pips(pip_map([*PIPS[3], (1, -1)])) is None


def test_a_die_is_read_once_though_the_shape_reader_takes_its_shadow_for_its_body(monkeypatch):
    picture = photo(thrown([5]))
    (face,), _ = find_faces(picture)
    (body,) = read_bodies(picture, [face.place._replace(width=60)], RETRY_POSES)
    shadow = replace(body, place=body.place._replace(x=body.place.x + 35))
    monkeypatch.setattr("rig.vision.dice.bodies._bodies_at", lambda *_: [shadow])
    assert read_dice(picture).values == [5]
