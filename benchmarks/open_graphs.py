"""How far `exact` gets on graphs that are hard for their size.

Seven small graphs with little structure get 30 s of CPU time on one core, and seven real graphs
ten minutes. Every certificate is checked off the clock, whether of a proof or of a bound. It needs
../shared, and takes about 20 minutes.
"""

import math
import time
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from benchbench import Graph
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.optimum import _incumbent, _solver
from benchbench_plugins.optimum.exact import exact
from benchmarks.measure import Row
from support import SHARED, shared_graph

REAL = "adjnoun celegans_metabolic celegans_neural power email email_eu_core polblogs"


def solved_and_checked(objective, cpu_seconds):
    """The CPU seconds taken, and the result."""
    graph, clock = objective.graph, SimpleNamespace(monotonic=time.process_time)
    with patch.object(_solver, "time", clock), patch.object(_incumbent, "time", clock):
        began = time.process_time()
        result = exact(graph, objective=objective, time_limit=cpu_seconds)
        seconds = time.process_time() - began
    claim = {"objective": objective, "bound": None if result.proven else result.upper_bound}
    exact.check_certificate(graph, objective.resolution, result.labels, result.certificate, **claim)
    return seconds, result


def attempt(name, graph, cpu_seconds):
    objective = modularity.on(graph)
    seconds, result = solved_and_checked(objective, cpu_seconds)
    q = objective.score(result.labels)
    low, high = math.floor(q * 1e6) / 1e6, math.ceil(result.upper_bound * 1e6) / 1e6
    note = f"optimum {q:.9f}" if result.proven else f"{low:.6f} to {high:.6f}"
    return Row(name, seconds, note=f"{note}, verified from {len(result.certificate) / 1e6:.1f} MB")


def measure():
    if SHARED.is_dir():
        exact.warm_up()
        for path in sorted((SHARED.parent / "cases" / "hard").glob("*.edges")):
            edges = np.loadtxt(path).T
            yield attempt(path.stem, Graph.from_edges(int(edges[:2].max()) + 1, *edges), 30)
        for name in REAL.split():
            yield attempt(name, shared_graph(name), 600)
