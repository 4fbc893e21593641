"""Modularity, which many methods seek, and which is reported whatever the objective."""

from fractions import Fraction

from numpy.typing import ArrayLike

from benchbench.errors import InputError
from benchbench.graphs.graph import Floats, Graph
from benchbench.graphs.partitions import canonical
from benchbench.problems.pair_sum import PairSum
from benchbench.problems.terms import Terms, inside, product, strengths, total

MODULARITY = "modularity"
"""The objective that an algorithm is taken to be made for, unless it names another."""


def modularity_terms(weights: Floats, directed: bool, resolution: float | Fraction = 1) -> Terms:
    """The modularity of a graph's edges under these weights, some of which may be 0."""
    if not weights.any() or weights.min() < 0:
        raise InputError("modularity needs some weight, and none that is negative")
    whole = total(weights)
    if directed:
        expected = product(strengths(weights, "sources"), strengths(weights, "targets"))
    else:
        expected = product(strengths(weights)) / 4
    return inside(weights) / whole - expected * resolution / whole**2


def modularity_sum(graph: Graph, resolution: float = 1.0) -> PairSum:
    """Modularity as a pair sum, which scores many partitions at once and ties exactly."""
    return PairSum.of(graph, modularity_terms(graph.weights, graph.directed, resolution))


def modularity(graph: Graph, labels: ArrayLike, resolution: float = 1.0) -> float:
    """Q of one partition, with the graph's weights and direction.

    An undirected self-loop adds twice its weight to its node's strength.

    >>> modularity(Graph.from_edges(4, [0, 2], [1, 3]), [0, 0, 1, 1])
    0.5
    """
    pair_sum = modularity_sum(graph, resolution)
    return float(pair_sum.values(pair_sum.sums(canonical(labels)[None]))[0])
