from collections import Counter

import numpy as np
import pytest
from analysis import chance
from analysis.made import HALVES, network, problem, results
from scipy.stats import chisquare

from benchbench.analysis.significance import Significance
from benchbench.variants.rewiring import rewired
from support import graph_of, random_graph


def ties(graph):
    """Each node's ties by kind, and the weights of each tie."""
    arcs = zip(graph.sources.tolist(), graph.targets.tolist(), strict=True)
    weight = dict(zip(arcs, graph.weights.tolist(), strict=True))
    kinds = Counter()
    for a, b in weight:
        two_way = not graph.directed or (b, a) in weight
        kinds.update([(a, "loop")] if a == b else [(a, two_way or "out"), (b, two_way or "in")])
    return kinds, sorted(weight.values())


@pytest.mark.parametrize("seed", range(60))
def test_rewiring_keeps_degrees_mutual_ties_loops_and_weights(seed):
    graph = random_graph(seed, most_nodes=20)
    for draw in range(3):
        assert ties(rewired(graph, draw)) == ties(graph)


def test_ranks_stay_with_their_chooser():
    rng = np.random.default_rng(0)
    drawn = rewired(chance.with_ranked_choices(rng), 0)
    assert (np.sort(drawn.weights.reshape(-1, 3)) == [1, 2, 3]).all()


@pytest.mark.parametrize(
    ("edges", "directed", "graphs"), [("ab bc cd de ef fa", False, 70), ("ae bf cg dh", True, 24)]
)
def test_every_graph_with_those_degrees_is_equally_likely(edges, directed, graphs):
    graph = graph_of(edges, directed)
    counts = Counter(rewired(graph, draw).digest for draw in range(40 * graphs))
    assert len(counts) == graphs
    assert chisquare(list(counts.values())).pvalue > 0.01


@pytest.mark.parametrize(
    "make",
    [chance.survey, chance.half_returned, chance.with_ranked_choices],
    ids=lambda f: f.__name__,
)
def test_classes_without_groups_are_seldom_significant(make):
    # A true 5% gives more than 7 of 60 once in a hundred times.
    assert chance.share_significant(make, graphs=60, rewirings=19) <= 7 / 60


def test_classes_with_groups_are_significant():
    assert chance.share_significant(chance.with_five_groups, graphs=20, rewirings=19) >= 0.85


def test_ties_count_against_the_graph():
    assert Significance(0.3, np.array([0.1, 0.3 - 1e-12, 0.4])).p_value == 3 / 4


@pytest.mark.parametrize("edges", ["ab ac ad ae af", "aa bb cc dd ee ff"])
def test_a_graph_that_cannot_be_rewired_is_not_significant(edges):
    found = results(problem({"a": [HALVES]}, network(graph_of(edges))), rewirings=19)
    assert found.overview.p_value[0] == 1


def test_the_stored_test_is_reused():
    store = {}
    results(problem({"a": [HALVES]}), rewirings=3, store=store)
    (key,) = store
    store[key] = [0.5, 0.1, 0.2, 0.3]
    assert results(problem({"a": [HALVES]}), rewirings=3, store=store).overview.p_value[0] == 1 / 4
