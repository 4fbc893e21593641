"""What it costs to send the true groups to someone who knows the found ones."""

import math
from functools import lru_cache

import numpy as np

from benchbench import Floats, Ints

_CONCENTRATIONS = np.geomspace(1e-4, 1e4, 201)


def code_length(cells: Ints, groups: Ints, n_known: int, owners: tuple[Ints, Ints]) -> Floats:
    """Nats for each partition, from the sizes of the cells and groups that `owners` assigns to it.

    A found group's true labels are drawn from a Pólya urn, at the concentration that costs least.
    """
    costs = _log_rising_sums(groups, owners[1], n_known) - _log_rising_sums(cells, owners[0], 1)
    # A parabola through the lowest cost and its neighbours finds the bottom between them.
    lowest = costs.argmin(axis=1).clip(1, len(_CONCENTRATIONS) - 2)
    before, at, after = (costs[np.arange(len(costs)), lowest + step] for step in (-1, 0, 1))
    dips = (at < before) & (at < after)
    bend = np.where(dips, before + after - 2 * at, np.inf)
    return np.asarray(costs.min(axis=1) - (after - before) ** 2 / (8 * bend))


def _log_rising_sums(sizes: Ints, owners: Ints, colours: int) -> Floats:
    """A partitions × concentrations array. Few sizes differ, so each is worked out once."""
    occurs = np.bincount(sizes) > 0
    distinct, place = np.flatnonzero(occurs), np.cumsum(occurs) - 1
    shape = int(owners[-1]) + 1, len(distinct)
    repeats = np.bincount(owners * shape[1] + place[sizes], minlength=math.prod(shape))
    terms = np.array([_log_rising(size, colours) for size in distinct.tolist()])
    return np.asarray(repeats.reshape(shape).astype(np.float64) @ terms)


@lru_cache(maxsize=10_000)
def _log_rising(size: int, colours: int) -> Floats:
    """ln a(a + 1)…(a + size − 1), where a is each concentration times the urn's colours."""
    starts = (colours * _CONCENTRATIONS).tolist()
    return np.array([math.lgamma(start + size) - math.lgamma(start) for start in starts])
