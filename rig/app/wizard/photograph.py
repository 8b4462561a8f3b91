"""Says whether the dice or blocks in one photograph can be read. The photograph is not kept."""

import cv2
import numpy as np

from rig.app.wizard.previews import DOUBTED_TOWER, dice_marks, tower_mark
from rig.devices.cameras import Crop
from rig.devices.pictures import UnreadableFile, decode_picture
from rig.picture import Picture
from rig.server.setup import PhotographFinding, PhotographReading, PreviewMark
from rig.table.errors import Malformed
from rig.vision.advice import picture_advice, tower_advice
from rig.vision.layout import FoundTower, find_tower
from rig.vision.readings import DiceReading
from rig.vision.tray_finder import dice_beside
from rig.watch.tower.reading.belief import Belief, slot_odds

LONGEST_SIDE = 1920  # Pixels. No camera gives the rig more, so more would promise too much.
NOTHING = (
    "No dice and no tower were found. Photograph dice from straight above, or a whole tower with a "
    "corner towards you."
)
IF_SO = "If that is right, {} can be read."
DOUBTED_DICE = "The rig would ask about the dice in red. Try a plainer tray, and no glare."
SYMBOLS = "A face with a logo is asked about once, and then remembered."
DOUBTED_BLOCKS = (
    "The rig would ask about some blocks. Light both faces, so that gaps are darker than blocks."
)


def read_photograph(data: bytes) -> PhotographReading:
    try:
        picture = _as_a_camera_gives_it(decode_picture(data))
    except UnreadableFile as cause:
        raise Malformed(f"The photograph cannot be read: {cause}.") from None
    tower = find_tower(picture)
    rotation = tower.rotation if tower else 0
    upright = Crop(rotation).turned(picture)
    dice = dice_beside(upright, tower.outline if tower else None)
    findings, marks = [], dice_marks(upright, dice)
    if dice.dice or dice.other_dice:
        findings.append(_dice_finding(dice))
    if tower:
        findings.append(_tower_finding(tower))
        marks += tower_mark(upright, tower.reading)
    advice = [] if findings else [NOTHING]
    if not (findings and all(finding.readable for finding in findings)):
        advice += [one.words for one in picture_advice(picture)]
    return PhotographReading(findings, advice, [_turned_back(mark, rotation) for mark in marks])


def _as_a_camera_gives_it(picture: Picture) -> Picture:
    if max(picture.shape) <= LONGEST_SIDE:
        return picture
    size = [max(1, side * LONGEST_SIDE // max(picture.shape)) for side in picture.shape[1::-1]]
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.uint8)


def _dice_finding(reading: DiceReading) -> PhotographFinding:
    faces = sorted("a logo" if die.symbol else str(die.value) for die in reading.dice)
    others = f"{len(reading.other_dice)} of another shape, which the rig ignores"
    seen = [f"Dice showing {', '.join(faces)}"] * bool(faces) + [others] * bool(reading.other_dice)
    readable = bool(faces) and all(die.sure or die.symbol for die in reading.dice)
    if not faces:
        words = "Only six-sided dice count in a game."
    else:
        words = IF_SO.format("these dice") if readable else DOUBTED_DICE
    words += f" {SYMBOLS}" * any(die.symbol for die in reading.dice)
    return PhotographFinding("; ".join(seen), readable, words)


def _tower_finding(tower: FoundTower) -> PhotographFinding:
    reading = tower.reading
    seen = f"{reading.storeys} storeys" + (f", {reading.blocks} blocks" if reading.blocks else "")
    # A game knows more than one picture does, so the margin that it needs is enough here.
    if reading.clear and reading.odds is not None and Belief.of(slot_odds(reading)).sure:
        return PhotographFinding(seen, True, IF_SO.format("these blocks"))
    for advice in tower_advice(reading, *tower.size):
        if advice.kind == "cut-off":
            return PhotographFinding(seen, False, "Step back, so that the whole tower shows.")
        if advice.kind in ("face-on", "small"):
            return PhotographFinding(seen, False, advice.words)
    return PhotographFinding(seen, False, DOUBTED_BLOCKS if reading.storeys_sure else DOUBTED_TOWER)


def _turned_back(mark: PreviewMark, rotation: int) -> PreviewMark:
    left, top, right, bottom = mark.box
    return PreviewMark(
        Crop(rotation, (left, top, right, bottom)).region_at(0), mark.label, mark.sure
    )
