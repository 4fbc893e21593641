"""Direction in formats that state it edge by edge."""

import numpy as np
from numpy.typing import ArrayLike

from benchbench import GraphData


def set_direction(data: GraphData, arcs: ArrayLike, directed: bool | None) -> None:
    """Apply what the file says of each edge. With `directed`, a file of edges is read as arcs.

    Among arcs, an edge stands for an arc each way.
    """
    arcs = np.asarray(arcs)
    data.directed = bool(directed or np.any(arcs))
    if directed is False or np.all(arcs) or not np.any(arcs):
        return
    if data.sides is not None and not directed:  # Two-mode data is read without direction.
        return
    sources, targets = np.asarray(data.sources), np.asarray(data.targets)
    edges = np.flatnonzero(np.logical_not(arcs))
    data.keep_edges(np.r_[np.arange(len(sources)), edges])
    data.sources, data.targets = np.r_[sources, targets[edges]], np.r_[targets, sources[edges]]
    data.notices.append(f"Edges among the arcs, each read as an arc both ways: {len(edges):,}.")
