"""The bound for large graphs never passes a known optimum, and its checker is not fooled."""

import itertools
import math
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from optimum.problems import KINDS, enumerated, problem
from scipy.sparse import csr_array, diags_array

from benchbench import CertificateError, Graph
from benchbench_plugins.local_search.leiden import Leiden
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.optimum._large import bound, flow, router, semidefinite, spectrum
from benchbench_plugins.optimum._large.bound import LargeBound
from benchbench_plugins.optimum._large.checker import check
from benchbench_plugins.optimum._large.flow import Flow
from benchbench_plugins.optimum._large.semidefinite import Semidefinite
from benchbench_plugins.optimum.exact import exact
from support import with_signs

METHODS = Flow, Semidefinite


def planted(seed, groups=5, size=10, inside=3, between=0.5, directed=False, extra=0):
    """Groups with random edges, and after them `extra` nodes in pairs and as many alone."""
    rng, n = np.random.default_rng(seed), groups * size
    tails = np.r_[np.arange(n).repeat(inside), rng.integers(n, size=int(between * n))]
    heads = tails // size * size + rng.integers(size, size=len(tails))
    heads[n * inside :] = rng.integers(n, size=len(tails) - n * inside)
    pairs = n + np.arange(0, extra, 2)
    ends = np.r_[tails, pairs], np.r_[heads, pairs + 1]
    return Graph.from_edges(n + 2 * extra, *ends, directed=directed)


def solved(method, objective, estimates=1):
    """The bound's value and its certificate, after so many estimates."""
    pair_sum = objective.pair_sum
    solver = method(pair_sum, Leiden(pair_sum).run())
    for _ in solver.turns():
        if len(solver._history) >= estimates:
            break
    list(solver.certify())
    return float(pair_sum.values(solver.bound * pair_sum.magnitude)), solver.certificate


def confirm(objective, claimed, certificate):
    check(objective.graph, objective.terms, objective.goal.sign, claimed, certificate)


def assert_bounds(objective, best, claimed, certificate):
    """It is a bound, the checker confirms it, and the checker confirms nothing that is none."""
    sign = objective.goal.sign
    assert sign * claimed >= sign * best
    confirm(objective, claimed, certificate)
    with pytest.raises(CertificateError, match="does not show"):
        confirm(objective, claimed - sign * 1e5 * objective.slack(claimed), certificate)


@pytest.mark.parametrize("kind", KINDS)
def test_bounds_hold_against_enumeration(kind):
    for seed in range(50):
        objective = problem(kind, seed, most_nodes=7)
        best = enumerated(objective)
        for method in METHODS if seed < 20 else [Flow]:
            assert_bounds(objective, best, *solved(method, objective, 3 if method is Flow else 1))


@pytest.mark.parametrize("seed", range(8))
def test_bounds_hold_against_proofs_and_come_close(seed, monkeypatch):
    monkeypatch.setattr(semidefinite, "_MOST_CELLS", 32)
    graph = planted(seed, directed=seed % 2 == 1, extra=4 * (seed % 3))
    objective = cpm.on(graph) if seed % 4 > 1 else modularity.on(graph, resolution=1 + seed / 10)
    proof = exact(graph, objective=objective)
    assert proof.proven
    best = objective.score(proof.labels)
    for method, estimates, excess in ((Flow, 15, 0.02), (Semidefinite, 3, 0.15)):
        claimed, certificate = solved(method, objective, estimates)
        assert_bounds(objective, best, claimed, certificate)
        assert claimed < best * (1 + excess)


def test_negative_links_tighten_the_flow():
    objective = cpm.on(with_signs(planted(0, groups=2), 0), resolution=0)
    best = objective.score(exact(objective.graph, objective=objective).labels)
    claimed, certificate = solved(Flow, objective, 20)
    assert_bounds(objective, best, claimed, certificate)
    assert claimed - best < (objective.values(objective.pair_sum.ceiling) - best) / 4


@pytest.mark.parametrize("unit", [1e-200, 0.3, 1e200])
@pytest.mark.parametrize("method", METHODS)
def test_the_unit_of_the_weights_is_nothing(method, unit):
    graph = planted(1)
    scaled = modularity.on(Graph.from_edges(50, graph.sources, graph.targets, graph.weights * unit))
    claimed, certificate = solved(method, scaled, 3)
    confirm(scaled, claimed, certificate)
    assert claimed == pytest.approx(solved(method, modularity.on(graph), 3)[0], abs=0.01)


