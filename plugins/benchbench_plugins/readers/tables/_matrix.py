"""Reads a table that is an adjacency matrix."""

import re
from collections import Counter
from collections.abc import Sequence
from reprlib import repr as brief

import numpy as np
from numpy.typing import NDArray

from benchbench import Floats, GraphData, InputError, limits
from benchbench_plugins.readers._numbers import Numbers, is_number
from benchbench_plugins.readers.tables._headings import are_counted
from benchbench_plugins.readers.tables._layout import header_row, is_labelled
from benchbench_plugins.readers.tables._table import HEAD_ROWS, SPACES, Row, Table

MOST_NODES = limits.Limit(10_000, "rows in a matrix", "save the graph as an edge list")
_MARKS = {"": "0", "x": "1", "X": "1", "TRUE": "1", "True": "1", "FALSE": "0", "False": "0"}
_NO_DIAGONAL = {"-", "–", "—", "x", "X", "NA", "\\"}


def looks_like_matrix(table: Table, header: bool | int | None) -> bool:
    """Whether the table is a matrix. Raises `InputError` if it could as well be an edge list."""
    first, *body = _from_top(table, table.head, header)
    if not body or is_labelled(first.cells[:6]):
        return False
    inner = [cell for row in body[:50] for cell in row.cells[1:] if cell]
    if 10 * sum(map(_is_entry, inner)) < 7 * len(inner):
        return False
    width = max(len(row.cells) for row in (first, *body))
    row_names, across = [row.cells[0] for row in body], [cell for cell in first.cells if cell]
    if not first.cells[0] and are_counted(across) and len(body) > len(across):
        return False
    if not first.cells[0] and len(across) > 2 and not any(map(is_number, row_names)):
        return True
    if len(across) == len(set(across)) > 1 and len(row_names) == len(set(row_names)):
        in_header = len(set(row_names) & set(across))
        if not first.cells[0] and (in_header > 1 or len(body) == len(across) > 3):
            return True
        if not is_number(first.cells[0]) and 2 * in_header > max(len(body), 2):
            return True
    if width >= HEAD_ROWS:
        return True
    named = not any(is_number(row.cells[0]) for row in body if row.cells[0])
    size = width - named
    headless = len(body) == size - 1 and all(map(_is_entry, first.cells[1:]))
    if size < 3 or not (headless or len(body) == size):
        return False
    square = (first, *body)[-size:]
    grid = np.array([[_roughly(row.cell(at + named)) for at in range(size)] for row in square])
    hollow, symmetric = not grid.diagonal().any(), (grid == grid.T).all()
    binary = np.isin(grid, (0, 1)).all()
    # No edge list has this many columns.
    if binary or (hollow and symmetric) or (size > 3 and (hollow or symmetric)) or size > 15:
        return True
    if hollow or size > 3:
        raise InputError(
            f"these {size} rows of {size} numbers may be a matrix, an edge list or a survey; "
            "set `format` to matrix, edges or survey"
        )
    return False


def read_matrix(
    table: Table,
    header: bool | int | None,
    weight: bool | int | str | None,
    directed: bool | None,
    numbers: Numbers,
) -> GraphData:
    """The graph, with nodes in the order of the rows."""
    rows = _from_top(table, list(table.rows()), header)
    skipped = sum(row.line < rows[0].line for row in table.head)
    across = rows.pop(0).cells if header or (header is None and _has_header(rows)) else None
    notes = _drop_notes(across or [], rows)
    size = len(rows)
    width = max((len(row.cells) for row in rows), default=0)
    named = _has_row_names(rows, across, width)
    if across and named and (len(across) > size or len(across) == width or not across[0]):
        across = across[1:]
    if (expected := len(across) if across else width - named) != size:
        last = table.place(rows[-1].line) if rows else "the header"
        raise InputError(
            f"the matrix has {expected} columns, but {size} rows up to {last}; "
            "give it one row and one column for each node"
        )
    MOST_NODES.check(size)
    down = [row.cells[0] for row in rows] if named else None
    names, order = _names(table, rows, down, across)
    matrix, blank = np.zeros((size, size)), np.zeros((size, size), bool)
    for at, row in enumerate(rows):
        table.check_width(row, size + named)
        cells = [row.cell(named + column) for column in order]
        if cells[at] in _NO_DIAGONAL:
            cells[at] = ""
        blank[at] = [not cell for cell in cells]
        matrix[at] = numbers.parse(list(map(_MARKS.get, cells, cells)), [row.line] * size)
    if (down or across) and _ends_in_totals(matrix):
        raise InputError(
            f"{table.place(rows[-1].line)} and its column are the totals of the others; delete "
            "both, or if they are a node's, move that row up"
        )
    if weight is None and _holds_ranks(matrix):
        raise InputError(
            "the rows hold 1, 2 and so on once each, like ranks, and as weights those would make "
            "a first choice the weakest; set `weight` to false to count all choices alike, or to "
            "true if a larger number is a stronger tie"
        )
    half = size > 2 and _is_half(blank) and not directed
    if not half:
        _refuse_short_rows(table, rows, blank)
    if half:
        matrix = np.triu(matrix, 1).T + np.tril(matrix, -1).T + matrix
    sources, targets = np.nonzero(matrix)
    weights = matrix[sources, targets]
    data = GraphData(names, sources, targets, None if (weights == 1).all() else weights, True)
    data.place_of_edge = lambda edge: table.place(rows[sources[edge]].line)
    data.settle_matrix(None, directed)
    shape = "from each row to each column" if data.directed else "which is symmetric"
    data.notices = [
        f"Read as an adjacency matrix, {'of which one half is filled in' if half else shape}.",
        *table.notices,
        *data.notices,
        *([f"Columns of text not used: {notes}."] if notes else []),
        *([f"Rows skipped as a title: {skipped}."] if skipped else []),
    ]
    return data


