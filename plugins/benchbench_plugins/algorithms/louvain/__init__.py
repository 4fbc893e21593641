"""Our own Louvain: one compiled kernel, with a shuffled or a fixed visiting order."""

from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge

from benchbench import Graph, Ints, Result, algorithm

Levels = Annotated[int, Ge(1)] | None
Ties = Literal["given", "presented"]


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

    In all else it is `louvain_ordered` with `ties: presented`.

    >>> barbell = Graph.from_edges(6, [0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5])
    >>> louvain(barbell, seed=1).tolist()
    [0, 0, 0, 1, 1, 1]

    Blondel, Guillaume, Lambiotte and Lefebvre (2008), Fast unfolding of communities in large
    networks.
    """
    return _one_trial(
        graph, np.array([seed]), resolution, levels, np.arange(graph.n_nodes), explain
    )


@algorithm(weighted=True, directed=True, requires="numba", warm_up=_compile)
def louvain_ordered(
    graph: Graph,
    resolution: float = 1.0,
    levels: Levels = None,
    ties: Ties = "given",
    explain: bool = False,
) -> Ints | Result:
    """Louvain, compiled, visiting the nodes in the order presented.

    Each node moves to the neighbouring group that gains most; arcs make neighbours both ways. When
    nothing moves, each group becomes one node of the next level. `levels` stops it after that many.

    A tie with its own group keeps a node there. Any other tie goes to the group whose founding
    node comes first: in the graph as given, as in hand work, or with `ties: presented`, in the
    order presented, as if the file had been written in that order.

    >>> path = Graph.from_edges(4, [0, 1, 2], [1, 2, 3])
    >>> louvain_ordered(path).tolist()
    [0, 0, 1, 1]
    """
    numbers = graph.given if ties == "given" else np.arange(graph.n_nodes)
    return _one_trial(graph, None, resolution, levels, numbers, explain)


@louvain.batch
def _shuffled_batch(
    graph: Graph, seeds: Ints, orders: Ints, resolution: float = 1.0, levels: Levels = None
) -> Ints:
    from ._trials import run_trials

    return run_trials(graph, seeds, orders, resolution, levels)[0]


@louvain_ordered.batch
def _ordered_batch(
    graph: Graph,
    seeds: Ints,
    orders: Ints,
    resolution: float = 1.0,
    levels: Levels = None,
    ties: Ties = "given",
) -> Ints:
    from ._trials import run_trials

    numbers = graph.given if ties == "given" else None
    return run_trials(graph, None, orders, resolution, levels, numbers)[0]


def _one_trial(
    graph: Graph,
    seeds: Ints | None,
    resolution: float,
    levels: int | None,
    founding_numbers: Ints,
    explain: bool,
) -> Ints | Result:
    from ._steps import steps_of
    from ._trials import run_trials

    trial = (graph, seeds, np.arange(graph.n_nodes)[None], resolution, levels, founding_numbers)
    labels, moves = run_trials(*trial)
    if not explain:
        return labels.ravel()
    log = np.empty((moves, 3), np.int64)  # The first run told us how long it is.
    run_trials(*trial, log)
    return Result(labels.ravel(), steps=list(steps_of(log, founding_numbers)))
