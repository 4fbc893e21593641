"""Both solvers and the checker, on every kind of objective."""

import itertools

import numpy as np
import pytest
from optimum.problems import KINDS, enumerated, partitions, problem, verify
from optimum.test_checker import parse

from benchbench import CertificateError, Graph, Skip, objective
from benchbench_plugins.objectives.bipartite_modularity import bipartite_modularity
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.description_length import description_length
from benchbench_plugins.objectives.map_equation import map_equation
from benchbench_plugins.objectives.signed_modularity import signed_modularity
from benchbench_plugins.optimum import _reduction
from benchbench_plugins.optimum.exact import exact
from benchbench_plugins.optimum.ilp import ilp
from support import graph_of, random_graph, with_signs


def solved(solver, objective):
    result = solver(objective.graph, objective=objective, time_limit=1000)
    assert result.proven
    value = objective.score(result.labels)
    assert result.upper_bound == pytest.approx(value, abs=objective.slack(value), rel=0)
    if solver is exact:
        verify(objective, result.labels, result.certificate)
    return pytest.approx(value, abs=objective.slack(value), rel=0)


@pytest.mark.parametrize("kind", KINDS)
def test_exact_equals_enumeration(kind):
    for seed in range(200):
        posed = problem(kind, seed)
        assert solved(exact, posed) == enumerated(posed), seed


@pytest.mark.parametrize("kind", KINDS)
def test_ilp_equals_enumeration(kind):
    for seed in range(200, 225):
        posed = problem(kind, seed)
        assert solved(ilp, posed) == enumerated(posed), seed


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("bound", ["splits", "always_semidefinite"])
def test_a_poor_start_still_ends_at_the_optimum(request, kind, bound, no_local_search):
    request.getfixturevalue(bound)
    for seed in range(400, 430):
        posed = problem(kind, seed)
        assert solved(exact, posed) == enumerated(posed), seed


def test_shrinking_loses_no_optimum(always_shrinking, no_local_search, monkeypatch):
    monkeypatch.setattr(_reduction, "_MOST_PASSES", 0)
    shrunk = 0
    for seed, kind in enumerate(KINDS * 30):
        posed = problem(kind, seed)
        result = exact(posed.graph, objective=posed)
        verify(posed, result.labels, result.certificate)
        best = enumerated(posed)
        assert posed.score(result.labels) == pytest.approx(best, abs=posed.slack(best), rel=0)
        shrunk += any("pairs" in record for record in parse(result.certificate))
    assert shrunk >= 10


@pytest.mark.parametrize("kind", KINDS)
def test_a_certificate_proves_exactly_the_optimal_partitions(kind):
    for seed in range(15):
        posed = problem(kind, seed, most_nodes=5)
        certificate = exact(posed.graph, objective=posed).certificate
        rows = partitions(posed.graph.n_nodes)
        merits = posed.merits(rows)
        for labels, merit in zip(rows, merits, strict=True):
            try:
                verify(posed, labels, certificate)
            except CertificateError:
                assert merit < merits.max()
            else:
                assert merit >= merits.max() - posed.tolerance(merit)


@pytest.mark.parametrize("kind", KINDS)
def test_a_stopped_solve_has_a_checked_bound(kind, ticking, splits, no_local_search):
    stops = 0
    for seed in range(8):
        posed = problem(kind, seed)
        sign, optimum = posed.goal.sign, enumerated(posed)
        for limit in itertools.accumulate(itertools.count()):
            result = exact(posed.graph, objective=posed, time_limit=limit)
            if result.proven:
                break
            stops += 1
            assert sign * (result.upper_bound - optimum) >= -posed.slack(optimum)
            verify(posed, result.labels, result.certificate, bound=result.upper_bound)
            with pytest.raises(CertificateError, match="weaker"):
                too_good = result.upper_bound - sign * 1e-6 * (posed.magnitude + abs(optimum))
                verify(posed, result.labels, result.certificate, bound=too_good)
    assert stops > 10


