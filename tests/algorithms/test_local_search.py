"""The shared search on pair sums of every shape, against the matrix of all pairs' gains."""

import numpy as np
import pytest
from algorithms.pair_sums import best_move, gains_of, random_pair_sum, sum_of, two_camps
from scipy.sparse.csgraph import connected_components

from benchbench import canonical
from benchbench_plugins.local_search.leiden import Leiden, leiden_method
from benchbench_plugins.local_search.trials import Method, Trials

ONE_SWEEPING_LEVEL = Method(shuffled=True, refines=False, limit=1)


def test_louvain_ends_where_no_move_to_any_group_gains():
    for seed in range(400):
        pair_sum = random_pair_sum(seed, most_nodes=40)
        if pair_sum.links.min(initial=0) >= 0 and all(each.repels for each in pair_sum.products):
            continue  # Here Louvain tries only the neighbours' groups.
        order = np.arange(pair_sum.size)[None]
        [labels] = Trials(pair_sum).run(ONE_SWEEPING_LEVEL, np.array([seed]), order)
        assert best_move(gains_of(pair_sum), labels) <= 0, seed


def test_leiden_never_loses_and_ends_where_no_move_or_merge_gains():
    for seed in range(400):
        pair_sum = random_pair_sum(seed, most_nodes=40)
        gains, search = gains_of(pair_sum), Leiden(pair_sum, seed)
        start = np.random.default_rng(seed).integers(1 + seed % pair_sum.size, size=pair_sum.size)
        once, labels = search.run(start, iterations=1), search.run(start)
        assert sum_of(pair_sum, once) >= sum_of(pair_sum, start), seed
        assert sum_of(pair_sum, labels) >= sum_of(pair_sum, start), seed
        groups = np.eye(labels.max() + 1)[labels]
        assert best_move(gains, labels) <= 0, seed
        assert np.triu(groups.T @ gains @ groups, 1).max() <= 0, seed


def test_leiden_joins_groups_by_positive_links_where_products_repel():
    for seed in range(400):
        pair_sum = random_pair_sum(seed, most_nodes=40, repelling=True)
        start = np.zeros(pair_sum.size, int) if seed % 2 else None
        labels = Leiden(pair_sum, seed).run(start, iterations=1 + seed % 3)
        positive = np.zeros((pair_sum.size, pair_sum.size), bool)
        positive[pair_sum.firsts, pair_sum.seconds] = pair_sum.links > 0
        assert connected_components(positive & (labels[:, None] == labels))[0] == labels.max() + 1


@pytest.mark.parametrize("method", [ONE_SWEEPING_LEVEL, leiden_method(50)])
def test_nodes_with_no_links_gather_where_a_product_attracts(method):
    pair_sum = two_camps(600)
    labels = Trials(pair_sum).run(method, np.array([0]), np.arange(600)[None])
    assert canonical(labels[0]).tolist() == [0, 1] * 300


def test_the_seed_and_the_calls_decide_the_answers():
    pair_sum = random_pair_sum(5, most_nodes=200)
    first, second = Leiden(pair_sum, 3), Leiden(pair_sum, 3)
    assert [first.run().tolist() for _ in range(5)] == [second.run().tolist() for _ in range(5)]


@pytest.mark.parametrize("start", [[0, 1], [0, 1, 2, 4], [0, -1, 0, 0], [0, np.nan, 0, 0]])
def test_refuses_a_start_that_the_kernel_would_read_past(start):
    with pytest.raises(ValueError, match="each of the 4 nodes"):
        Leiden(two_camps(4)).run(np.array(start))
