"""The second stage: classifies a full-resolution crop of each candidate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rig.picture import Array, Picture
from rig.vision.dice.crops import crops, pose_axes
from rig.vision.dice.finder import Candidate
from rig.vision.dice.pips import count_pips
from rig.vision.network import Tensor, load_network, softmax

NETWORK = Path(__file__).with_name("faces.onnx")

CROP = 48  # A crop's side, in pixels.
SPAN = 2.0  # A crop's side in die widths. It includes the sides, which show which face is up.
# The network's classes are "no die", one to six pips, and these.
MARKED = 7  # A D6 with a numeral or a symbol on top.
NOT_D6 = 8
# The classes that a layout of each number of pips speaks for. The first row is for no layout.
FAVOURED = np.eye(MARKED, NOT_D6 + 1, dtype=np.float32)
FAVOURED[0, MARKED:] = 1
PIPS_WEIGHT = 1.0  # Log odds added to the value that the pips' layout gives.
AGREEMENT_WEIGHT = 2.0  # Log odds taken off "no die" when the network agrees with the pips.
FINDER_WEIGHT = 2.5  # Multiplies the finder's log odds.
FINDER_NEUTRAL = 0.5  # The finder's log odds that count neither way.

Pose = tuple[float, bool, float]  # A turn in degrees, a mirroring and a zoom.

FIRST_POSES: tuple[Pose, ...] = ((0, False, 1),)
# Turns stay small: in a slanting view, only the picture's up tells the top from a side.
RETRY_POSES: tuple[Pose, ...] = (
    (0, True, 1.15),
    (12, False, 1),
    (-12, True, 0.9),
    (-6, False, 1.1),
)


class Mark(NamedTuple):
    """What a face shows if it has no pips."""

    chances: Tensor  # Of the numerals 1 to 6, then of a symbol.
    signature: Tensor  # A unit vector, which is much the same for one symbol at any rotation.


@dataclass(frozen=True, eq=False)
class FaceReading:
    place: Candidate
    chances: Tensor  # Of each of the network's classes.
    obscured: float  # The chance that the die is cocked or partly hidden.
    lean: Tensor  # The die's tilt: the offset from its top face to its bottom one, in die widths.
    colour: Tensor  # Blue, green and red from 0 to 1, as the body would look in white light.
    pips: tuple[int | None, ...]  # For each pose, the value given by the pips' layout alone.
    mark: Mark | None = None  # Only after a closer look.

    @cached_property
    def confidence(self) -> float:
        """The chance of the likeliest kind of die."""
        return float(self.chances[self.kind])

    @property
    def presence(self) -> float:
        """The chance of a die, from the best kind alone, so an ambiguous blob scores low."""
        return self.confidence / (self.confidence + float(self.chances[0]))

    @cached_property
    def kind(self) -> int:
        """The likeliest class of die: a number of pips, MARKED or NOT_D6."""
        return int(self.chances[1:].argmax()) + 1

    @property
    def pips_agree(self) -> bool:
        """Whether, in some pose, the pips lie as they should for that kind."""
        return self.kind >= MARKED or self.kind in self.pips

    @property
    def rgb(self) -> tuple[int, int, int]:
        blue, green, red = (round(float(level) * 255) for level in self.colour)
        return red, green, blue

    @cached_property
    def core(self) -> Tensor:
        """The centre of the whole cube in pixels, which is the same for all of its faces."""
        return np.asarray(self.place[:2] + self.lean * self.place.width / 2, np.float32)


def read_faces(
    picture: Picture,
    places: Sequence[Candidate],
    poses: Sequence[Pose],
    network: Path | None = None,
) -> list[FaceReading]:
    """Classify every candidate in every pose, and average over the poses."""
    if not places:
        return []
    axes = np.array([pose_axes(*pose) for pose in poses])
    outputs = load_network(network or NETWORK)(crops(picture, places, axes, CROP, SPAN))
    odds, obscured, shift, lean, colour, pips = (
        output.reshape(len(places), len(poses), *output.shape[1:]) for output in outputs
    )
    counts = [tuple(map(count_pips, maps)) for maps in pips]
    x, y, widths, finder_odds = np.array(places).T
    right, down = np.einsum("pij,npj->in", axes, shift[..., :2]) * widths / len(poses)
    growth = (np.exp(shift[..., 2]) / [zoom for _, _, zoom in poses]).mean(1)
    mended = np.column_stack([x + right, y + down, widths * growth, finder_odds])
    chances = _chances(odds, counts, finder_odds)
    hidden = 1 / (1 + np.exp(-obscured.mean((1, 2))))
    leans = np.einsum("pij,npj->ni", axes, lean) / len(poses) / growth[:, None]
    colours = (colour.mean(1) + 0.5).clip(0, 1)
    return [
        FaceReading(
            Candidate(*place), chances[n], float(hidden[n]), leans[n], colours[n], counts[n]
        )
        for n, place in enumerate(mended.tolist())
    ]


def _chances(odds: Tensor, counts: Sequence[Sequence[int | None]], finder_odds: Array) -> Tensor:
    """Combine the network's output, the pips' layout and the finder's odds, for each face."""
    laid_out = np.array([[count or 0 for count in face] for face in counts])
    # Pips are evidence of a die only as far as the network gives the same value.
    agreement = (softmax(odds[..., 1:]) * FAVOURED[laid_out, 1:]).sum(2)
    odds = odds + PIPS_WEIGHT * FAVOURED[laid_out]
    odds[..., 0] += (laid_out > 0) * (PIPS_WEIGHT - AGREEMENT_WEIGHT * agreement)
    odds[..., 0] -= FINDER_WEIGHT * (finder_odds[:, None] - FINDER_NEUTRAL)
    return np.asarray(softmax(odds).mean(1))
