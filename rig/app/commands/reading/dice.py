"""`rig dice`: read the dice in pictures."""

from dataclasses import asdict
from pathlib import Path

import click

from rig.app.commands.console import json_option
from rig.app.commands.reading import picture_files
from rig.app.commands.reading.picture_files import PictureReport, read_pictures
from rig.devices.pictures import LoadedPicture
from rig.die_faces import face_words
from rig.vision.dice import annotate, read_dice
from rig.vision.readings import DiceReading, Die


@click.command()
@picture_files.pictures_argument
@picture_files.annotate_option
@picture_files.out_option
@json_option
def command(pictures: tuple[str, ...], annotated: bool, out: Path | None, as_json: bool) -> None:
    """Read the dice in each picture, or folder of them. A doubtful value has a question mark."""
    read_pictures(pictures, _read, "dice", annotated, out, as_json)


def _read(loaded: LoadedPicture) -> PictureReport:
    picture = loaded.picture
    reading = read_dice(picture)
    dice = [_fields(die, loaded.reduction) for die in reading.dice]
    fields = {"values": reading.values, "sure": reading.sure, "dice": dice}
    fields["other_dice"] = [_fields(die, loaded.reduction) for die in reading.other_dice]
    return PictureReport(fields, _words(reading), lambda: annotate(picture, reading))


def _fields(die: Die, reduction: int) -> dict[str, object]:
    evidence = ("lean", "signature", "likeness")
    fields = {name: v for name, v in asdict(die).items() if name not in evidence}
    fields |= {name: round(getattr(die, name) * reduction, 1) for name in ("x", "y", "width")}
    return fields | {"confidence": round(die.confidence, 3), "symbol": bool(die.symbol)}


def _words(reading: DiceReading) -> str:
    dice = sorted(reading.dice, key=lambda die: die.value)
    others = sorted(reading.other_dice, key=lambda die: (die.sides, die.value))
    values = " ".join(face_words(d.sides, d.value, d.sure) for d in dice + others) or "no dice"
    remarks = []
    if symbols := sum(bool(die.symbol) for die in dice):
        remarks.append(f"{symbols} with a symbol on top")
    if not reading.sure and all(die.sure for die in dice):
        remarks.append("something else may be a die")
    return f"{values} ({'; '.join(remarks)})" if remarks else values
