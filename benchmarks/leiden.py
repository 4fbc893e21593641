"""Our Leiden against igraph's, NetworKit's `ParallelLeiden` and leidenalg, one thread each.

Each side runs the same number of trials, timed in CPU seconds. Ours has its defaults and is one
batch call, which includes building the adjacency lists. The peers get their graph ready built.
igraph is repeated until Q stops rising, as `leiden_igraph` is, and so is leidenalg. NetworKit gets
ten iterations at most, and there ours does too. The note has both means, and the standard error of
their difference. Under signed modularity, leidenalg gets the positive and the negative edges as
two layers. Our Leiden was tuned on the graphs of `TUNED`, and not on the others here.

It takes about ten minutes. The real graphs need ../shared; GRAPHS=pgp,karate picks some.
"""

import math
import time

import leidenalg
import networkit
import numpy as np

from benchbench import canonical, modularity_sum
from benchbench_plugins.algorithms.leiden import leiden
from benchbench_plugins.algorithms.multilevel import leiden_igraph
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.signed_modularity import signed_modularity
from benchmarks._graphs import chosen
from benchmarks.louvain import networkit_view
from benchmarks.measure import Row

TUNED = {"karate": 5000, "dolphins": 2000, "jazz": 1000, "email": 300, "lfr1000": 200}
TUNED |= {"power": 200, "pgp": 100, "as22july06": 80, "cora_full": 50, "lfr100000": 4}
TRIALS = TUNED | {"ukfaculty": 1000, "football": 1000, "netscience": 500, "polblogs": 200}
TRIALS |= {"memplus": 60, "astro_ph": 40, "cond_mat_2005": 20, "luxembourg": 10}
CPM_TRIALS = {"football": 200, "email": 30, "corr80-7": 100, "neg-c-40": 100}
"""The last two are signed, and their resolution is 0."""


def timed(pair_sum, trials, search):
    """CPU seconds for each trial, and the trials' values."""
    began = time.process_time()
    labels = search(range(trials))
    seconds = (time.process_time() - began) / trials
    return seconds, pair_sum.values(pair_sum.sums(canonical(labels)))


def compare(case, graph, pair_sum, trials, peer, search, target, **options):
    def batch(seeds):
        orders = np.tile(np.arange(graph.n_nodes, dtype=np.int32), (len(seeds), 1))
        return leiden.batch_form(graph, np.array(seeds), orders, pair_sum=pair_sum, **options)

    batch([])  # Compiles for this kind of graph.
    ours, our_values = timed(pair_sum, trials, batch)
    theirs, their_values = timed(pair_sum, trials, lambda seeds: list(map(search, seeds)))
    error = math.sqrt((our_values.var(ddof=1) + their_values.var(ddof=1)) / trials)
    note = f"mean {our_values.mean():.6f} against {their_values.mean():.6f} ± {error:.6f}"
    return Row(f"One trial, {case}", ours, peer, theirs, target, note)


def on_modularity(name, graph):
    problem = name, graph, modularity_sum(graph), TRIALS[name]
    leiden_igraph(graph, iterations=1)  # Builds the view.
    yield compare(*problem, "igraph", lambda seed: leiden_igraph(graph, seed), 4)
    if not graph.directed:
        view = networkit_view(graph)

        def search(_):
            found = networkit.community.ParallelLeiden(view, iterations=10).run()
            return found.getPartition().getVector()

        yield compare(*problem, "NetworKit", search, 2, iterations=10)


def on_cpm(name, graph):
    objective = cpm.on(graph, resolution=0) if graph.signed else cpm.on(graph)
    view, kind = graph.igraph, leidenalg.CPMVertexPartition
    options = {"weights": graph.weights.tolist(), "resolution_parameter": objective.resolution}

    def search(seed):
        return leidenalg.find_partition(
            view, kind, n_iterations=-1, seed=seed, **options
        ).membership

    problem = f"CPM, {name}", graph, objective.pair_sum, CPM_TRIALS[name]
    return compare(*problem, "leidenalg", search, 2)


def on_signed_modularity(name, graph):
    view = graph.igraph
    layers = [
        view.subgraph_edges(np.flatnonzero(sign * graph.weights > 0), delete_vertices=False)
        for sign in (1, -1)
    ]
    weights = [np.abs(layer.es["weight"]).tolist() for layer in layers]

    def search(seed):
        partitions = [
            leidenalg.RBConfigurationVertexPartition(layer, weights=each)
            for layer, each in zip(layers, weights, strict=True)
        ]
        optimiser = leidenalg.Optimiser()
        optimiser.set_rng_seed(seed)
        optimiser.consider_comms = leidenalg.ALL_COMMS  # As ours does where strangers attract.
        optimiser.optimise_partition_multiplex(partitions, [1, -1], n_iterations=-1)
        return partitions[0].membership

    pair_sum = signed_modularity.on(graph).pair_sum
    problem = f"signed modularity, {name}", graph, pair_sum, CPM_TRIALS[name]
    return compare(*problem, "leidenalg", search, 2)


def measure():
    for name, graph in chosen(TRIALS):
        yield from on_modularity(name, graph)
    for name, graph in chosen(CPM_TRIALS):
        yield on_cpm(name, graph)
        if graph.signed:
            yield on_signed_modularity(name, graph)
