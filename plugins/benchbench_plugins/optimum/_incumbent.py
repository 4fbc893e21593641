"""The best partition known so far, which is the lower bound."""

import time

import numpy as np

from benchbench import Ints

from ._local_search import improve
from ._objective import Objective

_MOST_PASSES = 20
_SHORT_PASS = 0.5
"""Seconds that a pass may be expected to run past the deadline."""


class Incumbent:
    """Keeps the best of the partitions that it is offered or finds."""

    def __init__(self, objective: Objective, deadline: float) -> None:
        self._objective, self._deadline = objective, deadline
        self._random = np.random.default_rng(0)
        tails = np.concatenate([objective.firsts, objective.seconds])
        by_tail = tails.argsort(kind="stable")
        start = np.zeros(objective.size + 1, np.int32)
        start[1:] = np.bincount(tails, minlength=objective.size).cumsum()
        ends = np.concatenate([objective.seconds, objective.firsts])[by_tail].astype(np.int32)
        links = np.tile(objective.links, 2)[by_tail]
        self._graph = start, ends, links, np.stack([objective.outs, objective.ins], axis=1)
        self._least_gain = 1e-14 * float(links.sum())
        self.labels: Ints = np.arange(objective.size, dtype=np.int32)
        self.value = 0.0

    def polish(self, labels: Ints) -> None:
        """Improve a partition with labels in 0..n-1, and keep it if it is the best so far."""
        labels = labels.astype(np.int32)
        for _ in range(_MOST_PASSES):
            began, order = time.monotonic(), self._random.permutation(len(labels))
            if not improve(*self._graph, labels, order, self._least_gain):
                break
            now = time.monotonic()
            if now + max(now - began - _SHORT_PASS, 0) > self._deadline:
                break
        value = self._objective.value(labels)
        if value >= self.value:
            self.labels, self.value = labels, value

    def restart(self) -> None:
        """Search from single nodes."""
        self.polish(np.arange(len(self.labels)))

    def shake(self) -> None:
        """Search from the best partition with the groups at the ends of one link dissolved."""
        objective = self._objective
        link = self._random.integers(len(objective.links))
        loose = np.isin(self.labels, self.labels[[objective.firsts[link], objective.seconds[link]]])
        free = np.flatnonzero(np.bincount(self.labels[~loose], minlength=objective.size) == 0)
        labels = self.labels.copy()
        labels[loose] = free[: loose.sum()]
        self.polish(labels)

    def round(self, together: np.ndarray) -> None:
        """Search from a relaxed point: each node joins the first pivot that it is close to."""
        size = len(together)
        labels = np.full(size, -1)
        threshold = self._random.uniform(0.3, 0.7)
        for pivot in self._random.permutation(size).tolist():
            if labels[pivot] < 0:
                labels[(together[pivot] > threshold) & (labels < 0)] = labels[pivot] = pivot
        self.polish(labels)
