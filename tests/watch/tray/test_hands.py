"""Hands that hide, push, take and throw dice."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.watch.tray.flat_tray import AWAY, RED, WIDTH, Cube, FlatTray


@pytest.mark.parametrize("hand_goes_to", [AWAY, (20, 40)], ids=["out of view", "stays in view"])
@pytest.mark.parametrize("value", [3, 6])
def test_a_die_picked_up_and_thrown_again_is_a_new_roll(tray, value, hand_goes_to):
    first = Cube(3, (200, 100))
    tray.throw(first)
    tray.pick_up(first, to=hand_goes_to)
    tray.throw(Cube(value, (250, 130)))
    assert tray.values == [[3], [value]]
    assert tray.rolls[1].lifted == (tray.rolls[0].dice[0].id,)


def test_a_die_snatched_up_while_the_hand_never_rests_still_counts(tray):
    cube = Cube(6, (260, 100))
    tray.throw(cube, hand=(40, 50), then=0)
    tray.move(0.35, (150, 60))
    tray.move(0.12, cube.at)
    tray.dice.remove(cube)
    tray.move(0.3, AWAY)
    tray.wait(1)
    assert tray.values == [[6]]


@pytest.mark.parametrize("pause", [0, 0.5, 3])
def test_a_hand_over_the_dice_is_no_roll_however_long_it_stays(tray, pause):
    tray.move(0.5, (160, 120))
    tray.wait(pause)
    tray.move(0.5, AWAY)
    tray.throw(Cube(1, (80, 140)))
    assert tray.values == [[1]]
    assert tray.rolls[0].lifted == ()


@pytest.mark.parametrize("ends_on", [4, 5])
def test_a_die_pushed_by_hand_is_no_roll(tray, ends_on):
    tray.move(0.4, (80, 120))
    tray.move(0.5, (200, 120), {tray.dice[0]: (240, 120)})
    tray.dice[0].value = ends_on
    tray.move(0.4, AWAY)
    tray.wait(2)
    assert tray.values == []


def test_clearing_the_tray_is_no_roll_and_the_same_values_count_afterwards(tray):
    tray.pick_up(*tray.dice)
    tray.wait(0.5)
    tray.throw(Cube(4, (125, 125)), Cube(2, (215, 180)))
    assert tray.values == [[2, 4]]
    assert len(tray.rolls[0].lifted) == 2


def test_dice_under_a_hand_in_the_first_frame_are_an_offer_and_the_next_throw_is_prompt():
    tray = FlatTray(Cube(4, (120, 120)), hand=(200, 120))
    tray.move(0.4, AWAY)
    tray.throw(Cube(3, (170, 125)), then=0.35)
    assert [(roll.values, roll.unwatched, roll.sure) for roll in tray.rolls] == [
        ([4], True, False),
        ([3], False, True),
    ]


def test_a_handful_thrown_again_is_all_new_though_one_die_lands_as_it_lay():
    old = [Cube(4, (120, 120)), Cube(2, (160, 120)), Cube(5, (200, 120))]
    tray = FlatTray(*old)
    tray.move(0.3, (210, 120))
    tray.dice.clear()
    tray.move(0.15, (10, 40))
    tray.throw(Cube(1, (110, 190)), Cube(6, (270, 190)), Cube(5, (215, 130)), hand=AWAY)
    assert tray.values == [[1, 5, 6]]


def test_a_die_half_hidden_by_a_hand_is_no_roll_though_another_tumbles_past_it():
    tray = FlatTray(Cube(3, (120, 120)))
    tray.move(0.4, (82, 120))
    tray.dice[0].value, tray.dice[0].at = 2, (123, 120)
    tray.throw(Cube(6, (155, 135)))
    tray.dice[0].value, tray.dice[0].at = 3, (120, 120)
    tray.move(0.4, AWAY)
    tray.wait(1)
    assert tray.values == [[6]]


def test_a_throw_waits_for_a_die_under_the_hand_that_threw_it():
    tray = FlatTray(hand=(-30, 190))
    tray.move(0.3, (90, 190))
    tray.throw(Cube(3, (240, 100)), Cube(6, (180, 90)), Cube(1, (60, 190)), then=0.3)
    tray.move(0.25, (-60, 190))
    tray.wait(1)
    assert tray.values == [[1, 3, 6]]


def test_a_hand_that_pauses_over_the_trays_rim_is_not_taken_for_one_that_has_left():
    def rimmed(picture, t):
        bare = (picture[..., 2] < 60)[..., None]
        rim = cv2.rectangle(picture.copy(), (-9, 92), (170, 148), (255, 255, 255), 5)
        return np.where(bare, rim, picture)

    tray = FlatTray(lens=rimmed)
    tray.throw(Cube(4, (120, 120)))
    tray.move(0.4, (140, 120))
    tray.wait(0.8)
    assert tray.watcher.camera_state == "waiting"


def test_a_die_thrown_again_to_the_same_place_and_face_is_an_offer(tray):
    tray.pick_up(tray.dice[0])
    tray.wait(0.4)
    tray.throw(Cube(4, (120, 120)))
    assert [(roll.values, roll.unwatched) for roll in tray.rolls] == [([4], True)]


def test_a_die_that_a_hand_carries_off_and_leaves_is_no_roll_though_a_moth_is_there(tray):
    four = tray.dice[0]
    tray.move(0.3, four.at)
    tray.move(0.3, (60, 60), {four: (60, 60)})
    tray.hand = AWAY
    tray.lens = lambda picture, t: cv2.ellipse(
        picture, (60, 60 + round(120 * (t - left_t))), (9, 5), 900 * t, 0, 360, (150, 170, 180), -1
    )
    left_t = tray.t + 0.1
    tray.wait(3)
    assert tray.rolls == []


class CornerTray(FlatTray):
    """The corner that a hand leaves of a die is read as a small one, tinted by the finger."""

    def read(self, picture):
        reading = super().read(picture)
        dice = (
            replace(d, width=WIDTH / 2, colour=RED) if d.value == 1 else d for d in reading.dice
        )
        return replace(reading, dice=tuple(dice))


def test_the_corner_of_a_die_beside_a_finger_is_no_part_of_a_throw():
    old = Cube(3, (120, 120))
    tray = CornerTray(old)
    tray.move(0.4, (82, 120))
    old.value, old.at = 1, (126, 114)
    tray.throw(Cube(6, (155, 135)), then=1.5)
    assert [(roll.values, roll.sure) for roll in tray.rolls] == [([6], True)]


def test_a_die_thrown_again_out_of_focus_counts_though_it_knocks_another(monkeypatch):
    monkeypatch.setattr("rig.watch.tray.sightings.find_places", lambda *_: [])
    again, other = Cube(3, (100, 60)), Cube(2, (200, 150))
    tray = FlatTray(again, other)
    tray.move(0.3, again.at)
    tray.dice.remove(again)
    tray.move(0.3, (10, 40))
    tray.move(0.3, (-20, 60))
    tray.throw(Cube(5, (240, 120)), hitting={other: (180, 170)}, hand=AWAY, then=1.5)
    assert tray.values == [[5]]


def test_a_die_that_is_set_down_where_another_was_pushed_from_is_an_offer():
    four = Cube(4, (120, 120))
    tray = FlatTray(four, Cube(2, (220, 190)), fps=30)
    tray.move(0.4, four.at)
    tray.move(0.4, (200, 120), {four: (200, 120)})
    tray.dice.append(Cube(1, (122, 122)))
    tray.move(0.6, AWAY)
    tray.wait(1)
    assert [(roll.values, roll.unwatched) for roll in tray.rolls] == [([1], True)]


def test_dice_that_are_swept_up_with_a_snatched_one_are_no_part_of_the_next_throw():
    old, snatched = Cube(4, (200, 100)), Cube(6, (260, 100))
    tray = FlatTray(old)
    tray.throw(snatched, then=0.07)
    tray.move(0.2, snatched.at)
    tray.dice.clear()
    tray.move(0.3, AWAY)
    tray.wait(1.5)
    tray.throw(Cube(4, (215, 125)), Cube(6, (270, 130)), Cube(1, (100, 190)))
    assert tray.values == [[6], [1, 4, 6]]
    assert tray.rolls[1].sure
