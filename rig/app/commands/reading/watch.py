"""`rig watch`: run the live watchers over recordings."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rig.app.commands.console import box_option, complain, json_option, report, with_progress
from rig.app.commands.reading.watch_advice import refuse_stills, right_command
from rig.app.commands.reading.watch_score import print_score
from rig.app.wizard.rehearsal.answers_file import ANSWERS, load_answers
from rig.devices.interfaces import Frame
from rig.devices.matroska import Film
from rig.devices.pictures import UnreadableFile
from rig.devices.recordings import frame_count, open_recording, video_frames
from rig.devices.tilt_csv import load_tilt_csv
from rig.die_faces import face_words
from rig.picture import Box
from rig.watch.events import Bump, Collapse, ExpectedTower, Hands, Roll, TableEvent, TowerSeen
from rig.watch.explain import annotate
from rig.watch.playback import TimedCall, frame_calls, play, tilt_calls
from rig.watch.tower.watcher import TowerWatcher

if TYPE_CHECKING:
    from rig.watch.tray.watcher import TrayWatcher

LONG_VIDEO = 300  # Frames. This many take long enough to need a progress bar.


@click.command()
@click.argument("folder", required=False)
@click.option("--dice", metavar="VIDEO", help="A recording of the dice tray.")
@click.option("--tower", metavar="VIDEO", help="A recording of the tower.")
@box_option
@click.option("--blocks", type=click.IntRange(1), help="How many blocks the tower starts with.")
@click.option("--tilt", metavar="CSV", help="The tilt sensor's log: t,ax,ay,az in seconds and g.")
@click.option("--explain", is_flag=True, help="Print each change of state, and the evidence.")
@click.option(
    "--annotate",
    "out",
    metavar="OUT",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save each video in this folder, marked with what the rig saw.",
)
@json_option
def command(
    folder: str | None,
    dice: str | None,
    tower: str | None,
    box: Box | None,
    blocks: int | None,
    tilt: str | None,
    explain: bool,
    out: Path | None,
    as_json: bool,
) -> None:
    """Print the rolls, towers and collapses in recordings, or in a FOLDER from `rig record`.

    The recordings are taken to start together. Each event's time is the moment at which the rig
    would have known of it. A folder with answers, such as a recorded rehearsal, is scored, and
    the exit status is 1 if anything in it is missed or wrong.
    """
    unread: list[str] = []
    answers = []
    if folder is not None:
        try:
            files = open_recording(folder)
        except UnreadableFile as cause:
            complain(folder, right_command(folder) or cause)
            raise SystemExit(1) from None
        try:
            # The answers are about the folder's own files.
            answers = [] if dice or tower or tilt else load_answers(Path(folder))
        except UnreadableFile as cause:
            complain(Path(folder, ANSWERS), cause)
            unread.append(ANSWERS)
        dice, tower = dice or files.get("dice"), tower or files.get("tower")
        tilt = tilt or files.get("tilt")
    if dice is None and tower is None and tilt is None:
        raise click.UsageError("Give a folder, or at least one of --dice, --tower and --tilt.")
    if box and tower is None:
        raise click.UsageError("--box is a region of the --tower video, and none was given.")
    if blocks and tower is None:
        raise click.UsageError("--blocks counts the tower in a --tower video, and none was given.")
    if (explain or out) and dice is None and tower is None:
        raise click.UsageError(
            "--explain and --annotate describe a --dice or --tower video, and none was given."
        )

    def say(part: str, t: float, sentence: str) -> None:
        if explain:
            line = {"t": round(t, 3), "event": "explain", "part": part, "text": sentence}
            report(as_json, line, f"{t:7.2f} s    ({part}) {sentence}")

    def guarded(file: str, calls: Iterable[TimedCall]) -> Iterator[TimedCall]:
        try:
            yield from calls
        except UnreadableFile as cause:
            complain(file, cause)
            unread.append(file)

    def frames_of(file: str, part: str, box: Box | None = None) -> Iterator[Frame]:
        frames = _frames(file, part, box)
        if part == longest:
            return with_progress(frames, counts[part], "Watching frames", LONG_VIDEO)
        return frames

    # The videos are played together, so one bar, on the longest, serves for both.
    counts = {part: frame_count(file) for part, file in (("tower", tower), ("dice", dice)) if file}
    longest = max(counts, key=lambda part: (counts[part] is None, counts[part] or 0), default=None)
    watcher = TowerWatcher(box, explain=partial(say, "tower"))
    watcher.expect(ExpectedTower(blocks) if blocks else None, 0)
    recordings = []
    if tilt is not None:
        recordings.append(guarded(tilt, _tilt_file_calls(watcher, tilt)))
    if tower is not None:
        frames = frames_of(tower, "tower", box)
        if out:
            frames = _annotated(frames, watcher, out / "tower-annotated.mkv", tower)
        recordings.append(guarded(tower, frame_calls(watcher, frames)))
    if dice is not None:
        # Imported here, so that a tower alone does not wait for the dice reader.
        from rig.watch.tray.watcher import TrayWatcher

        tray, frames = TrayWatcher(explain=partial(say, "dice")), frames_of(dice, "dice")
        if out:
            frames = _annotated(frames, tray, out / "dice-annotated.mkv", dice)
        recordings.append(guarded(dice, frame_calls(tray, frames)))
    events = []
    for event in play(*recordings):
        if answers:
            events.append(event)
        if described := _describe(event):
            name, fields, words = described
            line = {"t": round(event.t, 3), "event": name, **fields}
            report(as_json, line, f"{event.t:7.2f} s  {words}")
    if unread or (answers and not print_score(answers, events, as_json)):
        raise SystemExit(1)


def _tilt_file_calls(watcher: TowerWatcher, file: str) -> Iterator[TimedCall]:
    yield from tilt_calls(watcher, load_tilt_csv(file))


def _frames(file: str, part: str, box: Box | None) -> Iterator[Frame]:
    refuse_stills(file, part)
    for frame in video_frames(file):
        height, width = frame.picture.shape[:2]
        if box and box.is_outside(width, height):
            raise UnreadableFile(f"the box lies outside its {width} x {height} pictures")
        yield frame


def _annotated(
    frames: Iterable[Frame], watcher: "TrayWatcher | TowerWatcher", path: Path, source: str
) -> Iterator[Frame]:
    """Pass frames on, and save each with the watcher's marks once it has been watched."""
    if path.resolve() == Path(source).resolve():
        raise click.UsageError(f"--annotate would write over {source}. Name another folder.")
    try:
        with ExitStack() as files:
            video = None
            for frame in frames:
                if video is None:  # An unreadable recording leaves an earlier result alone.
                    path.parent.mkdir(parents=True, exist_ok=True)
                    video = files.enter_context(closing(Film(files.enter_context(path.open("wb")))))
                yield frame
                video.add(annotate(frame.picture, watcher.state.name, watcher.marks()), frame.t)
    except OSError as error:
        raise click.ClickException(f"{path}: {(error.strerror or str(error)).lower()}") from None


