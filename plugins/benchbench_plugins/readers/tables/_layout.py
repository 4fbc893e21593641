"""Finds a table's header, below any title, and its columns."""

import re
from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from reprlib import repr as brief

from benchbench import GraphData, InputError, did_you_mean, limits
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._questions import series
from benchbench_plugins.readers.tables._table import HEAD_ROWS, SPACES, Row, Table
from benchbench_plugins.readers.tables._text import TextTable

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
    above: list[list[str]] = field(default_factory=list)
    below: list[list[str]] = field(default_factory=list)
    """More rows of headings, over and under the header."""

    @property
    def heading_rows(self) -> list[list[str]]:
        """Every row of headings, from the top."""
        return [*self.above, self.header or [], *self.below]

    def titles(self) -> list[tuple[int, str]]:
        """The columns and their headings. Where the header is blank, the row above has it."""
        rows = [*self.above, self.header or []]
        return list({at: cell for row in rows for at, cell in enumerate(row) if cell}.items())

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

    def names_beside(
        self, column: int, apart: Container[int], taken: Collection[object]
    ) -> int | None:
        """If a column numbers the rows, the one that gives each a name of its own."""
        if not self.header or not self.is_numeric(column):
            return None
        headed = [at for at, heading in self.titles() if headings.names_nodes(heading)]
        for at in (*headed, column + 1):
            names = set(filter(is_word, self.values(at))).difference(taken)
            if at not in apart and len(names) == len(self.sample):
                return at
        return None

    def column(self, option: str, wanted: str | int) -> int:
        """The column that an option names, by its heading or its number from 1."""
        header = self.header or []
        for spell in (str,) if str(wanted).isdecimal() else (str, headings.plain):
            found = [
                at for at, heading in enumerate(header) if spell(heading) == spell(str(wanted))
            ]
            if len(found) == 1:
                return found[0]
        number = str(wanted).removeprefix("column ")
        if number.isdecimal() and 1 <= int(number) <= self.width:
            return int(number) - 1
        fix = did_you_mean(wanted, header) if header else f"give a number from 1 to {self.width}"
        raise InputError(f"{option}: {wanted!r} is not the name of one column; {fix}")

    def as_option(self, columns: Iterable[int]) -> str:
        """The option that chooses these columns, even where headings are numbers."""
        numbers = (str(at + 1) for at in columns)
        spelt = ("column " * (number in (self.header or [])) + number for number in numbers)
        return f"`columns: [{', '.join(spelt)}]`"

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
        top = sum(row.line <= self.after for row in self.table.head)
        if self.above or self.below:
            notices.append(f"Rows of headings: {len(self.heading_rows)}.")
        if (titles := top - len(self.heading_rows) + (not self.header)) > 0:
            notices.append(f"Rows skipped as a title: {titles}.")
        if unused := [at for at in sorted({*range(self.width)} - {*used}) if self.values(at)]:
            notices.append(f"No edges come from {numbered(unused)}.")
        return notices

    def note_skipped(self, data: GraphData, rows: Sequence[Row]) -> None:
        """Say which rows were taken for totals, titles, notes or spare rows."""
        if rows:
            data.notices.append(f"Rows skipped as totals, titles, notes or spare: {len(rows):,}.")
            texts = (next(filter(None, row.cells))[:_HEADING_WIDTH] for row in rows)
            each = (
                f"{self.table.place(row.line)} ({text!r})"
                for row, text in zip(rows, texts, strict=True)
            )
            data.named_notices.append(f"Skipped: {_first_few(each)}.")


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
            if at < 3 and headings.edge_ends(row.cells):
                titles = {cell for above in top[:at] for cell in above.cells}
                if all(titles.isdisjoint(below.cells) for below in table.head[at:]):
                    return row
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
    heads = (
        _is_fresh(wide, rest)
        and is_word(wide.cells[0])
        and len(set(wide.cells[1:])) > _filled(wide) / 2 - 1
    )
    if "" in row.cells[1:] and _filled(row) < _filled(wide):  # Headings over several columns.
        return not row.cells[0] or heads
    apart = below[0].line > row.line + 1 and bool(rest) and rest[0].line == wide.line + 1
    words = heads and all(map(is_word, wide.cells))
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
    over = [each.cells for each in table.head[:at][-1:] if each.line == row.line - 1]
    layout = Layout(table, row.cells, row.line, [each for each in over if len(each) > 1])
    body = table.head[at + 1 :]
    for count in (2, 1):
        under, rest = body[:count], body[count:]
        if rest and _is_heading(under[-1], row, rest) and all(_is_fresh(x, rest) for x in under):
            layout.below = [each.cells for each in under if "ImportId" not in each.cells[0]]
            layout.after = under[-1].line
            break
    firsts = [each.cells[0] for each in body]
    # R's `write.table` has no heading over its row names.
    if {len(each.cells) for each in body} == {len(row.cells) + 1} and len({*firsts}) == len(body):
        counted = firsts == [str(n + 1) for n in range(len(body))] and is_word(body[0].cell(1))
        if (table.quoted and all(map(str.isdecimal, firsts))) or counted:
            layout.header = ["", *row.cells]
    return layout


