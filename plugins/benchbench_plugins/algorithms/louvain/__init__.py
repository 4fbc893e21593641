"""Our own Louvain: one compiled kernel, with a shuffled or a fixed visiting order."""

from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench import Graph, Ints, Result, algorithm

Levels = Annotated[int, Ge(1)] | None


def _compile() -> None:
    louvain_ordered(Graph.from_edges(2, [0], [1]))


@algorithm(weighted=True, directed=True, requires="numba", warm_up=_compile)
def louvain(
    graph: Graph,
    seed: int = 0,
    resolution: float = 1.0,
    levels: Levels = None,
    explain: bool = False,
) -> Ints | Result:
    """Louvain, compiled, with each level's visiting order shuffled by the seed.

    In all else it is `louvain_ordered`.

    >>> barbell = Graph.from_edges(6, [0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5])
    >>> louvain(barbell, seed=1).tolist()
    [0, 0, 0, 1, 1, 1]

    Blondel, Guillaume, Lambiotte and Lefebvre (2008), Fast unfolding of communities in large
    networks.
    """
    return _one_trial(graph, np.array([seed]), resolution, levels, explain)


@algorithm(weighted=True, directed=True, requires="numba", warm_up=_compile)
def louvain_ordered(
    graph: Graph, resolution: float = 1.0, levels: Levels = None, explain: bool = False
) -> Ints | Result:
    """Louvain, compiled, visiting the nodes in the order presented.

    Each node moves to the neighbouring group that gains most; arcs make neighbours both ways. A
    tie with its own group keeps it there, and any other tie goes to the group whose founding node
    came first. When nothing moves, each group becomes one node of the next level. `levels` stops
    it after that many.

    >>> path = Graph.from_edges(4, [0, 1, 2], [1, 2, 3])
    >>> louvain_ordered(path).tolist()
    [0, 0, 1, 1]
    """
    return _one_trial(graph, None, resolution, levels, explain)


@louvain.batch
def _shuffled_batch(
    graph: Graph, seeds: Ints, orders: Ints, resolution: float = 1.0, levels: Levels = None
) -> Ints:
    from ._trials import run_trials

    return run_trials(graph, seeds, orders, resolution, levels)[0]


@louvain_ordered.batch
def _ordered_batch(
    graph: Graph, seeds: Ints, orders: Ints, resolution: float = 1.0, levels: Levels = None
) -> Ints:
    from ._trials import run_trials

    return run_trials(graph, None, orders, resolution, levels)[0]


def _one_trial(
    graph: Graph, seeds: Ints | None, resolution: float, levels: int | None, explain: bool
) -> Ints | Result:
    from ._steps import steps_of
    from ._trials import run_trials

    as_given = np.arange(graph.n_nodes)[None]
    (labels,), moves = run_trials(graph, seeds, as_given, resolution, levels)
    if not explain:
        return np.asarray(labels)
    log = np.empty((moves, 3), np.int64)  # The first run told us how long it is.
    run_trials(graph, seeds, as_given, resolution, levels, log)
    return Result(labels, steps=list(steps_of(log, graph.n_nodes)))
