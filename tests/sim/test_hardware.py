"""The table as the rig meets it: pictures, serial bytes and pin levels."""

import cv2
import numpy as np
import pytest
from gpiozero import Device

from rig.devices.panel import Panel, Pins
from rig.devices.tilt import TiltLink
from rig.sim.table import Impossible, SimTable


def change(before, after):
    """Where two pictures differ by more than noise."""
    return cv2.absdiff(cv2.blur(before, (3, 3)), cv2.blur(after, (3, 3))).max(2) > 14


def film(table, camera):
    """Where the picture changed at any time, and where it was left changed."""
    before = camera.picture()
    ever = change(before, before)
    while table.busy:
        table.advance(0.2)
        ever |= change(before, camera.picture())
    return ever, change(before, camera.picture())


def listen(table, link, seconds):
    batches = []
    for _ in range(round(seconds * 10)):
        table.advance(0.1)
        batches.append(link.read())
    return np.concatenate([np.zeros((0, 3)), *(batch.g for batch in batches if batch)])


def test_a_seed_repeats_exactly_and_another_is_another_room():
    def evening(seed):
        table = SimTable(seed)
        values = table.roll(count=3)
        table.advance(0.6)
        return values, table.dice_camera.picture().tobytes()

    assert evening(1) == evening(1)
    assert evening(1)[1] != evening(2)[1]


def test_looking_does_not_change_the_dice():
    watched, alone = SimTable(1), SimTable(1)
    watched.dice_camera.picture()
    watched.advance(1)
    assert watched.roll(count=9) == alone.roll(count=9)


def test_a_still_scene_differs_from_frame_to_frame_only_by_noise():
    camera = SimTable(1).dice_camera
    pictures = [camera.picture() for _ in range(40)]
    assert len({picture.tobytes() for picture in pictures}) == 40
    assert not change(pictures[0], pictures[-1]).any()


def test_a_hand_throws_a_die_and_only_the_die_stays():
    table = SimTable(1)
    table.roll([5], colour="white")
    ever, left = film(table, table.dice_camera)
    assert 1200 < left.sum() < 6000
    assert ever.sum() > 5 * left.sum()


def test_the_slots_of_the_truth_run_from_the_left_of_the_picture():
    def picture_of(*layers):
        table = SimTable(1)
        table.build(["111", "111", *layers, "111"])
        table.advance(60)
        return table.tower_camera.picture()

    thinnest = picture_of("010", "010")

    def grown(picture):
        """The mean column of what has been added to the thinnest tower."""
        return np.argwhere(change(picture, thinnest))[:, 1].mean()

    assert grown(picture_of("110", "010")) < grown(picture_of("011", "010"))
    assert grown(picture_of("010", "110")) < grown(picture_of("010", "011"))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_tallest_tower_fits_in_the_box(seed):
    table = SimTable(seed, blocks=54, storeys=35)
    before = table.tower_camera.picture()
    table.add(1)
    table.advance(9)
    top = np.argwhere(change(before, table.tower_camera.picture()))[0]
    assert table.tower_box.x0 < top[1] < table.tower_box.x1
    assert 0 <= table.tower_box.y0 < top[0] < 200


@pytest.mark.parametrize("decoy", ["bump", "walk_past", "reach_past_tower", "hold_tower"])
def test_a_passing_disturbance_is_seen_and_leaves_no_trace(decoy):
    table = SimTable(2)
    getattr(table, decoy)()
    ever, left = film(table, table.tower_camera)
    assert ever.sum() > 2000
    assert not left.any()
    assert table.truth.standing


def test_a_partial_fall_leaves_its_stump_and_a_spare_block_stays():
    table = SimTable(2, blocks=42, storeys=16)
    table.topple(stump=12)
    middle = film(table, table.tower_camera)[1][:, 240:300].mean(1)
    assert middle[530:560].mean() > 0.5
    assert middle[620:720].mean() < 0.1
    table.drop_spare()
    assert 500 < film(table, table.tower_camera)[1].sum() < 9000


