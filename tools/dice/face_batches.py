"""Batches and losses for the face reader."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from rig.picture import Array
from rig.vision.dice.faces import CROP, MARKED, NOT_D6, SPAN
from tools.dice import scenes
from tools.dice.camera_faults import capture, recolouring
from tools.dice.decoys import Decoy, Decoys
from tools.dice.networks import FaceReader
from tools.dice.pool import Pool, aim, any_pose
from tools.dice.scenes import CLEAR, OTHER, PIPPED, UNSEEN
from tools.dice.surfaces import log_uniform

DRAWN = 64  # side of a crop before camera effects, pixels
GROUPS = 16  # per delivery
GROUP = 4  # crops that share one set of camera effects
NO_DIE_SHARE = 0.3  # share of crops that are decoys
FAINTEST_PIPS = 9  # least pip contrast that counts as legible, grey levels
LIKELIHOOD_FLOOR = 0.06  # added to a die's likelihood, which caps the loss for an unreadable one

PIP_MAP = CROP // 2
PIP_CELLS = ((np.arange(PIP_MAP) + 0.5) / PIP_MAP - 0.5) * SPAN
PIP_SIGMA = 0.06  # die widths

TARGET = np.dtype(
    [
        ("value", "i8"),
        ("legible", "f4"),
        ("unsound", "f4"),
        ("place", "f4", 3),
        ("lean", "f4", 2),
        ("colour", "f4", 3),
        ("pips", "f4", (PIP_MAP, PIP_MAP)),
    ]
)
FIELDS = TARGET.names or ()


def face_deliveries(pool: Pool, rng: Generator) -> Iterator[list[Array]]:
    """Yield crops, whether their pips are visible, and each field of `TARGET`."""
    decoys = Decoys(pool)
    while True:
        decoys.grow()
        crops, targets, shown = _batch(pool, decoys, rng)
        if shown:
            decoys.keep_hard([*shown.values()], crops[[*shown]])
        yield [crops, _pips_visible(crops, targets), *(targets[name].copy() for name in FIELDS)]


def _batch(pool: Pool, decoys: Decoys, rng: Generator) -> tuple[Array, Array, dict[int, Decoy]]:
    crops, targets, shown = [], np.zeros(GROUPS * GROUP, TARGET), {}
    for first in range(0, len(targets), GROUP):
        views, group = [], slice(first, first + GROUP)
        for index in range(first, first + GROUP):
            if rng.random() < NO_DIE_SHARE:
                shown[index] = decoys.draw(rng)
                views.append(decoys.view(rng, shown[index], DRAWN))
            else:
                views.append(_top_face(pool, rng, targets[index]))
        colours = recolouring(rng)
        targets["colour"][group] = (targets["colour"][group] @ colours.T).clip(0, 1)
        side = min(int(log_uniform(rng, 33, 100)), DRAWN)
        strip = capture(rng, cv2.transform(np.vstack(views), colours), side / DRAWN, softest=1.15)
        crops.append(cv2.resize(strip, (CROP, CROP * GROUP)).reshape(GROUP, CROP, CROP, 3))
    return np.concatenate(crops), targets, shown


def _pips_visible(crops: Array, targets: Array) -> Array:
    """Return False where glare, dark or blur hid the pips, as a loss there teaches guessing."""
    strip = cv2.resize(np.vstack(list(crops)), None, fx=0.5, fy=0.5).astype(np.float32)
    relief = (strip - cv2.blur(strip, (5, 5))).reshape(len(crops), -1, 3)
    weights = targets["pips"].reshape(len(crops), 1, -1) ** 2
    contrast = np.abs(weights @ relief).max((1, 2)) / (weights.sum((1, 2)) + 1e-6)
    return np.asarray((contrast > FAINTEST_PIPS) | ~np.isin(targets["value"], range(1, 7)))


def _top_face(pool: Pool, rng: Generator, target: Array) -> Array:
    while True:
        scene = pool.scene(rng)
        die = scene["dice"][rng.integers(scenes.MOST_DICE)]
        if die["value"] and die["hidden"] < UNSEEN:
            break
    error = rng.uniform(0.2, 1.2)
    size, offset = rng.normal(0, 0.15 * error), rng.normal(0, 0.11 * error, 2).clip(-0.3, 0.3)
    linear = any_pose(rng, scene["slant"]) * np.exp(size) / die["width"]
    pips = die["pips"][: die["value"] if die["kind"] == PIPPED else 0]
    x, y = ((pips - die["centre"]) @ linear.T + offset).T[..., None]
    across, down = (np.exp(-((PIP_CELLS - at) ** 2) / (2 * PIP_SIGMA**2)) for at in (x, y))
    target["value"] = {PIPPED: die["value"], OTHER: NOT_D6}.get(die["kind"], MARKED)
    target["legible"] = die["hidden"] < CLEAR
    target["unsound"] = die["hidden"] > CLEAR or die["cocked"] > 1
    target["place"], target["lean"] = (*offset, size), linear @ die["lean"]
    target["colour"], target["pips"] = die["colour"] / 255, (down.T @ across).clip(0, 1)
    middle = die["centre"] - np.linalg.solve(linear, offset)
    return pool.view(rng, scene, aim(linear * DRAWN / SPAN, middle, DRAWN), DRAWN)


def face_losses(model: FaceReader, batch: list[Tensor]) -> dict[str, Tensor]:
    crops, visible, *targets = batch
    values, unsound, place, lean, colour, pips = model(crops)
    want = dict(zip(FIELDS, targets, strict=True))
    is_die = (want["value"] > 0).float()
    bce = functional.binary_cross_entropy_with_logits
    # A half-hidden die must be detected, but its value counts for less.
    value_loss = functional.cross_entropy(
        values, want["value"], reduction="none", label_smoothing=0.002
    )
    # Cap the loss on unreadable dice, or the network learns to call any blob a die.
    value_loss = torch.where(
        is_die > 0, -torch.log(torch.exp(-value_loss) + LIKELIHOOD_FLOOR), value_loss
    )
    presence_loss = values.logsumexp(1) - values[:, 1:].logsumexp(1)
    partly = 0.7 * is_die * (1 - want["legible"])
    pip_error = bce(pips, want["pips"], reduction="none") * (pips.sigmoid() - want["pips"]).abs()

    def on_dice(errors: Tensor) -> Tensor:
        return (errors.sum(1) * is_die).mean()

    return {
        "value": 2 * ((value_loss * (1 - partly) + presence_loss * partly) * visible).mean(),
        "unsound": 0.5 * on_dice(bce(unsound, want["unsound"][:, None], reduction="none")),
        "place": on_dice((place - want["place"]).abs()),
        "lean": 0.4 * on_dice((lean - want["lean"]).abs()),
        "colour": 1.2 * on_dice((colour + 0.5 - want["colour"]).abs()),
        "pips": 0.15 * (pip_error.sum((1, 2)) * (1 - partly) * visible).mean(),
    }
