"""Works out whether a table is a matrix, and where its entries are."""

from collections.abc import Sequence

import numpy as np

from benchbench import InputError
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._grid import (
    LOOKED_AT,
    Grid,
    grid_by_name,
    grid_by_position,
    has_header,
    is_sparse,
    names_in_headings,
    top_left,
    with_corner,
)
from benchbench_plugins.readers.tables._header import header_row, is_labelled
from benchbench_plugins.readers.tables._layout import Layout
from benchbench_plugins.readers.tables._marks import is_entry
from benchbench_plugins.readers.tables._table import HEAD_ROWS, Row, Table

_MOST_EDGE_COLUMNS = 4


def looks_like_matrix(table: Table, header: bool | int | None, two_mode: bool | None) -> bool:
    """Whether the table is a matrix. Raises `InputError` if it could as well be an edge list."""
    first, *body = _from_top(table, table.head, header)
    if not body or headings.edge_ends(first.cells[:6]):
        return False
    if header is not False and names_in_headings(first, body):
        return True
    inner = [cell for row in body[:LOOKED_AT] for cell in row.cells[1:] if cell]
    if is_labelled(first.cells[:6]) or 10 * sum(map(is_entry, inner)) < 7 * len(inner):
        return False
    width = max(len(row.cells) for row in (first, *body))
    down, across = [row.cells[0] for row in body], [cell for cell in first.cells if cell]
    named = not any(map(is_number, filter(None, down)))
    if not first.cells[0]:
        if headings.are_counted(across) and len(body) > len(across):
            return False
        if (named or len(body) == len(across) > 3) and len(across) > 2 - bool(two_mode):
            return True
    if width >= HEAD_ROWS:
        return True
    size, headless = width - named, all(map(is_entry, first.cells[1:]))
    if size >= 3 and size in (len(body), len(body) + headless) and not two_mode:
        return _is_square_matrix((first, *body)[-size:], named)
    # What is left may be the table of two-mode data, which has one row for each node.
    if width < 3 or (len(set(down)) < len(down) and (named or not headless)):
        return False
    entries = top_left([first] * headless + body, range(int(named or not headless), width))
    if headings.weight_columns(first.cells) or (width == 3 and entries[:, -1].all()):
        return False
    if two_mode:
        return is_sparse(entries) or width > _MOST_EDGE_COLUMNS + 2 * headless
    return bool(np.isin(entries, (0, 1)).all() or (named and width > 3 and not headless))


def find_grid(table: Table, header: bool | int | None, two_mode: bool | None) -> Grid:
    """Where the matrix is. Columns are matched to rows by name if they can be, else by position."""
    first, *body = rows = _from_top(table, list(table.rows()), header)
    if header is not False and not two_mode and body and (found := names_in_headings(first, body)):
        return grid_by_name(_layout(table, with_corner(first, body), body), *found)
    if header or (header is None and has_header(rows, two_mode)):
        return grid_by_position(_layout(table, first, body), two_mode)
    return grid_by_position(_layout(table, None, rows), two_mode)


def _from_top(table: Table, rows: list[Row], header: bool | int | None) -> list[Row]:
    """The rows from the header on. Above numbers, a short row of numbers is no title."""
    if header is False:
        return rows
    top = header_row(table, header)
    bare = not header and is_number(top.cells[-1])
    return [
        row
        for row in rows
        if row.line >= top.line or (bare and all(map(is_number, row.cells[-2:])))
    ]


def _layout(table: Table, header: Row | None, body: list[Row]) -> Layout:
    if not body:
        raise InputError("there are no rows of data; add some, or set `header: false`")
    layout = Layout(table, header and header.cells, header.line if header else body[0].line - 1)
    layout.sample = body
    layout.width = max(len(row.cells) for row in (*body, header or body[0]))
    return layout


def _is_square_matrix(rows: Sequence[Row], named: bool) -> bool:
    size = len(rows)
    grid = top_left(rows, range(named, named + size))
    hollow, symmetric = not grid.diagonal().any(), np.allclose(grid, grid.T, 1e-3, 0)
    even = len(set(grid.diagonal())) == 1
    # No edge list has more than 15 columns.
    if np.isin(grid, (0, 1)).all() or (even and symmetric) or size > 15:
        return True
    if size > 3 and (hollow or symmetric):
        return True
    if hollow or size > 3:
        raise InputError(
            f"these {size} rows of {size} numbers may be a matrix, an edge list or a survey; "
            "set `format` to matrix, edges or survey"
        )
    return False
