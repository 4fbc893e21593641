"""Works out whether a table is a matrix, and which of its rows and columns stand for nodes."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from reprlib import repr as brief

import numpy as np

from benchbench import InputError
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import Layout, header_row, is_labelled
from benchbench_plugins.readers.tables._marks import is_entry, roughly
from benchbench_plugins.readers.tables._roster import Roster
from benchbench_plugins.readers.tables._table import HEAD_ROWS, Row, Table

_MOST_NAME_COLUMN = 6
_MOST_EDGE_COLUMNS = 4
_LOOKED_AT = 50
# A form's "Your friends [Ann]" or "Your friends - Ann", and R's X7 for 7.
_NAME_IN_HEADING = re.compile(r"(?s).*\[(.+)\]|.* - (.+)|X(\d.*)")
_OR_TWO_MODE = "or set `two_mode: true` if rows and columns are two kinds of node"


@dataclass
class Grid:
    """The rows and columns that hold a matrix's entries."""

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
    if header is not False and _key_and_columns(first, body):
        return True
    inner = [cell for row in body[:_LOOKED_AT] for cell in row.cells[1:] if cell]
    if is_labelled(first.cells[:6]) or 10 * sum(map(is_entry, inner)) < 7 * len(inner):
        return False
    width = max(len(row.cells) for row in (first, *body))
    down, across = [row.cells[0] for row in body], [cell for cell in first.cells if cell]
    if not first.cells[0] and headings.are_counted(across) and len(body) > len(across):
        return False
    named, distinct = not any(map(is_number, filter(None, down))), len(set(down)) == len(down)
    if (
        not first.cells[0]
        and (named or len(body) == len(across) > 3)
        and len(across) > 2 - bool(two_mode)
    ):
        return True
    if width >= HEAD_ROWS:
        return True
    size = width - named
    headless = all(map(is_entry, first.cells[1:]))
    if size >= 3 and len(body) + (headless and len(body) < size) == size and not two_mode:
        return _is_square_matrix((first, *body)[-size:], named)
    if width < 3 or not (distinct or (headless and not named)):
        return False
    entries = _entries([first] * headless + body, range(int(named or not headless), width))
    if headings.weight_columns(first.cells) or (width == 3 and entries[:, -1].all()):
        return False
    if two_mode:
        return _is_sparse(entries) or width > _MOST_EDGE_COLUMNS + 2 * headless
    return bool(np.isin(entries, (0, 1)).all() or (named and width > 3 and not headless))


def find_grid(table: Table, header: bool | int | None, two_mode: bool | None) -> Grid:
    """Where the matrix is. Columns are matched to rows by name if they can be, else by position."""
    first, *body = rows = _from_top(table, list(table.rows()), header)
    if header is not False and not two_mode and (found := _key_and_columns(first, body)):
        return _matched(_layout(table, _aligned(first, body), body), *found)
    if header or (header is None and _has_header(rows, two_mode)):
        return _by_position(_layout(table, first, body), two_mode)
    return _by_position(_layout(table, None, rows), two_mode)


def _from_top(table: Table, rows: list[Row], header: bool | int | None) -> list[Row]:
    """The rows from the header on, or from the first numbers."""
    top = header_row(table, header) if header is not False or not rows else rows[0]
    return [
        row
        for row in rows
        if row.line >= top.line
        or (not header and all(map(is_number, row.cells[-2:])) and is_number(top.cells[-1]))
    ]


def _layout(table: Table, header: Row | None, body: list[Row]) -> Layout:
    if not body:
        raise InputError("there are no rows of data; add some, or set `header: false`")
    layout = Layout(table, header and header.cells, header.line if header else body[0].line - 1)
    layout.sample = body
    layout.width = max(len(row.cells) for row in (*body, header or body[0]))
    return layout


def _entries(rows: Sequence[Row], columns: Sequence[int]) -> np.ndarray:
    """The top left of the entries, well enough to see a matrix's shape."""
    looked_at = columns[:_LOOKED_AT]
    return np.array([[roughly(row.cell(at)) for at in looked_at] for row in rows[:_LOOKED_AT]])


def _is_sparse(entries: np.ndarray) -> bool:
    return bool(5 * (entries == 0).sum() >= entries.size)