def test_symmetric_graphs_equal_enumeration(splits, always_semidefinite, no_local_search):
    """Each is the union of a few edges' images under the powers of a permutation."""
    copies = 0
    for seed in range(60):
        rng, n = np.random.default_rng(seed), 7 + seed % 2
        turn = np.roll(np.arange(n), 1) if seed % 3 else rng.permutation(n)
        ends = [rng.integers(n, size=(2, 4))]
        while ((image := turn[ends[-1]]) != ends[0]).any():
            ends.append(image)
        weights = np.tile([1, 1, 2, -1], len(ends))
        graph = Graph.from_edges(n, *np.hstack(ends), weights, seed % 4 == 0, signed=True)
        posed = signed_modularity.on(graph) if seed % 5 else cpm.on(graph)
        assert solved(exact, posed) == enumerated(posed), seed
        copies += any("symmetry" in r for r in parse(exact(graph, objective=posed).certificate))
    assert copies >= 10


def test_common_enemies_share_a_group_without_a_link():
    posed = signed_modularity.on(graph_of("ab:-1 cb:-1 de"))
    labels = exact(posed.graph, objective=posed).labels
    assert labels[0] == labels[2] != labels[1]


def test_the_southern_women():
    import networkx as nx

    davis = nx.convert_node_labels_to_integers(nx.davis_southern_women_graph())
    graph = Graph.from_edges(32, *zip(*davis.edges, strict=True), sides=np.arange(32) >= 18)
    result = exact(graph, objective=bipartite_modularity.on(graph))
    assert (round(result.upper_bound, 6), result.labels.max() + 1) == (0.345537, 4)


def test_ilp_skips_a_large_graph_whose_unlinked_pairs_gain():
    ring = with_signs(Graph.from_edges(50_000, range(49_999), range(1, 50_000)), 0)
    with pytest.raises(Skip, match="variables"):
        ilp(ring, objective=signed_modularity.on(ring))


@pytest.mark.parametrize("plugin", [map_equation, description_length])
def test_without_a_pair_sum_small_graphs_are_enumerated(plugin):
    for seed in range(12):
        posed = plugin.on(random_graph(seed, most_nodes=7).unweighted())
        assert solved(exact, posed) == enumerated(posed)
        rows = partitions(posed.graph.n_nodes)
        merits = posed.merits(rows)
        second = np.where(merits < merits.max() - 1e-9, merits, -np.inf).argmax()
        with pytest.raises(CertificateError, match="better partition"):
            verify(posed, rows[second], exact(posed.graph, objective=posed).certificate)
    with pytest.raises(Skip, match="no sum over pairs"):
        ilp(posed.graph, objective=posed)


def test_enumeration_reaches_ten_nodes_and_prefers_more_groups(ticking):
    @objective(lower_is_better=True, batch=True)
    def cut(graph, labels):
        return (labels[:, graph.sources] != labels[:, graph.targets]).sum(axis=1)

    posed = cut.on(graph_of("ab cd de", nodes="abcdefghij"))
    result = exact(posed.graph, objective=posed)
    assert result.proven
    assert result.labels.tolist() == [0, 0, 1, 1, 1, 2, 3, 4, 5, 6]
    stopped = exact(posed.graph, objective=posed, time_limit=3)
    assert (stopped.proven, stopped.upper_bound, stopped.certificate) == (False, None, None)
    larger = cut.on(graph_of("ab cd de", nodes="abcdefghijk"))
    with pytest.raises(CertificateError, match="too many"):
        verify(larger, np.zeros(11, int), result.certificate)


def test_without_a_pair_sum_larger_graphs_are_searched():
    import networkx as nx

    karate = Graph.from_edges(34, *zip(*nx.karate_club_graph().edges, strict=True))
    posed = map_equation.on(karate)
    result = exact(karate, objective=posed, time_limit=np.inf)
    assert (result.proven, result.upper_bound, result.certificate) == (False, None, None)
    assert round(posed.score(result.labels), 6) == 4.311793
