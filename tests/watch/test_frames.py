import numpy as np
import pytest

from rig.devices.interfaces import Frame
from rig.picture import Box
from rig.sim.table import SimTable
from rig.watch.frames import FrameCheck
from tools.watch.degradations import DEGRADATIONS


def spoilt(frames):
    check, found = FrameCheck(), {}
    for number, frame in enumerate(frames):
        check.changed(frame.picture, Box(0, 0, *frame.picture.shape[1::-1]), frame.t)
        if check.spoilt:
            found[number] = check.spoilt
    return found


@pytest.fixture(scope="module")
def frames():
    camera = SimTable(1).dice_camera
    return [Frame(camera.picture(), n / 15) for n in range(14)]


@pytest.mark.parametrize("turns", range(4))
def test_a_frame_that_is_cut_short_is_noticed_whichever_way_up(frames, turns):
    cut = DEGRADATIONS["cut-short"](frames)
    turned = [Frame(np.rot90(frame.picture, turns).copy(), frame.t) for frame in cut]
    assert spoilt(turned) == {3: "cut short", 10: "cut short"}


def test_a_torn_frame_is_noticed(frames):
    assert spoilt(DEGRADATIONS["torn"](frames)) == {3: "torn", 10: "torn"}


def test_a_window_that_changes_on_a_torn_frame_is_compared_afresh(frames):
    check, windows = FrameCheck(), [Box(0, 0, 640, 480)] * 3 + [Box(0, 0, 300, 480)] * 3
    torn = DEGRADATIONS["torn"](frames)
    changed = [check.changed(f.picture, box, f.t) for box, f in zip(windows, torn, strict=False)]
    assert changed[3:] == [False, True, False]


def test_a_break_that_stays_is_soon_taken_for_part_of_the_scene(frames):
    torn = list(DEGRADATIONS["torn"](frames))[3].picture
    lasting = frames[:3] + [Frame(torn + n % 2, n / 15) for n in range(3, 14)]
    assert 3 <= max(spoilt(lasting)) <= 5


@pytest.mark.parametrize("camera", ["hand-held", "flickering", "hunting", "grainy"])
def test_a_poor_camera_spoils_no_frames(frames, camera):
    assert spoilt(DEGRADATIONS[camera](frames)) == {}
