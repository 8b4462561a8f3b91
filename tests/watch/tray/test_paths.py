from itertools import permutations

import numpy as np

from rig.vision.readings import Die
from rig.watch.tray.paths import detours


def dice(*places):
    return [Die(1, place.real, place.imag, 1, (0, 0, 0), 0.7, True, ()) for place in places]


def old_die_costs(*frames):
    """An old die lay at 0, and the frames run forwards to where two dice lie now."""
    earlier = [(dice(*places), 1 / 15) for places in reversed(frames[:-1])]
    (costs,) = detours(dice(0), dice(*frames[-1]), earlier)
    return costs


def test_dice_do_not_pass_through_each_other():
    behind, ahead = old_die_costs([-2, 0], [-0.5, 1.5], [-0.2, 2.5], [0, 3])
    assert ahead == 0
    assert behind > 3


def test_dice_that_nobody_sighted_say_next_to_nothing():
    assert old_die_costs([], [], [], [1, 3]).max() < 1.5


def test_the_order_of_the_sightings_does_not_matter():
    frames = [[-2, 0, 5j], [-0.5, 1.5, 5j], [0, 3]]
    for order in permutations(range(3)):
        shuffled = [[places[n] for n in order] for places in frames[:-1]]
        assert np.allclose(old_die_costs(*shuffled, frames[-1]), old_die_costs(*frames))


def test_a_die_that_was_only_just_touched_is_not_swapped_with_the_one_that_hit_it():
    ahead, behind = old_die_costs([0, 5.5], [-0.1, 0.9], [-2.8 + 1j, 0.1], [-4.5 + 1j, -0.4])
    assert ahead < behind
