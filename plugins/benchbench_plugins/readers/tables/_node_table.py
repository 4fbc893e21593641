"""Reads a table of nodes: a row for each node, or a row or a column for each group."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from operator import not_

from benchbench import InputError, NodeTable, spelling
from benchbench_plugins.readers._cells import SPACES, Cells
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._header import header_row
from benchbench_plugins.readers.tables._layout import Layout
from benchbench_plugins.readers.tables._table import Row, Table

_MOST_NAME_COLUMN = 50


class _Known:
    """The graph's names, which a table may spell a little differently."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = set(names)
        self._spellings: set[str] = set()
        self.count = len(self._names)

    def __contains__(self, cell: str) -> bool:
        if cell in self._names or not cell:
            return bool(cell)
        self._spellings = self._spellings or set(map(spelling, self._names))
        return spelling(cell) in self._spellings

    def among(self, cells: Sequence[str]) -> set[str]:
        distinct = set(cells)
        return distinct.difference(cell for cell in distinct - self._names if cell not in self)


def read_node_table(table: Table, names: Sequence[str]) -> NodeTable:
    """The nodes and their attributes. The graph's names show the layout."""
    known, head, top = _Known(names), table.head, header_row(table, None)
    if len(head) == 2 and len(known.among(head[0].cells)) == known.count > 2:
        groups = [head[1].cell(at) for at in range(len(head[0].cells))]
        return NodeTable(head[0].cells, {"group": groups}, ["Read names above their groups."])
    cells = table.cells(0)
    width = min(max(len(row.cells) for row in head), _MOST_NAME_COLUMN)
    found = [len(known.among(cells.coded([at]).texts)) for at in range(width)]
    # A table with a row for each node has nearly all its names in one column.
    few = 5 * max(found) < 4 * known.count
    rows = list(table.rows()) if few or width == 1 else []
    if rows and (labels := _labels_alone(table, rows, known, found)):
        return labels
    if few and (listed := _groups_listed(rows, known, max(found))):
        return listed
    key = max(range(width), key=lambda at: (found[at], headings.names_nodes(top.cell(at))))
    above = [row for row in head if row.line < top.line][-1:]
    if above and len(top.cells) == 2 and (not above[0].cells[0] or table.quoted):
        top = above[0]  # R and pandas head only the values.
    if table.quoted and all(len(row.cells) > len(top.cells) for row in head if row.line > top.line):
        top = Row(top.line, ["", *top.cells])
    return _by_rows(table, cells, top, key, known)


def _labels_alone(
    table: Table, rows: list[Row], known: _Known, found: list[int]
) -> NodeTable | None:
    """A group for each node, with no names: one to a line, all on one, or beside row numbers."""
    if len(rows) == 1 and len(rows[0].cells) == known.count > len(set(rows[0].cells)):
        return NodeTable(None, {"group": rows[0].cells}, ["Read a group for each node, in order."])
    headed = len(rows) == known.count + 1
    heading, *values = (row.cells[-1] for row in rows)
    if all(len(row.cells) == 1 for row in rows):
        are_names = found[0] > len(rows) / 2 and len(rows) - headed != known.count
        if are_names or len({heading, *values}) == len(rows):
            return None
        if all(map(is_number, values)):  # pandas heads a column with no name 0.
            headed = not is_number(heading) or (headed and heading == "0")
        else:
            headed &= heading not in values
    else:
        indexed = all(len(row.cells) == 2 and row.cells[0].isdecimal() for row in rows[1:])
        if not (headed and indexed and rows[0].cells[:-1] in ([], [""])) or any(found):
            return None
    below = f", below {table.place(rows[0].line)}" * headed
    groups = [heading, *values][headed:]
    return NodeTable(None, {"group": groups}, [f"Read a group for each node, in order{below}."])


