"""Seeded graphs without much structure, which are the hard ones for their size."""

import random

from benchbench import Graph


def random_class(seed, pupils=None):
    """A made-up class of 30 to 40 pupils who each name 3 to 5 others. Odd seeds are directed."""
    rng = random.Random(seed)
    pupils, named = pupils or rng.randint(30, 40), rng.randint(3, 5)
    arcs = [
        (pupil, other)
        for pupil in range(pupils)
        for other in rng.sample([other for other in range(pupils) if other != pupil], named)
    ]
    graph = Graph.from_edges(pupils, *zip(*arcs, strict=True), directed=True)
    return graph if seed % 2 else graph.undirected().unweighted()


def reweighted(graph, seed, spread=1.0):
    """The graph with log-normal weights, which no common factor makes whole."""
    rng = random.Random(seed)
    weights = [rng.lognormvariate(0, spread) for _ in range(graph.n_edges)]
    return Graph.from_edges(graph.n_nodes, graph.sources, graph.targets, weights, graph.directed)
