"""Reads a tower when one picture is all the evidence, so that `sure` needs a second check."""

from dataclasses import replace

from rig.picture import Box, Picture
from rig.vision.readings import TowerReading
from rig.vision.tower.finder import Survey, survey
from rig.vision.tower.reader import STUMP, best_look, judge, region_of
from rig.vision.tower.strip_reading import StripReading
from rig.vision.tower.stump import odds_of_stack

# These margins are in log odds, chosen on renders by tools/tower/calibrate.py. Under the first,
# the strip is read in more framings, since a block that matches the wall may show in only some.
REREAD_ALONE = 4.5
SURE_STOREYS_ALONE = 3.5
SURE_STUMP = 1.75  # Against a stack among the wreckage that is taller than a stump.


def read_tower(picture: Picture, box: Box | None = None) -> TowerReading:
    """Read the most prominent tower in `box`, which may be loose, or else in the whole picture."""
    region = region_of(picture, box)
    if region is None:
        return TowerReading(standing=None)
    seen = survey(picture, region)
    return judge_alone(best_look(picture, seen, REREAD_ALONE), seen, picture, region)


def judge_alone(
    look: StripReading | None, seen: Survey, picture: Picture, region: Box
) -> TowerReading:
    """Judge a look as a game would, and keep `sure` only if its height passes a stricter test."""
    reading = judge(look, seen, picture)
    if not reading.sure:
        return reading
    if look and reading.standing:
        return replace(reading, sure=look.structure.margin >= SURE_STOREYS_ALONE)
    return replace(reading, sure=odds_of_stack(picture, region, STUMP + 1) <= -SURE_STUMP)
