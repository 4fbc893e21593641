"""Every command and the Python API, as whole processes on all cores.

Cold runs have an empty cache of compiled kernels. Warm ones are the best of three and reuse no
trial unless the case says so. Large graphs run once, with the default algorithms and limits.
"""

import secrets
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchbench_plugins.datasets.lfr import lfr
from benchmarks._processes import bench, python, quickest
from benchmarks.measure import Row
from support import ROOT, SHARED

KARATE = ROOT / "configs/karate.yaml"
FROM_PYTHON = f"import benchbench; benchbench.run({str(KARATE)!r}, fresh=True).trials"
WARM = {
    "--help": ["--help"],
    "list": ["list"],
    "run karate.yaml": ["run", KARATE, "--fresh"],
    "run karate.yaml, all reused": ["run", KARATE],
    "report": ["report", "results/karate"],
    "verify": ["verify", "results/karate"],
    "run survey.yaml": ["run", ROOT / "configs/survey.yaml", "--fresh"],
    "explain classroom8 louvain": ["explain", "classroom8", "louvain"],
    "check louvain": ["check", "louvain"],
}


def measure():
    with tempfile.TemporaryDirectory() as folder:
        cold = bench("run", KARATE, folder=folder, NUMBA_CACHE_DIR=f"{folder}/cache")
        yield Row("run karate.yaml, cold", cold.seconds, note="aim: under 40 s")
        for case, arguments in WARM.items():
            warm = quickest(partial(bench, *arguments, folder=folder))
            yield Row(case, warm.seconds, note="aim: under 8 s" * (case == "run karate.yaml"))
        api = quickest(partial(python, "-c", FROM_PYTHON, folder=folder))
        yield Row("benchbench.run on karate.yaml", api.seconds)
        for case, *arguments in (
            ("init", "init"),
            ("optimum football", "optimum", "football", "--output"),
        ):
            runs = [bench(*arguments, f"{case} {turn}", folder=folder) for turn in range(3)]
            yield Row(case, min(run.seconds for run in runs))
        for name in ("classroom8", "resolution_limit", "spectral", "classics", "lfr"):
            run = bench("run", ROOT / f"configs/{name}.yaml", folder=folder)
            yield Row(f"run {name}.yaml", run.seconds, note="aim: about a minute")
        for file in [*_shared_graphs(), million_edges(folder)]:
            run = bench("run", file, folder=folder)
            yield Row(f"run {file.name}", run.seconds, note=run.memory)


def million_edges(folder):
    """Write an LFR graph with a fresh seed as an edge list."""
    data, file = lfr(n=102_000, seed=secrets.randbelow(10**6)), Path(folder, "million-edges.txt")
    np.savetxt(file, np.column_stack([data.sources, data.targets]), "%d")
    return file


def _shared_graphs():
    names = ("ukfaculty", "sp_primary_day1", "pgp", "cora_full")
    return [SHARED / "graphs" / f"{name}.edges" for name in names if SHARED.is_dir()]
