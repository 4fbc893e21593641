"""The graphs that the searches are measured on, by name."""

import os
import secrets

import numpy as np

from benchbench import Graph
from benchbench.loading.load import load_network
from benchbench.loading.source import GraphSource
from benchbench.plugin.registry import Registry
from support import SHARED, shared_graph


def named(name) -> Graph | None:
    """`lfrN` and `randomN` are drawn afresh on N nodes. Any other is None without ../shared."""
    seed = secrets.randbelow(10**6)
    if name == "karate":
        return _dataset(name)
    if name.startswith("lfr"):
        return _dataset("lfr", n=int(name.removeprefix("lfr")), mu=0.3, seed=seed)
    if name.startswith("random"):
        n = int(name.removeprefix("random"))
        ends = np.random.default_rng(seed).integers(n, size=(2, 5 * n))
        return Graph.from_edges(n, *ends[:, ends[0] != ends[1]]).unweighted()
    if not SHARED.is_dir():
        return None
    if (SHARED / "graphs" / f"{name}.edges").exists():
        return shared_graph(name)
    [file] = SHARED.glob(f"*/{name}.edges.gz")
    sources, targets, *weights = np.loadtxt(file).T
    n = int(max(sources.max(), targets.max())) + 1
    return Graph.from_edges(n, sources, targets, *weights, signed=True)


def chosen(names):
    """Each name with its graph: all that are at hand, or those that the variable GRAPHS lists."""
    wanted = os.environ.get("GRAPHS", "").split(",")
    for name in names:
        if (name in wanted or wanted == [""]) and (graph := named(name)):
            yield name, graph


def _dataset(name, **parameters):
    source = GraphSource(name, dataset=name, parameters=parameters)
    return load_network(source, Registry.discover()).graph
