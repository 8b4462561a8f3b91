"""Keeps the towers that could be standing, and scores each by all that has been seen of the game.

A block that is pushed in can look just like a gap, and a dark one like none. So the runners-up are
kept, and one of them takes over when a later move or the game's count rules out the best.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from rig.picture import Array
from rig.vision.readings import TowerReading
from rig.vision.tower.reader import SURE_SLOTS, SURE_SLOTS_ALONE
from rig.vision.tower.stability import weakest_joint
from rig.watch.events import ExpectedTower, Move
from rig.watch.tower.reading.move_score import (
    FLUSH,
    SlotOdds,
    View,
    act_scores,
    act_signs,
    placing_by_pixels,
)
from rig.watch.tower.reading.play import act_priors, spare_after_turn
from rig.watch.tower.reading.towers import (
    Layers,
    blocks_in,
    height,
    layers_of,
    odds_of_standing,
    slots_of,
)

SURE = SURE_SLOTS  # The lead that the best tower needs: the reader's own calibrated margin.
SURE_UNAIDED = 3.5  # The same with no count to help. A single view needs the reader's wider one.
PLAIN_PULL = 6.5  # The lead of a pull that no poke can imitate: one that opens a storey's side.
CERTAIN = 10.0  # Limit on the odds of a slot: about what the reader gives a well-lit one.
# In log odds. They are estimates from how the games are played and the reader errs, not fitted.
FURTHER = -4.0  # Hands that have moved one block have moved another. Its neighbours swing with it.
NO_HANDS = -2.5  # A block moves, though no hand was seen at the tower.
BEHIND = -3.0  # New pixels in an empty slot are of something behind it, and not of a block.
MISCOUNTED = 7.0  # Against a tower that has come to have other blocks than the game says.
FAINT = 0.01  # The least lead that still says which tower is best.
CLEARING = 0.5  # Views of one slot err alike, so its evidence is the mean of the first and newest.

MOST_WEIGHED = 6  # Every combination of this many doubtful slots is scored.
CHOICES = np.array(list(product((0, 1), repeat=MOST_WEIGHED)))
KEPT = 80  # Towers.
MOST_OFFERED = 4


@dataclass(frozen=True, eq=False)
class Belief:
    towers: Array  # The best first.
    scores: Array  # Their log odds against the best.
    spare: Array  # How many more blocks each had than the game, when that last knew them.
    last_seen: SlotOdds
    moves: tuple[Move, ...] | None = None  # What led to the best, or None if that is not known.
    # Whether the game's count will soon tell a pull from a poke, so only a plain one is sure.
    patient: bool = False
    lead: float = SURE  # What the best tower needs to be sure.

    @staticmethod
    def of(odds: SlotOdds) -> "Belief":
        """Return the belief that the reader's odds give, with no history."""
        seen = odds.filled
        order = np.argsort(np.abs(seen), axis=None)
        flips = np.zeros((len(CHOICES) + KEPT, seen.size), bool)
        flips[: len(CHOICES), order[:MOST_WEIGHED]] = CHOICES
        flips[len(CHOICES) + np.arange(KEPT), order[:KEPT]] = True
        towers = (seen > 0) ^ flips.reshape(-1, *seen.shape)
        scores = odds_of_standing(towers) - flips @ np.abs(seen).ravel()
        return Belief(towers, scores, np.zeros(len(towers), int), odds)._ranked()

    @staticmethod
    def told(layers: Layers, before: "Belief | None") -> "Belief":
        """Return a person's word. A slot may go on reading as wrongly as it did `before`."""
        towers, scores = slots_of(layers)[None], np.zeros(1)
        if before is None:
            plain = SlotOdds(np.where(towers[0], CERTAIN, -CERTAIN), FLUSH * towers[0])
            return Belief(towers, scores, np.zeros(1, int), plain)
        nearest = blocks_in(before.towers != towers).argmin(0, keepdims=True)
        return Belief(towers, scores, before.spare[nearest], before.last_seen)

    @cached_property
    def layers(self) -> Layers:
        return layers_of(self.towers[0])

    @cached_property
    def rivals(self) -> Array:
        """The numbers of the other towers that are too likely to be passed over."""
        close = self._are_close(self.towers, self.scores, self.spare)
        return np.flatnonzero(close | (self.scores > -self.lead))[1:]

    @property
    def sure(self) -> bool:
        return not len(self.rivals) and _stands(self.layers)

    @property
    def storeys_sure(self) -> bool:
        return bool((height(self.towers[self.rivals]) == len(self.layers)).all())

    @property
    def likely(self) -> tuple[Layers, ...]:
        """The best layers and their rivals, with the best of each size before the others."""
        towers = self.towers[[0, *self.rivals]]
        sizes = list(zip(blocks_in(towers), height(towers), strict=True))
        order = sorted(range(len(towers)), key=lambda n: sizes[n] in sizes[:n])
        best, *others = (layers_of(towers[n]) for n in order)
        return (best, *filter(_stands, others))[:MOST_OFFERED]

    def carried_on(self) -> "Belief":
        """Return the belief to go on from. What is sure is not put in doubt again by mere noise."""
        scores = np.append(0, self.scores[1:].clip(max=-2 * SURE))
        return replace(self, scores=scores, lead=SURE) if self.sure else self

    def unaided(self) -> "Belief":
        """Return the belief when only the reader vouches for it: no surer than one picture."""
        return replace(self, lead=SURE_SLOTS_ALONE)

    def given(self, blocks: int, against: float = MISCOUNTED) -> "Belief":
        """Return the belief once the game knows how many blocks there should be."""
        spare = blocks_in(self.towers) - blocks
        scores = self.scores - against * ((spare != 0) & (spare != self.spare))
        return replace(self, scores=scores, spare=spare, lead=SURE)._ranked()

    def as_built(self, blocks: int) -> "Belief":
        """The same for a new tower, which players may well have built with other blocks.

        The count settles slots that are doubtful, and at most casts doubt on one that is not.
        """
        behind = -self.scores[blocks_in(self.towers) == blocks].max(initial=-np.inf)
        against = MISCOUNTED if behind < SURE else behind - FAINT if behind < 2 * SURE else 0
        return self.given(blocks, against)

    def after(self, view: View, expected: ExpectedTower | None) -> "Belief":
        """Return the belief after a view, by trying each likely set of moves on each tower."""
        weighed, scores = self._explanations(view, expected)
        pulls = self.towers.reshape(len(scores), -1)[:, weighed] @ CHOICES.T
        placed, spare = CHOICES.sum(1) - pulls, self.spare[:, None] + np.zeros_like(pulls)
        if expected and expected.whole:
            blocks, was = blocks_in(self.towers)[:, None] + placed - pulls, spare
            spare = spare_after_turn(expected.whole, was, blocks, pulls, placed)
            scores -= MISCOUNTED * (np.abs(spare) > np.abs(was))
        tried = np.unravel_index(np.argsort(-scores, axis=None)[: 4 * KEPT], scores.shape)
        before = self.towers[tried[0]]
        moved = np.zeros_like(before)
        moved.reshape(len(moved), -1)[:, weighed] = CHOICES[tried[1]]
        towers = before ^ moved
        scores = scores[tried] + odds_of_standing(towers) - odds_of_standing(before)
        best = int(scores.argmax())
        seen = SlotOdds(*np.where(view.clear | moved[best], view.odds, self.last_seen))
        patient = bool(expected and (expected.whole or expected.counted_later))
        lead = min(self.lead, SURE_UNAIDED)
        belief = Belief(towers, scores, spare[tried], seen, None, patient, lead)._ranked()

        otherwise = blocks_in(moved != moved[best]) * blocks_in(towers != towers[best]) > 0
        if (otherwise & belief._are_close(towers, scores - scores[best], spare[tried])).any():
            return belief
        # A runner-up may take over by undoing a move that was never told. That is no news.
        as_told = (self.towers[[0, *self.rivals]] == towers[best]).all(0)
        slots = np.argwhere(moved[best] & ~as_told).tolist()
        moves = (Move(storey, slot, bool(towers[best, storey, slot])) for storey, slot in slots)
        return replace(belief, moves=tuple(moves))

    def _explanations(self, view: View, expected: ExpectedTower | None) -> tuple[Array, Array]:
        """Return the slots that may have moved, and a score for each tower and choice of them."""
        towers = self.towers
        signs = act_signs(self.last_seen, view, len(self.layers))
        acts = act_scores(signs, view.far, len(self.layers))
        priors = act_priors(towers, self.spare, expected) + (0 if view.handled else NO_HANDS)
        pull, placing, poke = acts[:, None] + priors + FURTHER
        # Pixels also change at a block that is poked, and in a gap with something behind it.
        stir = np.where(towers, poke, poke - acts[-1] + placing_by_pixels(signs) + BEHIND)
        stayed = np.logaddexp(0, stir)
        gains = (np.where(towers, pull, placing) - stayed).reshape(len(towers), -1)
        weighed = np.argsort(-(gains + self.scores[:, None]).max(0))[:MOST_WEIGHED]
        cleared = CLEARING * view.clear * towers * (view.odds.filled - self.last_seen.filled)
        unmoved = self.scores + (stayed + cleared).sum((1, 2))
        # One of the acts is the first, and so not a further one.
        first_stir = (np.logaddexp(0, stir - FURTHER) - stayed).max((1, 2))
        first = np.where(CHOICES.any(1), -FURTHER, first_stir[:, None])
        return weighed, unmoved[:, None] + first + gains[:, weighed] @ CHOICES.T

    def _are_close(self, towers: Array, scores: Array, spare: Array) -> Array:
        """Return which of some towers the best does not lead by enough."""
        below_top = np.s_[: len(self.layers) - 1]
        poked = blocks_in(towers[:, below_top]) > blocks_in(self.towers[0, below_top])
        awaited = self.patient & poked & (spare == self.spare[0])
        return np.asarray(scores > -np.where(awaited, PLAIN_PULL, SURE))

    def _ranked(self) -> "Belief":
        """Return the best of the towers, in order, and each by its best explanation."""
        order = np.argsort(-self.scores, kind="stable")
        firsts = {self.towers[n].tobytes(): n for n in order[::-1]}
        kept = order[np.isin(order, list(firsts.values()))][:KEPT]
        scores = self.scores[kept] - self.scores[kept[0]]
        return replace(self, towers=self.towers[kept], scores=scores, spare=self.spare[kept])


def slot_odds(reading: TowerReading) -> SlotOdds:
    """Return the odds of a reading that has slots, kept within what can be believed."""
    assert reading.odds is not None
    assert reading.pushed is not None
    return SlotOdds(reading.odds.clip(-CERTAIN, CERTAIN), reading.pushed)


def _stands(layers: Layers) -> bool:
    return bool(layers) and "000" not in layers and weakest_joint(layers)[0] >= 0
