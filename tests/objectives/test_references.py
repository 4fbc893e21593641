"""Each built-in objective against an outside reference."""

import json
import random
from fractions import Fraction
from importlib.util import find_spec

import igraph
import infomap
import leidenalg
import networkx
import numpy as np
import pytest
from objectives import graph_tool_values

from benchbench import Graph, InputError, canonical
from benchbench_plugins.algorithms import flow
from benchbench_plugins.objectives.bipartite_modularity import bipartite_modularity
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.description_length import description_length
from benchbench_plugins.objectives.map_equation import map_equation
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.objectives.signed_modularity import signed_modularity
from support import all_partitions, graph_of, plain_modularity, random_graph

SEEDS = range(200)
KARATE = Graph.from_edges(34, *zip(*networkx.karate_club_graph().edges, strict=True))


def with_weights(graph, weights):
    edges = graph.sources, graph.targets, weights
    return Graph.from_edges(graph.n_nodes, *edges, graph.directed, signed=True, sides=graph.sides)


def signed_graph(seed, most_nodes=12):
    graph, rng = random_graph(seed, most_nodes), np.random.default_rng(seed)
    return with_weights(graph, graph.weights * rng.choice([1, -1], graph.n_edges))


def two_mode_graph(seed, most_nodes=12):
    graph = random_graph(seed, most_nodes)
    n, sides = graph.n_nodes, np.random.default_rng(seed).integers(2, size=graph.n_nodes)
    sides[:2] = 0, 1
    kept = sides[graph.sources] != sides[graph.targets]
    edges = np.r_[0, graph.sources[kept]], np.r_[1, graph.targets[kept]]
    return Graph.from_edges(
        n, *edges, np.r_[1, graph.weights[kept]].round(9), graph.directed, sides=sides
    )


def some_partitions(graph, seed):
    n, rng = graph.n_nodes, np.random.default_rng(seed)
    return canonical([np.arange(n), *(rng.integers(groups, size=n) for groups in (1, 2, 4))])


def resolution_of(seed):
    return (1, 0.3, 2.5)[seed % 3]


def assert_scores(objective, labels, expected):
    """Both forms: the function, and the pair sum that `score` prefers."""
    assert objective.as_defined(labels) == pytest.approx(expected, abs=1e-9)
    assert objective.score(labels) == pytest.approx(expected, abs=1e-9)


def test_modularity_is_that_of_networkx():
    for seed in SEEDS:
        graph, gamma = random_graph(seed, 12), resolution_of(seed)
        labels = some_partitions(graph, seed)
        groups = [igraph.Clustering(row.tolist()) for row in labels]
        theirs = [
            networkx.community.modularity(graph.networkx, list(each), resolution=gamma)
            for each in groups
        ]
        assert_scores(modularity.on(graph, resolution=gamma), labels, theirs)


def test_cpm_is_that_of_leidenalg():
    for seed in SEEDS:
        graph, gamma = signed_graph(seed), (0, 0.05, 1.5)[seed % 3]
        labels = some_partitions(graph, seed)
        theirs = [
            leidenalg.CPMVertexPartition(
                graph.igraph, row, "weight", resolution_parameter=gamma, correct_self_loops=False
            ).quality()
            for row in labels.tolist()
        ]
        twice = 1 if graph.directed else 2
        assert_scores(cpm.on(graph, resolution=gamma), labels, np.divide(theirs, twice))


@pytest.mark.parametrize("negative", ["symmetric", "asymmetric"])
def test_signed_modularity_joins_those_of_the_two_signs(negative):
    for seed in SEEDS:
        graph, gamma = signed_graph(seed), resolution_of(seed)
        labels = some_partitions(graph, seed)
        expected = np.zeros(len(labels))
        for sign in (1, -1):
            layer = with_weights(graph, np.maximum(sign * graph.weights, 0))
            share = layer.weights.sum() / np.abs(graph.weights).sum()
            if layer.n_edges:
                q = np.array([layer.igraph.modularity(row, "weight", gamma) for row in labels])
                expected += q if (sign, negative) == (1, "asymmetric") else sign * share * q
        objective = signed_modularity.on(graph, resolution=gamma, negative=negative)
        assert_scores(objective, labels, expected)


def barber(graph, labels, gamma):
    """From the modularity matrix of the paper, in fractions."""
    matrix = np.zeros((graph.n_nodes,) * 2, object)
    for a, b, weight in zip(graph.sources, graph.targets, graph.weights.tolist(), strict=True):
        matrix[(b, a) if graph.sides[a] else (a, b)] += Fraction(str(weight))
    total = matrix.sum()
    gains = matrix - Fraction(str(gamma)) * np.outer(matrix.sum(axis=1), matrix.sum(axis=0)) / total
    return [gains[np.equal.outer(row, row)].sum() / total for row in labels]


def test_bipartite_modularity_is_barbers():
    for seed in SEEDS:
        graph, gamma = two_mode_graph(seed), resolution_of(seed)
        labels = some_partitions(graph, seed)
        expected = [float(each) for each in barber(graph, labels, gamma)]
        assert_scores(bipartite_modularity.on(graph, resolution=gamma), labels, expected)


