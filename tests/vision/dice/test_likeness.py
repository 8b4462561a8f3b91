"""A die that the reader doubts is taught from pictures, and is then known at any turn."""

import numpy as np
import pytest

from rig.sim import render as sim
from rig.table.learning.known_dice import KnownDice
from tests.vision.dice.pictures import FELT, LAMP
from tools.dice.doubted_dice import HardDie
from tools.dice.teaching import play, teach

WHITE = (235, 238, 240)
MARBLED = sim.DieLook(body=(60, 50, 170), pips=WHITE, swirl=WHITE, wear=0.4)
VEINED = sim.DieLook(body=(40, 40, 45), pips=WHITE, swirl=(170, 170, 170), wear=0.4)
SPECKLED = sim.DieLook(body=(90, 160, 40), pips=WHITE, speckles=WHITE, wear=0.4)
TRAY = sim.Scene([], sim.Ground(FELT, span=100), [LAMP])


@pytest.mark.parametrize(("sides", "look"), [(6, MARBLED), (4, VEINED), (12, SPECKLED)])
def test_teaching_saves_most_questions_and_adds_no_wrong_roll(tmp_path, sides, look):
    die, known, rng = HardDie(sides, look, TRAY), KnownDice(tmp_path), np.random.default_rng(0)
    teach(die, known, rng)
    tally = play(die, known, rng, throws=50)
    assert tally["questions taught"] < tally["questions untaught"] / 3
    assert tally["sure but wrong taught"] == tally["sure but wrong untaught"]
