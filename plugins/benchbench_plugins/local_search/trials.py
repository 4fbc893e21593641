"""Runs the kernel on one pair sum, after checking all that it takes on trust."""

import copy
from typing import NamedTuple

import numpy as np

from benchbench import Ints, PairSum

_NO_LOG = np.empty((0, 3), np.int64)


class Method(NamedTuple):
    """Louvain, or with `refines`, Leiden."""

    shuffled: bool
    refines: bool
    levels: int
    iterations: int
    heat: float = 0.0
    """Above 0, nodes may move at a loss of about this share of the norm of their links."""


class Trials:
    """A pair sum's rows of links, and the buffers for any number of searches on it."""

    def __init__(self, pair_sum: PairSum) -> None:
        from ._layout import restated, scratch_for

        self.size = pair_sum.size
        self.level, self.gain = restated(pair_sum)
        self.spares = self.level.emptied(), self.level.emptied()
        self.scratch = scratch_for(self.level)

    def run(self, method: Method, seeds: Ints, orders: Ints, start: Ints | None = None) -> Ints:
        """A row of labels for each seed and order, as a batch form gives them.

        `start` gives each node's first group. Without it each is alone, numbered by its position.
        """
        return self._run(method, seeds, orders, start, _NO_LOG)[0]

    def logged(self, method: Method, seed: int, start: Ints | None = None) -> tuple[Ints, Ints]:
        """The labels of one trial in the order given, and the kernel's log of it."""
        trial = method, np.array([seed]), np.arange(self.size)[None], start
        log = np.zeros((self._run(*trial, np.empty((1, 3), np.int64))[1], 3), np.int64)
        return self._run(*trial, log)[0][0], log

    def one(self, method: Method, seed: int, start: Ints | None = None) -> Ints:
        """The labels of one trial, in the order given."""
        return self.run(method, np.array([seed]), np.arange(self.size)[None], start).ravel()

    def contracted(self, labels: Ints) -> "Trials":
        """The same pair sum, but for a constant, with each group as one node. It shares buffers."""
        from ._kernel import contract

        smaller = copy.copy(self)
        smaller.level, groups = self.level.emptied(), self.checked(labels)
        size = np.uint64(self.size)
        smaller.size = contract(self.level, size, groups, self.scratch, smaller.level)
        return smaller

    def checked(self, labels: Ints) -> Ints:
        """A copy of a partition for the kernels, which check no index."""
        labels = np.asarray(labels)
        if labels.shape != (self.size,) or labels.min() < 0 or labels.max() >= self.size:
            raise ValueError(f"give each of the {self.size} nodes a label below that number")
        return labels.astype(np.uint32)

    def _run(
        self, method: Method, seeds: Ints, orders: Ints, start: Ints | None, log: Ints
    ) -> tuple[Ints, int]:
        from ._kernel import run_trials
        from ._layout import are_permutations

        orders = np.require(orders, np.int32, ["C_CONTIGUOUS", "WRITEABLE"])
        fits = orders.shape == (len(seeds), self.size)
        if not (fits and are_permutations(orders, np.zeros(self.size, np.int64))):
            raise ValueError(f"give one permutation of the {self.size} nodes for each seed")
        groups = np.empty(0, np.uint32) if start is None else self.checked(start)
        labels = np.empty(orders.shape, np.int32)
        trials = method, np.array(seeds, np.int64), orders, groups
        rows = run_trials(self.level, self.gain, *trials, *self.spares, self.scratch, labels, log)
        return labels, rows
