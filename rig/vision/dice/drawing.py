"""Draws a reading on its picture."""

import cv2

from rig.picture import Picture
from rig.vision.readings import DiceReading

SURE_INK, DOUBTFUL_INK, OUTLINE = (90, 230, 60), (0, 170, 255), (0, 0, 0)


def annotate(picture: Picture, reading: DiceReading) -> Picture:
    """A copy with each die ringed and numbered: green if sure, else amber with a question mark."""
    drawn = picture.copy()
    for die in reading.dice:
        centre, radius = (round(die.x), round(die.y)), round(die.width * 0.72)
        scale = max(die.width / 55, 0.5)
        weight = round(scale * 2)
        label = str(die.value) if die.sure else f"{die.value}?"
        corner = (centre[0] + radius * 2 // 3, max(centre[1] - radius * 3 // 4, round(24 * scale)))
        for ink, extra in ((OUTLINE, 2), (SURE_INK if die.sure else DOUBTFUL_INK, 0)):
            cv2.circle(drawn, centre, radius, ink, weight + extra, cv2.LINE_AA)
            font = cv2.FONT_HERSHEY_SIMPLEX
            cv2.putText(drawn, label, corner, font, scale, ink, weight + extra, cv2.LINE_AA)
    return drawn
