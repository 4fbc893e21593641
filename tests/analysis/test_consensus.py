import tracemalloc

import numpy as np
import pytest
from analysis.made import HALVES, LOPSIDED, PAIRS, WHOLE, problem, results, said
from hypothesis import given, settings
from hypothesis import strategies as st

from benchbench import Graph, canonical
from benchbench.analysis.groups.consensus import find_consensus
from benchbench.analysis.groups.ensemble import Ensemble


def joined(labels):
    return labels[..., :, None] == labels[..., None, :]


def complete(n):
    return Graph.from_edges(n, *np.triu_indices(n, 1))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10**6), st.integers(2, 30), st.integers(2, 8), st.integers(1, 30))
def test_against_the_dense_matrix(seed, n, runs, groups):
    rng = np.random.default_rng(seed)
    ensemble = Ensemble(canonical(rng.integers(groups, size=(runs, n))), rng.dirichlet([1] * runs))
    together = np.tensordot(ensemble.shares, joined(ensemble.labels), 1)
    found = find_consensus(complete(n), ensemble)
    nodes = np.arange(n)
    assert ensemble.together(nodes[:, None], nodes) == pytest.approx(together)
    own, theirs = joined(found.labels), joined(ensemble.labels)
    matches = 2 * (own & theirs).sum(axis=2) / (own.sum(axis=1) + theirs.sum(axis=2))
    assert found.stability == pytest.approx(ensemble.shares @ matches)


def test_a_node_torn_three_ways_joins_a_group_and_a_loner_stays_alone():
    groups = np.arange(30) // 10
    runs = canonical([[*groups, torn, loner] for torn, loner in ((0, 3), (1, 3), (2, 3), (0, 1))])
    found = find_consensus(complete(32), Ensemble(runs, np.full(4, 1 / 4)))
    assert found.labels.tolist() == [*groups, 0, 3]
    assert found.stability[30:] == pytest.approx([(2 + 2 / 11) / 4, (3 + 1 / 6) / 4])


def test_a_leaf_follows_the_neighbour_that_no_run_parts_it_from():
    groups = np.arange(20) // 10
    runs = canonical([[*groups, side, side] for side in (0, 1, 1)])
    edges = np.r_[np.triu_indices(21, 1)[0], 20], np.r_[np.triu_indices(21, 1)[1], 21]
    start = np.r_[groups, 1, 2]
    found = find_consensus(Graph.from_edges(22, *edges), Ensemble(runs, np.full(3, 1 / 3)), [start])
    assert found.labels.tolist() == [*groups, 1, 1]


def test_a_node_is_not_kept_from_its_group_by_a_leaf_that_is_lost_too():
    groups = np.arange(20) // 10
    runs = canonical([[*groups, side, side] for side in (0, 1, 1, 1)])
    edges = np.r_[np.triu_indices(21, 1)[0], 20], np.r_[np.triu_indices(21, 1)[1], 21]
    start = np.r_[groups, 0, 2]
    found = find_consensus(Graph.from_edges(22, *edges), Ensemble(runs, np.full(4, 1 / 4)), [start])
    assert found.labels.tolist() == [*groups, 1, 1]


def test_nodes_that_hardly_ever_move_are_not_named():
    found = results(problem({"a": [HALVES] * 99 + [LOPSIDED]}))
    assert "Over the runs of a, no node's stability is under 95%." in said(found)


def test_it_finds_groups_that_no_single_run_has():
    rng = np.random.default_rng(0)
    planted = np.arange(60) // 15
    noisy = np.where(rng.random((30, 60)) < 0.15, rng.integers(4, size=(30, 60)), planted)
    assert not (noisy == planted).all(axis=1).any()
    found = find_consensus(complete(60), Ensemble(canonical(noisy), np.full(30, 1 / 30)))
    assert found.labels.tolist() == planted.tolist()


def test_it_parts_groups_that_each_run_merges_differently():
    rng = np.random.default_rng(0)
    planted = np.arange(200) // 5
    runs = canonical([(rng.permutation(40) // 4)[planted] for _ in range(9)])
    path = Graph.from_edges(200, np.arange(199), np.arange(1, 200))
    found = find_consensus(path, Ensemble(runs, np.full(9, 1 / 9)))
    assert found.labels.tolist() == planted.tolist()


def test_the_pool_weighs_equally_the_algorithms_that_seek_the_optimum():
    answers = {"many": [LOPSIDED] * 50, "one": [HALVES], "two": [HALVES] * 2}
    others = {"floor": [PAIRS] * 9, "coarse": [WHOLE], "solver": [HALVES]}
    roles = {"floor": {"baseline": True}, "coarse": {"seeks": False}, "solver": {"exact": True}}
    found = results(problem(answers | others, **roles))
    lopsided = np.array([4 / 5, 4 / 5, 2 / 7, 6 / 7, 6 / 7, 6 / 7])
    assert found.nodes.consensus.tolist() == [1, 1, 1, 2, 2, 2]
    assert found.nodes.stability.tolist() == pytest.approx((2 + lopsided) / 3)
    assert found.groups.stability.tolist() == pytest.approx(
        found.nodes.groupby("best").stability.mean().tolist()
    )
    assert found.overview.pool[0] == "many, one, two"
    assert "Over the runs of many, one and two, the node least" in said(found)
    assert found.placements.algorithm.unique().tolist() == [*answers, "coarse", "solver"]
    assert found.problems[0].coassignment(np.array([2, 3]))[0, 1] == pytest.approx(1 / 3)


def test_without_a_seeker_the_other_heuristics_are_pooled_and_that_is_said():
    answers = {"flow": [HALVES, LOPSIDED], "solver": [HALVES]}
    found = results(problem(answers, flow={"seeks": False}, solver={"exact": True}))
    assert found.overview.pool[0] == "flow"
    assert "No algorithm here is known to optimise modularity as posed" in said(found)


@pytest.mark.parametrize("size", [2, 25_000])
def test_memory_grows_with_nodes_not_pairs(size):
    n = 50_000
    path = Graph.from_edges(n, np.arange(n - 1), np.arange(1, n))
    runs = canonical([(np.arange(n) + shift) // size for shift in (0, 0, 1)])
    tracemalloc.start()
    found = find_consensus(path, Ensemble(runs, np.full(3, 1 / 3)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.labels == runs[0]).all()
    assert peak < 1000 * n
