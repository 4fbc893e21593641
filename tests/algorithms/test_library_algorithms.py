"""The algorithms on igraph and networkx, against published values and each other."""

import random
from concurrent.futures import ThreadPoolExecutor

import igraph
import networkx
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchbench import Graph, Result, canonical, modularity, modularity_sum
from benchbench.plugin.answers import to_labels
from benchbench_plugins.algorithms.baseline import random as random_groups
from benchbench_plugins.algorithms.command import command
from benchbench_plugins.algorithms.flow import infomap, label_propagation
from benchbench_plugins.algorithms.hierarchical import fast_greedy, girvan_newman, walktrap
from benchbench_plugins.algorithms.leading_eigenvector import leading_eigenvector
from benchbench_plugins.algorithms.multilevel import leiden_igraph, louvain_igraph, louvain_networkx
from benchbench_plugins.algorithms.spectral import _bisection
from benchbench_plugins.algorithms.spectral.laplacian import fiedler, spectral
from benchbench_plugins.algorithms.spectral.pca import spectral_pca
from support import enumerated_optimum, graph_of, random_graph

CLASSROOM = graph_of("13 14 15 23 24 25 35 45 56 67 68 78")
BARBELL = graph_of("ab ac bc cd de df ef")
KARATE = Graph.from_edges(34, *zip(*networkx.karate_club_graph().edges, strict=True))
INSTRUCTORS_FACTION = {1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 14, 17, 18, 20, 22}
HIERARCHICAL = [fast_greedy, walktrap, girvan_newman]
SPECTRAL = [leading_eigenvector, fiedler, spectral, spectral_pca]
OPTIMISERS = [louvain_igraph, louvain_networkx, leiden_igraph]


def by_name(value):
    return getattr(value, "name", None)


def found(algorithm, graph, **arguments):
    answer = algorithm(algorithm.usable(graph), **arguments)
    labels = answer.labels if isinstance(answer, Result) else answer
    return canonical(to_labels(labels, graph.n_nodes)).tolist()


def modularities(graph, partitions, resolution=1):
    score = modularity_sum(graph, resolution)
    return score.values(score.sums(canonical(partitions)))


def q_by_group_count(algorithm, graph, denominator):
    *steps, _ = algorithm(graph, explain=True).steps
    scores = {len(set(step.labels)): modularity(graph, step.labels) for step in steps}
    return [round(scores[count] * denominator) for count in sorted(scores, reverse=True)]


@pytest.mark.parametrize(
    ("algorithm", "q", "groups", "nmi", "ari"),
    [
        (infomap, 0.402038, 3, 0.6995, 0.7022),
        (girvan_newman, 0.401298, 5, 0.5798, 0.4686),
        (leading_eigenvector, 0.393409, 4, 0.6771, 0.5121),
        (fast_greedy, 0.380671, 3, 0.6925, 0.6803),
        (walktrap, 0.353222, 5, 0.5042, 0.3331),
        (leiden_igraph, 0.419790, 4, 0.6873, 0.5414),
    ],
    ids=by_name,
)
def test_karate(algorithm, q, groups, nmi, ari):
    labels = found(algorithm, KARATE)
    truth = [member in INSTRUCTORS_FACTION for member in range(1, 35)]
    assert round(modularity(KARATE, labels), 6) == q
    assert len(set(labels)) == groups
    assert round(normalized_mutual_info_score(truth, labels), 4) == nmi
    assert round(adjusted_rand_score(truth, labels), 4) == ari


def test_hierarchies_of_the_textbook_graphs():
    assert q_by_group_count(girvan_newman, CLASSROOM, 576) == [-78, -38, 34, 52, 100, 130, 190, 0]
    assert q_by_group_count(fast_greedy, CLASSROOM, 576) == [-78, -38, 34, 64, 100, 130, 190, 0]
    assert np.diff(q_by_group_count(fast_greedy, BARBELL, 196)).tolist() == [20, 32, 20, 32, -70]
    _, first, second, *_ = fast_greedy(CLASSROOM, explain=True).steps
    assert (first.mentions, second.mentions) == ([[6], [7]], [[5], [6, 7]])
    for graph, bridge, betweenness in ((CLASSROOM, (4, 5), 15), (BARBELL, (2, 3), 9)):
        cut = girvan_newman(graph, explain=True).steps[1]
        assert (cut.mentions, cut.figures) == (bridge, {"betweenness": betweenness})