@pytest.fixture
def clock(monkeypatch):
    """It gains a millisecond each time that the bound looks at it."""
    clock = SimpleNamespace(monotonic=itertools.count(0, 0.001).__next__)
    for module in (bound, semidefinite):
        monkeypatch.setattr(module, "time", clock)
    return clock


def started(objective):
    return LargeBound(objective.pair_sum, Leiden(objective.pair_sum).run())


def test_it_has_a_certificate_at_every_moment_and_keeps_to_its_deadline(clock, monkeypatch):
    monkeypatch.setattr(flow, "MOST_PASSES", 5)
    objective = modularity.on(planted(0, groups=1, size=150, inside=8))
    solver, seen = started(objective), {}
    seen[solver.sum] = solver.certificate
    for _ in solver.turns(6):
        assert solver.estimate <= solver.sum <= min(seen)
        seen[solver.sum] = solver.certificate
    assert clock.monotonic() < 6.01
    seen[solver.sum] = solver.certificate
    # No flow comes near a half on a dense random graph, so the other method was certified in time.
    assert objective.values(solver.sum) < 0.35 < 0.99 < objective.values(max(seen))
    for claimed, certificate in seen.items():
        confirm(objective, float(objective.values(claimed)), certificate)


@pytest.mark.parametrize("graph", [planted(0), planted(0, groups=1, size=150, inside=8)])
def test_without_patience_it_ends_certified_once_it_has_stalled(graph, clock):
    solver = started(modularity.on(graph))
    list(solver.turns(math.inf, patient=False))
    assert solver.stalled
    assert solver.sum == pytest.approx(solver.estimate, rel=0.01)