def _is_heading(row: Row, header: Row, rest: list[Row]) -> bool:
    """Whether a row under the header carries it on, as in a form's export."""
    first = row.cells[0]
    if first.startswith('{"ImportId"'):
        return True
    if first in ("", header.cells[0]):
        fills_gap = any(cell and not header.cell(at) for at, cell in enumerate(row.cells))
        merged = bool(first) and headings.names_nodes(first) and row.cells != header.cells
        adjoins = row.line == header.line + 1 and is_word(header.cells[0])
        return (fills_gap or merged) and adjoins and bool(rest[0].cells[0])
    dates = (all(is_date(each.cell(at)) for each in rest) for at in range(len(row.cells)))
    return all(map(is_word, row.cells)) and any(dates)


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
    rest |= {name for name in re.split(r"[,;]\s*", cells[1]) if name != cells[1]}
    if any(below.cells[0] in rest or ends & {*below.cells} for below in table.rows(row.line)):
        return False
    in_series = headings.numbered_ends(cells) or any(
        run[0] and all(is_word(cells[at]) and cells[at] for at in run) for run in series(cells)
    )
    over_groups = len(layout.sample) > 5 and any(
        len(values := set(layout.values(at))) in (1, 2) and cell not in values and is_word(cell)
        for at, cell in enumerate(cells[:_MOST_COLUMNS_LOOKED_AT])
        if len(cells) > 2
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


def may_be_from_pandas(table: Table, row: Row) -> bool:
    """Whether the row is the header that pandas gives columns with no names."""
    return headings.are_counted(row.cells) and table.delimiter != SPACES and not table.comments


def _refuse_counts(layout: Layout, row: Row) -> None:
    """Refuse a first row that may count the nodes and the edges, and be no edge itself."""
    table, ends = layout.table, layout.values(0) + layout.values(1)
    if len(row.cells) > 3 or not all(cell.isdecimal() for cell in (*row.cells, *ends)):
        return
    *nodes, edges = row.cells
    counts_rows = edges == str(table.last_line() - row.line)
    spare = max(map(float, nodes or [edges])) - max(map(float, ends))
    counts_nodes = spare in (0, 1) or (spare > 0 and len(table.head) == HEAD_ROWS)
    narrower = len(row.cells) != len(layout.sample[0].cells)
    if (counts_rows and counts_nodes) or (narrower and (counts_rows or counts_nodes)):
        raise InputError(
            f"{table.place(row.line)} may be an edge, or the numbers of nodes and edges; "
            "set `header: true` to skip it, or `header: false` to keep it"
        )


def _is_survey_header(layout: Layout) -> bool:
    """Whether a third column names people, though the row above it names none."""
    columns = [set(layout.values(at)) for at in range(min(layout.width, _MOST_COLUMNS_LOOKED_AT))]
    return any(sum(bool(people & other) for other in columns) > 2 for people in columns[:3])
