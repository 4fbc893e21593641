"""Our own Louvain: one compiled kernel, with a shuffled or a fixed visiting order."""

from typing import Annotated, Literal

from annotated_types import Ge

from benchbench import Graph, Ints, PairSum, Result, algorithm, modularity_sum
from benchbench_plugins.local_search.steps import one_trial
from benchbench_plugins.local_search.trials import Method, Trials

Levels = Annotated[int, Ge(1)] | None
Ties = Literal["given", "presented"]


def _compile() -> None:
    louvain_ordered(Graph.from_edges(2, [0], [1]))


@algorithm(weighted=True, directed=True, signed=True, requires="numba", warm_up=_compile)
def louvain(
    graph: Graph,
    seed: int = 0,
    resolution: float = 1.0,
    levels: Levels = None,
    explain: bool = False,
    pair_sum: PairSum | None = None,
) -> Ints | Result:
    """Louvain, compiled, with each level's visiting order shuffled by the seed.

    In all else it is `louvain_ordered` with `ties: presented`.

    >>> barbell = Graph.from_edges(6, [0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5])
    >>> louvain(barbell, seed=1).tolist()
    [0, 0, 0, 1, 1, 1]

    Blondel, Guillaume, Lambiotte and Lefebvre (2008), Fast unfolding of communities in large
    networks.
    """
    trials = Trials(pair_sum or modularity_sum(graph, resolution))
    return one_trial(trials, _method(graph, levels, shuffled=True), seed, explain)


@algorithm(weighted=True, directed=True, signed=True, requires="numba", warm_up=_compile)
def louvain_ordered(
    graph: Graph,
    resolution: float = 1.0,
    levels: Levels = None,
    ties: Ties = "given",
    explain: bool = False,
    pair_sum: PairSum | None = None,
) -> Ints | Result:
    """Louvain, compiled, visiting the nodes in the order presented.

    Each node moves to the neighbouring group that gains most; arcs make neighbours both ways. With
    negative weights it may also go off alone, and where pairs with no edge can gain, join a group
    that is no neighbour. When nothing moves, each group becomes one node of the next level.
    `levels` stops it after that many.

    A tie with its own group keeps a node there, and one with going off alone sends it off. Any
    other goes to the group whose founding node comes first: in the graph as given, as in hand work,
    or with `ties: presented`, in the order presented, as if the file were written in that order.

    >>> path = Graph.from_edges(4, [0, 1, 2], [1, 2, 3])
    >>> louvain_ordered(path).tolist()
    [0, 0, 1, 1]
    """
    trials = Trials(pair_sum or modularity_sum(graph, resolution))
    numbers = graph.given if ties == "given" else None
    return one_trial(trials, _method(graph, levels, shuffled=False), 0, explain, numbers)


@louvain.batch
def _shuffled_batch(
    graph: Graph,
    seeds: Ints,
    orders: Ints,
    resolution: float = 1.0,
    levels: Levels = None,
    pair_sum: PairSum | None = None,
) -> Ints:
    trials = Trials(pair_sum or modularity_sum(graph, resolution))
    return trials.run(_method(graph, levels, shuffled=True), seeds, orders)


@louvain_ordered.batch
def _ordered_batch(
    graph: Graph,
    seeds: Ints,
    orders: Ints,
    resolution: float = 1.0,
    levels: Levels = None,
    ties: Ties = "given",
    pair_sum: PairSum | None = None,
) -> Ints:
    trials = Trials(pair_sum or modularity_sum(graph, resolution))
    numbers = graph.given if ties == "given" else None
    return trials.run(_method(graph, levels, shuffled=False), seeds, orders, numbers)


def _method(graph: Graph, levels: int | None, shuffled: bool) -> Method:
    levels = min(levels or graph.n_nodes, graph.n_nodes)
    return Method(shuffled, refines=False, limit=levels)
