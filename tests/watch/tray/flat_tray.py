"""A tray drawn flat and read without a network, so that a test can stage any throw in no time."""

from dataclasses import dataclass

import cv2
import numpy as np

from rig.sim.render.dice import PIPS
from rig.vision.readings import DiceReading, Die
from rig.watch.tray.watcher import TrayWatcher

WIDTH = 20
WHITE, RED = (235, 235, 235), (200, 30, 30)
AWAY = (-60, 120)
FELT = np.full((240, 320, 3), (50, 100, 40), np.uint8)
SQUARES = np.random.default_rng(0).integers(0, 60, (12, 16, 1), np.uint8)
CLOTH = FELT + SQUARES.repeat(20, 0).repeat(20, 1)
NOISE = np.random.default_rng(0).integers(0, 5, (7, *FELT.shape), np.uint8)


@dataclass(eq=False)
class Cube:
    value: int
    at: tuple[float, float]
    colour: tuple[int, int, int] = WHITE
    sure: bool = True
    recognised: bool = True
    misread_as: int | None = None


class FlatTray:
    def __init__(self, *lying, fps=15, hand=AWAY, lens=None, sway=0, light=1.0, shadow=0):
        """`lens` may alter or drop each picture, and the camera wanders by `sway` pixels."""
        self.dice, self.fps, self.lens, self.sway = list(lying), fps, lens, sway
        self.hand, self.light, self.shadow = hand, light, shadow
        self.t, self.reads, self.rolls = 0.0, 0, []
        self.watcher = TrayWatcher(self.read, lambda t, sentence: print(f"{t:.2f} {sentence}"))
        self.wait(0.3)

    @property
    def values(self):
        return [sorted(roll.values) for roll in self.rolls]

    @property
    def aim(self):
        return self.sway * np.sin(np.array([4.1, 2.9]) * self.t)

    def picture(self):
        picture = (CLOTH if self.sway else FELT).copy()
        for cube in self.dice if self.shadow else ():
            x, y = map(round, cube.at)
            cv2.line(picture, (x - 10, y), (x - self.shadow, y + 20), (15, 30, 12), WIDTH)
        for cube in self.dice:
            x, y = map(round, cube.at)
            cv2.rectangle(picture, (x - 10, y - 10), (x + 10, y + 10), cube.colour[::-1], -1)
            for across, down in PIPS[cube.value]:
                cv2.circle(picture, (x + 6 * across, y + 6 * down), 2, (0, 0, 0), -1)
        x, y = map(round, self.hand)
        cv2.line(picture, (x - 400, y), (x, y), (120, 150, 210), 60)
        if self.sway:
            shift = np.column_stack([np.eye(2), self.aim])
            picture = cv2.warpAffine(picture, shift, (320, 240), borderMode=cv2.BORDER_REFLECT)
        lit = cv2.convertScaleAbs(picture, alpha=self.light)
        return cv2.add(lit, NOISE[round(self.t * self.fps) % len(NOISE)])

    def wait(self, seconds):
        self.move(seconds)

    def move(self, seconds, hand=None, dice=None):
        """Take the hand, and any dice in a mapping, to new places."""
        paths = [(cube, np.array(cube.at), np.array(to)) for cube, to in (dice or {}).items()]
        start, end = np.array(self.hand), np.array(hand or self.hand)
        frames = max(round(seconds * self.fps), 1)
        for share in np.arange(1, frames + 1) / frames:
            self.hand = tuple(start + (end - start) * share)
            for cube, source, target in paths:
                cube.at = tuple(source + (target - source) * share)
            self.t += 1 / self.fps
            picture = self.lens(self.picture(), self.t) if self.lens else self.picture()
            if picture is not None:
                self.rolls += self.watcher.see(picture, self.t)

    def throw(self, *cubes, hitting=None, hand=None, then=1.0):
        paths = {cube: cube.at for cube in cubes} | (hitting or {})
        for cube in cubes:
            cube.at = (cube.at[0] + 40, cube.at[1] - 60)
        self.dice += cubes
        self.move(0.5, hand, paths)
        if then:
            self.wait(then)

    def pick_up(self, *cubes, to=AWAY):
        for cube in cubes:
            self.move(0.3, cube.at)
            self.dice.remove(cube)
        self.move(0.3, to)

    def read(self, _picture):
        self.reads += 1
        x, y = self.hand
        dice = tuple(
            Die(value, *(cube.at + self.aim), WIDTH, cube.colour, 1.0, cube.sure, (value,))
            for cube in self.dice
            for value in [cube.misread_as or cube.value]
            if cube.recognised and (cube.at[0] > x + 30 or abs(cube.at[1] - y) > 30)
        )
        return DiceReading(dice, all(die.sure for die in dice))
