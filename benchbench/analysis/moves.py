"""What stands between one partition and another: nodes to move, and groups that fall apart."""

import numpy as np

from benchbench.graphs.graph import Graph, Ints
from benchbench.graphs.partitions import connected


def overlaps(labels: Ints, others: Ints) -> tuple[Ints, Ints, Ints]:
    """Each group and other group that share nodes, and how many: by group, the largest first.

    Nodes with -1 in `others` are left out.
    """
    known, width = others >= 0, int(others.max(initial=0)) + 1
    cells, shared = np.unique(
        labels[known].astype(np.int64) * width + others[known], return_counts=True
    )
    order = np.lexsort((-shared, cells // width))
    return cells[order] // width, cells[order] % width, shared[order]


def nodes_moved(labels: Ints, others: Ints) -> Ints:
    """The fewest nodes that must change groups to turn one partition into the other."""
    return np.flatnonzero(fewest_moves(labels, others) != labels)


def fewest_moves(labels: Ints, wanted: Ints) -> Ints:
    """`wanted`, renumbered to leave as many nodes as possible with the label that they have.

    Groups that take over no label are numbered on from the highest.

    >>> fewest_moves(np.array([1, 1, 1, 0, 0]), np.array([0, 0, 1, 2, 2])).tolist()
    [1, 1, 2, 0, 0]
    """
    n_given = int(labels.max()) + 1
    taken = np.full(int(wanted.max()) + 1, n_given)
    groups, given = _matching(wanted, labels)
    taken[groups] = given
    new = taken >= n_given
    taken[new] = n_given + np.arange(new.sum())
    return np.asarray(taken[wanted])


def _matching(wanted: Ints, labels: Ints) -> tuple[Ints, Ints]:
    """Pairs of groups that share the most nodes in all. A label past the highest is no partner."""
    # Nothing beats first choices that do not clash, which spares most runs 0.1 s of imports.
    for step in (1, -1):
        own, other, _ = overlaps(*(wanted, labels)[::step])
        own, first = np.unique(own, return_index=True)
        if len(np.unique(other[first])) == len(own):
            return (own, other[first]) if step == 1 else (other[first], own)
    from scipy.sparse import coo_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    shared = coo_array((np.ones(len(labels)), (wanted, labels))).tocsr()
    # Each wanted group may also take a new label. Adding 1 to all choices keeps that one listed.
    shared.data += 1
    choices = hstack([shared, eye_array(shared.shape[0])], format="csr")
    groups, given = min_weight_full_bipartite_matching(choices, maximize=True)
    return groups, given


def disconnected_groups(graph: Graph, labels: Ints) -> Ints:
    """The groups whose positive edges do not join all their nodes."""
    inside = (labels[graph.sources] == labels[graph.targets]) & (graph.weights > 0)
    piece = connected(graph.n_nodes, graph.sources[inside], graph.targets[inside])
    one_of_each = np.unique(piece, return_index=True)[1]
    return np.flatnonzero(np.bincount(labels[one_of_each]) > 1)
