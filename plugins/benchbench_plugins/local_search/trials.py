"""Runs the kernel on one pair sum, after checking all that it takes on trust."""

import copy
from typing import NamedTuple

import numpy as np

from benchbench import Ints, PairSum


class Method(NamedTuple):
    """Louvain, or with `refines`, Leiden."""

    shuffled: bool
    refines: bool
    limit: int
    """On Louvain's levels, or on Leiden's iterations."""
    heat: float = 0.0
    """Above 0, nodes may move at a loss of about this share of the norm of their links."""


class Trials:
    """A pair sum's rows of links, and the buffers for any number of searches on it."""

    def __init__(self, pair_sum: PairSum) -> None:
        from ._layout import restated, scratch_for

        self.size = pair_sum.size
        self.level, self.gain = restated(pair_sum)
        self.spares = self.level.emptied(), self.level.emptied()
        self.scratch = scratch_for(self.size, self.gain.columns)

    def run(self, method: Method, seeds: Ints, orders: Ints, start: Ints | None = None) -> Ints:
        """A row of labels for each seed and order, as a batch form gives them.

        `start` gives each node's first group. Without it each is alone, numbered by its position.
        """
        return self._run(method, seeds, orders, start, room=0)[0]

    def logged(self, method: Method, seed: int, start: Ints | None = None) -> tuple[Ints, Ints]:
        """The labels of one trial in the order given, and the kernel's log of it."""
        trial = method, np.array([seed]), np.arange(self.size)[None], start
        labels, log = self._run(*trial, room=int(self._run(*trial, room=1)[1][0]))
        return labels[0], log[1:].reshape(-1, 3)

    def one(self, method: Method, seed: int, start: Ints | None = None) -> Ints:
        """The labels of one trial, in the order given."""
        return self.run(method, np.array([seed]), np.arange(self.size)[None], start).ravel()

    def contracted(self, labels: Ints) -> "Trials":
        """The same pair sum, but for a constant, with each group as one node. It shares buffers."""
        from ._kernel import contract

        smaller = copy.copy(self)
        smaller.level, self.scratch.groups[: self.size] = self.level.emptied(), self.checked(labels)
        smaller.size = contract(self.level, self.size, self.gain, self.scratch, smaller.level)
        return smaller

    def checked(self, labels: Ints) -> Ints:
        """A copy of a partition for the kernels, which check no index."""
        labels = np.asarray(labels)
        if labels.shape != (self.size,) or not 0 <= labels.min() <= labels.max() < self.size:
            raise ValueError(f"give each of the {self.size} nodes a label below that number")
        return labels.astype(np.int32)

    def _run(
        self, method: Method, seeds: Ints, orders: Ints, start: Ints | None, room: int
    ) -> tuple[Ints, Ints]:
        from ._kernel import leiden, louvain
        from ._layout import Batch, are_permutations

        orders = np.require(orders, np.int32, ["C_CONTIGUOUS", "WRITEABLE"])
        fits = orders.shape == (len(seeds), self.size)
        if not (fits and are_permutations(orders, np.zeros(self.size, np.int64))):
            raise ValueError(f"give one permutation of the {self.size} nodes for each seed")
        labels, log = np.empty_like(orders), np.zeros(1 + 3 * room, np.int64)
        labels[:] = np.arange(self.size) if start is None else self.checked(start)[orders]
        batch = Batch(
            len(orders),
            self.size,
            np.array(seeds, np.int64),
            orders.ravel(),
            labels.ravel(),
            method.shuffled,
            int(method.limit),
            float(method.heat),
            log,
            room,
        )
        search = leiden if method.refines else louvain
        search(self.level, self.gain, batch, self.scratch, *self.spares)
        return labels, log
