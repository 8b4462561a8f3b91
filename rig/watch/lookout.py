"""The camera's side of watching a tower: when to read it, and what to make of the reading."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from rig.picture import Box, Picture
from rig.vision.readings import TowerReading
from rig.watch.counts import agreed, as_event, is_news, steadied
from rig.watch.events import Collapse, Hands, Sight, TableEvent
from rig.watch.fall import FALL_S, fell_unseen, has_fallen
from rig.watch.glance import Glance
from rig.watch.plate import Felt
from rig.watch.replay import Recorder, as_jpeg
from rig.watch.scene import Outline
from rig.watch.vigil import NEARBY_S, Calm, Vigil

Reader: TypeAlias = Callable[[Picture, Box | None], TowerReading]

SILENT_S = 2.0
"""A camera that sends nothing for this long is blind, and hands it cannot see are let go."""
CHECK_EVERY_S, PROBE_EVERY_S = 0.2, 2.0
SECOND_LOOKS = ((0.5, 1.0), (0.3, 0.4))
"""After a doubtful reading: the margins, sideways and up in tower widths, of two closer boxes."""


class Lookout:
    def __init__(
        self, box: Box | None, read: Reader, felt: Callable[[float], Felt], recorder: Recorder
    ) -> None:
        self._box, self._read, self._felt_since, self._recorder = box, read, felt, recorder
        self._glance = Glance()
        self._vigil: Vigil | None = None
        self._shape: tuple[int, ...] = ()
        self._site: Outline | None = None
        self._told: TowerReading | None = None
        self._readings: list[TowerReading] = []
        self._hands = self._hidden = self._wary = False
        self._owed = True
        """A reading must be told, even if nothing stirs."""
        self._frame_t = self._seeing_t = self._read_t = -math.inf

    def sight(self, t: float) -> Sight:
        glance = self._glance
        if self._hidden or glance.blank or glance.frozen(t) or t >= self._frame_t + SILENT_S:
            return "blind"
        return "waiting" if self._hands or self._owed else "ready"

    @property
    def knows_tower(self) -> bool:
        """Whether it has ever made out a tower, and so can speak for or against a fall."""
        return self._site is not None

    @property
    def tower_is_out_of_sight(self) -> bool:
        vigil = self._vigil
        return vigil is not None and not vigil.fallen and vigil.signs.topless

    def has_shown_nothing_since(self, t: float) -> bool:
        """A camera that may have just frozen is no witness."""
        return self._glance.new_t <= t

    def fell(self) -> None:
        """Whoever noticed it, look for no more of this fall, and tell of the tower that follows."""
        self._told, self._owed = None, True
        if self._vigil:
            self._vigil.fallen = True

    def tick(self, t: float) -> list[TableEvent]:
        if self.sight(t) != "blind":
            self._seeing_t = t
        return self._say_hands(False, t) if t - self._seeing_t > SILENT_S else []

    def see(self, picture: Picture, t: float, fresh: bool) -> list[TableEvent]:
        previous_t, self._frame_t = self._frame_t, t
        if fresh or picture.shape != self._shape:
            self._start_over(picture)
        vigil = self._vigil
        window = vigil.scene.window if vigil else self._search(picture)
        changed = self._glance.changed(picture, window, t)
        if changed:
            self._recorder.keep(picture, t)
        if self._glance.blank:
            return []
        if fresh:
            return self._judge_still(picture, t)
        if vigil is None:
            # Read at once, so that a fall in the first moments has something to be measured from.
            self._watch(picture, t, self._reading(picture, t))
            return []

        events: list[TableEvent] = []
        if changed:
            vigil.note(picture, t, previous_t)
            if vigil.touched and not self._hidden:
                events += self._say_hands(True, t)
        if self._sees_fall(vigil, picture, t):
            return [*events, Collapse(t, picture=as_jpeg(picture))]
        if vigil.stirred or self._owed:
            events += self._settle(vigil, picture, t)
        return events

    def _start_over(self, picture: Picture) -> None:
        if self._box and self._shape and picture.shape != self._shape:
            y, x = (new / old for new, old in zip(picture.shape[:2], self._shape, strict=False))
            self._box = Box(*(round(v * k) for v, k in zip(self._box, (x, y) * 2, strict=True)))
        self._vigil, self._shape, self._glance = None, picture.shape, Glance()
        self._owed, self._wary, self._hidden = True, False, False

    def _judge_still(self, picture: Picture, t: float) -> list[TableEvent]:
        reading = self._reading(picture, t)
        if reading.standing is None:
            return []
        if self._told and self._told.standing and not reading.standing and reading.sure:
            self._watch(picture, t, reading)
            return [Collapse(t, picture=as_jpeg(picture))]
        return self._tell(picture, t, reading)

    def _sees_fall(self, vigil: Vigil, picture: Picture, t: float) -> bool:
        felt = self._felt_since(t - FALL_S)
        if vigil.fallen or t - vigil.stirred_t > FALL_S or not has_fallen(vigil.signs, felt):
            return False
        if t - self._read_t < CHECK_EVERY_S:
            return False
        # A tower slid along the table, or missing only its top block, leaves a gap as well.
        reading = self._reading(picture, t)
        if not (reading.standing and reading.storeys_sure and vigil.reading.storeys):
            return True
        return vigil.reading.storeys - (reading.storeys or 0) > (0 if felt == Felt.CLATTER else 1)

    def _settle(self, vigil: Vigil, picture: Picture, t: float) -> list[TableEvent]:
        calm = vigil.calm(t, self._wary)
        if calm is Calm.MOVING:
            self._readings.clear()
            return []
        if calm is Calm.DOUBTFUL or (self._hidden and vigil.hidden):
            return self._probe(vigil, picture, t)
        if not (vigil.altered or vigil.fallen):
            if self._owed and vigil.reading.sure:
                return self._tell(picture, t, vigil.reading)
            if not self._owed:
                # New light or new clutter becomes the normal, once it has stayed a while.
                if t - max(vigil.moved_t, vigil.start) >= NEARBY_S:
                    self._watch(picture, t, _moved(vigil.reading, vigil.scene.shift))
                self._hidden = False
                return []

        self._readings.append(self._reading(picture, t, closer=len(self._readings)))
        reading = agreed(self._readings)
        if not reading.sure and self._site and len(self._readings) <= len(SECOND_LOOKS):
            return []
        self._readings.clear()
        trusted = reading.sure or reading.storeys_sure
        if calm is Calm.OVERDUE and vigil.hidden and not trusted:
            self._hidden, self._owed, vigil.stirred = True, False, False
            return self._say_hands(False, t)
        if vigil.falls and not vigil.fallen:
            old = _moved(vigil.reading, vigil.scene.shift)
            reading = steadied(reading, old, vigil.scene, vigil.seen)
        events = self._accept(vigil, picture, t, reading)
        self._wary = calm is not Calm.OVERDUE
        return events

    def _probe(self, vigil: Vigil, picture: Picture, t: float) -> list[TableEvent]:
        """While something may be a hand, let the reader settle it now and then."""
        if t - self._read_t < PROBE_EVERY_S:
            return []
        reading = self._reading(picture, t)
        if self._hidden and t - vigil.stirred_t > PROBE_EVERY_S:
            vigil.stirred = False
        if reading.standing and reading.outline:
            awaited = vigil.falls is None and reading.storeys_sure and t - vigil.moved_t < NEARBY_S
            if not ((reading.sure or awaited) and vigil.is_still(reading.outline, t)):
                return []
        elif not reading.sure:
            return []
        if not (self._hidden or is_news(reading, self._told) or (self._hands and not vigil.falls)):
            return []
        return self._accept(vigil, picture, t, reading)

    def _accept(
        self, vigil: Vigil, picture: Picture, t: float, reading: TowerReading
    ) -> list[TableEvent]:
        if vigil.falls and not vigil.fallen and (reading.storeys_sure or reading.standing is False):
            lost = (vigil.reading.storeys or 0) - (reading.storeys or 0 if reading.standing else 0)
            hidden_t = vigil.falls.top_seen_t
            felt = self._felt_since(min(hidden_t, vigil.moved_t) - FALL_S)
            if fell_unseen(lost, vigil.moved_t - hidden_t, vigil.falls.carried_t > hidden_t, felt):
                return [Collapse(t, picture=as_jpeg(picture))]
        return self._tell(picture, t, reading)

    def _tell(self, picture: Picture, t: float, reading: TowerReading) -> list[TableEvent]:
        events: list[TableEvent] = []
        if reading.standing is not None and is_news(reading, self._told):
            events.append(replace(as_event(reading, t), picture=as_jpeg(picture)))
            self._told = reading
        self._watch(picture, t, reading)
        self._owed, self._wary, self._hidden = False, True, reading.standing is None
        return events + self._say_hands(False, t)

    def _watch(self, picture: Picture, t: float, reading: TowerReading) -> None:
        if self._vigil and self._box:
            x, y = self._vigil.scene.shift
            self._box = Box(*(round(v + d) for v, d in zip(self._box, (x, y) * 2, strict=True)))
        if reading.standing and reading.outline:
            self._site = reading.outline
        self._readings.clear()
        self._vigil = Vigil(picture, t, reading, self._search(picture), self._site)

    def _reading(self, picture: Picture, t: float, closer: int = 0) -> TowerReading:
        self._read_t = t
        if not closer or self._site is None:
            return self._read(picture, self._box and _within(self._box, picture))
        latest = self._readings[0]
        x0, y0, x1, y1 = latest.outline if latest.standing and latest.outline else self._site
        side, up = (margin * (x1 - x0) for margin in SECOND_LOOKS[closer - 1])
        return self._read(picture, _within((x0 - side, y0 - up, x1 + side, y1 + side / 2), picture))

    def _search(self, picture: Picture) -> Box:
        """The box with room around it for arms, or the whole picture."""
        height, width = picture.shape[:2]
        x0, y0, x1, y1 = self._box or (0, 0, width, height)
        room = min(x1 - x0, y1 - y0) / 2
        return _within((x0 - room, y0 - room, x1 + room, y1 + room / 2), picture)

    def _say_hands(self, present: bool, t: float) -> list[TableEvent]:
        if present == self._hands:
            return []
        self._hands = present
        return [Hands(t, present)]


def _within(region: Outline, picture: Picture) -> Box:
    """Cut to the picture; the whole picture if nothing is left."""
    height, width = picture.shape[:2]
    x0, y0, x1, y1 = map(round, region)
    box = Box(max(0, x0), max(0, y0), min(width, x1), min(height, y1))
    return box if box.x0 < box.x1 and box.y0 < box.y1 else Box(0, 0, width, height)


def _moved(reading: TowerReading, shift: tuple[float, float]) -> TowerReading:
    if reading.outline is None:
        return reading
    (x0, y0, x1, y1), (x, y) = reading.outline, shift
    return replace(reading, outline=(x0 + x, y0 + y, x1 + x, y1 + y))
