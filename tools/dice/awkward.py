"""Pipped dice that are hard to read: glossy under a strip light, or with faint or huddled pips."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from rig.picture import Array
from rig.sim.render import Face
from tools.dice.looks import DETAIL, FancyLook, as_colour, pipped_die
from tools.dice.surfaces import any_colour, log_uniform, noise

GLARE_SHARE = 0.35  # of the dice, whatever their colours
GOLD = np.array([110, 185, 225])


@dataclass(frozen=True)
class GlaringLook(FancyLook):
    """A die whose faces reflect a strip light."""

    @cached_property
    def faces(self) -> list[Face]:
        rng = np.random.default_rng([self.seed, 2])
        faces = []
        for face in super().faces:
            glare = _strip_light(rng, np.asarray(face.bump) < 0)[..., None]
            albedo = face.albedo + (255 - face.albedo) * glare
            faces.append(replace(face, albedo=albedo.astype(np.uint8)))
        return faces


def _strip_light(rng: Generator, pips: Array) -> Array:
    """Return the strength of the light's reflection, which shows where a face has a certain slope.

    Moulded plastic sinks round each pip, and that bends the band of light into rings and eyes.
    """
    y, x = np.indices((DETAIL, DETAIL), np.float32) / DETAIL - 0.5
    sunk = cv2.GaussianBlur(pips.astype(np.float32), (0, 0), rng.uniform(1.2, 4.5))
    down, across = np.gradient(sunk)
    angle, bend = rng.uniform(0, 2 * np.pi), log_uniform(rng, 0.6, 7) * rng.choice([-1, 1])
    slope = (x + bend * across) * np.cos(angle) + (y + bend * down) * np.sin(angle)
    slope += rng.normal(0, 0.15) + noise(rng, 14, size=DETAIL) * rng.uniform(0, 0.04)
    breadth = log_uniform(rng, 0.02, 0.16)
    strength = rng.uniform(0.4, 0.95 - breadth) * (1 + 0.2 * noise(rng, 12, size=DETAIL))
    band = np.exp(-((slope / breadth) ** 4)) * strength * np.where(pips, rng.random(), 1)
    return np.asarray(band.clip(0, 0.9))


def awkward_die(rng: Generator) -> FancyLook:
    kinds = (_dark, _pale, _huddled, lambda _, look: look)
    look = kinds[rng.choice(len(kinds), p=[0.24, 0.16, 0.08, 0.52])](rng, pipped_die(rng))
    if rng.random() >= GLARE_SHARE:
        return look
    look = replace(look, streaked=False, pip_depth=max(look.pip_depth, 0.05))
    return GlaringLook(**{field.name: getattr(look, field.name) for field in fields(look)})


def _dark(rng: Generator, look: FancyLook) -> FancyLook:
    """Pips that differ from the body in hue alone, which JPEG keeps at half the resolution."""
    black = rng.uniform(25, 80) + rng.normal(0, 4, 3)
    deep = np.array([rng.uniform(100, 190), rng.uniform(50, 130), rng.uniform(10, 50)])
    body, second = (black, deep) if rng.random() < 0.6 else (deep, black)
    pips = np.array([45, 40, rng.uniform(115, 190)]) + rng.normal(0, 8, 3)
    return _recoloured(look, body, pips, second if rng.random() < 0.55 else None)


def _pale(rng: Generator, look: FancyLook) -> FancyLook:
    """Gold pips on pearl, or white pips on a bright colour, often with a second colour run in."""
    if rng.random() < 0.45:
        body, pips = np.full(3, rng.uniform(205, 250)), GOLD * rng.uniform(0.8, 1.05)
    else:
        hue = np.array([rng.uniform(10, 160), rng.uniform(110, 235), rng.uniform(170, 250)])
        body, pips = rng.permutation(hue) if rng.random() < 0.4 else hue, np.full(3, 245)
    second = any_colour(rng) * 255 if rng.random() < 0.4 else body * rng.uniform(0.65, 1.15)
    return _recoloured(look, body, pips, second if rng.random() < 0.75 else None)


def _huddled(rng: Generator, look: FancyLook) -> FancyLook:
    """Pips that nearly touch, in the middle of a wide margin, as on many Asian dice."""
    spread = rng.uniform(0.135, 0.2)
    return replace(
        look,
        pip_spread=spread,
        pip_radius=spread * rng.uniform(0.5, 0.66),
        six_spread=(rng.uniform(0.8, 1), rng.uniform(1.4, 1.55)),
        upright_two=rng.random() < 0.6,
    )


def _recoloured(look: FancyLook, body: Array, pips: Array, blend: Array | None) -> FancyLook:
    return replace(
        look,
        body=as_colour(body),
        pips=as_colour(pips),
        blend=None if blend is None else as_colour(blend),
        swirl=None,
        speckles=None,
        one_colour=None,
        four_colour=None,
    )
