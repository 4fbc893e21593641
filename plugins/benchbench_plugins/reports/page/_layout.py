"""Places a small graph's nodes so that paths are distances and groups lie apart."""

import numpy as np

from benchbench import Floats, Graph, Ints

_ROUNDS = 60
_APART = 0.7
"""The distance added between groups, in edges, for each group along one side of the drawing."""


def positions(graph: Graph, groups: Ints, footprint: tuple[float, float]) -> Floats:
    """Nodes × 2 coordinates from 0 to 1, by stress majorization from classical scaling.

    `footprint` is the width and height that a node would like to have to itself.
    """
    wanted = _distances(graph, groups)
    squares = wanted**2
    places = _scaled(squares)
    weights = 1 / np.where(squares > 0, squares, np.inf)
    for _ in range(_ROUNDS):
        push = weights * wanted / _gaps(places)
        pulled = weights @ places + _away(places, push)
        places = (places + pulled / weights.sum(1, keepdims=True).clip(min=1e-9)) / 2
    return _spread(_unit(places), np.array(footprint, np.float32))


def _scaled(squares: Floats) -> Floats:
    """Classical scaling, by power iteration: LAPACK's threads crawl on a busy machine."""
    products = (squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares) / 2
    axes = noise = np.random.default_rng(0).normal(size=(len(squares), 2)).astype(np.float32)
    for _ in range(_ROUNDS // 3):
        axes, lengths = np.linalg.qr(products @ axes)
    # Nodes with the same neighbours start on one spot, and need a push to part.
    return np.asarray(axes * np.sqrt(abs(lengths.diagonal())) + noise / 20)


def _distances(graph: Graph, groups: Ints) -> Floats:
    """Shortest paths, with a fixed length where there is none. Negative edges make no path."""
    lengths = np.full((graph.n_nodes, graph.n_nodes), np.inf, np.float32)
    tails, heads = graph.sources[graph.weights > 0], graph.targets[graph.weights > 0]
    lengths[tails, heads] = lengths[heads, tails] = 1
    np.fill_diagonal(lengths, 0)
    for via in range(graph.n_nodes):
        np.minimum(lengths, lengths[:, via, None] + lengths[via], out=lengths)
    linked = np.isfinite(lengths)
    lengths[~linked] = 1 + 0.7 * lengths[linked].max()
    apart = lengths + np.float32(_APART * np.sqrt(groups.max() + 1))
    return np.where(groups[:, None] == groups, lengths * 0.8, apart)


def _gaps(places: Floats) -> Floats:
    x, y = places.T
    return np.asarray(np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 + 1e-9))


def _away(places: Floats, push: Floats) -> Floats:
    """For each node, the sum of `push` times its offset from each other node."""
    np.fill_diagonal(push, 0)
    return np.asarray(push.sum(1, keepdims=True) * places - push @ places)


def _unit(places: Floats) -> Floats:
    return np.asarray((places - places.min(0)) / np.ptp(places, axis=0).clip(min=1e-6))


def _spread(places: Floats, footprint: Floats) -> Floats:
    """Push apart the nodes that would cover each other."""
    places = places / footprint
    for _ in range(_ROUNDS // 2):
        gaps = _gaps(places)
        places = places + _away(places, (1 - gaps).clip(min=0) / gaps) * 0.4
    return _unit(places)