@pytest.mark.parametrize(("seconds", "stalled"), [(1, False), (20, True)])
def test_a_method_that_has_run_for_long_must_gain_more(seconds, stalled):
    method = Flow(modularity.on(planted(0)).pair_sum, np.arange(50) // 10)
    method.spent = seconds
    for work, gap in enumerate([0.2, 0.1, 0.06, 0.05], 1):
        assert not method.stalled
        method.note(work, method.found + gap)
    assert method.stalled == stalled


def test_a_stored_flow_unpacks_into_the_same_trees():
    """If this fails, the router has changed, and the certificates that users hold are void."""
    n = np.arange(60)
    graph = Graph.from_edges(
        60, np.r_[n, n], np.r_[(n + 1) % 60, n * n % 60], np.r_[n, n] % 7 + 0.1
    )
    routes = router.Router(cpm.on(with_signs(graph, 0), resolution=0.2).pair_sum, n // 10)
    for plan in [(1.5, 10.0, 0.5, 9.0), (0.7, 200.0, 0.01, 999.0), (0.3, 50.0, 0.1, 20.0)]:
        list(routes.route(router.Pass(*plan)))
    assert (routes.flow, zlib.crc32(routes.loads.astype("<f8").tobytes())) == (
        0.13590277777777718,
        2818891386,
    )


@pytest.fixture(scope="module")
def honest():
    objective = modularity.on(planted(2))
    best = objective.score(exact(objective.graph).labels)
    return objective, best, {method: solved(method, objective, 3) for method in METHODS}


def opened(certificate):
    line, _, packed = certificate.partition(b"\n")
    return line + b"\n", bytearray(zlib.decompress(packed))


def forged(certificate, change):
    """A well-formed certificate of 50 nodes, after `change` has been at its arrays."""
    line, body = opened(certificate)
    count = int.from_bytes(body[:4], "little")
    layout = [("labels", "<u4", 50), ("passes", "<f8", (count, 5))]
    if b"semidefinite" in line:
        layout = [(name, "<f8") for name in ("low", "high", "slack")] + [("cells", "<u2", 50)]
        layout += [(name, "<f4", 50) for name in ("weights", "scales", "prices")]
        layout += [("duals", "<f2", count * (count + 1) // 2)]
    change(np.frombuffer(body, [("count", "<u4"), *layout]))
    return line + zlib.compress(body)


@pytest.mark.parametrize(
    ("method", "field", "factor", "fault"),
    [
        (Flow, "passes", [1, 1, 1, 1, 2], "out of range|more than"),
        (Flow, "passes", [1, 1, 1, 1, -1], "out of range"),
        (Flow, "passes", [0, 1, 1, 1, 1], "does not show"),
        (Flow, "passes", [1, 1e9, 1, 1, 1], "out of range"),
        (Flow, "passes", math.nan, "out of range"),
        (Flow, "count", 10**6, "too short"),
        (Flow, "count", 0, "too long"),
        (Semidefinite, "prices", 0.8, "eigenvalue outside"),
        (Semidefinite, "high", -50, "eigenvalue outside"),
        (Semidefinite, "low", 0.1, "eigenvalue outside"),
        (Semidefinite, "low", -1, "out of range"),
        (Semidefinite, "slack", 0, "out of range"),
        (Semidefinite, "slack", -100, "out of range"),
        (Semidefinite, "duals", -1, "negative"),
        (Semidefinite, "weights", -1, "negative"),
        (Semidefinite, "scales", -1, "wrong scale"),
        (Semidefinite, "scales", 1e-30, "eigenvalue outside"),
        (Semidefinite, "cells", 2, "wrong cell"),
        (Semidefinite, "count", 1000, "too many cells"),
    ],
)
def test_forged_certificates_are_rejected(honest, method, field, factor, fault):
    objective, best, results = honest

    def scale(arrays):
        arrays[field] = arrays[field] * np.array(factor)

    with pytest.raises(CertificateError, match=fault):
        confirm(objective, best - 1e-6, forged(results[method][1], scale))


@pytest.mark.parametrize("method", METHODS)
def test_damaged_and_misplaced_certificates_are_rejected(honest, method):
    objective, _, results = honest
    claimed, whole = results[method]
    damaged = [None, "text", whole + b"\0", whole.replace(b" 1 ", b" 2 ", 1)]
    for at in [*range(0, len(whole), len(whole) // 40), len(whole) - 1]:
        damaged += [whole[:at], whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :]]
    cases = [(objective, claimed, each) for each in damaged]
    cases += [(objective, each, whole) for each in (None, math.nan, math.inf, -1.0)]
    others = planted(2, between=0), planted(2, groups=6), planted(2, groups=4)
    cases += [(modularity.on(graph), claimed, whole) for graph in others]
    cases += [(modularity.on(objective.graph, resolution=0.5), claimed, whole)]
    for case in cases:
        with pytest.raises(CertificateError):
            confirm(*case)


@pytest.mark.parametrize(
    ("field", "row", "value", "fault"),
    [
        ("shares", 0, router.WHOLE + 1, "sends more"),
        ("links", 1, 10**6, "broken"),
        ("links", slice(None), 0, "broken"),
        ("nodes", 1, 50, "broken"),
        ("nodes", slice(2), 0, "broken"),
    ],
)
def test_the_checker_does_not_trust_the_router(honest, monkeypatch, field, row, value, fault):
    objective, _, results = honest
    route = router.Router.route

    def faulty(self, plan):
        for trees in route(self, plan):
            getattr(trees, field)[row] = value
            yield trees

    monkeypatch.setattr(router.Router, "route", faulty)
    with pytest.raises(CertificateError, match=fault):
        confirm(objective, *results[Flow])


@pytest.mark.parametrize("stray", [1, 1.0101, -1.0101, 1e300])
def test_one_stray_eigenvalue_is_found_among_thousands(stray):
    values = np.r_[np.linspace(-1, 1, 2000), stray]
    matrix = spectrum.Matrix(diags_array(values).tocsr(), csr_array((2001, 1)), np.zeros((1, 1)))
    with np.errstate(all="ignore"):
        confirmed = any(spectrum.confirm(matrix, matrix.error(np.ones(2001)), -1, 1, 0.01))
    assert confirmed == (stray == 1)


def test_the_test_of_eigenvalues_fails_no_more_often_than_it_says(monkeypatch):
    """With one start and a loose threshold, failures are common enough to count."""
    monkeypatch.setattr(spectrum, "STARTS", 1)
    monkeypatch.setattr(spectrum, "_SMALL", 0.25)
    matrix = spectrum.Matrix(np.array([[1.2001]]), np.zeros((1, 1)), np.zeros((1, 1)))
    fooled = sum(any(spectrum.confirm(matrix, 0, -1, 1, 0.2)) for _ in range(2000))
    assert 0.13 < fooled / 2000 < 0.8 * 0.25 + 0.055
