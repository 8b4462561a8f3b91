"""A simulated camera: adds exposure, shake, noise and faults to the rendered stage."""

import math
import threading
from typing import Literal, TypeAlias, get_args

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rig.picture import Array, Picture
from rig.sim.render.effects import sensor_noise
from rig.sim.schedule import Impossible, Schedule
from rig.sim.stage import FrameRenderer, Stage

PictureFault: TypeAlias = Literal["unplugged", "frozen", "covered"]

NOISE = 2.0  # standard deviation, grey levels
NOISE_BIAS = 8  # grey levels added to the stored noise, so that applying it is one byte operation
NOISE_BANK = 100_000  # pixels of pregenerated noise
COVERED = (14, 13, 17)  # BGR seen through a covered lens
EXPOSURE_SECONDS = 0.5  # time constant of automatic exposure, seconds
EXPOSURE_SHARE = 0.5  # share of a change in light that automatic exposure undoes
DIMMEST_ADAPTED = 0.1  # light level below which exposure stops compensating
SHAKE_HERTZ = 7.3
SHAKE_SECONDS = 0.6
BREATHING = 0.004  # share by which the picture grows for each pixel of blur
INFRARED = (0.1, 0.3, 0.7)  # how much blue, green and red count in night mode, where red is pale
FLASH = 2.5  # gain at the moment that night mode goes on or off
FLASH_SECONDS = 0.3


class SimCamera:
    def __init__(self, stage: Stage, schedule: Schedule, rng: np.random.Generator) -> None:
        self.size = stage.state.camera_scene.camera.size
        self.stage, self._schedule, self._rng = stage, schedule, rng
        self._renderer = FrameRenderer()
        self._lock = threading.Lock()
        self.fault: PictureFault | None = None
        self._held: Picture | None = None
        self._aim = np.zeros(3)
        self._shake = (-math.inf, 0.0)
        self._light = (-math.inf, 1.0, 1.0)
        self._warmth = 0.0
        self._hunt = (-math.inf, 1.0, 0.0)
        self._night = (-math.inf, False)
        self._exposed: tuple[Picture, tuple[float, ...], Array] | None = None
        self._noise: Array | None = None

    def fail(self, fault: PictureFault) -> None:
        """Start a fault now. It lasts until `mend`."""
        if fault not in get_args(PictureFault):
            raise Impossible(f"A camera can be {', '.join(get_args(PictureFault))}, not {fault!r}.")
        shape = (self.size[1], self.size[0], 3)
        self._held = self.picture() if fault == "frozen" else np.full(shape, COVERED, np.uint8)
        self.fault = fault

    def mend(self) -> None:
        self.fault = None

    def picture(self) -> Picture | None:
        """What the camera sees now, or None while it is unplugged."""
        with self._lock:
            if self.fault == "unplugged" or (self.fault and self._held is None):
                return None
            if self.fault and self._held is not None:
                return self._held.copy() if self.fault == "frozen" else self._noisy(self._held)
            now = self._schedule.now
            return self._noisy(self._expose(self._renderer.paint(self.stage.state, now), now))

    def shake(self, t: float, pixels: float) -> None:
        self._shake = (t, pixels)

    def turn(self, right: float, down: float, degrees: float) -> None:
        self._aim = self._aim + np.array([right, down, degrees])

    def dim(self, t: float, level: float) -> None:
        self._light = (t, self._light[2], level)

    def tint(self, warmth: float) -> None:
        self._warmth = warmth

    def hunt(self, t: float, seconds: float, blur: float) -> None:
        self._hunt = (t, seconds, blur)

    def switch_mode(self, t: float, night: bool) -> None:
        self._night = (t, night)

    def _expose(self, clean: Picture, now: float) -> Array:
        right, down, degrees = self._aim.tolist()
        gain, blur, night = self._gain(now), self._blur(now), self._night[1]
        down += self._shake_offset(now)
        settings = (gain, self._warmth, night, right, down, degrees, blur)
        if self._exposed and self._exposed[0] is clean and self._exposed[1] == settings:
            return self._exposed[2]
        image: Array = clean
        if night or self._warmth:
            lamp = np.diag([1 - self._warmth, 1, 1 + self._warmth])
            image = cv2.transform(image, np.array([INFRARED] * 3) if night else lamp)
        image = cv2.addWeighted(image, gain, image, 0, -NOISE_BIAS)
        if any((right, down, degrees, blur)):
            middle = self.size[0] / 2, self.size[1] / 2
            warp: Array = cv2.getRotationMatrix2D(middle, degrees, 1 + BREATHING * blur)
            warp[:, 2] += np.array([right, down])
            image = cv2.warpAffine(image, warp, self.size, borderMode=cv2.BORDER_REFLECT)
        if blur:
            image = cv2.GaussianBlur(image, (0, 0), blur)
        self._exposed = (clean, settings, image)
        return image

    def _gain(self, now: float) -> float:
        since, before, level = self._light
        adapted_to = level + (before - level) * math.exp(min(since - now, 0) / EXPOSURE_SECONDS)
        flash = 1 + (FLASH - 1) * min(max(1 - (now - self._night[0]) / FLASH_SECONDS, 0), 1)
        gain = flash * math.sqrt(level / max(adapted_to, DIMMEST_ADAPTED) ** EXPOSURE_SHARE)
        return round(gain, 3)

    def _blur(self, now: float) -> float:
        """The lens goes out of focus, comes back through it, overshoots by less, and settles."""
        since, seconds, blur = self._hunt
        share = (now - since) / seconds
        if not 0 < share < 1:
            return 0
        return blur * abs(math.sin(math.tau * share)) * (1 if share < 0.5 else 0.7)

    def _shake_offset(self, now: float) -> float:
        age = now - self._shake[0]
        if not 0 < age < SHAKE_SECONDS:
            return 0
        return self._shake[1] * (1 - age / SHAKE_SECONDS) * math.cos(math.tau * SHAKE_HERTZ * age)

    def _noisy(self, image: Array) -> Picture:
        width, height = self.size
        if self._noise is None:
            noise = sensor_noise((1, NOISE_BANK + width), NOISE, 1, self._rng) + NOISE_BIAS
            bank = np.rint(np.maximum(noise, 0)).astype(np.uint8).ravel()
            self._noise = sliding_window_view(bank, 3 * width)[::3]
        # Each row gets its own offset, because one shifted noise image would look like motion.
        rows = self._noise[self._rng.integers(NOISE_BANK, size=height)].reshape(image.shape)
        return np.asarray(cv2.add(image, rows, rows), np.uint8)
