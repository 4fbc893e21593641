"""Finds the two sides of two-mode data, and keeps their nodes' names apart."""

import numpy as np

from benchbench.errors import InputError
from benchbench.graphs.data import GraphData
from benchbench.graphs.graph import Ints
from benchbench.graphs.partitions import connected
from benchbench.loading.names import text_of

_DECLARING = ("bipartite", "type")  # As networkx and igraph do.
_SIDE = {"0": 0, "false": 0, "1": 1, "true": 1}


def settle_sides(data: GraphData, two_mode: bool | None) -> None:
    """Set `data.sides` as the source declares and the option `two_mode` asks."""
    if data.sides is not None:
        data.sides = sides = np.asarray(data.sides)
        if not np.isin(sides, (0, 1)).all():
            raise InputError("`sides` must give each node 0 or 1")
        _tell_apart(data, sides)
        if two_mode is not False and (within := _within(data, sides)).any():
            raise InputError(
                f"{edge_named(data, int(within.argmax()))} joins two nodes of one kind, in "
                "two-mode data; correct it, or set `two_mode: false`"
            )
    elif two_mode is not False:
        data.sides = _declared(data)
        if two_mode and data.sides is None:
            data.sides = _from_edges(data)
    if two_mode is False:
        data.sides = None


def edge_named(data: GraphData, edge: int) -> str:
    """An edge as messages name it, with its place in the source."""
    source, target = (data.names[np.asarray(ends)[edge]] for ends in (data.sources, data.targets))
    place = f"{data.place_of_edge(edge)}: " if data.place_of_edge else ""
    return f"{place}the edge from {source!r} to {target!r}"


def _within(data: GraphData, sides: Ints) -> np.ndarray:
    return np.asarray(sides[np.asarray(data.sources)] == sides[np.asarray(data.targets)])


def _tell_apart(data: GraphData, sides: Ints) -> None:
    named = list(zip(map(text_of, data.names), sides.tolist(), strict=True))
    first = {name for name, side in named if not side}
    if any(side and name in first for name, side in named):
        data.names = [f"{data.kinds[side]} {name}" for name, side in named]
        data.named_notices.append(
            f"The two kinds of node share names, so each starts with {data.kinds[0]!r} or "
            f"{data.kinds[1]!r}."
        )


def _declared(data: GraphData) -> Ints | None:
    for key in (each for each in data.attributes if each.lower() in _DECLARING):
        sides = np.array([_SIDE.get(text_of(value).lower(), -1) for value in data.attributes[key]])
        if sides.min() >= 0 and not _within(data, sides).any():
            data.notices.append(f"The node attribute {key!r} makes this two-mode data.")
            return sides
        if key.lower() == "bipartite":
            data.notices.append(
                f"The node attribute {key!r} is not 0 at one end of every edge and 1 at the "
                "other, so it is not used."
            )
    return None


def _from_edges(data: GraphData) -> Ints:
    """The only sides that the edges allow, or that their ends or an attribute point to."""
    size, sources, targets = len(data.names), np.asarray(data.sources), np.asarray(data.targets)
    # With two copies of each node, and edges that change copy, an odd cycle joins the copies.
    ends = np.r_[sources, targets], np.r_[targets, sources].astype(np.int64) + size
    part = connected(2 * size, *ends)
    if (odd := part[sources] == part[sources + size]).any():
        raise InputError(
            f"two_mode: the nodes around {data.names[sources[odd.argmax()]]!r} cannot be of two "
            "kinds with every edge between the kinds; remove the option"
        )
    for values in data.attributes.values():
        kinds, sides = np.unique(list(map(text_of, values)), return_inverse=True)
        if len(kinds) == 2 and not _within(data, sides).any():
            return sides
    sides = np.zeros(size, np.int64)
    sides[targets] = 1
    if not sides[sources].any():
        return sides
    if len(np.unique(part[ends[0]])) > 2:
        raise InputError(
            "two_mode: the graph is in several parts, so its edges do not tell which nodes are of "
            "one kind; give each node the attribute `bipartite`, 0 or 1"
        )
    return np.asarray(part[:size] != part[sources[0]], np.int64)
