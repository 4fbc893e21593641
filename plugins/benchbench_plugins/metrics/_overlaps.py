"""The contingency tables of a block of partitions against one other partition."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from benchbench import Floats, Ints
from benchbench_plugins.metrics._blocks import Groups, groups_of, once_per_block, x_log_x

_DENSE_CELLS_PER_NODE = 4


class Overlaps:
    """The cells that are not empty, sorted by found group and then by known group.

    Cell i holds the `counts[i]` nodes that are both in group `found[i]` of `groups` and in group
    `known[i]` of the other partition.
    """

    def __init__(self, labels: Ints, other: Ints) -> None:
        self.groups = groups = groups_of(labels)
        others = Groups(np.asarray(other)[None])
        self.known_sizes = others.sizes
        n_known = len(others.sizes)
        keys = (groups.of_node * n_known + others.of_node).ravel()
        if len(groups.sizes) * n_known <= _DENSE_CELLS_PER_NODE * keys.size:
            dense = np.bincount(keys)
            cells = np.flatnonzero(dense)
            self.counts: Ints = dense[cells]
        else:
            cells, self.counts = np.unique(keys, return_counts=True)
        self.found: Ints = cells // n_known
        self.known: Ints = cells - self.found * n_known
        self.partition: Ints = groups.partition[self.found]
        n_cells = np.bincount(self.partition)
        self.identical = (n_cells == groups.count) & (n_cells == n_known)
        # Against one group, or against singletons, every arrangement overlaps alike.
        trivial = (1, groups.n_nodes)
        self.no_better_than_chance = np.isin(groups.count, trivial) | (n_known in trivial)

    def sums(self, term: Callable[[Ints], Floats]) -> tuple[Floats, Floats, float]:
        """Add up `term(size)` over each partition's cells, its groups, and the known groups."""
        return (
            np.asarray(np.bincount(self.partition, term(self.counts)), np.float64),
            self.groups.total(term(self.groups.sizes)),
            float(term(self.known_sizes).sum()),
        )

    @cached_property
    def log_sums(self) -> tuple[Floats, Floats, float]:
        """`sums` of x log x, from which every entropy follows."""
        return self.sums(x_log_x)


@once_per_block
def overlaps(labels: Ints, other: Ints) -> Overlaps:
    """The tables for this block, computed for the first metric that asks."""
    return Overlaps(labels, other)
