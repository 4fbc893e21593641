"""The optimum by branch and bound, with a certificate that a separate checker can verify."""

from fractions import Fraction
from itertools import chain

from benchbench import (
    Graph,
    Ints,
    Listing,
    Objective,
    Result,
    Sweep,
    algorithm,
    canonical,
    modularity_sum,
    modularity_terms,
)


def _compile() -> None:
    from ._gains import Gains
    from ._reduction import reduce
    from ._relaxation import Relaxation

    ring = Graph.from_edges(6, range(6), [1, 2, 3, 4, 5, 0])
    gains = Gains(modularity_sum(ring))
    # Its own kernels come first, since another worker may be compiling the local search's.
    list(chain(reduce(gains), Relaxation(gains).tighten()))
    exact(ring, time_limit=float("inf"))


@algorithm(exact=True, weighted=True, directed=True, signed=True, warm_up=_compile)
def exact(
    graph: Graph,
    resolution: float = 1.0,
    time_limit: float = 60.0,
    objective: Objective | None = None,
    incumbent: Ints | None = None,
    patient: bool | None = None,
    cores: int | None = None,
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

    known = None if incumbent is None else canonical(incumbent)
    if objective is None:
        pair_sum, symbol = modularity_sum(graph, resolution), "Q"
    elif objective.pair_sum is None:
        return _by_score.solve(objective, time_limit, known)
    else:
        pair_sum, symbol = objective.pair_sum, objective.goal.symbol
    return _solver.solve(pair_sum, symbol, time_limit, known, patient is not False, cores or 1)


@exact.verifier
def _verify(
    graph: Graph,
    resolution: float,
    labels: Ints,
    certificate: bytes,
    objective: Objective | None = None,
    bound: float | None = None,
) -> None:
    from ._checker.check import Claim, check, check_by_enumeration

    if objective is None:
        terms, sign = modularity_terms(graph.weights, graph.directed, resolution), 1
    elif objective.terms is None:
        return check_by_enumeration(objective, labels, certificate)
    else:
        terms, sign, resolution = objective.terms, objective.goal.sign, objective.resolution
    large = isinstance(certificate, bytes) and certificate.startswith(b"benchbench large bound ")
    if large and bound is not None:
        from ._large import checker

        return checker.check(graph, terms, sign, bound, certificate)
    return check(Claim(graph, terms, sign, resolution, labels, bound), certificate)


@exact.lister
def _list(objective: Objective, labels: Ints, within: float, most: int, limit: float) -> Listing:
    from ._every.listing import list_near

    return list_near(objective, labels, within, most, limit)


@exact.sweeper
def _sweep(objective: Objective, low: Fraction, high: Fraction, limit: float) -> Sweep:
    from ._every.sweep import sweep

    def solve(posed: Objective, start: Ints, seconds: float) -> Result:
        found: Result = exact(posed.graph, time_limit=seconds, objective=posed, incumbent=start)
        return found

    return sweep(objective, low, high, limit, solve)
