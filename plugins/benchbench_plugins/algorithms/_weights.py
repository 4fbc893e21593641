"""Takes the unit out of the weights, for libraries whose tolerances assume weights near 1."""

import numpy as np

from benchbench import Graph

_WIDEST_RATIO = 2**24
_BITS_KEPT = 40


def without_unit(graph: Graph) -> Graph:
    """The graph with its weights as multiples of the lightest, the same whatever their unit was.

    Counts stay whole numbers, so sums that tie still do. Where the weights span many orders of
    magnitude, the heaviest is held to 2²⁴.

    >>> without_unit(Graph.from_edges(3, [0, 1], [1, 2], [1e-13, 3e-13])).weights.tolist()
    [1.0, 3.0]
    """
    if not graph.weighted:
        return graph
    unit = max(graph.weights.min(), graph.weights.max() / _WIDEST_RATIO)
    # The last bits depend on the unit, through rounding, and would decide ties.
    digits, exponents = np.frexp(graph.weights / unit)
    weights = np.ldexp(np.rint(digits * 2**_BITS_KEPT), exponents - _BITS_KEPT)
    edges = graph.sources, graph.targets, weights
    return Graph(graph.n_nodes, *edges, graph.directed, graph.given, graph.sides)
