"""The tilt sensor and the vibration switch, each with no camera to help it."""

import numpy as np
import pytest

from rig.devices.interfaces import TiltSamples
from rig.sim.render import rotation
from rig.watch.events import Bump, Collapse
from rig.watch.playback import play, tilt_calls
from rig.watch.tower.watcher import TowerWatcher

HAIL = [(3.0, 0.6), (3.1, 0.9), (3.22, 0.5), (3.3, 1.0), (3.42, 0.7), (3.55, 0.8), (3.7, 0.3)]


def trace(blows=(), *, hertz=200, noise=0.004, mounting=(0, 0, 0), seconds=6):
    """A plate that rings after each blow, given as its time and its peak in g."""
    t = np.arange(0, seconds, 1 / hertz)
    g = np.random.default_rng(1).normal((0, 0, 1), noise, (len(t), 3))
    for start, peak in blows:
        age = (t - start).clip(0)
        g[:, 2] += peak * np.exp(-age / 0.035) * np.sin(2 * np.pi * 37 * age)
    return TiltSamples(t, g @ rotation(*mounting).T)


def felt(samples, watcher=None):
    return list(play(tilt_calls(watcher or TowerWatcher(), samples)))


@pytest.mark.parametrize("mounting", [(0, 0, 0), (30, 90, 0), (10, 180, 45)])
@pytest.mark.parametrize(("hertz", "noise"), [(100, 0.008), (200, 0.004), (400, 0.0)])
def test_a_hail_of_blows_is_a_fall_and_one_harder_blow_a_bump(mounting, hertz, noise):
    sensor = {"hertz": hertz, "noise": noise, "mounting": mounting}
    assert felt(trace(**sensor)) == []
    assert [type(event) for event in felt(trace([(3, 4.0)], **sensor))] == [Bump]
    (collapse,) = felt(trace(HAIL, **sensor))
    assert collapse == Collapse(pytest.approx(3.5, abs=0.3), sure=False)


def test_what_counts_as_a_blow_is_learnt_from_the_table():
    patter = [(t, peak / 4) for t, peak in HAIL]
    assert [type(event) for event in felt(trace(patter, noise=0.002))] == [Collapse]
    assert felt(trace(patter, noise=0.03)) == []


def test_a_stump_that_follows_the_tower_is_the_same_fall():
    later = [(t + 1.5, peak) for t, peak in HAIL]
    assert len(felt(trace(HAIL + later))) == 1


def test_a_knock_while_it_learns_does_not_deafen_it():
    assert [type(event) for event in felt(trace([(0.05, 3.0), *HAIL]))] == [Collapse]


def test_a_fall_in_the_sensors_first_second_is_felt():
    early = [(t - 2.7, peak) for t, peak in HAIL]
    assert [type(event) for event in felt(trace(early))] == [Collapse]


def test_level_and_wobble():
    watcher, samples = TowerWatcher(), trace([(5, 1.0)], mounting=(0, 70, 0))
    assert (watcher.level, watcher.wobble) == (None, ())
    samples.g[samples.t > 2.5] @= rotation(0, 1.5, 0).T
    felt(samples, watcher)
    assert watcher.level == pytest.approx(1.5, abs=0.2)
    assert all(type(value) is float for value in watcher.wobble)
    assert len(watcher.wobble) - np.argmax(watcher.wobble) == pytest.approx(25, abs=2)


def test_dead_samples_and_a_replugged_sensor_are_no_blows():
    watcher, before, after = TowerWatcher(), trace(), trace(HAIL, mounting=(0, 90, 0))
    before.g[500:520], before.g[700] = 0, np.nan
    assert felt(before, watcher) == []
    (collapse,) = felt(TiltSamples(after.t + 60, after.g), watcher)
    assert collapse.t > 63


def test_the_vibration_switch_tells_a_rattle_from_a_knock():
    watcher = TowerWatcher()
    assert watcher.shake(1.0, 20) + watcher.shake(1.05, 6) + watcher.tick(2) == [Bump(2)]
    rattle = [event for poll in range(16) for event in watcher.shake(5 + poll / 20, 3)]
    assert [(type(event), event.sure) for event in rattle] == [(Collapse, False)]
    assert watcher.tick(8) == []
