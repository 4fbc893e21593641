"""Logarithms of counts that are too large to hold."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, gammaln, spence

from benchbench import Floats, Ints

_COUNTED_UP_TO = 10_000
"""graph-tool changes from counting to an approximation here, so our values are the same."""
_ROUNDS = 60


def log_factorial(n: ArrayLike) -> Floats:
    """ln n!"""
    return np.asarray(gammaln(np.add(n, 1.0)))


def log_choose(n: ArrayLike, k: ArrayLike) -> Floats:
    """ln C(n, k), which stays precise where n is far above k."""
    return np.asarray(-np.log1p(n) - betaln(np.subtract(n, k) + 1.0, np.add(k, 1.0)))


def log_integer_partitions(totals: Ints, parts: Ints) -> Floats:
    """ln of the number of ways to write each total as a sum of at most so many whole numbers.

    >>> np.exp(log_integer_partitions(np.array([0, 5, 5]), np.array([3, 2, 9]))).round().tolist()
    [1.0, 3.0, 7.0]
    """
    parts, logs = np.minimum(parts, totals), np.zeros(len(totals))
    small = totals <= _COUNTED_UP_TO
    few = ~small & (parts < totals**0.25)
    for which, method in ((small, _counted), (few, _few_parts), (~small & ~few, _szekeres)):
        if which.any():
            logs[which] = method(totals[which], parts[which])
    return logs


def _counted(totals: Ints, parts: Ints) -> Floats:
    """As many sums have at most k parts as have no part above k, so allow 1, 2, ... in turn."""
    most, order = int(totals.max()), parts.argsort()
    starts = np.searchsorted(parts[order], np.arange(parts.max() + 2))
    ways, found = np.zeros(2 * most + 1), np.ones(len(totals))
    ways[0] = 1
    for part in range(1, int(parts.max()) + 1):
        strides = ways[: (most // part + 1) * part].reshape(-1, part)
        strides.cumsum(axis=0, out=strides)
        asked = order[starts[part] : starts[part + 1]]
        found[asked] = ways[totals[asked]]
    return np.log(found)


def _few_parts(totals: Ints, parts: Ints) -> Floats:
    """A few parts of a large total are nearly always all different."""
    return log_choose(totals - 1, parts - 1) - log_factorial(parts)


def _szekeres(totals: Ints, parts: Ints) -> Floats:
    """Szekeres's asymptotic formula."""
    u = v = parts / np.sqrt(totals)
    for _ in range(_ROUNDS):
        v = u * np.sqrt(spence(np.exp(-v)))
    factor = v / (2**1.5 * np.pi * u * np.sqrt(1 - (1 + u**2 / 2) * np.exp(-v)))
    exponent = 2 * v / u - u * np.log1p(-np.exp(-v))
    return np.asarray(np.log(factor / totals) + np.sqrt(totals) * exponent)
