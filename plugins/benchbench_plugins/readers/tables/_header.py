"""Finds a table's header, below any title."""

import re
from collections.abc import Iterable
from reprlib import repr as brief

from benchbench import InputError
from benchbench_plugins.readers._cells import SPACES
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import Layout, is_date, is_word
from benchbench_plugins.readers.tables._questions import series
from benchbench_plugins.readers.tables._roster import listed_in
from benchbench_plugins.readers.tables._table import HEAD_ROWS, Row, Table
from benchbench_plugins.readers.tables._text import TextTable

_MOST_TITLE_ROWS = 20
_MOST_COLUMNS_LOOKED_AT = 30


def find_layout(table: Table, header: bool | int | None) -> Layout:
    """Settle the header of an edge list or a survey."""
    if header is False:
        return Layout(table, None, 0)
    row = header_row(table, header)
    if header is None and (commented := _commented_header(table, row)):
        return Layout(table, commented, 0)
    if header and all(map(is_number, row.cells)) and row.line == table.head[0].line:
        return Layout(table, None, row.line)
    layout = _headed(table, row)
    if header or layout.below or _is_header(layout, row):
        return layout
    # Above data, a lone cell may be a short row, so only one that stands apart is a title.
    above = [each for each in table.head if each.line < row.line]
    titled = above and (above[-1].line < row.line - 1 or _filled(above[-1]) > 1)
    if len(above) == 1 and above[0].cells[0].isdecimal():
        _refuse_counts(Layout(table, None, above[0].line), above[0])
    return Layout(table, None, row.line - 1 if titled else 0)


def header_row(table: Table, header: bool | int | None) -> Row:
    """The row on the line that `header` gives, or else the first one below any title."""
    if not table.head:
        raise InputError("there are no rows; give a file that holds a table")
    if header and header is not True:
        for row in table.head:
            if row.line == header:
                return row
        raise InputError(f"header: {table.place(header)} is blank or absent; give the header's")
    top = table.head[:_MOST_TITLE_ROWS]
    for at, row in enumerate(top):
        if is_labelled(row.cells):
            set_apart = at and top[at - 1].line < row.line - 1
            if set_apart or all(_filled(above) != _filled(row) for above in top[:at]):
                return row
            titles = {cell for above in top[:at] for cell in above.cells if cell}
            if at < 5 and all(titles.isdisjoint(below.cells) for below in table.head[at:]):
                return row
            if at < 3 and headings.edge_ends(row.cells):
                raise InputError(
                    f"{table.place(row.line)} looks like the header, but what is above it looks "
                    f"like data; set `header: {row.line}`, or `header: false`"
                )
            break
    if header and top[0].cells[0].isdecimal() and len(top[0].cells) == 1:
        return top[0]  # A count of the nodes or edges.
    wide = (at for at, row in enumerate(top) if _filled(row) > 1 and not _is_title(table, at))
    return top[next(wide, 0)]


def _is_title(table: Table, at: int) -> bool:
    """Whether a row of several cells is about the table below it, and not its header or data."""
    row, *below = table.head[at:]
    wide = next((each for each in below[:_MOST_TITLE_ROWS] if _filled(each) > 1), None)
    if not wide or all(map(is_number, row.cells)) or not _is_fresh(row, below):
        return False
    rest = [each for each in below if each.line > wide.line]
    heads = _is_fresh(wide, rest) and is_word(wide.cells[0])
    if rest and not wide.cells[0] and rest[0].cells[0] in wide.cells[1:]:  # A matrix starts there.
        return _filled(row) < _filled(wide)
    if "" in row.cells[1:] and _filled(row) < _filled(wide):  # Headings over several columns.
        over_numbers = bool(rest) and is_number(rest[0].cells[-1]) and is_word(wide.cells[-1])
        return not row.cells[0] or heads or over_numbers
    words = heads and all(map(is_word, wide.cells))
    apart = below[0].line > row.line + 1 and bool(rest) and rest[0].line == wide.line + 1
    if apart or row.cells[0].endswith(":"):
        return len(row.cells) < len(wide.cells) or words
    return words and len(row.cells) < len(wide.cells) - table.quoted


def _is_fresh(row: Row, below: Iterable[Row]) -> bool:
    """Whether none of a row's words comes again, as the names in a row of data do."""
    words = {cell for cell in row.cells if cell and not is_number(cell)}
    return all(words.isdisjoint(each.cells) for each in below)


def _headed(table: Table, row: Row) -> Layout:
    """The layout if this row is the header, with any further headings over and under it."""
    at = table.head.index(row)
    above = [
        each.cells
        for each in table.head[:at][-3:]
        if "" in each.cells or (len(each.cells) > 1 and each.line == row.line - 1)
    ]
    layout = Layout(table, row.cells, row.line, above)
    body = table.head[at + 1 :]
    for count in (2, 1):
        under, rest = body[:count], body[count:]
        if rest and _are_headings(under, row, rest):
            layout.below = [each.cells for each in under]
            layout.after = under[-1].line
            break
    firsts = [each.cells[0] for each in body]
    # R's `write.table` has no heading over its row names.
    if {len(each.cells) for each in body} == {len(row.cells) + 1} and len({*firsts}) == len(body):
        counted = firsts == [str(n + 1) for n in range(len(body))] and is_word(body[0].cell(1))
        if (table.quoted and all(map(str.isdecimal, firsts))) or counted:
            layout.header = ["", *row.cells]
    return layout


