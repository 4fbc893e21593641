"""Many partitions of one graph, each with its share of the runs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from benchbench.analysis.scored import ScoredProblem, Series
from benchbench.graphs.graph import Floats, Ints

_MOST_PARTITIONS = 2000
_FEWEST_PARTITIONS = 10
_MOST_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Canonical labels, partitions × nodes, with shares that sum to 1."""

    labels: Ints
    shares: Floats

    @classmethod
    def of(cls, problem: ScoredProblem, series: Series) -> "Ensemble":
        """An algorithm's answers, or a seeded sample of its trials where they are too many."""
        rows, counts = series.counts()
        affordable = _MOST_CELLS // problem.network.graph.n_nodes
        most = min(max(affordable, _FEWEST_PARTITIONS), _MOST_PARTITIONS)
        if len(rows) > most:
            found = series.partition[series.partition >= 0]
            sample = np.random.default_rng(0).choice(found, most, replace=False)
            rows, counts = np.unique(sample, return_counts=True)
        return cls(problem.labels(rows), counts / counts.sum())

    @classmethod
    def pooled(cls, ensembles: list["Ensemble"]) -> "Ensemble":
        """All of them together, with equal weight for each."""
        shares = np.concatenate([ensemble.shares for ensemble in ensembles]) / len(ensembles)
        return cls(np.concatenate([ensemble.labels for ensemble in ensembles]), shares)

    @cached_property
    def groups(self) -> Ints:
        """The labels, renumbered so that no two partitions use the same number."""
        widths = self.labels.max(axis=1).astype(np.int64) + 1
        return np.asarray(self.labels + (widths.cumsum() - widths)[:, None])

    @cached_property
    def sizes(self) -> Ints:
        """Partitions × nodes: the size of each node's group."""
        return np.bincount(self.groups.ravel())[self.groups]

    @cached_property
    def alone(self) -> Floats:
        """The share of runs that leave each node in a group of its own."""
        return np.asarray(self.shares @ (self.sizes == 1)).round(12)

    @cached_property
    def stability_alone(self) -> Floats:
        """The stability that each node would have in a group of its own."""
        return np.asarray(self.shares @ (2 / (self.sizes + 1)))

    def together(self, first: Ints, second: Ints) -> Floats:
        """The share of runs that put `first` in one group with `second`, element by element."""
        share = np.zeros(np.broadcast_shapes(first.shape, second.shape))
        for labels, weight in zip(self.labels, self.shares, strict=True):
            share += weight * (labels[first] == labels[second])
        return share


class Overlap:
    """How many nodes each group of an ensemble shares with each group of one other partition."""

    def __init__(self, ensemble: Ensemble, other: Ints) -> None:
        self._rows = ensemble.groups * (int(other.max()) + 1)
        # Hashed, since with many small groups the whole table is as large as nodes × nodes.
        codes, filled = pd.factorize((self._rows + other).ravel(), size_hint=1024)
        self._filled = pd.Index(filled)
        self._counts = np.append(np.bincount(codes), 0)  # An empty cell is found at -1.
        self.own = self._counts[codes].reshape(self._rows.shape)
        """Partitions × nodes: how many of a node's group, itself included, are in its other."""

    def with_groups(self, nodes: Ints, others: Ints) -> Ints:
        """Partitions × `nodes`: how many of each node's group are in the given other group."""
        cells = self._rows[:, nodes] + others
        return np.reshape(self._counts[self._filled.get_indexer(cells.ravel())], cells.shape)
