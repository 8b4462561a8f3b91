"""Checks the computer that the rig runs on."""

import errno
import shutil
import socket
from pathlib import Path

import numpy as np

from rig.app.doctor.sensors import Check
from rig.app.runtime.data_folder import (
    is_served,
    nearest_existing,
    noted_place,
    refuse_if_read_only,
)
from rig.app.settings.schema import ServerSettings
from rig.table.errors import StorageFailed

LEAST_FREE_MB = 200


def check_data_folder(folder: Path) -> Check:
    there = nearest_existing(folder)
    if not there.is_dir():
        return Check("data folder", False, f"{there} is not a folder. Choose one with --data.")
    try:
        refuse_if_read_only(folder)
    except StorageFailed as error:
        return Check("data folder", False, str(error))
    free = shutil.disk_usage(there).free // 10**6
    if free < LEAST_FREE_MB:
        return Check("data folder", False, f"Only {free} MB are free for {folder}. Make room.")
    return Check("data folder", True, f"{folder}, with {free / 1000:.1f} GB free.")


def check_server(folder: Path, server: ServerSettings) -> Check:
    """Look for a running rig by its lock, because --port can override the settings."""
    if not is_served(folder):
        return check_port(server)
    where = f" at {place.address}" if (place := noted_place(folder)) else ""
    advice = f"The rig is running{where}. Stop it, because it holds the parts checked below."
    return Check("server", False, advice)


def check_port(server: ServerSettings) -> Check:
    ports = {"server.port": server.port}
    if server.https_port != "auto":
        ports["server.https_port"] = server.https_port
    for setting, port in ports.items():
        if advice := _why_not_free(server.host, port, setting):
            return Check("server", False, advice)
    return Check("server", True, " ".join(f"Port {port} is free." for port in ports.values()))


def _why_not_free(host: str, port: int, setting: str) -> str | None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            return (
                f"Port {port} is taken. If the rig is running, stop it, because it holds "
                f"the parts that are checked below. Otherwise change {setting} in the settings."
            )
        if code == errno.EACCES:
            return f"Port {port} needs privileges. Set {setting} to 1024 or more."
        return f'{host} is not this computer. Set server.host to "0.0.0.0".'
    return None


def check_readers() -> Check:
    noise = np.random.default_rng(0).integers(0, 256, (240, 320, 3), np.uint8)
    try:
        # Imported here, because a library that will not load is one of the faults to report.
        from rig.vision.dice import company, cubes, faces, likeness, marks, read_dice
        from rig.vision.network import load_network
        from rig.vision.tower import close_up, read_tower, strip_reading, stump

        read_dice(noise)
        read_tower(noise)
        # With nothing found in the picture, neither reader needs its later networks.
        load_network(faces.NETWORK)
        load_network(marks.NETWORK)
        load_network(company.PIPS_ONLY)
        load_network(cubes.NETWORK)
        load_network(likeness.NETWORK)
        load_network(strip_reading.MODEL)
        load_network(strip_reading.MIRROR_MODEL)
        load_network(close_up.MODEL)
        load_network(stump.MODEL)
    except Exception as error:
        return Check("readers", False, f"They do not run ({error}). Install the rig again.")
    return Check("readers", True, "The dice and tower readers run.")
