"""The compiled Louvain against a plain one in exact fractions, and against known values."""

import itertools
import zlib
from collections import Counter, defaultdict
from fractions import Fraction
from functools import partial

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchbench import Graph, canonical, modularity, modularity_sum
from benchbench_plugins.algorithms.louvain import louvain, louvain_ordered
from support import graph_of, plain_modularity, random_graph

CLASSROOM = graph_of("13 14 15 23 24 25 35 45 56 67 68 78")
KARATE = Graph.from_edges(34, *zip(*networkx.karate_club_graph().edges, strict=True))


def shuffler(seed):
    """The visiting orders of `louvain`, level after level. They must not change by version."""
    state = seed

    def visiting_order(size):
        nonlocal state
        nodes = list(range(size))
        for last in range(1, size):
            state = (state + 0x9E3779B97F4A7C15) % 2**64
            bits = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
            bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
            other = (bits >> 32) * (last + 1) >> 32
            nodes[last], nodes[other] = nodes[other], nodes[last]
        return nodes

    return visiting_order


def plain_level(arcs, groups, resolution, visits):
    total = sum(arcs.values())
    outs, ins, links = Counter(), Counter(), defaultdict(Counter)
    for (a, b), weight in arcs.items():
        outs[a] += weight
        ins[b] += weight
        if a != b:
            links[a][b] += weight
            links[b][a] += weight
    size, groups = len(groups), list(groups)

    def gain(node, group):
        members = [other for other in range(size) if groups[other] == group and other != node]
        expected = sum(outs[node] * ins[other] + ins[node] * outs[other] for other in members)
        return sum(links[node][other] for other in members) - resolution * expected / total

    while True:
        before = list(groups)
        for node in visits:
            choices = [groups[node], *sorted({groups[other] for other in links[node]})]
            groups[node] = max(choices, key=lambda group: gain(node, group))  # The first of ties.
        if groups == before:
            return groups


def plain_louvain(graph, resolution=1, levels=None, ties="presented", visiting_order=range):
    arcs = Counter()
    for a, b, weight in zip(graph.sources, graph.targets, graph.weights, strict=True):
        for pair in [(a, b)] if graph.directed else [(a, b), (b, a)]:
            arcs[pair] += Fraction(str(weight))
    labels, size = list(range(graph.n_nodes)), graph.n_nodes
    for level in range(levels or graph.n_nodes):
        alone = graph.given.tolist() if ties == "given" and level == 0 else list(range(size))
        groups = plain_level(arcs, alone, Fraction(str(resolution)), visiting_order(size))
        if groups == alone:
            return [groups[label] for label in labels]
        numbers = sorted(set(groups))
        groups = [numbers.index(group) for group in groups]
        labels, size, merged = [groups[label] for label in labels], len(numbers), Counter()
        for (a, b), weight in arcs.items():
            merged[groups[a], groups[b]] += weight
        arcs = merged
    return labels


def scores_of(graph, labels, resolution=1):
    pair_sum = modularity_sum(graph, resolution)
    return pair_sum.values(pair_sum.sums(labels))


def shuffles(graph, count, seed=0):
    return np.random.default_rng(seed).permuted(
        np.tile(np.arange(graph.n_nodes), (count, 1)), axis=1
    )


@pytest.mark.parametrize("block", range(4))
def test_equals_the_plain_version(block):
    for seed in range(50 * block, 50 * block + 50):
        graph = random_graph(seed, most_nodes=60 if seed % 25 == 0 else 16)
        options = {"resolution": [1, 1, 0.5, 1.7][seed % 4], "levels": [None, None, 1][seed % 3]}
        orders, seeds = shuffles(graph, 2, seed), np.array([seed, 2**52 + seed])
        shuffled = louvain.batch_form(graph, seeds, orders, **options)
        first, second = map(graph.reordered, orders)
        for ties in ("given", "presented"):
            ordered = louvain_ordered.batch_form(graph, 0 * seeds, orders, ties=ties, **options)
            assert ordered[0].tolist() == plain_louvain(first, ties=ties, **options)
            assert ordered[0].tolist() == louvain_ordered(first, ties=ties, **options).tolist()
        assert shuffled[1].tolist() == plain_louvain(
            second, **options, visiting_order=shuffler(2**52 + seed)
        )


@pytest.mark.parametrize(("directed", "checksum"), [(False, 4027995725), (True, 3354905107)])
def test_letting_nodes_sleep_changes_no_answer(directed, checksum):
    """The checksums are of a version that visited every node in each of these many sweeps."""
    ends = np.random.default_rng(0).integers(3000, size=(2, 15_000))
    labels = louvain(Graph.from_edges(3000, *ends, directed=directed), seed=1)
    assert zlib.crc32(labels.astype("<i4").tobytes()) == checksum


