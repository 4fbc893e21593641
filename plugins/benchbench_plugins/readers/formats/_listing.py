"""Collects the edges of a format that lists them line by line."""

from collections.abc import Sequence

import numpy as np

from benchbench import GraphData
from benchbench_plugins.readers._numbers import Numbers


class Listing:
    """Edges in the order they were read, each with its line."""

    def __init__(self) -> None:
        self._sources: list[int] = []
        self._targets: list[int] = []
        self._weights: list[str] = []
        self._lines: list[int] = []

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, line: int, source: int, target: int, weight: str = "1") -> None:
        """Note one edge."""
        self._sources.append(source)
        self._targets.append(target)
        self._weights.append(weight)
        self._lines.append(line)

    def add_entry(self, source: int, target: int, line: int, cell: str) -> None:
        """Note an entry of a matrix, unless it is 0."""
        if cell.strip("0.,"):
            self.add(line, source, target, cell)

    def data(self, names: Sequence[str] | range, directed: bool = False) -> GraphData:
        """The graph, which is unweighted if every weight is 1."""
        lines = self._lines
        weights = Numbers(None).parse(self._weights, lines)
        return GraphData(
            names,
            np.array(self._sources, np.int64),
            np.array(self._targets, np.int64),
            None if (weights == 1).all() else weights,
            directed,
            place_of_edge=lambda edge: f"line {lines[edge]}",
        )