def _is_square_matrix(rows: Sequence[Row], named: bool) -> bool:
    size = len(rows)
    grid = _entries(rows, range(named, named + size))
    hollow, symmetric = not grid.diagonal().any(), np.allclose(grid, grid.T, 1e-3, 0)
    alike = len(set(grid.diagonal())) == 1
    # No edge list has this many columns.
    if np.isin(grid, (0, 1)).all() or (alike and symmetric) or size > 15:
        return True
    if size > 3 and (hollow or symmetric):
        return True
    if hollow or size > 3:
        raise InputError(
            f"these {size} rows of {size} numbers may be a matrix, an edge list or a survey; "
            "set `format` to matrix, edges or survey"
        )
    return False


def _aligned(header: Row, body: list[Row]) -> Row:
    """The header, with the blank corner that R leaves out."""
    short = header.cells[0] and any(row.cells[0] == header.cells[0] for row in body)
    if short and max(len(row.cells) for row in body) == len(header.cells) + 1:
        return Row(header.line, ["", *header.cells])
    return header


def _key_and_columns(header: Row, body: list[Row]) -> tuple[int, dict[int, str]] | None:
    """The column of names that the headings repeat, and whom each such heading is for."""
    cells = _aligned(header, body).cells
    for key, corner in enumerate(cells[:_MOST_NAME_COLUMN]):
        if is_number(corner):
            break
        names = [name for row in body if (name := row.cell(key))]
        roster = Roster(names)
        found = {
            at: name
            for at, heading in enumerate(cells)
            if at > key
            and heading
            and (name := roster.find(heading) or roster.find(_within(heading)))
        }
        distinct = 4 * len(roster.names) > 3 * len(names)
        if len(set(found.values())) < 2 or 2 * len(found) <= len(names) or not distinct:
            continue
        if any(map(is_number, roster.names.keys() - found.values())):
            continue  # Two countings overlap wherever they start.
        under = [cell for row in body[:_LOOKED_AT] for at in found if (cell := row.cell(at))]
        words = Counter(cell for cell in under if not is_number(cell))
        marks = sum(
            times for word, times in words.most_common(5) if word not in {*roster.names, corner}
        )
        if 10 * (words.total() - marks) <= 3 * len(under) and (
            len(found) > 2 or not corner or words
        ):
            return key, found
    return None


def _within(heading: str) -> str:
    found = _NAME_IN_HEADING.fullmatch(heading)
    return found[found.lastindex or 0] if found else heading


def _matched(layout: Layout, key: int, found: dict[int, str]) -> Grid:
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
        entries = [cell for at in found if (cell := row.cell(at))]
        if (
            any(map(is_entry, entries))
            and row.cells != layout.header
            and not _sums(row, rows, found)
        ):
            raise InputError(
                f"{layout.table.place(row.line)} is for {brief(row.cell(key))}, but no column is; "
                f"name the rows and the columns alike, {_OR_TWO_MODE}"
            )
        grid.skipped.append(row)
    last = column[rows[-1].cell(key)]
    inner = [at for at in found if at != last]
    if len(rows) > 3 and _sums(rows[-1], rows[:-1], inner) and _totals(last, rows[:-1], inner):
        grid.skipped.append(rows.pop())
    layout.sample = rows
    grid.names = _once([row.cell(key) for row in rows])
    grid.columns = [column[name] for name in grid.names]
    _add_columns_with_no_row(grid, key, found)
    return grid


def _add_columns_with_no_row(grid: Grid, key: int, found: dict[int, str]) -> None:
    """Amid the others, such a column is someone's who was absent. Beside them, it may be."""
    layout, header, rows = grid.layout, grid.layout.header or [], grid.rows
    usual = {row.cell(at) for row in rows[:_LOOKED_AT] for at in grid.columns}
    ticks = all(roughly(cell) in (0, 1) for cell in usual)
    absent = {}
    for at in (each for each in range(key + 1, len(header)) if header[each] and each not in found):
        values, name = layout.values(at), _within(header[at])
        asked = name != header[at] and header[at].replace(name, "") == header[min(found)].replace(
            _within(header[min(found)]), ""
        )
        if asked or (
            min(found) < at < max(found) and (usual >= {*values} or layout.is_numeric(at))
        ):
            absent[at] = name
        elif not values or _totals(at, rows, grid.columns):
            continue
        elif usual.issuperset(values) or (layout.is_numeric(at) and not ticks):
            absent[at] = name
            grid.unmatched.append(name)
    if any(map(is_number, grid.unmatched)):
        raise _not_square(layout, len(grid.columns) + len(absent))
    grid.names = _once([*map(str, grid.names), *absent.values()])
    grid.columns += absent