def _groups_listed(rows: list[Row], known: _Known, covered: int) -> NodeTable | None:
    """The members of each group on a line, as SNAP has them, or in a column below its name.

    `covered` is the most names that one column has.
    """
    listed = [[_members(cell, known) for cell in row.cells] for row in rows]
    naming = (at for at, cells in enumerate(listed) if any(map(known.among, cells)))
    start = next(naming, len(rows))
    header = rows[start - 1].cells if start else []
    rows, listed = rows[start:], listed[start:]
    labelled = not any(known.among(cells[0]) for cells in listed)
    labelled |= all(len(cells) == 2 and len(cells[1]) > 1 for cells in listed)
    if len(header) == 2 and headings.names_groups(header[0]):
        labelled = not headings.names_groups(header[1])
    cells = [name for row in listed for each in row[labelled:] for name in each]
    members = known.among(cells)
    if 5 * covered >= 4 * len(members) or 2 * sum(cell in members for cell in cells) <= len(cells):
        return None
    # Groups may be numbered as nodes are, but they repeat.
    pairs = all(len(row) <= 2 and len(row[-1]) == 1 for row in listed)
    repeats = len(rows) > 1 and 2 * len({row.cell(1) for row in rows}) <= len(rows) + 1
    if (pairs and repeats) or (not labelled and any(map(headings.names_nodes, header))):
        return None
    by_column = not labelled and len(header) >= max(map(len, listed))
    names, groups = [], []
    for number, (row, each) in enumerate(zip(rows, listed, strict=True), 1):
        for at in range(labelled, len(each)):
            names += each[at]
            group = header[at] if by_column else row.cells[0] if labelled else str(number)
            groups += [group] * len(each[at])
    notice = f"Read each {'column' if by_column else 'line'} as the members of one group."
    return NodeTable(names, {"group": groups}, [notice])


def _members(cell: str, known: _Known) -> list[str]:
    """The names in a cell, which may list several."""
    if cell.isalnum() or cell in known:
        return [cell]
    for separator in (r"\s*[,;\n]\s*", SPACES):
        if len(known.among(parts := re.split(separator, cell))) > 1:
            return list(filter(None, parts))
    return [cell] if cell else []


def _by_rows(table: Table, cells: Cells, top: Row, key: int, known: _Known) -> NodeTable:
    below = cells.lines > top.line
    headed = _is_header(top, key, known, lambda at: compress(cells.column(at), below))
    layout = Layout(table, top.cells, top.line) if headed else Layout(table, None, 0)
    cells.keep(cells.lines > layout.after)
    if not all(names := cells.column(key)):
        cells.keep(cells.filled())
        names = cells.column(key)
    for line in compress(cells.lines, map(not_, names)):
        raise InputError(f"{table.place(line)} has no name in {layout.named([key])}; add it")
    ragged = not headed and min(len(row.cells) for row in layout.sample) == 2 < cells.widths.max()
    if ragged and all(is_number(cell) for row in layout.sample for cell in row.cells):
        # The LFR benchmark lists all of a node's groups after it.
        groups = [" ".join(row.cells[1:]) for row in table.rows()]
        return NodeTable(cells.column(0), {"column 2": groups})
    table.check_widths(cells, layout.width)
    attributes = {}
    for at in range(layout.width):
        heading = top.cell(at) if headed else f"column {at + 1}"
        if heading in attributes:
            raise InputError(f"two columns are headed {heading!r}; rename one")
        if heading and at != key:
            attributes[heading] = cells.column(at)
    notices = layout.notices(range(layout.width))
    if headed and not any(map(headings.names_nodes, top.cells)):
        notices.append(f"Read {table.place(top.line)} as the header.")
    return NodeTable(names, attributes, notices, _truth(attributes), top.cell(key) * headed)


def _truth(attributes: dict[str, list[str]]) -> str | None:
    """The column that is headed as groups, or else the only one that is no name and not blank."""
    others = [
        key
        for key, values in attributes.items()
        if any(values) and not (headings.names_nodes(key) and len({*values}) == len(values))
    ]
    fitting = list(filter(headings.names_groups, attributes)) or others
    return fitting[0] if len(fitting) == 1 else None


def _is_header(top: Row, key: int, known: _Known, below: Callable[[int], Iterable[str]]) -> bool:
    name = top.cell(key)
    usual = headings.names_nodes(name) or headings.are_counted(top.cells)
    if name in known:
        return usual and name in below(key)
    if usual or not name:
        return True
    # A node with no edge is not in the graph yet, but its row is like the others.
    alike = (cell and cell in below(at) for at, cell in enumerate(top.cells))
    return not (name.isdecimal() or any(alike))
