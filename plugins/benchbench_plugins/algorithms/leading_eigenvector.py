"""Newman's spectral bisection of the modularity matrix."""

from benchbench import Graph, algorithm

from ._igraph import seed_igraph, weights_of


@algorithm(weighted=True, requires="igraph")
def leading_eigenvector(graph: Graph, seed: int = 0) -> list[int]:
    """Split groups by the modularity matrix's leading eigenvector, while Q rises.

    The seed starts the eigensolver, and matters where eigenvalues tie. Now and then the solver
    does not converge, which fails the trial.

    Newman (2006), Finding community structure in networks using the eigenvectors of matrices.
    """
    seed_igraph(seed)
    return list(graph.igraph.community_leading_eigenvector(weights=weights_of(graph)).membership)
