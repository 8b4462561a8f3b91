"""Every fall is one collapse, and nothing else is any."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from rig.vision.readings import TowerReading
from rig.vision.tower.reader import read_in_game
from rig.watch.events import Bump, Collapse, Replay, TowerSeen
from rig.watch.tower.changes.changes import Changes
from rig.watch.tower.replay_buffer import AFTER_S, BEFORE_S
from tests.watch.tower.driver import WatchedTable, only, story
from tools.tower.rooms import Room
from tools.watch.episodes import Sleeve

either_way = pytest.mark.parametrize("tilt", [False, True], ids=["camera", "fused"])


@either_way
@pytest.mark.parametrize(
    ("fall", "left"),
    [({}, "down"), ({"stump": 7}, "/7"), ({"behind_arm": True}, "down")],
    ids=["full", "top only", "behind an arm"],
)
def test_a_fall_is_one_collapse(tilt, fall, left):
    table = WatchedTable(2, tilt=tilt)
    events = table.topple(**fall)
    (collapse,), (truth,) = only(Collapse, events), table.table.truth.falls
    assert collapse.sure
    assert truth.t - 0.3 <= collapse.t <= truth.impact + 1.5
    assert story(events)[-2].endswith(left)
    assert story(events)[-1] == "away"
    assert not only(Bump, events)


@either_way
def test_a_table_edge_just_behind_the_top_is_not_taken_for_the_top(tilt):
    table = WatchedTable(53, tilt=tilt)
    (collapse,) = only(Collapse, table.topple())
    assert collapse.t < table.table.truth.falls[0].impact + 1


def test_a_clatter_and_lost_storeys_are_a_fall_even_if_no_debris_shows(monkeypatch):
    monkeypatch.setattr(Changes, "debris_and_cover", lambda self, t: (0, 0))
    table = WatchedTable(2, tilt=True)
    (collapse,) = only(Collapse, table.topple())
    assert collapse.sure
    assert collapse.t < table.table.truth.falls[0].impact + 1


@either_way
def test_the_life_of_a_room_brings_no_collapse_and_hides_none(tilt):
    table = WatchedTable(tilt=tilt)
    bumped = table.bump(2.5)
    assert (story(bumped), len(only(Bump, bumped))) == ([], int(tilt))
    assert story(table.roll(count=6)) == []
    assert story(table.drop_spare()) == []
    assert set(story(table.walk_past())) <= {"hands", "away"}
    assert story(table.change_light(0.3, move_lamp=True)) == []
    assert story(table.nudge_camera()) == []
    assert story(table.topple()) == ["hands", "fall", "down", "away"]


@either_way
def test_taking_the_tower_apart_is_no_collapse(tilt):
    table = WatchedTable(tilt=tilt, blocks=15, storeys=8)
    words = story(table.rebuild(blocks=6, storeys=4))
    assert "down" in words
    assert not only(Collapse, table.events)
    assert words[-2:] == ["6/4", "away"]


def test_a_fall_has_a_replay_and_the_same_tower_is_told_again_once_it_is_up():
    table = WatchedTable(blocks=12, storeys=7)
    layers = table.table.truth.layers
    table.wait(BEFORE_S)
    table.topple()
    assert story(table.build(layers))[-2:] == ["12/7", "away"]

    (collapse,), (replay,) = only(Collapse, table.events), only(Replay, table.events)
    times = [t for t, _ in replay.frames]
    assert replay.collapse_t == collapse.t
    assert times == sorted(times)
    assert times[0] == -BEFORE_S
    assert 0 < times[-1] <= AFTER_S + 0.2
    first, last = (cv2.imdecode(np.frombuffer(replay.frames[i][1], np.uint8), 0) for i in (0, -1))
    assert cv2.absdiff(first, last).max() > 40


def test_the_tilt_sensor_alone_asks_about_a_fall_and_not_about_a_bump():
    table = WatchedTable(camera=False, tilt=True)
    assert [type(event) for event in table.bump(3)] == [Bump]
    assert story(table.roll(count=6) + table.drop_spare() + table.pull()) == []
    assert story(table.topple()) == ["fall?"]
    assert not only(Replay, table.wait(3))


@pytest.mark.parametrize("fault", ["frozen", "covered", "unplugged"])
def test_a_failed_camera_is_blind_and_hands_over_to_the_tilt_sensor(fault):
    table = WatchedTable(tilt=True)
    table.wait(2)
    camera = table.table.tower_camera
    camera.fail(fault)
    assert table.wait(2.2) == []
    assert table.watcher.camera_state == "blind"
    assert story(table.topple()) == ["fall?"]

    camera.mend()
    assert story(table.wait(1)) == ["hands", "down", "away"]
    assert table.watcher.camera_state == "ready"


def test_a_camera_that_freezes_just_before_a_fall_does_not_vouch_for_the_tower():
    table = WatchedTable(tilt=True)
    table.wait(2)
    table.table.tower_camera.fail("frozen")
    assert story(table.topple()) == ["fall?"]


def test_a_camera_that_comes_back_holds_its_old_count_until_it_has_looked_again():
    table = WatchedTable()
    table.table.tower_camera.fail("covered")
    table.pull()
    table.table.tower_camera.mend()
    assert story(table.wait(1 / table.fps)) == ["hands"]
    assert story(table.wait(1)) == ["20/10", "away"]


def test_a_tower_that_is_down_when_the_only_sensor_comes_back_is_asked_about():
    table = WatchedTable()
    table.table.tower_camera.fail("unplugged")
    assert story(table.topple() + table.wait(6)) == []
    table.table.tower_camera.mend()
    assert story(table.wait(1)) == ["hands", "fall?", "down", "away"]


@pytest.mark.parametrize("seed", [1, 3])
@pytest.mark.parametrize("behind_arm", [False, True])
def test_a_fall_is_not_hidden_by_an_arm_that_was_in_the_last_picture_before_it(seed, behind_arm):
    table = WatchedTable(seed, camera=False, read=read_in_game)
    table.table.topple(behind_arm=behind_arm)
    table.table.advance(0.38)
    table.table.tower_camera.fail("frozen")
    table.camera = True
    table.play_out(3)
    table.table.tower_camera.mend()
    assert len(only(Collapse, table.wait(1.5))) == 1


def test_a_fall_is_seen_before_a_crowd_that_never_keeps_still():
    table = WatchedTable(2)
    rng, (_, _, _, foot) = np.random.default_rng(0), table.outline

    def with_crowd(picture, t):
        crowd = cv2.resize(rng.integers(0, 150, (12, 7, 3), np.uint8), picture.shape[1::-1])
        behind = ~table.tower_mask
        behind[foot - 70 :] = False
        return np.where(behind[..., None], crowd, picture)

    table.lens = with_crowd
    assert not only(Collapse, table.reach_past_tower())
    (collapse,) = only(Collapse, table.topple())
    assert collapse.t < table.table.truth.falls[0].impact + 1


def test_a_camera_that_drifts_sideways_still_sees_the_tower_and_its_fall():
    table = WatchedTable(2, camera=False)

    def drifting(picture, t):
        """The wall slides one way and the table the other, as they do for a camera in the hand."""
        sideways = 12 * np.sin(3 * t)
        near = table.tower_mask
        near[700:] = True
        wall, front, mask = (
            cv2.warpAffine(layer, np.array([[1, 0, way * sideways], [0, 1, 0]]), (540, 960))
            for layer, way in (
                (np.where(near[..., None], np.uint8(120), picture), 0.5),
                (picture, -0.5),
                (near.view(np.uint8), -0.5),
            )
        )
        return cv2.copyTo(front, mask, wall)

    table.camera, table.lens = True, drifting
    assert "21/10" in story(table.wait(2))
    assert not only(Collapse, table.pull() + table.wait(1))
    (collapse,) = only(Collapse, table.topple())
    assert collapse.t < table.table.truth.falls[0].impact + 1


def test_a_tower_first_seen_between_two_hands_is_watched_at_once():
    table = WatchedTable(2, camera=False)
    table.table.reach_past_tower()
    table.table.topple()
    table.wait(0.8)
    table.camera = True
    table.read = lambda picture, box: (
        TowerReading(False) if table.table.now < 1.7 else table.true_reading(picture, box)
    )
    assert len(only(Collapse, table.play_out())) == 1


def test_a_dark_room_is_blind_until_the_light_is_back():
    table = WatchedTable()
    table.lens = lambda picture, t: picture // 100
    assert table.wait(1) == []
    assert table.watcher.camera_state == "blind"
    table.lens = None
    assert table.wait(1) == []
    assert table.watcher.camera_state == "ready"


def test_video_that_repeats_its_still_frames_is_not_frozen_for_a_good_while():
    table = WatchedTable(camera=False)
    picture = table.table.tower_camera.picture()
    sights = []
    for frame in range(100):
        table.watcher.see(picture, 1 + frame / 10)
        sights.append(table.watcher.camera_state)
    assert set(sights[10:75]) == {"ready"}
    assert sights[-1] == "blind"


def test_a_folder_of_stills_is_judged_picture_by_picture():
    table = WatchedTable(camera=False)

    def next_still():
        return story(table.watcher.see(table.table.tower_camera.picture(), table.table.now, True))

    assert next_still() == ["21/10"]
    table.pull()
    assert next_still() == ["20/10"]
    table.topple()
    assert next_still() == ["fall"]


def test_a_camera_that_comes_back_at_another_size_keeps_its_box():
    table = WatchedTable()
    boxes = []
    table.read = lambda picture, box: boxes.append(box) or table.true_reading(picture, box)
    table.lens = lambda picture, t: cv2.resize(picture, None, fx=2, fy=2)
    table.wait(0.2)
    assert boxes[0] == tuple(2 * edge for edge in table.table.tower_box)


def test_a_reader_that_loses_an_untouched_tower_invents_no_fall():
    table = WatchedTable(2)
    table.read = lambda picture, box: TowerReading(standing=False, heap=True)
    table.drop_spare()
    table.walk_past()
    assert not only(Collapse, table.events)
    assert "down" not in story(table.events)


@pytest.mark.parametrize("bare", [False, True], ids=["sleeve", "hand"])
def test_an_arm_near_the_lens_is_no_fall_and_no_shorter_tower(bare):
    table = WatchedTable(3, read=read_in_game)
    now = table.table.now
    table.lens = Sleeve(np.random.default_rng(1), table.outline, now, now + 4, bare).over
    assert story(table.wait(5))[:2] == ["hands", "away"]
    assert not only(Collapse, table.events)
    assert {seen.likely_storeys for seen in only(TowerSeen, table.events)} == {10}
    assert not any(seen.moved for seen in only(TowerSeen, table.events))


@pytest.mark.parametrize("seed", [3, 42, 71, 217])
def test_a_hand_the_colour_of_the_blocks_or_the_table_is_no_fall(seed):
    table = WatchedTable(seed, read=read_in_game, fps=10)
    assert story(table.reach_past_tower())[:2] == ["hands", "away"]
    assert not only(Collapse, table.events)


def test_the_top_storeys_knocked_off_are_a_fall_to_the_real_reader():
    table = WatchedTable(4, read=read_in_game, blocks=30, storeys=13)
    assert story(table.topple(stump=8))[:2] == ["hands", "fall"]


def behind_the_tower(table, picture, wall):
    """Put another wall behind the table."""
    far = ~table.tower_mask
    far[table.outline[3] - 70 :] = False
    return np.where(far[..., None], wall, picture)


def test_hands_that_hide_a_tower_before_a_brick_wall_are_no_fall():
    rows, columns = np.indices((960, 540))
    mortar = (rows % 22 < 3) | ((columns + rows // 22 * 35) % 70 < 3)
    bricks = np.where(mortar[..., None], (150, 165, 175), (90, 130, 190)).astype(np.uint8)
    table = WatchedTable(2, camera=False, read=read_in_game)
    table.camera, table.lens = True, lambda picture, t: behind_the_tower(table, picture, bricks)
    table.wait(2)
    now, rng = table.table.now, np.random.default_rng(3)
    one, other = (Sleeve(rng, table.outline, now, now + 2, bare=True) for _ in range(2))
    table.lens = lambda picture, t: other.over(
        one.over(behind_the_tower(table, picture, bricks), t), t
    )
    table.wait(3)
    assert not only(Collapse, table.events)
    assert only(TowerSeen, table.events)[-1].likely_storeys == 10


def test_an_arm_that_cannot_be_told_from_the_wall_is_no_fall():
    table = WatchedTable(2, camera=False, read=read_in_game)
    wall, arm = np.uint8((105, 140, 190)), np.zeros((960, 540, 1), bool)
    table.camera = True
    table.lens = lambda picture, t: np.where(arm, wall, behind_the_tower(table, picture, wall))
    table.wait(1)
    left, top, right, foot = table.outline
    arm[top - 20 : foot, left - 10 : right + 10] = True
    table.wait(1)
    arm[:] = False
    table.wait(1)
    assert not only(Collapse, table.events)


def test_a_hand_that_pauses_before_it_knocks_the_top_off_hides_no_fall():
    table = WatchedTable(4, blocks=30, storeys=13)
    table.wait(2)
    now = table.table.now
    hand = Sleeve(np.random.default_rng(1), table.outline, now, now + 2.4, bare=True, beside=True)
    table.lens = hand.over
    table.wait(1.5)
    assert [collapse.sure for collapse in only(Collapse, table.topple(stump=8))] == [True]


def test_a_fall_behind_an_arm_that_stays_is_reported_when_it_leaves():
    table = WatchedTable(2, read=read_in_game)
    table.lens = lambda picture, t: cv2.rectangle(picture, (0, 400), (539, 959), (60, 40, 150), -1)
    assert not only(Collapse, table.topple() + table.wait(2))
    table.lens = None
    assert len(only(Collapse, table.wait(2))) == 1


def test_a_fall_is_found_after_the_stream_changes_size():
    table = WatchedTable(2, read=read_in_game)
    table.lens = lambda picture, t: cv2.resize(picture, None, fx=0.75, fy=0.75)
    assert not only(Collapse, table.wait(1))
    assert [collapse.sure for collapse in only(Collapse, table.topple())] == [True]


def test_a_fall_is_found_after_the_stream_shrinks_inside_its_frame():
    table = WatchedTable(2, read=read_in_game)
    shrink = np.array([[0.75, 0, 0], [0, 0.75, 0]])
    table.lens = lambda picture, t: cv2.warpAffine(picture, shrink, picture.shape[1::-1])
    assert not only(Collapse, table.wait(1.5))
    assert [collapse.sure for collapse in only(Collapse, table.topple())] == [True]


def test_a_slow_reader_holds_no_lock_is_no_outage_and_still_finds_the_fall():
    table = WatchedTable(2, tilt=True)
    states, seconds = set(), 3.0

    def feel_for_a_while():
        table.camera = False
        table.wait(seconds)
        table.camera = True
        states.add(table.watcher.camera_state)

    def slow(picture, box):
        reading = table.true_reading(picture, box)
        with ThreadPoolExecutor(1) as other_thread:
            other_thread.submit(feel_for_a_while).result(timeout=60)
        return reading

    table.read = slow
    table.pull()
    assert story(table.events)[1:] == ["hands", "20/10", "away"]
    seconds = 0.75  # Eight times what a reading takes on a desktop.
    table.topple()
    assert [collapse.sure for collapse in only(Collapse, table.events)] == [True]
    assert "blind" not in states


def test_a_tower_that_leans_out_of_the_picture_is_asked_about_though_an_arm_stays():
    table = WatchedTable(2, read=read_in_game)
    table.wait(1)
    (left, top, right, foot), began = table.outline, table.table.now
    tower = table.tower_mask.view(np.uint8)
    picture = table.table.tower_camera.picture()
    room = cv2.inpaint(picture, cv2.dilate(tower, None), 3, cv2.INPAINT_NS)

    def toppling(picture, t):
        """It leans for a third of a second, and then only a sleeve is there."""
        if t - began > 0.4:
            return cv2.rectangle(room.copy(), (0, top - 20), (right + 20, foot), (60, 40, 150), -1)
        lean = cv2.getRotationMatrix2D(((left + right) / 2, foot), 20 * (t - began), 1)
        lean[1, 2] += 40 * (t - began)
        leaning, mask = (cv2.warpAffine(part, lean, (540, 960)) for part in (picture, tower))
        return cv2.copyTo(leaning, mask, room.copy())

    camera = Room(noise=2).lens(np.random.default_rng(1))
    table.lens = lambda picture, t: camera(toppling(picture, t))
    assert story(table.wait(1.5))[:2] == ["hands", "fall?"]


def test_a_tower_that_is_lifted_off_in_stages_went_by_hand_if_the_plate_felt_no_fall():
    def by_hand(tilt):
        table = WatchedTable(blocks=54, storeys=18, tilt=tilt)
        table.move_block()
        return only(TowerSeen, table.rebuild(15, 5))[0].by_hand

    assert (by_hand(tilt=True), by_hand(tilt=False)) == (True, False)
