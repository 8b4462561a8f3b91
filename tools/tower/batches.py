"""Training batches for the tower's networks, drawn by a second process while the first trains."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from rig.picture import Array
from tools.tower.backdrops import Backdrops
from tools.tower.crops import strip_sample, view_sample
from tools.tower.examples import Example

STRIPS = 22  # per batch for the reader
VIEWS = 32  # per batch for the finder
# Pixels; they vary so that the reader cannot rely on the distance to a crop's edge.
STRIP_HEIGHTS = (112, 112, 128, 160)


def strip_batch(rng: Generator, pool: list[Example], backdrops: Backdrops) -> list[Array]:
    sample = partial(strip_sample, rng, backdrops=backdrops, height=int(rng.choice(STRIP_HEIGHTS)))
    # Prefer tall towers, which have more storeys to learn from.
    return _batch(rng, pool, STRIPS, sample, lambda n: (n + 14) / 32)


def view_batch(rng: Generator, pool: list[Example], backdrops: Backdrops) -> list[Array]:
    sample = partial(view_sample, rng, backdrops=backdrops)
    # Oversample heaps: they are rare in the pool, and matter to the finder as much as towers.
    return _batch(rng, pool, VIEWS, sample, lambda n: 1 if n < 4 else 0.4)


def _batch(
    rng: Generator,
    pool: list[Example],
    size: int,
    sample: Callable[[Example], tuple[Array, ...]],
    keep_chance: Callable[[int], float],
) -> list[Array]:
    """Draw a batch. `keep_chance` gives the chance of keeping an example from its storeys."""
    samples: list[tuple[Array, ...]] = []
    while len(samples) < size:
        example = pool[rng.integers(len(pool))]
        if rng.random() < keep_chance(len(example.anchors)):
            samples.append(sample(example))
    return [np.stack(arrays) for arrays in zip(*samples, strict=True)]


@dataclass(frozen=True)
class _SeededBatches(Dataset[list[Array]]):
    draw: Callable[[Generator], list[Array]]
    seed: int

    def __getitem__(self, step: int) -> list[Array]:
        return self.draw(np.random.default_rng([self.seed, 1, step]))


def drawn_ahead(draw: Callable[[Generator], list[Array]], seed: int) -> Iterator[list[Tensor]]:
    """Return endless batches, each of which depends only on the seed and its number."""
    batches = _SeededBatches(draw, seed)
    # A forked worker shares the pool's memory.
    loader = DataLoader(
        batches,
        None,
        sampler=count(),
        num_workers=1,
        prefetch_factor=8,
        multiprocessing_context="fork",
    )
    batches_in_order: Iterator[list[Tensor]] = iter(loader)
    return batches_in_order
