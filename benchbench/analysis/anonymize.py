"""Replaces the names of nodes, and all else from which their order could be worked out."""

import hashlib
from dataclasses import replace

import numpy as np

from benchbench.analysis.scored import ScoredProblem
from benchbench.graphs.graph import Graph, Ints
from benchbench.graphs.network import Network
from benchbench.graphs.partitions import canonical


def anonymized(problem: ScoredProblem, secret: str) -> ScoredProblem:
    """The same problem with its nodes shuffled by `secret`, then named node1, node2, ...

    Partition ids are hashes of labels in the original order, so they are replaced too.
    """

    def scrambled(text: str) -> str:
        return hashlib.sha256(f"{secret} {problem.network.label} {text}".encode()).hexdigest()

    order = np.argsort([scrambled(name) for name in problem.network.names])
    ids = [f"p{scrambled(str(old))[:15]}" for old in problem.partitions["partition"]]
    return replace(
        problem,
        network=_renamed(problem.network, order),
        partitions=problem.partitions.assign(partition=ids),
        labels=lambda rows: canonical(problem.labels(rows)[:, order]),
    )


def _renamed(network: Network, order: Ints) -> Network:
    names = [f"node{number}" for number in range(1, len(order) + 1)]
    graph, position = network.graph, np.argsort(order)
    # Not `reordered`, which remembers the order as given.
    ends = position[graph.sources], position[graph.targets]
    shuffled = Graph.from_edges(graph.n_nodes, *ends, graph.weights, graph.directed)
    hidden = replace(network, graph=shuffled, names=names, named_notices=[])
    if network.truth is None:
        return hidden
    truth = network.truth[order]
    known = truth >= 0
    truth[known] = canonical(truth[known])
    # Groups are often called after a member, as in "Ann's table".
    titles = [f"group{number}" for number in range(1, truth.max() + 2)]
    return replace(hidden, truth=truth, truth_names=titles)
