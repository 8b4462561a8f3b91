"""When the tower is counted, among hands, a moving room and the camera's faults."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from rig.vision.readings import TowerReading
from rig.vision.tower.reader import read_in_game
from rig.watch.events import Collapse, TowerSeen
from rig.watch.tower.changes.reference import Reference
from rig.watch.tower.reading.search_region import mean_of_still
from tests.watch.tower.driver import WatchedTable, only, story, with_odds


def test_the_tower_is_told_at_first_sight_and_then_left_unread():
    table = WatchedTable()
    (seen,) = table.events
    assert (seen.standing, seen.storeys, seen.blocks, seen.sure) == (True, 10, 21, True)
    assert seen.layers == table.table.truth.layers
    assert cv2.imdecode(np.frombuffer(seen.picture, np.uint8), cv2.IMREAD_COLOR).any()
    assert seen.stability.margin > 0
    assert seen.stability.pullable
    assert all(seen.layers[storey][slot] == "1" for storey, slot in seen.stability.pullable)

    reads = table.reads
    assert table.wait(5) == []
    assert (table.reads, table.watcher.camera_state) == (reads, "ready")


def test_each_move_is_counted_before_the_hands_are_said_to_be_away():
    table = WatchedTable(3)
    assert story(table.pull()) == ["hands", "20/10", "away"]
    assert story(table.add(1, storeys=1)) == ["hands", "21/11", "away"]
    assert story(table.reach_past_tower()) == ["hands", "away"]


def test_a_hand_at_work_on_top_is_waited_for_though_the_reader_overlooks_it():
    """Such a hand moves none of the tower's middle, and nor does a player behind it."""
    table = WatchedTable(14, blocks=52, storeys=18, fps=10)
    table.read = lambda *view: replace(
        table.true_reading(*view), hands=False, clear=True, storeys_sure=True
    )
    table.table.add(1, storeys=1)
    while table.table.busy:
        table.step()
        assert story(table.events)[1:] in ([], ["hands"])
    assert story(table.play_out()) == ["53/19", "away"]


def test_a_hand_held_still_on_the_tower_is_not_away():
    table = WatchedTable()
    table.table.hold_tower(7)
    assert story(table.wait(7)) == ["hands"]
    assert table.watcher.camera_state == "waiting"
    assert story(table.play_out()) == ["away"]


def test_a_mug_left_beside_the_tower_becomes_part_of_the_room():
    table = WatchedTable()
    _, _, right, foot = table.outline
    table.lens = lambda picture, t: cv2.rectangle(
        picture, (right - 40, foot - 90), (right + 55, foot), (200, 60, 30), -1
    )
    assert story(table.wait(1.5)) == ["hands", "away"]
    assert story(table.add(1, storeys=1)) == ["hands", "22/11", "away"]


def test_a_box_left_in_front_blinds_the_camera_and_changes_no_count():
    table = WatchedTable()
    _, top, right, _ = table.outline
    table.lens = lambda picture, t: cv2.rectangle(
        picture, (0, top - 30), (right + 40, 959), (200, 60, 30), -1
    )
    table.read = lambda picture, box: TowerReading(standing=False)
    assert story(table.wait(14)) == ["hands", "away"]
    assert table.watcher.camera_state == "blind"

    table.lens, table.read = None, table.true_reading
    assert story(table.wait(1)) == []
    assert table.watcher.camera_state == "ready"


def seat_a_swaying_player_behind(table):
    left, top, right, _ = table.outline

    def with_player(picture, t):
        sway = round(abs(160 * t % 200 - 100)) - 50
        behind = cv2.rectangle(
            picture.copy(),
            (left - 130 + sway, 0),
            (right + 130 + sway, top + 70),
            (40, 30, 150),
            -1,
        )
        behind[top:, left:right] = picture[top:, left:right]
        return behind

    table.lens = with_player


def test_a_player_who_never_stops_moving_behind_does_not_hold_up_the_count():
    table = WatchedTable()
    seat_a_swaying_player_behind(table)
    assert story(table.wait(2.5)) == []
    table.table.pull()
    assert story(table.play_out(then=2.5))[-2:] == ["20/10", "away"]


def test_a_doubt_is_soon_read_again_though_a_player_keeps_moving_behind():
    table = WatchedTable()
    seat_a_swaying_player_behind(table)
    table.wait(2.5)
    table.read = with_odds(table, 10, (-8, 1.5, -8))
    table.table.add(1, storeys=1)
    while not (doubts := only(TowerSeen, table.wait(0.1))):
        assert table.table.now < 10
    assert not doubts[-1].sure
    table.read = table.true_reading
    assert [seen.sure for seen in only(TowerSeen, table.wait(1.5))] == [True]


