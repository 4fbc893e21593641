"""Barber's modularity, for graphs whose edges all join two kinds of node."""

from fractions import Fraction
from typing import Annotated

import numpy as np
from annotated_types import Gt

from benchbench import Graph, Ints, Terms, objective, terms


@objective(symbol="Q", two_mode=True)
def bipartite_modularity(
    graph: Graph, labels: Ints, resolution: Annotated[float, Gt(0)] = 1.0
) -> float:
    """The share of the weight inside groups, less what chance puts between the two kinds of node.

    A group holds nodes of both kinds. An arc counts as an edge, whichever way it points.

    >>> guests = Graph.from_edges(4, [0, 1], [2, 3], sides=[0, 0, 1, 1])
    >>> bipartite_modularity(guests, np.array([0, 1, 0, 1]))
    0.5

    Barber (2007), Modularity and community detection in bipartite networks.
    """
    shares = graph.weights / graph.weights.max()
    shares /= shares.sum()
    lefts, rights = (labels[ends] for ends in _ends_by_kind(graph))
    expected = np.bincount(lefts, shares, len(labels)) @ np.bincount(rights, shares, len(labels))
    return float(shares[lefts == rights].sum() - resolution * expected)


@bipartite_modularity.pair_sum
def _pair_sum(graph: Graph, resolution: Fraction) -> Terms:
    # Whole numbers add up to strengths without rounding, so ties stay exact.
    weights = terms.whole_numbers(graph.weights).numbers.astype(np.float64)
    left, right = (np.bincount(ends, weights, graph.n_nodes) for ends in _ends_by_kind(graph))
    whole = terms.total(weights)
    return terms.inside(weights) / whole - terms.product(left, right) * resolution / whole**2


def _ends_by_kind(graph: Graph) -> tuple[Ints, Ints]:
    """Each edge's end of the first kind, and its end of the second."""
    assert graph.sides is not None
    turned = graph.sides[graph.sources] == 1
    ends = graph.sources, graph.targets
    return np.where(turned, *ends[::-1]), np.where(turned, *ends)
