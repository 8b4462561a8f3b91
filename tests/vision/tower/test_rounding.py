"""Other processors sum in other orders. These tests do so too, and expect the same reading."""

from functools import cache

import cv2
import numpy as np
import onnxruntime
import pytest

from rig.sim.table import SimTable
from rig.vision.tower import close_up, finder, read_tower, strip_reading, stump


@cache
def rounding_otherwise(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # The level above this one lays out the convolutions to suit the processor.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    session = onnxruntime.InferenceSession(path, options)
    return lambda pixels: [np.nextafter(out, 0) for out in session.run(None, {"pixels": pixels})]


@pytest.fixture
def change_processor(monkeypatch):
    def change():
        cv2.setUseOptimized(False)
        for module in (close_up, finder, strip_reading, stump):
            monkeypatch.setattr(module, "load_network", rounding_otherwise)

    yield change
    cv2.setUseOptimized(True)


def test_no_slots_odds_depend_on_the_processors_rounding(change_processor):
    pictures = [SimTable(seed, 40, 16).tower_camera.picture() for seed in range(6)]
    here = [read_tower(picture).odds for picture in pictures]
    change_processor()
    there = [read_tower(picture).odds for picture in pictures]
    np.testing.assert_allclose(there, here, atol=0.001)


def test_nor_do_the_odds_of_a_stump(change_processor):
    table = SimTable(1, 40, 16)
    table.topple(stump=3)
    table.advance(5)
    picture = table.tower_camera.picture()
    here = stump.odds_of_stack(picture, table.tower_box, 4)
    change_processor()
    assert stump.odds_of_stack(picture, table.tower_box, 4) == pytest.approx(here, abs=0.001)
