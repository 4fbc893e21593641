"""The optimum by branch and bound, with a certificate that a separate checker can verify."""

from benchbench import Graph, Ints, Result, algorithm


def _compile() -> None:
    exact(Graph.from_edges(6, range(6), [1, 2, 3, 4, 5, 0]), time_limit=float("inf"))


@algorithm(exact=True, weighted=True, directed=True, warm_up=_compile)
def exact(graph: Graph, resolution: float = 1.0, time_limit: float = 60.0) -> Result:
    """The best partition, with a certificate that proves it.

    Weights, direction, self-loops and the resolution are all part of the objective. At
    `time_limit` it returns the best partition found and a valid upper bound on Q. Every run that
    finishes gives the same answer. The inequalities are of the kind that Grötschel and
    Wakabayashi (1990) studied for clique partitioning.

    >>> result = exact(Graph.from_edges(4, [0, 1, 2], [1, 2, 3]))
    >>> result.labels.tolist(), result.proven
    ([0, 0, 1, 1], True)
    """
    from ._solver import solve

    return solve(graph, resolution, time_limit)


@exact.verifier
def _verify(graph: Graph, resolution: float, labels: Ints, certificate: bytes) -> None:
    from ._checker import check

    check(graph, resolution, labels, certificate)
