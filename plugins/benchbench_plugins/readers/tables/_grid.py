"""The rows and columns of a table that hold a matrix."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from reprlib import repr as brief

import numpy as np

from benchbench import Floats, InputError
from benchbench_plugins.readers.tables._layout import Layout
from benchbench_plugins.readers.tables._marks import roughly
from benchbench_plugins.readers.tables._table import Row

LOOKED_AT = 50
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


def top_left(rows: Sequence[Row], columns: Sequence[int]) -> Floats:
    """The first entries, well enough to see a matrix's shape."""
    looked_at = columns[:LOOKED_AT]
    return np.array([[roughly(row.cell(at)) for at in looked_at] for row in rows[:LOOKED_AT]])


def is_sparse(entries: Floats) -> bool:
    """Whether enough entries are 0 for them to be ties, and not measurements."""
    return bool(5 * (entries == 0).sum() >= entries.size)


def once(names: list[str]) -> list[str]:
    """The names, if each is there once."""
    for name, times in Counter(names).items():
        if times > 1 or not name:
            raise InputError(
                f"the name {brief(name)} is blank or used twice; name each node once, and keep "
                "one matrix to a file or sheet"
            )
    return names


def no_column(layout: Layout, row: Row, key: int) -> InputError:
    """The error for a row whose name heads no column."""
    return InputError(
        f"{layout.table.place(row.line)} is for {brief(row.cell(key))}, but no column is; name "
        f"the rows and the columns alike, delete a row that is no node's, {_OR_TWO_MODE}"
    )


def not_square(layout: Layout, columns: int) -> InputError:
    """The error for a matrix with more or fewer rows than columns."""
    rows = layout.sample
    return InputError(
        f"the matrix has {columns} columns, but {len(rows)} rows up to "
        f"{layout.table.place(rows[-1].line)}; give it one row and one column for each node, "
        f"{_OR_TWO_MODE}. A node table goes in `nodes`"
    )
