"""Commands on real and large graphs, with the defaults: whole processes on all cores, run once.

The LFR graphs get a fresh seed. Kernels are compiled beforehand. GRAPHS=pgp,lfr1 picks some.
"""

import os
import secrets
import tempfile
from pathlib import Path

import numpy as np

from benchbench_plugins.datasets.lfr import lfr
from benchmarks._processes import bench
from benchmarks.measure import Row
from support import SHARED

REAL = ("ukfaculty", "sp_primary_day1", "pgp", "cora_full")


def lfr_file(folder, millions):
    """Write an edge list of about so many million edges, with its true groups beside it."""
    data = lfr(n=102_000 * millions, seed=secrets.randbelow(10**6))
    file = Path(folder, f"lfr{millions}.txt")
    np.savetxt(file, np.column_stack([data.sources, data.targets]), "%d")
    groups = list(enumerate(data.attributes["group"]))
    np.savetxt(file.with_suffix(".csv"), groups, "%d", ",", header="node,group", comments="")
    return file


def cases(folder, wanted):
    for name in filter(wanted, REAL if SHARED.is_dir() else ()):
        yield f"run {name}", ["run", SHARED / "graphs" / f"{name}.edges"]
    for millions in (size for size in (1, 10) if wanted(f"lfr{size}")):
        file, edges = lfr_file(folder, millions), f"{millions} million edges"
        yield f"run --no-optimum, {edges}", ["run", file, "--no-optimum"]
        if millions == 1:
            yield f"score, {edges}", ["score", file, file.with_suffix(".csv")]


def measure():
    listed = os.environ.get("GRAPHS")
    with tempfile.TemporaryDirectory() as folder:
        bench("run", "karate", folder=folder)
        for case, arguments in cases(folder, lambda name: not listed or name in listed.split(",")):
            run = bench(*arguments, f"--output={case}", folder=folder)
            yield Row(
                case, run.seconds, note=f"{run.memory}; silent for {run.silence:.1f} s at most"
            )