def test_ties_are_exact_where_the_weights_are_short_decimals():
    """0.1 + 0.2 is not 0.3 in floats."""
    labels = np.array(all_partitions(6))
    edges = [0, 0, 1, 1, 2], [3, 4, 4, 5, 5]
    two_mode = Graph.from_edges(6, *edges, [0.1, 0.2, 0.1, 0.2, 0.3], sides=[0, 0, 0, 1, 1, 1])
    signed = with_weights(two_mode, [0.1, 0.2, -0.1, -0.2, 0.3])
    friends, foes = (with_weights(signed, np.maximum(s * signed.weights, 0)) for s in (1, -1))
    balances = [2 * plain_modularity(friends, row) - plain_modularity(foes, row) for row in labels]
    for objective, expected in (
        (bipartite_modularity.on(two_mode), barber(two_mode, labels, 1)),
        (signed_modularity.on(signed), [each / 3 for each in balances]),
    ):
        pair_sum = objective.pair_sum
        assert pair_sum.exact
        assert [each * pair_sum.unit for each in pair_sum.sums(labels).tolist()] == expected


def infomaps_code_length(graph, labels):
    scorer = infomap.Infomap("--two-level --silent --no-infomap" + " --directed" * graph.directed)
    scorer.add_nodes(range(graph.n_nodes))
    scorer.add_links(graph.networkx.edges(data="weight"))
    scorer.run(initial_partition=dict(enumerate(labels)))
    return scorer.codelength


@pytest.mark.filterwarnings("ignore:Infomap.codelength is deprecated")
def test_the_map_equation_is_that_of_the_infomap_package():
    for seed in SEEDS[:120]:
        graph = random_graph(seed, 20)
        labels = some_partitions(graph, seed)
        theirs = [infomaps_code_length(graph, row) for row in labels.tolist()]
        assert_scores(map_equation.on(graph), labels, theirs)


def test_the_map_equation_is_what_our_infomap_minimises():
    for seed in SEEDS:
        graph = random_graph(seed, 20).undirected()
        random.seed(seed)
        found = graph.igraph.community_infomap("weight", trials=1)
        assert map_equation.on(graph).score(found.membership) == pytest.approx(found.codelength)
    best = flow.infomap(KARATE, attempts=10)
    assert round(map_equation.on(KARATE).score(best), 6) == 4.311793


def test_infomap_finds_the_shortest_code_of_a_directed_graph():
    """With direction dropped, as igraph does, the shortest code is often another partition's."""
    found = dropped = 0
    graphs = [graph for seed in range(50) if (graph := random_graph(seed, 7)).directed]
    for graph in graphs:
        objective = map_equation.on(graph)
        shortest = pytest.approx(objective.score(all_partitions(graph.n_nodes)).min())
        found += objective.score(flow.infomap(graph, attempts=10)) == shortest
        dropped += objective.score(flow.infomap(graph.undirected(), attempts=10)) == shortest
    assert found >= 0.95 * len(graphs) > dropped


def our_description_length(n, edges, directed, labels):
    graph = Graph.from_edges(n, *zip(*edges, strict=True), list(edges.values()), directed)
    return description_length.on(graph).score(labels)


def test_description_length_is_what_graph_tool_gave():
    ours = [our_description_length(*graph_tool_values.case(n)) for n in graph_tool_values.CASES]
    kept = json.loads(graph_tool_values.FILE.read_text())["values"]
    assert ours == pytest.approx(kept, rel=1e-9)


@pytest.mark.skipif(not find_spec("graph_tool"), reason="graph-tool is not installed")
def test_description_length_is_what_graph_tool_gives():
    for case in map(graph_tool_values.case, graph_tool_values.CASES):
        assert our_description_length(*case) == pytest.approx(graph_tool_values.entropy(*case))


@pytest.mark.parametrize("plugin", [map_equation, description_length], ids=lambda each: each.name)
def test_a_batch_scores_as_its_rows_do_in_any_node_order(plugin):
    for seed in range(30):
        graph = random_graph(seed, 12)
        graph = with_weights(graph, np.ceil(graph.weights))
        labels, order = (
            some_partitions(graph, seed),
            np.random.default_rng(seed).permutation(graph.n_nodes),
        )
        rows = [plugin.on(graph.reordered(order)).score(row[order]) for row in labels]
        assert_scores(plugin.on(graph), labels, rows)


@pytest.mark.parametrize("unit", [1e-200, 0.001, 1e200])
@pytest.mark.parametrize(
    ("plugin", "make"),
    [
        (signed_modularity, signed_graph),
        (bipartite_modularity, two_mode_graph),
        (map_equation, random_graph),
    ],
)
def test_the_unit_of_the_weights_changes_no_value(plugin, make, unit):
    for seed in range(15):
        graph = make(seed)
        labels = some_partitions(graph, seed)
        scaled = with_weights(graph, graph.weights * unit)
        assert_scores(plugin.on(scaled), labels, plugin.on(graph).score(labels))


@pytest.mark.parametrize(
    ("plugin", "weights", "message"),
    [
        (map_equation, [1, -1], "takes no negative weights"),
        (description_length, [1, -1], "takes no negative weights"),
        (description_length, [1, 0.5], "a number of edges, which 0.5 is not; give whole numbers"),
        (description_length, [1, 1e160], r"takes 1,000,000,000 in all, not 1e\+160"),
        (bipartite_modularity, [1, 1], "needs two kinds of node"),
    ],
)
def test_a_graph_without_a_value_is_refused(plugin, weights, message):
    with pytest.raises(InputError, match=message):
        plugin.on(with_weights(graph_of("ab bc"), weights)).score([0, 0, 1])
