"""Turns the dice camera's frames into rolls. docs/watching.md has the states and transitions."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum

from rig.die_faces import UNREAD, face_words
from rig.picture import Box, Picture
from rig.vision.dice import read_dice
from rig.vision.dice.lean import doubt_cocked
from rig.vision.dice.reader import SURE
from rig.vision.readings import DOUBTFUL_INK, SURE_INK, DiceReading, Die
from rig.watch.events import CameraState, Roll, RolledDie
from rig.watch.explain import Explain, Mark
from rig.watch.frames import DARK, SHORTEST_STEP_S, FrameCheck
from rig.watch.imaging.jpeg import small_jpeg
from rig.watch.tray.evidence import LONGEST_THROW_S, REST_S, Evidence
from rig.watch.tray.motion import TrayMotion
from rig.watch.tray.sizes import DiceSizes
from rig.watch.tray.tracker import DiceTracker, TrayChanges, doubt
from rig.watch.tray.view import FACE, apart

PATIENCE_S = 0.7  # How long after it landed a doubtful throw waits for a better look.
OUTAGE_S = 1.5  # A hand could come and go unseen in a longer gap between frames.
STILL_STEP_S = 0.09  # A still tray gets ten checks a second at most, which no throw slips between.
FULL_CHECK_S = 3.0  # The frame check can miss a faint die, so a still tray is compared this often.

DIM = 48  # In grey levels. A covered lens at full gain is not black, but it is darker than this.
CLOSE_UP = 1.4  # From the middle of a die's picture to its edge, in die widths.
INKS = {True: SURE_INK, False: DOUBTFUL_INK}


class State(Enum):
    STILL = "ready"
    MOVING = "waiting"
    BLIND = "blind"


@dataclass(frozen=True)
class Draft:
    """The best reading so far of a throw that has not been reported."""

    changes: TrayChanges
    picture: Picture
    rank: tuple[float, ...]
    landed_t: float  # When the last of its dice reached its place.
    unobstructed: bool  # No hand or blur was in the way.

    def due_t(self, more: bool) -> float:
        """Return when to stop waiting. With `more`, other dice may be rolling or out of sight."""
        return self.landed_t + (LONGEST_THROW_S if more else PATIENCE_S)

    def disputes(self, die: Die) -> bool:
        """Return whether a die is doubtful on the average of this reading and another.

        Otherwise a cocked die would be read until noise happened to make it sure.
        """
        return any(
            self.unobstructed
            and apart(was, die) < FACE
            and was.confidence + die.confidence < 2 * SURE
            for was in self.changes.thrown
        )


class TrayWatcher:
    """Reports the new dice as a roll once they have stopped. An unchanged tray is not read."""

    def __init__(
        self,
        read: Callable[[Picture], DiceReading] = read_dice,
        explain: Explain = lambda t, sentence: None,
    ) -> None:
        self.state = State.MOVING
        self._read, self._explain = read, explain
        self._tracker, self._check, self._sizes = DiceTracker(), FrameCheck(), DiceSizes()
        self._motion: TrayMotion | None = None
        self._draft: Draft | None = None
        self._brightest = 0  # The brightest grey level when the tray was last read.
        self._frame_t = self._usable_t = self._read_t = -math.inf
        self._again_t = math.inf  # When to read the tray, if nothing has stopped by then.

    @property
    def camera_state(self) -> CameraState:
        return self.state.value

    @property
    def other_dice(self) -> int:
        """Return how many dice in the tray are not D6s."""
        return sum(known.die.sides != 6 for known in self._tracker.known.values())

    def marks(self) -> list[Mark]:
        """Return what is moving and the known dice, for drawing on the newest frame."""
        if self._motion is None:
            return []
        now = self._motion.now
        dice = [now.locate(*known) for known in self._tracker.known.values()]
        return [Mark(box) for box in self._motion.movers] + [
            Mark(_box(die, 0.7), face_words(*die.face, die.sure), INKS[die.sure]) for die in dice
        ]

    def see(self, picture: Picture, t: float, fresh: bool = False) -> list[Roll]:
        """With `fresh`, the picture is unrelated to the last, and all its dice are one roll."""
        if fresh:
            motion, dice = self._start(picture, t)
            return self._report(TrayChanges(motion.now, thrown=dice), picture, t, motion)
        step = STILL_STEP_S if self.state is State.STILL else SHORTEST_STEP_S
        if 0 <= t - self._frame_t < step:
            return []
        self._frame_t = t
        changed = self._check.changed(picture, Box(0, 0, picture.shape[1], picture.shape[0]), t)
        if not self._is_usable(t):
            return []
        outage, self._usable_t = t - self._usable_t > OUTAGE_S, t
        if self._motion is None or self._motion.picture.shape != picture.shape:
            motion, dice = self._start(picture, t)
            return self._report(TrayChanges(motion.now, overlooked=dice), picture, t, motion)

        motion = self._motion
        if self._is_stuck(motion) and t - motion.moved_t <= LONGEST_THROW_S:
            return []
        routine = self.state is State.STILL and not changed
        if routine and t - motion.now.t <= FULL_CHECK_S:
            return []
        motion.see(picture, t, outage, routine)
        if self.state is State.STILL and not (motion.movers or motion.panned):
            if motion.now.aim is motion.still.aim and t - motion.still.t > FULL_CHECK_S:
                motion.settle()  # Keeps up with daylight.
            return []
        if self.state is not State.MOVING:
            self._become(State.MOVING, t, "something moved")
            self._read_t = motion.moved_t = t
            self._again_t = t + LONGEST_THROW_S
        if motion.snatching:
            self._glimpse(motion)
        return self._look(picture, t, motion) if self._reading_is_due(t, motion) else []

    def _is_stuck(self, motion: TrayMotion) -> bool:
        """Return whether the last frame in which something moved has been repeated ever since."""
        return self._check.repeats.new_t <= motion.moved_t < self._frame_t

    def _is_usable(self, t: float) -> bool:
        check = self._check
        # An empty dark tray is dim and blank like a covered lens, but it is as bright as it was.
        covered = check.blank and check.brightest < min(DIM, self._brightest / 2)
        if check.spoilt:
            self._explain(t, f"dropped a frame that is {check.spoilt}")
            if t - self._usable_t > OUTAGE_S:
                self._become(State.BLIND, t, "no whole frames are coming")
        elif check.frozen(t) or check.brightest < DARK or covered:
            self._become(State.BLIND, t, "the picture is frozen, dark or covered")
        else:
            return True
        return False

    def _start(self, picture: Picture, t: float) -> tuple[TrayMotion, list[Die]]:
        """Forget all that was known of the tray, and read it."""
        self._motion, self._sizes = TrayMotion(picture, t), DiceSizes()
        self._frame_t = self._usable_t = t
        self._tracker.clear()
        return self._motion, self._dice_in(picture, self._motion)

    def _reading_is_due(self, t: float, motion: TrayMotion) -> bool:
        times = motion.moved_t + REST_S, motion.stopped_t + REST_S, self._again_t
        return any(self._read_t < due_t <= t for due_t in times)

    def _glimpse(self, motion: TrayMotion) -> None:
        """Read the frame before the newest, in case the arm that is coming takes a new die."""
        picture, newest = motion.previous_picture, motion.views.pop()
        self._consider(*self._compare(picture, motion), picture, clear=False)
        motion.views.append(newest)

    def _look(self, picture: Picture, t: float, motion: TrayMotion) -> list[Roll]:
        changes, evidence = self._compare(picture, motion)
        soon = changes.stirred or self._draft or not motion.movers or motion.out_of_focus
        self._read_t, self._again_t = t, t + (REST_S if soon else LONGEST_THROW_S)
        if not all(map(evidence.has_rested, changes.stirred)):
            self._explain(t, "read too soon: a die is still moving")
            return []
        # Nothing is waited for longer than a throw: not a hand that rests, nor a moth at new dice.
        clear_t = due_t = motion.moved_t + LONGEST_THROW_S
        if not evidence.obstructed:
            new = [*changes.thrown, *changes.set_down]
            landed_t = max(map(evidence.arrived_t, new), default=math.inf)
            due_t = min(due_t, landed_t + LONGEST_THROW_S)
            clear_t = min(due_t, motion.moved_t + REST_S)
            # A pushed die is entered at once, or it would pass for new if the next throw hit it.
            if changes.only_handled:
                self._tracker.enter(changes)
        self._consider(changes, evidence, picture, clear=t >= clear_t)
        if self._draft:
            changes, picture = self._draft.changes, self._draft.picture
            due_t = self._draft.due_t(more=t - motion.dice_moved_t < REST_S)
        self._again_t = min(self._again_t, due_t)
        if changes.complete:
            due_t = min(due_t, clear_t)
        if t < due_t:
            self._explain(t, f"waiting for a better look; {len(changes.thrown)} thrown so far")
            return []
        motion.still_may_hold_hand = bool(evidence.hand.any()) or t < clear_t
        return self._report(changes, picture, t, motion)

    def _compare(self, picture: Picture, motion: TrayMotion) -> tuple[TrayChanges, Evidence]:
        earlier = self._tracker.seen_from(motion.now, motion.die_width)
        dice = doubt_cocked(self._dice_in(picture, motion), earlier, picture.shape)
        evidence = Evidence(motion, dice)
        return self._tracker.compare(dice, evidence), evidence

    def _consider(
        self, changes: TrayChanges, evidence: Evidence, picture: Picture, clear: bool
    ) -> None:
        """Keep the reading with the most dice, and then the least doubt since they last moved."""
        # A die that is half under a hand is misread, so doubt alone waits for a clear view.
        if not any(die.sure or clear for die in changes.thrown):
            return
        draft = self._draft
        for n, die in enumerate(changes.thrown):
            if (
                self._is_stuck(evidence.motion)
                or not evidence.has_rested(die)
                or (draft and draft.disputes(die))
            ):
                changes.thrown[n], changes.complete = doubt(die), False
        read = sum(die.value != UNREAD for die in changes.thrown)
        rank = read, -sum(not die.sure for die in changes.thrown), clear
        landed_t = max(map(evidence.arrived_t, changes.stirred))
        # Two clear looks that agree settle it. With more, noise would make a cocked die sure.
        changes.complete |= draft is not None and clear and rank == draft.rank
        if (
            draft is None
            or rank >= draft.rank
            or (read == draft.rank[0] and landed_t > draft.changes.view.t)
        ):
            self._draft = Draft(changes, picture, rank, landed_t, not evidence.obstructed)

    def _report(
        self, changes: TrayChanges, picture: Picture, t: float, motion: TrayMotion
    ) -> list[Roll]:
        for reason in dict.fromkeys(changes.reasons):
            self._explain(t, reason)
        self._tracker.enter(changes)
        self._sizes.learn()
        rolls = []
        for dice in filter(None, (changes.set_down, changes.thrown)):
            rolled = tuple(_rolled(self._tracker.add(d, changes.view), d, picture) for d in dice)
            if changes.view.grey:
                rolled = tuple(replace(die, colour=None) for die in rolled)
            rolls.append(Roll(t, rolled, self._tracker.take_lifted(), dice is changes.set_down))
        # Dice may have moved or gone since an earlier reading, and the next throw did not do that.
        if changes.view is not motion.now and not motion.still_may_hold_hand:
            self._tracker.enter(self._compare(motion.picture, motion)[0])
        self._draft, self._brightest = None, self._check.brightest
        motion.settle()
        self._become(State.STILL, t, f"dice in the tray: {len(self._tracker.known)}")
        return rolls

    def _become(self, state: State, t: float, why: str) -> None:
        if state is not self.state:
            self.state = state
            self._explain(t, f"{state.name}: {why}")

    def _dice_in(self, picture: Picture, motion: TrayMotion) -> list[Die]:
        """Read the picture, and leave out what the rig knows to be no die."""
        reading = self._read(picture)
        plausible = self._sizes.plausible([*reading.dice, *reading.other_dice])
        dice = [_without_guess(die) for die in plausible]
        if widths := [die.width for die in dice if die.sure]:
            motion.die_width = statistics.median(widths) * motion.now.scale
        return dice


def _without_guess(die: Die) -> Die:
    """A symbol has no value until the GM gives one, and only a clear one can be looked up."""
    if die.symbol is None:
        return die
    return replace(die if die.symbol.clear else doubt(die), value=UNREAD)


def _box(die: Die, widths: float) -> Box:
    x, y, reach = round(die.x), round(die.y), math.ceil(die.width * widths)
    return Box(x - reach, y - reach, x + reach, y + reach)


def _rolled(id_: int, die: Die, picture: Picture) -> RolledDie:
    x0, y0, x1, y1 = _box(die, CLOSE_UP)
    close_up = small_jpeg(picture[max(y0, 0) : y1, max(x0, 0) : x1])
    return RolledDie(
        id_,
        None if die.value == UNREAD else die.value,
        die.sure,
        die.likely,
        die.colour,
        close_up,
        die.symbol.signature if die.symbol else (),
        die.sides,
        die.other_sides,
        die.signature,
        die.likeness,
    )