def _from_top(table: Table, rows: list[Row], header: bool | int | None) -> list[Row]:
    """The rows from the header on, or from the first numbers."""
    top = header_row(table, header) if header is not False or not rows else rows[0]
    return [
        row for row in rows if row.line >= top.line or (not header and is_number(row.cells[-1]))
    ]


def _is_entry(cell: str) -> bool:
    return cell in _MARKS or cell in _NO_DIAGONAL or is_number(cell)


def _roughly(cell: str) -> float:
    """An entry's value, well enough to see a matrix's shape."""
    try:
        return float(_MARKS.get(cell, cell).replace(",", "."))
    except ValueError:
        return float(cell not in _NO_DIAGONAL)


def _drop_notes(across: list[str], rows: list[Row]) -> int:
    """Remove and count the columns at the right that hold only text."""
    width = len(across)
    while len(across) > len(rows):
        last = len(across) - 1
        notes = [cell for row in rows if (cell := row.cell(last))]
        if not notes or any(map(_is_entry, notes)):
            break
        for cells in (across, *(row.cells for row in rows)):
            del cells[last:]
    return width - len(across)


def _has_header(rows: list[Row]) -> bool:
    first = rows[0].cells
    if any(cell not in _MARKS and not is_number(cell) for cell in first[1:]):
        return True
    labels = [cell for cell in first if cell]
    distinct = len(set(labels)) == len(labels)
    in_first_column = {row.cells[0] for row in rows[1:]}
    return distinct and (len(rows) == len(labels) + 1 or {*labels[1:]} == in_first_column)


def _has_row_names(rows: list[Row], across: list[str] | None, width: int) -> bool:
    down = [row.cells[0] for row in rows]
    if not all(map(_is_entry, down)):
        return 2 * len(set(down)) > len(down) or width > len(rows)
    if across:
        return not across[0] or width > len(across) or {*down} == {*across[1:]}
    return width == len(rows) + 1 and len(set(down)) == len(down)


def _refuse_short_rows(table: Table, rows: list[Row], blank: NDArray[np.bool_]) -> None:
    """A blank stands for 0, but not where it can only be a row that was cut short."""
    gaps = np.flatnonzero((blank & ~np.eye(len(rows), dtype=bool)).any(axis=1))
    with_zeros = any("0" in row.cells[1:] or "0.0" in row.cells for row in rows)
    if len(gaps) and (with_zeros or table.delimiter == SPACES):
        raise InputError(
            f"{table.place(rows[gaps[0]].line)} is short or has a blank cell; "
            "give a number for each column, with 0 for no tie"
        )


def _ends_in_totals(matrix: Floats) -> bool:
    inner, last = matrix[:-1, :-1], np.append(matrix[:-1, -1], matrix[-1, :-1])
    totals = np.append(inner.sum(axis=1), inner.sum(axis=0))
    # A hub that joins pairs has equal ties, which are also their totals.
    return len(matrix) > 3 and last.max() > 1 and np.allclose(last, totals, atol=0)


def _holds_ranks(matrix: Floats) -> bool:
    """Whether most rows with several entries count from 1, which allows for a few slips."""
    rows = (np.sort(row[row != 0]) for row in matrix)
    ranked = [(row == np.arange(1, len(row) + 1)).all() for row in rows if len(row) > 1]
    return 2 * sum(ranked) > max(len(ranked), 2) and not np.array_equal(matrix, matrix.T)


def _is_half(blank: NDArray[np.bool_]) -> bool:
    """Whether one triangle is wholly blank and the other wholly filled."""
    above = np.triu_indices(len(blank), 1)
    upper, lower = blank[above], blank.T[above]
    return bool((upper.all() and not lower.any()) or (lower.all() and not upper.any()))


def _names(
    table: Table, rows: list[Row], down: list[str] | None, across: list[str] | None
) -> tuple[Sequence[str] | range, list[int]]:
    """The nodes' names, and the column of each."""
    in_order = list(range(len(rows)))
    for names in (down or [], across or []):
        for name, times in Counter(names).items():
            if times > 1 or not name:
                raise InputError(
                    f"the name {brief(name)} is blank or used twice; name each node once"
                )
    if not (down and across):
        return down or across or range(1, len(rows) + 1), in_order
    for spell in (str, str.casefold):
        column = {spell(name): at for at, name in enumerate(across)}
        if len(column) == len(down) and column.keys() == set(map(spell, down)):
            return down, [column[spell(name)] for name in down]
    counting = [[str(at + start) for at in in_order] for start in (0, 1)]
    if down in counting:
        return (down if [f"X{name}" for name in down] == across else across), in_order
    # R's `read.csv` turns the heading "Ann Lee" into "Ann.Lee", and "7" into "X7".
    as_in_r = [re.sub(r"^(?=\d)", "X", re.sub(r"\W", ".", name)) for name in down]
    if across in (as_in_r, *counting):
        return down, in_order
    row = next(row for row in rows if row.cells[0] not in across)
    raise InputError(
        f"{table.place(row.line)} is for {brief(row.cells[0])}, but no column is; "
        "name the rows and the columns alike"
    )
