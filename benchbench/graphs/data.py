"""What datasets and readers hand in, before it is checked and tidied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchbench import limits
from benchbench.errors import InputError
from benchbench.graphs.graph import Floats, Ints


@dataclass
class GraphData:
    """A graph as its source has it. Repeats and bad weights are dealt with afterwards."""

    names: Sequence[str] | range
    """The nodes, in the order that trials call order 0. A range stands for numbered nodes."""
    sources: ArrayLike
    """Each edge's first end, as a position in `names`."""
    targets: ArrayLike
    weights: ArrayLike | None = None
    directed: bool = False
    attributes: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """Node attributes in the order of `names`, with None for a missing value."""
    truth: str | Path | None = None
    """The attribute, or the file, that is the ground truth unless the user names another."""
    notices: list[str] = field(default_factory=list)
    """What the user should know about the reading. These must not name nodes."""
    named_notices: list[str] = field(default_factory=list)
    """Notices that name nodes, which anonymized outputs leave out."""
    facts: dict[str, float] = field(default_factory=dict)
    """Figures to report beside the graph, such as a generator's realised mixing."""
    place_of_edge: Callable[[int], str] | None = None
    """Says where an edge stands in the source, such as "line 7", for error messages."""
    edge_attributes: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """What the option `weight` chooses from, with None for a missing value."""
    weight: str = "weight"
    """The edge attribute that holds the weights, if it exists and `weights` is None."""
    sides: ArrayLike | None = None
    """In two-mode data, 0 or 1 for each node. Nodes on different sides may share a name."""
    kinds: tuple[str, str] = ("left", "right")
    """What the sides are called. If they share a name, these go before every name."""
    unmatched: Mapping[str, str] | None = None
    """In a survey, the nodes that may be nobody, each with the reason. The user must decide."""
    by_appearance: bool = False
    """Whether `names` has only the order in which the edges happen to mention them."""
    is_matrix: bool = False
    """Whether the weights are a matrix's entries, among which codes or ranks may stand."""
    survey: bool = False
    """Whether the arcs are people's choices of each other."""

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        rows: Sequence[str] | range,
        columns: Sequence[str] | range | None = None,
        directed: bool | None = None,
    ) -> "GraphData":
        """The graph of a dense or sparse matrix. With `columns` it is two-mode; else square.

        >>> data = GraphData.from_matrix([[1, 0.3, 0], [0.1 + 0.2, 1, 0], [0, 0, 1]], range(3))
        >>> data.sources.tolist(), data.targets.tolist(), data.directed
        ([0], [1], False)
        """
        if hasattr(matrix, "tocoo"):
            entries = matrix.tocoo(copy=True)
            entries.sum_duplicates()
            entries.eliminate_zeros()
            sources, targets, weights = entries.row, entries.col, entries.data
        else:
            dense = np.asarray(matrix)
            limits.EDGES.check(int(np.count_nonzero(dense)))
            sources, targets = np.nonzero(dense)
            weights = dense[sources, targets]
        if weights.dtype.kind not in "biuf":
            raise InputError(f"the matrix holds {weights.dtype} values; give real numbers")
        data = cls(rows, sources, targets, None if (weights == 1).all() else weights.astype(float))
        data.settle_matrix(columns, directed)
        return data

    @classmethod
    def from_array(
        cls, matrix: Any, first: int, directed: bool | None, two_mode: bool | None
    ) -> "GraphData":
        """The graph of a matrix that has no names, with its nodes numbered from `first`."""
        if matrix.ndim != 2:
            raise InputError(f"the array has the shape {matrix.shape}; give a matrix")
        rows, columns = (range(first, first + size) for size in matrix.shape)
        if rows != columns and not two_mode:
            raise InputError(
                f"the matrix has {len(rows):,} rows and {len(columns):,} columns; give a square "
                "one, or set `two_mode: true` if rows and columns are two kinds of node. A list "
                "of edges goes in a DataFrame or a CSV file"
            )
        return cls.from_matrix(matrix, rows, columns if two_mode else None, directed)

    def settle_matrix(self, columns: Sequence[str] | range | None, directed: bool | None) -> None:
        """Take the edges as entries of a matrix whose rows are `names`, as `from_matrix` does."""
        self.is_matrix = True
        if columns is None:
            self.directed = True
            self.drop_diagonal()
            if not directed:
                self.fold_symmetric()
            return
        limits.NODES.check(len(self.names) + len(columns))
        self.targets = np.asarray(self.targets, np.int64) + len(self.names)
        self.sides, self.kinds = (
            np.repeat([0, 1], [len(self.names), len(columns)]),
            ("row", "column"),
        )
        self.names = [*map(str, self.names), *map(str, columns)]
        self.directed = bool(directed)

    def drop_diagonal(self) -> None:
        """Drop a matrix's diagonal if it says only that each node is like itself."""
        self.is_matrix = True
        loops, weights = np.equal(self.sources, self.targets), self._weights()
        if (
            not 2 < loops.sum() < len(loops)
            or loops.sum() != np.union1d(self.sources, self.targets).size
        ):
            return
        if any(np.allclose(weights[loops], value, 1e-6, 0) for value in (1, weights.max())):
            self.keep_edges(np.flatnonzero(~loops))
            self.notices.append(
                f"The diagonal is {weights[loops][0]:g} throughout, as in a similarity matrix, "
                "so it makes no self-loops."
            )

    def fold_symmetric(self) -> bool:
        """Make edges of the arcs, if each has an opposite of its weight, but for rounding."""
        sources, targets = np.asarray(self.sources, np.int64), np.asarray(self.targets, np.int64)
        weights = self._weights()
        # Where one entry is exactly 0, its mirror image may be left over from a subtraction.
        largest = np.abs(weights[np.isfinite(weights)]).max(initial=0)
        clear = np.flatnonzero(~(np.abs(weights) < 1e-15 * largest))
        forth, back = (
            (one * len(self.names) + other)[clear]
            for one, other in ((sources, targets), (targets, sources))
        )
        there, here = forth.argsort(kind="stable"), back.argsort(kind="stable")
        if not np.array_equal(forth[there], back[here]):
            return False
        if not _equal_but_for_rounding(weights[clear[there]], weights[clear[here]]):
            return False
        self.keep_edges(np.flatnonzero(sources <= targets))
        self.directed = False
        return True

    def keep_edges(self, listed: Ints) -> None:
        """Keep only these edges, in this order, with all that is known about them."""
        self.sources, self.targets = (np.asarray(x)[listed] for x in (self.sources, self.targets))
        if self.weights is not None:
            self.weights = np.asarray(self.weights)[listed]
        self.edge_attributes = {
            key: [values[edge] for edge in listed] for key, values in self.edge_attributes.items()
        }
        if place := self.place_of_edge:
            self.place_of_edge = lambda edge: place(listed[edge])

    def _weights(self) -> Floats:
        given = np.ones(np.size(self.sources)) if self.weights is None else self.weights
        return np.asarray(given, np.float64)


@dataclass
class NodeTable:
    """Nodes and their attributes, from a node table or a file of ground truth."""

    names: Sequence[str] | None
    """None when the file lists values by position alone."""
    attributes: Mapping[str, Sequence[object]]
    notices: list[str] = field(default_factory=list)
    """What the user should know about the reading. These must not name nodes."""
    truth: str | None = None
    """The attribute to use when the file is given as ground truth and has several."""
    heading: str = ""
    """What the names are headed, which may tell the side of a two-mode graph that they are on."""


def _equal_but_for_rounding(one: Floats, other: Floats) -> bool:
    """Whether they differ by no more than arithmetic or printing can make equal numbers differ."""
    counts = (one % 1 == 0).all() if np.isfinite(one).all() else False
    apart = ~np.isclose(one, other, 0 if counts else 1e-6, 0, equal_nan=True)
    if not apart.any():
        return True
    # Printed to a few decimals, a value that lay halfway may have gone up once and down once.
    digits = next((n for n in range(7) if np.allclose(one, one.round(n), 0, 1e-12)), 0)
    rare = apart.sum() <= max(2, len(one) // 10)
    return bool(digits > 1 and rare and np.abs(one - other).max() < 1.5 * 10.0**-digits)
