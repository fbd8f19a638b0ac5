"""How sure a score, or a difference between two, is. The unit is the document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from redraft.scoring.gleu import Array

RESAMPLES = 1000
Formula = Callable[[Array], Array]  # (rows, statistics) to (rows,)


@dataclass(frozen=True)
class Difference:
    """A system against the first one. Both p-values are two-sided."""

    score: float
    interval: tuple[float, float] | None
    bootstrap_p: float | None
    t_test_p: float | None


def bootstrap(systems: Sequence[Array], formula: Formula, seed: int) -> list[Array]:
    """Each system's scores on the same resamples of its (documents, statistics)."""
    together = np.hstack(systems)
    count = len(together)
    generator = np.random.default_rng(seed)
    totals = [
        np.bincount(generator.integers(count, size=count), minlength=count) @ together
        for _ in range(RESAMPLES)
    ]
    return [formula(part) for part in np.hsplit(np.array(totals), len(systems))]


def interval(samples: Array) -> tuple[float, float]:
    """The middle 95%."""
    ordered = np.sort(samples)
    tail = len(samples) // 40
    return float(ordered[tail]), float(ordered[-1 - tail])


def bootstrap_p(differences: Array) -> float:
    """How often the resampled difference falls on its rarer side of zero, doubled."""
    rarer = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1.0, 2 * (rarer + 1) / (len(differences) + 1))


def t_test_p(differences: Array) -> float:
    """The GEC paper's paired t-test (section 3.4), on the differences between documents' own scores."""
    from scipy.special import stdtr

    spread = differences.std(ddof=1) / np.sqrt(len(differences))
    if not spread:
        return float(not differences.any())
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean() / spread)))
