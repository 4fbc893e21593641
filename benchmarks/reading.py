"""Loading an edge list, against networkx's `read_edgelist` and igraph's `Read_Ncol`.

Each file lists seeded random pairs among a tenth as many nodes as it has edges, in no order. Each
load runs in a fresh process, timed from after its imports until the graph is ready, and the best
of three counts. Ours includes finding the layout, the checks and merging repeats. Memory is the
process's peak, interpreter included.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import Row

LINES = {
    "numbered": "{} {}\n",
    "weighted": "{} {} {}\n",
    "named": "user{} user{}\n",
    "Korean": "사람{} 사람{}\n",
    "quoted": '"Lee, {}";"Lee, {}"\n',
}
OURS = """
from pathlib import Path
from benchbench.loading.load import load_network
from benchbench.loading.source import GraphSource
from benchbench.plugin.registry import Registry
registry = Registry.discover()
load = lambda: load_network(GraphSource("graph", file=Path(path)), registry)
"""
NETWORKX = """
import networkx
load = lambda: networkx.read_edgelist(path, data=[("weight", float)] if weighted else True)
"""
IGRAPH = """
import igraph
load = lambda: igraph.Graph.Read_Ncol(path, directed=False)
"""
TIMED = """
import re, sys, time
path, weighted = sys.argv[1], "weighted" in sys.argv[1]
{}
began = time.perf_counter()
graph = load()
seconds = time.perf_counter() - began
print(seconds, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def write_edges(folder, kind, n_edges):
    """Write a random edge list, and return its path."""
    path, weighted = Path(folder, f"{kind}-{n_edges}.txt"), kind == "weighted"
    rng = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as file:
        for _ in range(n_edges // 100_000):
            columns = rng.integers(n_edges // 10, size=(2, 100_000)).tolist()
            columns += [(rng.integers(1, 1000, 100_000) / 100).tolist()] * weighted
            file.writelines(map(LINES[kind].format, *columns))
    return path


def cost(loader, path, repeats=3):
    """The best time in seconds, and the peak memory in MB."""
    command = [sys.executable, "-c", TIMED.format(loader), str(path)]
    seconds, kilobytes = min(
        tuple(map(float, subprocess.check_output(command).split())) for _ in range(repeats)
    )
    return seconds, kilobytes * 1024 / 1e6


def measure():
    with tempfile.TemporaryDirectory() as folder:
        ours = {}
        for kind in LINES:
            path = write_edges(folder, kind, 1_000_000)
            ours[kind], memory = cost(OURS, path)
            if kind == "quoted":  # Neither peer reads quotes.
                yield Row("Read a million edges, with quotes and semicolons", ours[kind])
                continue
            for peer, loader in (("networkx", NETWORKX), ("igraph", IGRAPH)):
                theirs, their_memory = cost(loader, path)
                note = f"{memory:.0f} MB (limit 500) against {their_memory:.0f} MB"
                yield Row(f"Read a million edges, {kind}", ours[kind], peer, theirs, 2, note)
        for kind in ("numbered", "named"):
            seconds, memory = cost(OURS, write_edges(folder, kind, 10_000_000))
            note = f"{seconds / ours[kind]:.1f} times as long as a million; {memory:.0f} MB"
            yield Row(f"Read ten million edges, {kind}", seconds, note=note)
