"""Solves the relaxation without the simplex method: proximal steps, by ascent on the duals.

A proximal step maximises `gains @ x - sum((x - centre)**2 / (2 * steps))` over the rows. For given
duals its answer is `centre + steps * (gains - loads)`, the *target*, clipped to [0, 1]. Raising
or lowering one dual at a time, by its row's violation, costs a few nanoseconds per nonzero.
"""

import numpy as np
from numpy.typing import NDArray

from benchbench import Floats, Ints, kernel

from ._rows import Rows


class Program:
    """Rows written out over the pairs that they touch and the `wanted` ones.

    A pair i < j is the cell `i * size + j`. Column c is the pair `cells[c]`.
    """

    def __init__(self, rows: Rows, size: int, wanted: Ints) -> None:
        self.duals = rows.duals
        sizes = rows.sizes
        self._start = np.zeros(len(rows.start), np.uint32)
        self._start[1:] = (sizes * (sizes - 1) // 2).cumsum()
        self.nonzeros = int(self._start[-1])
        self._columns = np.empty(self.nonzeros, np.uint32)
        self._values = np.empty(self.nonzeros, np.int8)
        self._limits = np.zeros(len(sizes))
        self.column_of = np.zeros(size * size, np.uint32)
        self.column_of[wanted] = 1
        cells = np.empty(min(size * size, self.nonzeros + len(wanted) + 1), np.int64)
        written = self._columns, self._values, self._limits
        self.cells = cells[: _write_out(*rows[:3], size, self.column_of, cells, *written)]

    def paid(self) -> float:
        """The duals times their rows' right-hand sides."""
        return float((self.duals * self._limits).sum())

    def loads(self) -> Floats:
        """What the duals take from each column's gain."""
        loads = np.zeros(len(self.cells))
        _add_loads(self._start, self._columns, self._values, self.duals, loads)
        return loads

    def set_steps(self, steps: Floats) -> None:
        """Set each column's step, before `ascend`. A step of 0 holds a column where it is."""
        self._pushes = np.empty(self.nonzeros, np.float32)
        self._rates = np.zeros(len(self.duals))
        _weigh(self._start, self._columns, self._values, steps, self._pushes, self._rates)

    def ascend(self, targets: Floats, centre: Floats, sweeps: int, follow: float) -> None:
        """Sweep the rows, updating duals and targets in place.

        After each sweep the centre moves `follow` times the way to the current answer.
        """
        rows = self._start, self._columns, self._values, self._pushes, self._limits, self._rates
        _ascend(*rows, self.duals, targets, centre, sweeps, follow)


@kernel()
def _write_out(
    start: Ints,
    nodes: Ints,
    numbers: Ints,
    size: int,
    column_of: Ints,
    cells: Ints,
    columns: Ints,
    values: Ints,
    limits: Floats,
) -> int:
    filled, one = np.uint64(0), np.uint64(1)  # Unsigned places need no test for a negative one.
    for row in range(len(limits)):
        end, twice_limit = np.uint64(start[row + 1]), 0
        for a in range(np.uint64(start[row]), end):
            node, number = nodes[a], numbers[a]
            twice_limit += number * (number - 1)
            for b in range(a + one, end):
                pair = np.uint32(min(node, nodes[b]) * size + max(node, nodes[b]))
                columns[filled], values[filled] = pair, -number * numbers[b]
                column_of[pair] = 1
                filled += one
        limits[row] = twice_limit / 2
    count = 0
    for i in range(size):
        for cell in range(i * size + i + 1, i * size + size):
            if column_of[cell]:
                cells[count], column_of[cell] = cell, count
                count += 1
    for place in range(filled):
        columns[place] = column_of[columns[place]]
    return count


@kernel()
def _add_loads(start: Ints, columns: Ints, values: Ints, duals: Floats, loads: Floats) -> None:
    for row in range(len(duals)):
        dual = duals[row]
        if dual != 0:
            for place in range(start[row], start[row + 1]):
                loads[columns[place]] += dual * values[place]


@kernel()
def _weigh(
    start: Ints,
    columns: Ints,
    values: Ints,
    steps: Floats,
    pushes: NDArray[np.float32],
    rates: Floats,
) -> None:
    """How far a unit of a dual moves each target, and its change per unit of violation."""
    for row in range(len(rates)):
        curvature = 0.0
        for place in range(start[row], start[row + 1]):
            push = steps[columns[place]] * values[place]
            pushes[place] = push
            curvature += push * values[place]
        if curvature > 0:
            rates[row] = 1 / curvature


@kernel(fastmath=True)
def _ascend(
    start: Ints,
    columns: Ints,
    values: Ints,
    pushes: NDArray[np.float32],
    limits: Floats,
    rates: Floats,
    duals: Floats,
    targets: Floats,
    centre: Floats,
    sweeps: int,
    follow: float,
) -> None:
    for _ in range(sweeps):
        for row in range(len(duals)):
            first, end = start[row], start[row + 1]
            if end - first == 3:  # Most rows are triangles, which are quicker without loops.
                second, third = first + np.uint32(1), first + np.uint32(2)
                a, b, c = targets[columns[first]], targets[columns[second]], targets[columns[third]]
                excess = min(max(a, 0.0), 1.0) + min(max(b, 0.0), 1.0) - min(max(c, 0.0), 1.0) - 1
                change = max(excess * rates[row], -duals[row])
                duals[row] += change
                targets[columns[first]] = a - change * pushes[first]
                targets[columns[second]] = b - change * pushes[second]
                targets[columns[third]] = c - change * pushes[third]
                continue
            excess = -limits[row]
            for place in range(first, end):
                excess += values[place] * min(max(targets[columns[place]], 0.0), 1.0)
            change = max(excess * rates[row], -duals[row])
            if change != 0:
                duals[row] += change
                for place in range(first, end):
                    targets[columns[place]] -= change * pushes[place]
        if follow:
            for column in range(len(centre)):
                move = follow * (min(max(targets[column], 0.0), 1.0) - centre[column])
                targets[column] += move
                centre[column] += move
