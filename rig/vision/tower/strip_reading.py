"""Runs the reader network on a strip, and derives storeys, slots and an outline from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np

from rig.picture import Array, Picture
from rig.vision.network import load_network
from rig.vision.tower import network_io
from rig.vision.tower.close_up import look_closely
from rig.vision.tower.network_io import PART_STRIDE, ROW_STRIDE, STRIP_PITCH, STRIP_WIDTH, Part, Row
from rig.vision.tower.strip import TALLEST, Cut, Strip
from rig.vision.tower.structure import MOST_STOREYS, Structure, fit_slots, fit_structure

MODEL = Path(__file__).with_name("reader.onnx")
# Mirrored looks go to a network from another stage of training, which makes other mistakes.
MIRROR_MODEL = Path(__file__).with_name("mirror.onnx")

MOST_STRETCH = 1.6
END_MARGIN = 2.5 * STRIP_PITCH  # Rows. A tower this near to its strip's end may continue past it.
MOST_SHIFT = 0.5  # The largest mean `Row.AXIS` at which a strip still fits its tower.
MOST_RESIZE = 0.12  # The same for the logarithm of its scale.
ALONG_FACE = np.array([[1 / 6], [1 / 2], [5 / 6]])  # The slots' middles, from the near corner.
# Mirrored or not, how much wider, and how many rows lower.
Framings: TypeAlias = tuple[tuple[bool, float, int], ...]
MIRRORED = ((True, 1, 0),)
OTHER_FRAMINGS = ((False, 1.12, 6), (True, 1.12, 10), (False, 0.96, 12), (True, 1.04, 2))
MOST_CLOSE_UPS = 3
CLOSE_UP_WEIGHT = 0.1  # Against the strip's own odds. With more, it is often sure but wrong.


@dataclass(frozen=True, eq=False)
class StripReading:
    strip: Strip
    cut: Cut
    rows: Array
    pushes: Array  # The rows' last channels, which only the first look gives.
    parts: Array  # The likeliest `Part` in each cell of the strip.
    faces: Array  # For each row of cells: the near corner's x, then the way along either face.
    structure: Structure
    second_opinion: Array | float = 0  # Log odds to add to each slot's.

    @staticmethod
    def at(picture: Picture, strip: Strip, mirror_too: bool = False) -> "StripReading":
        """With `mirror_too`, the mean of two readings, whose errors are partly independent."""
        cut = strip.cutter(picture)
        pixels = network_io.features(cut(1, 0))
        rows, parts, faces = load_network(MODEL)(pixels[None])
        seen, pushes = np.hsplit(rows[0], [Row.PUSHED])
        seen = (seen + _read_mirrored(pixels)) / 2 if mirror_too else seen
        return StripReading(
            strip, cut, seen, pushes, parts[0].argmax(0), faces[0], fit_structure(seen)
        )

    def reread(self, framings: Framings = OTHER_FRAMINGS) -> "StripReading":
        """Return the mean of this reading and others of the strip, framed a little differently."""
        seen = [self.rows]
        for mirrored, widening, drop in framings:
            pixels = network_io.features(self.cut(widening, drop))
            rows = _read_mirrored(pixels) if mirrored else _read_rows(MODEL, pixels)
            seen.append(np.pad(rows, ((0, drop // ROW_STRIDE), (0, 0)), "edge")[-len(rows) :])
        mean = np.average(seen, 0, [min(2, len(framings))] + [1] * len(framings))
        mean[:, Row.AXIS : Row.PITCH] = self.rows[:, Row.AXIS : Row.PITCH]
        return replace(self, rows=mean, structure=fit_structure(mean))

    def with_close_ups(self, picture: Picture, below: float) -> "StripReading":
        """Return this reading with a close look at the storeys whose margins are under `below`."""
        margins, ends = self.slots[1][::-1].min(1), self.ends
        opinion = np.zeros((len(margins), 3))
        for storey in np.argsort(margins[:-1][: MOST_STOREYS - 2])[:MOST_CLOSE_UPS]:
            if margins[storey] < below:
                opinion[storey] = -CLOSE_UP_WEIGHT * look_closely(picture, ends, storey, picture)[1]
        return replace(self, second_opinion=opinion[::-1])

    @cached_property
    def _storeys(self) -> Array:
        return self.structure.per_storey(self.rows)

    @cached_property
    def headings(self) -> Array:
        """Each storey's heading as a unit phasor, made to agree with the way it was fitted."""
        signs = 1 - 2 * self.structure.ways
        agreed = (self._storeys[:, Row.HEADING] + 1j * self._storeys[:, Row.HEADING + 1]) * signs
        near = np.convolve(agreed, [1, 2, 2, 2, 1])[2:-2]
        return np.asarray(near / (np.abs(near) + 1e-9) * signs)

    @property
    def azimuths(self) -> Array:
        """For each storey, how many degrees the view is from square on to a face: 0 to 45."""
        return np.asarray(np.degrees(np.arcsin(np.abs(self.headings.imag))) / 2)

    @property
    def least_distinct(self) -> float:
        """How well the worst storey's seams were made out, from 0 to 1."""
        phases = np.hypot(self.rows[:, Row.PHASE], self.rows[:, Row.PHASE + 1])
        return float(self.structure.per_storey(phases[:, None]).min())

    @cached_property
    def slots(self) -> tuple[Array, Array]:
        """Each storey's slots from left to right as its ends are seen, and their margins."""
        return fit_slots(self._at_ends(self._storeys[:, Row.SLOTS :]) + self.second_opinion)

    @property
    def pushed(self) -> Array:
        """In the same order, the log odds that a slot's block, if any, has been pushed along."""
        return self._at_ends(self.structure.per_storey(self.pushes))

    def _at_ends(self, faces: Array) -> Array:
        """Of the values for each storey's two faces, return those of the one with its ends."""
        left, right = np.hsplit(faces, 2)
        return np.where(self.headings.imag[:, None] < 0, left[:, ::-1], right)

    @property
    def ends(self) -> Array:
        """Where each slot's end is in the picture, from the base up and on into the air above."""
        joints, count = self.structure.joints[::-1], self.structure.storeys
        middles = (joints[:-1] + joints[1:] - 1) / 2
        storeys = np.arange(MOST_STOREYS)
        # A storey in the air would lie as the one two below it does.
        like = np.where(storeys < count, storeys, count - 2 + (storeys - count) % 2)
        faces = self.faces[(middles[like] // PART_STRIDE).astype(int)]
        leftward = self.headings.imag[::-1][like, None, None] < 0
        points = np.where(
            leftward, faces[:, None, 1:3] * ALONG_FACE[::-1], faces[:, None, 3:] * ALONG_FACE
        )
        points[..., 0] += faces[:, :1] + (STRIP_WIDTH - 1) / 2
        points[..., 1] += (middles[like] + (storeys - like) * np.diff(joints).mean())[:, None]
        return self.strip.to_picture(*points.reshape(-1, 2).T).reshape(points.shape)

    @property
    def whole(self) -> bool:
        """Whether the strip shows the tower's top and base with room to spare."""
        top, bottom = self.structure.joints[[0, -1]]
        return bool(top > END_MARGIN and bottom < self.strip.height - END_MARGIN)

    @property
    def well_placed(self) -> bool:
        shift, size = self._storeys[:, [Row.AXIS, Row.SCALE]].mean(0)
        return bool(
            self.whole and abs(shift) < MOST_SHIFT and abs(size) < MOST_RESIZE * network_io.LOG_GAIN
        )

    def better_strip(self) -> Strip:
        """The strip that fits the storeys found in this one."""
        joints = self.structure.joints - 0.5
        middles = (joints[:-1] + joints[1:]) / 2
        across = (STRIP_WIDTH - 1) / 2 + self._storeys[:, Row.AXIS] * network_io.STRIP_LENGTH / 4
        sizes = np.exp(self._storeys[:, Row.SCALE] / network_io.LOG_GAIN)
        top, bottom = self.strip.to_picture(across[[0, -1]], joints[[0, -1]])[:, 1]
        strip = Strip.through(
            self.strip.to_picture(across, middles),
            self.strip.lengths_at(middles) * sizes,
            np.ones_like(sizes),
            (top, bottom),
        )
        span = min(self.structure.storeys * STRIP_PITCH, strip.span * MOST_STRETCH, TALLEST)
        return replace(strip, span=span)

    @cached_property
    def _body(self) -> Array:
        """The cells of the tower that was fitted, and not of another in the same strip."""
        _, blobs = cv2.connectedComponents((self.parts >= Part.TOP).astype(np.uint8))
        top, bottom = self.structure.joints[[0, -1]] // PART_STRIDE
        body = np.isin(blobs, blobs[top:bottom]) & (blobs > 0)
        body[bottom + 4 :] = False
        body[top:bottom, body.shape[1] // 2] = True
        return np.asarray(body)

    @cached_property
    def outline(self) -> tuple[float, float, float, float]:
        rows, columns = (np.array(np.nonzero(self._body)) + 0.5) * PART_STRIDE - 0.5
        points = self.strip.to_picture(columns, rows)
        reach = self.strip.lengths_at(rows)[:, None] * PART_STRIDE / network_io.STRIP_LENGTH / 2
        (x0, y0), (x1, y1) = (points - reach).min(0).tolist(), (points + reach).max(0).tolist()
        return (x0, y0, x1, y1)

    @property
    def loose(self) -> int:
        return int(np.count_nonzero(self.parts == Part.LOOSE))

    @property
    def hands(self) -> int:
        return int(np.count_nonzero(self.parts == Part.HAND))

    @cached_property
    def hand_cells_touching(self) -> int:
        """How many cells of a hand touch the tower, and so may hide or hold a part of it."""
        near = cv2.dilate(self._body.astype(np.uint8), np.ones((5, 5), np.uint8))
        return int(np.count_nonzero(near & (self.parts == Part.HAND)))


def _read_rows(model: Path, pixels: Array) -> Array:
    return load_network(model)(pixels[None])[0][0, :, : Row.PUSHED]


def _read_mirrored(pixels: Array) -> Array:
    """Read a strip's mirror image, and return its rows the right way round."""
    rows = _read_rows(MIRROR_MODEL, pixels[:, ::-1])
    rows[:, [Row.HEADING + 1, Row.AXIS]] *= -1
    rows[:, Row.SLOTS :] = np.roll(rows[:, Row.SLOTS :], 3, axis=1)
    return rows
