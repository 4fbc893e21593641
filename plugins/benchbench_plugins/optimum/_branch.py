"""The partitions that make some choices, as a smaller problem: nodes put together are one node."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from benchbench import Floats, Ints

from ._ascent import Program
from ._certificate import Multipliers, Path
from ._gains import Gains


class Table(NamedTuple):
    """Every pair's gain by its cell, the cells with a positive one, and the gain already made."""

    gains: Floats
    positive: Ints
    fixed: float


class Branch:
    """`merged` gives each node of the root its node here. `apart` has the cells held at 0.

    `names` gives each node of the root its number in the certificate, after any shrinking.
    """

    def __init__(self, root: Gains, names: Ints, path: Path, merged: Ints, apart: Ints) -> None:
        self.root, self.names, self.path, self.merged, self.apart = root, names, path, merged, apart
        self.strengths = np.bincount(merged, root.strengths)
        self.size = len(self.strengths)

    @classmethod
    def whole(cls, gains: Gains, merged: Ints) -> "Branch":
        return cls(gains, merged, (), merged, np.zeros(0, np.int64))

    @cached_property
    def table(self) -> Table:
        root, same = self.root, self.size == self.root.size
        gains = (root if same else root.merged(self.merged)).matrix()
        positive = np.flatnonzero(np.triu(gains > 0))
        return Table(gains.ravel(), positive, 0 if same else root.value(self.merged))

    @cached_property
    def lowest(self) -> Ints:
        """The certificate's name for each node here."""
        return self.names[np.unique(self.merged, return_index=True)[1]]

    def rest(self) -> None:
        """Let go of the table, which is large, until it is next needed."""
        vars(self).pop("table", None)

    def with_apart(self, i: int, j: int) -> "Branch":
        apart = np.append(self.apart, i * self.size + j)
        return Branch(self.root, self.names, self.path_with(i, j, 0), self.merged, apart)

    def with_together(self, i: int, j: int) -> tuple["Branch", Ints]:
        """The branch in which j > i is a part of i, and each node's number in it."""
        numbers = np.arange(self.size) - (np.arange(self.size) > j)
        numbers[j] = i
        apart = np.unique(renumbered(self.apart, numbers))
        path = self.path_with(i, j, 1)
        return Branch(self.root, self.names, path, numbers[self.merged], apart), numbers

    def bound(self, multipliers: Multipliers, program: Program | None = None) -> float:
        """Valid for any factor and any duals that are not negative; the checker says why."""
        (rows, factor), table = multipliers, self.table
        if program is None:
            wanted = np.arange(self.size**2) if factor.size else table.positive
            program = Program(rows, self.size, np.concatenate([wanted, self.apart]))
        reduced = table.gains[program.cells] - program.loads()
        if factor.size:
            reduced += (factor @ factor.T).ravel()[program.cells]
        reduced[program.column_of[self.apart]] = 0
        taken = np.maximum(reduced, 0).sum()
        return float(table.fixed + program.paid() + taken + (factor**2).sum() / 2)

    def path_with(self, i: int, j: int, side: int) -> Path:
        return (*self.path, (int(self.lowest[i]), int(self.lowest[j]), side))


def renumbered(cells: Ints, numbers: Ints) -> Ints:
    """The cells of the same pairs, once the nodes have these `numbers`."""
    i, j = (numbers[ends] for ends in np.divmod(cells, len(numbers)))
    return np.asarray(np.minimum(i, j) * (numbers.max() + 1) + np.maximum(i, j))
