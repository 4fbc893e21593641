"""Small problems with many ties, and what trying every partition says of them."""

import random
from fractions import Fraction
from itertools import combinations

import numpy as np
from optimum.problems import KINDS, partitions, problem

from benchbench import Graph, canonical
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.objectives.signed_modularity import signed_modularity
from support import with_signs


def cycle(n):
    return [(i, (i + 1) % n) for i in range(n)]


def ring_of_cliques(count, size):
    inside = [(size * c + a, size * c + b) for c in range(count) for a, b in clique(size)]
    return inside + [(size * c + 1, size * ((c + 1) % count)) for c in range(count)]


def clique(n):
    return list(combinations(range(n), 2))


def grid(rows, columns):
    across = [(i, i + 1) for i in range(rows * columns) if (i + 1) % columns]
    return across + [(i, i + columns) for i in range((rows - 1) * columns)]


def twins(left, right):
    return [(a, left + b) for a in range(left) for b in range(right)]


def graph_from(edges, extra=0, directed=False):
    return Graph.from_edges(
        int(np.max(edges)) + 1 + extra, *zip(*edges, strict=True), None, directed
    )


def symmetric_problem(seed, most_nodes=8):
    """Cycles, rings of cliques, grids, stars and twins, side by side and with isolated nodes."""
    rng, edges, size = random.Random(seed), [], 0
    shapes = [
        *map(cycle, range(3, 10)),
        *map(clique, range(2, 6)),
        grid(2, 3),
        grid(2, 4),
        grid(3, 3),
    ]
    shapes += (
        [twins(1, n) for n in range(2, 7)] + [twins(2, n) for n in range(2, 6)] + [twins(3, 3)]
    )
    shapes += [ring_of_cliques(2, 3), ring_of_cliques(3, 3), ring_of_cliques(4, 2), grid(1, 5)]
    while fitting := [shape for shape in shapes if size + np.max(shape) < most_nodes]:
        shape = rng.choice(fitting)
        edges, size = edges + [(a + size, b + size) for a, b in shape], size + np.max(shape) + 1
        if rng.random() < 0.3:
            break
    graph = graph_from(edges, rng.randint(0, most_nodes - size), rng.random() < 0.2)
    graph = graph.reordered(np.array(rng.sample(range(graph.n_nodes), graph.n_nodes)))
    if seed % 4 == 0:
        graph = with_signs(graph, seed) if seed % 8 else graph
        return cpm.on(graph, resolution=rng.choice([0, 0, 0.25, 0.5, 1, 1 / 3]))
    if seed % 8 == 1:
        return signed_modularity.on(with_signs(graph, seed), resolution=rng.choice([1, 0.5]))
    return modularity.on(graph, resolution=rng.choice([1, 1, 1, 0.5, 2, 0.1]))


def any_problem(seed, most_nodes=8):
    """Two in three are symmetric. The others take every objective, weight and sign in turn."""
    if seed % 3:
        return symmetric_problem(seed, most_nodes)
    return problem(KINDS[seed // 3 % len(KINDS)], seed, most_nodes)


def every_partition(objective):
    """All those that leave the isolated nodes alone."""
    rows = partitions(objective.graph.n_nodes)
    for node in objective.lone:
        rows = rows[(rows == rows[:, [node]]).sum(axis=1) == 1]
    return rows


def gaps_of(objective, rows, best):
    """How far each row is from the merit `best`, as exact fractions where sums are exact."""
    losses, unit = best - objective.merits(canonical(rows)), abs(objective.pair_sum.unit)
    losses[np.abs(losses) <= objective.pair_sum.tolerance] = 0
    return losses, Fraction(1) / unit
