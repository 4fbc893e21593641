"""Direction in formats that state it edge by edge, or not at all."""

from collections.abc import Sequence

import numpy as np

from benchbench import GraphData, Ints


def set_direction(data: GraphData, arcs: bool | Sequence[bool], directed: bool | None) -> None:
    """Apply what the file says of each edge. With `directed`, a file of edges is read as arcs.

    Among arcs, an edge stands for an arc each way.
    """
    data.directed = bool(directed or np.any(arcs))
    if directed is False or np.all(arcs) or not np.any(arcs):
        return
    sources, targets = np.asarray(data.sources), np.asarray(data.targets)
    edges = np.flatnonzero(np.logical_not(arcs))
    _select(data, np.r_[np.arange(len(sources)), edges])
    data.sources, data.targets = np.r_[sources, targets[edges]], np.r_[targets, sources[edges]]
    data.notices.append(f"Edges among the arcs, each read as an arc both ways: {len(edges):,}.")


def fold_symmetric(data: GraphData) -> bool:
    """Make edges of the arcs, if each has an opposite one of the same weight."""
    sources, targets = np.asarray(data.sources), np.asarray(data.targets)
    weights = np.ones(len(sources)) if data.weights is None else np.asarray(data.weights)
    forth, back = np.lexsort((weights, targets, sources)), np.lexsort((weights, sources, targets))
    pairs = ((sources, targets), (targets, sources), (weights, weights))
    if not all(np.array_equal(one[forth], other[back], equal_nan=True) for one, other in pairs):
        return False
    kept = np.flatnonzero(sources <= targets)
    _select(data, kept)
    data.sources, data.targets, data.directed = sources[kept], targets[kept], False
    return True


def _select(data: GraphData, listed: Ints) -> None:
    """Keep what is known about these edges, in this order."""
    if data.weights is not None:
        data.weights = np.asarray(data.weights)[listed]
    data.edge_attributes = {
        key: [values[edge] for edge in listed] for key, values in data.edge_attributes.items()
    }
    if place := data.place_of_edge:
        data.place_of_edge = lambda edge: place(listed[edge])
