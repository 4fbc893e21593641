"""The two-level map equation, which Infomap minimises."""

import numpy as np

from benchbench import Floats, Graph, Ints, objective
from benchbench_plugins.metrics._blocks import Groups, once_per_block, x_log_x

_TELEPORTATION = 0.15
_MOST_STEPS = 250
"""Each step shrinks the error by the factor 0.85 or better, so these leave only rounding."""
_SETTLED = 1e-15


@objective(title="code length", symbol="L", lower_is_better=True, batch=True, isolated_alone=True)
def map_equation(graph: Graph, labels: Ints) -> Floats:
    """The bits for each step of a random walk, in a code with one codebook for each group.

    Flow is as in Infomap. An edge carries its weight each way, and a self-loop once. On arcs the
    walker jumps from dead ends, and otherwise 15% of the time, to a node drawn by its outgoing
    weight; the jumps are not coded.

    >>> map_equation(Graph.from_edges(4, [0, 2], [1, 3]), np.array([[0, 0, 1, 1]])).tolist()
    [1.0]

    Rosvall and Bergstrom (2008), Maps of random walks on complex networks reveal community
    structure; Lambiotte and Rosvall (2012), Ranking and clustering of nodes in networks with smart
    teleportation.
    """
    flow, visits = _flow(graph.sources, graph)
    groups = Groups(labels)
    edges, *ends = groups.between(graph)
    exits, entries = (groups.add_up(end, flow[edges]) for end in ends)
    if not graph.directed:
        exits = entries = exits + entries
    uses = exits + groups.of_nodes(visits)
    index = x_log_x(groups.total(entries)) - groups.total(x_log_x(entries))
    modules = groups.total(x_log_x(uses) - x_log_x(exits)) - x_log_x(visits).sum()
    return np.asarray((index + modules) / np.log(2))


@once_per_block
def _flow(sources: Ints, graph: Graph) -> tuple[Floats, Floats]:
    """The share of the coded steps that takes each edge, one way, and that ends at each node."""
    n, targets, flow = graph.n_nodes, graph.targets, graph.weights / graph.weights.max()
    if graph.directed:
        flow = _flow_on_arcs(graph, flow)
    visits = np.bincount(targets, flow, n)
    if not graph.directed:
        visits += np.bincount(sources, flow * (sources != targets), n)
    return flow / visits.sum(), visits / visits.sum()


def _flow_on_arcs(graph: Graph, weights: Floats) -> Floats:
    from scipy.sparse import csr_array

    n, outgoing = graph.n_nodes, np.bincount(graph.sources, weights, graph.n_nodes)
    chances = weights / outgoing[graph.sources]
    step = csr_array(((1 - _TELEPORTATION) * chances, (graph.targets, graph.sources)), (n, n))
    ranks = landings = outgoing / outgoing.sum()
    for _ in range(_MOST_STEPS):
        before, ranks = ranks, step @ ranks
        ranks += (1 - ranks.sum()) * landings
        if np.abs(ranks - before).sum() < _SETTLED:
            break
    return np.asarray(ranks[graph.sources] * chances)