def _are_headings(under: list[Row], header: Row, rest: list[Row]) -> bool:
    """Whether the rows under the header carry it on, as in a form's export."""
    row, first = under[-1], under[-1].cells[0]
    if first.startswith('{"ImportId"'):
        return True
    if not all(_is_fresh(each, rest) for each in under):
        return False
    if first in ("", header.cells[0]):
        fills_gap = any(cell and not header.cell(at) for at, cell in enumerate(row.cells))
        merged = bool(first) and headings.names_nodes(first) and row.cells != header.cells
        adjoins = row.line == header.line + 1 and is_word(header.cells[0])
        return (fills_gap or merged) and adjoins and bool(rest[0].cells[0])
    dates = (all(is_date(each.cell(at)) for each in rest) for at in range(len(row.cells)))
    return all(map(is_word, row.cells)) and any(dates)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def is_labelled(cells: list[str]) -> bool:
    """Whether the cells are headings that we know, of an edge list or a survey."""
    return bool(headings.edge_ends(cells)) or (
        any(map(headings.names_nodes, cells)) and any(map(headings.names_choices, cells))
    )


def _commented_header(table: Table, first: Row) -> list[str] | None:
    """The headings in a last comment such as `# source target weight`."""
    if not (table.comments and isinstance(table, TextTable)) or is_labelled(first.cells):
        return None
    cells = table.split(re.sub(r'^[#%\s]+|"', "", table.comments[-1]))
    ends = headings.edge_ends(cells) or headings.numbered_ends(cells)
    return cells if ends == (0, 1) and len(cells) == len(first.cells) else None


def _is_header(layout: Layout, row: Row) -> bool:
    table, cells = layout.table, row.cells
    if is_labelled(cells) or "weight" in map(headings.plain, cells[2:]):
        return True
    if row is table.head[-1]:
        named = len(cells[0]) > 1 and headings.names_nodes(cells[0])
        return (len(cells) > 2 or named) and not any(map(is_number, cells))
    if not cells[0] and headings.are_counted(cells[1:]):
        return True
    if may_be_from_pandas(table, row):
        names = layout.values(0) + layout.values(1)
        if not any(map(is_number, names)):
            return True
        # A path that starts at 0 is taken as it is.
        if names.count("1") != 1 and all(
            "0" not in each.cells[:2] for each in table.rows(row.line)
        ):
            raise InputError(
                f"{table.place(row.line)} may be the only edge of node 0, or the header that "
                "pandas writes; set `header` to false to keep it, or to true to skip it"
            )
    if len(cells) < 2 or all(map(is_number, cells[:2])):
        _refuse_counts(layout, row)
        return False
    over_data = [
        at
        for at, cell in enumerate(cells[:_MOST_COLUMNS_LOOKED_AT])
        if is_word(cell) and (values := layout.values(at)) and not any(map(is_word, values))
    ]
    if over_data[:2] == [0, 1]:
        return True
    ends, rest = {*cells[:2]} - {""}, {cell for cell in cells[2:] if cell and not is_number(cell)}
    rest |= {name for name in listed_in(cells[1]) if name != cells[1]}
    if rest.intersection(layout.values(0)) or any(table.holds(end, row.line) for end in ends):
        return False
    in_series = headings.numbered_ends(cells) or any(
        run[0] and all(is_word(cells[at]) and cells[at] for at in run)
        for run in series([cells], len(cells))
    )
    over_groups = len(cells) > 2 and any(
        _heads_groups(layout, at, cell) for at, cell in enumerate(cells[:_MOST_COLUMNS_LOOKED_AT])
    )
    if over_data or over_groups or in_series or _is_survey_header(layout):
        return True
    if any(map(is_number, cells)):
        return False
    if any(headings.names_nodes(cell) and len(cell) > 1 for cell in cells[:2]):
        return True
    raise InputError(
        f"{table.place(row.line)} ({brief(cells[0])}, {brief(cells[1])}) may be a header or "
        "data, as these names appear nowhere else; set `header` to true or false"
    )


def _heads_groups(layout: Layout, column: int, cell: str) -> bool:
    """Whether a word stands over a column that repeats one or two other values."""
    values = layout.values(column)
    return len(values) > 5 and len(set(values)) < 3 and cell not in values and is_word(cell)


def may_be_from_pandas(table: Table, row: Row) -> bool:
    """Whether the row is the header that pandas gives columns with no names."""
    return headings.are_counted(row.cells) and table.delimiter != SPACES and not table.comments


def _refuse_counts(layout: Layout, row: Row) -> None:
    """Refuse a first row that may count the nodes and the edges, and be no edge itself."""
    table, ends = layout.table, layout.values(0) + layout.values(1)
    if len(row.cells) > 3 or not all(cell.isdecimal() for cell in (*row.cells, *ends)):
        return
    *nodes, edges = row.cells
    spare = max(map(float, nodes or [edges])) - max(map(float, ends))
    counts_nodes = spare in (0, 1) or (spare > 0 and len(table.head) == HEAD_ROWS)
    signs = counts_nodes + (len(row.cells) != len(layout.sample[0].cells))
    if signs and signs + (edges == str(table.cells(row.line).lines.size)) > 1:
        raise InputError(
            f"{table.place(row.line)} may be an edge, or the numbers of nodes and edges; "
            "set `header: true` to skip it, or `header: false` to keep it"
        )


def _is_survey_header(layout: Layout) -> bool:
    """Whether the rows below name each other as a survey's do, though the row above names none."""
    columns = [set(layout.values(at)) for at in range(min(layout.width, _MOST_COLUMNS_LOOKED_AT))]
    if any(sum(bool(people & other) for other in columns) > 2 for people in columns[:3]):
        return True
    named = {name for cell in columns[1] for name in listed_in(cell)}
    return len(columns[0]) == len(layout.sample) and len(named) > 3 and named < columns[0] | {""}
