"""Dice come in sets, so among pipped dice an unclear face most likely has pips, or is no die."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from rig.colour import colour_distance
from rig.picture import Picture
from rig.vision.dice.faces import MARKED, NOT_D6, RETRY_POSES, FaceReading, read_faces

# A face reader that knows only pips, and was trained mostly on faint ones and those under glare.
PIPS_ONLY = Path(__file__).with_name("pipped.onnx")

TELLING = 0.9  # The confidence above which a face shows what kind of dice these are.
AMONG_PIPS = 0.1  # Multiplies the odds of any other kind of die.
SAME_SET = 6.0  # The colour distance within which two dice are taken to be of one set.
PIPS_SHARE = 0.7  # The weight of the second opinion on the number of pips. On presence it has half.
FLOOR = 0.003  # Added to the chance of each number, so that neither reader can rule one out.
CLEAR_MARK = 0.7  # A numeral or symbol with more chance gets no second opinion.
CLEAR_SHAPE = 0.95  # Nor does a die with more chance of not being a D6.


def weigh_company(picture: Picture, faces: list[FaceReading]) -> list[FaceReading]:
    """The same faces, with the unclear ones read again if most of the others have pips."""
    sure = [face for face in faces if face.confidence > TELLING]
    if 2 * sum(face.kind < MARKED for face in sure) <= len(sure):
        return faces
    faces = [_among_pips(face, sure) if face.mark else face for face in faces]
    unclear = [face for face in faces if _is_unclear(face)]
    opinions = unclear
    for _ in range(2):  # An unclear face is often misplaced too, and the first pass mends that.
        opinions = read_faces(picture, [face.place for face in opinions], RETRY_POSES, PIPS_ONLY)
    return [face for face in faces if face not in unclear] + list(map(_combined, unclear, opinions))


def _combined(face: FaceReading, second: FaceReading) -> FaceReading:
    """The second opinion has no say in whether a die has pips at all, so a logo stays a logo."""
    both = np.array([face.chances, second.chances]) + 1e-4
    present = np.sqrt(np.prod(both[:, 1:].sum(1) / both[:, 0]))
    mine, theirs = both[:, 1:MARKED] / both[:, 1:MARKED].sum(1, keepdims=True) + FLOOR
    numbers, kinds = mine ** (1 - PIPS_SHARE) * theirs**PIPS_SHARE, both[0, 1:] / both[0, 1:].sum()
    kinds[: len(numbers)] = numbers / numbers.sum() * kinds[: len(numbers)].sum()
    chances = np.array([1, *kinds * present], np.float32)
    better_placed = face if face.kind >= MARKED else replace(second, mark=face.mark)
    return replace(better_placed, chances=chances / chances.sum(), pips=face.pips + second.pips)


def _among_pips(face: FaceReading, sure: list[FaceReading]) -> FaceReading:
    chances = face.chances.copy()
    chances[MARKED:] *= AMONG_PIPS
    # A face of a sure die's colour is no less likely to be a die: it may show the set's logo.
    if any(colour_distance(face.rgb, die.rgb) < SAME_SET for die in sure):
        chances[0] *= chances[1:].sum() / face.chances[1:].sum()
    return replace(face, chances=chances / chances.sum())


def _is_unclear(face: FaceReading) -> bool:
    if face.mark is None or face.chances[NOT_D6] > CLEAR_SHAPE:
        return not face.pips_agree
    return bool(face.chances[MARKED] * face.mark.chances.max() < CLEAR_MARK)
