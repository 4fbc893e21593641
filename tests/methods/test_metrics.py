"""Every metric against an independent library."""

import gc
import subprocess
import sys
import weakref

import clustering_mi
import igraph
import networkx as nx
import numpy as np
import pytest
from clusim.clustering import Clustering
from clusim.sim import element_sim
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.stats import entropy
from sklearn import metrics as sklearn

from benchbench import Graph, canonical
from benchbench_plugins.metrics._overlaps import overlaps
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
from support import all_partitions, graph_of, random_graph


def matched_share(truth, labels):
    table = sklearn.cluster.contingency_matrix(truth, labels)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(truth)


def pure_share(truth, labels):
    return sklearn.cluster.contingency_matrix(truth, labels).max(axis=0).sum() / len(truth)


def igraph_vi(truth, labels):
    return igraph.compare_communities(canonical(truth).tolist(), canonical(labels).tolist(), "vi")


def clusim_similarity(truth, labels):
    both = (Clustering().from_membership_list(canonical(each).tolist()) for each in (truth, labels))
    return element_sim(*both)


ORACLES = {
    nmi: sklearn.normalized_mutual_info_score,
    ami: sklearn.adjusted_mutual_info_score,
    ari: sklearn.adjusted_rand_score,
    vi: igraph_vi,
    accuracy: matched_share,
    purity: pure_share,
    reference_similarity: sklearn.adjusted_mutual_info_score,
}


def frozen(rows, dtype=np.int32):
    block = np.array(rows, dtype)
    block.setflags(write=False)
    return block


def noisy_copies(rng, truth, count):
    """Partitions from nearly the truth to unrelated, with more or fewer groups."""
    n = len(truth)
    return [
        np.where(rng.random(n) < rng.random(), truth, rng.integers(0, rng.integers(1, 30), n))
        for _ in range(count)
    ]


@pytest.mark.parametrize(("n", "groups"), [(9, 2), (34, 2), (40, 4), (60, 9), (200, 70), (3000, 5)])
def test_agreement_matches_the_libraries(n, groups):
    rng = np.random.default_rng(n)
    truth = 3 * rng.integers(0, groups, n)  # Gaps in the numbers, as partial truth leaves.
    block = frozen([*noisy_copies(rng, truth, 6), np.zeros(n), np.arange(n), truth])
    for score, oracle in ORACLES.items():
        expected = [oracle(truth, labels) for labels in block]
        assert score(block, truth) == pytest.approx(expected, abs=1e-8), score.name


@pytest.mark.parametrize(("n", "groups"), [(6, 2), (34, 2), (40, 4), (200, 70), (500, 5)])
def test_reduced_mi_and_element_centric_match_their_authors_packages(n, groups):
    rng = np.random.default_rng(n)
    truth = 3 * rng.permutation(np.arange(n) % groups)
    block = frozen([*noisy_copies(rng, truth, 12), np.zeros(n), np.arange(n), truth])
    theirs = [clustering_mi.normalized_mutual_information(labels, truth) for labels in block]
    assert reduced_mi(block, truth) == pytest.approx(theirs, abs=1e-5)
    theirs = [clusim_similarity(truth, labels) for labels in block]
    assert element_centric(block, truth) == pytest.approx(theirs)


def test_reduced_mi_gives_small_groups_nothing_and_is_never_undefined():
    n, rng = 1000, np.random.default_rng(0)
    block = frozen([np.arange(n), np.zeros(n), rng.integers(200, size=n)])
    truth = rng.integers(20, size=n)
    assert nmi(block, truth)[0] > 0.6 and np.abs(reduced_mi(block, truth)).max() < 0.01
    assert reduced_mi(block, block[0]).tolist() == [1, 0, 0]
    assert reduced_mi(block, block[1]).tolist() == [0, 1, 0]


@pytest.mark.parametrize("groups", [1, 2, 3, 4, 5, 8, 20])
def test_accuracy_finds_the_best_matching(groups, monkeypatch):
    monkeypatch.setattr("benchbench_plugins.metrics._matching._CELLS_AT_ONCE", 50)
    rng = np.random.default_rng(groups)
    truth = rng.integers(0, groups, 40)
    block = frozen(noisy_copies(rng, truth, 150))
    assert accuracy(block, truth).tolist() == [matched_share(truth, labels) for labels in block]


def test_ami_averages_zero_over_every_arrangement():
    block = frozen([row for row in all_partitions(8) if sorted(np.bincount(row)) == [1, 3, 4]])
    truth = np.array([0, 0, 0, 1, 1, 2, 2, 2])
    assert ami(block, truth).mean() == pytest.approx(0, abs=1e-12)
    assert ari(block, truth).mean() == pytest.approx(0, abs=1e-12)


def test_subdividing_is_told_apart_from_crossing():
    truth = np.repeat([0, 1], 4)
    block = frozen([[0, 0, 1, 1, 2, 2, 3, 3], [0, 0, 1, 1, 0, 0, 1, 1]])
    assert nmi(block, truth) == pytest.approx([2 / 3, 0])
    assert ari(block, truth)[0] == pytest.approx(4 / 11)
    assert accuracy(block, truth).tolist() == [0.5, 0.5]
    assert purity(block, truth).tolist() == [1, 0.5]


