"""The long search for the best partition of a graph that is too large to prove."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from tempfile import TemporaryDirectory
from typing import Annotated

from annotated_types import Ge

from benchbench import Graph, Ints, PairSum, algorithm, isolated, modularity_sum
from benchbench_plugins.local_search.memetic import Memetic, island

_LEAST_TO_SHARE = 5.0
"""Seconds. Under a shorter limit, another process would spend most of it starting."""
_APART = 0.9
"""The share of the time for which the cores search apart, before their answers are crossed."""
_GRACE = 60.0


def _compile() -> None:
    Memetic(modularity_sum(Graph.from_edges(2, [0], [1])))


@algorithm(weighted=True, directed=True, signed=True, requires="numba", warm_up=_compile)
def memetic(
    graph: Graph,
    seed: int = 0,
    resolution: float = 1.0,
    time_limit: float = 10.0,
    cores: Annotated[int, Ge(1)] = 1,
    patient: bool | None = None,
    pair_sum: PairSum | None = None,
    incumbent: Ints | None = None,
) -> Ints:
    """A long search that anneals Leiden's partitions and crosses them, until `time_limit`.

    The seed decides its course and the clock where it stops, so a faster machine may answer
    better. Where a run sets no limit, it also stops once it has long gained nothing. A direct call
    may give labels to start from as `incumbent`, and the answer is no worse than they.

    >>> barbell = Graph.from_edges(6, [0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5])
    >>> labels = memetic(barbell, time_limit=0.01)
    >>> (labels == labels[0]).tolist()
    [True, True, True, False, False, False]

    Crossing by contraction follows Biedermann, Henzinger, Schulz and Schuster (2018), Memetic
    graph clustering.
    """
    pair_sum = pair_sum or modularity_sum(graph, resolution)
    search = Memetic(pair_sum, seed, incumbent)  # It may compile, which must not use up the limit.
    began, in_full = time.monotonic(), patient is not False
    if cores > 1 and time_limit >= _LEAST_TO_SHARE:
        parting = began + _APART * time_limit, in_full
        elsewhere = partial(isolated, island, timeout=time_limit + _GRACE)
        # The folder goes first, so that at a KeyboardInterrupt the others are not waited out.
        with ThreadPoolExecutor(cores - 1) as threads, TemporaryDirectory() as leash:
            others = [
                threads.submit(elsewhere, pair_sum, int(seed) + core * 2**64, *parting, leash)
                for core in range(1, cores)
            ]
            search.run(*parting)
            for other in others:
                search.offer(other.result())
    return search.run(began + time_limit, in_full)
