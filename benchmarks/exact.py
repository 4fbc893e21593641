"""Seconds to a proven optimum: `exact` against HiGHS, igraph (GLPK) and the method's prototype.

One core each, without compilation. Our time is the best of three whole calls, certificate
included. HiGHS gets the reduced triangle rows with whole-number gains and no gap tolerance, and is
not charged for building them. HiGHS and igraph run once and are stopped after a minute, which makes
the ratio a lower limit. Every optimum is compared with the peer's, and every certificate is
checked off the clock. The real graphs and the prototype are left out where ../shared is absent.
"""

import csv
import runpy
import tempfile
import time

import highspy
import numpy as np
from optimum.hard_graphs import random_class

from benchbench import isolated, modularity, modularity_sum
from benchbench_plugins.optimum._gains import Problem
from benchbench_plugins.optimum._integer_program import triangles
from benchbench_plugins.optimum.exact import exact
from benchmarks._processes import python
from benchmarks.measure import Row, best_time
from support import ROOT, SHARED, shared_graph

PEER_LIMIT = 60


def ours(graph, repeats=3):
    seconds, result = best_time(lambda: exact(graph), repeats)
    exact.check_certificate(graph, 1, result.labels, result.certificate)
    return seconds, modularity(graph, result.labels)


def highs_model(problem):
    """The triangle model. Its columns are the pairs of `np.triu_indices`, with costs in steps."""
    pairs = np.triu_indices(problem.gains.size, 1)
    count = len(pairs[0])
    columns = np.arange(count, dtype=np.int32)
    column_of = np.zeros((problem.gains.size,) * 2, np.int32)
    column_of[pairs] = column_of[pairs[::-1]] = columns
    hub, a, b = triangles(problem.gains).T
    entries = np.stack([column_of[hub, a], column_of[hub, b], column_of[a, b]], axis=1).ravel()
    solver = highspy.Highs()
    options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0}
    for name, value in {**options, "time_limit": float(PEER_LIMIT)}.items():
        solver.setOptionValue(name, value)
    solver.addVars(count, np.zeros(count), np.ones(count))
    solver.changeColsCost(count, columns, -problem.gains.matrix()[pairs] / problem.step)
    solver.changeColsIntegrality(count, columns, np.ones(count, np.uint8))
    limits = np.full(len(hub), -np.inf), np.ones(len(hub))
    starts, values = np.arange(0, len(entries), 3), np.tile([1.0, 1.0, -1.0], len(hub))
    solver.addRows(len(hub), *limits, len(entries), starts, entries, values)
    return solver


def highs(graph):
    """Seconds and the optimum, which is None after a stop."""
    problem = Problem.of(modularity_sum(graph))
    solver = highs_model(problem)
    seconds, _ = best_time(solver.run, 1)
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return PEER_LIMIT, None
    return seconds, problem.stated(-solver.getObjectiveValue() * problem.step)


def _glpk(graph):
    seconds, found = best_time(graph.igraph.community_optimal_modularity, 1)
    return seconds, found.modularity


def glpk(graph):
    try:
        return isolated(_glpk, graph, timeout=PEER_LIMIT)
    except TimeoutError:
        return PEER_LIMIT, None


def against_general_solvers(name):
    graph = shared_graph(name)
    seconds, q = ours(graph)
    for peer, solve in (("HiGHS", highs), ("igraph", glpk)):
        theirs, their_q = solve(graph)
        assert their_q is None or abs(their_q - q) < 1e-8, (name, peer, their_q, q)
        note = f"Q = {q:.6f}" + ("; the peer was stopped" if their_q is None else "")
        yield Row(name, seconds, peer, theirs, 20, note)


def against_the_prototype():
    prototype = runpy.run_path(str(SHARED.parent / "prototypes" / "exact_modularity.py"))
    prototype["solve"](np.ones((3, 3)) - np.eye(3))
    with (SHARED / "optima.csv").open() as file:
        names = [row["graph"] for row in csv.DictReader(file) if row["optimum"]]
    totals = np.zeros(2)
    for name in names:
        adjacency = prototype["read"](SHARED / "graphs" / f"{name}.edges")
        began = time.perf_counter()
        proven, their_q, _ = prototype["solve"](adjacency)
        theirs = time.perf_counter() - began
        seconds, q = ours(shared_graph(name), repeats=1)
        assert proven and abs(their_q - q) < 1e-9, name
        totals += seconds, theirs
        if theirs > 1:
            yield Row(name, seconds, "prototype", theirs, note=f"Q = {q:.6f}; one run each")
    yield Row(f"all {len(names)} graphs with an optimum", totals[0], "prototype", totals[1], 2)


def classes():
    for kind, seeds in (("undirected", range(0, 200, 2)), ("directed", range(1, 200, 2))):
        times = [ours(random_class(seed), repeats=1)[0] for seed in seeds]
        note = f"the aim is under 1 s; median {np.median(times) * 1000:.0f} ms"
        yield Row(f"slowest of {len(times)} random classes, {kind}", max(times), note=note)


def memory():
    script = (
        f"import sys; sys.path.append({str(ROOT / 'tests')!r}); from support import shared_graph;"
        "from benchbench_plugins.optimum.exact import exact;"
        "assert exact(shared_graph('s838')).proven"
    )
    with tempfile.TemporaryDirectory() as folder:
        timed = python("-c", script, folder=folder)
    return Row("s838 (512 nodes), whole process", timed.seconds, note=timed.memory)


def measure():
    exact.warm_up()
    yield from classes()
    if SHARED.is_dir():
        yield memory()
        yield from against_the_prototype()
        for name in ("dolphins", "lesmis", "polbooks", "football", "jazz"):
            yield from against_general_solvers(name)
