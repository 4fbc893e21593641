"""The constant Potts model."""

from fractions import Fraction
from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench import Graph, Ints, Terms, objective, terms


@objective(title="CPM", symbol="H", signed=True)
def cpm(graph: Graph, labels: Ints, resolution: Annotated[float, Ge(0)]) -> float:
    """The weight inside groups, less the resolution for each pair of nodes in one.

    A directed graph has each pair twice. Unless it is given, the resolution is the mean weight of
    a pair, or 0 if that is negative.

    >>> cpm(Graph.from_edges(3, [0, 1], [1, 2]), np.array([0, 0, 1]), resolution=0.25)
    0.75

    Traag, Van Dooren and Nesterov (2011), Narrow scope for resolution-limit-free community
    detection.
    """
    sizes = np.bincount(labels)
    pairs = (sizes * (sizes - 1)).sum() / (1 if graph.directed else 2)
    inside = labels[graph.sources] == labels[graph.targets]
    return float(graph.weights[inside].sum() - resolution * pairs)


@cpm.pair_sum
def _pair_sum(graph: Graph, resolution: Fraction) -> Terms:
    pairs = (terms.product(np.ones(graph.n_nodes)) - graph.n_nodes) / (1 if graph.directed else 2)
    return terms.inside(graph.weights) - resolution * pairs


@cpm.default_resolution
def _mean_weight(graph: Graph) -> Fraction:
    pairs = graph.n_nodes * (graph.n_nodes - 1) // (1 if graph.directed else 2)
    between = terms.total(graph.weights[graph.sources != graph.targets])
    return max(between / max(pairs, 1), Fraction(0))
