"""How much groups of given sizes overlap by chance, which AMI subtracts."""

import numpy as np

from benchbench import Floats, Ints
from benchbench_plugins.metrics._blocks import x_log_x

_NEGLIGIBLE = 1e-18
_PAIRS_AT_ONCE = 100_000


def expected_log_sums(sizes: Ints, known_sizes: Ints, n_nodes: int) -> Floats:
    """For a random group of each size, the mean of Σ x log x over its overlaps x with the known."""
    # Only sizes matter, and n nodes make at most √(2n) different ones.
    distinct = np.flatnonzero(np.bincount(sizes))
    known, repeats = np.unique(known_sizes, return_counts=True)
    by_size = np.zeros(distinct[-1] + 1)
    step = max(1, _PAIRS_AT_ONCE // len(known))
    for start in range(0, len(distinct), step):
        some = distinct[start : start + step]
        means = _mean_x_log_x(np.repeat(some, len(known)), np.tile(known, len(some)), n_nodes)
        by_size[some] = (means.reshape(len(some), -1) * repeats).sum(axis=1)
    return by_size[sizes]


def _mean_x_log_x(a: Ints, b: Ints, n: int) -> Floats:
    """The mean of x log x, where x is the overlap of random sets of a and b out of n nodes.

    It walks from the likeliest x to both sides by the ratio of neighbouring hypergeometric
    probabilities. That needs no factorials, and stops where the tail no longer counts.
    """
    mode = (a + 1) * (b + 1) // (n + 2)
    mass, total = np.ones(len(a)), x_log_x(mode)
    for step in (1, -1):
        pairs, x, weight = np.arange(len(a)), mode, np.ones(len(a))
        while len(pairs):
            only_a, only_b = a[pairs] - x, b[pairs] - x
            neither = n - only_a - only_b - x
            if step == 1:
                weight = weight * (only_a * only_b / ((x + 1) * (neither + 1)))
            else:
                weight = weight * (x * neither / ((only_a + 1) * (only_b + 1)))
            going = weight > _NEGLIGIBLE
            pairs, x, weight = pairs[going], x[going] + step, weight[going]
            mass[pairs] += weight
            total[pairs] += weight * x_log_x(x)
    return total / mass
