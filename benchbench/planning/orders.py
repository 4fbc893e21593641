"""The node orders that algorithms meet. Each depends only on its number and the node count."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from benchbench import limits
from benchbench.graphs.graph import Ints

_REVERSED = -1
_CELLS_PER_BLOCK = 1_000_000
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Orders:
    """The orders of one run: a count (as given, then shuffles), a list of them, or "all"."""

    n_nodes: int
    choice: int | Literal["all"] | tuple[int | str, ...]

    def __post_init__(self) -> None:
        if self.choice == "all":
            limits.ALL_ORDERS_NODES.check(self.n_nodes)

    def __len__(self) -> int:
        if isinstance(self.choice, tuple):
            return len(self.choice)
        return math.factorial(self.n_nodes) if self.choice == "all" else self.choice

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Orders, (self.n_nodes, self.choice)

    @cached_property
    def names(self) -> list[str]:
        """Each order's name in the outputs: its number, or "reversed"."""
        numbers = self._numbers(np.arange(len(self))).tolist()
        return ["reversed" if number == _REVERSED else str(number) for number in numbers]

    def permutations(self, rows: Ints) -> NDArray[np.int32]:
        """The orders at these positions: entry i of each is the node presented i-th.

        >>> Orders(4, ("given", "reversed")).permutations(np.arange(2)).tolist()
        [[0, 1, 2, 3], [3, 2, 1, 0]]
        """
        if self.choice == "all":
            return _lexicographic(rows, self.n_nodes)
        numbers, nodes = self._numbers(rows), np.arange(self.n_nodes, dtype=np.uint64)
        # Sorting by a hash of our own keeps each order the same in every numpy version.
        keys = _mixed(_mixed(numbers.astype(np.uint64))[:, None] + nodes * _GOLDEN)
        keys[numbers == 0], keys[numbers == _REVERSED] = nodes, nodes[::-1]
        return keys.argsort(axis=1).astype(np.int32)

    @cached_property
    def digests(self) -> NDArray[np.uint64]:
        """A hash of each permutation itself, under which its trials are stored."""
        factors = _mixed(np.arange(1, self.n_nodes + 1, dtype=np.uint64) * _GOLDEN)
        blocks = 1 + len(self) * self.n_nodes // _CELLS_PER_BLOCK
        return np.concatenate(
            [
                self.permutations(rows).astype(np.uint64) @ factors
                for rows in np.array_split(np.arange(len(self)), blocks)
            ]
        )

    def _numbers(self, rows: Ints) -> Ints:
        if not isinstance(self.choice, tuple):
            return rows
        named: dict[int | str, int] = {"given": 0, "reversed": _REVERSED}
        return np.array([named.get(item, item) for item in self.choice])[rows]


def _mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser, a bijection on 64-bit integers."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values = (values ^ (values >> np.uint64(shift))) * np.uint64(factor)
    return values ^ (values >> np.uint64(31))


def _lexicographic(ranks: Ints, n_nodes: int) -> NDArray[np.int32]:
    orders = np.empty((len(ranks), n_nodes), np.int32)
    for place in reversed(range(n_nodes)):
        ranks, orders[:, place] = np.divmod(ranks, n_nodes - place)
        later = orders[:, place + 1 :]
        later += later >= orders[:, place, None]
    return orders
