"""The optimum as an integer program, solved by CBC through PuLP."""

from benchbench import Graph, Objective, Result, Skip, algorithm, modularity_sum


def _load() -> None:
    from . import _integer_program  # noqa: F401


@algorithm(
    exact=True,
    weighted=True,
    directed=True,
    signed=True,
    requires="pulp",
    warm_up=_load,
)
def ilp(
    graph: Graph,
    resolution: float = 1.0,
    time_limit: float = 60.0,
    objective: Objective | None = None,
) -> Result:
    """The best partition, from an integer program solved by CBC.

    One binary per pair of nodes says whether they share a group, and triangle rows make the
    pairs a partition (Grötschel and Wakabayashi 1989). It takes any objective with a pair sum. At
    `time_limit` it returns the best partition found, improved by local search, and a valid bound.
    A graph whose model needs over 300,000 rows is skipped.

    >>> result = ilp(Graph.from_edges(4, [0, 1, 2], [1, 2, 3]))
    >>> result.labels.tolist(), result.proven
    ([0, 0, 1, 1], True)
    """
    from ._integer_program import solve

    if objective is None:
        return solve(modularity_sum(graph, resolution), time_limit)
    if objective.pair_sum is None:
        raise Skip(f"{objective.name} is no sum over pairs of nodes")
    return solve(objective.pair_sum, time_limit)
