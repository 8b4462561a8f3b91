"""What a watcher tells `rig watch --explain` and `--annotate` about its own work."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

import cv2

from rig.picture import Box, Picture

# Takes a moment, and a sentence about a change of state or the evidence for an event.
Explain: TypeAlias = Callable[[float, str], None]
PLAIN_INK, OUTLINE = (255,) * 3, (0,) * 3
TEXT_SIDE = 900  # Pixels. A picture with this longer side gets the font at its natural size.


class Mark(NamedTuple):
    """A box to draw on a frame."""

    box: Box
    label: str = ""
    ink: tuple[int, ...] = PLAIN_INK


def annotate(picture: Picture, state: str, marks: Iterable[Mark]) -> Picture:
    """Return a copy of a frame with a watcher's marks, and its state in the top left corner."""
    drawn, size = picture.copy(), max(max(picture.shape) / TEXT_SIDE, 0.4)
    weight = round(2 * size)

    def write(text: str, x: int, y: int, ink: tuple[int, ...]) -> None:
        for colour, width in ((OUTLINE, weight + 2), (ink, weight)):
            cv2.putText(drawn, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, colour, width)

    for box, label, ink in marks:
        cv2.rectangle(drawn, box[:2], box[2:], ink, weight)
        write(label, box.x0, box.y0 - 3 * weight, ink)
    write(state, round(8 * size), round(30 * size), PLAIN_INK)
    return drawn
