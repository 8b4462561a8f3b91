"""Random sets of blocks: beech, pine, painted, printed or numbered, in varied proportions."""

import string
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array, Picture
from rig.sim.render import Face, Skin, Solid, textures
from rig.sim.render.arrays import Bgr, Vector
from tools.dice.surfaces import any_colour, log_uniform, noise

LENGTH = 75.0  # mm
SIDE_TEXELS = (112, 28)
END_TEXELS = (36, 22)
SKINS = 12
COLOURS = (1, 2, 3, 4, 6)  # how many a set may have; each divides SKINS
BEECH = np.array([165, 205, 235])


@dataclass(frozen=True, eq=False)
class BlockSet:
    size: tuple[float, float, float]
    skins: list[Skin]  # they take the set's colours in turn
    colours: int
    variation: float
    heartwood: float  # the share of blocks that are much darker than the rest
    darkest: float  # the least brightness of those, as a share of the others'
    bevel: float
    seam: float

    def block(self, rng: Generator, at: Vector, turn: Array, colour: int | None = None) -> Solid:
        shade, warmth = rng.normal(1, self.variation), rng.normal(0, self.variation / 2)
        shade *= rng.uniform(self.darkest, 0.88) if rng.random() < self.heartwood else 1
        skins = self.skins if colour is None else self.skins[colour % self.colours :: self.colours]
        return Solid(
            np.asarray(at, float),
            np.array(self.size) / 2,
            skins[rng.integers(len(skins))],
            turn,
            radius=self.bevel * rng.uniform(0.6, 1.4),
            seam=min(self.seam * rng.uniform(0.5, 1.3), 1),
            tint=(shade - warmth, shade - warmth / 3, shade),
        )


def random_set(rng: Generator) -> BlockSet:
    painted = rng.random() < 0.2
    usual = rng.random() < 0.68
    width = rng.uniform(24.2, 25) if usual else rng.uniform(18, 25)
    height = rng.uniform(14, 15.5) if usual else rng.uniform(11.5, width * rng.uniform(0.7, 1))
    count = int(rng.choice(COLOURS)) if painted or rng.random() < 0.12 else 1
    colours = [
        any_colour(rng) * 215 + 20 if painted and rng.random() < 0.9 else _stain(rng) * BEECH
        for _ in range(count)
    ]
    return BlockSet(
        (LENGTH, width, height),
        _skins(rng, colours, painted),
        count,
        variation=log_uniform(rng, 0.012, 0.12),
        heartwood=rng.uniform(0.03, 0.45) if rng.random() < 0.45 else 0,
        darkest=0.15 if rng.random() < 0.65 else 0.62,
        bevel=log_uniform(rng, 0.2, 1.7),
        seam=rng.uniform(0, 0.4) if rng.random() < 0.5 else rng.uniform(0.3, 0.95),
    )


def _stain(rng: Generator) -> Array:
    depth = rng.uniform(-0.25, 0.3) if rng.random() < 0.75 else rng.uniform(0.3, 1.1)
    stain: Array = np.exp(-depth * np.array([1, 0.5, 0.15])) * rng.uniform(0.8, 1)
    return stain


def _skins(rng: Generator, colours: list[Array], painted: bool) -> list[Skin]:
    grain = log_uniform(rng, 0.02, 0.4) if painted else log_uniform(rng, 0.1, 1.5)
    end_grain, end_shade = grain * rng.uniform(0.7, 2.2), rng.uniform(0.68, 1.04)
    printed = rng.choice([0, 0, 0, 0, 0.3, 0.6, 1])
    marked = rng.uniform(0.4, 1) if rng.random() < (0.3 if painted else 0.12) else 0
    burnt = rng.uniform(0.1, 0.6) * BEECH
    ink = any_colour(rng) * 255 if painted or rng.random() < 0.35 else burnt
    gloss, roughness = rng.uniform(0, 0.9 if painted else 0.5), rng.uniform(0.15, 0.5)
    # End grain takes up oil and dirt unevenly, so one block's end can be much darker than the next.
    uneven = rng.uniform(0.05, 0.45)
    dipped, worn = rng.random() < 0.04, rng.uniform(0.02, 0.12) if rng.random() < 0.3 else 0
    skins = []
    for number in range(SKINS):
        colour = blue, green, red = colours[number % len(colours)].tolist()
        shade = rng.uniform(0.9, 1) if painted else end_shade * (1.07 - uneven * rng.random())
        sawn = (blue * shade**1.4, green * shade**1.15, red * shade)
        if dipped:  # Some sets have paint on their ends alone.
            sawn = (any_colour(rng) * 215 + 20).tolist()
        end = textures.end_grain(rng, END_TEXELS, sawn, end_grain * rng.uniform(0.4, 1.4))
        side, top = (_long_face(rng, colour, grain * rng.uniform(0.4, 1.4)) for _ in range(2))
        for face, share in ((side, printed), (top, printed / 2), (end, marked)):
            if rng.random() < share:
                _mark(rng, face, ink.tolist())
            if worn:
                _blotch(rng, face, worn)
        faces = (end, end[::-1].copy(), side, side[::-1, ::-1].copy(), top, top)
        skins.append(Skin([Face(face) for face in faces], gloss, roughness))
    return skins


def _long_face(rng: Generator, colour: Bgr, grain: float) -> Picture:
    """Grain that runs a little askew, or crosses the block in the wide arches of flat-sawn pine."""
    width, height = SIDE_TEXELS
    board = textures.wood(rng, (width, 2 * height), colour, grain, log_uniform(rng, 2.5, 16))
    skew = np.array([[1, 0, 0], [rng.normal(0, 0.07), 1, -height / 2]])
    face = cv2.warpAffine(board, skew, SIDE_TEXELS, borderMode=cv2.BORDER_REFLECT)
    return np.asarray(face, np.uint8)


def _blotch(rng: Generator, face: Picture, depth: float) -> None:
    """Add stains, flecks or saw marks, which may run across a face as a seam would."""
    spots = noise(rng, log_uniform(rng, 2, 30), log_uniform(rng, 2, 30), max(SIDE_TEXELS))
    face[:] = (face * (1 - depth * spots[: len(face), : face.shape[1], None])).clip(0, 255)


def _mark(rng: Generator, face: Picture, ink: list[float]) -> None:
    """Draw a word or number, or a disc like a sticker or a knot."""
    height, width = face.shape[:2]
    if rng.random() < (0.5 if width < 2 * height else 0.12):
        centre = (int(width * rng.uniform(0.3, 0.7)), int(height * rng.uniform(0.35, 0.65)))
        cv2.circle(face, centre, int(height * rng.uniform(0.12, 0.35)), ink, -1, cv2.LINE_AA)
        return
    letters = rng.integers(1, 3) if width < 2 * height else rng.integers(3, 12)
    word = "".join(rng.choice(list(string.ascii_letters + string.digits), letters))
    font, weight = int(rng.integers(8)), int(rng.integers(1, 4))
    (wide, tall), _ = cv2.getTextSize(word, font, 1, weight)
    scale = min(rng.uniform(0.35, 0.95) * width / wide, 0.75 * height / tall)
    foot = (int((width - wide * scale) * rng.random()), int((height + tall * scale) / 2))
    cv2.putText(face, word, foot, font, scale, ink, weight, cv2.LINE_AA)
