"""How tight the bound for large graphs is after 10, 25 and 60 s on one core.

Each graph gets one run from a Leiden partition. The note has the certified bound at each time, and
the row's time is that of checking the last. The two generated graphs have a million edges: one has
100 planted groups, and one is points in a square joined to those near them, with 3% random edges.
The real graphs need ../shared. It takes about ten minutes.
"""

import math
import time

import numpy as np
from scipy.spatial import KDTree

from benchbench import Graph
from benchbench_plugins.local_search.leiden import Leiden
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.optimum._large.bound import LargeBound, warm_up
from benchbench_plugins.optimum._large.checker import check
from benchmarks.measure import Row, best_time
from support import SHARED, shared_graph

TARGETS = {"pgp": 0.917, "cora_full": 0.865, "as22july06": 0.755}
TIMES = 10, 25, 60


def planted(rng, n=100_000, size=1000, edges=10**6):
    tails = rng.integers(n, size=edges)
    inside = tails // size * size + rng.integers(size, size=edges)
    heads = np.where(rng.random(edges) < 0.2, rng.integers(n, size=edges), inside)
    return Graph.from_edges(n, tails, heads).unweighted()


def geometric(rng, n=200_000):
    near = KDTree(rng.random((n, 2))).query_pairs(
        math.sqrt(10 / n / math.pi), output_type="ndarray"
    )
    return Graph.from_edges(n, *np.r_[near, rng.integers(n, size=(30_000, 2))].T).unweighted()


def attempt(name, graph):
    objective = modularity.on(graph)
    pair_sum = objective.pair_sum
    labels = Leiden(pair_sum).run(iterations=3)
    began, bound = time.monotonic(), LargeBound(pair_sum, labels)
    sums = dict.fromkeys(TIMES, bound.sum)
    for _ in bound.turns(began + TIMES[-1]):
        sums |= {then: bound.sum for then in TIMES if time.monotonic() < began + then}
    sums[TIMES[-1]] = bound.sum
    last, certificate = float(pair_sum.values(bound.sum)), bound.certificate
    seconds, _ = best_time(lambda: check(graph, objective.terms, 1, last, certificate), 1)
    shown = ", ".join(f"{math.ceil(pair_sum.values(s) * 1e4) / 1e4:.4f}" for s in sums.values())
    note = f"Leiden {objective.score(labels):.4f}; bounds {shown}; {len(certificate) / 1e3:,.0f} kB"
    if name in TARGETS:
        note += f"; target {TARGETS[name]}{', missed' * (last > TARGETS[name])}"
    return Row(f"Checking the bound on {name}", seconds, note=note)


def measure():
    warm_up()
    for name in TARGETS if SHARED.is_dir() else ():
        yield attempt(name, shared_graph(name))
    for make in (planted, geometric):
        yield attempt(f"a {make.__name__} graph", make(np.random.default_rng(0)))
