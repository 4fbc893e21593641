"""`exact` on CP-Lib (Sørensen and Letchford), whose instances are CPM at resolution 0.

An instance that CP-Lib lists as solved gets one minute of CPU time on one core, and an open one
ten. Each value is compared with the published one, and each certificate is checked off the clock.
It needs ../shared, and takes about half an hour.
"""

import csv

import numpy as np

from benchbench import Graph
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.optimum.exact import exact
from benchmarks.measure import Row
from benchmarks.open_graphs import solved_and_checked
from support import SHARED

FOLDER = SHARED / "clique_partitioning"


def attempt(instance, nodes, value, proven, **_):
    edges = np.loadtxt(FOLDER / f"{instance}.edges.gz").T
    objective = cpm.on(Graph.from_edges(int(nodes), *edges, signed=True), resolution=0)
    seconds, result = solved_and_checked(objective, 60 if proven == "1" else 600)
    found = objective.score(result.labels)
    note = f"{found:g}, proven" if result.proven else f"{found:g} to {result.upper_bound:g}"
    note += "; as published" if found == int(value) else f"; CP-Lib has {value}"
    return Row(instance + ("" if proven == "1" else " (open in CP-Lib)"), seconds, note=note)


def measure():
    if FOLDER.is_dir():
        exact.warm_up()
        with (FOLDER / "values.csv").open() as file:
            for row in csv.DictReader(file):
                yield attempt(**row)
