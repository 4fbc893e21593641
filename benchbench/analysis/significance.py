"""Whether a graph's groups are stronger than those that chance leaves in any graph like it."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from benchbench.graphs.graph import Floats, Graph
from benchbench.graphs.modularity import TOLERANCE, Modularity
from benchbench.graphs.partitions import canonical
from benchbench.plugin.kinds import Algorithm
from benchbench.variants.rewiring import rewired

METHOD = 3
"""Raise this when `searched_qualities` would answer differently, so that stored answers lapse."""

_SMALL, _MEDIUM = 1000, 5000
_MANY_PROBLEMS = 20


@dataclass(frozen=True)
class Significance:
    """The best Q that one search finds on the graph, and on each rewiring of it."""

    observed: float
    rewired: Floats

    @property
    def as_high(self) -> int:
        """How many rewirings reach the graph's own Q."""
        return int((self.rewired >= self.observed - TOLERANCE).sum())

    @property
    def p_value(self) -> float:
        """(1 + rewirings at least as high) / (1 + rewirings)."""
        return (1 + self.as_high) / (1 + len(self.rewired))


def default_rewirings(graph: Graph, problems: int) -> int:
    """As many as take about a second at most, and fewer in a run of many problems."""
    if graph.n_edges > _MEDIUM:
        return 0
    return 39 if problems > _MANY_PROBLEMS else 199 if graph.n_edges <= _SMALL else 99


def searched_qualities(
    graph: Graph, resolution: float, search: Algorithm, count: int, seed: int = 0
) -> list[float]:
    """The best Q of equally many searches on the graph, then on each of `count` rewirings."""
    assert search.batch_form is not None
    rng = np.random.default_rng(seed)
    restarts = 10 if graph.n_edges <= _SMALL else 3
    as_given = np.tile(np.arange(graph.n_nodes, dtype=np.int32), (restarts, 1))
    options = {"resolution": resolution} if search.takes("resolution") else {}
    best = []
    for candidate in chain([graph], (rewired(graph, draw) for draw in range(count))):
        # Shuffled, since a file's own order often follows its groups and would help the search.
        orders = rng.permuted(as_given, axis=1)
        found = search.batch_form(candidate, rng.integers(2**31, size=restarts), orders, **options)
        labels = np.empty_like(orders)
        np.put_along_axis(labels, orders, found, axis=1)
        best.append(float(Modularity(candidate, resolution)(canonical(labels)).max()))
    return best
