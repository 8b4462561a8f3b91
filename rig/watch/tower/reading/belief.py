"""Keeps the evidence for each slot over a game, and explains each new view by what was moved.

A slot's evidence is the log odds that it is filled. Slots in the air above the tower have odds too,
so the height needs no account of its own.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import TypeAlias

import numpy as np

from rig.picture import Array
from rig.vision.tower.reader import SURE_SLOTS
from rig.vision.tower.stability import weakest_joint
from rig.vision.tower.structure import MOST_STOREYS
from rig.watch.events import ExpectedTower, Move
from rig.watch.tower.reading.move_score import move_scores, move_signs

Layers: TypeAlias = tuple[str, ...]

SURE = SURE_SLOTS  # The lead that the best explanation needs: the reader's own calibrated margin.
CERTAIN = 10.0  # Limit on the odds of a slot: about what the reader gives a well-lit one.
# In log odds. They are estimates from how the games are played and the reader errs, not fitted.
PUT_BACK = -7.0  # A gap lower down is filled, and not a slot on top.
NEW_STOREY = -2.5  # A storey is begun. In a real room, clutter behind the top can read as one.
FROM_THE_TOP = -2.0  # A block is taken from the top storey, which no game calls for.
FURTHER = -4.0  # Hands that have moved one block have moved another. Its neighbours swing with it.
NOT_DUE = -3.0  # A pull is made when the game calls for a placing, or the other way round.
NO_HANDS = -2.5  # A block moves, though no hand was seen at the tower.
EARLIER = -4.0  # Of two blocks that seem to have gone in one turn, the first was pulled.
MISCOUNTED = 2 * SURE  # Against a tower that has other blocks than the game says.
SECOND_THOUGHTS = 3.0  # Taken off the lead by which a move was judged, when the count disagrees.
GAP = 2.5  # A pull's slot reads as empty at least this surely. Many a poke reads a little less so.
LASTING = 3.0  # A doubtful move is settled once its slot keeps reading as surely as this.
FLOATING = -20.0  # A storey rests on nothing.
FAINT = 0.01  # The least odds that still say which way a slot leans.
MOST_WEIGHED = 6  # Every combination of this many doubtful moves is scored.


def usual_after(usual: Array, seen: Array, moved: Array) -> Array:
    """Return what the reader usually says of each slot. It follows the light as that changes."""
    return np.asarray(np.where(moved, seen, (usual + seen) / 2))


@dataclass(frozen=True, eq=False)
class Belief:
    odds: Array  # Storeys x 3, bottom first.
    weight: Array  # How much has been seen of each slot since it last changed.
    usual: Array  # What the reader has said of each slot since then.
    # For each slot, the narrowest lead by which it was judged to have moved, or not to have, since
    # the number of blocks was last known.
    closest: Array
    moves: tuple[Move, ...] | None = None  # What led here, or None if that is not known.
    disputed: Array | bool = False  # The slots on which the game's count casts doubt.
    pulls: Array | float = -np.inf  # The log odds that each slot was pulled in this turn.

    @staticmethod
    def of(seen: Array, views: int = 1) -> "Belief":
        """Return the belief that the mean of some views gives, with no history."""
        return Belief(seen, views * (np.abs(seen) + 1), seen, np.full(seen.shape, np.inf))

    @staticmethod
    def told(layers: Layers, usual: Array | None = None) -> "Belief":
        """Return a person's word. With `usual`, a slot may go on reading as wrongly as it did."""
        marks = np.array([list(layer) for layer in (*layers, *["000"] * MOST_STOREYS)])
        belief = Belief.of(np.where(marks[:MOST_STOREYS] == "1", CERTAIN, -CERTAIN))
        return belief if usual is None else replace(belief, usual=usual)

    @cached_property
    def layers(self) -> Layers:
        return _layers(self.odds > 0)

    @property
    def margins(self) -> Array:
        return np.where(self.disputed, 0, np.abs(self.odds))

    @property
    def sure(self) -> bool:
        return bool(self.margins.min() >= SURE) and _stands(self.layers)

    @property
    def storeys_sure(self) -> bool:
        return bool(np.abs(self.odds.max(1)).min() >= SURE)

    @property
    def likely(self) -> tuple[Layers, ...]:
        """The best layers, then those that differ from them in the two most doubtful slots."""
        towers = [self.layers]
        slots = [n for n in np.argsort(self.margins, None)[:2] if self.margins.flat[n] < SURE]
        swapped = [slots] if len(set(self.odds.flat[slots] > 0)) > 1 else []
        for flipped in (*slots, *swapped):
            filled = self.odds > 0
            filled.flat[flipped] ^= True
            if _stands(_layers(filled)):
                towers.append(_layers(filled))
        return tuple(towers)

    def given(self, blocks: int) -> "Belief":
        """Return the belief once it is known how many blocks there should be.

        The likeliest tower is then the slots with the best odds. The count settles those that are
        doubtful, and at most casts doubt on one that is not, since players miscount too.
        """
        filled = self.odds > 0
        judged = np.maximum(self.closest - SECOND_THOUGHTS, FAINT * self.closest)
        strength = np.minimum(np.abs(self.odds), judged)
        odds = np.where(filled, strength, -strength)
        ranked = np.sort(odds, axis=None)[::-1]
        if not 0 < blocks < len(ranked):
            return self
        last_in, first_out = ranked[blocks - 1 : blocks + 1]
        chosen = odds >= last_in
        overruled = chosen != filled
        if (cost := strength[overruled].sum()) >= SURE:
            return replace(self, disputed=overruled & (cost < MISCOUNTED))
        leads = np.where(chosen, odds - first_out, last_in - odds)
        leads = np.minimum(leads, np.where(overruled, MISCOUNTED - cost, strength + MISCOUNTED))
        # Nothing is kept of a slot that is still in doubt, or each telling would add to its odds.
        settled = (leads >= SURE) & (overruled | (np.abs(self.odds) < SURE))
        counted = np.where(settled, np.where(chosen, leads, -leads), self.odds)
        if not _stands(_layers(counted > 0)):
            return self
        closest = np.where(leads >= SURE, np.inf, self.closest)
        return replace(self, odds=counted, closest=closest, disputed=overruled & ~settled)

    def after(
        self,
        view: "Belief",
        changed: Array,
        far: Array,
        expected: ExpectedTower | None,
        handled: bool,
    ) -> "Belief":
        """Return the belief after a view, given how much each slot's pixels have `changed`.

        An explanation is a set of moves: none, a pull, a placing, both, and so on.
        """
        seen, weight, was_filled = view.odds, self.weight + view.weight, self.odds > 0
        signs = move_signs(was_filled, self.usual, seen, changed, far)
        prior = 0 if handled else NO_HANDS
        alone, gains = (self._gains(signs, prior + more, expected) for more in (0, FURTHER))
        odds = self._unmoved_odds(view, pulls_due=expected is None or expected.pulls)
        doubtful = np.argsort(-gains.clip(max=0) + gains.clip(0) / 2, axis=None)[:MOST_WEIGHED]
        choices = np.array(list(product((False, True), repeat=MOST_WEIGHED)))
        moved = np.tile((gains > 0).ravel(), (len(choices), 1))
        moved[:, doubtful] = choices
        moved = moved.reshape(-1, *gains.shape)

        filled = np.where(moved, ~was_filled, odds > 0)
        occupied = filled.max(2)
        scores = (gains * moved).sum((1, 2))
        scores += ((alone - gains) * moved).max((1, 2))  # One of the moves is the first.
        scores += FLOATING * (occupied[:, 1:] > occupied[:, :-1]).sum(1)
        best = int(scores.argmax())
        # Each slot's lead: by how much the best beats every explanation that disagrees about it.
        leads = scores[best] - np.where(moved != moved[best], scores[:, None, None], -np.inf).max(0)
        # A move is sure only if the reading alone would be, whatever the pixels did.
        # For a placing that the game is waiting for, it need only lean that way.
        awaited = self.on_top & (seen > 0) & bool(expected and expected.placings)
        placed = np.where(awaited, seen.clip(SURE), seen)
        shown = np.where(
            moved[best], np.where(was_filled, -seen * SURE / GAP, placed), np.abs(odds)
        )
        leads = np.where(moved[best], np.minimum(leads, shown), leads)
        strength = np.minimum(shown, leads).clip(FAINT)
        renewed = moved[best] | (leads < SURE)
        # A gap that was only suspected, and is now seen to be filled, has merely cleared up.
        cleared = self._in_doubt & ~was_filled & ~self.on_top
        moves = tuple(
            Move(storey, slot, placed=bool(filled[best, storey, slot]))
            for storey, slot in np.argwhere(moved[best] & ~cleared).tolist()
        )
        return Belief(
            np.where(renewed, np.where(filled[best], strength, -strength), odds),
            np.where(moved[best], view.weight, np.where(renewed, weight.clip(0, CERTAIN), weight)),
            usual_after(self.usual, seen, moved[best]),
            np.minimum(self.closest, leads),
            moves if leads.min() >= SURE else None,
            pulls=self._pulls_after(seen, alone),
        )

    @property
    def _in_doubt(self) -> Array:
        """The slots that may or may not have moved."""
        return (np.abs(self.odds) < SURE) & (self.closest < SURE)

    @property
    def on_top(self) -> Array:
        return np.arange(MOST_STOREYS)[:, None] >= len(self.layers) - 1

    def _pulls_after(self, seen: Array, gains: Array) -> Array:
        """A slot that reads as filled is no suspect, though it may yet be the likeliest."""
        now = np.where(self.odds > 0, np.minimum(gains, -seen), -np.inf)
        earlier = np.asarray(self.pulls) > -SURE
        overtaken = earlier & ((now > -SURE) & ~earlier).any()
        before = np.where(overtaken, np.maximum(self.pulls + EARLIER, FAINT - SURE), self.pulls)
        pulls = np.maximum(before, now)
        return np.where(seen >= SURE, np.minimum(pulls, -SURE), pulls)

    def _unmoved_odds(self, view: "Belief", pulls_due: bool) -> Array:
        """Return each slot's odds after a view, supposing that it has not changed.

        Views of one slot err alike, so they are averaged and not added. Clear ones count most. A
        slot that is sure stays so unless it clearly reads worse than it always has.
        """
        side = np.sign(self.odds)
        mean = (self.odds * self.weight + view.odds * view.weight) / (self.weight + view.weight)
        as_ever = side * view.odds > np.minimum(side * self.usual, 0) - 2 * SURE
        keeps = (np.abs(self.odds) >= SURE) & as_ever
        # A block that is pushed in reads like a faint gap for as long as it is looked at.
        poked = (view.odds < 0) & ~self.on_top & (not pulls_due)
        lasting = np.where(poked, 0, view.odds * SURE / LASTING)
        mean = np.where(self._in_doubt, (self.odds + lasting) / 2, mean)
        return np.asarray(np.where(keeps, side * np.maximum(side * mean, SURE), mean))

    def _gains(self, signs: Array, prior: float, expected: ExpectedTower | None) -> Array:
        """Return the log odds that each slot has changed, taken by itself."""
        filled = self.odds > 0
        scores = move_scores(filled, signs, prior)
        scores += PUT_BACK * ~(filled | self.on_top) + FROM_THE_TOP * (filled & self.on_top)
        scores[len(self.layers) :] += NEW_STOREY
        if expected:
            # The game may be ahead, because the GM has tapped in moves that the camera missed.
            ahead = expected.blocks - int(filled.sum())
            due = np.where(filled, expected.pulls or ahead < 0, expected.placings or ahead > 0)
            scores += NOT_DUE * ~due
        return scores


def _layers(filled: Array) -> Layers:
    storeys = int(np.flatnonzero(filled.any(1)).max(initial=-1)) + 1
    return tuple("".join(str(int(mark)) for mark in storey) for storey in filled[:storeys])


def _stands(layers: Layers) -> bool:
    return bool(layers) and "000" not in layers and weakest_joint(layers)[0] >= 0
