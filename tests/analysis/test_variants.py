from collections import Counter

import numpy as np
import pytest
from analysis import chance
from scipy.stats import chisquare

from benchbench import Graph
from benchbench.variants.effort import effort
from benchbench.variants.resampling import kept_nodes
from benchbench.variants.rewiring import rewired
from support import graph_of, random_graph


def ties(graph):
    """Each node's ties by direction and sign, and all the weights."""
    arcs = zip(graph.sources.tolist(), graph.targets.tolist(), strict=True)
    signs = dict(zip(arcs, np.sign(graph.weights).tolist(), strict=True))
    kinds = Counter()
    for (a, b), sign in signs.items():
        back = signs.get((b, a), 0) if graph.directed else sign
        kinds.update([(a, "loop", sign)] if a == b else [(a, sign, back), (b, back, sign)])
    return kinds, sorted(graph.weights.tolist())


@pytest.mark.parametrize("signed", [False, True])
def test_rewiring_keeps_degrees_of_each_sign_mutual_ties_loops_and_weights(signed):
    for seed in range(60):
        graph = random_graph(seed, most_nodes=20)
        signs = np.random.default_rng(seed).choice([1, 1 - 2 * signed], graph.n_edges)
        edges = graph.sources, graph.targets, graph.weights * signs
        graph = Graph.from_edges(graph.n_nodes, *edges, graph.directed, signed=True)
        assert all(ties(rewired(graph, draw)) == ties(graph) for draw in range(3))


@pytest.mark.parametrize("directed", [False, True])
def test_rewiring_keeps_the_sides_of_a_two_mode_graph(directed):
    rng = np.random.default_rng(0)
    sides = rng.integers(2, size=30)
    edges = np.nonzero((sides[:, None] != sides) & (rng.random((30, 30)) < 0.2))
    graph = Graph.from_edges(30, *edges, directed=directed, sides=sides)
    drawn = rewired(graph, 0)
    assert (sides[drawn.sources] != sides[drawn.targets]).all()
    assert (drawn.sides == sides).all()
    assert ties(drawn) == ties(graph)
    assert drawn.digest != graph.digest


def test_each_pupil_gives_and_gets_the_same_ranks():
    graph = chance.with_ranked_choices(np.random.default_rng(0))
    drawn = rewired(graph, 0)
    for ends in ("sources", "targets"):
        before, after = (
            Counter(zip(getattr(g, ends), g.weights, strict=True)) for g in (graph, drawn)
        )
        assert before == after


@pytest.mark.parametrize(
    ("edges", "directed", "graphs"),
    [
        ("ab bc cd de ef fa", False, 70),
        ("ae bf cg dh", True, 24),
        ("ab:2 bc:2 cd:2 de:2 ea:2 ac ad bd be ce", False, 12),  # Complete: the pentagons.
    ],
)
def test_every_graph_with_those_degrees_is_equally_likely(edges, directed, graphs):
    graph = graph_of(edges, directed)
    counts = Counter(rewired(graph, draw).digest for draw in range(20 * graphs))
    assert len(counts) == graphs
    assert chisquare(list(counts.values())).pvalue > 0.01


def test_a_variant_depends_on_neither_the_process_nor_the_unit_of_weight():
    graph = chance.contacts(np.random.default_rng(0), chance.any_weights)
    scaled = Graph.from_edges(graph.n_nodes, graph.sources, graph.targets, graph.weights * 1024)
    rewired(scaled, 0)
    first, second = rewired(scaled, 7), rewired(graph, 7)
    assert first.targets.tolist() == second.targets.tolist()
    assert first.weights.tolist() == (second.weights * 1024).tolist()
    assert kept_nodes(scaled, 7).tolist() == kept_nodes(graph, 7).tolist()


def test_every_node_is_dropped_equally_often():
    graph = chance.contacts(np.random.default_rng(0))
    draws = [kept_nodes(graph, draw) for draw in range(20)]
    assert {len(kept) for kept in draws} == {20}
    assert set(np.bincount(np.concatenate(draws))) == {16}
    assert len({kept.tobytes() for kept in draws}) == 20


def test_effort_counts_nodes_and_says_why_it_is_none():
    sparse = Graph.from_edges(200_000, [0], [1])
    assert effort(sparse, 1, None)[:2] == (0, 0)
    assert "over 30,000 nodes or edges" in effort(sparse, 1, None).reason
    assert effort(sparse, 1, 39) == (39, 20, 1, "")
    assert effort(graph_of("ab"), 1, None) == (199, 50, 10, "")
    assert effort(graph_of("ab"), 21, None).rewirings == 39
    assert effort(graph_of("ab"), 1, 0).reason == "`significance` is 0"
