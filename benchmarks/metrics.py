"""Scoring a block of partitions, against calling a library on each of them.

The partitions are the true groups with a tenth of the nodes moved at random. A peer is timed on a
sample of the block, and its scores must equal ours. Times are per partition. igraph has no AMI, and
is given its labels as lists. The last row of each size is every built-in metric, which a run pays
once for each distinct partition.
"""

from functools import partial

import clustering_mi
import igraph
import numpy as np
from sklearn import metrics as sklearn

from benchbench import Graph, canonical
from benchbench_plugins.datasets.block_models import planted_partition
from benchbench_plugins.datasets.real import karate
from benchbench_plugins.metrics.agreement import (
    accuracy,
    ami,
    ari,
    element_centric,
    nmi,
    purity,
    reduced_mi,
    reference_similarity,
    vi,
)
from benchbench_plugins.metrics.structure import balance, conductance, coverage, disconnected
from benchmarks.measure import Row, best_time

SCIKIT_LEARN = {
    nmi: sklearn.normalized_mutual_info_score,
    ami: sklearn.adjusted_mutual_info_score,
    ari: sklearn.adjusted_rand_score,
}
CLUSTERING_MI = {
    reduced_mi: lambda truth, labels: clustering_mi.normalized_mutual_information(labels, truth)
}
IGRAPH = {
    score: partial(igraph.compare_communities, method=method)
    for score, method in ((nmi, "nmi"), (ari, "adjusted_rand"), (vi, "vi"))
}


def ours(scores, block, truth):
    block = block.view()  # A new object, so that nothing is reused from the last repeat.
    return [score(block, truth) for score in scores]


def one_by_one(peers, rows, truth):
    return [[peer(truth, row) for row in rows] for peer in peers.values()]


def everything(block, truth, graph):
    block = block.view()
    for score in (nmi, ami, reduced_mi, element_centric, ari, vi, accuracy, purity):
        score(block, truth)
    reference_similarity(block, block[0])
    for score in (coverage, conductance, disconnected):
        score(block, graph)
    balance(block)


def measure():
    rng = np.random.default_rng(0)
    large = planted_partition(groups=200, size=500, degree=10)
    for data, count, sample, target in ((karate(), 10_000, 100, 10), (large, 6, 1, 1)):
        graph = Graph.from_edges(len(data.names), data.sources, data.targets)
        truth = np.unique(data.attributes[data.truth], return_inverse=True)[1]
        shape = (count, graph.n_nodes)
        strays = rng.integers(0, truth.max() + 3, shape)
        block = canonical(np.where(rng.random(shape) < 0.1, strays, truth))
        block.setflags(write=False)
        size = f"{graph.n_nodes:,} nodes"
        for name, peers, given, goal in (
            ("scikit-learn", SCIKIT_LEARN, (block[:sample], truth), target),
            ("clustering-mi", CLUSTERING_MI, (block[:sample], truth), None),
            ("igraph", IGRAPH, (block[: 10 * sample].tolist(), truth.tolist()), None),
        ):
            seconds, scores = best_time(partial(ours, peers, block, truth))
            theirs, expected = best_time(partial(one_by_one, peers, *given), repeats=2)
            scored = len(given[0])
            np.testing.assert_allclose(np.array(scores)[:, :scored], expected, atol=1e-5)
            case = f"{', '.join(score.name.upper() for score in peers)}; {size}"
            yield Row(case, seconds / count, name, theirs / scored, goal)
        seconds, _ = best_time(partial(everything, block, truth, graph))
        yield Row(f"All 13 metrics; {size}", seconds / count)
