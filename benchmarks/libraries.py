"""The general routines that we write ourselves, beside the library's. Imports are not counted."""

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from benchbench import Graph, connected
from benchbench_plugins.metrics.agreement import accuracy
from benchbench_plugins.reports._charts import layout
from benchmarks.measure import Row, best_time


def components(n_nodes, n_edges):
    ends = tuple(np.random.default_rng(0).integers(n_nodes, size=(2, n_edges), dtype=np.int32))

    def in_scipy():
        links = coo_array((np.ones(n_edges, bool), ends), (n_nodes, n_nodes))
        return connected_components(links, directed=False)[1]

    ours, labels = best_time(lambda: connected(n_nodes, *ends))
    theirs, same = best_time(in_scipy)
    assert (labels == same).all()
    return Row(f"Components, {n_edges:,} edges", ours, "scipy", theirs)


def matching(n_nodes, n_groups, count):
    rng = np.random.default_rng(0)
    truth, shape = rng.integers(n_groups, size=n_nodes), (count, n_nodes)
    block = np.where(rng.random(shape) < 0.2, rng.integers(n_groups, size=shape), truth)

    def in_scipy(labels):
        shared = np.bincount(labels * n_groups + truth, minlength=n_groups**2).reshape(n_groups, -1)
        return shared[linear_sum_assignment(shared, maximize=True)].sum() / n_nodes

    ours, shares = best_time(lambda: accuracy(block, truth))
    theirs, same = best_time(lambda: list(map(in_scipy, block)))
    assert shares.tolist() == same
    return Row(f"Accuracy of {count:,} partitions, {n_groups:,} groups", ours, "scipy", theirs)


def stress_layout(n_groups, size):
    planted = nx.planted_partition_graph(n_groups, size, 0.5, 1 / (n_groups * size), seed=1)
    graph = Graph.from_edges(len(planted), *np.transpose(planted.edges))
    groups = np.arange(graph.n_nodes) // size
    wanted = {at: dict(enumerate(row)) for at, row in enumerate(layout._distances(graph, groups))}
    ours, _ = best_time(lambda: layout.positions(graph, groups))
    theirs, _ = best_time(lambda: nx.kamada_kawai_layout(planted, wanted))
    return Row(f"Layout, {graph.n_nodes} nodes", ours, "networkx Kamada-Kawai", theirs)


def measure():
    yield from (components(30, 60), components(100_000, 1_000_000))
    yield from (matching(34, 2, 5000), matching(115, 12, 2000), matching(100_000, 2000, 2))
    yield from (stress_layout(3, 11), stress_layout(10, 12))
