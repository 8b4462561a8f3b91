"""Photographs of dice, rendered to order."""

from dataclasses import replace

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from rig.sim import render as sim

IVORY = sim.DieLook(corner=0.5)
FELT = sim.textures.felt(np.random.default_rng(0), (256, 256), (60, 110, 40))
DAYLIGHT = sim.Effects(noise=2, blur=0.5, jpeg=85)
LAMP = sim.Light(120, 55)


def thrown(values, look=IVORY, columns=3, pitch=27):
    rows = -(-len(values) // columns)
    middle = np.array([min(columns, len(values)) - 1, rows - 1]) / 2
    return [
        sim.die(look, value, tuple((np.array(divmod(i, columns))[::-1] - middle) * pitch), 37 * i)
        for i, value in enumerate(values)
    ]


def camera(width=40, slant=8, size=(320, 240)):
    """`width` is that of a 16 mm die, in pixels."""
    return sim.Camera.orbit(
        (0, 0, 12), azimuth=-90, elevation=90 - slant, distance=400, size=size, scale=width / 16
    )


def photo(solids, view=None, surface=FELT, effects=DAYLIGHT, light=LAMP):
    scene = sim.Scene(solids, sim.Ground(surface, span=200), [light])
    drawn = sim.render(scene, view or camera(), supersample=1.5)
    return sim.photograph(drawn.picture, effects, np.random.default_rng(0))


def numeral(value, height=60):
    """A map of ink in Pillow's own font, which the networks were not trained on."""
    sheet = Image.new("L", (96, 96))
    text, font = f"{value}." if value in (6, 9) else str(value), ImageFont.load_default(height)
    ImageDraw.Draw(sheet).text((48, 48), text, 255, font, "mm", stroke_width=1)
    return np.array(sheet)


def numbered(look):
    return replace(look, corner=0, inks={value: numeral(value, 70) for value in range(1, 7)})


def barrel(look, value, length=1.4, yaw=0):
    """A long die that rolls on four of its faces. Its ink is squeezed, and then stretched back."""
    margin = round(48 * (length - 1))
    ink = cv2.resize(np.pad(numeral(value, 70), ((0, 0), (margin, margin))), (96, 96))
    cube = sim.die(replace(look, inks=dict.fromkeys(range(1, 7), ink)), 1, yaw=yaw)
    return replace(cube, half=cube.half * (length, 1, 1))


def with_logo(look, name):
    """The look with an emblem in place of its six."""
    corners = {
        "crown": [(16, 72), (14, 26), (34, 48), (48, 18), (62, 48), (82, 26), (80, 72)],
        "bolt": [(62, 10), (22, 54), (44, 56), (32, 86), (76, 40), (52, 38)],
    }[name]
    ink = cv2.fillPoly(np.zeros((96, 96), np.uint8), [np.array(corners)], 255, cv2.LINE_AA)
    return replace(look, inks={6: ink})


def polyhedral(sides, look=IVORY, at=(0, 0), yaw=0):
    height = 30 if sides in (4, 20) else 46
    return sim.polyhedral_die(look, [numeral(n + 1, height) for n in range(sides)], at, yaw)
