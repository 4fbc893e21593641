"""Work on a partitions × nodes block of labels that several metrics share."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np

from benchbench import Floats, Ints

T = TypeVar("T")
Other = TypeVar("Other")


def once_per_block(build: Callable[[Ints, Other], T]) -> Callable[[Ints, Other], T]:
    """Reuse `build(labels, other)` while metric after metric gets the same read-only block.

    The result is dropped with the block, so it must not hold on to it.
    """
    kept: list[tuple[weakref.ref[Ints], Any, T]] = []

    @wraps(build)
    def reusing(labels: Ints, other: Other) -> T:
        is_array = isinstance(other, np.ndarray)
        for block, earlier, result in kept[:]:
            same = np.array_equal(earlier, np.asarray(other)) if is_array else earlier is other
            if block() is labels and same:
                return result
        result = build(labels, other)
        if not labels.flags.writeable:
            snapshot = np.array(other) if is_array else other
            kept[:] = [(weakref.ref(labels, lambda _: kept.clear()), snapshot, result)]
        return result

    return reusing


class Groups:
    """The groups of all the partitions in a block, numbered in one sequence without gaps."""

    def __init__(self, labels: Ints) -> None:
        self.n_partitions, self.n_nodes = labels.shape
        width = int(labels.max()) + 1
        slots = labels + width * np.arange(self.n_partitions)[:, None]
        filled = np.bincount(slots.ravel())
        used = np.flatnonzero(filled)
        self.of_node: Ints = (np.cumsum(filled > 0) - 1)[slots]
        self.sizes: Ints = filled[used]
        self.partition: Ints = used // width
        self.count: Ints = np.bincount(self.partition)

    def total(self, per_group: Ints | Floats) -> Floats:
        """Add up a value per group into a value per partition."""
        return np.asarray(np.bincount(self.partition, per_group), np.float64)


def x_log_x(counts: Ints | Floats) -> Floats:
    """The term that entropies are sums of, for whole numbers from 0 up."""
    return np.asarray(counts * np.log(np.maximum(counts, 1)))
