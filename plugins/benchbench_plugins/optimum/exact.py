"""The optimum by branch and bound, with a certificate that a separate checker can verify."""

from benchbench import (
    Graph,
    Ints,
    Objective,
    Result,
    algorithm,
    modularity_sum,
    modularity_terms,
)


def _compile() -> None:
    exact(Graph.from_edges(6, range(6), [1, 2, 3, 4, 5, 0]), time_limit=float("inf"))


@algorithm(exact=True, weighted=True, directed=True, signed=True, warm_up=_compile)
def exact(
    graph: Graph,
    resolution: float = 1.0,
    time_limit: float = 60.0,
    objective: Objective | None = None,
) -> Result:
    """The best partition, with a certificate that proves it.

    It takes any objective with a pair sum, and any other on ten nodes or fewer. At `time_limit` it
    returns the best partition found, and a bound with its certificate. Every run that finishes
    gives the same answer. The inequalities are of the kind that Grötschel and Wakabayashi (1990)
    studied for clique partitioning.

    >>> result = exact(Graph.from_edges(4, [0, 1, 2], [1, 2, 3]))
    >>> result.labels.tolist(), result.proven
    ([0, 0, 1, 1], True)
    """
    from . import _by_score, _solver

    if objective is None:
        return _solver.solve(modularity_sum(graph, resolution), "Q", time_limit)
    if objective.pair_sum is None:
        return _by_score.solve(objective, time_limit)
    return _solver.solve(objective.pair_sum, objective.goal.symbol, time_limit)


@exact.verifier
def _verify(
    graph: Graph,
    resolution: float,
    labels: Ints,
    certificate: bytes,
    objective: Objective | None = None,
    bound: float | None = None,
) -> None:
    from .checker.check import Claim, check, check_by_enumeration

    if objective is None:
        terms = modularity_terms(graph.weights, graph.directed, resolution)
        check(Claim(graph, terms, 1, resolution, labels, bound), certificate)
    elif objective.terms is None:
        check_by_enumeration(objective, labels, certificate)
    else:
        facts = objective.terms, objective.goal.sign, objective.resolution
        check(Claim(graph, *facts, labels, bound), certificate)
