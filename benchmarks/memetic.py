"""How soon `memetic` reaches published records, and what its peers find in a minute on one core.

Times are CPU seconds, and ours is the median over three seeds of the time to reach a value, or a
minute if it does not. Records are published to six decimals, and are compared so. Each peer runs
once, if it is installed: `pip install vieclus tau-community-detection`. The wheel of vieclus 1.3.1
does not run on every processor; that of 1.2.0 ran on ours. Its limit is by the wall clock, so it
needs a quiet machine. Our search was tuned on the six graphs with records, and its Leiden on
power and cora_full too. Neither was tuned on `UNTUNED`.

It needs ../shared and takes about half an hour. GRAPHS=pgp,power picks some graphs,
GRAPHS=clique_partitioning the signed ones, PEERS=0 leaves out the peers, and LIMIT=2 makes the
minute two seconds, for a quick try.
"""

import csv
import os
import signal
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchbench import isolated, modularity, modularity_sum
from benchbench_plugins.local_search.memetic import Memetic
from benchbench_plugins.objectives.cpm import cpm
from benchmarks._graphs import chosen, named
from benchmarks.measure import Row
from support import SHARED

MINUTE, SEEDS = float(os.environ.get("LIMIT", 60)), 3
UNTUNED = "email_eu_core", "polblogs", "lfr20000", "random10000"
AGAINST_PEERS = *UNTUNED, "power", "cora_full", "pgp", "as22july06"


def time_to_reach(pair_sum, goal, seed):
    """CPU seconds, and the value then."""
    Memetic(pair_sum)  # Compiles for this kind of graph.
    began, search = time.process_time(), Memetic(pair_sum, seed)
    for _ in search.turns():
        seconds, value = time.process_time() - began, float(pair_sum.values(search.sum))
        if value >= goal or seconds >= MINUTE:
            return seconds, value


def race(pair_sum, goal):
    seconds, values = np.array([time_to_reach(pair_sum, goal, seed) for seed in range(SEEDS)]).T
    reached = f"reached by {(values >= goal).sum()} of {SEEDS} seeds"
    return np.median(seconds), f"{reached}; the slowest ran {seconds.max():.1f} s"


def run_vieclus(graph):
    import vieclus

    rows = graph.csr
    arrays = [1] * graph.n_nodes, rows.indptr.tolist(), [1] * rows.nnz, rows.indices.tolist()
    began = time.process_time()
    labels = vieclus.cluster(*arrays, time_limit=MINUTE)[1]
    return time.process_time() - began, labels


def run_tau(graph):
    from tau_community_detection import TauClustering, TauConfig

    # It has no time limit, so it is told to end with the generation that is running after a minute.
    endless = {"max_generations": 10**6, "stopping_generations": 10**6}
    config = TauConfig(worker_count=1, random_seed=0, **endless)
    signal.signal(signal.SIGPROF, lambda *_: setattr(config, "max_generations", 1))
    search, began = TauClustering(graph.igraph, config), time.process_time()
    signal.setitimer(signal.ITIMER_PROF, MINUTE)
    labels = search.run().membership
    return time.process_time() - began, labels


def table(file):
    with (SHARED / file).open() as opened:
        return list(csv.DictReader(opened))


def against_records():
    records = {Path(row["file"]).name.split(".")[0]: row["record"] for row in table("records.csv")}
    for name, graph in chosen(records):
        seconds, note = race(modularity_sum(graph), float(records[name]) - 5e-7)
        yield Row(f"The record on {name}, {records[name]}", seconds, note=note)


def against_peers():
    for name, graph in chosen(AGAINST_PEERS):
        for peer, run in (("vieclus", run_vieclus), ("tau_community_detection", run_tau)):
            if find_spec(peer):
                theirs, labels = isolated(run, graph, timeout=600)
                q = modularity(graph, labels)
                ours, note = race(modularity_sum(graph), q - 1e-12)
                yield Row(f"Q = {q:.6f} on {name}", ours, peer, theirs, 10, note)


def on_signed_graphs():
    rows = table("clique_partitioning/values.csv")
    times, reached = [], 0
    for row in rows:
        pair_sum = cpm.on(named(row["instance"]), resolution=0).pair_sum
        seconds, value = time_to_reach(pair_sum, float(row["value"]), seed=0)
        times.append(seconds)
        reached += value >= float(row["value"])
    note = f"{reached} of {len(rows)} reached, with one seed; the slowest ran {max(times):.1f} s"
    return Row("CP-Lib's best values, median instance", np.median(times), note=note)


def measure():
    if not SHARED.is_dir():
        return
    yield from against_records()
    if "clique_partitioning" in os.environ.get("GRAPHS", "clique_partitioning"):
        yield on_signed_graphs()
    if os.environ.get("PEERS") != "0":
        yield from against_peers()
