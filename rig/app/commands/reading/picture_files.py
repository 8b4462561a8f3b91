"""The options and the loop over files that `rig dice` and `rig tower` share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from rig.app.commands.console import complain, report, with_progress
from rig.devices.cameras.files import VIDEO_SUFFIXES
from rig.devices.pictures import LoadedPicture, UnreadableFile, load_with_scale, pictures_under
from rig.picture import Picture, encode_jpeg

LONG_LIST = 10  # Pictures. This many take long enough to need a progress bar.

pictures_argument = click.argument("pictures", metavar="PICTURE...", nargs=-1, required=True)
annotate_option = click.option(
    "--annotate", "annotated", is_flag=True, help="Draw what was seen on a copy of each picture."
)
out_option = click.option(
    "--out",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the drawn copies go, instead of the current folder. Implies --annotate.",
)


class PictureReport(NamedTuple):
    fields: Mapping[str, object]
    words: str
    draw: Callable[[], Picture]


def read_pictures(
    names: Sequence[str],
    read: Callable[[LoadedPicture], PictureReport],
    subject: str,
    annotated: bool,
    out: Path | None,
    as_json: bool,
) -> None:
    """Report on each file that can be read, and exit non-zero at the end if any could not.

    A folder stands for the pictures under it.
    With `annotated` or `out`, a drawn copy is saved as NAME.SUBJECT.jpg, in `out` or else here.
    """
    failed = False
    files = [file for name in names for file in _files_for(name)]
    for file in with_progress(files, len(files), "Reading", LONG_LIST):
        try:
            result = read(_load(file, subject))
        except UnreadableFile as cause:
            complain(file, cause)
            failed = True
            continue
        fields = {"file": file, **result.fields}
        words = f"{click.format_filename(file)}: {result.words}"
        if annotated or out:
            try:
                copy = _save(result.draw(), out or Path(), f"{Path(file).stem}.{subject}")
                fields["annotated"] = str(copy)
                words += f"  (drawn in {click.format_filename(copy)})"
            except OSError as error:
                complain(error.filename, f"cannot be written: {error.strerror}")
                failed = True
        report(as_json, fields, words)
    if failed:
        raise SystemExit(1)


def _files_for(name: str) -> list[str]:
    """Return the pictures under a folder, or else the name itself, to be read or refused."""
    try:
        return [str(file) for file in pictures_under(Path(name)) if name] or [name]
    except OSError:
        return [name]


def _load(file: str, subject: str) -> LoadedPicture:
    if Path(file).suffix.lower() in VIDEO_SUFFIXES:
        raise UnreadableFile(f"not a picture; for a video, use `rig watch --{subject}`")
    return load_with_scale(file)


def _save(picture: Picture, folder: Path, name: str) -> Path:
    """Save as NAME.jpg, or NAME-2.jpg and so on: pictures in different folders share names."""
    folder.mkdir(parents=True, exist_ok=True)
    path, copies = folder / f"{name}.jpg", 1
    while path.exists():
        copies += 1
        path = folder / f"{name}-{copies}.jpg"
    path.write_bytes(encode_jpeg(picture))
    return path
