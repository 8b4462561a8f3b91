"""Presents the simulated table as hardware, and carries out the simulator panel's requests."""

import math
from typing import Annotated, Any

import msgspec

from rig.app.runtime.hardware import Hardware
from rig.app.settings.schema import CameraSettings, Settings
from rig.devices.cameras import FoundCamera, open_camera
from rig.devices.interfaces import Frame, Health
from rig.devices.panel import Panel
from rig.devices.tilt import TiltLink
from rig.games.contract import Command, Refused
from rig.sim.cameras import SimCamera
from rig.sim.table import Impossible, SimTable
from rig.table.json_input import parse

FRAMES_PER_SECOND = 10


class SimCameraDevice:
    def __init__(self, camera: SimCamera, sim: SimTable) -> None:
        self.health = Health(True)
        self._camera = camera
        self._sim = sim
        self._last_frame_number = -1

    def read(self) -> Frame | None:
        now = self._sim.now
        frame_number = math.floor(now * FRAMES_PER_SECOND + 1e-6)
        if frame_number == self._last_frame_number:
            return None
        self._last_frame_number = frame_number
        picture = self._camera.picture()
        self.health = Health(False, "The camera is unplugged.") if picture is None else Health(True)
        return None if picture is None else Frame(picture, now)

    def meter(self, *, force: bool = False) -> None:
        """Do nothing: a simulated camera sets its own exposure."""

    def close(self) -> None:
        """Do nothing: a simulated camera holds nothing open."""


def simulated_hardware(sim: SimTable) -> Hardware:
    def clock() -> float:
        return sim.now

    cameras = {"sim:dice": sim.dice_camera, "sim:tower": sim.tower_camera}
    return Hardware(
        Settings(CameraSettings("sim:dice"), CameraSettings("sim:tower")),
        None,
        lambda: [
            FoundCamera(source, f"Simulated camera {n}") for n, source in enumerate(cameras, 1)
        ],
        lambda source, mode: (
            SimCameraDevice(cameras[source], sim)
            if source in cameras
            else open_camera(source, clock, mode)
        ),
        lambda _port: TiltLink(sim.tilt.open, clock),
        lambda pins: Panel(pins, sim.pin_factory, clock),
    )


class RollRequest(Command, frozen=True, tag="roll"):
    count: Annotated[int, msgspec.Meta(ge=1, le=20)] = 1
    values: tuple[int, ...] | None = None
    colour: str | None = None
    sides: int | tuple[int, ...] = 6


class ClearTrayRequest(Command, frozen=True, tag="clear-tray"):
    pass


class AddRequest(Command, frozen=True, tag="add"):
    new_storey: bool = True


class PullRequest(Command, frozen=True, tag="pull"):
    pass


class PokeRequest(Command, frozen=True, tag="poke"):
    pass


class MoveBlockRequest(Command, frozen=True, tag="move-block"):
    pass


class BumpRequest(Command, frozen=True, tag="bump"):
    pass


class ToppleRequest(Command, frozen=True, tag="topple"):
    pass


class RebuildRequest(Command, frozen=True, tag="rebuild"):
    blocks: Annotated[int, msgspec.Meta(ge=1, le=300)]
    storeys: Annotated[int, msgspec.Meta(ge=1, le=300)]


class StackRequest(Command, frozen=True, tag="stack"):
    blocks: Annotated[int, msgspec.Meta(ge=1, le=300)]
    moved: Annotated[int, msgspec.Meta(ge=0, le=300)] = 0


TrayRequest = RollRequest | ClearTrayRequest
BlockRequest = AddRequest | PullRequest | PokeRequest | MoveBlockRequest
BuildRequest = RebuildRequest | StackRequest
PanelRequest = TrayRequest | BlockRequest | BumpRequest | ToppleRequest | BuildRequest


def carry_out(sim: SimTable, request: Any) -> None:
    """Do what the dashboard's simulator panel asks."""
    try:
        match parse(request, PanelRequest, "The request"):
            case RollRequest(count=count, values=values, colour=colour, sides=sides):
                sim.roll(values, count, colour, sides)
            case ClearTrayRequest():
                sim.clear_tray()
            case AddRequest(new_storey=new_storey):
                sim.add(1, storeys=int(new_storey))
            case PullRequest():
                sim.pull()
            case PokeRequest():
                sim.poke()
            case MoveBlockRequest():
                sim.move_block()
            case BumpRequest():
                sim.bump()
            case ToppleRequest():
                sim.topple()
            case RebuildRequest(blocks=blocks, storeys=storeys):
                sim.rebuild(blocks, storeys)
            case StackRequest(blocks=blocks, moved=moved):
                sim.stack(blocks, moved)
    except Impossible as error:
        raise Refused(str(error)) from error
