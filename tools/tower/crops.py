"""Training samples: strips for the reader and wider views for the finder, with their targets."""

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array
from rig.vision.tower import network_io
from rig.vision.tower.network_io import STRIP_LENGTH, STRIP_PITCH, STRIP_WIDTH, Cell, Part, Row
from tools.dice.surfaces import log_uniform
from tools.tower.backdrops import Backdrops, photographed
from tools.tower.examples import Example
from tools.tower.scenes import PIXELS_PER_MM
from tools.tower.sets import LENGTH

CLEAR = (0, 0, 0, 255)  # a transparent pixel of a cutout
VIEW = 112  # side of a finder's view, pixels
BACKDROP_ONLY = 0.04  # share of strips that miss the tower
HIDDEN = 0.25  # sine of twice the angle from square on, below which a storey's slots cannot be seen
LEGIBLE = 0.6  # the same sine, above which they are fully visible
PUSHED = (3, 7)  # mm along, between which a block comes to count as pushed
FINDER_LENGTHS = (9.0, 46.0)  # block lengths that the finder should detect, pixels
TOO_LARGE = (62.0, 130.0)  # block lengths that it should ignore, pixels


def strip_sample(
    rng: Generator, example: Example, backdrops: Backdrops, height: int
) -> tuple[Array, ...]:
    """Return features, part labels, row targets and weights, and face targets and weights."""
    placing = _strip_placing(rng, example, height)
    size = (STRIP_WIDTH, height)
    cutout = cv2.warpAffine(example.cutout, placing, size, borderValue=CLEAR)
    foot = placing @ [*example.foot, 1]
    mirrored = example.mirrored
    if mirrored is not None:
        mirrored = cv2.warpAffine(mirrored, placing, size, borderValue=CLEAR)
    picture = backdrops.behind(rng, cutout, foot[1], STRIP_LENGTH, example.colour, mirrored)
    parts = cell_labels(example.parts, placing, size, network_io.PART_STRIDE)
    # The targets keep whatever these two cover, so the reader learns to doubt what it cannot see.
    covered = np.zeros(picture.shape[:2], bool)
    if rng.random() < 0.07:
        _obstruct(rng, picture, covered, backdrops.obstacle(rng, size, example.colour))
    if rng.random() < 0.25:
        _crop_closely(rng, picture, covered, parts)
    covered = covered[2 :: network_io.PART_STRIDE, 2 :: network_io.PART_STRIDE]
    parts[covered] = Part.NOTHING
    if np.linalg.det(placing[:, :2]) < 0:
        example = example._replace(
            headings=example.headings.conj(), corners=example.corners[:, [0, 2, 1]]
        )
        parts = _MIRRORED[parts]
    pixels = network_io.features(photographed(rng, picture))
    targets, weights = _row_targets(example, placing, height)
    # Weight down rows that are hidden: their loss would dominate and teach nothing.
    hidden = (covered | (parts == Part.HAND) | (parts == Part.LOOSE))[:, 4:-4].mean(1).repeat(2)
    weights[:, Row.PHASE :] *= np.interp(hidden, (0.1, 0.6), (1, 0.15))[:, None]
    return pixels, parts, targets, weights, *_face_targets(example, placing, height)


def view_sample(rng: Generator, example: Example, backdrops: Backdrops) -> tuple[Array, Array]:
    """Features, and the finder's targets for each cell."""
    too_large = rng.random() < 0.08
    length = log_uniform(rng, *(TOO_LARGE if too_large else FINDER_LENGTHS))
    zoom = length / (LENGTH * PIXELS_PER_MM)
    middles = example.anchors.mean(1)
    aim = middles[rng.integers(len(middles))] if len(middles) else example.foot
    turn = turned(rng.normal(0, 0.06)) @ np.diag([rng.choice([-1, 1]), rng.uniform(0.85, 1.15)])
    placing = placed_at(turn * zoom, aim, VIEW * rng.uniform(0.15, 0.85, 2))
    cutout = zoomed_cutout(example.cutout, placing, zoom, VIEW)
    foot = placing @ [*example.foot, 1]
    picture = backdrops.behind(rng, cutout, foot[1], max(length, 26), example.colour)

    side = VIEW // network_io.CELL_STRIDE
    parts = cell_labels(example.parts, placing, (VIEW, VIEW), 2).reshape(side, 4, side, 4)
    targets = np.zeros((len(Cell), side, side), np.float32)
    targets[Cell.LOOSE] = (parts == Part.LOOSE).mean((1, 3))
    targets[Cell.HAND] = (parts == Part.HAND).mean((1, 3))
    if len(middles) and not too_large:
        targets[Cell.TOWER] = (parts >= Part.TOP).mean((1, 3))
        x, y = (middles[::-1] @ placing[:, :2].T + placing[:, 2]).T
        centres = _centres(side, network_io.CELL_STRIDE)
        lengths = np.interp(centres, y, example.lengths[::-1] * zoom)[:, None]
        targets[Cell.AXIS] = (np.interp(centres, y, x)[:, None] - centres) / lengths * 2
        targets[Cell.SCALE] = np.log(lengths / network_io.FINDER_LENGTH)
    return network_io.features(photographed(rng, picture, 0.7)), targets


