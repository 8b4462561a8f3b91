"""A close look at a storey, before and after a move, tells a pulled block from a pushed one."""

from unittest.mock import patch

import numpy as np
import pytest

from rig.sim.table import SimTable
from rig.vision.tower import read_tower
from rig.vision.tower.close_up import look_closely

STOREY, MIDDLE = 8, 1


def before_and_after(seed, act):
    table = SimTable(seed, 54, 18)
    before = table.tower_camera.picture()
    with (
        patch("rig.sim.shapes.choose_pulls", return_value=[(STOREY, MIDDLE)]),
        patch("rig.sim.tower.POKE_DEPTH", (12, 12)),
    ):
        getattr(table, act)()
    while table.busy:
        table.advance(5)
    return before, table.tower_camera.picture()


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("act", ["pull", "poke"])
def test_a_middle_block_is_seen_to_be_gone_or_only_pushed_in(seed, act):
    before, after = before_and_after(seed, act)
    flush, gap = look_closely(after, read_tower(after).ends, STOREY, before)
    assert list(flush > 0.5) == [True, False, True]
    assert list(gap > 0) == [False, act == "pull", False]


def test_a_camera_that_was_nudged_between_the_pictures_is_allowed_for():
    before, after = before_and_after(1, "poke")
    ends, nudged = read_tower(after).ends, np.roll(before, (9, -14), (0, 1))
    steady = look_closely(after, ends, STOREY, before)
    followed = look_closely(after, ends, STOREY, nudged, shift=(14, -9))
    np.testing.assert_allclose(followed[1], steady[1], atol=0.3)
