"""Leiden on a pair sum, for searches that call it again and again."""

import copy

import numpy as np

from benchbench import Ints, PairSum

from .trials import Method, Trials

ITERATIONS = 50


def leiden_method(iterations: int, heat: float = 0.0) -> Method:
    """Leiden, repeated at most so many times."""
    if not 0 <= heat <= 1:
        raise ValueError(f"heat: {heat!r} is not allowed; give a number from 0 to 1")
    return Method(True, refines=True, limit=min(iterations, 2**62), heat=heat)


class Leiden:
    """Restarts and improves partitions. The seed and the calls decide every answer."""

    def __init__(self, pair_sum: PairSum, seed: int = 0) -> None:
        self._trials, self.random = Trials(pair_sum), np.random.default_rng(seed)

    def compile(self) -> None:
        """Get the kernels for this kind of pair sum ready, which takes seconds the first time."""
        alone = self._trials.contracted(np.zeros(self._trials.size, np.int32))
        alone.one(leiden_method(1), seed=0)

    def run(
        self, start: Ints | None = None, iterations: int = ITERATIONS, heat: float = 0.0
    ) -> Ints:
        """Search from `start`, or from single nodes. The groups are numbered from 0 without gaps.

        Without `heat`, the answer is never worse than the start.
        """
        method = leiden_method(iterations, heat)
        return self._trials.one(method, int(self.random.integers(2**63)), start)

    def contracted(self, labels: Ints) -> "Leiden":
        """The search with each group as one node, in the order of their labels."""
        smaller = copy.copy(self)
        smaller._trials = self._trials.contracted(labels)
        return smaller