_MIRRORED = np.array([0, 1, 2, 3, 5, 4, 9, 10, 11, 6, 7, 8], np.uint8)


def turned(angle: float) -> Array:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def placed_at(linear: Array, point: Array, at: Array) -> Array:
    return np.column_stack([linear, at - linear @ point])


def zoomed_cutout(cutout: Array, placing: Array, zoom: float, side: int) -> Array:
    """Place a cutout in a square. It is shrunk by averaging first, so no pixels are skipped."""
    shrink = min(1, 1.3 * zoom)
    small = cv2.resize(cutout, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return cv2.warpAffine(small, placing / [shrink, shrink, 1], (side, side), borderValue=CLEAR)


def _centres(count: int, stride: int) -> Array:
    return np.arange(count) * stride + (stride - 1) / 2


def cell_labels(labels: Array, placing: Array, size: tuple[int, int], stride: int) -> Array:
    coarse = (placing - np.array([[0, 0, 1], [0, 0, 1]]) * (stride - 1) / 2) / stride
    shape = (size[0] // stride, size[1] // stride)
    return cv2.warpAffine(labels, coarse, shape, flags=cv2.INTER_NEAREST)


def _strip_placing(rng: Generator, example: Example, height: int) -> Array:
    """Return a strip's affine map, with the finder's large errors or a first reading's small."""
    slack = 1.0 if rng.random() < 0.8 else 2.6
    if len(example.anchors):
        storey = int(rng.integers(len(example.anchors)))
        (bottom, top), length = example.anchors[storey], example.lengths[storey]
        aim, pitch = bottom, bottom[1] - top[1]
    else:
        length = LENGTH * PIXELS_PER_MM * log_uniform(rng, 0.5, 1.3)
        aim, pitch = example.foot + rng.normal(0, (35, 15)), length / 5
    across = STRIP_LENGTH / length * np.exp(rng.normal(0, 0.045 * slack))
    down = across if slack > 1 else min(STRIP_PITCH / pitch, 1.6 * across)
    shear = np.array([[1, rng.normal(0, 0.015 * slack)], [rng.normal(0, 0.03), 1]])
    stretch = np.diag([across * rng.choice([-1, 1]), down * np.exp(rng.normal(0, 0.07))])
    linear = turned(rng.normal(0, 0.02 * slack)) @ shear @ stretch
    at = (STRIP_WIDTH / 2 + rng.normal(0, 2 * slack), height * rng.uniform(0.3, 0.8))
    if rng.random() < BACKDROP_ONLY:
        return placed_at(linear, aim - (0, 10 * height), np.array(at))
    placing = placed_at(linear, aim, np.array(at))
    if len(example.anchors) and rng.random() < 0.75:
        # Shift the crop away from empty rows at one end, to show storeys cut off at the other.
        top, bottom = example.anchors[[-1, 0], [1, 0]] @ placing[1, :2] + placing[1, 2]
        above, below = np.array([top, height - bottom]) - rng.uniform(22, 36, 2)
        placing[1, 2] += max(min(below, -above), 0) - max(min(above, -below), 0)
    return placing


def _obstruct(rng: Generator, picture: Array, covered: Array, surface: Array) -> None:
    """Cover a part of the picture from one side, as a mug, a sign or a sleeve would."""
    height, width = covered.shape
    centre = (float(rng.choice([0, width])), rng.uniform(0.2, 1) * height)
    box = cv2.boxPoints((centre, rng.uniform((50, 15), (130, 70)).tolist(), rng.normal(0, 20)))
    shape = cv2.fillConvexPoly(np.zeros(covered.shape, np.uint8), box.astype(np.int32), (1,))
    cv2.copyTo(surface, shape, picture)
    covered |= shape > 0


def _crop_closely(rng: Generator, picture: Array, covered: Array, parts: Array) -> None:
    """Blank what lies beyond a picture that was cropped close to the tower, or into it."""
    rows, columns = np.array(np.nonzero(parts >= Part.TOP)) * network_io.PART_STRIDE + 2
    if not len(rows):
        return
    room = rng.integers(0, 7 if rng.random() < 0.5 else 30, 4)
    if rng.random() < 0.3:
        side = rng.choice([0, 0, 0, 1, 1, 2, 3])
        room[side] = -rng.integers(30 if side < 2 else 12)
    y0, x0 = np.maximum([rows.min() - room[0], columns.min() - room[2]], 0)
    beyond = np.ones_like(covered)
    beyond[y0 : rows.max() + room[1], x0 : columns.max() + room[3]] = False
    blank = np.multiply(cv2.mean(picture[::4, ::95])[:3], rng.uniform(0.6, 1.2)).clip(0, 255)
    picture[beyond] = blank
    covered |= beyond


def _face_targets(example: Example, placing: Array, height: int) -> tuple[Array, Array]:
    """Return each row's near corner x and offsets to the left and right corners, and weights."""
    rows = _centres(height // network_io.PART_STRIDE, network_io.PART_STRIDE)
    if not len(example.corners):
        return np.zeros((len(rows), 5), np.float32), np.zeros(len(rows), np.float32)
    corners = example.corners @ placing[:, :2].T + placing[:, 2]
    away = np.abs(rows[:, None] - corners[:, 0, 1])
    near, left, right = corners[away.argmin(1)].swapaxes(0, 1)
    targets = np.column_stack([near[:, 0] - (STRIP_WIDTH - 1) / 2, left - near, right - near])
    # Square on, either of two corners may be the near one.
    plain = np.interp(np.abs(example.headings.imag[away.argmin(1)]), (0, HIDDEN), (0.1, 1))
    weights = (2 - away.min(1) / STRIP_PITCH).clip(0, 1) * plain
    return targets.astype(np.float32), weights.astype(np.float32)


def _row_targets(example: Example, placing: Array, height: int) -> tuple[Array, Array]:
    rows = _centres(height // network_io.ROW_STRIDE, network_io.ROW_STRIDE)
    targets, weights = np.zeros((2, len(rows), network_io.ROW_CHANNELS), np.float32)
    weights[:, Row.INSIDE] = 1
    if len(example.anchors):
        anchors = example.anchors @ placing[:, :2].T + placing[:, 2]
        middles, pitches = anchors.mean(1), anchors[:, 0, 1] - anchors[:, 1, 1]
        storey = np.abs(rows[:, None] - middles[:, 1]).argmin(1)
        offset = (rows - middles[storey, 1]) / pitches[storey]
        depth = np.minimum(rows - anchors[-1, 1, 1], anchors[0, 0, 1] - rows)
        inside = (depth / 3 + 0.5).clip(0, 1)
        central = inside * np.cos(np.pi * offset.clip(-0.5, 0.5))
        phase, heading = np.exp(2j * np.pi * offset), example.headings[storey]
        length = example.lengths[storey] * abs(placing[0, 0])
        axis = middles[storey, 0] - (STRIP_WIDTH - 1) / 2
        legible = central * np.interp(np.abs(heading.imag), (HIDDEN, LEGIBLE), (0, 1))
        faces = legible * (heading.imag < 0), legible * (heading.imag > 0)
        filled, pushed = (
            example.slots[storey].T,
            np.interp(example.pushes[storey].T, PUSHED, (0, 1)),
        )
        columns = (
            (inside, 1 + 4 * np.exp(-np.abs(depth) / STRIP_PITCH)),
            *((part, inside) for part in (phase.real, phase.imag)),
            *((part, central) for part in (heading.real, heading.imag)),
            (axis / STRIP_LENGTH * 4, inside),
            (np.log(length / STRIP_LENGTH) * network_io.LOG_GAIN, inside),
            (np.log(pitches[storey] / STRIP_PITCH) * network_io.LOG_GAIN, inside),
            *((slot, face) for face in faces for slot in filled),
            *((by, face * slot) for face in faces for by, slot in zip(pushed, filled, strict=True)),
        )
        for channel, (target, weight) in enumerate(columns):
            targets[:, channel], weights[:, channel] = target, weight
    # Fade the weights at the crop's edges: storeys are cut off there, but never in a whole strip.
    from_edge = np.minimum(rows, height - rows)
    return targets, weights * ((from_edge - 4) / 14).clip(0, 1)[:, None].astype(np.float32)
