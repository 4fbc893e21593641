"""What stands between one partition and another: nodes to move, and groups that fall apart."""

import numpy as np
from scipy.sparse import coo_array, eye_array, hstack
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

from benchbench.graphs.graph import Graph, Ints


def fewest_moves(labels: Ints, wanted: Ints) -> Ints:
    """`wanted`, renumbered to leave as many nodes as possible with the label that they have.

    Groups that take over no label are numbered on from the highest.

    >>> fewest_moves(np.array([1, 1, 1, 0, 0]), np.array([0, 0, 1, 2, 2])).tolist()
    [1, 1, 2, 0, 0]
    """
    n_wanted, n_given = int(wanted.max()) + 1, int(labels.max()) + 1
    shared = coo_array((np.ones(len(labels)), (wanted, labels)), (n_wanted, n_given)).tocsr()
    # Each wanted group may also take a new label. Adding 1 to all choices keeps that one listed.
    shared.data += 1
    choices = hstack([shared, eye_array(n_wanted)], format="csr")
    _, taken = min_weight_full_bipartite_matching(choices, maximize=True)
    new = taken >= n_given
    taken[new] = n_given + np.arange(new.sum())
    return np.asarray(taken[wanted])


def disconnected_groups(graph: Graph, labels: Ints) -> Ints:
    """The groups whose positive edges do not join all their nodes."""
    inside = (labels[graph.sources] == labels[graph.targets]) & (graph.weights > 0)
    ends = graph.sources[inside], graph.targets[inside]
    links = coo_array((np.ones(inside.sum(), bool), ends), (graph.n_nodes,) * 2)
    _, piece = connected_components(links, directed=False)
    one_of_each = np.unique(piece, return_index=True)[1]
    return np.flatnonzero(np.bincount(labels[one_of_each]) > 1)