def _describe(event: TableEvent) -> tuple[str, dict[str, object], str] | None:
    """Return the event's name, JSON fields and text, or None if it is not printed."""
    match event:
        case Roll():
            unread = sum(die.value is None for die in event.dice)
            faces = " ".join(face_words(die.sides, die.value, die.sure) for die in event.dice)
            words = f"offer: {faces} (not seen to tumble)" if event.unwatched else f"roll: {faces}"
            roll = {"values": event.values, "sure": event.sure, "offer": event.unwatched}
            dice = [{"sides": d.sides, "value": d.value, "sure": d.sure} for d in event.dice]
            others = sum(die.sides != 6 for die in event.dice)
            return "roll", roll | {"unread": unread, "other_dice": others, "dice": dice}, words
        case TowerSeen():
            fields = dict[str, object](standing=event.standing, storeys=event.likely_storeys)
            fields |= {name: getattr(event, name) for name in ("blocks", "layers", "sure")}
            fields["moved"] = event.moved and [asdict(move) for move in event.moved]
            fields["likely"] = event.likely
            return "tower", fields, _tower_words(event)
        case Collapse():
            doubt = "storeys are gone" if event.picture else "felt, but not seen"
            words = "collapse" if event.sure else f"collapse? ({doubt})"
            return "collapse", {"sure": event.sure}, words
        case Hands():
            words = "hands at the tower" if event.present else "hands away"
            return "hands", {"present": event.present}, words
        case Bump():
            return "bump", {}, "bump"
    return None


def _tower_words(tower: TowerSeen) -> str:
    if not tower.standing:
        return "tower: not standing"
    counts = {"storeys": tower.likely_storeys, "blocks": tower.blocks}
    known = ", ".join(f"{count} {name}" for name, count in counts.items() if count is not None)
    return f"tower: {known or 'standing'}{'' if tower.sure else ' (not sure)'}"
