"""Every zip file in tests/reports is a bug report from the dashboard, and must now be read right."""

import json
import math
import zipfile
from pathlib import Path

import pytest

from rig.devices.pictures import load_picture
from rig.vision.dice import read_dice
from rig.vision.tower import read_tower


def labelled_pictures():
    for path in sorted((Path(__file__).parent / "reports").glob("*.zip")):
        with zipfile.ZipFile(path) as report:
            for label in map(json.loads, report.read("labels.jsonl").splitlines()):
                yield pytest.param(
                    label, report.read(label["file"]), id=f"{path.stem}/{label['file']}"
                )


@pytest.mark.parametrize(("label", "jpeg"), list(labelled_pictures()))
def test_a_corrected_picture_is_read_as_the_gm_said(label, jpeg, tmp_path):
    (tmp_path / "picture.jpg").write_bytes(jpeg)
    picture = load_picture(tmp_path / "picture.jpg")
    if label["subject"] == "tower":
        tower = read_tower(picture)
        assert (tower.blocks, tower.storeys) == (label["blocks"], label["storeys"])
    else:
        # The picture is a close-up, which may show the die's neighbours too.
        middle = (picture.shape[1] / 2, picture.shape[0] / 2)
        central = [
            d for d in read_dice(picture).dice if math.dist((d.x, d.y), middle) < d.width / 2
        ]
        assert [die.value for die in central] == label["values"]
