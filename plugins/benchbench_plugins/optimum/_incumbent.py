"""The best partition known so far, which is the lower bound."""

import time
from functools import cached_property
from itertools import islice

import numpy as np

from benchbench import Ints
from benchbench_plugins.local_search.leiden import Leiden
from benchbench_plugins.local_search.memetic import Memetic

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
        self._memetic: Memetic | None = None
        self.labels: Ints = np.arange(gains.size, dtype=np.int32)
        self.value = self._shared = 0.0

    @cached_property
    def _search(self) -> Leiden:
        return Leiden(self._gains.pair_sum, seed=0)

    def polish(self, labels: Ints) -> None:
        """Improve a partition with labels in 0..n-1, and keep it if it is the best so far."""
        if len(self._gains.links) + self._gains.size < _SMALL:
            labels = self._search.run(labels, iterations=_MOST_PASSES)
        else:
            labels = self._watch_the_clock(labels)
        self.keep(labels)

    def keep(self, labels: Ints) -> None:
        """Take a partition as it is, unless it is worse than the best."""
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

    def deepen(self, turns: int = 1) -> None:
        """Go on with the memetic search, which hears of what was found meanwhile."""
        if self._memetic is None:
            self._memetic = Memetic(self._gains.pair_sum, seed=0, start=self.labels)
        elif self.value > self._shared:
            self._memetic.offer(self.labels)
        before = self._memetic.sum
        for _ in islice(self._memetic.turns(), turns):
            pass
        if self._memetic.sum > before:
            self.keep(self._memetic.labels)
        self._shared = self.value

    @property
    def stalled(self) -> bool:
        """Whether the memetic search has long gained nothing."""
        return self._memetic is not None and self._memetic.stalled

    def round(self, together: np.ndarray, merged: Ints) -> None:
        """Search from a relaxed point: each node joins the first pivot that it is close to."""
        size = len(together)
        labels = np.full(size, -1)
        threshold = self._random.uniform(0.3, 0.7)
        for pivot in self._random.permutation(size).tolist():
            if labels[pivot] < 0:
                labels[(together[pivot] > threshold) & (labels < 0)] = labels[pivot] = pivot
        self.polish(labels[merged])
