"""`bench optimum` and `bench verify`."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import benchbench
from benchbench import Result, algorithm


def test_the_optimum_as_json_is_stored_and_reused_by_a_run(bench):
    first = bench("optimum", "karate", "--json")
    found = json.loads(first.out)
    assert list(found)[:5] == ["q", "upper_bound", "proven", "seconds", "communities"]
    assert (round(found["q"], 6), found["upper_bound"], found["proven"]) == (
        0.41979,
        found["q"],
        True,
    )
    assert ["5", "6", "7", "11", "17"] in found["communities"]
    again = bench("optimum", "karate", "--json", "--time-limit=1")
    assert (again.out, "Reused 1 " in again.err) == (first.out, True)
    assert "Reused 1 " in bench("run", "karate", "--algorithm=random", "--significance=0").err


def test_options_reach_the_solver(write):
    arcs = write("g.txt", "a b\nb c\nc a\nd e\ne f\nf d\na d\nb e")
    assert benchbench.optimum(arcs, directed=True).q == 9 / 32
    assert benchbench.optimum(arcs, solver="ilp").q == 1 / 4
    assert benchbench.optimum(arcs, resolution=0.01).communities == [list("abcdef")]


def test_an_unproven_answer_is_never_called_optimal(bench):
    finished = bench("optimum", "erdos_renyi[n=300]", "--time-limit=0.2")
    assert finished.status == 0
    assert "Best known" in finished.out
    assert "optim" not in finished.out.lower()


def test_an_unproven_solve_is_redone_only_with_more_time(workdir):
    @algorithm(exact=True)
    def patient(graph, time_limit):
        return Result([0, 0, 0, 1, 1, 1], upper_bound=0.5 + 1 / time_limit)

    def bound(limit):
        found = benchbench.optimum("barbell", solver="patient", plugins=[patient], time_limit=limit)
        return found.upper_bound

    assert [bound(8), bound(4), bound(16)] == [0.625, 0.625, 0.5625]


@pytest.mark.parametrize(
    ("change", "values", "complaint"),
    [
        ("UPDATE blocks SET certificate = NULL", [], "no certificate"),
        ("UPDATE blocks SET certificate = substr(certificate, 1, 99)", [], ""),
        ("UPDATE blocks SET upper_bound = 0.5", [], "stored bound"),
        ("UPDATE partitions SET labels = ?", [bytes(17 * [0] + 17 * [1])], ""),
        ("UPDATE graphs SET weights = ?", [np.arange(1.0, 79).tobytes()], "has changed"),
    ],
    ids=["no certificate", "cut certificate", "bound", "partition", "graph"],
)
def test_verify_exits_1_on_a_changed_store(bench, change, values, complaint):
    bench("optimum", "karate")
    assert bench("verify", "results/karate").status == 0
    with closing(sqlite3.connect("results/karate/store.sqlite")) as connection, connection:
        connection.execute(change, values)
    finished = bench("verify", "results/karate")
    assert (finished.status, finished.out.split()[0]) == (1, "FAILED")
    assert complaint in finished.out


def test_a_proof_without_certificates_is_not_called_verified(bench):
    bench("optimum", "barbell", "--solver=ilp")
    finished = bench("verify", "results/barbell")
    assert (finished.status, finished.out.split()[0]) == (0, "unchecked")
