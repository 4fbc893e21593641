"""The long search: partitions are annealed, and crossed in a tournament that never ends.

Two partitions of one rank are crossed into one of the next rank, as a binary counter carries. So
the search needs no population size and no time limit, holds one partition for each rank, and
crosses only lines that grew apart. The higher the rank, the more often a child is reheated.
"""

import math
import time
from collections.abc import Generator, Iterator
from pathlib import Path

import numpy as np

from benchbench import Ints, PairSum, canonical, interrupted

from .leiden import Leiden

Turns = Generator[None, None, Ints]
"""Yields after each call of the kernel, and returns a partition."""

_NEWCOMER_HEATS, _REHEATS = (0.07, 0.2), (0.04, 0.2)
"""Annealing starts at a heat drawn from this range, since the best one depends on the graph."""
_COOLING = np.linspace(1, 1 / 8, 5)
_CROSSING_ITERATIONS = 4
_LEAST_NEWCOMERS, _STALL = 64, 4


class Memetic:
    """Holds the best partition so far in `labels`, and its `sum`. The seed steers it."""

    def __init__(self, pair_sum: PairSum, seed: int = 0, start: Ints | None = None) -> None:
        self._pair_sum, self._search = pair_sum, Leiden(pair_sum, seed)
        self._search.compile()
        self._offers: list[Ints] = []
        self._newcomers = self._last_gain = 0
        self.labels: Ints = np.arange(pair_sum.size, dtype=np.int32)
        self.sum = pair_sum.sums(self.labels[None])[0]
        if start is not None:
            self._keep(self._checked(start))
        self._turns = self._tournament()

    @property
    def stalled(self) -> bool:
        """Whether it has gained nothing for three quarters of a fair number of newcomers."""
        return self._newcomers >= max(_LEAST_NEWCOMERS, _STALL * self._last_gain)

    def turns(self) -> Iterator[None]:
        """Endless turns of about one iteration of Leiden each. A later call goes on from there."""
        while True:
            yield next(self._turns)

    def is_done(self, deadline: float, patient: bool) -> bool:
        """Whether `time.monotonic()` is past the deadline, or the user has pressed Ctrl-C.

        Unless `patient`, it is also done once it has stalled.
        """
        return time.monotonic() >= deadline or interrupted() or (self.stalled and not patient)

    def run(self, deadline: float, patient: bool = True) -> Ints:
        """Take turns until it is done, and return the best partition."""
        for _ in self.turns():
            if self.is_done(deadline, patient):
                break
        return self.labels

    def offer(self, labels: Ints) -> None:
        """Keep a partition if it is the best, and soon cross it with the best so far."""
        former, labels = self.labels, self._checked(labels)
        self._offers.append(former if self._keep(labels) else labels)

    def _checked(self, labels: Ints) -> Ints:
        if np.shape(labels) != self.labels.shape:
            raise ValueError(f"give each of the {len(self.labels)} nodes one label")
        return canonical(labels)

    def _keep(self, labels: Ints) -> bool:
        value = self._pair_sum.sums(labels[None])[0]
        if not value > self.sum:
            return False
        if value > self.sum + self._pair_sum.tolerance:
            self._last_gain = self._newcomers
        self.labels, self.sum = labels, value
        return True

    def _tournament(self) -> Iterator[None]:
        for _ in range(2):  # A short limit should get a fair answer too.
            yield from self._polished(self.labels)
        waiting: dict[int, Ints] = {}
        while True:
            labels, rank = (yield from self._annealed(None, _NEWCOMER_HEATS)), 0
            self._newcomers += 1
            while rank in waiting:
                labels = yield from self._crossed(labels, waiting.pop(rank), with_restart=True)
                labels, rank = (yield from self._polished(labels)), rank + 1
                for _ in range(rank):
                    mutant = yield from self._annealed(labels, _REHEATS)
                    labels = yield from self._crossed(labels, mutant)
            waiting[rank] = labels
            if rank > 1:
                self._offers.append(labels)
            while self._offers:
                yield from self._polished(
                    (yield from self._crossed(self.labels, self._offers.pop()))
                )

    def _polished(self, labels: Ints) -> Turns:
        """One iteration on the whole graph, which also leaves the groups connected."""
        labels = self._search.run(labels, iterations=1)
        self._keep(labels)
        yield
        return labels

    def _annealed(self, labels: Ints | None, heats: tuple[float, float]) -> Turns:
        hottest = math.exp(self._search.random.uniform(*np.log(heats)))
        for heat in (hottest * _COOLING).tolist():
            labels = self._search.run(labels, iterations=1, heat=heat)
            yield
        assert labels is not None
        return (yield from self._polished(labels))

    def _crossed(self, first: Ints, second: Ints, with_restart: bool = False) -> Turns:
        """Search from each parent among the partitions that keep what both keep together."""
        both = first.astype(np.int64) * len(first) + second
        _, samples, cores = np.unique(both, return_index=True, return_inverse=True)
        search = self._search.contracted(cores)
        children = []
        for start in [first[samples], second[samples], None][: 2 + with_restart]:
            children.append(search.run(start, _CROSSING_ITERATIONS)[cores])
            yield
        ranked = np.argsort(-self._pair_sum.sums(np.array(children)), kind="stable")
        if with_restart:
            return (yield from self._crossed(children[ranked[0]], children[ranked[1]]))
        return children[int(ranked[0])]


def island(pair_sum: PairSum, seed: int, deadline: float, patient: bool, leash: str) -> Ints:
    """The best partition of a search of its own, as a function that `isolated` can call.

    It ends early once the path `leash` is gone.
    """
    search = Memetic(pair_sum, seed)
    for _ in search.turns():
        if search.is_done(deadline, patient) or not Path(leash).exists():
            break
    return search.labels
