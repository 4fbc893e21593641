"""A table with its header settled, and how messages name its columns."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from benchbench import GraphData, InputError, did_you_mean, first_few, limits
from benchbench_plugins.readers._cells import SPACES
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._table import Row, Table

MOST_COLUMNS = limits.Limit(2_000, "columns", "keep those that hold the graph")
_MOST_NAMED = 12
_HEADING_WIDTH = 60
_DATE = re.compile(r"\d{4}([-/.] ?\d\d?){2}\b|(\d\d?[-/.]){2}(\d{4}|\d\d \d\d?:)")
_NOTE = re.compile(r"(?i)^[*†(\[]|:(\s|$)|\s=\s|^\W+$|^totals?\b")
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
    split: int | None = None
    """A column of pairs, of which the last two columns were made. The file has neither."""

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

    def describe_nodes(self, data: GraphData, key: int | None, ties: Collection[int]) -> list[int]:
        """Take attributes from the other columns, and any names. Returns the columns in use.

        The first nodes are the rows. Where `key` numbers them, one column may give each a name.
        """
        rest, used = list(map(str, data.names[len(self.sample) :])), {key, *ties}
        data.attributes = {
            heading: [*(row.cell(at) for row in self.sample), *[None] * len(rest)]
            for at, heading in self.titles()
            if at not in used
        }
        if key is not None and self.header and self.is_numeric(key):
            headed = [at for at, heading in self.titles() if headings.names_nodes(heading)]
            for at in (each for each in (*headed, key + 1) if each not in used):
                if len(set(filter(is_word, self.values(at))).difference(rest)) == len(self.sample):
                    data.names = [*self.values(at), *rest]
                    data.notices.append(f"Numbered rows take their names from column {at + 1}.")
                    return [key, at, *ties]
        return [*ties] if key is None else [key, *ties]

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
        return listed(
            f"column {at + 1}" + (f" ({header[at][:_HEADING_WIDTH]!r})" if header.get(at) else "")
            for at in columns
        )

    def note_reading(self, data: GraphData, kind: str, how: str, used: Iterable[int]) -> None:
        """Say first how the table was read, and what the columns that notices number are headed."""
        headless = "" if self.header else " with no header"
        data.notices[:0] = [f"Read as {kind}{headless}: {how}.", *self.notices(used)]
        header = enumerate((self.header or [])[: None if self.split is None else -2], 1)
        if quoted := listed(f"{at} {heading[:_HEADING_WIDTH]!r}" for at, heading in header):
            data.named_notices.insert(0, f"Headings: {quoted}.")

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
            each = (
                f"{self.table.place(n)} ({next(filter(None, x))[:_HEADING_WIDTH]!r})"
                for n, x in rows
            )
            data.named_notices.append(f"Skipped: {listed(each)}.")


def numbered(columns: Sequence[int]) -> str:
    """Columns as notices name them."""
    return f"column{'s' * (len(columns) > 1)} {listed(str(at + 1) for at in columns)}"


def listed(items: Iterable[str]) -> str:
    """The items as a message lists them."""
    return first_few(list(items), _MOST_NAMED)


def is_date(cell: str) -> bool:
    """Whether the cell starts with a date."""
    return bool(_DATE.match(cell))


def is_note(cell: str) -> bool:
    """Whether the cell is marked as a footnote, a title or a total, as no name is."""
    return bool(_NOTE.search(cell))


def is_word(cell: str) -> bool:
    """Whether the cell is text other than a number, a date or an e-mail address."""
    return not (is_number(cell) or is_date(cell) or _EMAIL.fullmatch(cell))
