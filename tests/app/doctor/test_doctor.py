import itertools
import json
import socket
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from gpiozero.pins.mock import MockFactory

from rig.app.cli import main
from rig.app.commands.running import doctor as doctor_command
from rig.app.doctor import bench, cameras, computer, load, sensors
from rig.devices import board, gpio, panel, pico
from rig.devices.cameras import usb
from rig.devices.interfaces import Frame, Health
from rig.vision.dice import cubes, faces, likeness, marks
from rig.vision.dice import finder as dice_finder
from rig.vision.tower import finder as tower_finder
from rig.vision.tower import strip_reading
from tests.devices.fake_board import FakeBoard
from tools.server.served import Served


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


@pytest.fixture
def doctor(tmp_path, monkeypatch, listener):
    """On a computer with no hardware, whatever this one has."""
    for module in (gpio, usb):
        monkeypatch.setattr(module, "DEV", tmp_path)
    monkeypatch.setattr(usb, "LINUX", True)
    monkeypatch.setattr(board, "HWMON", tmp_path)
    monkeypatch.setattr(pico.list_ports, "comports", list)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(cameras, "TRIAL_SECONDS", 0.5)
    server = f"[server]\nhost = '127.0.0.1'\nport = {listener.getsockname()[1]}\n"

    def run(settings="", *options, port_taken=False):
        if not port_taken:
            listener.close()
        (tmp_path / "settings.toml").write_text(server + settings)
        command = ["doctor", "--json", "--data", str(tmp_path), *options]
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        checks = [json.loads(line) for line in result.stdout.splitlines()]
        faults = {check["check"]: check["advice"] for check in checks if not check["ok"]}
        assert result.exit_code == bool(faults)
        assert all(check["advice"] for check in checks if not check["ok"])
        run.checks = {check["check"]: check for check in checks}
        return faults

    return run


