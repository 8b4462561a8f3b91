"""Notices a camera that repeats one frame. A working sensor's noise never repeats."""

import math

import numpy as np

from rig.picture import Picture


class RepeatDetector:
    def __init__(self) -> None:
        self.repeating = False
        self.new_t = math.inf  # When the last frame came that was not a repeat.
        self.last: Picture | bytes = b""

    def see(self, frame: Picture | bytes, t: float) -> None:
        if isinstance(frame, bytes) or isinstance(self.last, bytes):
            self.repeating = type(frame) is type(self.last) and frame == self.last
        else:
            # Every sixteenth row settles it for nearly every frame.
            pairs = ((frame[::step], self.last[::step]) for step in (16, 1))
            self.repeating = all(np.array_equal(*pair) for pair in pairs)
        if not self.repeating:
            self.last, self.new_t = frame, t

    def frozen(self, t: float, seconds: float) -> bool:
        """Return whether the same frame has been coming for longer than `seconds`."""
        return self.repeating and t - self.new_t > seconds
