"""`rig tower`: read the tower in pictures."""

from dataclasses import asdict
from pathlib import Path

import click

from rig.app.commands.console import box_option, json_option
from rig.app.commands.reading import picture_files
from rig.app.commands.reading.picture_files import PictureReport, read_pictures
from rig.devices.pictures import LoadedPicture, UnreadableFile
from rig.picture import Box
from rig.vision.readings import TowerReading
from rig.vision.tower import annotate, read_tower
from rig.vision.tower.stability import Assessment, assess


@click.command()
@picture_files.pictures_argument
@box_option
@picture_files.annotate_option
@picture_files.out_option
@json_option
def command(
    pictures: tuple[str, ...], box: Box | None, annotated: bool, out: Path | None, as_json: bool
) -> None:
    """Count storeys and blocks in each picture, or folder of them. Doubt has a question mark."""

    def read(loaded: LoadedPicture) -> PictureReport:
        picture, reduction, (width, height) = loaded
        if box and box.is_outside(width, height):
            raise UnreadableFile(f"the box lies outside the picture, which is {width} x {height}")
        reading = read_tower(picture, box and Box(*(edge // reduction for edge in box)))
        stability = assess(reading.layers) if reading.layers else None
        return PictureReport(
            _fields(reading, stability, reduction),
            _words(reading, stability),
            lambda: annotate(picture, reading),
        )

    read_pictures(pictures, read, "tower", annotated, out, as_json)


def _fields(
    reading: TowerReading, stability: Assessment | None, reduction: int
) -> dict[str, object]:
    names = ("standing", "storeys", "blocks", "layers", "sure", "storeys_sure")
    return {name: getattr(reading, name) for name in names} | {
        "outline": reading.outline and [round(edge * reduction) for edge in reading.outline],
        "stability": stability and asdict(stability) | {"margin": round(stability.margin, 3)},
    }


def _words(reading: TowerReading, stability: Assessment | None) -> str:
    if reading.standing is None:
        return "nothing can be seen: the picture or the box is blank, or too small"
    if not reading.standing:
        return "fallen" if reading.sure else "no standing tower?"
    storeys = f"{reading.storeys}{'' if reading.storeys_sure else '?'} storeys"
    if reading.layers is None or stability is None:
        return f"{storeys}; look from a corner to count the blocks"
    return (
        f"{storeys}, {reading.blocks}{'' if reading.sure else '?'} blocks, "
        f"{stability.pulls_left} could come out; from the bottom: {' '.join(reading.layers)}"
    )