@pytest.mark.parametrize("steps", [2, 3, 4, 5])
def test_walktrap_finds_the_classrooms_optimum(steps):
    assert modularity(CLASSROOM, found(walktrap, CLASSROOM, steps=steps)) == 190 / 576


def test_girvan_newman_cuts_as_networkx_would():
    for seed in range(25):
        graph = random_graph(seed, most_nodes=12)
        rest = graph.networkx
        for step in girvan_newman(graph, explain=True).steps[1:-1]:
            betweenness = networkx.edge_betweenness_centrality(rest, normalized=False)
            scores = {edge: each / rest.edges[edge]["weight"] for edge, each in betweenness.items()}
            tied = [edge for edge in scores if scores[edge] == pytest.approx(max(scores.values()))]
            assert step.mentions == min(tied)
            assert step.figures["betweenness"] == pytest.approx(betweenness[min(tied)])
            rest.remove_edge(*step.mentions)
        assert all(tail == head for tail, head in rest.edges)


@pytest.mark.parametrize("algorithm", HIERARCHICAL, ids=by_name)
def test_a_hierarchy_is_cut_at_its_highest_q(algorithm):
    for seed in range(150):
        graph = algorithm.usable(random_graph(seed, most_nodes=12))
        result = algorithm(graph, explain=True)
        *passed, kept = modularities(graph, [step.labels for step in result.steps])
        assert kept == pytest.approx(max(passed), abs=1e-9)
        assert result.labels == algorithm(graph).labels == result.steps[-1].labels


@pytest.mark.parametrize("algorithm", [*HIERARCHICAL, spectral, random_groups], ids=by_name)
def test_a_lone_node_is_one_of_the_k_groups(algorithm):
    apart = graph_of("ab bc ac de ef df", nodes="abcdefg")
    seeded = {} if algorithm in HIERARCHICAL else {"seed": 0}
    counts = [len(set(found(algorithm, apart, k=k, **seeded))) for k in range(3, 8)]
    assert counts == [3, 4, 5, 6, 7]
    if not algorithm.baseline:
        assert found(algorithm, apart, k=3, **seeded) == [0, 0, 0, 1, 1, 1, 2]


@pytest.mark.parametrize(
    "algorithm", [*HIERARCHICAL, *SPECTRAL, label_propagation, infomap], ids=by_name
)
def test_the_unit_of_the_weights_changes_nothing(algorithm):
    seeded = {"seed": 0} if algorithm in (spectral, spectral_pca) else {}
    for graph in [BARBELL, *(random_graph(seed, most_nodes=14) for seed in range(12))]:
        usual = found(algorithm, graph, **seeded)
        for unit in (1e-300, 1e-12, 0.3, 1e160):
            edges = graph.sources, graph.targets, graph.weights * unit
            scaled = Graph.from_edges(graph.n_nodes, *edges, graph.directed)
            assert found(algorithm, scaled, **seeded) == usual


def test_leading_eigenvector_parts_three_equal_cliques_in_every_trial():
    graph = graph_of("ab ac ad bc bd cd ef eg eh fg fh gh ij ik il jk jl kl ae ai ei")
    for seed in range(200):
        shuffled = graph.reordered(np.random.default_rng(seed).permutation(12))
        assert modularity(shuffled, leading_eigenvector(shuffled, seed)) == pytest.approx(11 / 21)


