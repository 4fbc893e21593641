"""Our Louvain against igraph's `community_multilevel` and NetworKit's PLM, one thread each.

Each side runs the same number of trials on the graph as given, and the best of three rounds is
reported per trial. The peers get their graph ready built, without weights where it has none, and
are not charged for turning their answer into a list. Our time is one batch call, which includes
building the adjacency lists. PLM runs without refinement and with its faster ("turbo") bookkeeping.
Neither takes direction, so there the peer is networkx. The note compares the mean Q of those
trials. The real graphs are left out where ../shared is absent; GRAPHS=pgp,karate picks some.
"""

import random

import networkit
import networkx
import numpy as np

from benchbench import canonical, modularity_sum
from benchbench.plugin.answers import to_labels
from benchbench_plugins.algorithms.louvain import louvain
from benchmarks._graphs import chosen
from benchmarks.measure import Row, best_time

TRIALS = {"karate": 5000, "lfr1000": 100, "lfr100000": 3, "random100000": 1, "pgp": 20}
TRIALS |= {"cora_full": 10, "sp_primary_day1": 200, "ukfaculty": 200}


def time_ours(graph, trials):
    orders = np.tile(np.arange(graph.n_nodes, dtype=np.int32), (trials, 1))
    return best_time(lambda: louvain.batch_form(graph, np.arange(trials), orders))


def time_igraph(graph, trials):
    view, weights = graph.igraph, "weight" if graph.weighted else None
    random.seed(0)
    seconds, found = best_time(lambda: [view.community_multilevel(weights) for _ in range(trials)])
    return seconds, [each.membership for each in found]


def networkit_view(graph):
    networkit.setNumberOfThreads(1)
    view = networkit.Graph(graph.n_nodes, weighted=graph.weighted)
    for edge in zip(graph.sources.tolist(), graph.targets.tolist(), graph.weights, strict=True):
        view.addEdge(*edge)
    return view


def time_plm(graph, trials):
    view = networkit_view(graph)
    seconds, found = best_time(
        lambda: [networkit.community.PLM(view, turbo=True).run() for _ in range(trials)]
    )
    return seconds, [each.getPartition().getVector() for each in found]


def time_networkx(graph, trials):
    view, search = graph.networkx, networkx.community.louvain_communities
    seconds, found = best_time(lambda: [search(view, seed=seed) for seed in range(trials)])
    return seconds, [to_labels(each, graph.n_nodes) for each in found]


def mean_value(pair_sum, labels):
    return pair_sum.values(pair_sum.sums(canonical(labels))).mean()


def compare(case, graph, trials):
    def per_trial(timer):
        seconds, labels = timer(graph, trials)
        return seconds / trials, mean_value(modularity_sum(graph), labels)

    ours, our_q = per_trial(time_ours)
    peers = [("igraph", time_igraph, 8), ("NetworKit PLM", time_plm, 2)]
    for peer, timer, target in [("networkx", time_networkx, 2)] if graph.directed else peers:
        theirs, their_q = per_trial(timer)
        note = f"mean Q {our_q:.4f} against {their_q:.4f}"
        yield Row(f"One trial, {case}", ours, peer, theirs, target, note)


def measure():
    louvain.warm_up()
    for name, graph in chosen(TRIALS):
        yield from compare(name, graph, TRIALS[name])
