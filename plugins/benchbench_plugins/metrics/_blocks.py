"""Work on a partitions × nodes block of labels that several metrics share."""

import weakref
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from benchbench import Floats, Graph, Ints

P = ParamSpec("P")
T = TypeVar("T")


def once_per_block(build: Callable[Concatenate[Ints, P], T]) -> Callable[Concatenate[Ints, P], T]:
    """Reuse `build(labels, ...)` while metric after metric gets the same read-only block.

    The result is dropped with the block, so it must not hold on to it.
    """
    kept: list[tuple[weakref.ref[Ints], Any, T, Any]] = []

    def reusing(labels: Ints, /, *others: P.args, **options: P.kwargs) -> T:
        key = list(map(_identity, others))
        for block, earlier, result, _ in kept[:]:
            if block() is labels and earlier == (key, options):
                return result
        result = build(labels, *others, **options)
        if not labels.flags.writeable:
            kept[:] = [
                (weakref.ref(labels, lambda _: kept.clear()), (key, options), result, others)
            ]
        return result

    return reusing


def _identity(value: Any) -> object:
    """Each metric gets its own copy of the graph, but the copies share their read-only arrays."""
    if isinstance(value, Graph):
        return id(value.sources), id(value.targets), id(value.weights)
    return value.dtype, value.tobytes()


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


groups_of = once_per_block(Groups)


def x_log_x(counts: Ints | Floats) -> Floats:
    """The term that entropies are sums of, for whole numbers from 0 up."""
    return np.asarray(counts * np.log(np.maximum(counts, 1)))
