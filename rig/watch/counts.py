"""Steadies the reader's counts with what a fixed camera knows, and words them as an event."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rig.vision.readings import TowerReading
from rig.vision.tower.stability import assess
from rig.watch.events import Stability, TowerSeen
from rig.watch.scene import WIDTH, Difference, Scene, opened

TOP_FACE = 0.4 * WIDTH
"""Seen from above, a storey covers this many more rows than its own height."""


def agreed(readings: Sequence[TowerReading]) -> TowerReading:
    """The best of several readings of one still tower: a sure one, or else the commonest."""
    heights = Counter((reading.standing, reading.storeys) for reading in readings)
    shapes = Counter(reading.layers for reading in readings)
    return max(
        readings,
        key=lambda r: (r.sure, r.storeys_sure, heights[r.standing, r.storeys], shapes[r.layers]),
    )


def steadied(new: TowerReading, old: TowerReading, scene: Scene, seen: Difference) -> TowerReading:
    """A doubtful reading may only alter the storeys whose pixels have changed."""
    if new.sure or not old.standing or not old.storeys:
        return new
    patterned = scene.view.texture > np.median(scene.view.texture[scene.zone()]) / 4
    altered = opened(seen.changed | (patterned & ~seen.same), 2)
    rows, columns = scene.zone(up=0.3)
    altered_rows = rows.start + np.flatnonzero(altered[rows, columns].any(axis=1))
    if not len(altered_rows):
        return old if old.sure or not new.storeys_sure or old.storeys_sure else new

    _, top, _, foot = scene.tower
    if altered_rows.min() > top + TOP_FACE and (old.storeys_sure or not new.standing):
        if new.storeys != old.storeys:
            return replace(old, blocks=None, layers=None, sure=False)
        new = replace(new, storeys_sure=old.storeys_sure)
    if not (new.layers and old.layers and old.sure):
        return new

    def untouched(storey: int) -> bool:
        lowest = foot - storey * (foot - top - TOP_FACE) / len(old_layers)
        highest = foot - (storey + 1) * (foot - top) / len(old_layers) - TOP_FACE
        return not ((altered_rows >= highest) & (altered_rows <= lowest)).any()

    old_layers = old.layers
    layers = tuple(
        old_layers[storey] if storey < len(old_layers) and untouched(storey) else layer
        for storey, layer in enumerate(new.layers)
    )
    return replace(new, layers=layers, blocks="".join(layers).count("1"))


def storeys_lost(before: TowerReading, now: TowerReading) -> int:
    return (before.storeys or 0) - ((now.storeys or 0) if now.standing else 0)


def as_event(reading: TowerReading, t: float) -> TowerSeen:
    if not reading.standing:
        return TowerSeen(t, standing=False, sure=reading.sure)
    storeys = reading.storeys if reading.sure or reading.storeys_sure else None
    event = TowerSeen(t, True, storeys, reading.blocks, reading.layers, reading.sure)
    if not reading.layers or "000" in reading.layers:
        return event
    found = assess(reading.layers)
    pullable = tuple((slot.storey, slot.place) for slot in found.pullable)
    stability = Stability(pullable, found.pulls_left, found.margin, found.weakest)
    return replace(event, stability=stability)


def is_news(reading: TowerReading, told: TowerReading | None) -> bool:
    """Whether it differs from what was last told, or settles what was told with doubt."""
    if told is None or bool(reading.standing) != bool(told.standing):
        return True
    if not reading.standing:
        return False
    counts, before = ((r.storeys, r.blocks, r.layers) for r in (reading, told))
    surer = reading.sure > told.sure or reading.storeys_sure > (told.storeys_sure or told.sure)
    return counts != before or surer
