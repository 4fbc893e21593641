"""Bundled graphs against their sources, and generators against their parameters."""

import os
import tracemalloc
from collections import Counter

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchbench import InputError, modularity
from benchbench.loading.load import load_network
from benchbench.loading.source import GraphSource
from benchbench.plugin.registry import Registry
from benchbench_plugins.datasets import _wiring
from benchbench_plugins.datasets import lfr as lfr_module
from benchbench_plugins.datasets.block_models import erdos_renyi, planted_partition, sbm
from support import SHARED, needs_shared, shared_graph

REGISTRY = Registry.discover()
needs_networkit = pytest.mark.skipif(bool(lfr_module.lfr.unavailable), reason="needs networkit")


def load(name, options=None, **parameters):
    source = GraphSource(name, dataset=name, options=options or {}, parameters=parameters)
    return load_network(source, REGISTRY)


def group_sizes(network):
    return sorted(np.bincount(network.truth).tolist())


def is_simple(data):
    pairs = {frozenset(pair) for pair in zip(data.sources, data.targets, strict=True)}
    return len(pairs) == len(data.sources) and all(len(pair) == 2 for pair in pairs)


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "groups"),
    [
        ("karate", 34, 78, 2),
        ("dolphins", 62, 159, 0),
        ("football", 115, 613, 12),
        ("polbooks", 105, 441, 3),
        ("lesmis", 77, 254, 0),
        ("florentine", 15, 20, 0),
        ("southern_women", 32, 89, 0),
        ("classroom8", 8, 12, 0),
        ("barbell", 6, 7, 2),
        ("ring_of_cliques", 30, 40, 10),
    ],
)
def test_size(name, nodes, edges, groups):
    network = load(name)
    assert (network.graph.n_nodes, network.graph.n_edges) == (nodes, edges)
    assert len(network.truth_names) == groups
    assert not (network.graph.weighted or network.graph.directed or network.notices)


def test_karate_has_two_truths_that_differ_in_member_9():
    faction, club = load("karate"), load("karate", {"truth": "club"})
    weighted = load("karate", weighted=True).graph
    assert faction.names == [str(member) for member in range(1, 35)]
    assert (group_sizes(faction), group_sizes(club)) == ([16, 18], [17, 17])
    assert np.flatnonzero(faction.truth != club.truth).tolist() == [8]
    assert modularity(faction.graph, faction.truth) == pytest.approx(0.371466, abs=5e-7)
    assert modularity(club.graph, club.truth) == pytest.approx(0.358235, abs=5e-7)
    assert modularity(weighted, club.truth) == pytest.approx(0.391438, abs=5e-7)
    assert nx.utils.edges_equal(
        weighted.networkx.edges(data="weight"), nx.karate_club_graph().edges(data="weight")
    )


@pytest.mark.parametrize("member", [3, 10])
def test_two_members_have_half_their_friends_in_each_faction(member):
    network = load("karate")
    first, second = np.bincount(network.truth[network.graph.igraph.neighbors(member - 1)])
    assert first == second


def test_the_southern_women_are_two_mode():
    network = load("southern_women")
    assert network.graph.sides.tolist() == [0] * 18 + [1] * 14
    assert network.graph.igraph.degree(network.names.index("E8")) == 14


def test_only_the_signs_tell_signed_groups_apart():
    network = load("signed_partition", size=200, degree=60, noise=0.2)
    graph, truth = network.graph, network.truth
    inside = truth[graph.sources] == truth[graph.targets]
    assert inside.mean() == pytest.approx(1 / 3, abs=0.01)
    assert graph.weights[inside].mean() == pytest.approx(0.6, abs=0.03)
    assert graph.weights[~inside].mean() == pytest.approx(-0.6, abs=0.03)
    assert network.facts["realised_noise"] == np.mean((graph.weights > 0) != inside)


def test_lesmis_has_weights_on_request():
    assert load("lesmis", weighted=True).graph.weights.sum() == 820


@needs_shared
@pytest.mark.parametrize("name", ["karate", "dolphins", "football", "polbooks"])
def test_bundled_graphs_equal_independent_copies(name):
    network = load(name)
    assert network.graph.digest == shared_graph(name).digest
    if network.truth is not None:
        rows = (SHARED / "graphs" / f"{name}.truth.csv").read_text().split()[1:]
        theirs = [row.split(",")[1] for row in rows]
        assert len(set(zip(network.truth, theirs, strict=True))) == len(network.truth_names)


@needs_shared
def test_dolphins_takes_a_truth_file(tmp_path):
    rows = (SHARED / "graphs" / "dolphins.truth.csv").read_text().split()[1:]
    names = load("dolphins").names
    lines = [f"{names[int(node)]},{group}\n" for node, group in (row.split(",") for row in rows)]
    (tmp_path / "pods.csv").write_text("node,group\n" + "".join(lines))
    assert group_sizes(load("dolphins", {"truth": str(tmp_path / "pods.csv")})) == [20, 42]


