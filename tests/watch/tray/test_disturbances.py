"""Changes of light and focus, shadows, moths and faults of the camera."""

import cv2
import numpy as np
import pytest

from rig.devices.interfaces import Frame
from tests.watch.tray.flat_tray import RED, Cube, FlatTray
from tools.watch.degradations import DEGRADATIONS


def test_changes_of_light_are_no_roll(tray):
    for tray.light in (0.5, 1.05, 0.0, 0.8):
        tray.wait(0.5)
        assert tray.watcher.camera_state == ("ready" if tray.light else "blind")
    tray.throw(Cube(3, (240, 100)))
    assert tray.values == [[3]]


def banded(picture, t):
    bands = 1 + 0.12 * np.sin(np.arange(len(picture)) / 13 + 27 * t)
    return (picture * bands[:, None, None]).clip(0, 255).astype(np.uint8)


def test_a_flickering_lamp_neither_stirs_the_tray_nor_hides_a_roll():
    tray = FlatTray(Cube(4, (120, 120)), lens=banded)
    tray.wait(1)
    assert tray.reads == 1
    tray.throw(Cube(3, (240, 100)))
    assert tray.values == [[3]]


def test_a_camera_held_in_the_hand_sees_the_same_rolls():
    tray = FlatTray(Cube(4, (120, 120)), Cube(2, (220, 190)), sway=9)
    tray.wait(1)
    tray.throw(Cube(4, (150, 120)))
    tray.wait(1)
    tray.throw(Cube(6, (250, 110)))
    assert tray.values == [[4], [6]]


@pytest.mark.parametrize("fault", ["frozen", "dark", "covered", "unplugged"])
def test_dice_that_land_while_the_camera_cannot_see_are_marked_as_unwatched(fault):
    tray = FlatTray(Cube(4, (120, 120)))
    tray.wait(4)
    last = tray.picture()
    tray.lens = lambda picture, t: {
        "frozen": last,
        "dark": last // 20,
        "covered": last * 0 + 30,
    }.get(fault)
    tray.throw(Cube(2, (240, 100)), then=1.5)
    assert fault == "unplugged" or tray.watcher.camera_state == "blind"
    tray.lens = None
    tray.wait(0.5)
    tray.throw(Cube(5, (80, 190)))
    assert [(roll.values, roll.unwatched) for roll in tray.rolls] == [([2], True), ([5], False)]


def test_an_empty_dark_tray_is_not_a_blind_camera():
    tray = FlatTray(light=0.45)
    tray.wait(3)
    assert tray.watcher.camera_state == "ready"
    tray.throw(Cube(3, (240, 100)))
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([3], True)]


def test_long_shadows_that_leave_the_picture_are_neither_hands_nor_dice():
    tray = FlatTray(shadow=80)
    tray.throw(Cube(3, (40, 120)), Cube(6, (85, 100)), Cube(2, (70, 170)), then=0.4)
    assert [(sorted(roll.values), roll.sure) for roll in tray.rolls] == [([2, 3, 6], True)]


def test_a_missed_die_is_asked_about_though_long_shadows_join_it_to_the_others():
    tray = FlatTray(shadow=110)
    tray.throw(Cube(3, (140, 120)), Cube(6, (250, 105), recognised=False))
    (roll,) = tray.rolls
    assert (roll.values, len(roll.dice), roll.sure) == ([3], 2, False)


def test_a_small_shadow_that_leaves_is_no_die():
    grain = cv2.blur(np.random.default_rng(0).integers(0, 40, (240, 320, 3), np.uint8), (5, 5))

    def shaded(picture, t):
        centre = round(100 + 150 * max(t - 1, 0)), 110
        light = cv2.circle(np.ones(picture.shape), centre, 12, (0.75,) * 3, -1)
        return (cv2.add(picture, grain) * cv2.blur(light, (5, 5))).astype(np.uint8)

    tray = FlatTray(Cube(4, (220, 190)), lens=shaded)
    tray.wait(4)
    assert tray.rolls == []


def night(picture, t):
    return cv2.transform(picture, np.array([[0.1, 0.3, 0.7]] * 3))


