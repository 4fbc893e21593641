"""Small graphs and slow, plain oracles that many tests share."""

import random
import time
from fractions import Fraction
from pathlib import Path

import psutil
import pytest

from benchbench import Graph

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")
QUICK = {"optimum": False, "significance": 0, "quiet": True}
"""Arguments for a `benchbench.run` that needs only its trials."""


def running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=60):
    """Poll until another process has made the condition true."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def graph_of(edges, directed=False, nodes=None):
    """Build a graph from text such as "ab bc:9". Nodes are numbered in sorted order."""
    parts = [edge.partition(":") for edge in edges.split()]
    names = nodes or sorted({name for ends, _, _ in parts for name in ends})
    sources, targets = ([names.index(ends[side]) for ends, _, _ in parts] for side in (0, 1))
    weights = [float(weight or 1) for _, _, weight in parts]
    return Graph.from_edges(len(names), sources, targets, weights, directed, signed=True)


def shared_graph(name):
    """Read one of the shared real graphs, with the isolated nodes that its header counts."""
    header, *lines = (SHARED / "graphs" / f"{name}.edges").read_text().splitlines()
    facts = dict(field.split("=") for field in header.split()[1:])
    sources, targets, *weights = zip(*(map(float, line.split()) for line in lines), strict=True)
    weights = weights[0] if weights else None
    return Graph.from_edges(int(facts["n"]), sources, targets, weights, facts["directed"] == "1")


def random_graph(seed, most_nodes=8):
    """A seeded graph that may be weighted, directed, looped or disconnected."""
    rng = random.Random(seed)
    n, directed, loops = rng.randint(3, most_nodes), rng.random() < 0.5, rng.random() < 0.4
    density = rng.uniform(1.2, 4) / n
    pairs = [
        (a, b)
        for a in range(n)
        for b in range(0 if directed else a, n)
        if (a != b or loops) and rng.random() < density
    ] or [(0, 1)]
    weight = rng.choice(
        [lambda: 1, lambda: rng.randint(1, 5), lambda: rng.randint(1, 30) / 10, rng.random]
    )
    return Graph.from_edges(n, *zip(*pairs, strict=True), [weight() for _ in pairs], directed)


def with_signs(graph, seed):
    """The same graph with about two in five of its weights made negative."""
    signs = random.Random(seed).choices([1, -1], [3, 2], k=graph.n_edges)
    edges = graph.sources, graph.targets, graph.weights * signs
    return Graph.from_edges(graph.n_nodes, *edges, graph.directed, signed=True)


def all_partitions(n):
    """Every partition of n nodes, as lists of labels."""
    found = [[0]]
    for _ in range(n - 1):
        found = [[*labels, group] for labels in found for group in range(max(labels) + 2)]
    return found


def plain_modularity(graph, labels, resolution=1, number=Fraction):
    """Q straight from its definition, exactly unless `number` is float."""
    edges = zip(graph.sources.tolist(), graph.targets.tolist(), graph.weights.tolist(), strict=True)
    arcs = [(labels[a], labels[b], number(str(weight))) for a, b, weight in edges]
    if not graph.directed:
        arcs += [(b, a, weight) for a, b, weight in arcs]
    total = sum(weight for _, _, weight in arcs)
    expected = sum(
        sum(w for a, _, w in arcs if a == group) * sum(w for _, b, w in arcs if b == group)
        for group in set(labels)
    )
    inside = sum(weight for a, b, weight in arcs if a == b)
    return inside / total - number(str(resolution)) * expected / total**2


def enumerated_optimum(graph, resolution=1):
    """The best Q over every partition, as a float."""
    return max(
        plain_modularity(graph, labels, resolution, float)
        for labels in all_partitions(graph.n_nodes)
    )
