"""Methods that build a hierarchy of partitions, and return the one with the highest Q.

Given `k`, they return the one with k groups, or the nearest that the hierarchy has: no group
spans two components.
"""

import operator
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from annotated_types import Ge

from benchbench import Graph, Result, Step, algorithm, modularity_sum

from ._igraph import weights_of
from ._weights import without_unit

Count = Annotated[int, Ge(1)]
_TIE = 1e-9
"""Betweenness is a sum of fractions, so equal values can differ by rounding."""


@algorithm(weighted=True, requires="igraph")
def fast_greedy(graph: Graph, k: Count | None = None, explain: bool = False) -> Result:
    """Merge the two groups that gain most, again and again (Clauset-Newman-Moore).

    >>> fast_greedy(Graph.from_edges(4, [0, 1, 2], [1, 2, 3])).labels
    [0, 0, 1, 1]

    Clauset, Newman and Moore (2004), Finding community structure in very large networks.
    """
    return _cut(graph, graph.igraph.community_fastgreedy(weights_of(graph)), k, explain)


@algorithm(weighted=True, max_nodes=50_000, requires="igraph")
def walktrap(
    graph: Graph, steps: Count = 4, k: Count | None = None, explain: bool = False
) -> Result:
    """Merge the groups from which short random walks lead to the same places.

    `steps` is the length of a walk. The walks are computed, not drawn, so there is no seed.

    Pons and Latapy (2005), Computing communities in large networks using random walks.
    """
    dendrogram = graph.igraph.community_walktrap(weights_of(graph), steps)
    if (graph.sources == graph.targets).any():  # igraph then cuts by a Q that is not modularity.
        dendrogram.optimal_count = _count_at_highest_q(graph, dendrogram.merges)
    return _cut(graph, dendrogram, k, explain)


@algorithm(weighted=True, max_nodes=1_000, requires="igraph")
def girvan_newman(graph: Graph, k: Count | None = None, explain: bool = False) -> Result:
    """Remove the edge that most shortest paths cross, again and again.

    A tie goes to the lowest-numbered edge. Paths count hops; an edge's betweenness is then
    divided by its weight, so that strong ties go last.

    >>> girvan_newman(Graph.from_edges(4, [0, 1, 2], [1, 2, 3])).labels
    [0, 0, 1, 1]

    Girvan and Newman (2002), Community structure in social and biological networks; Newman (2004),
    Analysis of weighted networks.
    """
    steps, hierarchy = [], {}
    for step in _removals(graph):
        if explain:
            steps.append(step)
        count = max(step.labels) + 1
        hierarchy[count] = step.labels
        if k and count >= k:
            return Result(step.labels, steps=steps)
    partitions = list(hierarchy.values())
    if k:
        return Result(partitions[-1], steps=steps)
    score = modularity_sum(graph)
    values = score.sums(np.array(partitions))
    best = partitions[np.argmax(values >= values.max() - score.tolerance)]
    return Result(best, steps=[*steps, _keep(best)] if explain else ())


def _removals(graph: Graph) -> Iterator[Step]:
    # `community_edge_betweenness` does not tell what it removed, and lets rounding decide ties.
    rest = graph.igraph.copy()
    weights, relative = graph.weights.tolist(), without_unit(graph).weights.tolist()
    ends, labels = rest.get_edgelist(), rest.connected_components().membership
    yield Step(labels, "each component is a group")
    while ends:
        scores = betweenness = rest.edge_betweenness()
        if graph.weighted:
            scores = list(map(operator.truediv, betweenness, relative))
        least = max(scores) * (1 - _TIE)
        if not least:  # Only self-loops are left.
            return
        edge = next(edge for edge, score in enumerate(scores) if score >= least)
        figures = {"betweenness": betweenness[edge]}
        if graph.weighted:
            figures["per unit of weight"] = betweenness[edge] / weights[edge]
        tail, head = ends[edge]
        rest.delete_edges(edge)
        del ends[edge], weights[edge], relative[edge]
        if head not in rest.subcomponent(tail):
            labels = rest.connected_components().membership
        yield Step(labels, "cut {} - {}", (tail, head), figures)


def _cut(graph: Graph, dendrogram: Any, k: int | None, explain: bool) -> Result:
    n_nodes, merges = graph.n_nodes, dendrogram.merges
    count = max(min(k, n_nodes), n_nodes - len(merges)) if k else None
    labels = dendrogram.as_clustering(count).membership
    if not explain:
        return Result(labels)
    if count:
        return Result(labels, steps=list(_merges(n_nodes, merges[: n_nodes - count])))
    return Result(labels, steps=[*_merges(n_nodes, merges), _keep(labels)])


def _count_at_highest_q(graph: Graph, merges: list[tuple[int, int]]) -> int:
    links = without_unit(graph).csr
    adjacency = links / links.sum()
    shares = adjacency.sum(axis=1).tolist()
    labels = np.arange(graph.n_nodes)
    groups = [(node, [node]) for node in range(graph.n_nodes)]  # A label, and the nodes with it.
    gains = [0.0]
    for pair in merges:
        (small, movers), (large, members) = sorted(
            (groups[each] for each in pair), key=lambda group: len(group[1])
        )
        rows = adjacency[movers]
        gains.append(rows.data[labels[rows.indices] == large].sum() - shares[small] * shares[large])
        labels[movers] = large
        shares[large] += shares[small]
        members += movers
        groups.append((large, members))
    return graph.n_nodes - int(np.cumsum(gains).argmax())


def _merges(n_nodes: int, merges: list[tuple[int, int]]) -> Iterator[Step]:
    labels = np.arange(n_nodes)
    yield Step(labels, "every node is alone")
    for merged, pair in enumerate(merges, start=n_nodes):
        groups = sorted(np.flatnonzero(labels == group).tolist() for group in pair)
        labels = np.where(np.isin(labels, pair), merged, labels)
        yield Step(labels, "merge {} with {}", groups)


def _keep(labels: list[int]) -> Step:
    return Step(labels, "keep the partition with the highest Q")
