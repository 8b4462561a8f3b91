"""Reads a tower from a picture: finds it, reads its slots and decides if the result is sure."""

from dataclasses import replace

import cv2
import numpy as np

from rig.picture import Array, Box, Picture
from rig.vision.readings import TowerReading
from rig.vision.tower.finder import Survey, survey
from rig.vision.tower.network_io import STRIP_WIDTH
from rig.vision.tower.stability import weakest_joint
from rig.vision.tower.strip import Strip
from rig.vision.tower.strip_reading import MIRRORED, StripReading
from rig.vision.tower.structure import MOST_STOREYS

SMALLEST_REGION = 24
FLATTEST = 2.0  # Standard deviation of grey levels, below which the lens is taken to be covered.
MOST_CANDIDATES = 4
LEAST_WEIGHT = 0.02  # The least weight of a candidate that is read.
RIVAL_SHARE = 0.35  # A candidate under this share of a confirmed tower's weight is skipped.
TOWER_SCORE = 2.0  # The score per storey that confirms a candidate as a tower.
FAINTEST_TOWER = 0.5  # With less for each storey, the height of a render is nearly always wrong.
MOST_REFITS = 4
STUMP = 3  # This many storeys or fewer, among loose blocks, are the remains of a fallen tower.
FAINTEST_STOREY = 1.5  # The log odds that each storey must add to count towards a tower.
WRECKAGE = 0.012  # The share of the region that loose blocks cover after a fall.
WRECKAGE_CELLS = 40  # The same, in cells of a strip.
HEAP = 0.08  # The same with no stump to read. A hand that hides a whole tower can pass for less.
TIDY = 0.1  # With less than this share of that wreckage, a low stack is a small tower, not a stump.
# Block lengths from the picture's edges, within which a tower may be cut off.
CLEARANCE = 0.03  # For its top and base. Nearer than this, cropped renders are often miscounted.
HALF_WIDTH = 0.65  # For its axis. Seen from a corner, a tower reaches 0.71 each way.
FACE_ON = 10.0  # Degrees from square on, under which the blocks cannot be counted.
CLEAR_CORNER = 16.0  # Degrees from square on, over which the count can be sure.
# The SURE margins are in log odds, chosen on renders by tools/tower/calibrate.py.
SURE_STOREYS = 1.5
SURE_SLOTS = 2.0  # In a game, where earlier pictures and the number of blocks also have a say.
SURE_DOWN = 5.0
SURE_SLOTS_ALONE = 4.0  # When one picture is all the evidence.
DISTINCT = 0.7  # Where seams are less plain than this, storeys are sometimes run together.
REREAD_MARGIN = 2.5  # Log odds. With a smaller margin the strip is read again in other framings.
CLOSE_UP_MARGIN = 5.0  # With a smaller one, a slot also gets a close look.
HAND_CELLS = 6  # A hand is present with this many cells touching the tower,
HAND_CELLS_IN_STRIP = 60  # or this many in the whole strip,
HAND_SHARE = 0.04  # or this share of the region.
SMALLEST_BLOCK = 28  # In pixels of length. Below it the seams between storeys begin to vanish.


def read_in_game(
    picture: Picture, box: Box | None = None, place: Strip | None = None
) -> TowerReading:
    """Read the tower for a watcher, which has other pictures to check a sure reading against.

    If a tower still stands in an earlier reading's `place`, it is read there, much quicker and
    with no second opinion on its doubtful slots.
    """
    region = region_of(picture, box)
    if region is None:
        return TowerReading(standing=None)
    if place and (look := _look_in_place(picture, place)):
        return judge(look, Survey([], 0, 0), picture, place)
    seen = survey(picture, region)
    return judge(best_look(picture, seen), seen, picture)


def _look_in_place(picture: Picture, place: Strip) -> StripReading | None:
    look = StripReading.at(picture, place, mirror_too=True)
    if look.structure.storeys <= STUMP + 1 or not (look.well_placed and is_confirmed(look)):
        return None
    # No other framing would show what a hand hides.
    arguable = look.structure.margin < REREAD_MARGIN and look.hand_cells_touching < HAND_CELLS
    return look.reread() if arguable else look


