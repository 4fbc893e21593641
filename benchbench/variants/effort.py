"""How much searching the tests against chance may spend on a graph."""

from typing import NamedTuple

from benchbench.graphs.graph import Graph

_BY_SIZE = ((1_000, 199, 10), (5_000, 99, 3), (30_000, 39, 1))
"""Up to so many nodes or edges, so many rewirings, each searched so many times."""

_RESAMPLES = 20
_MANY_PROBLEMS, _REWIRINGS_AMONG_MANY = 20, 39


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
    rewirings, restarts = next((counts for most, *counts in _BY_SIZE if size <= most), (0, 1))
    if problems > _MANY_PROBLEMS:
        rewirings = min(rewirings, _REWIRINGS_AMONG_MANY)
    if asked == 0:
        return Effort(0, 0, restarts, "`significance` is 0")
    if not (asked or rewirings):
        return Effort(
            0,
            0,
            restarts,
            f"the graph has over {_BY_SIZE[-1][0]:,} nodes or edges; "
            f"`significance: {_REWIRINGS_AMONG_MANY}` in a config tests it all the same",
        )
    return Effort(asked or rewirings, _RESAMPLES, restarts)