def _adds_up(pairs: Iterable[tuple[str, Iterable[str]]]) -> bool:
    """Whether each total is the sum or count of its cells. A hub's ties of 1 are no totals."""
    large = False
    for total, cells in pairs:
        values = list(map(roughly, cells))
        if not any(
            math.isclose(roughly(total), sum(each), rel_tol=1e-3)
            for each in (values, map(bool, values))
        ):
            return False
        large |= sum(map(bool, values)) > 1
    return large


def _sums(last: Row, rows: Sequence[Row], columns: Iterable[int]) -> bool:
    """Whether a row holds the totals of these columns."""
    return _adds_up((last.cell(at), [row.cell(at) for row in rows]) for at in columns)


def _totals(last: int, rows: Sequence[Row], columns: Sequence[int]) -> bool:
    """Whether a column holds the totals of these rows."""
    return _adds_up((row.cell(last), map(row.cell, columns)) for row in rows)


def _has_header(rows: list[Row], two_mode: bool | None) -> bool:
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


def _counts(labels: Sequence[object]) -> bool:
    """Whether the labels only number their places, as 1, 2, 3 and R's V1, V2, V3 do."""
    numbers = [re.sub(r"^[VX]", "", str(label)) for label in labels]
    return any(numbers == [str(at + start) for at in range(len(labels))] for start in (0, 1))


def _has_row_names(layout: Layout, two_mode: bool | None) -> bool:
    down, across, width = [row.cells[0] for row in layout.sample], layout.header, layout.width
    distinct = len(set(down)) == len(down)
    if not all(map(is_entry, down)):
        return 2 * len(set(down)) > len(down) or width > len(down)
    if across:
        return (
            not across[0]
            or width > len(across)
            or (
                distinct
                and (
                    (width != len(down) and headings.names_nodes(across[0]))
                    or {*down} == {*across[1:]}
                    or _counts(down)
                )
            )
        )
    return (len(down) > 2 and _counts(down)) if two_mode else width == len(down) + 1 and distinct


def _by_position(layout: Layout, two_mode: bool | None) -> Grid:
    rows, header, named = layout.sample, layout.header, _has_row_names(layout, two_mode)
    if header and named and len(header) < layout.width and header[0]:
        layout.header = header = ["", *header]
    grid = Grid(layout, rows, list(range(named, layout.width)), [], key=0 if named else None)
    if header:
        for row in rows:
            layout.table.check_width(row, len(header))
        texts = [
            at
            for at in grid.columns
            if (each := layout.values(at)) and not any(map(is_entry, each))
        ]
        grid.columns = [at for at in grid.columns if at not in texts]
    if header and named:
        _drop_margins(grid)
    down = _once([row.cells[0] for row in rows]) if named else None
    across = _once([header[at] for at in grid.columns]) if header else None
    square = len(rows) == len(grid.columns)
    if (
        two_mode is None
        and down
        and across
        and not square
        and not (_counts(across) or _counts(down))
    ):
        two_mode = {*down}.isdisjoint(across) and _is_sparse(_entries(rows, grid.columns))
    if two_mode:
        grid.names = down or range(1, len(rows) + 1)
        grid.column_names = across or range(1, len(grid.columns) + 1)
    elif not square:
        raise _not_square(layout, len(grid.columns))
    elif down and across and not (_counts(down) or _counts(across) or down == across):
        row = next((row for row in rows if row.cells[0] not in across), rows[0])
        raise InputError(
            f"{layout.table.place(row.line)} is for {brief(row.cells[0])}, but no column is; "
            f"name the rows and the columns alike, {_OR_TWO_MODE}"
        )
    else:
        grid.names = (
            (across if down and _counts(down) and not _counts(across or []) else down)
            or down
            or across
            or range(1, len(rows) + 1)
        )
    return grid


def _drop_margins(grid: Grid) -> None:
    """Leave out a last row and column of totals."""
    rows, columns = grid.rows, grid.columns
    if len(rows) > 3 and _sums(rows[-1], rows[:-1], columns[:-1]):
        grid.skipped.append(rows.pop())
    if len(columns) > 2 and len(rows) > 2 and _totals(columns[-1], rows, columns[:-1]):
        columns.pop()


def _once(names: list[str]) -> list[str]:
    for name, times in Counter(names).items():
        if times > 1 or not name:
            raise InputError(f"the name {brief(name)} is blank or used twice; name each node once")
    return names


def _not_square(layout: Layout, columns: int) -> InputError:
    rows = layout.sample
    return InputError(
        f"the matrix has {columns} columns, but {len(rows)} rows up to "
        f"{layout.table.place(rows[-1].line)}; give it one row and one column for each node, "
        f"{_OR_TWO_MODE}. A node table goes in `nodes`"
    )
