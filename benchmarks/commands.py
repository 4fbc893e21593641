"""Every command and the Python API on small graphs, on all cores.

Commands are whole processes. The first has an empty cache of compiled kernels. The others are the
best of three, and reuse no trial unless the case says so. Calls from Python are the median over
fresh graphs, in a process that has made one such call before.
"""

import statistics
import tempfile
from functools import partial

import networkx as nx

import benchbench
from benchmarks import _processes
from benchmarks._processes import quickest
from benchmarks.measure import Row, best_time
from support import ROOT

bench, python = (partial(run, weighed=False) for run in (_processes.bench, _processes.python))
KARATE = ROOT / "configs/karate.yaml"
FROM_PYTHON = f"import benchbench; benchbench.run({str(KARATE)!r}, fresh=True).trials"
WARM = {
    "--help": ["--help"],
    "list": ["list"],
    "run karate.yaml": ["run", KARATE, "--fresh"],
    "run karate.yaml, all reused": ["run", KARATE],
    "report": ["report", "results/karate"],
    "verify": ["verify", "results/karate"],
    "paper": ["paper", "results/karate"],
    "compare": ["compare", "results/karate", "results/karate"],
    "explain classroom8 louvain": ["explain", "classroom8", "louvain"],
    "check louvain": ["check", "louvain"],
    **{
        f"run {name}.yaml": ["run", ROOT / f"configs/{name}.yaml", "--fresh"]
        for name in ("survey", "signed", "two_mode")
    },
}


def commands(folder):
    cold = bench("run", KARATE, folder=folder, NUMBA_CACHE_DIR=f"{folder}/cache")
    yield Row("run karate.yaml, compiling", cold.seconds, note="aim: under 10 s")
    for case, arguments in WARM.items():
        warm = quickest(partial(bench, *arguments, folder=folder))
        yield Row(case, warm.seconds, note="aim: 3 s" * (case == "run karate.yaml"))
    api = quickest(partial(python, "-c", FROM_PYTHON, folder=folder))
    yield Row("benchbench.run on karate.yaml", api.seconds)
    for options in ([], ["--all", "--resolution-range", "0.1", "2"]):
        outputs = (f"--output=football{len(options)}-{turn}" for turn in range(3))
        runs = [bench("optimum", "football", *options, each, folder=folder) for each in outputs]
        yield Row(" ".join(["optimum football", *options]), min(run.seconds for run in runs))


def calls(folder):
    cases = {
        "optimum": benchbench.optimum,
        "score": partial(benchbench.score, labels={node: node // 9 for node in range(36)}),
        "run": benchbench.run,
    }
    for case, call in cases.items():
        times = []
        for turn in range(6):
            graph, output = nx.planted_partition_graph(4, 9, 0.45, 0.04), f"{folder}/{case}{turn}"
            times.append(best_time(partial(call, graph, output=output, quiet=True), 1)[0])
        yield Row(f"benchbench.{case}, on 36 nodes", statistics.median(times[1:]))


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield from commands(folder)
        yield from calls(folder)
