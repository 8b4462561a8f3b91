"""The third stage: a closer look at every face that is not plainly a number of pips."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rig.picture import Picture
from rig.vision.dice.crops import crops, pose_axes
from rig.vision.dice.faces import MARKED, FaceReading, Mark
from rig.vision.network import Tensor, load_network, softmax

NETWORK = Path(__file__).with_name("marks.onnx")

CROP = 36  # A crop's side, in pixels.
SPAN = 1.3  # A crop's side in die widths.
# The network's classes are "no die", one to six pips, and these.
NUMERAL_ONE = 7  # The other five follow it.
SYMBOL = 13
OTHER_SHAPE = 14
SIGNATURE = 24  # How many numbers describe a symbol.
# None is mirrored, since a mirrored 2 is much like a 5.
POSES = np.array([pose_axes(60 * n, False, 1.1 if n % 2 else 1) for n in range(6)])
# The powers to which each network's chances are raised before they are multiplied.
FACE_WEIGHT = 0.9
MARK_WEIGHT = 0.35
PRESENCE_WEIGHT = 0.5  # Multiplies this network's log odds of a die.
PRESENCE_NEUTRAL = 3.0  # Its log odds of a die that count neither way.
CLARITY_POWER = 2  # Glare and wear look like a mark too, but not like any one mark.
FLOOR = 0.0003  # Added to every chance, so that neither network can rule out the other's answer.


def look_closer(picture: Picture, faces: Sequence[FaceReading]) -> list[FaceReading]:
    """The same faces, each with its mark and with the two networks' chances combined."""
    if not faces:
        return []
    batch = crops(picture, [face.place for face in faces], POSES, CROP, SPAN)
    odds, signatures = (
        output.reshape(len(faces), len(POSES), -1) for output in load_network(NETWORK)(batch)
    )
    return list(map(_combined, faces, softmax(odds).mean(1), signatures.sum(1)))


def _combined(face: FaceReading, chances: Tensor, signature: Tensor) -> FaceReading:
    marks = chances[NUMERAL_ONE:OTHER_SHAPE]
    own = np.array([*chances[1:MARKED], marks.sum(), chances[OTHER_SHAPE]])
    theirs = face.chances[1:]
    kinds = (theirs / theirs.sum() + FLOOR) ** FACE_WEIGHT * (
        own / own.sum() + FLOOR
    ) ** MARK_WEIGHT
    evidence = np.log((own.sum() + FLOOR) / (chances[0] + FLOOR)) - PRESENCE_NEUTRAL
    no_die = face.chances[0] * np.exp(-PRESENCE_WEIGHT * evidence)
    mark = Mark(marks / marks.sum(), signature / np.linalg.norm(signature))
    both = np.array([no_die, *kinds / kinds.sum() * theirs.sum()], np.float32)
    both[MARKED] *= mark.chances.max() ** CLARITY_POWER
    return replace(face, chances=both / both.sum(), mark=mark)
