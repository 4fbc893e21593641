"""Rows of text cells, wherever they come from."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import Any, NamedTuple

from benchbench import Floats, InputError, Ints
from benchbench_plugins.readers._cells import SPACES, Cells

HEAD_ROWS = 1000


class Row(NamedTuple):
    """A row that is not blank, with its cells stripped and no blank cell at the end."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """One cell; blank past the end of the row."""
        return self.cells[column] if column < len(self.cells) else ""


class Table:
    """Rows that are held in memory, as a sheet's are."""

    delimiter = ""
    unit = "row"
    quoted = False
    """Whether every heading is in quotes, as R writes them."""
    merged_across: Container[int] = ()
    """The rows in which a cell is merged over three columns or more, as a title is."""
    directed: bool | None = None
    """What arrows between the names say."""

    def __init__(self, rows: Iterable[tuple[int, list[str]]] = ()) -> None:
        self._rows = list(rows)
        self.comments: list[str] = []
        """The comment lines at the top, with their marks."""
        self.notices: list[str] = []

    def place(self, line: int) -> str:
        """A row as messages name it."""
        return f"{self.unit} {line}"

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, from which the layout is worked out."""
        return list(islice(self.rows(), HEAD_ROWS))

    def rows(self, after: int = 0) -> Iterator[Row]:
        """The rows below a line."""
        return (row for row in _tidy(self._raw_rows(), self._margin) if row.line > after)

    def cells(self, after: int, weights: int | None = None) -> Cells:
        """All the cells below a line. A column of weights that `floats` has may be left as 1."""
        return Cells.of_rows(self.rows(after))

    def floats(self, column: int, lines: Ints) -> Floats | None:
        """A column's values on these lines, if it holds numbers and not text."""
        return None

    def holds(self, cell: str, after: int) -> bool:
        """Whether a cell below a line has this text."""
        return any(cell in row.cells for row in self.rows(after))

    def check_widths(self, cells: Cells, width: int) -> None:
        """`check_width` for all the rows."""
        for row in cells.filled(width):
            self.check_width(Row(cells.lines[row], cells.row(row)), width)

    def check_width(self, row: Row, width: int) -> None:
        """Refuse a row with more cells than the table has columns."""
        if len(row.cells) > width:
            lists = ". For lists of neighbours, set `format` to adjlist or metis"
            raise InputError(
                f"{self.place(row.line)} has {len(row.cells)} cells, but the first row has "
                f"{width}; give each column a heading, and quote any cell that holds the delimiter"
                + lists
                * (self.delimiter == SPACES)
            )

    def _raw_rows(self) -> Iterator[tuple[int, list[str]]]:
        return iter(self._rows)

    @cached_property
    def _margin(self) -> int:
        """How many columns at the left are blank."""
        margins = []
        for row in islice(_tidy(self._raw_rows(), 0), HEAD_ROWS):
            margins.append(len(list(takewhile("".__eq__, row.cells))))
            if not margins[-1]:
                break
        return min(margins, default=0)


def _tidy(rows: Iterable[tuple[int, list[str]]], margin: int) -> Iterator[Row]:
    """The rows that are not blank, without `margin` blank cells at their left."""
    for line, raw in rows:
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells[margin:] if margin and not any(cells[:margin]) else cells)


@dataclass
class Asked:
    """The options that bear on how a table is read. None leaves it to the table."""

    kind: str
    """edges, survey, matrix, or table for whichever it is."""
    header: bool | int | None = None
    columns: Any = None
    weight: bool | int | str | None = None
    directed: bool | None = None
    two_mode: bool | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.columns, str):  # On the command line it is `a,b` or `[a, b]`.
            self.columns = list(
                map(str.strip, re.sub(r"^\[(.*)\]$", r"\1", self.columns).split(","))
            )
