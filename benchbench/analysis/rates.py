"""How often an algorithm hits, and how often it disagrees with itself.

Trials form a grid of orders × seeds, and those in one row or column are not independent.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchbench.graphs.graph import Ints

Z_95 = 1.959963984540054

# Student's 97.5% points, by degrees of freedom. Importing scipy for these would slow every run.
_STUDENT = {math.inf: Z_95, 30: 2.042, 10: 2.228, 6: 2.447, 4: 2.776, 3: 3.182, 2: 4.303, 1: 12.706}


class Instability(NamedTuple):
    """Shares of pairs of successful trials that differ; NaN where there is no such pair."""

    overall: float
    seed: float
    order: float


def wilson(rate: float, count: float) -> tuple[float, float]:
    """Wilson's 95% interval for a rate seen in `count` independent trials.

    >>> [round(end, 4) for end in wilson(0.3, 100)]
    [0.2189, 0.3958]
    """
    pull = Z_95**2 / count
    centre = (rate + pull / 2) / (1 + pull)
    half = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return (0.0 if rate == 0 else centre - half), (1.0 if rate == 1 else centre + half)


def effective_trials(hits: NDArray[np.bool_], ran: NDArray[np.bool_]) -> float:
    """How many independent trials would pin the hit rate down as well as this grid does."""
    count = int(ran.sum())
    sizes = [int(ran.any(axis=axis).sum()) for axis in (0, 1)]
    if min(sizes) == 1:
        return count
    rate = hits.sum() / count
    residuals = np.where(ran, hits - rate, 0.0)
    clustered = [float(np.square(residuals.sum(axis=axis)).sum()) for axis in (0, 1)]
    if max(clustered) < 1e-9:
        return min(sizes)
    by_seed, by_order = (
        variance * _allowance(size) for variance, size in zip(clustered, sizes, strict=True)
    )
    independent = count * rate * (1 - rate)
    # The two-way estimate can fall below a one-way estimate, and even below zero.
    variance = max(by_seed + by_order - independent, by_seed, by_order)
    return float(np.clip(count * independent / variance, min(sizes), count))


def _allowance(clusters: int) -> float:
    """Widen a variance that few clusters estimate, as Student's t widens the normal."""
    point = np.interp(1 / (clusters - 1), [1 / df for df in _STUDENT], list(_STUDENT.values()))
    return float(clusters / (clusters - 1) * (point / Z_95) ** 2)


def instability(partition: Ints) -> Instability:
    """Compare pairs of trials in an orders × seeds grid of partitions, -1 where one failed."""
    orders, seeds = np.nonzero(partition >= 0)
    found = partition[orders, seeds].astype(np.int64)
    stride = int(found.max(initial=0)) + 1
    # Each of these holds the number of pairs, and the number of those that agree.
    every, one_order, one_seed = (
        np.array([_equal_pairs(shared), _equal_pairs(shared * stride + found)])
        for shared in (np.zeros_like(found), orders, seeds)
    )
    only_one_varies = every[0] in (one_order[0], one_seed[0])
    apart = every if only_one_varies else every - one_order - one_seed
    return Instability(*map(_differing, (apart, one_order, one_seed)))


def _equal_pairs(keys: Ints) -> int:
    counts = np.unique(keys, return_counts=True)[1]
    return int((counts * (counts - 1) // 2).sum())


def _differing(tally: Ints) -> float:
    pairs, agreeing = tally.tolist()
    return (pairs - agreeing) / pairs if pairs else math.nan


def restarts_for_99(rate: float) -> int:
    """Independent runs needed to hit at least once with probability 0.99, for a positive rate.

    >>> restarts_for_99(0.25), restarts_for_99(0.9), restarts_for_99(1)
    (17, 2, 1)
    """
    return 1 if rate == 1 else math.ceil(math.log(0.01) / math.log1p(-rate) - 1e-9)