def test_exposure_partly_recovers_from_a_dimmed_room():
    table = SimTable(1)
    bright = table.dice_camera.picture().mean()
    table.change_light(0.25)
    table.advance(0.01)
    assert table.dice_camera.picture().mean() / bright == pytest.approx(0.5, abs=0.03)
    table.advance(4)
    assert table.dice_camera.picture().mean() / bright == pytest.approx(0.71, abs=0.03)
    table.change_light(0.25, move_lamp=True)
    assert film(table, table.dice_camera)[1].any()


def test_a_nudged_camera_stays_off_its_aim():
    table = SimTable(1)
    before = table.tower_camera.picture()
    table.nudge_camera("tower")
    table.advance(2)
    greys = [image[..., 1].astype(np.float32) for image in (before, table.tower_camera.picture())]
    assert 4 < np.hypot(*cv2.phaseCorrelate(*greys)[0]) < 25


def test_a_camera_fails_and_is_mended():
    table = SimTable(1)
    camera = table.dice_camera
    camera.fail("frozen")
    frozen = camera.picture()
    table.roll(colour="white")
    table.advance(2)
    assert np.array_equal(camera.picture(), frozen)
    camera.fail("covered")
    assert camera.picture().max() < 45
    camera.fail("unplugged")
    assert camera.picture() is None
    camera.mend()
    assert change(frozen, camera.picture()).any()
    with pytest.raises(Impossible, match="unplugged, frozen, covered"):
        camera.fail("melted")


def test_the_pico_is_silent_until_greeted_and_answers_as_the_protocol_shows():
    table = SimTable(1)
    port = table.tilt.open()
    table.advance(1)
    assert port.in_waiting == 0
    port.write(b"AT\r\nHEL")
    port.write(b"LO\n")
    assert port.read(99) == b"$HELLO,storeyteller-tilt,1,400,2*05213f3b\r\n"
    table.advance(100)
    assert 0 < port.in_waiting <= 1 << 16


def test_the_link_reads_gravity_at_400_hertz_while_both_counters_wrap():
    table = SimTable(1)
    link = TiltLink(table.tilt.open, lambda: table.now)
    g = listen(table, link, 125)
    assert len(g) / 125 == pytest.approx(400, rel=0.025)
    assert np.linalg.norm(g.mean(0)) == pytest.approx(1, abs=0.06)
    assert g.std(0) == pytest.approx([0.004] * 3, abs=0.001)
    assert (link.counts.bad_lines, link.counts.lost_lines) == (0, 0)


@pytest.mark.parametrize("fault", ["unplugged", "silent", "no-chip"])
def test_the_link_notices_a_dead_sensor_and_its_return(fault):
    table = SimTable(1)
    link = TiltLink(table.tilt.open, lambda: table.now)
    listen(table, link, 1)
    table.tilt.fail(fault)
    assert len(listen(table, link, 5)) == 0
    assert not link.health.ok
    table.tilt.mend()
    assert len(listen(table, link, 5)) > 400
    assert link.health.ok


def test_a_corrupt_line_loses_samples_but_invents_none():
    table = SimTable(1)
    link = TiltLink(table.tilt.open, lambda: table.now)
    table.tilt.fail("corrupt")
    g = listen(table, link, 5)
    assert 800 < len(g) < 1700
    assert link.counts.bad_lines > 20
    assert np.ptp(g, axis=0).max() < 0.05


def test_the_panel_feels_buttons_and_a_bump_on_this_table_alone():
    table, other = SimTable(1), SimTable(2)
    panel, elsewhere = (Panel(Pins(), t.pin_factory, lambda: table.now) for t in (table, other))
    table.press("done")
    table.press("undo")
    table.advance(2)
    felt = panel.poll()
    assert (felt.presses, felt.edges) == (("done", "undo"), 0)
    table.bump(1)
    table.advance(2)
    assert panel.poll().edges >= 4
    assert elsewhere.poll().presses == ()
    assert Device.pin_factory is None
    panel.close()
    elsewhere.close()
