"""Pair sums against sums written out in fractions."""

import random
from fractions import Fraction

import numpy as np
import pytest

from benchbench import Graph, InputError, PairSum, modularity, objective, terms
from benchbench.problems.whole import whole_numbers
from benchbench_plugins.objectives.cpm import cpm
from support import all_partitions, graph_of, plain_modularity, random_graph, with_signs


def exactly(value):
    return Fraction(repr(float(value)))


def random_terms(graph, rng):
    """Terms with every sign in every place, and the same value written out."""
    scales = [rng.choice([1, -2, 0.5, Fraction(1, 3), -0.3]) for _ in range(4)]
    a, b, c, d = (each if isinstance(each, Fraction) else exactly(each) for each in scales)
    left, right = ([rng.randint(-20, 20) / 10 for _ in range(graph.n_nodes)] for _ in range(2))
    written = (
        scales[0] * terms.inside(graph.weights)
        + terms.inside(np.ones(graph.n_edges)) * scales[1]
        - scales[2] * terms.product(left, right)
        + terms.product(terms.strengths(graph.weights, "sources")) / scales[3]
        + 7
    )

    def value(labels):
        edges = list(zip(graph.sources, graph.targets, map(exactly, graph.weights), strict=True))
        found = 7 + sum(a * w + b for i, j, w in edges if labels[i] == labels[j])
        for group in set(labels):
            members = [node for node, label in enumerate(labels) if label == group]
            lefts, rights = (sum(exactly(side[i]) for i in members) for side in (left, right))
            found += sum(w for i, _, w in edges if i in members) ** 2 / d - c * lefts * rights
        return found

    return written, value


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_any_terms_give_their_written_value_and_stay_under_the_ceiling(lower_is_better):
    exact = 0
    for seed in range(60):
        graph = with_signs(random_graph(seed, 5), seed)
        written, value = random_terms(graph, random.Random(seed))
        pair_sum = PairSum.of(graph, written, lower_is_better)
        partitions = all_partitions(graph.n_nodes)
        sums, wanted = pair_sum.sums(np.array(partitions)), list(map(value, partitions))
        assert pair_sum.values(sums) == pytest.approx(list(map(float, wanted)), rel=1e-11)
        best = (min if lower_is_better else max)(wanted)
        assert float(wanted[sums.argmax()]) == pytest.approx(float(best))
        assert sums.max() <= pair_sum.ceiling + pair_sum.tolerance
        assert (pair_sum.firsts < pair_sum.seconds).all() and pair_sum.links.all()
        if pair_sum.exact:
            exact += 1
            assert [int(each) * pair_sum.unit for each in sums] == wanted
    assert 30 < exact < 60


@pytest.mark.parametrize("unit", [1e-300, 1e-12, 1 / 3, 1e12, 1e300])
def test_the_unit_of_the_weights_does_not_change_modularity(unit):
    for seed in range(10):
        graph = random_graph(seed)
        edges = graph.sources, graph.targets, graph.weights * unit
        scaled = Graph.from_edges(graph.n_nodes, *edges, graph.directed)
        labels = [node % 2 for node in range(graph.n_nodes)]
        assert modularity(scaled, labels) == pytest.approx(float(plain_modularity(graph, labels)))


def test_short_decimals_are_exact_and_others_are_rounded_finely():
    assert whole_numbers(np.array([2e-12, 5e-12, 0])).numbers.tolist() == [2, 5, 0]
    values = np.array([np.pi, -np.e, 1e-30])
    rounded = whole_numbers(values)
    assert not rounded.exact and rounded.numbers.all()
    assert rounded.numbers * float(rounded.unit) == pytest.approx(values, abs=1e-16)


def test_cpm_defaults_to_the_mean_weight_of_a_pair_and_still_ties_exactly():
    path = cpm.on(graph_of("ab bc"))
    assert path.resolution == 2 / 3 and path.pair_sum.exact
    assert path.score([0, 0, 0]) == path.score([0, 1, 2]) == 0
    assert cpm.on(graph_of("ab:-3 bc")).resolution == 0


def test_a_pair_sum_that_differs_from_its_function_is_refused():
    @objective
    def kept(graph, labels):
        return graph.weights[labels[graph.sources] == labels[graph.targets]].sum()

    kept.pair_sum(lambda graph: 2 * terms.inside(graph.weights))
    with pytest.raises(InputError, match="gives 1 for a partition of 2 groups, but its pair sum 2"):
        kept.on(graph_of("ab bc")).check(np.array([[0, 0, 1]]))


@pytest.mark.parametrize(
    ("edges", "fault"),
    [
        (([0], [1], [-3]), "from 0 to 1 has the weight -3; pass signed=True"),
        (([0], [1], [np.nan]), "has the weight nan"),
        (([0], [2]), "ends at node 2"),
        (([-1], [0]), "ends at node -1"),
        (([0], [1], [1, 2]), "equally long"),
    ],
)
def test_from_edges_refuses_what_would_break_a_proof(edges, fault):
    with pytest.raises(InputError, match=fault):
        Graph.from_edges(2, *edges)


def test_modularity_refuses_a_signed_graph():
    with pytest.raises(InputError, match="negative"):
        modularity(graph_of("ab:2 cd:2 bc:-3"), [0, 0, 1, 1])


def test_sides_follow_the_nodes_and_tell_graphs_apart():
    graph = Graph.from_edges(3, [0, 0], [1, 2], sides=[0, 1, 1])
    assert graph.reordered(np.array([2, 0, 1])).sides.tolist() == [1, 0, 1]
    assert graph.subgraph(np.array([2, 0])).targets.tolist() == [1]
    assert graph.digest != Graph.from_edges(3, [0, 0], [1, 2]).digest
    with pytest.raises(InputError, match="join the two"):
        Graph.from_edges(3, [1], [2], sides=[0, 1, 1])
