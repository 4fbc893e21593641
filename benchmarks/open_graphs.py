"""How far `exact` gets on real graphs whose optimum the method's prototype left open.

Each graph gets one minute on one core, and three of them a second run of up to ten. The note has
the interval reached, and the prototype's gap after its own 20 s without branching, as recorded
with it. A certificate is checked off the clock. It needs ../shared, and takes about ten minutes.
"""

import math

from benchbench import modularity
from benchbench_plugins.optimum.exact import exact
from benchmarks.measure import Row, best_time
from support import SHARED, shared_graph

PROTOTYPE_GAPS = {
    "adjnoun": 0.3313 - 0.3111,
    "celegans_neural": 0.4147 - 0.4061,
    "celegans_metabolic": 0.4750 - 0.4524,
    "email": 0.6166 - 0.5825,
    "power": 0.9533 - 0.9404,
}


def attempt(name, time_limit):
    graph = shared_graph(name)
    seconds, result = best_time(lambda: exact(graph, time_limit=time_limit), 1)
    q = modularity(graph, result.labels)
    if result.proven:
        exact.check_certificate(graph, 1, result.labels, result.certificate)
        note = f"optimum {q:.9f}, verified from {len(result.certificate) / 1e6:.0f} MB"
    else:
        low, high = math.floor(q * 1e6) / 1e6, math.ceil(result.upper_bound * 1e6) / 1e6
        note = f"{low:.6f} to {high:.6f}, a gap of {high - low:.5f}"
    return Row(
        f"{name}, limit {time_limit} s",
        seconds,
        note=f"{note}; the prototype's gap is {PROTOTYPE_GAPS[name]:.4f}",
    )


def measure():
    if SHARED.is_dir():
        exact.warm_up()
        for name in PROTOTYPE_GAPS:
            yield attempt(name, 60)
        for name in ("celegans_metabolic", "celegans_neural", "power"):
            yield attempt(name, 600)
