"""Small seeded problems for every objective, and their optima by trying every partition."""

import random
from fractions import Fraction
from functools import cache

import numpy as np

from benchbench import Graph, Terms, objective, terms
from benchbench_plugins.objectives.bipartite_modularity import bipartite_modularity
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.objectives.signed_modularity import signed_modularity
from benchbench_plugins.optimum.exact import exact
from support import all_partitions, random_graph, with_signs

KINDS = ("modularity", "cpm", "signed_modularity", "bipartite_modularity", "random_terms")


@cache
def partitions(n):
    return np.array(all_partitions(n))


def problem(kind, seed, most_nodes=8):
    """An objective on a graph that may be signed, directed, looped or disconnected."""
    graph, rng = random_graph(seed, most_nodes), random.Random(seed)
    resolution = rng.choice([1, 1, 0.5, 2, 1.3, 2**0.5, 7])
    if kind == "modularity":
        return modularity.on(graph, resolution=resolution)
    if kind == "bipartite_modularity":
        return bipartite_modularity.on(two_mode(graph), resolution=resolution)
    graph = with_signs(graph, seed) if seed % 5 else graph
    if kind == "cpm":
        return cpm.on(graph, resolution=rng.choice([None, 0, 0, 0.1, 0.5, 1 / 3]))
    if kind == "signed_modularity":
        form = {"negative": "asymmetric"} if seed % 3 == 0 else {}
        return signed_modularity.on(graph, resolution=resolution, **form)
    return random_terms(graph, seed)


def two_mode(graph):
    """The graph with an odd node at one end of each edge, and an even one at the other."""
    n, tails, heads = graph.n_nodes, graph.sources, graph.targets
    heads = np.where((tails + heads) % 2, heads, np.where(heads, heads - 1, 1))
    return Graph.from_edges(n, tails, heads, graph.weights, graph.directed, sides=np.arange(n) % 2)


def random_terms(graph, seed):
    """A user's objective with up to two sums over edges and three products, of any sign."""
    rng = np.random.default_rng(seed)

    def draw(count):
        values = rng.normal(size=count) if seed % 4 == 0 else rng.integers(-3, 4, count) / 2
        return rng.choice([np.abs(values), values, values * (rng.random(count) < 0.4)])

    insides = [(int(rng.integers(-1, 4)), draw(graph.n_edges)) for _ in range(rng.integers(3))]
    products = []
    for _ in range(rng.integers(4)):
        left = draw(graph.n_nodes)
        right = left if rng.random() < 0.5 else draw(graph.n_nodes)
        products.append((Fraction(int(rng.integers(-3, 3)), 7), left, right))

    @objective(lower_is_better=seed % 2 == 1, signed=True)
    def mine(graph, labels):
        inside = labels[graph.sources] == labels[graph.targets]
        linked = sum(times * values[inside].sum() for times, values in insides)
        pairs = sum(t * (np.bincount(labels, a) @ np.bincount(labels, b)) for t, a, b in products)
        return 3 + linked + pairs

    @mine.pair_sum
    def _(graph):
        linked = sum((times * terms.inside(values) for times, values in insides), Terms())
        return 3 + linked + sum(times * terms.product(a, b) for times, a, b in products)

    return mine.on(graph)


def enumerated(objective):
    """The best value, which the objective's own function confirms."""
    rows = partitions(objective.graph.n_nodes)
    best = rows[objective.merits(rows).argmax()][None]
    objective.check(best)
    return objective.score(best[0])


def verify(objective, labels, certificate, **bound):
    exact.check_certificate(
        objective.graph, objective.resolution, labels, certificate, objective=objective, **bound
    )