@pytest.mark.parametrize("scale", [0.1, 1 / 3, np.pi, 1e-300, 1e300, 2**24 + 1])
def test_rounding_decides_no_tie(scale):
    for seed in range(100):
        shape = random_graph(seed, most_nodes=30)
        weights = np.random.default_rng(seed).integers(1, 4, shape.n_edges)
        whole, scaled = (
            Graph.from_edges(shape.n_nodes, shape.sources, shape.targets, each, shape.directed)
            for each in (weights, weights * scale)
        )
        assert louvain(scaled, seed).tolist() == louvain(whole, seed).tolist()


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    edges=st.lists(
        st.tuples(st.integers(0, 9), st.integers(0, 9), st.floats(1e-30, 1e30)), min_size=1
    ),
    directed=st.booleans(),
    resolution=st.floats(0.01, 100),
    seed=st.integers(0, 2**32),
)
def test_the_first_level_ends_where_no_move_gains(edges, directed, resolution, seed):
    graph = Graph.from_edges(10, *zip(*edges, strict=True), directed)
    labels = louvain(graph, seed, resolution, levels=1)
    ends = np.r_[graph.sources, graph.targets], np.r_[graph.targets, graph.sources]
    moved = np.tile(labels, (2 * graph.n_edges, 1))
    moved[np.arange(len(moved)), ends[0]] = labels[ends[1]]
    score = partial(scores_of, graph, resolution=resolution)
    assert score(moved).max() <= score(labels[None])[0] + 1e-9


@pytest.mark.parametrize(
    ("options", "hits", "backwards"), [({}, 12_768, 190), ({"ties": "presented"}, 13_440, 130)]
)
def test_first_level_on_the_classroom_over_all_orders(options, hits, backwards):
    orders = np.array(list(itertools.permutations(range(8))))
    found = louvain_ordered.batch_form(
        CLASSROOM, np.zeros(len(orders)), orders, levels=1, **options
    )
    by_node = np.take_along_axis(found, orders.argsort(axis=1), axis=1)
    scores = np.rint(scores_of(CLASSROOM, by_node) * 576)
    assert Counter(scores.tolist()) == {190: hits, 130: 40_320 - hits}
    assert (scores[0], scores[-1]) == (130, backwards)


def test_reaches_the_karate_optimum_as_often_as_the_libraries():
    as_given = np.tile(np.arange(34), (20_000, 1))
    scores = scores_of(KARATE, louvain.batch_form(KARATE, np.arange(20_000), as_given))
    assert scores.max() == pytest.approx(0.419790, abs=1e-6)
    assert (scores == scores.max()).mean() == pytest.approx(0.251, abs=0.02)


def test_ends_on_the_graph_that_hangs_networkx():
    graph = graph_of("04 01 14 15 16 24 25 35 45 46")
    assert max(modularity(graph, louvain(graph, seed)) for seed in range(10)) == 31 / 200


def test_leaves_everyone_alone_when_no_move_gains():
    found = louvain.batch_form(CLASSROOM, np.arange(3), shuffles(CLASSROOM, 3), resolution=50)
    assert (canonical(found) == np.arange(8)).all()


@pytest.mark.parametrize("order", [[0, 1, 2], [0] * 8, [*range(7), 8], [*range(7), -1]])
def test_refuses_an_order_that_is_no_permutation(order):
    with pytest.raises(ValueError, match="permutation of the 8 nodes"):
        louvain.batch_form(CLASSROOM, np.array([0]), np.array([order]))


@pytest.mark.parametrize("run", [partial(louvain, seed=3), louvain_ordered])
def test_steps_climb_to_the_answer(run):
    for seed in range(40):
        graph = random_graph(seed, most_nodes=20)
        graph = graph.reordered(shuffles(graph, 1)[0])
        result = run(graph, explain=True)
        assert result.labels.tolist() == run(graph).tolist()
        assert (canonical(result.steps[-1].labels) == canonical(result.labels)).all()
        scores = [plain_modularity(graph, step.labels.tolist()) for step in result.steps]
        for step, (before, after) in zip(result.steps[1:], itertools.pairwise(scores), strict=True):
            assert after > before if step.note.startswith("move") else after == before


def test_the_classroom_stalls_and_the_second_level_recovers():
    *_, stalled, last = louvain_ordered(CLASSROOM, explain=True).steps
    assert stalled.note.startswith("level 2")
    assert canonical(stalled.labels).tolist() == [0, 1, 0, 1, 0, 2, 2, 2]
    assert sorted(last.mentions) == [[0, 2, 4], [1, 3]]
    assert modularity(CLASSROOM, last.labels) == 190 / 576
