"""Which examples make up each batch of an epoch."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


def arrange(
    lengths: NDArray[np.int32],
    groups: Sequence[tuple[int, float]],
    tokens: int,
    rows: int | None,
    random: np.random.Generator,
) -> list[Indices]:
    """One epoch, as batches of like length in random order.

    The examples stand in `groups` of a size and a weight: how often each comes, the fraction by lot. A batch
    has `rows` examples if that is given, or else as many as fit `tokens` when padded to the longest.
    """
    drawn, first = [], 0
    for size, weight in groups:
        whole, rest = divmod(max(round(size * weight), min(size, 1)), max(size, 1))
        drawn += [first + np.tile(np.arange(size), whole), first + random.choice(size, rest, replace=False)]
        first += size
    shuffled = random.permutation(np.concatenate(drawn))
    ordered = shuffled[np.argsort(-lengths[shuffled], kind="stable")]
    batches, start = [], 0
    while start < len(ordered):
        batches.append(ordered[start : start + (rows or max(1, tokens // int(lengths[ordered[start]])))])
        start += len(batches[-1])
    return [batches[i] for i in random.permutation(len(batches))]
