"""Reads a table that is an adjacency matrix, or the matrix of two-mode data."""

import numpy as np
from numpy.typing import NDArray

from benchbench import Floats, GraphData, InputError, limits
from benchbench_plugins.readers._cells import SPACES
from benchbench_plugins.readers._numbers import Numbers
from benchbench_plugins.readers.tables._grid import Grid
from benchbench_plugins.readers.tables._marks import is_mark, meanings

MOST_ENTRIES = limits.Limit(10_000**2, "entries in a matrix", "save the graph as an edge list")
_Mask = NDArray[np.bool_]


def read_matrix(
    grid: Grid, weight: bool | int | str | None, directed: bool | None, numbers: Numbers
) -> GraphData:
    """The graph, with nodes in the order of the rows."""
    layout, two_mode = grid.layout, grid.column_names is not None
    MOST_ENTRIES.check(len(grid.names) * len(grid.columns))
    matrix, blank, written_zeros = _entries(grid, numbers)
    if weight is None and _holds_ranks(matrix):
        raise InputError(
            "the rows hold 1, 2 and so on once each, like ranks, and as weights those would make "
            "a first choice the weakest; set `weight` to false to count all choices alike, or to "
            "true if a larger number is a stronger tie"
        )
    if weight is not True:
        _refuse_codes(grid, matrix)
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
    _add_other_columns(data, grid)
    data.unmatched = dict.fromkeys(grid.unmatched, "a column with no row")
    layout.note_skipped(data, grid.skipped)
    return data


def _entries(grid: Grid, numbers: Numbers) -> tuple[Floats, _Mask, bool]:
    """The entries, which of them are blank, and whether 0 is written out anywhere."""
    rows = [[row.cell(at) for at in grid.columns] for row in grid.rows]
    if grid.column_names is None:
        for at, cells in enumerate(rows):
            if is_mark(cells[at]):  # People cross out the diagonal in many ways.
                cells[at] = ""
    meant = meanings(rows)
    shape = len(grid.names), len(grid.columns)
    matrix, blank = np.zeros(shape), np.ones(shape, bool)
    for at, (row, typed) in enumerate(zip(grid.rows, rows, strict=True)):
        grid.layout.table.check_width(row, len(grid.layout.header or row.cells))
        cells = list(map(meant.get, typed, typed))
        blank[at] = [not cell for cell in cells]
        matrix[at] = numbers.parse([cell or "0" for cell in cells], [row.line] * len(cells))
    zeros = (matrix == 0) & ~blank
    if grid.column_names is None:
        np.fill_diagonal(zeros, False)
    return matrix, blank, bool(zeros.any())


def _add_other_columns(data: GraphData, grid: Grid) -> None:
    layout, key = grid.layout, grid.key
    used = [*grid.columns, *([] if key is None else [key])]
    if key is not None and (named := layout.names_beside(key, grid.columns, data.names)):
        data.names = [*layout.values(named), *map(str, data.names[len(grid.rows) :])]
        data.notices.append(f"Numbered nodes take their names from column {named + 1}.")
        used.append(named)
    gaps = [None] * (len(data.names) - len(grid.rows))
    data.attributes = {
        heading: [*(row.cell(at) for row in grid.rows), *gaps]
        for at, heading in layout.titles()
        if at != key and at not in grid.columns
    }
    data.notices += layout.notices(used)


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


def _refuse_codes(grid: Grid, matrix: Floats) -> None:
    """Refuse numbers that may stand for an answer that is missing, or for yes and no."""
    if min(matrix.shape) < 4 or not np.array_equal(matrix, matrix.round()):
        return
    inside = np.ones(matrix.shape, bool)
    np.fill_diagonal(inside, grid.column_names is not None)
    values = set(np.unique(matrix[inside]).tolist())
    one_sided = not np.array_equal(matrix, matrix.T)
    if one_sided and len(values) == 2 and min(values) > 0:
        raise InputError(
            f"every entry is {min(values):g} or {max(values):g}, which may stand for yes and no; "
            "write 1 for a tie and 0 for none, or set `weight: true` if they are weights"
        )
    values = {*values, *matrix.diagonal()[matrix.diagonal() < 0].tolist()} - {0}
    # A code lies outside the range of the true values.
    for code in {min(values), max(values)} - {1} if len(values) > 1 else ():
        found = matrix == code
        rows, columns = ((found | ~inside).all(axis) for axis in (1, 0))
        fills_rows = rows.any() and not (found & inside)[~rows][:, ~columns].any()
        far = 2 * max(map(abs, values - {code})) < abs(code)
        if fills_rows or (one_sided and far and set(f"{abs(code):.0f}") == {"9"}):
            row = grid.rows[(rows if fills_rows else found.any(axis=1)).argmax()]
            raise InputError(
                f"{grid.layout.table.place(row.line)}: {code:g} is unlike the other entries, and "
                "may stand for a missing answer; write 0 in its place, or set `weight: true` if "
                "it is a weight"
            )


def _holds_ranks(matrix: Floats) -> bool:
    """Whether most rows with several entries count from 1, which allows for a few slips."""
    rows = (np.sort(row[row != 0]) for row in matrix)
    ranked = [(row == np.arange(1, len(row) + 1)).all() for row in rows if len(row) > 1]
    return 2 * sum(ranked) > max(len(ranked), 2) and not np.array_equal(matrix, matrix.T)


def _is_half(blank: _Mask) -> bool:
    """Whether one triangle is wholly blank and the other wholly filled."""
    above = np.triu_indices(len(blank), 1)
    upper, lower = blank[above], blank.T[above]
    return bool((upper.all() and not lower.any()) or (lower.all() and not upper.any()))
