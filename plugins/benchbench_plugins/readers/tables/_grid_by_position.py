"""Finds the rows and columns of a matrix whose headings do not repeat its rows' names."""

import re
from collections.abc import Sequence

from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._grid import (
    Grid,
    is_sparse,
    no_column,
    not_square,
    once,
    top_left,
)
from benchbench_plugins.readers.tables._layout import Layout, is_note
from benchbench_plugins.readers.tables._marks import is_entry
from benchbench_plugins.readers.tables._table import Row
from benchbench_plugins.readers.tables._totals import is_column_of_totals, is_row_of_totals


def has_header(rows: list[Row], two_mode: bool | None) -> bool:
    """Whether the first row names the columns."""
    first = rows[0].cells
    if not all(map(is_entry, first[1:])):
        return True
    labels = [cell for cell in first if cell]
    if len(set(labels)) < len(labels):
        return False
    if not is_entry(first[0]) or not first[0]:
        return _counts(first[1:]) or len(rows) == len(labels) + (not first[0])
    if two_mode:
        return _counts(labels)
    return len(rows) == len(labels) + 1 or {*labels[1:]} == {row.cells[0] for row in rows[1:]}


def grid_by_position(layout: Layout, two_mode: bool | None) -> Grid:
    """The grid: square, or else two-mode."""
    rows, header, named = layout.sample, layout.header, _has_row_names(layout, two_mode)
    if header and named and len(header) < layout.width and header[0]:
        layout.header = header = ["", *header]
    grid = Grid(layout, rows, list(range(named, layout.width)), [], key=0 if named else None)
    if header:
        _drop_margins(grid, len(header))
    down = once([row.cells[0] for row in rows]) if named else []
    across = once([header[at] for at in grid.columns]) if header else []
    square = len(rows) == len(grid.columns)
    labels = [names for names in (down, across) if not _counts(names)]
    if two_mode is None and len(labels) == 2 and not square:
        two_mode = {*down}.isdisjoint(across) and is_sparse(top_left(rows, grid.columns))
    if two_mode:
        grid.names = down or range(1, len(rows) + 1)
        grid.column_names = across or range(1, len(grid.columns) + 1)
    elif not square:
        raise not_square(layout, len(grid.columns))
    elif len(labels) == 2 and down != across:
        raise no_column(
            layout, next((row for row in rows if row.cells[0] not in across), rows[0]), 0
        )
    else:
        grid.names = labels[0] if labels else down or across or range(1, len(rows) + 1)
    return grid


def _counts(labels: Sequence[str]) -> bool:
    """Whether the labels say no more than their places, as 1, 2, 3 and R's V1, V2, V3 do."""
    numbers = [re.sub(r"^[VX]", "", label) for label in labels]
    return any(numbers == [str(at + start) for at in range(len(labels))] for start in (0, 1))


def _has_row_names(layout: Layout, two_mode: bool | None) -> bool:
    down, across, width = [row.cells[0] for row in layout.sample], layout.header, layout.width
    if not all(map(is_entry, down)):
        return 2 * len(set(down)) > len(down) or width > len(down)
    if across and (not across[0] or width > len(across)):
        return True
    if len(set(down)) < len(down):
        return False
    if across and ({*down} == {*across[1:]} or headings.names_nodes(across[0])):
        return width != len(down)
    if two_mode:
        return len(down) > 2 and _counts(down)
    return width == len(down) + 1


def _drop_margins(grid: Grid, width: int) -> None:
    """Leave out columns of text, notes, and a last row and column of totals."""
    layout, rows = grid.layout, grid.rows
    for row in rows:
        layout.table.check_width(row, width)
    grid.columns = columns = [
        at for at in grid.columns if any(map(is_entry, layout.values(at) or [""]))
    ]
    if grid.key is None:
        return
    while len(rows) > 1 and len(rows[-1].cells) == 1 and is_note(rows[-1].cells[0]):
        grid.skipped.append(rows.pop())
    if len(rows) > 3 and is_row_of_totals(rows[-1], rows[:-1], columns[:-1]):
        grid.skipped.append(rows.pop())
    if len(columns) > 2 and len(rows) > 2 and is_column_of_totals(columns[-1], rows, columns[:-1]):
        columns.pop()
