"""How alike two runs of one algorithm are, which still tells when no two are the same."""

import numpy as np

from benchbench.analysis.scored import ScoredProblem, Series
from benchbench.graphs.graph import Floats, Ints

_MOST_PAIRS, _FEWEST_PAIRS = 400, 4
_MOST_CELLS = 500_000


def similarity(problem: ScoredProblem, series: Series) -> float:
    """The mean adjusted Rand index of the pairs of runs that `instability` counts, or a sample."""
    most = int(np.clip(_MOST_CELLS // problem.network.graph.n_nodes, _FEWEST_PAIRS, _MOST_PAIRS))
    pairs = _pairs(series.partition, most)
    if not len(pairs):
        return np.nan
    differing = pairs[pairs[:, 0] != pairs[:, 1]]
    if not len(differing):
        return 1.0
    rows, places = np.unique(differing, return_inverse=True)
    first, second = problem.labels(rows)[places.reshape(-1, 2).T]
    return float(1 - (1 - _adjusted_rand(first, second)).sum() / len(pairs))


def _pairs(partition: Ints, most: int) -> Ints:
    """The partitions of pairs of successful trials that share no seed or order that varies."""
    places, rng = np.argwhere(partition >= 0), np.random.default_rng(0)
    if len(places) ** 2 <= 8 * most:
        pairs = rng.permutation(np.transpose(np.triu_indices(len(places), 1)))
    else:
        pairs = rng.integers(len(places), size=(4 * most, 2))
    varies = (places != places[:1]).any(axis=0)
    apart = (places[pairs[:, 0]] != places[pairs[:, 1]])[:, varies].all(axis=1)
    return np.asarray(partition[partition >= 0][pairs[apart][:most]])


def _adjusted_rand(first: Ints, second: Ints) -> Floats:
    """Row by row, for canonical labels that differ in every row."""
    n_nodes = first.shape[1]
    one, other, both = map(_joined, (first, second, first.astype(np.int64) * n_nodes + second))
    expected = one * other / (n_nodes * (n_nodes - 1) / 2)
    return np.asarray((both - expected) / ((one + other) / 2 - expected))


def _joined(labels: Ints) -> Floats:
    """How many pairs of nodes share a label, in each row."""
    ordered, places = np.sort(labels, axis=1), np.arange(labels.shape[1])
    starts = np.maximum.accumulate(places * (np.diff(ordered, prepend=-1) != 0), axis=1)
    return np.asarray((places - starts).sum(axis=1), np.float64)
