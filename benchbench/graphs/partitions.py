"""Partitions in one spelling, so that equal ones compare equal."""

import numpy as np
from numpy.typing import ArrayLike

from benchbench.graphs.graph import Ints


def canonical(labels: ArrayLike) -> Ints:
    """Number groups 0, 1, ... by their first node, in one row of integer labels or in many.

    >>> canonical([7, 7, -2, 7, 3]).tolist()
    [0, 0, 1, 0, 2]
    """
    given = np.asarray(labels)
    rows = np.atleast_2d(given)
    count, n_nodes = rows.shape
    if rows.size and (rows.min() < 0 or rows.max() >= 2 * n_nodes):
        rows = np.array([np.unique(row, return_inverse=True)[1] for row in rows])
    groups = (rows.astype(np.int64) + 2 * n_nodes * np.arange(count)[:, None]).ravel()
    cells = np.arange(rows.size)
    first = np.full(2 * rows.size, rows.size)
    np.minimum.at(first, groups, cells)
    leaders = first[groups]
    opened = (leaders == cells).reshape(rows.shape).cumsum(axis=1, dtype=np.int32)
    numbered: Ints = opened.ravel()[leaders].reshape(given.shape) - 1
    return numbered


def connected(n_nodes: int, sources: Ints, targets: Ints) -> Ints:
    """Label the components that these pairs form, in the order of their first nodes.

    >>> connected(5, np.array([4, 1]), np.array([0, 3])).tolist()
    [0, 1, 2, 1, 0]
    """
    # Each round hangs every tree under its lowest neighbour. scipy's search takes 6 times as long
    # on 30 nodes and 1.7 times on a million edges, after 0.17 s to import it.
    nodes = np.arange(n_nodes, dtype=np.result_type(sources, targets))
    root = nodes.copy()
    while len(sources):
        np.minimum.at(root, np.maximum(sources, targets), np.minimum(sources, targets))
        while ((higher := root.take(root)) != root).any():
            root = higher
        sources, targets = root.take(sources), root.take(targets)
        apart = np.flatnonzero(sources != targets)
        sources, targets = sources.take(apart), targets.take(apart)
    return np.asarray((root == nodes).cumsum().take(root) - 1)
