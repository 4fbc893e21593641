"""Works out whether a table is a matrix, and matches its columns to its rows by name or place."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from reprlib import repr as brief

import numpy as np

from benchbench import Floats, InputError
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._header import header_row, is_labelled
from benchbench_plugins.readers.tables._layout import Layout, is_note
from benchbench_plugins.readers.tables._marks import (
    are_totals_both_ways,
    is_column_of_totals,
    is_entry,
    is_row_of_totals,
    roughly,
)
from benchbench_plugins.readers.tables._roster import Roster
from benchbench_plugins.readers.tables._table import HEAD_ROWS, Row, Table

_MOST_EDGE_COLUMNS = 4
_MOST_NAME_COLUMN = 25
# A form's "Your friends [Ann]" or "Your friends - Ann", and R's X7 for 7.
_NAME_IN_HEADING = re.compile(r"(?s)(.*\[)(.+)\]|(.* - )(.+)|(X)(\d.*)")
_LOOKED_AT = 50
_OR_TWO_MODE = "or set `two_mode: true` if rows and columns are two kinds of node"


@dataclass
class Grid:
    """Where the entries are, and whose they are."""

    layout: Layout
    rows: list[Row]
    columns: list[int]
    """In the order of `names`, unless it is two-mode. The last may have no row."""
    names: Sequence[str] | range
    column_names: Sequence[str] | range | None = None
    """Set if it is two-mode."""
    key: int | None = None
    """The column of the rows' names."""
    unmatched: list[str] = field(default_factory=list)
    skipped: list[Row] = field(default_factory=list)


def looks_like_matrix(table: Table, header: bool | int | None, two_mode: bool | None) -> bool:
    """Whether the table is a matrix. Raises `InputError` if it could as well be an edge list."""
    first, *body = _from_top(table, table.head, header)
    if not body or headings.edge_ends(first.cells[:6]):
        return False
    if header is not False and _names_in_headings(first, body):
        return True
    inner = [cell for row in body[:_LOOKED_AT] for cell in row.cells[1:] if cell]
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
    entries = _top_left([first] * headless + body, range(int(named or not headless), width))
    if headings.weight_columns(first.cells) or (width == 3 and entries[:, -1].all()):
        return False
    if two_mode:
        return _is_sparse(entries) or width > _MOST_EDGE_COLUMNS + 2 * headless
    return bool(np.isin(entries, (0, 1)).all() or (named and width > 3 and not headless))


def find_grid(table: Table, header: bool | int | None, two_mode: bool | None) -> Grid:
    """Where the matrix is. Columns are matched to rows by name if they can be, else by position."""
    first, *body = rows = _from_top(table, list(table.rows()), header)
    if header is not False and not two_mode and body and (found := _names_in_headings(first, body)):
        return _grid_by_name(_layout(table, _with_corner(first, body), body), *found)
    if header or (header is None and _has_header(rows, two_mode)):
        return _grid_by_position(_layout(table, first, body), two_mode)
    return _grid_by_position(_layout(table, None, rows), two_mode)


def _top_left(rows: Sequence[Row], columns: Sequence[int]) -> Floats:
    """The first entries, well enough to see a matrix's shape."""
    looked_at = columns[:_LOOKED_AT]
    return np.array([[roughly(row.cell(at)) for at in looked_at] for row in rows[:_LOOKED_AT]])


def _is_sparse(entries: Floats) -> bool:
    """Whether enough entries are 0 for them to be ties, and not measurements."""
    return bool(5 * (entries == 0).sum() >= entries.size)


def _once(names: list[str]) -> list[str]:
    """The names, if each is there once."""
    for name, times in Counter(names).items():
        if times > 1 or not name:
            raise InputError(
                f"the name {brief(name)} is blank or used twice; name each node once, and keep "
                "one matrix to a file or sheet"
            )
    return names


def _no_column(layout: Layout, row: Row, key: int) -> InputError:
    """The error for a row whose name heads no column."""
    return InputError(
        f"{layout.table.place(row.line)} is for {brief(row.cell(key))}, but no column is; name "
        f"the rows and the columns alike, delete a row that is no node's, {_OR_TWO_MODE}"
    )


def _not_square(layout: Layout, columns: int) -> InputError:
    """The error for a matrix with more or fewer rows than columns."""
    rows = layout.sample
    return InputError(
        f"the matrix has {columns} columns, but {len(rows)} rows up to "
        f"{layout.table.place(rows[-1].line)}; give it one row and one column for each node, "
        f"{_OR_TWO_MODE}. A node table goes in `nodes`"
    )


def _with_corner(header: Row, body: list[Row]) -> Row:
    """The header, with the blank corner that R leaves out."""
    short = header.cells[0] and any(row.cells[0] == header.cells[0] for row in body)
    if short and max(len(row.cells) for row in body) == len(header.cells) + 1:
        return Row(header.line, ["", *header.cells])
    return header


