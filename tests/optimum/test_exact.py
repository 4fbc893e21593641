import csv
import itertools
import tracemalloc
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from optimum.hard_graphs import random_class, reweighted
from optimum.problems import partitions

from benchbench import CertificateError, Graph, modularity, modularity_sum
from benchbench.plugin.progress import listeners
from benchbench_plugins.optimum import _components, _search, _solver
from benchbench_plugins.optimum.exact import exact
from benchbench_plugins.optimum.ilp import ilp
from support import (
    SHARED,
    graph_of,
    needs_shared,
    plain_modularity,
    random_graph,
    shared_graph,
)

RESOLUTIONS = (1, 0.5, 2, 1.3, 2**0.5)


def enumerated(graph, resolution):
    pair_sum = modularity_sum(graph, resolution)
    return pair_sum.values(pair_sum.sums(partitions(graph.n_nodes)).max())


def proven_q(graph, resolution=1):
    """Solve, check the certificate, and return the optimum."""
    result = exact(graph, resolution, time_limit=np.inf)
    assert result.proven
    exact.check_certificate(graph, resolution, result.labels, result.certificate)
    q = modularity(graph, result.labels, resolution)
    assert result.upper_bound == pytest.approx(q, abs=1e-9, rel=0)
    return q


def glpk_q(graph):
    found = graph.igraph.community_optimal_modularity("weight")
    return modularity(graph, found.membership)


@pytest.mark.parametrize(
    ("edges", "directed", "optimum"),
    [
        ("ab bc cd de ef fa", False, "1/6"),
        ("04 01 14 15 16 24 25 35 45 46", False, "31/200"),
        ("ab bc:9 cd da:9", False, "2/5"),
        ("ab bc ac de ef df cd aa", False, "47/128"),
        ("ab bc ca de ef fd ad be", True, "9/32"),
        ("ab", False, "0"),
        ("aa bb", False, "1/2"),
        ("ab ac ad", True, "0"),
    ],
)
@pytest.mark.parametrize("solver", [exact, ilp])
def test_known_optima(solver, edges, directed, optimum):
    graph = graph_of(edges, directed)
    result = solver(graph)
    assert result.proven
    assert plain_modularity(graph, result.labels.tolist()) == Fraction(optimum)
    assert result.upper_bound == float(Fraction(optimum))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 6), st.integers(0, 6), st.floats(1e-12, 1e12) | st.integers(1, 3)),
        min_size=1,
        max_size=16,
    ),
    st.booleans(),
    st.floats(0, 1000) | st.just(1),
)
def test_equals_enumeration_with_extreme_weights(edges, directed, resolution):
    graph = Graph.from_edges(7, *zip(*edges, strict=True), directed)
    assert proven_q(graph, resolution) == pytest.approx(enumerated(graph, resolution), abs=1e-9)


def test_tells_apart_partitions_closer_than_the_tolerance(no_local_search):
    # One unit of weight makes c's place with ab or with de differ by 5e-11 in Q.
    for edges in ("ab:99999 bc cd de:100000", "ab:100000 bc cd de:99999"):
        graph = graph_of(edges)
        score = modularity_sum(graph)
        best = score.sums(partitions(5)).max()
        assert score.sums(exact(graph).labels[None])[0] == best


def test_equals_igraph():
    for seed in range(100):
        graph = random_graph(seed, most_nodes=14)
        assert proven_q(graph) == pytest.approx(glpk_q(graph), abs=1e-7)


def test_equals_ilp():
    for seed in range(100, 160):
        graph, resolution = random_graph(seed, most_nodes=14), RESOLUTIONS[seed % 5]
        theirs = ilp(graph, resolution)
        assert theirs.proven
        assert proven_q(graph, resolution) == pytest.approx(theirs.upper_bound, abs=1e-9)


def test_branching_from_a_poor_start_equals_igraph(no_local_search, splits):
    branched = 0
    for seed in range(60):
        graph, before = random_class(seed, pupils=9 + seed % 4), len(splits)
        graph = reweighted(graph, seed) if seed % 3 == 0 else graph
        assert proven_q(graph) == pytest.approx(glpk_q(graph), abs=1e-7)
        branched += len(splits) > before
    assert branched >= 30


