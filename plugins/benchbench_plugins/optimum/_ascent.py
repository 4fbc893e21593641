"""Solves the relaxation without the simplex method: proximal steps, by ascent on the duals."""

import numpy as np

from benchbench import Floats, Ints, kernel

from ._rows import Rows


class Program:
    """Rows written out over the pairs that matter: those in a row, and those that are `wanted`."""

    def __init__(self, rows: Rows, wanted: np.ndarray) -> None:
        size, sizes = len(wanted), np.diff(rows.start)
        self.duals = rows.duals
        self._start = np.zeros(len(rows.start), np.uint32)
        self._start[1:] = (sizes * (sizes - 1) // 2).cumsum()
        self._columns = np.empty(self._start[-1], np.uint32)
        self._values = np.empty(self._start[-1], np.float32)
        self.limits = np.zeros(len(sizes))
        column_of = wanted.astype(np.uint32).ravel()
        cells = np.empty(
            min(size * size, len(self._columns) + np.count_nonzero(wanted)) + 1, np.int64
        )
        count = _write_out(
            *rows[:3], size, column_of, cells, self._columns, self._values, self.limits
        )
        self.cells = cells[:count]
        """Each column's pair i < j, as `i * size + j`."""

    @property
    def nonzeros(self) -> int:
        return len(self._columns)

    def loads(self) -> Floats:
        """What the duals take from each pair's gain."""
        loads = np.zeros(len(self.cells))
        _add_loads(self._start, self._columns, self._values, self.duals, loads)
        return loads

    def ascend(self, state, scales, centre, outer, inner, omega, beta):
        _ascend(
            self._start,
            self._columns,
            self._values,
            self.limits,
            self.duals,
            scales,
            state,
            centre,
            outer,
            inner,
            omega,
            beta,
        )


@kernel()
def _write_out(start, nodes, numbers, size, column_of, cells, columns, values, limits):
    filled = 0
    for row in range(len(limits)):
        for a in range(start[row], start[row + 1]):
            limits[row] += numbers[a] * (numbers[a] - 1) // 2
            for b in range(a + 1, start[row + 1]):
                cell = min(nodes[a], nodes[b]) * size + max(nodes[a], nodes[b])
                columns[filled], values[filled] = cell, -numbers[a] * numbers[b]
                column_of[cell] = 1
                filled += 1
    count = 0
    for i in range(size):
        for cell in range(i * size + i + 1, i * size + size):
            cells[count], used = cell, column_of[cell]
            column_of[cell] = count
            count += used
    for place in range(filled):
        columns[place] = column_of[columns[place]]
    return count


@kernel()
def _add_loads(start, columns, values, duals, loads):
    for row in range(len(duals)):
        for place in range(start[row], start[row + 1]):
            loads[columns[place]] += duals[row] * values[place]


@kernel(fastmath=True)
def _ascend(
    start, columns, values, limits, duals, scales, state, centre, outer, inner, omega, beta
):
    one, two = np.uint32(1), np.uint32(2)
    if len(scales) and scales[0] == 0:
        for row in range(len(duals)):
            curvature = 1e-300
            for place in range(start[row], start[row + 1]):
                curvature += state[columns[place], 1] * values[place] * values[place]
            scales[row] = omega / curvature if curvature > 1e-299 else 1.0
    for _ in range(outer):
        for _ in range(inner):
            for row in range(len(duals)):
                first, last = start[row], start[row + 1]
                if last - first == 3:
                    a, b, c = columns[first], columns[first + one], columns[first + two]
                    za, zb, zc = state[a, 0], state[b, 0], state[c, 0]
                    excess = (
                        min(max(za, 0.0), 1.0)
                        + min(max(zb, 0.0), 1.0)
                        - min(max(zc, 0.0), 1.0)
                        - 1.0
                    )
                    change = max(excess * scales[row], -duals[row])
                    duals[row] += change
                    state[a, 0] = za - change * state[a, 1]
                    state[b, 0] = zb - change * state[b, 1]
                    state[c, 0] = zc + change * state[c, 1]
                    continue
                excess = -limits[row]
                for place in range(first, last):
                    excess += values[place] * min(max(state[columns[place], 0], 0.0), 1.0)
                change = max(excess * scales[row], -duals[row])
                if change != 0:
                    duals[row] += change
                    for place in range(first, last):
                        column = columns[place]
                        state[column, 0] -= change * values[place] * state[column, 1]
        for column in range(len(centre)):
            move = beta * (min(max(state[column, 0], 0.0), 1.0) - centre[column])
            state[column, 0] += move
            centre[column] += move
