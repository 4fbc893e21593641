"""How much searching the tests against chance may spend on a graph."""

from typing import NamedTuple

from benchbench.graphs.graph import Graph

_BY_SIZE = ((1_000, 199, 50, 10), (5_000, 99, 20, 3), (30_000, 39, 20, 1))
"""Up to so many nodes or edges, so many rewirings and resamples, each searched so many times."""

_MANY_PROBLEMS = 20
"""A run of more gets as few variants for each as the largest graph."""


class Effort(NamedTuple):
    """How many variants to search, and how often each."""

    rewirings: int
    resamples: int
    restarts: int
    reason: str = ""
    """Why there are none, to follow "Not tested against chance: "."""


def effort(graph: Graph, problems: int, asked: int | None) -> Effort:
    """The `asked` number of rewirings, or else what takes a second or two."""
    size = max(graph.n_nodes, graph.n_edges)
    largest, *fewest = _BY_SIZE[-1]
    rewirings, resamples, restarts = next((n for most, *n in _BY_SIZE if size <= most), fewest)
    if problems > _MANY_PROBLEMS:
        rewirings, resamples, _ = fewest
    if asked == 0:
        return Effort(0, 0, restarts, "`significance` is 0")
    if asked is None and size > largest:
        fix = f"--significance {rewirings} tests it all the same"
        return Effort(0, 0, restarts, f"the graph has over {largest:,} nodes or edges; {fix}")
    return Effort(asked or rewirings, resamples, restarts)
