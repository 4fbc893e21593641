"""One trial against chance: the best that the search finds on a variant of the graph."""

import numpy as np

from benchbench.clock import Spent, clock
from benchbench.execution.calling import Caller
from benchbench.execution.jobs import Job
from benchbench.graphs.graph import Ints
from benchbench.graphs.partitions import canonical
from benchbench.plugin.kinds import Algorithm
from benchbench.problems.objective import Objective
from benchbench.variants.draws import generator
from benchbench.variants.resampling import kept_nodes
from benchbench.variants.rewiring import rewired


def search_variant(
    job: Job, trial: int, algorithm: Algorithm, objective: Objective
) -> tuple[Ints, float, Spent]:
    """Labels for all the graph's nodes, dropped ones alone, and their value on the variant."""
    graph, draw = objective.graph, int(job.seeds[trial])
    clock.start(trial, job.timeout)
    nodes: Ints = np.arange(graph.n_nodes)
    variant = graph
    if job.variant == "resampled":
        variant = graph.subgraph(nodes := kept_nodes(graph, draw))
    elif draw:
        variant = rewired(graph, draw - 1)
    labels = graph.n_nodes + np.arange(graph.n_nodes)
    if not variant.n_edges:
        return canonical(labels), np.nan, clock.stop()
    caller = Caller(algorithm, job.arguments, objective.on(variant), job.timeout)
    # Shuffled, since a file's own order often follows its groups and would help the search.
    random = generator(graph, f"search {job.variant}", draw)
    seeds = random.integers(2**31, size=job.restarts)
    orders = np.array([random.permutation(len(nodes)) for _ in seeds], np.int32)
    if algorithm.batch_form:
        found, spent = caller.batch(seeds, orders, trial)
    else:
        runs = [caller.once(int(seeds[run]), orders[run], trial) for run in range(len(seeds))]
        found = np.array([result.labels for result, _ in runs])
        spent = Spent(*np.sum([each for _, each in runs], axis=0))
    found = caller.restored(found, orders)
    merits = caller.objective.merits(found)
    labels[nodes] = found[merits.argmax()]
    return canonical(labels), float(caller.objective.values(merits.max())), spent
