"""Sums up one face of one die, with its marbling and its neighbours, the same at any turn."""

from pathlib import Path

import cv2
import numpy as np

from rig.picture import Array, Picture
from rig.vision.dice.crops import crops, pose_axes
from rig.vision.dice.finder import Candidate
from rig.vision.dice.shapes import DIAMETER, FIRST_POSES, RETRY_POSES, Body, read_bodies
from rig.vision.network import load_network
from rig.vision.readings import Die

NETWORK = Path(__file__).with_name("likeness.onnx")

CROP = 40  # A crop's side, in pixels.
SPAN = 1.1  # A crop's side, in die widths.
ANGLES, RINGS = 48, 16  # A crop is unrolled about its centre, so that a turn becomes a shift.
MOST_LEAN = 0.7  # The sine of about 45 degrees.
LEAN_TRUST = 0.7  # A lean is measured loosely, so only this share of it is undone.
D4_NUMERALS = 0.6  # Their height above the table, in die widths.
# A face's middle is known only roughly, so it is looked at from a ring of places, in two sizes.
LOOKS = [
    (pose_axes(45 * n, False, 1)[0], pose_axes(97.5 * n, False, 1.07 if n % 2 else 0.95))
    for n in range(8)
]
SPREAD, D4_SPREAD = 0.05, 0.025  # The ring's radius, in die widths.


def likeness(picture: Picture, body: Body, sides: int) -> tuple[float, ...]:
    """Return a unit vector. On a d4, the point amid the upright numerals stands for a top face."""
    width, lean = body.place.width / DIAMETER, body.lean * LEAN_TRUST
    top, spread = body.spots[0].centre, SPREAD
    if sides == 4:
        top, spread = body.place[:2] - body.lean * D4_NUMERALS * width, D4_SPREAD
    views = []
    for step, pose in LOOKS:
        x, y = top + step * spread * width
        views.append(unrolled(picture, Candidate(x, y, width), lean, pose))
    (vectors,) = load_network(NETWORK)(np.array(views))
    vector = vectors.sum(0).astype(float)
    return tuple((vector / np.linalg.norm(vector)).round(3).tolist())


def d6_likeness(picture: Picture, die: Die) -> tuple[float, ...]:
    """The face reader misplaces many of the faces that it doubts, so the shape reader aims."""
    place = Candidate(die.x, die.y, die.width * DIAMETER)
    for poses in (FIRST_POSES, RETRY_POSES):
        (body,) = read_bodies(picture, [place], poses)
        place = body.place
    return likeness(picture, body, 6)


def unrolled(picture: Picture, top: Candidate, lean: Array, pose: Array) -> Array:
    """Return the face as if from straight above, with a row for each angle."""
    cosine = np.sqrt(1 - min(float(lean @ lean), MOST_LEAN**2))
    slanted = np.eye(2) - np.outer(lean, lean) * (1 - cosine) / (lean @ lean + 1e-9)
    (crop,) = crops(picture, [top], (slanted @ pose)[None], CROP, SPAN)
    middle, flags = (CROP - 1) / 2, cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS
    return np.asarray(cv2.warpPolar(crop, (RINGS, ANGLES), (middle, middle), middle, flags))
