"""Modularity for graphs in which some edges speak against sharing a group."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Literal

import numpy as np
from annotated_types import Gt

from benchbench import Floats, Graph, Ints, Terms, modularity_terms, objective, terms
from benchbench_plugins.objectives.modularity import modularity

Negative = Literal["symmetric", "asymmetric"]


@objective(symbol="Q", signed=True)
def signed_modularity(
    graph: Graph,
    labels: Ints,
    resolution: Annotated[float, Gt(0)] = 1.0,
    negative: Negative = "symmetric",
) -> float:
    """The modularity of the positive edges, less that of the negative ones.

    Each counts by its share of the weight. With `negative: asymmetric` the positive edges count in
    full. Without negative edges, both are modularity.

    >>> rivals = Graph.from_edges(4, [0, 2, 1], [1, 3, 2], [1, 1, -2], signed=True)
    >>> signed_modularity(rivals, np.array([0, 0, 1, 1]))
    0.5

    Gómez, Jensen and Arenas (2009), Analysis of community structure in networks of correlated
    data; Rubinov and Sporns (2011), Weight-conserving characterization of complex functional brain
    networks.
    """
    value = 0.0
    for share, weights in _layers(graph, negative):
        layer = Graph(graph.n_nodes, graph.sources, graph.targets, weights, graph.directed)
        value += share * modularity(layer, labels, resolution)
    return value


@signed_modularity.pair_sum
def _pair_sum(graph: Graph, resolution: Fraction, negative: Negative) -> Terms:
    layers = _layers(graph, negative)
    parts = (modularity_terms(each, graph.directed, resolution) * share for share, each in layers)
    return sum(parts, Terms())


def _layers(graph: Graph, negative: Negative) -> Iterator[tuple[Fraction, Floats]]:
    """For each sign that occurs, what its modularity counts for, and the weights of its edges."""
    gains, losses = np.maximum(graph.weights, 0), np.maximum(-graph.weights, 0)
    above, below = terms.total(gains), terms.total(losses)
    if above:
        yield Fraction(1) if negative == "asymmetric" else above / (above + below), gains
    if below:
        yield -below / (above + below), losses
