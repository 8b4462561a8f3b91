"""Scores the watchers on labelled clips, as filmed and as worse cameras would have filmed them.

python -m tools.watch.clips FOLDER [LENS...]

FOLDER holds the clips and labels.jsonl: see docs/watching.md.
"""

import json
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from rig.devices.interfaces import Frame
from rig.devices.recordings import video_frames
from rig.devices.tilt_csv import load_tilt_csv
from rig.picture import Box
from rig.watch.events import Collapse, Roll, TowerSeen
from rig.watch.playback import frame_calls, play, tilt_calls
from rig.watch.tower.watcher import TowerWatcher
from rig.watch.tray.watcher import TrayWatcher
from tools.watch.degradations import DEGRADATIONS

EARLIEST_S = -0.35  # earliest accepted report, seconds from the labelled time
LATEST_S = 1.5  # latest accepted report
MID_ACTION = "mid-action"
LEAD_S = 1.0  # how long before its fall or first roll a clip starts, when it starts in mid-action


@dataclass
class Verdict:
    right: bool
    seen: str
    delays: list[float] = field(default_factory=list)
    sure_but_wrong: bool = False


def judge_tray(label: dict[str, Any], frames: Iterable[Frame]) -> Verdict:
    rolls = [e for e in play(frame_calls(TrayWatcher(), frames)) if isinstance(e, Roll)]
    delays = [roll.t - real["t"] for roll, real in zip(rolls, label["rolls"], strict=False)]
    true = [sorted(roll["values"]) for roll in label["rolls"]]
    right = [sorted(roll.values) for roll in rolls] == true
    prompt = all(EARLIEST_S <= delay <= LATEST_S for delay in delays)
    seen = ", ".join(f"{r.values}{'' if r.sure else '?'} at {r.t:.1f}" for r in rolls)
    wrong = any(roll.sure and sorted(roll.values) not in true for roll in rolls)
    return Verdict(right and prompt, seen, delays, wrong)


def judge_tower(
    label: dict[str, Any], frames: Iterable[Frame], scale: float, tilt: Path | None
) -> Verdict:
    watcher = TowerWatcher(Box(*(round(edge * scale) for edge in label["box"])))
    felt = tilt_calls(watcher, load_tilt_csv(tilt)) if tilt else ()
    events = list(play(felt, frame_calls(watcher, frames)))
    falls = [round(event.t, 2) for event in events if isinstance(event, Collapse)]
    towers = [(round(e.t, 1), e.storeys, e.blocks) for e in events if isinstance(e, TowerSeen)]
    seen = f"collapses {falls}, towers {towers}"
    if label["collapse_t"] is None:
        return Verdict(bool(towers) and not falls, seen)
    earliest = min(label["collapse_t"], label["impact_t"]) + EARLIEST_S
    right = len(falls) == 1 and earliest <= falls[0] <= label["impact_t"] + LATEST_S
    return Verdict(right, seen, [t - label["impact_t"] for t in falls])


def judge(folder: Path, label: dict[str, Any], degradation: str, tilt: bool) -> Verdict:
    frames: Iterable[Frame] = video_frames(folder / label["file"])
    if degradation == MID_ACTION:
        first = label["rolls"][0]["t"] if label.get("rolls") else label.get("collapse_t")
        start = (first or statistics.mean(label.get("active", [0]))) - LEAD_S
        frames = (frame for frame in frames if frame.t >= start)
    else:
        frames = DEGRADATIONS[degradation](frames)
    if "rolls" in label:
        return judge_tray(label, frames)
    scale = getattr(DEGRADATIONS.get(degradation), "keywords", {}).get("scale", 1)
    return judge_tower(label, frames, scale, folder / label["tilt"] if tilt else None)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("lenses", nargs=-1, type=click.Choice([*DEGRADATIONS, MID_ACTION]))
@click.option("--tilt", is_flag=True, help="Use the tilt logs as well as the tower's pictures.")
def main(folder: Path, lenses: tuple[str, ...], tilt: bool) -> None:
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]
    for degradation in lenses or [*DEGRADATIONS, MID_ACTION]:
        verdicts = [judge(folder, label, degradation, tilt) for label in labels]
        delays = [delay for verdict in verdicts if verdict.right for delay in verdict.delays]
        late = f", median delay {statistics.median(delays):.2f} s" if delays else ""
        if "rolls" in labels[0]:
            late += f", {sum(verdict.sure_but_wrong for verdict in verdicts)} sure but wrong"
        click.echo(f"{degradation}: {sum(v.right for v in verdicts)} of {len(labels)} right{late}")
        for label, verdict in zip(labels, verdicts, strict=True):
            if not verdict.right:
                click.echo(f"  {label['file']}: {verdict.seen}")


if __name__ == "__main__":
    main()