def tray(level=255):
    picture = np.full((240, 320, 3), level // 4, np.uint8)
    picture[80:140, 100:160] = level
    return picture


def test_with_no_hardware_every_missing_part_is_explained(doctor):
    faults = doctor()
    assert list(faults) == ["dice camera", "tower camera", "tilt sensor", "panel"]
    assert "none is plugged in" in faults["dice camera"]
    assert "USB cable" in faults["tilt sensor"]
    assert "Play from the tablet" in faults["panel"]


def test_chosen_cameras_that_are_missing_are_explained(doctor):
    faults = doctor("[dice_camera]\nsource='usb:3'\n[tower_camera]\nsource='pi'")
    assert "no USB camera at" in faults["dice camera"]
    assert "rpicam-vid is not installed" in faults["tower camera"]


def test_a_browsers_camera_is_not_blamed_for_the_pictures_that_only_a_served_rig_gets(doctor):
    faults = doctor("[dice_camera]\nsource='browser:0123456789ab'")
    assert "dice camera" not in faults
    assert "None is chosen" in faults["tower camera"]


def test_it_passes_when_all_that_is_switched_on_works(doctor, tmp_path):
    cv2.imwrite(str(tmp_path / "tray.png"), tray())
    cameras = f"[dice_camera]\nsource='{tmp_path}'\n[tower_camera]\nsource='{tmp_path}'\n"
    assert doctor(cameras + "[tilt]\nenabled=false\n[panel]\nenabled=false") == {}


@pytest.mark.parametrize(
    ("module", "name"),
    [
        (dice_finder, "NETWORK"),
        (faces, "NETWORK"),
        (marks, "NETWORK"),
        (cubes, "NETWORK"),
        (likeness, "NETWORK"),
        (tower_finder, "MODEL"),
        (strip_reading, "MODEL"),
        (strip_reading, "MIRROR_MODEL"),
    ],
)
def test_a_network_that_is_cut_short_is_a_fault(doctor, monkeypatch, tmp_path, module, name):
    damaged = tmp_path / "damaged.onnx"
    damaged.write_bytes(getattr(module, name).read_bytes()[:1000])
    monkeypatch.setattr(module, name, damaged)
    assert "Install the rig again" in doctor()["readers"]


def test_a_dark_picture_is_a_fault(doctor, tmp_path):
    cv2.imwrite(str(tmp_path / "tray.png"), tray(40))
    assert "Too dark" in doctor(f"[dice_camera]\nsource='{tmp_path}'")["dice camera"]


def test_two_webcams_that_only_work_alone_are_caught(doctor, monkeypatch):
    on_the_bus = []

    class Webcam:
        health = Health(True)

        def __init__(self, *_):
            self.t = time.monotonic()
            on_the_bus.append(self)

        def read(self):
            time.sleep(0.01)
            self.t += 1 / 15 if len(on_the_bus) == 1 else 1 / 2
            return Frame(tray(), self.t)

        def close(self):
            on_the_bus.remove(self)

    monkeypatch.setattr(cameras, "open_camera", Webcam)
    assert "dice camera" not in doctor("[dice_camera]\nsource=0")
    assert "Too slow" in doctor("[dice_camera]\nsource=0\n[tower_camera]\nsource=1")["dice camera"]


def test_bad_settings_are_named_and_the_other_checks_still_run(doctor, monkeypatch):
    monkeypatch.setattr(computer, "check_port", lambda _: sensors.Check("server", True, ""))
    faults = doctor("[tilt]\nenabeld = false")
    assert "Did you mean tilt.enabled?" in faults["settings"]
    assert "tilt sensor" in faults


def test_a_rig_that_was_started_on_another_port_is_found(doctor, tmp_path):
    with Served(tmp_path) as rig:
        assert f"running at http://127.0.0.1:{rig.port}." in doctor()["server"]
    assert "server" not in doctor()


def test_a_taken_port_is_a_fault(doctor):
    assert "is taken" in doctor(port_taken=True)["server"]


@pytest.mark.parametrize("weak", [True, False])
def test_a_pi_that_sags_and_heats_only_while_its_camera_runs_is_caught(
    doctor, tmp_path, monkeypatch, weak
):
    pi = FakeBoard(tmp_path, monkeypatch)

    class Webcam:
        health = Health(True)

        def __init__(self, *_):
            pi.report(low_voltage=weak, celsius=83 if weak else 61)

        def read(self):
            time.sleep(0.01)
            return Frame(tray(), time.monotonic())

        def close(self):
            pi.report()  # The kernel clears the alarm within two seconds.

    monkeypatch.setattr(cameras, "open_camera", Webcam)
    monkeypatch.setattr(load, "LOAD_SECONDS", 0)
    doctor("[dice_camera]\nsource=0")
    power, temperature = doctor.checks["power"], doctor.checks["temperature"]
    assert power["ok"] == temperature["ok"] == (not weak)
    assert ("official power supply" if weak else "held up") in power["advice"]
    assert ("Fit a fan" if weak else "61 °C") in temperature["advice"]


@pytest.mark.parametrize(("step_ms", "slow"), [(50, []), (200, ["tray watcher", "tower watcher"])])
def test_the_bench_says_whether_the_computer_keeps_up(doctor, monkeypatch, step_ms, slow):
    stopwatch = itertools.count(step=step_ms / 1000)
    monkeypatch.setattr(bench, "time", SimpleNamespace(perf_counter=stopwatch.__next__))
    monkeypatch.setattr(bench, "REST_SECONDS", 0.2)
    faults = doctor("", "--bench")
    assert [name for name, advice in faults.items() if "Too slow" in advice] == slow
    for name in ("dice reader", "tower reader", "tray watcher", "tower watcher"):
        assert doctor.checks[name]["ms"] == step_ms
    assert "cores" in doctor.checks["computer"]["advice"]


def test_swapped_and_dead_buttons_are_found_by_hand(doctor, monkeypatch):
    header = MockFactory()
    wired = {"Vertical": 5, "Horizontal": 6, "Done": 26, "Undo": 19}

    def builder(words):
        if pin := wired.get(words.removeprefix("Press ").rstrip(".")):
            header.pin(pin).drive_low()
            header.pin(pin).drive_high()

    monkeypatch.setattr(panel, "open_header", lambda: header)
    monkeypatch.setattr(doctor_command, "_prompt", builder)
    monkeypatch.setattr(sensors, "LIGHT_SECONDS", 0)
    monkeypatch.setattr(sensors, "PRESS_SECONDS", 0.05)
    assert doctor("", "--buttons")["buttons"] == (
        "Stationary did nothing: its leads belong on GPIO13 and ground. "
        "Done acts as Undo: its leads belong on GPIO19 and ground. "
        "Undo acts as Done: its leads belong on GPIO26 and ground."
    )
