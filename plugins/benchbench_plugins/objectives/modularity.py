"""Newman and Girvan's modularity."""

from fractions import Fraction
from typing import Annotated

import numpy as np
from annotated_types import Gt

from benchbench import Graph, Ints, Terms, modularity_terms, objective


@objective(symbol="Q")
def modularity(graph: Graph, labels: Ints, resolution: Annotated[float, Gt(0)] = 1.0) -> float:
    """The share of the weight inside groups, less what the nodes' strengths would put there.

    Arcs count by Leicht and Newman's formula. An undirected self-loop adds twice its weight to
    its node's strength.

    >>> modularity(Graph.from_edges(4, [0, 2], [1, 3]), np.array([0, 0, 1, 1]))
    0.5

    Newman and Girvan (2004), Finding and evaluating community structure in networks.
    """
    shares = graph.weights / graph.weights.max()
    shares /= shares.sum()
    tails, heads = labels[graph.sources], labels[graph.targets]
    outs, ins = (np.bincount(ends, shares, len(labels)) for ends in (tails, heads))
    if not graph.directed:
        outs = ins = (outs + ins) / 2
    return float(shares[tails == heads].sum() - resolution * (outs * ins).sum())


@modularity.pair_sum
def _pair_sum(graph: Graph, resolution: Fraction) -> Terms:
    return modularity_terms(graph.weights, graph.directed, resolution)