def test_footballs_corrected_conferences():
    sizes = Counter(group_sizes(load("football", {"truth": "conference_2000"})))
    assert (sizes[1], sizes.total()) == (8, 19)


@pytest.mark.parametrize(("cliques", "size"), [(2, 2), (3, 3), (5, 4)])
def test_cliques_are_linked_in_a_ring(cliques, size):
    ring = load("ring_of_cliques", cliques=cliques, size=size)
    assert ring.graph.n_edges == cliques * (size * (size - 1) // 2 + 1)
    assert nx.is_biconnected(ring.graph.networkx)
    assert nx.is_isomorphic(load("barbell", size=size).graph.networkx, nx.barbell_graph(size, 0))


def test_the_default_planted_partition_is_girvan_and_newmans():
    networks = [load("planted_partition", seed=seed) for seed in range(30)]
    assert group_sizes(networks[0]) == [32] * 4
    assert len({network.graph.digest for network in networks}) == 30
    assert load("planted_partition").graph.digest == networks[0].graph.digest
    for figure, value in (("mu", 0.25), ("degree", 16)):
        assert networks[0].facts[f"requested_{figure}"] == value
        realised = [network.facts[f"realised_{figure}"] for network in networks]
        assert np.mean(realised) == pytest.approx(value, rel=0.03)


def test_every_pair_is_linked_at_its_own_rate():
    p, groups, runs = np.array([[0.9, 0.1, 0], [0.1, 0.5, 1], [0, 1, 0]]), [0, 0, 1, 1, 1, 2], 1500
    counts = np.zeros((6, 6))
    for seed in range(runs):
        data = sbm([2, 3, 1], p.tolist(), seed)
        counts[data.sources, data.targets] += 1
    assert counts / runs == pytest.approx(np.triu(p[groups][:, groups], 1), abs=0.04)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(2, 40), st.floats(0, 1), st.integers(0, 99))
def test_random_graphs_are_simple(n, p, seed):
    data = erdos_renyi(n, p=p, seed=seed)
    assert is_simple(data)
    assert p < 1 or len(data.sources) == n * (n - 1) // 2


def test_memory_follows_the_edges():
    tracemalloc.start()
    data = planted_partition(groups=5000, size=20, degree=10, mu=0.4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * len(data.sources)
    assert data.facts["realised_mu"] == pytest.approx(0.4, abs=0.005)
    assert data.facts["realised_degree"] == pytest.approx(10, abs=0.05)


@needs_networkit
@pytest.mark.parametrize("mu", [0.1, 0.3, 0.8])
def test_lfr_meets_its_parameters(mu):
    network = load("lfr", mu=mu)
    view = network.graph.igraph
    crossing = np.mean(igraph.VertexClustering(view, network.truth.tolist()).crossing())
    assert view.is_simple() and not network.notices and view.maxdegree() <= 50
    assert network.facts["realised_mu"] == crossing == pytest.approx(mu, abs=0.005)
    assert network.facts["realised_degree"] == np.mean(view.degree()) == pytest.approx(20, rel=0.01)
    assert group_sizes(network)[0] >= 20 and group_sizes(network)[-1] <= 100


@needs_networkit
def test_a_small_lfr_works_with_the_defaults_and_depends_on_its_seed_alone():
    first, other, again = (load("lfr", n=100, seed=seed).graph.digest for seed in (1, 2, 1))
    assert first == again != other


@needs_networkit
def test_lfr_refuses_a_graph_that_came_out_wrong():
    with pytest.raises(InputError, match=r"came out as .* many edges found no place"):
        load("lfr", n=40, mu=0.9, degree=30, max_degree=35, min_size=20, max_size=20)


@needs_networkit
def test_lfr_turns_a_hang_into_a_message(monkeypatch):
    monkeypatch.setattr(_wiring, "_SECONDS_TO_START", 1)
    with pytest.raises(InputError, match="found no such graph in 1 s; use more nodes"):
        load("lfr", n=4, mu=1, degree=3, max_degree=3, min_size=2)


@needs_networkit
def test_lfr_does_not_blame_its_parameters_for_a_broken_networkit(write, monkeypatch):
    folder = write("broken/networkit.py", "raise ValueError('numpy.dtype size changed')").parent
    monkeypatch.setenv("PYTHONPATH", str(folder.absolute()), prepend=os.pathsep)
    with pytest.raises(InputError, match=r"does not import \(ValueError.*--upgrade networkit`$"):
        load("lfr", n=100)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(2, 300), st.integers(2, 40), st.integers(0, 60), st.floats(0, 3))