def with_moth(picture, t):
    place = round(160 + 140 * np.sin(2.3 * t)), round(130 + 70 * np.sin(3.1 * t))
    return cv2.ellipse(picture, place, (7, 4), 400 * t, 0, 360, (150, 170, 180), -1)


def through(degradation):
    return lambda picture, t: next(iter(DEGRADATIONS[degradation]([Frame(picture, t)]))).picture


@pytest.mark.parametrize(
    "lens",
    [through("refocusing"), through("shadowed"), with_moth, night],
    ids=["focus", "shadow", "moth", "night mode"],
)
def test_a_die_that_has_not_moved_is_never_a_roll(lens):
    tray = FlatTray(Cube(4, (120, 120)), Cube(2, (220, 190), RED))
    tray.lens = lens
    tray.wait(2.5)
    tray.throw(Cube(4, (170, 100)), then=1.5)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([4], True)]


def test_a_moth_does_not_hold_a_doubtful_die_over_to_the_next_throw():
    tray = FlatTray(lens=with_moth)
    tray.throw(Cube(5, (240, 100), sure=False), then=1.6)
    tray.throw(Cube(3, (80, 190)), then=1.6)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([5], False), ([3], True)]


def test_a_die_seen_in_night_mode_has_no_colour():
    tray = FlatTray(lens=night)
    tray.throw(Cube(5, (240, 100), RED))
    assert [die.colour for die in tray.rolls[0].dice] == [None]


def test_a_die_that_a_moth_has_crossed_is_no_roll_though_it_is_then_misread():
    def with_slow_moth(picture, t):
        place = round(120 + 150 * (t - 0.8)), 120
        return cv2.ellipse(picture, place, (9, 5), 900 * t, 0, 360, (150, 170, 180), -1)

    three = Cube(3, (120, 120))
    tray = FlatTray(three, lens=with_slow_moth)
    tray.wait(0.9)
    three.misread_as = 2
    tray.wait(3)
    assert tray.rolls == []


def test_a_moth_that_keeps_fluttering_at_a_new_die_does_not_hold_up_its_roll():
    def with_settling_moth(picture, t):
        place = 240 + round(9 * np.cos(20 * t)), 100 + round(9 * np.sin(20 * t))
        return cv2.circle(picture, place, 4, (90, 110, 120), -1) if t > 0.85 else picture

    tray = FlatTray(lens=with_settling_moth)
    tray.throw(Cube(5, (240, 100)), then=1.6)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([5], True)]


def test_a_shadow_that_leaves_with_the_dice_in_it_is_no_hand():
    def shaded(picture, t):
        picture[:, 150:240] //= 1 + (t < 2.1)
        return picture

    old = [Cube(n + 1, (175 + 35 * (n % 2), 25 + 35 * n)) for n in range(6)]
    tray = FlatTray(Cube(6, (290, 200)), *old, lens=shaded)
    tray.throw(Cube(5, (60, 200)))
    tray.pick_up(*old)
    tray.throw(Cube(3, (185, 130)), then=0.7)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([5], True), ([3], True)]


class GreyHandTray(FlatTray):
    """In night mode, a hand only darkens the tray and hides its dice, much as a shadow would."""

    def picture(self):
        picture = super().picture()
        picture[(picture[..., 2] > 205) & (picture[..., 0] < 130)] = 45, 75, 30
        return night(picture, self.t)


def test_a_die_that_an_unseen_hand_took_while_a_moth_flew_is_not_missed_from_the_next_throw():
    def with_small_moth(picture, t):
        return cv2.circle(picture, (round(200 + 60 * np.sin(5 * t)), 20), 2, (200, 200, 200), -1)

    tray = GreyHandTray(Cube(4, (60, 150)), lens=with_small_moth)
    tray.pick_up(*tray.dice)
    tray.wait(0.4)
    tray.throw(Cube(6, (240, 140)), then=1.6)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([6], True)]


def test_a_die_that_is_unread_while_the_focus_is_a_little_soft_waits_for_a_sharp_look():
    def soft(picture, t):
        cube.recognised = t > 1.45
        return cv2.GaussianBlur(picture, (0, 0), 1.25) if 0.5 < t < 1.45 else picture

    cube = Cube(5, (240, 100))
    tray = FlatTray(Cube(4, (120, 120)), lens=soft)
    tray.throw(cube, then=1.5)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([5], True)]
