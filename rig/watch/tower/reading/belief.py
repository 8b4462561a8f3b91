"""Keeps the evidence for each slot over a game, and explains each new view by what was moved.

A slot's evidence is the log odds that it is filled. Slots in the air above the tower have odds too,
so the height needs no account of its own.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TypeAlias

import numpy as np

from rig.picture import Array
from rig.vision.tower.reader import SURE_SLOTS
from rig.vision.tower.stability import weakest_joint
from rig.vision.tower.structure import MOST_STOREYS
from rig.watch.events import Move

Layers: TypeAlias = tuple[str, ...]

SURE = SURE_SLOTS  # The lead that the best explanation needs: the reader's own calibrated margin.
CERTAIN = 10.0  # Limit on the odds of a slot: about what the reader gives a well-lit one.
USUAL_SWING = 1.5  # How far the reader errs on a block that it saw clearly before.
# Priors, in log odds. They are estimates from how the game is played, and are not fitted.
PULLED = -3.0  # A given block is pulled: one of about twenty.
PLACED = -1.5  # A given slot on top is filled: one of four or five.
PUT_BACK = -5.0  # A gap lower down is filled.
UNSEEN = -2.5  # A block moves, and the pixels at its end stay as they were.
FIRST_MOVE = 2.5  # Hands that change the look of a few slots have usually moved one block,
EACH_MOVE = -1.0  # and seldom several.
FLOATING = -20.0  # A storey rests on nothing.
MOST_WEIGHED = 6  # Every combination of this many doubtful moves is scored.
MOST_LIKELY = 3  # Answers to offer.


@dataclass(frozen=True, eq=False)
class Belief:
    odds: Array  # Storeys x 3, bottom first.
    weight: Array  # How much has been seen of each slot since it last changed.
    moves: tuple[Move, ...] | None = None  # What led here, or None if that is not known.

    @staticmethod
    def of(seen: Array, views: int = 1) -> "Belief":
        """Return the belief that the mean of some views gives, with no history."""
        return Belief(seen, views * (np.abs(seen) + 1))

    @staticmethod
    def told(layers: Layers) -> "Belief":
        marks = np.array([list(layer) for layer in (*layers, *["000"] * MOST_STOREYS)])
        return Belief.of(np.where(marks[:MOST_STOREYS] == "1", CERTAIN, -CERTAIN))

    @cached_property
    def layers(self) -> Layers:
        return _layers(self.odds > 0)

    @property
    def sure(self) -> bool:
        return bool(np.abs(self.odds).min() >= SURE) and _stands(self.layers)

    @property
    def storeys_sure(self) -> bool:
        return bool(np.abs(self.odds.max(1)).min() >= SURE)

    @property
    def likely(self) -> tuple[Layers, ...]:
        """The best layers, then those that differ from them in one doubtful slot."""
        towers = [self.layers]
        for slot in np.argsort(np.abs(self.odds), axis=None)[: MOST_LIKELY - 1]:
            filled = self.odds > 0
            filled.flat[slot] ^= True
            if abs(self.odds.flat[slot]) < SURE and _stands(_layers(filled)):
                towers.append(_layers(filled))
        return tuple(towers)

    def after(self, view: "Belief", changed: Array) -> "Belief":
        """Return the belief after a view, given how surely each slot's pixels have `changed`.

        An explanation is a set of moves: none, a pull, a placing, both, and so on.
        """
        seen, weight = view.odds, self.weight + view.weight
        gains = self._gains(seen, changed)
        # Views of one slot err alike, so they are averaged and not added. Clear ones count most.
        odds = (self.odds * self.weight + seen * view.weight) / weight
        doubtful = np.argsort(np.abs(gains + EACH_MOVE), axis=None)[:MOST_WEIGHED]
        choices = np.array(list(product((False, True), repeat=MOST_WEIGHED)))
        moved = np.tile((gains + EACH_MOVE > 0).ravel(), (len(choices), 1))
        moved[:, doubtful] = choices
        moved = moved.reshape(-1, *gains.shape)

        filled = np.where(moved, self.odds <= 0, odds > 0)
        occupied = filled.max(2)
        scores = ((gains + EACH_MOVE) * moved).sum((1, 2))
        scores += FIRST_MOVE * (moved * changed).max((1, 2))
        scores += FLOATING * (occupied[:, 1:] > occupied[:, :-1]).sum(1)
        best = int(scores.argmax())
        # Each slot's lead: by how much the best beats every explanation that disagrees about it.
        leads = scores[best] - np.where(moved != moved[best], scores[:, None, None], -np.inf).max(0)
        strength = np.minimum(np.abs(np.where(moved[best], seen, odds)), leads)
        renewed = moved[best] | (leads < SURE)
        moves = tuple(
            Move(storey, slot, placed=bool(filled[best, storey, slot]))
            for storey, slot in np.argwhere(moved[best]).tolist()
        )
        return Belief(
            np.where(renewed, np.where(filled[best], strength, -strength), odds),
            np.where(moved[best], view.weight, np.where(renewed, weight.clip(0, CERTAIN), weight)),
            moves if leads.min() >= SURE else None,
        )

    def _gains(self, seen: Array, changed: Array) -> Array:
        """Return the log odds that each slot has changed, taken by itself."""
        against = np.where(self.odds > 0, -seen, seen)
        # Where the pixels changed too, a reading past its usual swing counts double.
        against += changed * np.maximum(against - USUAL_SWING, 0)
        # Otherwise either the reading is wrong, or the belief was.
        evidence = -np.logaddexp(-against, -np.abs(self.odds))
        on_top = np.arange(MOST_STOREYS)[:, None] >= len(self.layers) - 1
        prior = np.where(self.odds > 0, PULLED, np.where(on_top, PLACED, PUT_BACK))
        return np.asarray(evidence + prior + UNSEEN * (1 - changed))


def _layers(filled: Array) -> Layers:
    storeys = int(np.flatnonzero(filled.any(1)).max(initial=-1)) + 1
    return tuple("".join(str(int(mark)) for mark in storey) for storey in filled[:storeys])


def _stands(layers: Layers) -> bool:
    return bool(layers) and "000" not in layers and weakest_joint(layers)[0] >= 0
