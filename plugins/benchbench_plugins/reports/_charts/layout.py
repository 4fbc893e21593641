"""Places a small graph's nodes so that paths are distances and groups lie apart."""

import numpy as np

from benchbench import Floats, Graph, Ints

_ROUNDS = 60
_STEP = 4
_FULLEST = 0.36
"""Boxes that fill more of a drawing push each other out of their groups."""
_APART = 0.7
"""The distance added between groups, in edges, for each group along one side of the drawing."""


def positions(graph: Graph, groups: Ints) -> Floats:
    """Nodes × 2 coordinates from 0 to 1, by stress majorization from classical scaling."""
    # On 120 nodes this takes 8 ms. networkx's Kamada-Kawai takes 125 ms after 0.5 s of imports,
    # and igraph's classical scaling alone leaves 60% more stress.
    wanted = _distances(graph, groups)
    squares = wanted**2
    places = _scaled(squares)
    weights = 1 / np.where(squares > 0, squares, np.inf)
    for _ in range(_ROUNDS):
        push = weights * wanted / _gaps(places)
        pulled = weights @ places + _away(places, push)
        places = (places + pulled / weights.sum(1, keepdims=True).clip(min=1e-9)) / 2
    return _unit(places)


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


def spread(places: Floats, footprint: Floats) -> Floats:
    """Push apart nodes that would each like this width and height to themselves."""
    places = (places / footprint).astype(np.float32)
    for _ in range(_ROUNDS // 2):
        gaps = _gaps(places)
        places = places + _away(places, (1 - gaps).clip(min=0) / gaps) * 0.4
    return _unit(places)


def packed(places: Floats, boxes: Floats, canvas: Floats) -> tuple[Floats, Floats]:
    """Centres near `places` at which no two boxes overlap, and the canvas that holds them all.

    Boxes and the canvas are widths and heights in pixels. The canvas grows taller where it must.
    """
    margin = boxes.max(0) / 2
    needed = [0, boxes.prod(1).sum() / _FULLEST / canvas[0]]
    canvas = canvas.clip(min=2 * margin + _STEP).clip(min=needed)
    while True:
        inner = canvas - 2 * margin
        wanted = margin + inner * spread(places, 1.25 * boxes.mean(0) / inner)
        if (centres := _nearest_free(wanted, boxes, canvas)) is not None:
            return centres, canvas
        canvas = canvas * [1, 1.15]


def _nearest_free(wanted: Floats, boxes: Floats, canvas: Floats) -> Floats | None:
    x, y = (np.arange(0, side, _STEP) for side in canvas)
    centres, done = np.zeros_like(wanted), list[int]()
    # From the middle outwards, so that crowding pushes nodes to where there is room.
    for node in np.argsort(np.hypot(*(wanted - canvas / 2).T), kind="stable").tolist():
        cost = (x[:, None] - wanted[node, 0]) ** 2 + (y - wanted[node, 1]) ** 2
        cost[abs(x - canvas[0] / 2) > (canvas[0] - boxes[node, 0]) / 2] = np.inf
        cost[:, abs(y - canvas[1] / 2) > (canvas[1] - boxes[node, 1]) / 2] = np.inf
        reach = (boxes[done] + boxes[node]) / 2
        starts = np.ceil((centres[done] - reach) / _STEP).clip(min=0).astype(int).tolist()
        ends = np.ceil((centres[done] + reach) / _STEP).astype(int).tolist()
        for (left, top), (right, bottom) in zip(starts, ends, strict=True):
            cost[left:right, top:bottom] = np.inf
        column, row = np.unravel_index(cost.argmin(), cost.shape)
        if np.isinf(cost[column, row]):
            return None
        centres[node] = x[column], y[row]
        done.append(node)
    return centres
