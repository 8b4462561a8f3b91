"""The devices that a rig has, real or simulated."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from rig.app.settings import CameraSettings, Settings
from rig.devices.cameras import MeteredCamera, View, open_camera
from rig.devices.panel import Panel
from rig.devices.pico import PicoFinder
from rig.devices.signals import Clock
from rig.devices.tilt import TiltLink

Subject: TypeAlias = Literal["dice", "tower"]


@dataclass(frozen=True)
class Eye:
    """A camera, and the part of its picture in which each subject lies."""

    camera: MeteredCamera
    views: dict[Subject, View]


@dataclass(frozen=True)
class Parts:
    eyes: dict[str, Eye] = field(default_factory=dict)
    """By source."""
    tilt: TiltLink | None = None
    panel: Panel | None = None

    def close(self) -> None:
        for device in (*(eye.camera for eye in self.eyes.values()), self.tilt, self.panel):
            if device:
                device.close()


def real_parts(settings: Settings, clock: Clock) -> Parts:
    wanted: dict[Subject, CameraSettings] = {
        "dice": settings.dice_camera,
        "tower": settings.tower_camera,
    }
    eyes = {}
    for source, mode in settings.sources().items():
        views = {subject: c.view for subject, c in wanted.items() if c.source == source}
        eyes[source] = Eye(open_camera(source, clock, mode), views)
    return Parts(
        eyes,
        TiltLink(PicoFinder(settings.tilt.port), clock) if settings.tilt.enabled else None,
        Panel(settings.pins, clock=clock) if settings.panel.enabled else None,
    )
