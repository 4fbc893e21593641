import copy
import itertools
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchbench import Graph, canonical, modularity, modularity_sum
from benchbench.planning.orders import Orders
from benchbench.plugin.answers import NotAPartition, to_labels
from support import graph_of, plain_modularity, random_graph


@pytest.mark.parametrize("resolution", [1, 0.3, 2.5, 1 / 3])
def test_modularity_equals_its_definition_igraph_and_networkx(resolution):
    for seed in range(100):
        graph, rng = random_graph(seed, 12), random.Random(seed)
        labels = [rng.randrange(3) for _ in range(graph.n_nodes)]
        groups = [{node for node, own in enumerate(labels) if own == each} for each in set(labels)]
        peers = [
            float(plain_modularity(graph, labels, resolution)),
            graph.igraph.modularity(labels, "weight", resolution),
            nx.community.modularity(graph.networkx, groups, resolution=resolution),
        ]
        assert peers == pytest.approx([modularity(graph, labels, resolution)] * 3, abs=1e-12)


@pytest.mark.parametrize(
    ("edges", "directed", "labels", "q"),
    [
        ("ab bc:9 cd da:9", False, [0, 1, 1, 0], Fraction(2, 5)),
        ("ab:0.1 bc:0.9 cd:0.1 da:0.9", False, [0, 1, 1, 0], Fraction(2, 5)),
        ("ab bc ac de ef df cd aa", False, [0, 0, 0, 1, 1, 1], Fraction(47, 128)),
        ("ab bc ca de ef fd ad be", True, [0, 0, 0, 1, 1, 1], Fraction(9, 32)),
        ("ab bc ca de ef fd ad be", False, [0, 0, 0, 1, 1, 1], Fraction(1, 4)),
    ],
)
def test_known_values_are_exact(edges, directed, labels, q):
    scorer = modularity_sum(graph_of(edges, directed))
    assert int(scorer.sums(np.array([labels]))[0]) * scorer.unit == q


@pytest.mark.parametrize("scale", [1e-300, 1e-12, 3, 1e18, 1e300])
def test_the_scale_of_the_weights_does_not_matter(scale):
    graph = Graph.from_edges(4, [0, 1, 2, 3], [1, 2, 3, 0], np.array([1, 9, 1, 9]) * scale)
    assert modularity(graph, [0, 1, 1, 0]) == pytest.approx(0.4, abs=1e-12)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-(2**40), 2**40) | st.integers(0, 3), min_size=1, max_size=12))
def test_canonical_labels_number_groups_by_first_node(labels):
    firsts = list(dict.fromkeys(labels))
    expected = [firsts.index(label) for label in labels]
    assert canonical([labels, expected]).tolist() == [expected, expected]


def test_reordering_sorts_the_edges_and_keeps_the_graph():
    for seed in range(50):
        graph = random_graph(seed)
        order = np.random.default_rng(seed).permutation(graph.n_nodes)
        presented = graph.reordered(order)
        edges = list(zip(presented.sources.tolist(), presented.targets.tolist(), strict=True))
        assert edges == sorted(edges)
        assert presented.given.tolist() == order.tolist()
        assert (presented.csr.toarray() == graph.csr.toarray()[np.ix_(order, order)]).all()


def test_dropping_direction_sums_opposite_arcs():
    assert graph_of("ab ba:2 bc", directed=True).undirected().weights.tolist() == [3, 1]


def test_a_copy_has_views_of_its_own():
    graph = graph_of("ab bc")
    graph.igraph.delete_edges([0])
    graph.csr.data[:] = 7
    assert copy.copy(graph).igraph.ecount() == 2
    assert copy.copy(graph).csr.sum() == 4


def test_an_order_depends_only_on_its_number():
    few, many = Orders(9, 3), Orders(9, 500)
    assert (few.permutations(np.arange(3)) == many.permutations(np.arange(3))).all()
    assert Orders(9, ("given", 2)).digests.tolist() == many.digests[[0, 2]].tolist()
    assert few.permutations(np.arange(1)).tolist() == [list(range(9))]


def test_shuffles_are_uniform():
    from scipy.stats import chisquare

    _, counts = np.unique(Orders(5, 24_000).digests, return_counts=True)
    assert len(counts) == 120
    assert chisquare(counts).pvalue > 0.01


def test_all_orders_are_every_permutation():
    orders = Orders(5, "all")
    expected = list(map(list, itertools.permutations(range(5))))
    assert orders.permutations(np.arange(len(orders))).tolist() == expected


@pytest.mark.parametrize(
    "answer",
    [
        [5, 5, 2],
        ["x", "x", "y"],
        np.array([1.0, 1.0, 0.0]),
        np.array([True, True, False]),
        [{2}, {0, 1}, set()],
        {frozenset({0, 1}), frozenset({2})},
        {2: "b", 0: "a", 1: "a"},
    ],
)
def test_every_spelling_of_a_partition(answer):
    assert canonical(to_labels(answer, 3)).tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (None, "returned NoneType"),
        ([0, 1], "2 labels for 3 nodes"),
        ([0.5, 0.7, 1], "node 0 has the label 0.5"),
        ([0, None, 1], "node 1 has the label None"),
        ([0, float("nan"), 1], "node 1 has the label nan"),
        ([{0, 1}, {1, 2}], "node 1 is listed twice"),
        ([{0, 1}], "node 2 is in no group"),
        ([{0, 1}, {2, 3}], "holds 3"),
        ([{0, 1}, {-1}], "holds -1"),
        ({0: 1, 1: 1}, "node 2 has no label"),
        ({0, 1, 2}, "a single set"),
    ],
)
def test_what_is_not_a_partition_is_named(answer, fault):
    with pytest.raises(NotAPartition, match=fault):
        to_labels(answer, 3)