@pytest.mark.parametrize("n_nodes", [30, 250])
def test_leading_eigenvector_splits_as_igraph_does(n_nodes):
    for seed in range(5):
        edges = networkx.gnm_random_graph(n_nodes, 3 * n_nodes, seed).edges
        weights = np.random.default_rng(seed).uniform(1, 2, len(edges))
        graph = Graph.from_edges(n_nodes, *zip(*edges, strict=True), weights)
        random.seed(seed)
        theirs = graph.igraph.community_leading_eigenvector(weights="weight").membership
        ours = np.array(found(leading_eigenvector, graph))
        larger = np.bincount(theirs)[theirs] > 2  # igraph never splits a group of two.
        assert canonical(ours[larger]).tolist() == canonical(np.array(theirs)[larger]).tolist()


def test_leading_eigenvector_goes_on_where_arpack_gives_up(monkeypatch):
    graph = Graph.from_edges(
        200, *zip(*networkx.barabasi_albert_graph(200, 2, 1).edges, strict=True)
    )
    usual = found(leading_eigenvector, graph)

    def give_up(*_, **__):
        raise _bisection.ArpackError(3)

    monkeypatch.setattr(_bisection, "eigsh", give_up)
    assert found(leading_eigenvector, graph) == usual


@pytest.mark.parametrize("algorithm", HIERARCHICAL, ids=by_name)
def test_k_gives_that_many_groups_or_the_nearest(algorithm):
    apart = graph_of("ab bc ac de ef df", nodes="abcdefg")
    for graph, k, groups in [(KARATE, 1, 1), (KARATE, 2, 2), (KARATE, 34, 34), (apart, 2, 3)]:
        result = algorithm(graph, k=k, explain=True)
        assert len(set(result.labels)) == groups
        assert (canonical(result.steps[-1].labels) == canonical(result.labels)).all()


@pytest.mark.parametrize("algorithm", OPTIMISERS + HIERARCHICAL, ids=by_name)
def test_small_cases_that_break_other_tools(algorithm):
    assert found(algorithm, graph_of("03 34 04 12 25 15")) == [0, 1, 1, 0, 0, 1]
    assert found(algorithm, graph_of("ab bc:9 cd da:9")) == [0, 1, 1, 0]
    assert found(algorithm, graph_of("ab bc ac de ef df cd aa")) == [0, 0, 0, 1, 1, 1]
    assert found(algorithm, graph_of("ab bc ca de ef fd ad be", True)) == [0, 0, 0, 1, 1, 1]


def test_leiden_optimises_our_modularity():
    for seed in range(60):
        graph, resolution = random_graph(seed, most_nodes=6), [1, 0.5, 2][seed % 3]
        runs = (leiden_igraph(graph, each, resolution) for each in range(30))
        best = modularities(graph, list(runs), resolution).max()
        assert best == pytest.approx(enumerated_optimum(graph, resolution), abs=1e-9)


def test_leiden_ends_on_the_graph_that_hangs_igraph():
    random.seed(79)
    edges = igraph.Graph.Erdos_Renyi(30, m=45).get_edgelist()
    graph = Graph.from_edges(30, *zip(*edges, strict=True), [0.1] * 45)
    assert modularity(graph, leiden_igraph(graph, seed=4)) > 0.4


def test_igraph_is_seeded_in_any_thread():
    here = [label_propagation(KARATE, seed) for seed in range(10)]
    with ThreadPoolExecutor(1) as pool:
        assert list(pool.map(lambda seed: label_propagation(KARATE, seed), range(10))) == here
    assert len(set(map(tuple, here))) > 1


def test_random_scores_no_better_than_chance():
    scores = [modularity(KARATE, random_groups(KARATE, seed)) for seed in range(200)]
    assert -0.08 < np.mean(scores) < 0
    assert set(random_groups(KARATE, k=3)) == {0, 1, 2}


def test_a_program_is_started_by_its_full_path_as_windows_needs(write):
    program = write("folder/mine", "#!/bin/sh\ncase $0 in /*) echo a a b ;; *) exit 1 ;; esac\n")
    program.chmod(0o755)
    assert command(graph_of("ab bc"), ["./mine"], program.parent) == ["a", "a", "b"]
