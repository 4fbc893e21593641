"""Finds pairs that every partition near the bound keeps together, once the gap is narrow.

A partition falls short of the bound by at least half the sum of `t @ S @ t` over its groups'
indicators t, where S is the semidefinite multiplier. Two groups that part i from j therefore cost
1 / R, where R is the resistance between i and j in a network with the matrix S. If that is more
than the gap, the pair is shorted, which lowers the other resistances in turn.
"""

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve, cholesky

from benchbench import Floats, Ints

from ._ascent import Program
from ._branch import Branch
from ._certificate import Multipliers, Shrinking

_LEAK = 0.03
"""The share of the gap that is spent on making S invertible."""


def find_shrinking(branch: Branch, multipliers: Multipliers, gap: float) -> Shrinking | None:
    """Pairs whose parting costs more than the gap, if they are an eighth of the nodes or more."""
    if gap <= 0:
        return None
    (rows, factor), size = multipliers, branch.size
    program, network = Program(rows, size, np.arange(size**2)), factor.astype(float) @ factor.T
    # A pair's positive reduced gain is a wire of its own, which leaves the bound as it is.
    wires = np.zeros((size, size))
    reduced = (branch.table.gains + network.ravel())[program.cells] - program.loads()
    wires.ravel()[program.cells] = np.maximum(reduced, 0)
    wires += wires.T
    network += np.diag(wires.sum(axis=1) + 2 * _LEAK * gap / size) - wires
    try:
        inverse = cho_solve(cho_factor(network), np.eye(size))
        candidates = np.divmod(branch.table.positive, size)
        pairs, basis = _shorted(inverse, *candidates, most=1 / ((1 + 2 * _LEAK) * gap))
        if 8 * len(pairs) < size:
            return None
        lower = cholesky(basis.T @ network @ basis, lower=True)
    except LinAlgError:  # The gap is lost in rounding.
        return None
    # The basis's inverse has the row e[j] - e[i] for a pair, and e[i] for a set that is left.
    nodes = np.eye(size)
    left = np.setdiff1d(np.arange(size), pairs[:, 1])
    axes = np.r_[nodes[left], (nodes[pairs[:, 1]] - nodes[pairs[:, 0]])[::-1]]
    return Shrinking(pairs, Multipliers(rows, axes.T @ lower), lower, axes)


def _shorted(inverse: Floats, firsts: Ints, seconds: Ints, most: float) -> tuple[Ints, Floats]:
    """Short the pair of least resistance for as long as that is under `most`.

    Returns the pairs, and a basis whose columns mark the sets that are left, then the set that each
    pair brought in, last pair first.
    """
    size = len(inverse)
    diagonal, taken = inverse.diagonal(), np.zeros((size, size))
    resistances = diagonal[firsts] + diagonal[seconds] - 2 * inverse[firsts, seconds]
    lowest, pairs, joined = np.arange(size), list[tuple[int, int]](), []
    while resistances.min(initial=np.inf) < most:
        best, before = resistances.argmin(), taken[: len(pairs)]
        i, j = sorted((lowest[firsts[best]], lowest[seconds[best]]))
        voltages = inverse[i] - inverse[j] - (before[:, i] - before[:, j]) @ before
        if voltages[i] <= voltages[j]:
            raise LinAlgError
        taken[len(pairs)] = voltages = voltages / np.sqrt(voltages[i] - voltages[j])
        resistances -= (voltages[firsts] - voltages[seconds]) ** 2
        pairs.append((i, j))
        joined.append(lowest == j)
        lowest[joined[-1]] = i
        resistances[lowest[firsts] == lowest[seconds]] = np.inf
    sets = [*(lowest == np.unique(lowest)[:, None]), *joined[::-1]]
    return np.array(pairs, np.int64).reshape(-1, 2), np.array(sets, float).T
