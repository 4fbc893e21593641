"""The graphs that the checks run on. They are small enough for an exact solver."""

import random
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from benchbench.graphs.graph import Graph, Ints

Edges = list[tuple[int, int]]

_TRIANGLES: Edges = [(0, 1), (0, 2), (1, 2), (3, 4), (3, 5), (4, 5)]
_BARBELL: Edges = [*_TRIANGLES, (2, 3)]


def _graph(n_nodes: int, edges: Edges, weights: object = None, directed: bool = False) -> Graph:
    sources, targets = zip(*edges, strict=True)
    values = None if weights is None else np.asarray(weights)
    return Graph.from_edges(n_nodes, sources, targets, values, directed)


def _ring(n_nodes: int) -> Edges:
    return [(node, (node + 1) % n_nodes) for node in range(n_nodes)]


def _tangle(n_nodes: int, seed: int, n_chords: int | None = None) -> Edges:
    """A ring with random chords, by default one for each node. It has no clear groups."""
    ring = _ring(n_nodes)
    chords = [(a, b) for a, b in combinations(range(n_nodes), 2) if 1 < b - a < n_nodes - 1]
    return ring + random.Random(seed).sample(chords, n_chords or n_nodes)


def _weights(count: int, seed: int) -> list[int]:
    return random.Random(seed).choices([1, 2, 9], k=count)


BARBELL = _graph(6, _BARBELL)
ORDINARY = {
    "two joined triangles": BARBELL,
    "a ring of 12 nodes": _graph(12, _ring(12)),
    "a random graph of 14 nodes": _graph(14, _tangle(14, 0, 8)),
    "a weighted, directed graph of 12 nodes": _graph(12, _tangle(12, 1), _weights(24, 1), True),
}
WITH_ISOLATED_NODES = {
    "a graph whose first and last nodes are isolated": _graph(
        8, [(a + 1, b + 1) for a, b in _BARBELL]
    )
}
WITH_COMPONENTS = {"a graph of four components": _graph(10, [*_TRIANGLES, (6, 7), (8, 9)])}
WITH_LOOPS = {
    "a graph with a self-loop": _graph(6, [*_BARBELL, (0, 0)]),
    "a graph with a node that has only a self-loop": _graph(7, [*_BARBELL, (6, 6)]),
}
ENUMERABLE = {
    "two joined triangles": BARBELL,
    "a weighted graph of 7 nodes with a self-loop": _graph(
        7, [*_tangle(7, 2), (3, 3)], _weights(15, 2)
    ),
    "a weighted, directed graph of 7 nodes": _graph(7, _tangle(7, 3), _weights(14, 3), True),
}


def differing_in_weights() -> Iterator[tuple[Graph, Graph]]:
    """Pairs of graphs with the same edges."""
    yield _graph(6, _ring(6), [9, 1] * 3), _graph(6, _ring(6), [1, 9] * 3)
    for seed in range(8):
        edges = _tangle(16, seed)
        yield _graph(16, edges, _weights(32, seed)), _graph(16, edges, _weights(32, seed + 100))


def differing_in_direction(both_ways: bool) -> Iterator[tuple[Graph, Graph]]:
    """Pairs of directed graphs that are equal once direction is dropped.

    With `both_ways`, the two have the same arcs and differ in which of two opposite ones is heavy.
    """
    for seed in [*range(14, 24), *range(14)]:  # The first is the plainest, which saves trials.
        n_nodes = 8 + seed // 2
        edges, rng = _tangle(n_nodes, seed, n_nodes if seed % 2 else 3), random.Random(seed)
        pair = []
        for _ in range(2):
            arcs = [edge[:: rng.choice([1, -1])] for edge in edges]
            weights = None
            if both_ways:
                arcs, weights = arcs + [arc[::-1] for arc in arcs], np.repeat([20, 1], len(edges))
            pair.append(_graph(n_nodes, [(tail, head) for tail, head in arcs], weights, True))
        yield pair[0], pair[1]


def partitions(graph: Graph) -> Ints:
    """Every partition of a small graph, a row each."""
    rows = [[0]]
    for _ in range(graph.n_nodes - 1):
        rows = [[*each, group] for each in rows for group in range(max(each) + 2)]
    return np.array(rows)


def for_objectives(signed: bool, two_mode: bool) -> dict[str, Graph]:
    """Graphs of every kind that an objective with these options may meet."""
    if two_mode:
        edges, sides = [(0, 3), (0, 4), (1, 3), (1, 5), (2, 5), (4, 2)], [0, 0, 0, 1, 1, 1, 1]
        kind = "a two-mode graph with an isolated node"
    else:
        edges, sides = [*_BARBELL, (1, 0), (4, 4)], None
        kind = "a graph with a self-loop and an isolated node"
    weights = np.array([0.5, 2, 1, 9, 0.1, 3, 1, 4, 1.5][: len(edges)])
    weightings = {"unweighted": None, "weighted": weights}
    if signed:
        weightings["signed"] = weights * (-1) ** np.arange(len(edges))
    ends = np.transpose(edges)
    graphs = {
        f"{kind}, {name} and {'directed' if directed else 'undirected'}": Graph.from_edges(
            7, ends[0], ends[1], values, directed, signed=signed, sides=sides
        )
        for name, values in weightings.items()
        for directed in (False, True)
    }
    return {
        name: each.unweighted() if "unweighted" in name else each for name, each in graphs.items()
    }
