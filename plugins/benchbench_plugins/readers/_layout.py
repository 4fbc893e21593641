"""Finds a table's header, below any title, and its columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from reprlib import repr as brief

from benchbench import InputError, did_you_mean
from benchbench_plugins.readers import _headings as headings
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers._table import SPACES, Row, Table, TextTable

_MOST_TITLE_ROWS = 20
_SPREADSHEET_ERRORS = ("#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!")


@dataclass
class Layout:
    """A table with its header settled."""

    table: Table
    header: list[str] | None
    after: int
    """The last line before the data."""

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows of data."""
        rows = [row for row in self.table.head if row.line > self.after]
        if not rows:
            raise InputError("there are no rows of data; add some, or set `header: false`")
        return rows

    @property
    def width(self) -> int:
        """How many columns there are."""
        if self.header:
            return len(self.header)
        if self.table.delimiter == SPACES:
            return len(self.sample[0].cells)
        return max(len(row.cells) for row in self.sample)

    def values(self, column: int) -> list[str]:
        """The filled cells of a column, in the sample."""
        return [cell for row in self.sample if (cell := row.cell(column))]

    def is_numeric(self, column: int) -> bool:
        """Whether at least half of the column's filled cells are numbers."""
        values = self.values(column)
        return 0 < len(values) <= 2 * sum(map(is_number, values))

    def column(self, option: str, wanted: str | int) -> int:
        """The column that an option names, by its heading or its number from 1."""
        header = self.header or []
        for spell in (str, headings.plain):
            found = [
                at for at, heading in enumerate(header) if spell(heading) == spell(str(wanted))
            ]
            if len(found) == 1:
                return found[0]
        if str(wanted).isdecimal() and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        fix = did_you_mean(wanted, header) if header else f"give a number from 1 to {self.width}"
        raise InputError(f"{option}: {wanted!r} is not the name of one column; {fix}")

    def named(self, columns: Iterable[int]) -> str:
        """Columns as messages name them."""
        header = self.header or []
        names = [
            brief(header[at]) if at < len(header) and header[at] else f"column {at + 1}"
            for at in columns
        ]
        return ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")

    def notices(self, used: Iterable[int]) -> list[str]:
        """What was left out of the table."""
        notices = [*self.table.notices]
        if titles := sum(row.line <= self.after - bool(self.header) for row in self.table.head):
            notices.append(f"Rows skipped as a title: {titles}.")
        if unused := [at for at in sorted({*range(self.width)} - {*used}) if self.values(at)]:
            notices.append(f"Columns not used: {self.named(unused)}.")
        return notices


def find_layout(table: Table, header: bool | int | None) -> Layout:
    """Settle the header of an edge list or a survey."""
    if header is False:
        return Layout(table, None, 0)
    row = header_row(table, header)
    if header is None and (commented := _commented_header(table, row)):
        return Layout(table, commented, 0)
    layout = Layout(table, row.cells, row.line)
    if header or _is_header(layout, row):
        return layout
    # Above data, a lone cell may be a short row, so only one that stands apart is a title.
    above = [each for each in table.head if each.line < row.line]
    titled = above and above[-1].line < row.line - 1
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
        if _is_labelled(row.cells):
            set_apart = at and top[at - 1].line < row.line - 1
            if set_apart or all(_filled(above) != _filled(row) for above in top[:at]):
                return row
            if at < 3 and headings.edge_ends(row.cells):
                raise InputError(
                    f"{table.place(row.line)} looks like the header, but what is above it looks "
                    f"like data; set `header: {row.line}`, or `header: false`"
                )
            break
    return next((row for row in top if _filled(row) > 1), top[0])


def refuse_spreadsheet_errors(table: Table, names: Sequence[str]) -> None:
    """Refuse a node that is only a formula's error, such as #N/A."""
    for error in set(_SPREADSHEET_ERRORS).intersection(names):
        line = next((row.line for row in table.rows() if error in row.cells), 1)
        raise InputError(f"{table.place(line)}: {error} is a formula's error; type the name")


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_labelled(cells: list[str]) -> bool:
    """Whether the cells are headings that we know, of an edge list or a survey."""
    return bool(headings.edge_ends(cells)) or (
        any(map(headings.names_nodes, cells)) and any(map(headings.names_choices, cells))
    )


def _commented_header(table: Table, first: Row) -> list[str] | None:
    """The headings in a last comment such as `# source target weight`."""
    if not (table.comments and isinstance(table, TextTable)) or _is_labelled(first.cells):
        return None
    cells = table.split(re.sub(r'^[#%\s]+|"', "", table.comments[-1]))
    ends = headings.edge_ends(cells) or headings.numbered_ends(cells)
    return cells if ends == (0, 1) and len(cells) == len(first.cells) else None


def _is_header(layout: Layout, row: Row) -> bool:
    table, cells = layout.table, row.cells
    if _is_labelled(cells):
        return True
    if row is table.head[-1]:
        return len(cells) > 2 and not any(map(is_number, cells))
    if len(cells) < 2 or all(map(is_number, cells[:2])):
        return False
    over_numbers = [
        at for at, cell in enumerate(cells) if layout.is_numeric(at) and not is_number(cell)
    ]
    ends = {cell for cell in cells[:2] if cell}
    if over_numbers[:2] == [0, 1] and not any(ends & {*each.cells} for each in layout.sample):
        return True
    for below in table.rows(row.line):
        if not ends.isdisjoint(below.cells) or not {*cells[2:]}.isdisjoint(_names(below.cell(0))):
            return False
    if over_numbers or headings.numbered_ends(cells) or _is_survey_header(layout):
        return True
    if any(map(is_number, cells)):
        return False
    if any(map(headings.names_nodes, cells[:2])) and len(cells[0]) > 1:
        return True
    raise InputError(
        f"{table.place(row.line)} ({brief(cells[0])}, {brief(cells[1])}) may be a header or "
        "data, as these names appear nowhere else; set `header` to true or false"
    )


def _names(cell: str) -> list[str]:
    return [cell] if cell and not is_number(cell) else []


def _is_survey_header(layout: Layout) -> bool:
    """Whether a third column names people, though the row above it names none."""
    columns = [set(layout.values(at)) for at in range(min(layout.width, 30))]
    return any(sum(bool(people & other) for other in columns) > 2 for people in columns[:3])
