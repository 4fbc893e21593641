"""What runs when the config does not say: seconds for a class, minutes for a million edges."""

import math

from benchbench import Defaults, Graph, hookimpl

_ALWAYS = ("louvain", "louvain_ordered", "leiden", "label_propagation")
_UP_TO_EDGES = {
    "fast_greedy": 30_000,
    "walktrap": 10_000,
    "leading_eigenvector": 2_000,
    "infomap": 30_000,
    "girvan_newman": 300,
}
_SEEDS_AND_ORDERS = ((2_000, 10, 20), (30_000, 5, 5), (300_000, 4, 4), (3_000_000, 3, 3))
_EDGES_IN_A_MINUTE = 2_000_000
"""A trial's limit grows with the graph. Leiden needs about a tenth of it."""


@hookimpl(trylast=True)
def benchbench_defaults(n_nodes: int, n_edges: int) -> Defaults:
    """Fewer algorithms and trials as the graph grows."""
    size = max(n_nodes, n_edges)
    affordable = [name for name, most in _UP_TO_EDGES.items() if size <= most]
    seeds, orders = next((counts for most, *counts in _SEEDS_AND_ORDERS if size <= most), (2, 2))
    return Defaults(
        algorithms=[*_ALWAYS, *affordable, "random"],
        seeds=seeds,
        orders=orders,
        solver="exact",
        time_limit=60.0,
        search="leiden",
        timeout=60.0 * math.ceil(size / _EDGES_IN_A_MINUTE),
    )


@hookimpl(trylast=True)
def benchbench_default_objective(graph: Graph) -> str:
    """Plain modularity would expect edges between nodes of one kind, where there can be none."""
    return "modularity" if graph.sides is None else "bipartite_modularity"