def _names_in_headings(header: Row, body: list[Row]) -> tuple[int, dict[int, str]] | None:
    """The column of names that the headings repeat, and whom each such heading is for."""
    cells = _with_corner(header, body).cells
    for key, corner in enumerate(cells[: min(_MOST_NAME_COLUMN, len(cells) - 2)]):
        if is_number(corner):
            break
        names = [name for row in body if (name := row.cell(key))]
        if 2 * len(cells) <= len(names) or 4 * len(set(names)) <= 3 * len(names):
            continue
        roster = Roster(names)
        people = (roster.find(heading) or roster.find(_split(heading)[1]) for heading in cells)
        found = {at: name for at, name in enumerate(people) if name and at > key}
        left = roster.names.keys() - found.values()
        # Two countings overlap wherever they start, so numbers must all be matched.
        most = len(set(found.values())) > 1 and 2 * len(found) > len(names)
        if not most or any(map(is_number, left)):
            continue
        under = [cell for row in body[:_LOOKED_AT] for at in found if (cell := row.cell(at))]
        words = Counter(cell for cell in under if not is_number(cell))
        marks = (n for word, n in words.most_common(5) if word not in (*cells, *names))
        entries = 10 * (words.total() - sum(marks)) <= 3 * len(under)
        if entries and (len(found) > 2 or not corner or any(map(is_entry, words))):
            return key, found
    return None


def _grid_by_name(layout: Layout, key: int, found: dict[int, str]) -> Grid:
    """The grid, given what `_names_in_headings` found."""
    column = {name: at for at, name in found.items()}
    for at, name in found.items():
        if column[name] != at:
            raise InputError(
                f"{layout.named([at, column[name]])} are both for {brief(name)}; keep one column "
                "for each node, and so one question"
            )
    rows = [row for row in layout.sample if row.cell(key) in column]
    grid = Grid(layout, rows, [], [], key=key)
    for row in (each for each in layout.sample if each.cell(key) not in column):
        entries = row.cells != layout.header and any(
            x and is_entry(x) for x in map(row.cell, found)
        )
        if entries and not is_row_of_totals(row, rows, found):
            raise _no_column(layout, row, key)
        grid.skipped.append(row)
    *above, bottom = rows
    inner = [at for at in found if at != column[bottom.cell(key)]]
    if len(above) > 2 and are_totals_both_ways(bottom, column[bottom.cell(key)], above, inner):
        grid.skipped.append(rows.pop())
    layout.sample = rows
    grid.columns = [column[row.cell(key)] for row in rows]
    absent = _columns_with_no_row(grid, key, found)
    grid.names = _once([*(row.cell(key) for row in rows), *absent.values()])
    grid.columns += absent
    return grid


def _split(heading: str) -> tuple[str, str]:
    """What a heading asks, and of whom."""
    found = _NAME_IN_HEADING.fullmatch(heading)
    question, name = filter(None, found.groups()) if found else ("", heading)
    return question, name


def _columns_with_no_row(grid: Grid, key: int, found: dict[int, str]) -> dict[int, str]:
    """Amid the others, such a column is someone's who was absent. Beside them, it may be."""
    layout, header, rows = grid.layout, grid.layout.header or [], grid.rows
    usual = {row.cell(at) for row in rows[:_LOOKED_AT] for at in grid.columns}
    ticks = all(roughly(cell) in (0, 1) for cell in usual)
    asked = _split(header[min(found)])[0]
    absent = {}
    for at in (each for each in range(key + 1, len(header)) if header[each] and each not in found):
        values, (question, name) = layout.values(at), _split(header[at])
        fits = usual.issuperset(values) or (layout.is_numeric(at) and not ticks)
        if (asked and question == asked) or (fits and min(found) < at < max(found)):
            absent[at] = name
        elif fits and values and not is_column_of_totals(at, rows, grid.columns):
            absent[at] = name
            grid.unmatched.append(name)
    if any(map(is_number, grid.unmatched)):
        raise _not_square(layout, len(grid.columns) + len(absent))
    return absent


def _has_header(rows: list[Row], two_mode: bool | None) -> bool:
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


def _grid_by_position(layout: Layout, two_mode: bool | None) -> Grid:
    """The grid: square, or else two-mode."""
    rows, header, named = layout.sample, layout.header, _has_row_names(layout, two_mode)
    if header and named and len(header) < layout.width and header[0]:
        layout.header = header = ["", *header]
    grid = Grid(layout, rows, list(range(named, layout.width)), [], key=0 if named else None)
    if header:
        _drop_margins(grid, len(header))
    down = _once([row.cells[0] for row in rows]) if named else []
    across = _once([header[at] for at in grid.columns]) if header else []
    square = len(rows) == len(grid.columns)
    labels = [names for names in (down, across) if not _counts(names)]
    if two_mode is None and len(labels) == 2 and not square:
        two_mode = {*down}.isdisjoint(across) and _is_sparse(_top_left(rows, grid.columns))
    if two_mode:
        grid.names = down or range(1, len(rows) + 1)
        grid.column_names = across or range(1, len(grid.columns) + 1)
    elif not square:
        raise _not_square(layout, len(grid.columns))
    elif len(labels) == 2 and down != across:
        stray = next((row for row in rows if row.cells[0] not in across), rows[0])
        raise _no_column(layout, stray, 0)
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
    grid = _top_left(rows, range(named, named + size))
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
