"""Batches and losses for the mark reader."""

from collections import deque
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from rig.picture import Array
from rig.vision.dice import faces
from rig.vision.dice.marks import CROP, NUMERAL_ONE, OTHER_SHAPE, SPAN, SYMBOL
from tools.dice import scenes
from tools.dice.camera_faults import capture, recolouring
from tools.dice.decoys import Decoys
from tools.dice.inks import Inks
from tools.dice.networks import MarkReader
from tools.dice.pool import Pool, aim, rotation_2d
from tools.dice.surfaces import log_uniform
from tools.dice.tiles import make_tiles, tile_view

DRAWN = 48  # side of a crop before camera effects, pixels
GROUPS = 10  # per delivery
NEW_DICE = 2  # whose six faces become tiles, per delivery
KEPT_TILES = 72000
GROUP = 8  # crops that share one set of camera effects
# Tiles, decoys, and each kind of die in the scenes.
SOURCES = {"tile": 0.5, "decoy": 0.07, "pips": 0.14, "numeral": 0.15, "symbol": 0.02, "other": 0.12}
SHARPNESS = 14  # turns a signature's likeness to each known symbol into log odds


def mark_losses(model: MarkReader, batch: list[Tensor]) -> dict[str, Tensor]:
    crops, labels = batch
    (odds, signatures), (marks, symbols) = model(crops), labels.T
    likeness = (signatures @ functional.normalize(model.known_symbols).T).float()
    naming = functional.cross_entropy(likeness * SHARPNESS, symbols, ignore_index=-1)
    return {
        "mark": functional.cross_entropy(odds, marks, label_smoothing=0.004),
        "signature": 0.12 * naming.nan_to_num(),
    }


class MarkBatches:
    def __init__(self, pool: Pool, inks: Inks) -> None:
        self._pool, self._inks, self._decoys = pool, inks, Decoys(pool)
        self._tiles = deque[Array](maxlen=KEPT_TILES)

    def deliveries(self, rng: Generator) -> Iterator[list[Array]]:
        while True:
            self._decoys.grow()
            self._tiles.extend(make_tiles(rng, self._inks, NEW_DICE))
            groups = [self._group(rng) for _ in range(GROUPS)]
            yield [np.concatenate(column) for column in zip(*groups, strict=True)]

    def _clear_die(self, rng: Generator, kind: str) -> tuple[Array, Array]:
        """A flat die of that kind with its top in view, and its scene."""
        while True:
            scene = self._pool.scene(rng)
            dice = scene["dice"][scene["dice"]["kind"] == scenes.KINDS.index(kind)]
            dice = dice[
                (dice["value"] > 0) & (dice["hidden"] < scenes.CLEAR) & (dice["cocked"] < 1)
            ]
            if len(dice):
                return dice[rng.integers(len(dice))], scene

    def _group(self, rng: Generator) -> tuple[Array, Array]:
        sources = rng.choice(list(SOURCES), GROUP, p=list(SOURCES.values()))
        views, *labels = zip(*(self._view(rng, source) for source in sources), strict=True)
        side = min(int(log_uniform(rng, 26, 80)), DRAWN)
        strip = cv2.transform(np.vstack(views), recolouring(rng))
        strip = cv2.resize(capture(rng, strip, side / DRAWN, softest=1), (CROP, CROP * GROUP))
        return strip.reshape(GROUP, CROP, CROP, 3), np.array(labels, np.int64).T

    def _view(self, rng: Generator, source: str) -> tuple[Array, int, int]:
        """A crop, its class, and which symbol it shows or -1."""
        if source == "decoy":
            margin = round(DRAWN * (faces.SPAN / SPAN - 1) / 2)
            wide = self._decoys.view(rng, self._decoys.draw(rng), DRAWN + 2 * margin)
            return wide[margin:-margin, margin:-margin], 0, -1
        linear = rotation_2d(rng.uniform(0, 360)) * np.exp(rng.normal(0.03, 0.1)) * DRAWN / SPAN
        if source == "tile":
            surface = self._pool.surface(rng)
            tile = self._tiles[rng.integers(len(self._tiles))]
            view = tile_view(rng, tile["picture"], surface, linear, DRAWN)
            return view, int(tile["mark"]), int(tile["symbol"])
        die, scene = self._clear_die(rng, source)
        middle = rng.normal(die["centre"], 0.045 * die["width"])
        if source == "other":
            # The face reader may have taken one facet for the top of a smaller cube.
            middle, linear = rng.normal(middle, 0.1 * die["width"]), linear * rng.uniform(0.9, 1.4)
        view = self._pool.view(rng, scene, aim(linear / die["width"], middle, DRAWN), DRAWN)
        value = int(die["value"])
        classes = {"pips": value, "numeral": NUMERAL_ONE + value - 1, "symbol": SYMBOL}
        return view, classes.get(source, OTHER_SHAPE), -1
