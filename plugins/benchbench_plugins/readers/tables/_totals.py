"""Tells whether a matrix's last row or column only adds up the others."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain

from benchbench_plugins.readers.tables._marks import roughly
from benchbench_plugins.readers.tables._table import Row


def is_row_of_totals(last: Row, rows: Sequence[Row], columns: Iterable[int]) -> bool:
    """Whether a row holds the totals of these rows, in each of these columns."""
    return _adds_up((last.cell(at), [row.cell(at) for row in rows]) for at in columns)


def is_column_of_totals(last: int, rows: Sequence[Row], columns: Sequence[int]) -> bool:
    """Whether a column holds the totals of these columns, in each of these rows."""
    return _adds_up((row.cell(last), map(row.cell, columns)) for row in rows)


def are_totals_both_ways(
    bottom: Row, right: int, rows: Sequence[Row], columns: Sequence[int]
) -> bool:
    """Whether a row and a column both hold totals. With so many to go by, a few may be slips."""
    below = ((bottom.cell(at), [row.cell(at) for row in rows]) for at in columns)
    beside = ((row.cell(right), map(row.cell, columns)) for row in rows)
    return _adds_up(chain(below, beside), slips=len(rows) // 4)


def _adds_up(pairs: Iterable[tuple[str, Iterable[str]]], slips: int = 0) -> bool:
    """Whether each total is the sum or count of its cells. A hub's ties of 1 are no totals."""
    several = wrong = 0
    for total, cells in pairs:
        values = list(map(roughly, cells))
        count = sum(map(bool, values))
        if roughly(total) == count or math.isclose(roughly(total), sum(values), rel_tol=1e-3):
            several += count > 1
        elif (wrong := wrong + 1) > slips:
            return False
    return several > 2 * wrong
