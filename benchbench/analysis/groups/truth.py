"""How partitions stand to the true groups, on the nodes whose group is known."""

import numpy as np

from benchbench.analysis.groups.ensemble import Ensemble, Overlap
from benchbench.analysis.moves import overlaps
from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.graphs.network import Network

_SPLINTER = 6
"""A node with under one in so many of the rest of its true group is cut off from it."""


def names_by_node(network: Network) -> list[str | None]:
    """Each node's true group, or several joined by semicolons."""
    names, cover = network.truth_names, network.cover
    if cover is None:
        return [None] * network.graph.n_nodes
    if network.truth is not None:
        return list(np.array([*names, None], object)[network.truth])
    return [";".join(names[at] for at in row if at >= 0) or None for row in cover.tolist()]


def relation(labels: Ints, truth: Ints) -> str:
    """Whether a partition "equals", "subdivides", "merges" or "crosses" the true groups.

    >>> relation(np.array([0, 1, 2, 2]), np.array([0, 0, 1, 1]))
    'subdivides'
    """
    found, true, _ = overlaps(labels, truth)
    splits, joins = (len(np.unique(groups)) < len(groups) for groups in (true, found))
    return ("equals", "subdivides", "merges", "crosses")[splits + 2 * joins]


def misplaced(ensemble: Ensemble, truth: Ints) -> Floats:
    """The share of runs that put a node where another true group outnumbers its own, or cut it off.

    Without the second, leaving every node alone would misplace nobody.
    """
    known = truth >= 0
    seen = Ensemble(ensemble.labels[:, known], ensemble.shares)
    own = Overlap(seen, truth[known]).own
    largest = np.zeros(int(seen.groups.max()) + 1, own.dtype)
    np.maximum.at(largest, seen.groups.ravel(), own.ravel())
    shares = np.full(len(truth), np.nan)
    cut_off = _SPLINTER * (own - 1) < np.bincount(truth[known])[truth[known]] - 1
    shares[known] = (seen.shares @ (cut_off | (own < largest[seen.groups]))).round(12)
    return shares


def resolution_limit(graph: Graph, resolution: float) -> float:
    """The total strength below which Q rises on merging two such groups that an edge joins.

    It is √(2m) without weights at resolution 1. With weights, the edge is one of mean weight.
    """
    return float(graph.weights.mean() * np.sqrt(2 * graph.n_edges / resolution))


def groups_below(graph: Graph, labels: Ints, strength: float, fewest: int = 1) -> int:
    """How many groups of `fewest` nodes or more, with an edge to another, have a lower strength."""
    ends = labels[np.concatenate([graph.sources, graph.targets])]
    totals = np.bincount(ends, np.tile(graph.weights, 2))
    linked = np.unique(ends[ends != np.roll(ends, graph.n_edges)])
    linked = linked[np.bincount(labels)[linked] >= fewest]
    return int((totals[linked] < strength * (1 - 1e-12)).sum())