def test_lfr_group_sizes_add_up_and_stay_in_range(n, least, spread, exponent):
    most, rng = least + spread, np.random.default_rng(0)
    if any(count * least <= n <= count * most for count in range(1, n)):
        sizes = lfr_module._sizes_that_hold(rng, np.ones(n), least, most, exponent)
        assert sizes.sum() == n and sizes.min() >= least and sizes.max() <= most
    else:
        with pytest.raises(InputError, match="add up to n"):
            lfr_module._sizes_that_hold(rng, np.ones(n), least, most, exponent)


@pytest.mark.parametrize(("xi", "outliers"), [(0.1, 0), (0.6, 0), (0.3, 100)])
def test_abcd_meets_its_parameters(xi, outliers):
    network = load("abcd", xi=xi, outliers=outliers)
    graph, truth = network.graph, network.truth
    degrees, sizes = np.array(graph.igraph.degree()), np.bincount(truth[truth >= 0])
    assert graph.igraph.is_simple() and not graph.weighted and not network.notices
    assert (truth < 0).sum() == outliers and sizes.min() >= 50 and sizes.max() <= 250
    assert degrees.min() == 5 and degrees.max() <= 31  # One may be raised, to make the sum even.
    outside = np.mean((truth[graph.sources] != truth[graph.targets]) | (truth[graph.sources] < 0))
    assert network.facts["realised_mu"] == outside
    assert outside == pytest.approx(network.facts["requested_mu"], abs=0.015)
    if not outliers:  # The paper's relation between xi and mu.
        volumes = np.bincount(truth, degrees) / degrees.sum()
        assert network.facts["requested_mu"] == pytest.approx(xi * (1 - volumes @ volumes))


def test_abcd_depends_on_its_seed_alone():
    first, other, again = (load("abcd", n=500, seed=seed).graph.digest for seed in (1, 2, 1))
    assert first == again != other


def lfr_case(parameters, message):
    return pytest.param("lfr", parameters, message, marks=needs_networkit)


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("ring_of_cliques", {"cliques": 1}, "cliques: 1 is not allowed"),
        ("ring_of_cliques", {"cliques": 10**9}, "nodes, but the limit is"),
        ("barbell", {"size": 100_000}, "edges, but the limit is"),
        ("erdos_renyi", {"n": 10**400}, "nodes, but the limit is"),
        ("erdos_renyi", {"n": 10**6, "p": 0.5}, "edges, but the limit is"),
        ("erdos_renyi", {"n": 5, "degree": 5}, "degree: 5 is too high for 5 nodes; use at most 4"),
        ("erdos_renyi", {"degree": 5, "p": 0.1}, "give only one"),
        ("erdos_renyi", {"p": 0}, "modularity is undefined"),
        ("erdos_renyi", {"seed": -1}, "seed: -1 is not allowed"),
        ("planted_partition", {"mu": 1.5}, "mu: 1.5 is not allowed"),
        ("planted_partition", {"mu": float("nan")}, "mu: nan is not allowed"),
        ("planted_partition", {"degree": float("inf")}, "degree: inf"),
        ("planted_partition", {"size": 8}, "12 neighbours inside its group, .* only 7"),
        ("sbm", {"sizes": [5, 5]}, "give 2 rows of 2 probabilities"),
        ("sbm", {"sizes": [], "p": []}, "list at least one size"),
        ("sbm", {"sizes": [5, 5], "p": [[1, 0.1], [0.2, 1]]}, "row 1, column 2 is 0.1 but"),
        ("sbm", {"sizes": [5], "p": [[0]]}, "no pair of nodes has a chance"),
        ("sbm", {"sizes": [10**6], "p": [[1]]}, "edges, but the limit is"),
        ("signed_partition", {"size": 2}, "degree: 12 is too high for 6 nodes"),
        ("abcd", {"n": 10**6}, "past the 100,000 nodes that abcd takes"),
        ("abcd", {"n": 30}, "max_degree: 30 must be at least min_degree: 5 and below n: 30"),
        ("abcd", {"outliers": 950}, "room for two groups among the 50 nodes that are not outliers"),
        ("abcd", {"max_degree": 200, "min_size": 20, "max_size": 30}, "mu came out as 0.4"),
        lfr_case({"n": 40}, "max_degree: 50 must be at least degree: 20 and below n: 40"),
        lfr_case({"n": 10**8}, "nodes, but the limit is"),
        lfr_case({"degree": 1.5}, "degree: 1.5 is below the 2.77"),
        lfr_case({"min_size": 5, "max_size": 10}, "have no room for that"),
        lfr_case({"min_size": 300, "max_size": 310}, "add up to n: 1000"),
        lfr_case({"min_size": 1000, "max_size": 1000}, "no room for two groups"),
    ],
)
def test_impossible_parameters_get_a_message(name, parameters, message):
    with pytest.raises(InputError, match=message):
        load(name, **parameters)
