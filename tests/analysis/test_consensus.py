import tracemalloc

import numpy as np
import pytest
from analysis.made import HALVES, LOPSIDED, PAIRS, problem, results
from hypothesis import given, settings
from hypothesis import strategies as st

from benchbench import Graph, canonical
from benchbench.analysis.consensus import find_consensus
from benchbench.analysis.ensemble import Ensemble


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
    disputes = np.abs(joined(ensemble.labels) - together).sum(axis=(1, 2))
    assert np.abs(joined(found.labels) - together).sum() <= disputes.min() + 1e-5
    for node in nodes:
        mates = (found.labels == found.labels[node]) & (nodes != node)
        alone = ensemble.shares @ (joined(ensemble.labels)[:, node].sum(axis=1) == 1)
        expected = together[node, mates].mean() if mates.any() else alone
        assert found.stability[node] == pytest.approx(expected)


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


def test_the_pool_weighs_algorithms_equally_and_leaves_baselines_out():
    answers = {"many": [LOPSIDED] * 50, "one": [HALVES], "two": [HALVES] * 2, "floor": [PAIRS] * 9}
    found = results(problem(answers, floor={"baseline": True}))
    assert found.nodes.consensus.tolist() == [1, 1, 1, 2, 2, 2]
    assert found.nodes.stability.tolist() == pytest.approx([5 / 6, 5 / 6, 2 / 3, 1, 1, 1])
    assert found.placements.algorithm.unique().tolist() == ["many", "one", "two"]
    assert found.problems[0].coassignment(np.array([2, 3]))[0, 1] == pytest.approx(1 / 3)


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
