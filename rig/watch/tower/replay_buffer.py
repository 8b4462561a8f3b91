"""Keeps the last few seconds of pictures, and turns them into a replay after a collapse."""

from collections import deque

from rig.picture import Picture
from rig.watch.events import Replay
from rig.watch.imaging.jpeg import fit_within, small_jpeg

BEFORE_S, AFTER_S = 3.0, 2.0
SHORTEST_STEP_S = 1 / 16
REPLAY_SIDE = 400  # Pixels.


class ReplayBuffer:
    """Holds raw pictures, and encodes them only after a collapse. It is given only changed ones."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, Picture]] = deque()
        self._collapse_t: float | None = None

    def keep(self, picture: Picture, t: float) -> None:
        if self._frames and t - self._frames[-1][0] < SHORTEST_STEP_S:
            return
        # Shrinking by a whole number is several times quicker, and few pictures are ever shown.
        side = max(picture.shape)
        self._frames.append((t, fit_within(picture, side // max(1, side // REPLAY_SIDE))))
        self._forget(t if self._collapse_t is None else self._collapse_t)

    def mark(self, t: float) -> None:
        self._collapse_t = t
        self._forget(t)

    def finished(self, t: float) -> list[Replay]:
        fell = self._collapse_t
        if fell is None or t - fell < AFTER_S:
            return []
        self._collapse_t = None
        frames = tuple(
            (max(at - fell, -BEFORE_S), small_jpeg(seen, REPLAY_SIDE)) for at, seen in self._frames
        )
        # A camera that gave nothing around the fall has only a stale picture to show.
        return [Replay(t, fell, frames)] if len(frames) > 1 else []

    def _forget(self, t: float) -> None:
        """The newest of the older pictures stays: it is how the table looked until the next."""
        while len(self._frames) > 1 and self._frames[1][0] <= t - BEFORE_S:
            self._frames.popleft()
