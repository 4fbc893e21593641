"""Newman's spectral bisection of the modularity matrix."""

import numpy as np

from benchbench import Graph, Ints, algorithm, canonical

from ._weights import without_unit


@algorithm(weighted=True, requires="scipy.sparse.linalg")
def leading_eigenvector(graph: Graph, seed: int = 0) -> Ints:
    """Split groups by the modularity matrix's leading eigenvector, while Q rises.

    It starts from the components. Where the leading eigenvalue is repeated, as on symmetric
    graphs, the seed chooses among its eigenvectors.

    >>> leading_eigenvector(Graph.from_edges(4, [0, 1, 2], [1, 2, 3])).tolist()
    [0, 0, 1, 1]

    Newman (2006), Finding community structure in networks using the eigenvectors of matrices.
    """
    from .spectral._bisection import bisected
    from .spectral._embedding import labels_of

    groups = bisected(without_unit(graph), np.random.default_rng(seed))
    return canonical(labels_of(graph, groups))
