"""How partitions stand to the true groups, on the nodes whose group is known."""

import numpy as np

from benchbench.analysis.ensemble import Ensemble, Overlap
from benchbench.graphs.graph import Floats, Graph, Ints


def relation(labels: Ints, truth: Ints) -> str:
    """Whether a partition "equals", "subdivides", "merges" or "crosses" the true groups.

    >>> relation(np.array([0, 1, 2, 2]), np.array([0, 0, 1, 1]))
    'subdivides'
    """
    found, true = labels[truth >= 0].astype(np.int64), truth[truth >= 0]
    pieces = len(np.unique(found * (int(true.max()) + 1) + true))
    splits, joins = pieces > len(np.unique(true)), pieces > len(np.unique(found))
    return ("equals", "subdivides", "merges", "crosses")[splits + 2 * joins]


def misplaced(ensemble: Ensemble, truth: Ints) -> Floats:
    """The share of runs in which another true group outnumbers a node's own in its group."""
    known = truth >= 0
    seen = Ensemble(ensemble.labels[:, known], ensemble.shares)
    own = Overlap(seen, truth[known]).own
    largest = np.zeros(int(seen.groups.max()) + 1, own.dtype)
    np.maximum.at(largest, seen.groups.ravel(), own.ravel())
    shares = np.full(len(truth), np.nan)
    shares[known] = (seen.shares @ (own < largest[seen.groups])).round(12)
    return shares


def resolution_limit(graph: Graph, resolution: float) -> float:
    """The total strength below which Q rises on merging two such groups that an edge joins.

    It is √(2m) without weights at resolution 1. With weights, the edge is one of mean weight.
    """
    return float(graph.weights.mean() * np.sqrt(2 * graph.n_edges / resolution))


def groups_below(graph: Graph, labels: Ints, strength: float) -> int:
    """How many groups have a lower total strength, leaving out those with no edge to another."""
    ends = labels[np.concatenate([graph.sources, graph.targets])]
    totals = np.bincount(ends, np.tile(graph.weights, 2))
    linked = np.unique(ends[ends != np.roll(ends, graph.n_edges)])
    return int((totals[linked] < strength * (1 - 1e-12)).sum())