def best_look(
    picture: Picture, seen: Survey, reread_below: float = REREAD_MARGIN
) -> StripReading | None:
    """Return the strip reading of the likeliest tower, or None if there is no candidate."""
    readings, bar = [], LEAST_WEIGHT
    for candidate in seen.candidates[:MOST_CANDIDATES]:
        if candidate.weight < bar:
            break
        readings.append(StripReading.at(picture, candidate.strip))
        # A pole can have more weight than a tower, so only a confirmed tower raises the bar.
        if is_confirmed(readings[-1]):
            bar = max(bar, RIVAL_SHARE * candidate.weight)
    if not readings:
        return None
    look = _refitted(picture, max(readings, key=_standing_score))
    return look.reread() if _needs_reread(look, reread_below) else look


def _refitted(picture: Picture, look: StripReading) -> StripReading:
    if look.structure.storeys > STUMP and look.well_placed:
        # One more pass settles a plain view. Any other is cut again to its fit.
        both = look.reread(MIRRORED)
        if both.structure.storeys and both.well_placed and not _needs_reread(both, REREAD_MARGIN):
            return both
    for _ in range(MOST_REFITS):
        if not look.structure.storeys:
            break
        look = StripReading.at(picture, look.better_strip(), mirror_too=True)
        if look.structure.storeys and look.well_placed:
            break
    return look


def _needs_reread(look: StripReading, below: float) -> bool:
    if look.structure.storeys < STUMP:
        return False
    slots_show = np.median(look.azimuths) >= FACE_ON
    return look.structure.margin < below or bool(slots_show and look.slots[1].min() < below)


def judge(
    look: StripReading | None, seen: Survey, picture: Picture, place: Strip | None = None
) -> TowerReading:
    if look is None or not _stands(look, seen):
        return _no_tower(look, seen)

    storeys, hands = look.structure.storeys, look.hand_cells_touching >= HAND_CELLS
    in_view = (
        storeys > STUMP
        and look.well_placed
        and not hands
        and min(look.strip.top_length, look.strip.bottom_length) >= SMALLEST_BLOCK
        and _in_frame(look, picture)
    )
    storeys_sure = in_view and look.structure.margin >= SURE_STOREYS
    sure = storeys_sure and look.least_distinct >= DISTINCT
    reading = TowerReading(True, storeys, None, None, sure, storeys_sure, look.outline, hands=hands)
    if np.median(look.azimuths) < FACE_ON:
        return reading
    clear = in_view and look.azimuths.min() >= CLEAR_CORNER and look.structure.crosswise
    if clear and not place:
        look = look.with_close_ups(picture, CLOSE_UP_MARGIN)
    slots, margins = look.slots
    layers = tuple("".join(map(str, storey)) for storey in slots[::-1])
    sure = sure and clear and margins.min() >= SURE_SLOTS_ALONE and weakest_joint(layers)[0] >= 0
    return replace(
        reading,
        blocks=int(slots.sum()),
        layers=layers,
        sure=bool(sure),
        odds=_slot_odds(look),
        pushed=np.pad(look.pushed[::-1], ((0, MOST_STOREYS - storeys), (0, 0))),
        ends=look.ends,
        place=place or (look.better_strip() if clear else None),
        clear=bool(clear),
    )


def _no_tower(look: StripReading | None, seen: Survey) -> TowerReading:
    hands = seen.hands >= HAND_SHARE or (look is not None and look.hands >= HAND_CELLS_IN_STRIP)
    if look is None or hands:
        heap = seen.loose >= HEAP and not hands
        return TowerReading(standing=False, sure=heap, heap=heap, hands=hands)
    wreckage = seen.loose >= WRECKAGE or look.loose >= WRECKAGE_CELLS
    heap = wreckage and _stump_lead(look) >= SURE_DOWN
    # A finger can hide a low tower.
    return TowerReading(standing=False, sure=heap and look.hands < HAND_CELLS, heap=heap)


