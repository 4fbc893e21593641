"""Reads a table with one row per node."""

from collections.abc import Sequence

from benchbench import InputError, NodeTable
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import Layout, header_row
from benchbench_plugins.readers.tables._table import Row, Table


def read_node_table(table: Table, names: Sequence[str]) -> NodeTable:
    """The nodes and their attributes. The graph's names show the header and the names' column."""
    known = set(names)
    top = header_row(table, None)
    rows = list(table.rows())
    width = max(len(row.cells) for row in rows)

    def fitness(column: int) -> tuple[int, bool]:
        matches = len(known.intersection(row.cell(column) for row in rows))
        return matches, headings.names_nodes(top.cell(column))

    key = max(range(width), key=fitness)
    headed = _is_header(top, key, rows, known)
    layout = Layout(table, top.cells, top.line) if headed else Layout(table, None, 0)
    rows = [row for row in rows if row.line > layout.after]
    for row in rows:
        table.check_width(row, layout.width)
        if not row.cell(key):
            raise InputError(
                f"{table.place(row.line)} has no name in {layout.named([key])}; add it"
            )
    attributes = {}
    for at in range(layout.width):
        heading = top.cell(at) if headed else f"column {at + 1}"
        if heading in attributes:
            raise InputError(f"two columns are headed {heading!r}; rename one")
        if heading and at != key:
            attributes[heading] = [row.cell(at) for row in rows]
    notices = layout.notices(range(width))
    if headed and not any(map(headings.names_nodes, top.cells)):
        notices.append(f"Read {table.place(top.line)} as the header.")
    groups = list(filter(headings.names_groups, attributes))
    truth = groups[0] if len(groups) == 1 else None
    return NodeTable([row.cell(key) for row in rows], attributes, notices, truth)


def _is_header(top: Row, key: int, rows: list[Row], known: set[str]) -> bool:
    below = [row for row in rows if row.line > top.line]
    name = top.cell(key)
    if name in known:
        return headings.names_nodes(name) and any(row.cell(key) == name for row in below)
    if not name or headings.names_nodes(name):
        return True
    # A node with no edge is not in the graph yet, but its row is like the others.
    alike = any(cell and row.cell(at) == cell for row in below for at, cell in enumerate(top.cells))
    return not (alike or name.isdecimal())
