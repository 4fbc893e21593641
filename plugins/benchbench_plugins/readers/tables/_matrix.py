"""Reads a table that is an adjacency matrix, or the matrix of two-mode data."""

import numpy as np
from numpy.typing import NDArray

from benchbench import Floats, GraphData, InputError, limits
from benchbench_plugins.readers._cells import SPACES, Cells
from benchbench_plugins.readers._numbers import Numbers
from benchbench_plugins.readers.tables._grid import Grid
from benchbench_plugins.readers.tables._marks import is_mark, meanings

MOST_ENTRIES = limits.Limit(10_000**2, "entries in a matrix", "save the graph as an edge list")
_Mask = NDArray[np.bool_]


def read_matrix(grid: Grid, directed: bool | None, numbers: Numbers) -> GraphData:
    """The graph, with nodes in the order of the rows."""
    layout, two_mode = grid.layout, grid.column_names is not None
    MOST_ENTRIES.check(len(grid.names) * len(grid.columns))
    matrix, blank, written_zeros = _entries(grid, numbers)
    half = len(matrix) > 2 and not (two_mode or directed) and _is_half(blank)
    if len(matrix) > 3 and directed is None and not (two_mode or half) and _is_half(matrix == 0):
        raise InputError(
            "one half of the matrix is all 0 and the other is full; set `directed` to false if it "
            "is half of a symmetric matrix, or to true if it holds arcs"
        )
    absent = np.asarray((blank if two_mode else blank | np.eye(len(blank), dtype=bool)).all(axis=1))
    if half:
        matrix = np.triu(matrix, 1).T + np.tril(matrix, -1).T + matrix
    elif written_zeros or layout.table.delimiter == SPACES:
        _refuse_gaps(grid, blank, absent)
    data = GraphData.from_matrix(matrix, grid.names, grid.column_names, directed)
    sources = np.asarray(data.sources)
    data.place_of_edge = lambda edge: layout.table.place(grid.rows[sources[edge]].line)
    shape = "from each row to each column" if data.directed else "which is symmetric"
    if half or two_mode:
        shape = "of which one half is filled in" if half else "with rows and columns of two kinds"
    data.notices.insert(0, f"Read as {'a' if two_mode else 'an adjacency'} matrix, {shape}.")
    if absent.any() and not half and (written_zeros or len(grid.rows) < len(matrix)):
        data.notices.append(
            f"Nodes with no row or no answers, read as naming nobody: {absent.sum()}."
        )
    used = layout.describe_nodes(data, grid.key, grid.columns)
    data.notices += layout.notices(used)
    data.unmatched = dict.fromkeys(grid.unmatched, "a column with no row")
    layout.note_skipped(data, grid.skipped)
    return data


def _entries(grid: Grid, numbers: Numbers) -> tuple[Floats, _Mask, bool]:
    """The entries, which of them are blank, and whether 0 is written out anywhere."""
    for row in grid.rows:
        grid.layout.table.check_width(row, len(grid.layout.header or row.cells))
    found = Cells.of_rows(grid.rows).coded(np.array(grid.columns, int))
    texts, codes = [*found.texts, ""], np.full((len(grid.names), len(grid.columns)), -1, np.int32)
    codes[: len(grid.rows)] = found.codes.reshape(len(grid.rows), -1)
    if grid.column_names is None:  # People cross out the diagonal in many ways.
        np.fill_diagonal(codes, [-1 if is_mark(texts[code]) else code for code in codes.diagonal()])
    texts = meanings(codes[: len(grid.rows)], texts)
    matrix = numbers.parse([text or "0" for text in texts], [*found.lines, 0])[codes]
    blank = np.array([not text for text in texts])[codes]
    zeros = (matrix == 0) & ~blank
    if grid.column_names is None:
        np.fill_diagonal(zeros, False)
    return matrix, blank, bool(zeros.any())


def _refuse_gaps(grid: Grid, blank: _Mask, absent: _Mask) -> None:
    """Beside written zeros, a blank is a slip or a cut, unless it is of someone absent."""
    gaps = blank & ~absent[:, None]
    if grid.column_names is None:
        gaps &= ~absent & ~np.eye(len(blank), dtype=bool)
    if gaps.any():
        raise InputError(
            f"{grid.layout.table.place(grid.rows[gaps.any(axis=1).argmax()].line)} is short, "
            "or has a blank or missing entry; give a number for each column, with 0 for no tie"
        )


def _is_half(blank: _Mask) -> bool:
    """Whether one triangle is wholly blank and the other wholly filled."""
    above = np.triu_indices(len(blank), 1)
    upper, lower = blank[above], blank.T[above]
    return bool((upper.all() and not lower.any()) or (lower.all() and not upper.any()))