def _slot_odds(look: StripReading) -> Array:
    """Return the log odds that each slot is filled, which are at most those of its storey."""
    scores = look.structure.scores
    scores = np.pad(scores, (0, MOST_STOREYS + 1 - len(scores)), constant_values=-np.inf)
    taller, shorter = np.maximum.accumulate(scores[::-1])[::-1], np.maximum.accumulate(scores)
    # Scaled so that one margin means "sure" for storeys and for slots.
    odds = np.repeat((taller[1:] - shorter[:-1])[:, None] * SURE_SLOTS / SURE_STOREYS, 3, axis=1)
    slots, margins = look.slots
    odds[: len(slots)] = np.minimum(odds[: len(slots)], ((2 * slots - 1) * margins)[::-1])
    return odds


def region_of(picture: Picture, box: Box | None) -> Box | None:
    """The part of the box that is in the picture, unless it is too small or too flat to read."""
    height, width = picture.shape[:2]
    x0, y0, x1, y1 = box or (0, 0, width, height)
    region = Box(max(x0, 0), max(y0, 0), min(x1, width), min(y1, height))
    if min(region.x1 - region.x0, region.y1 - region.y0) < SMALLEST_REGION:
        return None
    sample = picture[region.y0 : region.y1 : 4, region.x0 : region.x1 : 4]
    return region if cv2.meanStdDev(sample)[1].max() >= FLATTEST else None


def _height_scores(look: StripReading) -> Array:
    """Score each height, less a cost per storey: a shelf, blind or heap gives many weak ones."""
    scores = look.structure.scores
    return np.asarray(scores - FAINTEST_STOREY * np.arange(len(scores)))


def _tower_score(look: StripReading) -> float:
    """Return the best height's score, which is positive for a tower."""
    return float(_height_scores(look)[1:].max())


def _standing_score(look: StripReading) -> float:
    """A stripe on the wall or one block's grain can pass for a faint tower, above all far away."""
    least = TOWER_SCORE if look.strip.top_length < SMALLEST_BLOCK else FAINTEST_TOWER
    return _tower_score(look) - least * look.structure.storeys


def is_confirmed(look: StripReading) -> bool:
    """Whether its storeys are too plain to be those of a shelf, a blind or a grain."""
    return _tower_score(look) > TOWER_SCORE * max(look.structure.storeys, STUMP)


def _stands(look: StripReading, seen: Survey) -> bool:
    storeys = look.structure.storeys
    tidy = seen.loose < TIDY * WRECKAGE and look.loose < TIDY * WRECKAGE_CELLS
    if _standing_score(look) <= 0:
        return False
    return storeys > 1 if tidy else _whole_storeys(look) > STUMP


def _whole_storeys(look: StripReading) -> int:
    """Count the storeys. Among loose blocks, a single block on top is taken for wreckage."""
    wreckage = look.loose >= WRECKAGE_CELLS and look.slots[0][0].sum() == 1
    return look.structure.storeys - int(wreckage)


def _stump_lead(look: StripReading) -> float:
    """By how much a stump, or nothing, beats every standing tower."""
    scores = _height_scores(look)
    return float(scores[: STUMP + 1].max() - scores[STUMP + 1 :].max())


def _in_frame(look: StripReading, picture: Picture) -> bool:
    """Whether the picture shows a little beyond the tower's ends, and nearly all of its width."""
    ends = look.structure.joints[[0, -1]]
    places, lengths = look.strip.to_picture(STRIP_WIDTH / 2, ends), look.strip.lengths_at(ends)
    room = np.minimum(places, picture.shape[1::-1] - places) / lengths[:, None]
    # Seen from above, the top reaches higher than its near corner, and may hold one more block.
    top_shows = look.outline[1] > CLEARANCE * look.strip.top_length
    return top_shows and bool((room > (HALF_WIDTH, CLEARANCE)).all())