def test_a_player_who_sways_before_a_bare_wall_is_not_taken_for_a_moving_camera():
    table = WatchedTable(camera=False)
    tower, wall = table.table.tower_camera.picture(), table.tower_mask[..., None] == 0
    x0, y0, x1, y1 = table.outline

    def with_player_at(x):
        room = np.full_like(tower, 170)
        for stripe in range(0, 300, 40):
            cv2.circle(
                room, (x + (x0 + x1) // 2, y0), 300 - stripe, (40 + stripe * 5 % 120,) * 3, -1
            )
        return np.where(wall, room, tower)

    reference = Reference(with_player_at(0), (x0, y0, x1, y1))
    for x in range(0, 40, 4):
        reference.compare(with_player_at(x))
        assert reference.shift == (0, 0)
        assert not reference.lost


def test_a_doubtful_tower_on_a_blank_wall_does_not_blind_the_camera_to_the_real_one():
    def blank_corner(picture, t):
        picture = picture.copy()
        picture[:220, :220] = 120
        picture[40:130, 60:85] = 200 if t < 2.5 else 120
        return picture

    stripe = TowerReading(standing=True, storeys=21, outline=(60, 40, 85, 130))
    table = WatchedTable(read=lambda picture, box: stripe, lens=blank_corner, camera=False)
    table.camera = True
    assert not only(TowerSeen, table.wait(1.5))[-1].sure
    table.wait(1)
    table.read = table.true_reading
    table.wait(3)
    assert story(table.add(1, storeys=1))[-2:] == ["22/11", "away"]


def test_a_stripe_that_a_later_reading_finds_to_be_no_tower_is_watched_no_more():
    stripe = TowerReading(standing=True, storeys=21, outline=(60, 40, 85, 130))
    table = WatchedTable(read=lambda picture, box: stripe, camera=False)
    table.camera = True
    assert not only(TowerSeen, table.wait(1.5))[-1].sure
    table.read = lambda picture, box: TowerReading(standing=False)
    assert not only(TowerSeen, table.wait(3))[-1].standing
    table.wait(12)
    table.read = table.true_reading
    assert "22/11" in story(table.add(1, storeys=1))


def test_a_camera_that_is_knocked_far_aside_finds_the_tower_and_follows_the_next_move():
    table = WatchedTable(3, read=read_in_game)
    table.table.tower_camera.turn(70, -25, 3)
    table.wait(2)
    seen = only(TowerSeen, table.add(1, storeys=1))[-1]
    assert (seen.layers, table.watcher.camera_state) == (table.table.truth.layers, "ready")
    assert not only(Collapse, table.events)


def test_a_noisy_camera_is_read_from_the_mean_of_its_still_frames():
    table, noises = WatchedTable(), []

    def read(picture, box):
        noises.append(cv2.absdiff(picture[1:60], picture[:59]).mean())
        return table.true_reading(picture, box)

    read(table.table.tower_camera.picture(), None)
    table.read = read
    table.pull()
    assert noises[-1] < 0.8 * noises[0]


def test_frames_are_averaged_through_flicker_but_not_past_a_hand():
    rng, site = np.random.default_rng(), (0, 0, 120, 320)
    frames = [rng.normal(level, 6, (320, 120, 3)).astype(np.uint8) for level in (50, 62, 45, 55)]
    assert mean_of_still(frames, site).std() < 0.6 * frames[-1].std()
    frames[0][100:140, :40] = 110
    assert mean_of_still(frames, site)[100:140, :40].mean() < 60


def test_a_shorter_tower_is_counted_though_the_wall_looks_like_the_old_top():
    table = WatchedTable(blocks=30, storeys=14)
    _, top, _, foot = table.outline
    rows, before = top + (foot - top) // 14, table.table.tower_camera.picture()
    table.lens = lambda picture, t: np.vstack([before[:rows], picture[rows:]])
    table.camera = False
    table.rebuild(27, 9)
    table.camera = True
    assert story(table.add(2, storeys=1))[-2:] == ["29/10", "away"]


def test_a_recording_that_starts_with_an_arm_in_the_way_finds_the_tower():
    table = WatchedTable(2, camera=False, read=read_in_game)
    table.table.reach_past_tower()
    table.wait(0.7)
    table.camera = True
    seen = only(TowerSeen, table.play_out())[-1]
    assert (seen.storeys, table.watcher.camera_state) == (10, "ready")
    assert table.table.truth.layers in (seen.layers, *seen.likely)


@pytest.mark.parametrize("axis", [0, 1], ids=["upright", "on its side"])
def test_the_bands_of_a_flickering_lamp_are_no_movement(axis):
    def banded(picture, t):
        bands = 1 + 0.2 * np.sin(np.arange(picture.shape[axis]) / 30 + 27 * t)
        gain = np.expand_dims(bands, (1 - axis, 2)).astype(np.float32)
        return (picture * gain).clip(0, 255).astype(np.uint8)

    table = WatchedTable(lens=banded)
    assert story(table.events) == ["21/10"]
    assert story(table.add(1, storeys=1))[-2:] == ["22/11", "away"]


def test_frames_that_are_cut_short_change_nothing():
    def lens(picture, t):
        if round(t * 8) % 5 == 0:
            picture[: len(picture) // 2] = 128
        return picture

    table = WatchedTable(lens=lens)
    table.wait(1)
    assert table.wait(3) == []
