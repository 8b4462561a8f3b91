"""The tray's watcher on the simulated table's pictures, with the real reader."""

from dataclasses import replace
from functools import cache, partial

import cv2
import numpy as np
import pytest

from rig.devices.interfaces import Frame
from rig.sim.render import DieLook
from rig.sim.table import SimTable
from rig.vision.dice import read_dice
from rig.watch.playback import frame_calls, play
from rig.watch.tray.watcher import TrayWatcher
from tests.sim.test_actions import needs_mujoco
from tools.watch.degradations import DEGRADATIONS
from tools.watch.disturbed_throws import Evening

FPS = 15


def film(table, then=1.2):
    table.wait(then)
    frames = []
    while table.busy:
        frames.append(Frame(table.dice_camera.picture(), len(frames) / FPS))
        table.advance(1 / FPS)
    return frames


def table_with(values, seed=2):
    table = SimTable(seed)
    if values:
        table.roll(values, colour="white")
    table.advance(3)
    table.wait(0.6)
    return table


@cache
def throw():
    """A 1, a 4 and a 6 land beside a 2 and a 5. They fly from 0.9 s to about 1.7 s."""
    table = table_with([2, 5])
    table.roll([1, 4, 6], colour="white")
    return film(table, then=1.6)


def watch(frames, read=read_dice):
    return list(play(frame_calls(TrayWatcher(read), frames)))


def story(rolls):
    return [
        (sorted(roll.values), "offer" if roll.unwatched else "sure" if roll.sure else "question")
        for roll in rolls
    ]


@pytest.mark.parametrize("fault", ["plain", "cut-short", "torn", "sticking", "hand-held"])
def test_a_throw_is_one_sure_roll_through_a_poor_camera(fault):
    assert story(watch(DEGRADATIONS[fault](throw()))) == [([1, 4, 6], "sure")]


@pytest.mark.parametrize("start", [0.8, 1.1, 1.4])
@pytest.mark.parametrize("fault", ["gap", "stuck"])
def test_half_a_second_lost_in_mid_throw_changes_nothing(fault, start):
    frames = throw()
    first, last = round(start * FPS), round((start + 0.5) * FPS)
    held = [replace(frame, picture=frames[first].picture) for frame in frames[first + 1 : last]]
    shown = frames[: first + 1] + (held if fault == "stuck" else []) + frames[last:]
    assert story(watch(shown)) == [([1, 4, 6], "sure")]


def test_a_picture_that_sticks_for_good_in_mid_throw_gives_no_sure_roll():
    frames = throw()
    for first in range(20, 25):
        held = [replace(frame, picture=frames[first].picture) for frame in frames[first:]]
        assert not any(roll.sure for roll in watch(frames[:first] + held))


@pytest.mark.parametrize("lying", [[], [2, 5]])
def test_a_video_that_starts_in_mid_throw_never_gives_part_of_it_as_sure(lying):
    table = table_with(lying)
    table.roll([1, 4, 6], colour="white")
    frames = film(table)
    told = [roll for first in range(15, 24) for roll in story(watch(frames[first:]))]
    assert ([1, 4, 6], "question") in told
    assert all(values == [1, 4, 6] for values, kind in told if kind == "sure")


def test_a_die_that_the_reader_misses_becomes_a_question():
    def blind_to_fours(picture):
        reading = read_dice(picture)
        return replace(reading, dice=tuple(die for die in reading.dice if die.value != 4))

    (roll,) = watch(throw(), blind_to_fours)
    (unread,) = (die for die in roll.dice if not die.sure)
    assert story([roll]) == [([1, 6], "question")]
    assert unread.picture.startswith(b"\xff\xd8")


@pytest.mark.parametrize("seed", [1, 2])
def test_dice_that_a_hand_sets_down_are_an_offer(seed):
    table = table_with([3, 6], seed)
    table.wait(1.5)
    table.clear_tray()
    clearing = film(table, then=0.5)
    backwards = [Frame(frame.picture, n / FPS) for n, frame in enumerate(reversed(clearing))]
    assert story(watch(backwards)) == [([3, 6], "offer")]


def test_a_die_that_a_moving_camera_brings_into_view_is_an_offer():
    camera = table_with([1, 3, 6]).dice_camera
    *_, last = read_dice(camera.picture()).dice
    ends = np.linspace(last.x - 30, last.x + 40, 20).round().astype(int)
    ends = np.pad(ends, 20, "edge").clip(max=camera.size[0])
    frames = [Frame(camera.picture()[:, x - ends[0] : x], n / FPS) for n, x in enumerate(ends)]
    rolls = watch(frames)
    assert all(roll.unwatched for roll in rolls)
    assert last.value in [value for roll in rolls for value in roll.values]


def test_a_camera_that_comes_back_aimed_elsewhere_gives_no_roll_but_an_offer():
    table = table_with([2, 5])
    before = film(table, then=0)
    table.roll([3], colour="white")
    table.nudge_camera("dice")
    table.advance(5)
    after = [replace(frame, t=frame.t + 5) for frame in film(table, then=2)]
    assert story(watch(before + after)) == [([3], "offer")]


