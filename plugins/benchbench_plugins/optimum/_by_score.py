"""For an objective with no pair sum: try every partition, or else search by the score alone."""

import time
from collections.abc import Iterator
from itertools import chain

import numpy as np

from benchbench import (
    Graph,
    Ints,
    Objective,
    Result,
    canonical,
    interrupted,
    modularity_sum,
    progress,
)
from benchbench_plugins.local_search.leiden import Leiden

from ._certificate import write_certificate

MOST_NODES = 10
"""They have 115,975 partitions."""

_RESOLUTIONS = (1, 0.5, 2, 0.25, 4, 0.1, 8, 16)
_CLIMBS = 4
_MOST_WORK = 10**9
"""Nodes and edges, summed over the partitions scored, after which the search stops."""
_BATCH_WORK = 10**6


def solve(objective: Objective, time_limit: float, known: Ints | None) -> Result:
    deadline, search = time.monotonic() + time_limit, _Search(objective)
    small = objective.graph.n_nodes <= MOST_NODES
    for _ in search.try_all() if small else search.climb_from_starts(known):
        if time.monotonic() >= deadline or interrupted() or search.work > _MOST_WORK:
            if known is not None:
                search.best_of(known[None])
            return Result(search.labels)
    if not small:
        return Result(search.labels)
    return Result(search.labels, objective.score(search.labels), True, write_certificate([]))


class _Search:
    """Keeps the best partition scored, and among ties the first with the most groups."""

    def __init__(self, objective: Objective) -> None:
        self._objective, self._graph = objective, objective.graph
        self._size = self._graph.n_nodes + self._graph.n_edges
        self._batch = min(max(_BATCH_WORK // self._size, 1), 4096)
        self.labels: Ints = np.arange(self._graph.n_nodes)
        self._merit = self._highest = -np.inf
        self.work = 0

    def try_all(self) -> Iterator[None]:
        rows = np.zeros((1, 1), np.int32)
        for _ in range(self._graph.n_nodes - 1):
            choices = rows.max(axis=1) + 2
            added = np.arange(choices.sum()) - (choices.cumsum() - choices).repeat(choices)
            rows = np.c_[rows.repeat(choices, axis=0), added.astype(np.int32)]
        for first in range(0, len(rows), self._batch):
            if first:
                yield
            self.best_of(rows[first : first + self._batch])

    def climb_from_starts(self, known: Ints | None) -> Iterator[None]:
        starts = {}
        for labels in chain([] if known is None else [known], self._starts()):
            labels, merit = self.best_of(labels[None])
            starts[labels.tobytes()] = labels, merit
            if len(starts) > 2:  # Whatever the limit, one search has run.
                yield
        for labels, merit in sorted(starts.values(), key=lambda start: -start[1])[:_CLIMBS]:
            yield from self._climb(labels, merit)

    def _starts(self) -> Iterator[Ints]:
        """One group, single nodes, and good partitions by modularity at several resolutions."""
        graph, positive = self._graph, self._graph.weights > 0
        yield np.zeros(graph.n_nodes, np.int32)
        yield np.arange(graph.n_nodes)
        if positive.any():
            edges = graph.sources[positive], graph.targets[positive], graph.weights[positive]
            plain = Graph(graph.n_nodes, *edges, graph.directed)
            for resolution in _RESOLUTIONS:
                yield Leiden(modularity_sum(plain, resolution), seed=0).run(iterations=3)

    def _climb(self, labels: Ints, merit: float) -> Iterator[None]:
        """Move groups, then nodes, each to the best group that it touches, until none gains."""
        graph, moved = self._graph, True
        tails, heads = np.r_[graph.sources, graph.targets], np.r_[graph.targets, graph.sources]
        while moved:
            moved = False
            lowest = np.unique(labels, return_index=True)[1]
            for place, node in enumerate([*lowest, *range(graph.n_nodes)]):
                by = labels if place < len(lowest) else np.arange(graph.n_nodes)
                moving = by == by[node]
                touched = labels[heads[moving[tails]]]
                best, groups = labels, np.setdiff1d(np.r_[touched, labels.max() + 1], labels[node])
                for first in range(0, len(groups), self._batch):
                    rows = np.where(moving, groups[first : first + self._batch, None], labels)
                    found, found_merit = self.best_of(rows)
                    if found_merit > merit + self._objective.tolerance(merit):
                        best, merit, moved = found, found_merit, True
                    yield
                labels = best
            progress(f"{self._objective.goal.symbol} is {self._objective.values(self._merit):.6f}")

    def best_of(self, rows: Ints) -> tuple[Ints, float]:
        rows = canonical(rows)
        merits = self._objective.merits(rows)
        self.work += len(rows) * self._size
        self._highest = max(self._highest, float(merits.max()))
        least = self._highest - self._objective.tolerance(self._highest)
        groups = np.where(merits >= least, rows.max(axis=1), -1)
        if groups.max() > (self.labels.max() if self._merit >= least else -1):
            self.labels, self._merit = rows[groups.argmax()], float(merits[groups.argmax()])
        return rows[merits.argmax()], float(merits.max())
