"""Work on a partitions × nodes block of labels that several metrics and objectives share."""

import weakref
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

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

    def add_up(self, groups: Ints, values: Floats) -> Floats:
        """Add each value to its group, which gives a value per group."""
        return np.asarray(np.bincount(groups, values, len(self.sizes)), np.float64)

    def of_nodes(self, per_node: ArrayLike) -> Floats:
        """Add up a value per node into a value per group."""
        return self.add_up(self.of_node.ravel(), np.tile(per_node, self.n_partitions))

    def inside(self, graph: Graph) -> NDArray[np.bool_]:
        """A partitions × edges array: whether the edge has both ends in one group."""
        labels = self.of_node.astype(np.min_scalar_type(len(self.sizes)))
        return np.asarray(labels.take(graph.sources, axis=1) == labels.take(graph.targets, axis=1))

    def between(self, graph: Graph) -> tuple[Ints, Ints, Ints]:
        """The edges that each partition cuts, the groups they leave, and those they enter."""
        partitions, edges = np.divmod(np.flatnonzero(~self.inside(graph)), graph.n_edges)
        firsts, of_node = partitions * self.n_nodes, self.of_node.ravel()
        return edges, of_node[firsts + graph.sources[edges]], of_node[firsts + graph.targets[edges]]


groups_of = once_per_block(Groups)


def x_log_x(counts: Ints | Floats) -> Floats:
    """The term that entropies are sums of, which is 0 at 0."""
    return np.asarray(counts * np.log(np.maximum(counts, np.finfo(np.float64).tiny)))
