"""Our Leiden as a plugin: its promises, and its answers against enumeration and igraph's."""

import itertools

import networkx
import numpy as np
import pytest
from algorithms.pair_sums import best_move, gains_of, optimum_of, sum_of

from benchbench import Graph, canonical, modularity, modularity_sum
from benchbench_plugins.algorithms.leiden import leiden
from benchbench_plugins.algorithms.louvain import louvain
from benchbench_plugins.algorithms.multilevel import leiden_igraph
from benchbench_plugins.objectives.bipartite_modularity import bipartite_modularity
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.signed_modularity import signed_modularity
from support import graph_of, random_graph, with_signs


def two_mode(seed, most_nodes):
    graph = random_graph(seed, most_nodes)
    sides = np.arange(graph.n_nodes) % 2
    across = sides[graph.sources] != sides[graph.targets]
    edges = np.r_[0, graph.sources[across]], np.r_[1, graph.targets[across]]
    return Graph.from_edges(graph.n_nodes, *edges, sides=sides)


def problems(seed, most_nodes):
    """A graph and a pair sum for each built-in objective, and for clique partitioning."""
    graph, sided = random_graph(seed, most_nodes), two_mode(seed, most_nodes)
    signed = with_signs(graph, seed)
    yield graph, modularity_sum(graph, 1.3)
    yield graph, cpm.on(graph).pair_sum
    yield signed, cpm.on(signed, resolution=0).pair_sum
    yield sided, bipartite_modularity.on(sided).pair_sum
    yield signed, signed_modularity.on(signed).pair_sum


def test_a_batch_gives_what_the_reordered_graph_does():
    for seed in range(40):
        graph = random_graph(seed, most_nodes=60)
        graph = with_signs(graph, seed) if seed % 2 else graph
        orders = np.array([np.random.default_rng(row).permutation(graph.n_nodes) for row in (0, 1)])
        objective = signed_modularity.on(graph)
        batch = leiden.batch_form(graph, np.array([7, seed]), orders, pair_sum=objective.pair_sum)
        shown = graph.reordered(orders[1])
        alone = leiden(shown, seed, pair_sum=objective.on(shown).pair_sum)
        assert batch[1].tolist() == alone.tolist()


def test_groups_are_connected_after_any_number_of_iterations():
    for seed in range(40):
        for graph, pair_sum in itertools.islice(problems(seed, 50), 4):
            labels = leiden(graph, seed, iterations=1 + seed % 3, pair_sum=pair_sum)
            inside = labels[graph.sources] == labels[graph.targets]
            kept = networkx.empty_graph(graph.n_nodes)
            kept.add_edges_from(zip(graph.sources[inside], graph.targets[inside], strict=True))
            assert networkx.number_connected_components(kept) == len(set(labels))


def test_the_best_of_many_runs_is_nearly_always_the_optimum_of_every_objective():
    hits = []
    for seed in range(40):
        for graph, pair_sum in problems(seed, 7):
            orders = np.tile(np.arange(graph.n_nodes), (50, 1))
            found = leiden.batch_form(graph, np.arange(50), orders, pair_sum=pair_sum)
            hits.append(pair_sum.sums(found).max() >= optimum_of(pair_sum) - pair_sum.tolerance)
    assert np.reshape(hits, (40, -1)).sum(axis=0).min() >= 38


@pytest.mark.parametrize("search", [louvain, leiden])
def test_those_who_share_only_enemies_can_share_a_group(search):
    graph = graph_of("ac:-1 bc:-1 ad:-1 bd:-1")
    labels = search(graph, pair_sum=signed_modularity.on(graph).pair_sum)
    assert canonical(labels).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("resolution", [1e-300, 0.01, 1, 100, 1e300])
def test_no_move_gains_and_lone_nodes_stay_alone_whatever_the_weights(resolution):
    """With self-loops, direction, signs, and weights 600 powers of ten apart."""
    for seed in range(30):
        rng = np.random.default_rng(seed)
        weights = 10 ** rng.uniform(*[(-3, 3), (-300, 300), (295, 300)][seed % 3], 30)
        weights *= rng.choice([1, -1], 30) if seed % 5 == 0 else 1
        ends = rng.integers(12, size=(2, 30))
        graph = Graph.from_edges(14, *ends, weights, directed=seed % 2 == 1, signed=True)
        pair_sum = signed_modularity.on(graph, resolution=resolution).pair_sum
        labels = leiden(graph, seed, pair_sum=pair_sum)
        gains = gains_of(pair_sum)
        assert best_move(gains, labels) <= 1e-9 * max(abs(gains).max(), pair_sum.magnitude), seed
        for found in labels, louvain(graph, seed, pair_sum=pair_sum):
            assert np.bincount(found)[found[12:]].tolist() == [1, 1], seed


def test_is_as_good_as_igraphs():
    view = networkx.powerlaw_cluster_graph(200, 3, 0.3, seed=0)
    graph = Graph.from_edges(200, *zip(*view.edges, strict=True))
    ours, theirs, louvains = (
        np.mean([modularity(graph, search(graph, seed)) for seed in range(60)])
        for search in (leiden, leiden_igraph, louvain)
    )
    assert ours > theirs - 0.001 > louvains


def test_more_iterations_and_a_start_never_lose():
    graph = random_graph(3, most_nodes=300)
    pair_sum = modularity_sum(graph)
    found = [leiden(graph, 1, iterations=count) for count in (1, 2, 3, 10**30)]
    found.append(leiden(graph, 2, iterations=1, incumbent=1000 - found[-1]))
    sums = [sum_of(pair_sum, labels) for labels in found]
    assert sums == sorted(sums) and sums[0] < sums[-1]


def test_steps_climb_to_the_answer():
    notes = set()
    for seed in range(20):
        for graph, pair_sum in problems(seed, 40):
            result = leiden(graph, seed, explain=True, pair_sum=pair_sum)
            assert result.labels.tolist() == leiden(graph, seed, pair_sum=pair_sum).tolist()
            partitions = canonical([*(step.labels for step in result.steps), result.labels])
            gains = np.diff(pair_sum.sums(partitions))
            assert gains.min() >= -pair_sum.tolerance
            assert (partitions[-1] == partitions[-2]).all()
            for step, gain in zip(result.steps[1:], gains, strict=False):
                assert gain > 0 or not step.note.startswith("move")
                notes.add(step.note)
    assert {
        "move {} to a new group",
        "iteration 2, level 1: every node starts in its group",
    } < notes
