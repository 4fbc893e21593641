"""Finds a table's header, below any title, and its columns."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from reprlib import repr as brief

from benchbench import InputError, did_you_mean, limits
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._table import HEAD_ROWS, SPACES, Row, Table, TextTable

MOST_COLUMNS = limits.Limit(2_000, "columns", "keep those that hold the graph")
_MOST_TITLE_ROWS = 20
_MOST_COLUMNS_LOOKED_AT = 30
_MOST_NAMED = 12
_HEADING_WIDTH = 60
_DATE = re.compile(r"\d{4}([-/.] ?\d\d?){2}\b|(\d\d?[-/.]){2}(\d{4}|\d\d \d\d?:)")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
SPREADSHEET_ERRORS = ("#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!")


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

    @cached_property
    def width(self) -> int:
        """How many columns there are."""
        if self.header:
            width = len(self.header)
        else:
            rows = self.sample[:1] if self.table.delimiter == SPACES else self.sample
            width = max(len(row.cells) for row in rows)
        MOST_COLUMNS.check(width)
        return width

    def values(self, column: int) -> list[str]:
        """The filled cells of a column, in the sample."""
        return [cell for row in self.sample if (cell := row.cell(column))]

    def is_numeric(self, column: int) -> bool:
        """Whether at least half of the column's filled cells are numbers."""
        values = self.values(column)
        return 0 < len(values) <= 2 * sum(map(is_number, values))

    def holds_dates(self, column: int) -> bool:
        """Whether the column has nothing but dates."""
        return bool(values := self.values(column)) and all(map(is_date, values))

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
        """Columns as errors name them. A heading may be a person's name, so notices use numbers."""
        header = dict(enumerate(self.header or []))
        return _first_few(
            f"column {at + 1}" + (f" ({header[at][:_HEADING_WIDTH]!r})" if header.get(at) else "")
            for at in columns
        )

    def named_notices(self) -> list[str]:
        """The headings of the columns that notices give by number."""
        header = enumerate(self.header or [], 1)
        quoted = _first_few(f"{at} {heading[:_HEADING_WIDTH]!r}" for at, heading in header)
        return [f"Headings: {quoted}."] if quoted else []

    def notices(self, used: Iterable[int]) -> list[str]:
        """What was left out of the table."""
        notices = [*self.table.notices]
        if titles := sum(row.line <= self.after - bool(self.header) for row in self.table.head):
            notices.append(f"Rows skipped as a title: {titles}.")
        if unused := [at for at in sorted({*range(self.width)} - {*used}) if self.values(at)]:
            notices.append(f"No edges come from {numbered(unused)}.")
        return notices


def numbered(columns: Sequence[int]) -> str:
    """Columns as notices name them."""
    return f"column{'s' * (len(columns) > 1)} {_first_few(str(at + 1) for at in columns)}"


def _first_few(items: Iterable[str]) -> str:
    listed = list(items)
    return ", ".join(listed[:_MOST_NAMED]) + (", ..." if len(listed) > _MOST_NAMED else "")


def is_date(cell: str) -> bool:
    """Whether the cell starts with a date."""
    return bool(_DATE.match(cell))


def is_word(cell: str) -> bool:
    """Whether the cell is text other than a number, a date or an e-mail address."""
    return not (is_number(cell) or is_date(cell) or _EMAIL.fullmatch(cell))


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
        if is_labelled(row.cells):
            set_apart = at and top[at - 1].line < row.line - 1
            if set_apart or all(_filled(above) != _filled(row) for above in top[:at]):
                return row
            if at < 3 and headings.edge_ends(row.cells):
                titles = {cell for above in top[:at] for cell in above.cells}
                if all(titles.isdisjoint(below.cells) for below in table.head[at:]):
                    return row
                raise InputError(
                    f"{table.place(row.line)} looks like the header, but what is above it looks "
                    f"like data; set `header: {row.line}`, or `header: false`"
                )
            break
    return next((row for row in top if _filled(row) > 1), top[0])


def refuse_spreadsheet_errors(table: Table, names: Container[str]) -> None:
    """Refuse a node that is only a formula's error, such as #N/A."""
    for error in (each for each in SPREADSHEET_ERRORS if each in names):
        line = next((row.line for row in table.rows() if error in row.cells), 1)
        raise InputError(f"{table.place(line)}: {error} is a formula's error; type the name")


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
        return len(cells) > 2 and not any(map(is_number, cells))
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
    if any(below.cells[0] in rest or ends & {*below.cells} for below in table.rows(row.line)):
        return False
    in_series = headings.numbered_ends(cells) or any(run[0] for run in headings.series(cells))
    if over_data or in_series or _is_survey_header(layout):
        return True
    if any(map(is_number, cells)):
        return False
    if any(headings.names_nodes(cell) and len(cell) > 1 for cell in cells[:2]):
        return True
    raise InputError(
        f"{table.place(row.line)} ({brief(cells[0])}, {brief(cells[1])}) may be a header or "
        "data, as these names appear nowhere else; set `header` to true or false"
    )


def may_be_from_pandas(table: Table, row: Row) -> bool:
    """Whether the row is the header that pandas gives columns with no names."""
    return headings.are_counted(row.cells) and table.delimiter != SPACES and not table.comments


def _refuse_counts(layout: Layout, row: Row) -> None:
    """Refuse a first row that may count the nodes and the edges, and be no edge itself."""
    table, ends = layout.table, layout.values(0) + layout.values(1)
    if len(row.cells) != 2 or row.cells[1] != str(table.last_line() - row.line):
        return
    if all(cell.isdecimal() for cell in (row.cells[0], *ends)):
        spare = float(row.cells[0]) - max(map(float, ends))
        if spare in (0, 1) or (spare > 0 and len(table.head) == HEAD_ROWS):
            raise InputError(
                f"{table.place(row.line)} may be an edge, or the numbers of nodes and edges; "
                "set `header` to false to keep it, or to true to skip it"
            )


def _is_survey_header(layout: Layout) -> bool:
    """Whether a third column names people, though the row above it names none."""
    columns = [set(layout.values(at)) for at in range(min(layout.width, _MOST_COLUMNS_LOOKED_AT))]
    return any(sum(bool(people & other) for other in columns) > 2 for people in columns[:3])