@pytest.mark.parametrize("labels", [[0], [0, 0, 0], [0, 1, 2], [0, 0, 1, 2, 2, 2, 3]])
def test_equal_partitions_score_exactly(labels):
    for score in ORACLES:
        assert score(frozen([labels]), np.array(labels)).tolist() == [0 if score is vi else 1]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(*[st.integers(0, 6)] * 3), min_size=1, max_size=30))
def test_scores_are_symmetric_and_ignore_the_rest_of_the_block(columns):
    first, second, truth = np.array(columns).T
    for score in ORACLES:
        alone = score(frozen([first]), truth)[0]
        assert score(frozen([second, first]), truth)[1] == alone
        if score is not purity:
            assert score(frozen([truth]), first)[0] == pytest.approx(alone, abs=1e-9)


def test_large_partitions_need_no_dense_table():
    n = 100_000
    truth = np.arange(n) // 20
    block = frozen([np.arange(n), np.arange(n) // 10, (np.arange(n) + 10) // 20])
    assert accuracy(block, truth).tolist() == [0.05, 0.5, 0.5]
    assert ami(block, truth)[0] == 0
    assert ari(block, truth) == pytest.approx([ORACLES[ari](truth, row) for row in block])


def test_narrow_label_types_do_not_overflow():
    rows = np.random.default_rng(0).integers(0, 256, (3, 400))
    assert (ami(frozen(rows, np.uint8), rows[0]) == ami(frozen(rows), rows[0])).all()


def test_the_table_is_shared_for_one_block_and_freed_with_it():
    block, truth = frozen([[0, 0, 1, 1]]), np.array([0, 0, 1, 1])
    assert overlaps(block, truth) is overlaps(block, truth.copy())
    truth[1] = 1
    assert ari(block, truth)[0] == 0
    table = weakref.ref(overlaps(block, truth))
    del block
    gc.collect()
    assert table() is None


def test_a_block_that_can_change_is_scored_afresh():
    block, truth = np.array([[0, 0, 1, 1]]), np.array([0, 0, 1, 1])
    assert purity(block, truth)[0] == 1
    block[:] = 0
    assert purity(block, truth)[0] == 0.5


@pytest.mark.parametrize("seed", range(30))
def test_structure_matches_networkx(seed):
    graph = random_graph(seed, most_nodes=25)
    plain, rng = graph.undirected().networkx, np.random.default_rng(seed)
    block = frozen([canonical(rng.integers(0, k, graph.n_nodes)) for k in (1, 2, 3, 5, 20)])
    scores = [score(block, graph) for score in (coverage, conductance, disconnected)]
    for labels, *ours in zip(block, *scores, balance(block), strict=True):
        groups = [np.flatnonzero(labels == group).tolist() for group in set(labels)]
        leaks = [
            nx.cut_size(plain, group) and nx.conductance(plain, group, weight="weight")
            for group in groups
            if sum(degree for _, degree in plain.degree(group))
        ]
        assert ours == pytest.approx(
            [
                sum(plain.subgraph(group).size("weight") for group in groups)
                / plain.size("weight"),
                np.mean(leaks),
                sum(not nx.is_connected(plain.subgraph(group)) for group in groups),
                entropy(np.bincount(labels), base=len(groups)) if len(groups) > 1 else 1,
            ]
        )


def test_structure_of_two_triangles():
    graph, block = graph_of("ab bc ac cd de ef df"), frozen([[0, 0, 0, 1, 1, 1]])
    assert coverage(block, graph) == pytest.approx([6 / 7])
    assert conductance(block, graph) == pytest.approx([1 / 7])
    assert disconnected(frozen([[0, 1, 1, 1, 0, 0]]), graph).tolist() == [1]


def test_a_long_shuffled_path_is_one_piece():
    nodes = np.random.default_rng(0).permutation(50_000)
    block = np.zeros((2, len(nodes)), int)
    block[1, nodes[100]] = 1
    path = Graph.from_edges(len(nodes), nodes[:-1], nodes[1:])
    assert disconnected(block, path).tolist() == [0, 1]


def test_scoring_karate_imports_no_heavy_library():
    script = """
import sys, numpy as np
from benchbench import Graph
from benchbench_plugins.datasets.real import karate
from benchbench_plugins.metrics import agreement, structure
data = karate()
block = np.random.default_rng(0).integers(0, 5, (50, 34))
agreement.accuracy(block, np.arange(34) // 17), agreement.ami(block, block[0])
agreement.reduced_mi(block, block[0])
structure.disconnected(block, Graph.from_edges(34, data.sources, data.targets))
print({"scipy", "numba", "networkx", "igraph"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_on_a_signed_graph_only_positive_edges_hold_a_group_together():
    graph = Graph.from_edges(4, [0, 1, 2], [1, 2, 3], [1, -1, 1], signed=True)
    labels = np.array([[0, 0, 1, 1], [0, 0, 0, 0], [0, 1, 1, 2]])
    assert disconnected(labels, graph).tolist() == [0, 1, 1]
    assert np.isnan([coverage(labels, graph), conductance(labels, graph)]).all()


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_structure_ignores_the_unit_of_the_weights(unit):
    graph, labels = graph_of("ab:2 bc cd:3 dd"), np.array([[0, 0, 1, 1], [0, 1, 1, 2]])
    scaled = Graph.from_edges(4, graph.sources, graph.targets, graph.weights * unit)
    for score in (coverage, conductance, disconnected):
        assert score(labels, scaled) == pytest.approx(score(labels, graph))
