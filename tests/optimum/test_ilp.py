import subprocess
import tempfile

import numpy as np
import pytest
from optimum.hard_graphs import random_class

from benchbench import Graph, Skip, modularity
from benchbench_plugins.optimum import _integer_program
from benchbench_plugins.optimum.exact import exact
from benchbench_plugins.optimum.ilp import ilp
from support import graph_of

GAP_STOP = "Result - Optimal solution found (within gap tolerance)\nGap:       "


def test_works_with_a_space_in_the_temporary_folder(tmp_path, monkeypatch):
    folder = tmp_path / "My Files"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    assert ilp(graph_of("ab bc cd de ef fa")).upper_bound == 1 / 6
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("time_limit", [0, 0.15, 1])
def test_a_stopped_solve_gives_an_interval(time_limit):
    graph = random_class(0, pupils=40)
    optimum = exact(graph).upper_bound
    result = ilp(graph, time_limit=time_limit)
    assert not result.proven
    assert 0.8 * optimum < modularity(graph, result.labels) <= optimum <= result.upper_bound


def test_outlasts_a_cbc_that_ignores_its_limit(monkeypatch):
    def hang(command, timeout, **_):
        raise subprocess.TimeoutExpired(command, timeout)

    monkeypatch.setattr(subprocess, "run", hang)
    result = ilp(graph_of("ab bc cd de ef fa"))
    assert not result.proven
    assert result.upper_bound > 1 / 6


@pytest.mark.parametrize(
    ("log", "solution"),
    [
        (GAP_STOP + "0.08", "Optimal (within gap tolerance) - objective value 0"),
        ("Result - Optimal solution found", "Optimal - objective value -6"),  # With no pairs.
    ],
)
def test_a_stop_on_a_gap_or_a_lost_solution_is_no_proof(monkeypatch, log, solution):
    monkeypatch.setattr(_integer_program, "_run_cbc", lambda *_: (log, solution))
    assert not ilp(graph_of("ab bc cd de ef fa")).proven


def test_a_stop_on_a_gap_of_zero_is_a_proof():
    # With these near ties, CBC's bound meets its answer by rounding, and it reports a gap stop.
    plain = random_class(14, pupils=14)
    weights = np.random.default_rng(14).integers(10**7, 10**7 + 3, plain.n_edges)
    graph = Graph.from_edges(14, plain.sources, plain.targets, weights)
    result = ilp(graph)
    assert result.proven
    assert result.upper_bound == pytest.approx(exact(graph).upper_bound, abs=1e-9)


def test_skips_a_model_too_large_to_build():
    ring = Graph.from_edges(100_000, np.arange(100_000), (np.arange(100_000) + 1) % 100_000)
    with pytest.raises(Skip, match="limit is 300,000"):
        ilp(ring)
