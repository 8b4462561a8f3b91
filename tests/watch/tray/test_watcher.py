"""Plain throws, and dice that the reader doubts, misses or imagines."""

from dataclasses import replace

import cv2
import numpy as np

from rig.vision.readings import DiceReading, Die
from rig.watch.tray.sizes import DiceSizes
from rig.watch.tray.watcher import TrayWatcher
from tests.watch.tray.flat_tray import RED, WIDTH, Cube, FlatTray


def test_a_still_tray_is_read_once_and_its_dice_are_no_roll(tray):
    tray.wait(3)
    assert (tray.values, tray.reads, tray.watcher.camera_state) == ([], 1, "ready")


def test_a_second_four_beside_a_four_is_reported_promptly(tray):
    tray.throw(Cube(4, (143, 120)), then=0)
    at_rest = tray.t
    assert tray.watcher.camera_state == "waiting"
    tray.wait(1)
    assert tray.values == [[4]]
    assert 0 < tray.rolls[0].t - at_rest < 0.3


def test_thirteen_at_once_are_one_roll():
    tray = FlatTray()
    cubes = [Cube(i % 6 + 1, (40 + 45 * (i % 5), 100 + 45 * (i // 5))) for i in range(13)]
    tray.throw(*cubes)
    assert tray.values == [sorted(cube.value for cube in cubes)]
    assert len({die.id for die in tray.rolls[0].dice}) == 13


def test_a_restarted_watcher_gives_new_ids():
    before, after = FlatTray(), FlatTray()
    for tray in (before, after):
        tray.throw(Cube(5, (240, 100)))
    assert before.rolls[0].dice[0].id != after.rolls[0].dice[0].id


def test_a_rolled_die_comes_with_its_colour_and_a_close_up(tray):
    tray.throw(Cube(5, (240, 100), RED))
    (die,) = tray.rolls[0].dice
    close_up = cv2.imdecode(np.frombuffer(die.picture, np.uint8), cv2.IMREAD_COLOR)
    assert die.colour == RED
    assert close_up.shape == (56, 56, 3)


def test_a_die_that_the_reader_loses_and_finds_again_is_no_roll(tray):
    tray.dice[0].recognised = False
    tray.throw(Cube(1, (240, 100)))
    tray.dice[0].recognised = True
    tray.throw(Cube(3, (60, 190)))
    assert tray.values == [[1], [3]]


def test_a_doubtful_die_is_read_again_before_it_is_reported(tray):
    tray.throw(Cube(5, (240, 100), sure=False))
    assert [(die.value, die.sure) for die in tray.rolls[0].dice] == [(5, False)]
    assert 3 <= tray.reads <= 5


def test_a_die_that_is_doubted_twice_is_not_read_until_it_happens_to_look_sure(tray):
    cocked = Cube(5, (240, 100), sure=False)
    tray.throw(cocked, then=0)
    before = tray.reads
    while not tray.rolls and tray.t < 3:
        cocked.sure = tray.reads - before >= 2
        tray.wait(0)
    assert [roll.sure for roll in tray.rolls] == [False]


def test_fresh_pictures_are_whole_throws_from_the_first():
    tray = FlatTray(Cube(4, (120, 120)), Cube(2, (220, 190)))
    watcher = TrayWatcher(read=tray.read)
    (first,), (second,) = (watcher.see(tray.picture(), t, fresh=True) for t in (0, 1))
    assert first.values == second.values == [4, 2]
    assert second.lifted == tuple(die.id for die in first.dice)


def test_a_throw_waits_for_a_die_that_is_still_rocking_at_the_edge(tray):
    rocking = Cube(1, (310, 100))
    tray.throw(Cube(3, (60, 190)), rocking, then=0)
    for y in (106, 100, 106, 100):
        tray.move(0.13, dice={rocking: (310, y)})
    rocking.value = 5
    tray.move(0.13, dice={rocking: (308, 112)})
    tray.wait(1)
    assert [(sorted(roll.values), roll.sure) for roll in tray.rolls] == [([3, 5], True)]


def test_a_die_that_rolls_on_long_after_the_others_is_part_of_their_throw():
    tray, late = FlatTray(), Cube(2, (280, 60), recognised=False)
    tray.throw(Cube(3, (60, 190)), Cube(6, (120, 140)), late, then=0)
    tray.move(0.8, dice={late: (200, 200)})
    late.recognised = True
    tray.wait(1)
    assert [(sorted(roll.values), roll.sure) for roll in tray.rolls] == [([2, 3, 6], True)]


class CupTray(FlatTray):
    """Whatever is red looks like a die four times as wide."""

    def read(self, picture):
        reading = super().read(picture)
        dice = (replace(d, width=4 * WIDTH) if d.colour == RED else d for d in reading.dice)
        return replace(reading, dice=tuple(dice))


def test_a_cup_is_no_die_once_the_size_of_the_dice_is_known():
    tray = CupTray(Cube(4, (60, 60)), Cube(2, (60, 120)), Cube(5, (60, 180)))
    tray.dice.append(Cube(1, (240, 160), RED))
    tray.wait(1.5)
    tray.throw(Cube(6, (140, 100)))
    assert tray.values == [[6]]


def test_dice_that_go_on_looking_huge_are_dice_after_all():
    sizes, small = DiceSizes(), Die(3, 0, 0, WIDTH, RED, 1, True, (3,))
    huge = replace(small, width=4 * WIDTH)
    sizes.plausible([small] * 3)
    sizes.learn()
    assert sizes.plausible([huge]) == []
    for _ in range(10):
        sizes.learn()
    assert sizes.plausible([huge]) == [huge]


class BlurredTray(FlatTray):
    """Until its focus is back, the whole tray is read as a one."""

    sharp_t = 0

    def read(self, picture):
        whole = Die(1, 160, 120, 11 * WIDTH, RED, 1, True, (1,))
        return DiceReading((whole,), True) if self.t < self.sharp_t else super().read(picture)


def test_a_tray_that_is_read_as_a_die_spoils_no_later_throw():
    tray = BlurredTray(Cube(4, (60, 60)))
    tray.sharp_t = 1.1
    tray.throw(Cube(6, (220, 140)), then=1.5)
    tray.throw(Cube(2, (140, 150)))
    assert tray.values == [[6], [2]]


class WaveringTray(FlatTray):
    """Its reader has no confidence in a die that it doubts."""

    def read(self, picture):
        reading = super().read(picture)
        dice = (die if die.sure else replace(die, confidence=0.5) for die in reading.dice)
        return replace(reading, dice=tuple(dice))


def test_a_die_that_looks_cocked_in_one_clear_look_and_flat_in_the_next_is_asked_about():
    tray, cocked = WaveringTray(), Cube(5, (240, 100), sure=False)
    tray.throw(cocked, then=0)
    before = tray.reads
    while not tray.rolls and tray.t < 3:
        cocked.sure = tray.reads > before
        tray.wait(0)
    assert [roll.sure for roll in tray.rolls] == [False]
