"""A whole rig on a simulated table, stepped on media time with no threads and no sockets."""

import random
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from rig.app.assembly import Rig
from rig.app.simulated import FRAMES_PER_SECOND, carry_out, simulated_kit
from rig.sim.table import SimTable


def simulated_rig(folder: Path, sim: SimTable, seed: int) -> Rig:
    kit = simulated_kit(sim)
    return Rig(
        folder,
        kit.parts,
        lambda: sim.now,
        kit=kit,
        simulate=partial(carry_out, sim),
        rng=random.Random(seed),
    )


class SteppedRig:
    """What simulated players are given: the passing of time, and a GM's access to the API."""

    def __init__(self, folder: Path, sim: SimTable, seed: int) -> None:
        self.frames = 0
        self._folder, self._sim, self._seed = folder, sim, seed
        self.rig = simulated_rig(folder, sim, seed)
        self._browser = self.rig.app.test_client()
        self._browser.get(f"/pair/{self.rig.pairings.invite('gm').code}")
        self._state: tuple[int, Any] = (-1, None)

    def close(self) -> None:
        self.rig.close()

    def step(self) -> None:
        self._sim.advance(1 / FRAMES_PER_SECOND)
        self.rig.step()
        self.frames += len(self.rig.sensing.parts.eyes)

    def state(self) -> Any:
        """Fetched only when it has changed, as a screen on the event stream would have it."""
        version = self.rig.table.feed.latest.version
        if version != self._state[0]:
            self._state = (version, self.request("GET", "/api/state")[1])
        return self._state[1]

    def request(self, method: str, path: str, body: Any = None) -> tuple[int, Any]:
        response = self._browser.open(path, method=method, json=body)
        return response.status_code, msgspec.json.decode(response.data)
