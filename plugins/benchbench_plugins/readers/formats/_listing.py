"""The edges of formats that list them line by line, or declare their nodes by id."""

from collections.abc import Callable, Sequence
from reprlib import repr as brief
from typing import Any, NamedTuple, Self

import numpy as np

from benchbench import Floats, GraphData, InputError, Ints, text_of
from benchbench_plugins.readers._cells import Cells
from benchbench_plugins.readers._numbers import Numbers

_Node = Callable[[str, int], int]
"""The node that a word on a line stands for."""


class Listing(NamedTuple):
    """Edges in the order they were read, each with its line."""

    sources: Ints
    targets: Ints
    weights: Floats
    lines: Ints

    @classmethod
    def of_rows(
        cls, cells: Cells, node: _Node, other: _Node | None = None, first: int | None = None
    ) -> Self:
        """Rows of two nodes and any weight, or of a node and its neighbours from column `first`.

        `other` reads the second ends, if they are nodes of another kind.
        """
        rows, columns = cells.places()
        own, far = columns == 0, columns == 1 if first is None else columns >= first
        nodes = np.zeros(len(rows), np.int64)
        for read, ends in [(node, own), (other, far)] if other else [(node, own | far)]:
            nodes[ends] = cells.coded(columns[ends], rows[ends]).each(read)
        if first is None and (short := cells.lines[cells.widths < 2]).size:
            raise InputError(f"line {short[0]} names one node; give each edge two ends")
        weights = weights_in(cells, [2]) if first is None else np.ones(far.sum())
        return cls(nodes[own][rows[far]], nodes[far], weights, cells.lines[rows[far]])

    @classmethod
    def of_entries(cls, cells: Cells, chosen: Any, sources: Ints, targets: Ints) -> Self:
        """The chosen ones of all the cells as entries of a matrix, but for those that are 0."""
        rows, columns = (each[chosen] for each in cells.places())
        weights = weights_in(cells, columns, rows)
        return cls(*(each[weights != 0] for each in (sources, targets, weights, cells.lines[rows])))

    def data(self, names: Sequence[str] | range, directed: bool = False) -> GraphData:
        """The graph, which is unweighted if every weight is 1."""
        weights, lines = None if (self.weights == 1).all() else self.weights, self.lines
        data = GraphData(names, self.sources, self.targets, weights, directed)
        data.place_of_edge = lambda edge: f"line {lines[edge]}"
        return data


def weights_in(cells: Cells, columns: Any, rows: Ints | None = None) -> Floats:
    """These cells as numbers, with 1 for a blank."""
    found = cells.coded(columns, rows)
    return Numbers(None).of(found._replace(texts=[text or "1" for text in found.texts]))


def by_ids(
    ids: Sequence[Any],
    ends: Sequence[Sequence[Any]],
    node_place: Callable[[int], str],
    edge_place: Callable[[int], str],
) -> GraphData:
    """The graph of edges whose sources and targets are ids. The nodes are named by theirs."""
    position: dict[Any, int] = {}
    for at, key in enumerate(ids):
        if key is None or position.setdefault(key, at) != at:
            raise InputError(
                f"{node_place(at)}: the id {brief(key)} is missing or used twice; "
                "give each node its own"
            )
    sources, targets = (np.array([position.get(end, -1) for end in each]) for each in ends)
    for edge in np.flatnonzero(np.minimum(sources, targets) < 0)[:1]:
        end = ends[int(sources[edge] >= 0)][edge]
        fault = "an end is missing" if end is None else f"no node has the id {brief(end)}"
        raise InputError(f"{edge_place(edge)}: {fault}; give each edge two declared nodes")
    return GraphData(list(map(text_of, ids)), sources, targets, place_of_edge=edge_place)


def name_by_attribute(data: GraphData) -> None:
    """Name the nodes by `name` or `label`, for when their ids are only numbers."""
    by_lower = {key.lower(): key for key in data.attributes}
    for key in (by_lower[each] for each in ("name", "label") if each in by_lower):
        names = list(map(text_of, data.attributes[key]))
        # Data for learning keeps each node's class under "label".
        if all(names) and 2 * len(set(names)) > len(names):
            data.names = names
            data.notices.append(f"Nodes are named by the attribute {key!r}.")
            return


def weigh_by_attribute(data: GraphData) -> None:
    """Take the weights from `value`, where no attribute is called `weight`."""
    if "weight" not in map(str.lower, data.edge_attributes):
        data.weight = "value"
