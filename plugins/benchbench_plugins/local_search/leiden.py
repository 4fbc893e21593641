"""Leiden on a pair sum, for searches that call it again and again."""

import numpy as np

from benchbench import Ints, PairSum, canonical

from .trials import Method, Trials

ITERATIONS = 50


def leiden_method(size: int, iterations: int) -> Method:
    """Leiden on so many nodes, with as many levels as it needs."""
    return Method(shuffled=True, refines=True, levels=size, iterations=min(iterations, 2**62))


class Leiden:
    """Restarts and improves partitions. The seed and the calls decide every answer."""

    def __init__(self, pair_sum: PairSum, seed: int = 0) -> None:
        self._trials, self._random = Trials(pair_sum), np.random.default_rng(seed)
        self._order = np.arange(pair_sum.size, dtype=np.int32)[None]

    def run(self, start: Ints | None = None, iterations: int = ITERATIONS) -> Ints:
        """Search from `start`, or from single nodes, until an iteration changes nothing."""
        method = leiden_method(self._trials.size, iterations)
        seeds = self._random.integers(2**63, size=1)
        return canonical(self._trials.run(method, seeds, self._order, start)[0])
