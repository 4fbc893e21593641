"""Our own Leiden, on the kernel that Louvain uses."""

from typing import Annotated

from annotated_types import Ge

from benchbench import Graph, Ints, PairSum, Result, algorithm, canonical, modularity_sum
from benchbench_plugins.local_search.leiden import ITERATIONS, leiden_method
from benchbench_plugins.local_search.steps import one_trial
from benchbench_plugins.local_search.trials import Trials


def _compile() -> None:
    leiden(Graph.from_edges(2, [0], [1]))


@algorithm(weighted=True, directed=True, signed=True, requires="numba", warm_up=_compile)
def leiden(
    graph: Graph,
    seed: int = 0,
    resolution: float = 1.0,
    iterations: Annotated[int, Ge(1)] = ITERATIONS,
    explain: bool = False,
    pair_sum: PairSum | None = None,
    incumbent: Ints | None = None,
) -> Ints | Result:
    """Leiden, compiled, repeated until three iterations in a row change nothing.

    It is repeated at most `iterations` times. Every group is connected, unless the objective
    rewards pairs that have no edge, as signed modularity can. A direct call may give labels to
    start from as `incumbent`, and the answer is no worse than they.

    >>> barbell = Graph.from_edges(6, [0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5])
    >>> canonical(leiden(barbell, seed=1)).tolist()
    [0, 0, 0, 1, 1, 1]

    Traag, Waltman and van Eck (2019), From Louvain to Leiden: guaranteeing well-connected
    communities.
    """
    trials = Trials(pair_sum or modularity_sum(graph, resolution))
    start = None if incumbent is None else canonical(incumbent)
    return one_trial(trials, leiden_method(iterations), seed, explain, start)


@leiden.batch
def _batch(
    graph: Graph,
    seeds: Ints,
    orders: Ints,
    resolution: float = 1.0,
    iterations: int = ITERATIONS,
    pair_sum: PairSum | None = None,
) -> Ints:
    trials = Trials(pair_sum or modularity_sum(graph, resolution))
    return trials.run(leiden_method(iterations), seeds, orders)
