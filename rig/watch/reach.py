"""Finds hands by what they do to the picture, whatever their skin, glove or sleeve."""

import cv2
import numpy as np

from rig.watch.scene import WIDTH, Difference, Mask, Scene, area, grown, largest_channel, opened

RECOLOURED = 0.12
A_FINGER = 0.03
"""In square tower widths."""
WRIST = round(0.2 * WIDTH)
BEHIND_ROWS = 0.4 * WIDTH


def covered(scene: Scene, seen: Difference) -> Mask:
    """The tower's pixels that now show something else."""
    recoloured = largest_channel(np.abs(seen.colour - scene.view.colour)) > RECOLOURED
    return opened(scene.body & seen.lost & recoloured)


def arm_on(scene: Scene, seen: Difference, contact: Mask, above: int | None = None) -> bool:
    """Whether something new runs from `contact` out of the view, as an arm must and a mug does not.

    Only a way out higher than row `above` counts, when fallen blocks may litter the table.
    """
    thick = opened(seen.changed, WRIST)
    _, labels = cv2.connectedComponents(thick.view(np.uint8))
    edge = grown(~seen.view.inside, 5)
    edge[[0, -1]] = edge[:, [0, -1]] = True
    if above is not None:
        edge[max(1, above) :] = False
    for label in np.unique(labels[edge & thick]):
        arm = labels == label
        # Fingers are thinner than a wrist, so follow the change a finger's length further.
        hand = arm
        for _ in range(3):
            hand = grown(hand, WRIST) & seen.changed
        if area(hand & contact) >= A_FINGER and not _is_behind(scene, seen, arm):
            return True
    return False


def _is_behind(scene: Scene, seen: Difference, thing: Mask) -> bool:
    """A player behind the tower shows on both sides of storeys that stay in plain view."""
    rows, columns = scene.zone()
    _, wider = scene.zone(0.3)
    left = thing[rows, wider.start : columns.start].any(axis=1)
    right = thing[rows, columns.stop : wider.stop].any(axis=1)
    visible = seen.same[rows, columns].mean(axis=1) > 0.3
    return bool(np.count_nonzero(left & right & visible) >= BEHIND_ROWS)