def test_semidefinite_bounds_give_the_same_optima(request):
    graphs = [random_class(seed, pupils=24) for seed in range(6)]
    graphs += [reweighted(graph, 0) for graph in graphs[:2]]
    linear = [proven_q(graph) for graph in graphs]
    request.getfixturevalue("always_semidefinite")
    assert [proven_q(graph) for graph in graphs] == pytest.approx(linear, abs=1e-9)
    request.getfixturevalue("always_shrinking")
    assert [proven_q(graph) for graph in graphs[4:]] == pytest.approx(linear[4:], abs=1e-9)
    request.getfixturevalue("splits")
    assert [proven_q(graph) for graph in graphs[:3]] == pytest.approx(linear[:3], abs=1e-9)


def test_a_complete_bipartite_graph_has_no_groups():
    graph = Graph.from_edges(30, np.arange(225) // 15, 15 + np.arange(225) % 15)
    assert proven_q(graph) == 0


def test_classes_are_proven_the_same_way_each_time():
    for seed in range(4):
        graph = random_class(seed)
        first, second = exact(graph, time_limit=100), exact(graph, time_limit=1000)
        assert first.labels.tolist() == second.labels.tolist()
        assert first.certificate == second.certificate
        exact.check_certificate(graph, 1, first.labels, first.certificate)


@pytest.mark.parametrize("fixture", ["no_local_search", "splits", "always_shrinking"])
def test_interval_holds_the_optimum_whenever_it_is_stopped(request, fixture):
    one, other = random_class(1, pupils=20), random_class(3, pupils=14)
    ends = [np.r_[getattr(one, end), getattr(other, end) + 20] for end in ("sources", "targets")]
    graph = Graph.from_edges(35, *ends, directed=True)
    optimum = proven_q(graph)
    request.getfixturevalue(fixture)
    request.getfixturevalue("ticking")
    bounds = []
    for limit in itertools.accumulate(itertools.count()):
        result = exact(graph, time_limit=limit)
        assert modularity(graph, result.labels) <= optimum <= result.upper_bound
        claim = result.labels, result.certificate
        exact.check_certificate(graph, 1, *claim, bound=result.upper_bound)
        bounds.append(result.upper_bound)
        if result.proven:
            break
    assert len(set(bounds)) > 3
    assert bounds == sorted(bounds, reverse=True)


def test_shows_the_narrowing_gap(ticking):
    shown = []
    listeners.append(lambda text, _: shown.append(text))
    try:
        exact(random_class(0), time_limit=np.inf)
    finally:
        listeners.pop()
    intervals = [text.split()[3::2] for text in shown if text.startswith("Q is between")]
    gaps = [float(high) - float(low) for low, high in intervals]
    assert gaps[0] > 0.1
    assert gaps[-1] < 0.01


def test_gives_up_on_a_proof_too_large_to_keep(monkeypatch, splits):
    graph = random_class(0, pupils=20)
    optimum = proven_q(graph)
    monkeypatch.setattr(_search, "MOST_PROOF_BYTES", 0)
    result = exact(graph)
    assert not result.proven
    assert optimum <= result.upper_bound < optimum + 0.3
    exact.check_certificate(graph, 1, result.labels, result.certificate, bound=result.upper_bound)


def test_searches_depth_first_when_short_of_memory(monkeypatch, splits):
    graph = random_class(0, pupils=20)
    optimum = proven_q(graph)
    monkeypatch.setattr(_search, "_MOST_OPEN_BYTES", 0)
    assert proven_q(graph) == optimum


@pytest.fixture
def low_limits(monkeypatch):
    """Graphs of 30 nodes count as too large to branch on."""
    monkeypatch.setattr(_components, "MOST_NODES", 20)
    for name, value in {"_LARGE": 20, "_SECONDS_PER_REPORT": 0, "_LEAST_SECONDS": 0.05}.items():
        monkeypatch.setattr(_solver, name, value)


@pytest.mark.parametrize("cores", [1, 2])
def test_too_large_a_graph_gets_a_good_partition_and_a_checked_bound(request, cores):
    graph = random_class(1, pupils=30)
    optimum = proven_q(graph)
    request.getfixturevalue("low_limits")
    result = exact(graph, time_limit=1000, patient=False, cores=cores)
    assert not result.proven
    assert optimum - 0.02 < modularity(graph, result.labels) <= optimum
    assert optimum < result.upper_bound < optimum + 0.1
    claim = graph, 1, result.labels, result.certificate
    exact.check_certificate(*claim, bound=result.upper_bound)
    for false in (None, optimum - 1e-6):
        with pytest.raises(CertificateError):
            exact.check_certificate(*claim, bound=false)


def test_a_large_graph_takes_little_memory(ticking, monkeypatch):
    n = 30_000
    graph = Graph.from_edges(n, np.arange(n), (np.arange(n) + 1) % n)
    optimum = max(1 - k / n - 1 / k for k in range(1, n))  # At most: k arcs of equal length.
    monkeypatch.setattr(_solver, "_LARGE", n)
    exact(graph, time_limit=10)
    tracemalloc.start()
    result = exact(graph, time_limit=60)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not result.proven
    assert optimum - 0.002 < modularity(graph, result.labels) <= optimum < result.upper_bound < 1
    assert peak < 1000 * n


def test_the_size_limit_applies_after_the_merges(low_limits):
    cliques = np.arange(48).reshape(8, 6)
    edges = [pair for clique in cliques for pair in itertools.combinations(clique, 2)]
    edges += [(first, (first + 6) % 48) for first in cliques[:, 0]]
    edges += [(7, leaf) for leaf in range(48, 52)]
    graph = Graph.from_edges(52, *zip(*edges, strict=True))
    assert proven_q(graph) == pytest.approx(modularity(graph, [*np.arange(48) // 6, 1, 1, 1, 1]))


def test_a_known_partition_is_a_floor_that_does_not_steer_a_proof(no_local_search):
    ring = graph_of("ab bc cd de ef fa")
    proven = exact(ring).labels.tolist()
    for known in ([0, 0, 0, 1, 1, 1], [0, 1, 1, 1, 0, 0], [0, 0, 1, 1, 2, 2]):
        assert exact(ring, incumbent=known).labels.tolist() == proven
        stopped = exact(ring, time_limit=0, incumbent=known)
        assert stopped.labels.tolist() == known
        exact.check_certificate(ring, 1, known, stopped.certificate, bound=stopped.upper_bound)


def test_only_an_impatient_solve_ends_at_a_stall(ticking, monkeypatch):
    def never_gains(_):
        yield from itertools.repeat(None, 500)
        ended.append(True)

    monkeypatch.setattr(_search.Search, "run", never_gains)
    for patient in (False, True, None):
        ended = []
        assert not exact(random_class(0), time_limit=1000, patient=patient).proven
        assert bool(ended) == (patient is not False)


def test_starts_no_turn_that_would_end_past_the_limit(monkeypatch):
    def slow(_):
        while True:
            now[0] += 3
            yield

    now = [0]
    monkeypatch.setattr(_solver, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(_search.Search, "run", slow)
    exact(random_class(0), time_limit=100)
    assert now == [99]


def test_hands_in_its_best_at_an_interruption(monkeypatch):
    graph = random_class(0)
    optimum, looks = proven_q(graph), itertools.count()
    monkeypatch.setattr(_solver, "interrupted", lambda: next(looks) >= 50)
    result = exact(graph)
    assert not result.proven
    assert optimum - 0.01 < modularity(graph, result.labels) <= optimum < result.upper_bound < 0.5
    exact.check_certificate(graph, 1, result.labels, result.certificate, bound=result.upper_bound)


def test_a_large_graph_of_small_components_is_proven(low_limits):
    path = np.arange(600).reshape(-1, 6)
    graph = Graph.from_edges(601, path[:, :-1].ravel(), path[:, 1:].ravel())
    assert proven_q(graph) == pytest.approx(1 - 1 / 100)


def published():
    if not SHARED.is_dir():
        return []
    with (SHARED / "optima.csv").open() as file:
        return [(row["graph"], row["optimum"]) for row in csv.DictReader(file) if row["optimum"]]


@needs_shared
@pytest.mark.parametrize(("name", "optimum"), published())
def test_real_graphs(name, optimum):
    assert proven_q(shared_graph(name)) == pytest.approx(float(optimum), abs=1e-11)
