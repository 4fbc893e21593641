"""One spelling for each partition, so that equal partitions compare equal."""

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
