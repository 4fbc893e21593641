"""The inequalities that cut the relaxation down.

A row gives a few nodes whole numbers v. Each group's total t has `t * (t - 1) >= 0`, so, summing
over groups, every partition keeps `-sum(v[i] * v[j] * x[i, j] for i < j) <= sum(v * (v - 1)) / 2`.
A hub at -1 with two tips at 1 is a triangle, and with more tips a star; there may be several hubs.
"""

from typing import NamedTuple

import numpy as np

from benchbench import Floats, Ints, kernel


class Rows(NamedTuple):
    """Row r has the `nodes` and `numbers` from `start[r]` to `start[r + 1]`, hubs first.

    A row of three nodes is always a triangle.
    """

    start: Ints
    nodes: Ints
    numbers: Ints
    duals: Floats

    @classmethod
    def none(cls) -> "Rows":
        return cls(np.zeros(1, np.int32), np.zeros(0, np.uint16), np.zeros(0, np.int8), np.zeros(0))

    @property
    def sizes(self) -> Ints:
        return self.start[1:] - self.start[:-1]

    def active(self) -> "Rows":
        """The rows whose dual is positive."""
        kept, sizes = self.duals > 0, self.sizes
        entries = kept.repeat(sizes)
        start = np.zeros(np.count_nonzero(kept) + 1, np.int32)
        sizes[kept].cumsum(out=start[1:])
        return Rows(start, self.nodes[entries], self.numbers[entries], self.duals[kept])

    def renumbered(self, numbers: Ints) -> "Rows":
        """The active rows on nodes with new numbers, of which some may be the same."""
        rows = self.active()
        return rows.first(_renumber(*rows, numbers))

    def with_room(self, rows: int, entries: int) -> "Rows":
        """A copy with zeros for this many more rows and entries."""
        extras = zip(self, (rows, entries, entries, rows), strict=True)
        grown = Rows(*(np.zeros(len(array) + more, array.dtype) for array, more in extras))
        for old, new in zip(self, grown, strict=True):
            new[: len(old)] = old
        return grown

    def first(self, count: int) -> "Rows":
        """A copy of the first rows, which lets go of the room after them."""
        end = self.start[count]
        entries = self.nodes[:end].copy(), self.numbers[:end].copy()
        return Rows(self.start[: count + 1].copy(), *entries, self.duals[:count].copy())


@kernel()
def _renumber(start: Ints, nodes: Ints, numbers: Ints, duals: Floats, new: Ints) -> int:
    """Rewrite the rows in place, and count them. One that shrinks below a triangle is dropped."""
    total, members = np.zeros(len(new), np.int64), np.zeros(256, np.int64)
    count = last = 0
    for row in range(len(duals)):
        first, last = last, start[row + 1]
        for place in range(first, last):
            members[place - first] = new[nodes[place]]
            total[new[nodes[place]]] += numbers[place]
        end = at = start[count]
        for sign in (-1, 1):
            for node in members[: last - first]:
                if total[node] * sign > 0:
                    nodes[end], numbers[end], total[node] = node, total[node], 0
                    end += 1
        triangle = end - at == 3 and numbers[at] == -1
        if end - at > 3 or (triangle and numbers[at + 1] == 1 and numbers[at + 2] == 1):
            start[count + 1], duals[count] = end, duals[row]
            count += 1
    return count
