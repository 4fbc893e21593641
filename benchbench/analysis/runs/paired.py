"""Tests a change on paired trials, of which those that share a seed or an order are related."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from benchbench.graphs.graph import Floats

FEWEST_PAIRS = 6
"""Fewer pairs all go one way by chance more than 5% of the time."""


class Change(NamedTuple):
    """A mean difference with its 95% interval and two-sided p-value, NaN if the pairs are few."""

    mean: float
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan


def paired_change(differences: Floats, seeded: bool) -> Change:
    """Test an orders × seeds grid of differences, with NaN where a trial failed.

    The variance is clustered by order and by seed, as in Cameron, Gelbach and Miller (2011), and
    Student's t has one degree of freedom fewer than the scarcer of the two has levels.
    """
    known = ~np.isnan(differences)
    if not known.any():
        return Change(np.nan)
    grid = differences[known.any(axis=1)][:, known.any(axis=0)]
    mean = float(np.nanmean(grid))
    # What takes a seed uses it, but may ignore the order. Then the orders add nothing.
    if seeded and grid.shape[1] > 1 and _alike(grid, axis=0):
        grid = np.nanmean(grid, axis=0, keepdims=True)
    elif _alike(grid, axis=1):
        grid = np.nanmean(grid, axis=1, keepdims=True)
    if (count := int((~np.isnan(grid)).sum())) < FEWEST_PAIRS:
        return Change(mean)
    residuals = np.nan_to_num(grid - np.nanmean(grid))
    sums = [residuals.sum(axis=axis) for axis in (0, 1) if grid.shape[1 - axis] > 1]
    alone, *clustered = (
        each.var(ddof=1) * each.size for each in (residuals[~np.isnan(grid)], *sums)
    )
    error = np.sqrt(max(sum(clustered) - alone, *clustered, alone)) / count
    freedom = min(map(len, sums)) - 1
    margin = float(stdtrit(freedom, 0.975) * error)
    p = 2 * stdtr(freedom, -abs(mean) / error) if error else float(mean == 0)
    # No test of so many pairs can say more than that all of them went one way.
    return Change(mean, mean - margin, mean + margin, float(max(p, 2.0 ** (1 - count))))


def _alike(grid: Floats, axis: int) -> bool:
    return bool((np.nanmax(grid, axis=axis) == np.nanmin(grid, axis=axis)).all())
