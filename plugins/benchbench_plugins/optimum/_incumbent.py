"""The best partition known so far, which is the lower bound."""

import time

import numpy as np

from benchbench import Ints
from benchbench_plugins.local_search.leiden import Leiden

from ._gains import Gains

_MOST_PASSES = 20
_SMALL = 50_000
"""With fewer nodes and links, all the passes together take a moment."""
_SHORT_PASS = 0.5
"""Seconds that a pass may be expected to run past the deadline."""


class Incumbent:
    """Keeps the best of the partitions that it is offered or finds."""

    def __init__(self, gains: Gains, deadline: float) -> None:
        self._gains, self._deadline = gains, deadline
        self._random = np.random.default_rng(0)
        self._search = Leiden(gains.pair_sum, seed=0)
        self.labels: Ints = np.arange(gains.size, dtype=np.int32)
        self.value = 0.0

    def polish(self, labels: Ints) -> None:
        """Improve a partition with labels in 0..n-1, and keep it if it is the best so far."""
        if len(self._gains.links) + self._gains.size < _SMALL:
            labels = self._search.run(labels, iterations=_MOST_PASSES)
        else:
            labels = self._watch_the_clock(labels)
        value = self._gains.value(labels)
        if value >= self.value:
            self.labels, self.value = labels, value

    def _watch_the_clock(self, labels: Ints) -> Ints:
        value = -np.inf
        for _ in range(_MOST_PASSES):
            began, labels = time.monotonic(), self._search.run(labels, iterations=1)
            before, value, now = value, self._gains.value(labels), time.monotonic()
            if value <= before or now + max(now - began - _SHORT_PASS, 0) > self._deadline:
                break
        return labels

    def restart(self) -> None:
        """Search from single nodes."""
        self.polish(np.arange(len(self.labels)))

    def shake(self) -> None:
        """Search from the best partition with the groups at the ends of one link dissolved."""
        gains = self._gains
        if not len(gains.links):
            return
        link = self._random.integers(len(gains.links))
        loose = np.isin(self.labels, self.labels[[gains.firsts[link], gains.seconds[link]]])
        free = np.flatnonzero(np.bincount(self.labels[~loose], minlength=gains.size) == 0)
        labels = self.labels.copy()
        labels[loose] = free[: loose.sum()]
        self.polish(labels)

    def round(self, together: np.ndarray, merged: Ints) -> None:
        """Search from a relaxed point: each node joins the first pivot that it is close to."""
        size = len(together)
        labels = np.full(size, -1)
        threshold = self._random.uniform(0.3, 0.7)
        for pivot in self._random.permutation(size).tolist():
            if labels[pivot] < 0:
                labels[(together[pivot] > threshold) & (labels < 0)] = labels[pivot] = pivot
        self.polish(labels[merged])
