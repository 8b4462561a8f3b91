"""Training samples for the close-up network: a storey as it is filmed before and after."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array, Picture
from rig.vision.tower.close_up import SlotState, close_up, compared
from tools.dice.surfaces import log_uniform
from tools.tower.backdrops import Backdrops, photographed
from tools.tower.batches import pool_deliveries
from tools.tower.crops import CLEAR, PUSHED
from tools.tower.pairs import Played, Shot

WINDOW = np.array([176, 96])  # pixels around a storey
MOVED = 0.8  # share of the samples that are of a storey where a block has moved
NEW_BACKDROP = 0.15  # as when someone has moved behind the tower
NEW_EXPOSURE = 0.15
SOFTEST = 1.4  # the most blur, pixels
CORNER_ERROR = 0.02  # of the reader, in block lengths
WOBBLES = (0.1, 0.3, 0.8)  # pixels by which the camera shifts between the two pictures


def _sample(rng: Generator, played: Played, backdrops: Backdrops) -> tuple[Array, Array]:
    """Return the network's input, and for each slot its share of each state afterwards."""
    shots = played.before, played.outcomes[rng.integers(len(played.outcomes))]
    moved = np.asarray(~np.isclose(shots[0].pushes, shots[1].pushes, equal_nan=True).all(1))
    storey = rng.choice(
        np.flatnonzero(moved) if moved.any() and rng.random() < MOVED else len(moved)
    )

    zoom = log_uniform(rng, 0.6, 1) * np.array([rng.choice([-1, 1]), 1])
    corners = played.corners[storey] * zoom
    origin = WINDOW / 2 - (corners[0] + corners[1:].mean(0)) / 2
    before, after = _filmed(rng, played, shots, np.c_[np.diag(zoom), origin], backdrops)

    near, ends, side = (
        corners + origin + rng.normal(0, CORNER_ERROR * played.length * zoom[1], (3, 2))
    )
    rise = played.rises[storey] * zoom * rng.normal(1, 0.05) + (rng.normal(0, 0.4), 0)
    frame = np.array([near, ends - near, side - near, rise])
    earlier = frame + np.pad([rng.normal(0, rng.choice(WOBBLES), 2)], ((0, 3), (0, 0)))

    pushed = np.interp(shots[1].pushes[storey], PUSHED, (0, 1))
    targets = np.nan_to_num(np.column_stack([1 - pushed, pushed, pushed]))
    targets[:, SlotState.EMPTY] = np.isnan(pushed)
    return compared(close_up(before, earlier), close_up(after, frame), frame), targets


def _filmed(
    rng: Generator, played: Played, shots: Sequence[Shot], placing: Array, backdrops: Backdrops
) -> list[Picture]:
    foot, length = placing[1] @ [*played.foot, 1], played.length * placing[1, 1]
    room, pictures = rng.integers(2**32), []
    for shot in shots:
        cutout = cv2.warpAffine(shot.cutout, placing, WINDOW.tolist(), borderValue=CLEAR)
        same = np.random.default_rng(room)
        pictures.append(backdrops.behind(same, cutout, foot, length, played.colour))
    if rng.random() < NEW_BACKDROP:
        other = backdrops.obstacle(rng, WINDOW.tolist(), played.colour)
        behind = (cutout[..., 3] > 127) & (np.arange(WINDOW[0]) > rng.integers(-99, WINDOW[0]))
        cv2.copyTo(other, behind.view(np.uint8), pictures[rng.integers(2)])
    if rng.random() < NEW_EXPOSURE:
        return [photographed(rng, picture, SOFTEST) for picture in pictures]
    return np.vsplit(photographed(rng, np.vstack(pictures), SOFTEST), 2)


close_up_deliveries = partial(pool_deliveries, _sample)
