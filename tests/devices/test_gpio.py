"""The header is opened through gpiozero's real lgpio back end, over a stand-in for lgpio."""

import sys
from unittest.mock import MagicMock

import gpiozero.pins.local
import pytest

from rig.devices import gpio
from rig.devices.panel import Panel, PanelInput, Pins

PI_5 = 0xC04170


@pytest.fixture
def board(tmp_path, monkeypatch):
    def with_chips(labels):
        lgpio = MagicMock(error=RuntimeError)
        lgpio.gpiochip_open = lambda number: number
        lgpio.gpio_get_chip_info = lambda chip: [0, 54, f"gpiochip{chip}", labels[chip]]
        monkeypatch.setitem(sys.modules, "lgpio", lgpio)
        for number in labels:
            (tmp_path / f"gpiochip{number}").touch()

    monkeypatch.setattr(gpio, "DEV", tmp_path)
    monkeypatch.setattr(gpiozero.pins.local, "get_pi_revision", lambda: PI_5)
    yield with_chips
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-rp1", 4: "gpio-brcmstb@107d517c20"}, 0),
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
    ],
)
def test_the_header_is_found_by_label_however_the_kernel_numbers_it(board, labels, header):
    board(labels)
    with gpio.open_header() as factory:
        assert factory.chip == header


def test_a_laptop_has_no_header_and_its_panel_just_does_nothing(board):
    board({0: "INT34C5:00"})
    panel = Panel(Pins())
    panel.show("ready")
    panel.sound("roll")
    assert panel.poll() == PanelInput()
    assert "no Raspberry Pi header" in panel.health.advice
    panel.close()


@pytest.mark.parametrize(
    ("module", "words"),
    [
        ("raise ImportError", "run the installer"),
        ("open('/nowhere/.lgd-nfy-3')", "a folder that it may write to"),
        ("", "cannot be opened"),
    ],
    ids=["missing", "unwritable folder", "the empty wheel"],
)
def test_a_broken_lgpio_is_explained(board, tmp_path, monkeypatch, module, words):
    board({0: "pinctrl-rp1"})
    del sys.modules["lgpio"]
    (tmp_path / "lgpio.py").write_text(module)
    monkeypatch.syspath_prepend(tmp_path)
    assert words in Panel(Pins()).health.advice
