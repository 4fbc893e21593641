"""How often an algorithm hits, and how often it disagrees with itself.

Trials form a grid of orders × seeds, and those in one row or column are not independent.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, chdtrc, ndtri, stdtrit

from benchbench.graphs.graph import Ints

_TAIL = 0.025
_PLAIN_EFFECT = 0.001
"""The p-value at which a few seeds or orders are shown to differ from each other."""
_TRIALS_A_SEED = 10


class Instability(NamedTuple):
    """Shares of pairs of successful trials that differ; NaN where there is no such pair."""

    overall: float
    seed: float
    order: float


def interval(rate: float, count: float) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval for a rate seen in `count` independent trials.

    >>> [round(end, 4) for end in interval(0.3, 100)]
    [0.2124, 0.3998]
    """
    hits, misses = rate * count, (1 - rate) * count
    low = betaincinv(hits, misses + 1, _TAIL) if hits else 0
    high = betaincinv(hits + 1, misses, 1 - _TAIL) if misses else 1
    # A fraction of a hit gives next to 0. Markov's inequality holds however the trials are related.
    return float(max(low, _TAIL * rate)), float(min(high, 1 - _TAIL * (1 - rate)))


def effective_trials(
    hits: NDArray[np.bool_], ran: NDArray[np.bool_], seeded: bool, partition: Ints | None = None
) -> float:
    """How many independent trials would pin the hit rate down as well as this grid does."""
    seen = _as_seen(hits, ran, seeded, partition)
    # While hits or misses are rare, nothing could show that some seeds are better than others.
    rarer = min(hits.sum(), ran.sum() - hits.sum())
    return min(seen, float(_TRIALS_A_SEED * ran.any(axis=0).sum() + rarer)) if seeded else seen


def _as_seen(
    hits: NDArray[np.bool_], ran: NDArray[np.bool_], seeded: bool, partition: Ints | None
) -> float:
    """It is no fewer than one row or column alone would give, unless those are seen to differ."""
    count = int(ran.sum())
    lengths = [ran.sum(axis=axis) for axis in (0, 1)]
    seeds, orders = sizes = [int(np.count_nonzero(each)) for each in lengths]
    rate = hits.sum() / count
    if seeded and partition is not None and ran.all() and (partition == partition[0]).all():
        return seeds  # No order changed any seed's answer, so further orders only repeat it.
    if seeded and rate in (0, 1):
        # Nothing shows which factor matters. What takes a seed uses it, but may ignore the order.
        return max(seeds, orders / 2)
    if min(sizes) == 1:
        return count
    squares = [np.square(np.where(ran, hits - rate, 0).sum(axis=axis)) for axis in (0, 1)]
    by_seed, by_order = (
        each.sum() * _allowance(size) for each, size in zip(squares, sizes, strict=True)
    )
    independent = count * rate * (1 - rate)
    # The two-way estimate can fall below a one-way estimate, and even below zero.
    variance = max(by_seed + by_order - independent, by_seed, by_order, independent)
    fewer = int(np.argmin(sizes))
    chi_square = (squares[fewer] / lengths[fewer].clip(min=1)).sum() / (rate * (1 - rate))
    differ = chdtrc(min(sizes) - 1, chi_square) < _PLAIN_EFFECT
    return float(max(count * independent / variance, min(sizes) if differ else max(sizes)))


def _allowance(clusters: int) -> float:
    """Widen a variance that few clusters estimate, as Student's t widens the normal."""
    return float(clusters / (clusters - 1) * (stdtrit(clusters - 1, _TAIL) / ndtri(_TAIL)) ** 2)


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
