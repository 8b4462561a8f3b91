"""Deliveries of samples for the tower's networks, cut from the latest renders."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from rig.picture import Array
from tools.photographs import Photographs
from tools.tower.backdrops import Backdrops
from tools.tower.crops import strip_sample, view_sample
from tools.tower.examples import Drawn, Example, endless_examples

Draw: TypeAlias = Callable[[Generator, Sequence[Example], Backdrops], list[Array]]

STRIP_HEIGHT = 176  # pixels
DELIVERY = 48  # samples
FIRST_RENDERS = 300  # With fewer, a resumed network begins by learning those few towers.
NEW_RENDERS = 2  # for each delivery
KEPT_RENDERS = 4000  # by each worker, at about 0.4 MB each


def deliveries(draw: Draw, photographs: Photographs, rng: Generator) -> Iterator[list[Array]]:
    backdrops, examples = Backdrops(rng, photographs), endless_examples(rng)
    pool = deque(islice(examples, FIRST_RENDERS), KEPT_RENDERS)
    while True:
        pool.extend(islice(examples, NEW_RENDERS))
        pixels, *targets = draw(rng, pool, backdrops)
        yield [pixels.astype(np.float16), *targets]


def pool_deliveries(
    sample: Callable[[Generator, Drawn, Backdrops], tuple[Array, ...]],
    pool: Sequence[Drawn],
    photographs: Photographs,
    rng: Generator,
) -> Iterator[list[Array]]:
    """Deliver samples from renders that were all made beforehand."""
    backdrops = Backdrops(rng, photographs)
    while True:
        chosen = rng.integers(len(pool), size=DELIVERY)
        pixels, *targets = _stacked([sample(rng, pool[n], backdrops) for n in chosen])
        yield [pixels.astype(np.float16), *(each.astype(np.float32) for each in targets)]


def strips(rng: Generator, pool: Sequence[Example], backdrops: Backdrops) -> list[Array]:
    # Prefer tall towers, which have more storeys to learn from.
    chosen = _chosen(rng, pool, lambda storeys: (storeys + 10) / 28)
    return _stacked([strip_sample(rng, example, backdrops, STRIP_HEIGHT) for example in chosen])


def views(rng: Generator, pool: Sequence[Example], backdrops: Backdrops) -> list[Array]:
    # Oversample heaps: they are rare in the pool, and matter to the finder as much as towers.
    chosen = _chosen(rng, pool, lambda storeys: 1 if storeys < 4 else 0.4)
    return _stacked([view_sample(rng, example, backdrops) for example in chosen])


def _chosen(
    rng: Generator, pool: Sequence[Example], keep_chance: Callable[[int], float]
) -> list[Example]:
    chosen: list[Example] = []
    while len(chosen) < DELIVERY:
        example = pool[int(rng.integers(len(pool)))]
        if rng.random() < keep_chance(len(example.anchors)):
            chosen.append(example)
    return chosen


def _stacked(samples: Sequence[tuple[Array, ...]]) -> list[Array]:
    return [np.stack(arrays) for arrays in zip(*samples, strict=True)]
