import cv2
import numpy as np
import pytest

from rig.vision.advice import picture_advice, tower_advice
from rig.vision.readings import TowerReading


def tray(felt=30, die=230, blur=0.6, dice=3):
    picture = np.full((720, 1280, 3), felt, np.float32)
    for x in range(300, 300 + 200 * dice, 200):
        cv2.rectangle(picture, (x, 300), (x + 70, 370), (die,) * 3, -1)
        cv2.circle(picture, (x + 35, 335), 7, (felt,) * 3, -1)
    noise = np.random.default_rng(0).normal(0, 3, picture.shape)
    return (cv2.GaussianBlur(picture, (0, 0), blur) + noise).clip(0, 255).astype(np.uint8)


def kinds(advice):
    return [one.kind for one in advice]


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        ({}, []),
        ({"felt": 120, "die": 170}, []),
        ({"felt": 120, "dice": 0}, []),
        ({"felt": 8, "die": 45}, ["dark"]),
        ({"felt": 255, "die": 150}, ["glare"]),
        ({"blur": 7}, ["blurred"]),
        ({"felt": 120, "die": 170, "blur": 7}, ["blurred"]),
    ],
    ids=["black felt", "faint", "empty", "dark", "glare", "blurred", "faint and blurred"],
)
def test_picture_advice(scene, expected):
    assert kinds(picture_advice(tray(**scene))) == expected


def tower(storey=30, top=560, width=7.0, layers=("111",) * 18):
    outline = (100, top, 100 + width * storey, top + 18 * storey)
    return TowerReading(True, 18, layers=layers, outline=outline)


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        (tower(), []),
        (tower(top=200), ["headroom"]),
        (tower(width=5.1, layers=None), ["face-on"]),
        (tower(layers=None), []),
        (tower(width=10), ["cut-off"]),
        (tower(top=610), ["cut-off"]),
        (tower(storey=8), ["small"]),
        (TowerReading(False), ["no-tower"]),
    ],
)
def test_tower_advice(reading, expected):
    assert kinds(tower_advice(reading, 400, 1150)) == expected