@needs_mujoco
@pytest.mark.parametrize("seed", [27, 28, 50])  # In each, an old die is shoved by over 4 cm.
def test_a_throw_that_shoves_old_dice_far_is_right_or_a_question(seed):
    table = SimTable(seed, physics=True)
    table.roll([1, 2, 2, 3, 3], colour="white")
    table.advance(4)
    table.wait(0.6)
    table.roll([5, 6], colour="white")
    ((values, kind),) = story(watch(film(table)))
    assert len(values) == 2
    assert kind == "question" or (values, kind) == ([5, 6], "sure")


def test_a_knocked_camera_and_a_moved_lamp_are_no_roll():
    table = table_with([2, 5, 5])
    table.nudge_camera("dice")
    table.change_light(0.5, move_lamp=True)
    table.wait(0.5)
    table.roll([5], colour="white")
    assert story(watch(film(table))) == [([5], "sure")]


@pytest.mark.parametrize("seed", [0, 2, 6])
def test_a_lone_cocked_die_is_a_question_once_flat_dice_have_been_seen(seed):
    table = table_with([2, 5, 3], seed)
    table.clear_tray()
    table.roll_cocked(4, "white")
    table.wait(1.2)
    table.rethrow(6)
    (_, cocked), flat = story(watch(film(table)))
    assert cocked == "question"
    assert flat == ([6], "sure")


@pytest.mark.parametrize("colour", ["red", "green"])
def test_translucent_dice_are_one_sure_roll(colour, monkeypatch):
    monkeypatch.setattr("rig.sim.random_scene.DieLook", partial(DieLook, glow=0.7))
    table = table_with([2])
    table.roll([3, 4, 6], colour=colour)
    assert story(watch(film(table))) == [([3, 4, 6], "sure")]


def test_a_faint_die_is_part_of_the_throw():
    def darkened(picture):
        return cv2.convertScaleAbs(picture, alpha=0.3)

    table = table_with([], seed=7)
    table.roll([2, 3], colour="black")
    frames = film(table)
    # The reader is given the light back, so that only the watcher is tried.
    rolls = watch(
        [replace(frame, picture=darkened(frame.picture)) for frame in frames],
        lambda picture: read_dice(cv2.convertScaleAbs(picture, alpha=1 / 0.3)),
    )
    assert [sorted(roll.values) for roll in rolls] == [[2, 3]]


@pytest.mark.parametrize("disturbance", ["hunt_focus", "sweep_shadow", "fly_moth", "night_mode"])
def test_a_disturbance_as_a_die_lands_adds_no_old_die_to_the_roll(disturbance):
    table = table_with([2, 5, 5])
    getattr(table, disturbance)(after=0.5)
    table.roll([3], colour="white")
    assert story(watch(film(table, then=1.6))) == [([3], "sure")]


def test_a_cocked_die_is_a_question_in_the_first_roll_that_the_rig_sees():
    table = table_with([])
    table.roll_cocked(4, "white")
    assert [kind for _, kind in story(watch(film(table)))] == ["question"]


@pytest.mark.parametrize("after", [0.1, 0.15, 0.2])
def test_a_die_that_is_snatched_as_it_stops_is_not_lost(after):
    table = table_with([2])
    table.roll_and_snatch(5, after)
    assert story(watch(film(table))) in ([([5], "question")], [([5], "sure")])


@pytest.mark.parametrize("seed", [3064, 3066])  # In each, the hand is as grey as the tray.
def test_a_die_that_is_pushed_in_night_mode_is_no_roll(seed):
    table = table_with([6], seed)
    table.night_mode()
    table.advance(2)
    for _ in range(3):
        table.wait(0.6)
        table.shove_die()
    assert watch(film(table)) == []


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_die_thrown_again_for_the_same_value_counts_though_it_flies_out_of_focus(seed):
    table = table_with([2, 3], seed)
    table.rethrow(3)
    frames = film(table)
    at_rest = frames[-1].t - (table.now - table.truth.rolls[-1].t)

    def hunting(frame):
        flying = at_rest - 1.3 < frame.t < at_rest
        return cv2.GaussianBlur(frame.picture, (0, 0), 4) if flying else frame.picture

    shown = [replace(frame, picture=hunting(frame)) for frame in frames]
    assert [values for values, _ in story(watch(shown))] == [[3]]


@needs_mujoco
def test_clearing_the_tray_in_night_mode_is_no_roll_though_the_fingers_leave_half_a_face():
    evening = Evening(1058, 10)  # Before its last throw, a hand as grey as the tray clears it.
    frames = [frame for frame in evening.frames() if len(evening.disturbances) == 10]
    assert story(watch(frames)) == [(sorted(evening.truth[-1].values), "sure")]


@needs_mujoco
def test_the_rims_shadow_is_no_die_when_the_lamp_moves_under_a_passing_shadow():
    evening = Evening(40012, 5)  # The lamp is moved before its last throw.
    frames = [frame for frame in evening.frames() if frame.t > 15.5]
    assert story(watch(frames)) == [(sorted(evening.truth[-1].values), "sure")]


@needs_mujoco
def test_a_die_that_is_pushed_and_then_knocked_before_the_tray_is_still_is_no_part_of_the_throw():
    evening = Evening(83066, 10)
    frames = [frame for frame in evening.frames() if 29.9 < frame.t < 34]
    assert story(watch(frames)) == [([4], "sure")]
