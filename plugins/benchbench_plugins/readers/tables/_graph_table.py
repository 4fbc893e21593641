"""Tells an edge list, a survey and a matrix apart, and reads the table as the one it is."""

from collections.abc import Sequence

from benchbench import GraphData, InputError
from benchbench_plugins.readers._numbers import Numbers
from benchbench_plugins.readers.tables._edge_columns import Stated, stated_in
from benchbench_plugins.readers.tables._edge_list import read_edge_list
from benchbench_plugins.readers.tables._layout import find_layout
from benchbench_plugins.readers.tables._matrix import looks_like_matrix, read_matrix
from benchbench_plugins.readers.tables._survey import read_survey
from benchbench_plugins.readers.tables._survey_columns import looks_like_survey
from benchbench_plugins.readers.tables._table import Table


def read_graph_table(
    table: Table,
    kind: str,
    header: bool | int | None,
    columns: Sequence[str | int] | None,
    weight: bool | int | str | None,
    directed: bool | None,
    decimal: str | None,
) -> GraphData:
    """Read a table of the given kind. The kind "table" stands for whichever it looks like."""
    if not table.head:
        raise InputError("there are no edges, so modularity is undefined; give a graph with some")
    if columns is not None and len(columns) < 2:
        raise InputError(f"columns: {columns!r} is too few; name at least two")
    numbers = Numbers(decimal, table.delimiter, table.unit)
    weight_column = not isinstance(weight, bool | None)
    insisted = kind == "survey" and columns is not None
    if kind == "table":
        if columns is not None and len(columns) > 2:
            kind = "survey"
        elif weight_column or stated_in(table) != Stated():
            kind = "edges"
        elif columns is None and looks_like_matrix(table, header):
            kind = "matrix"
    if weight_column and kind != "edges":
        raise InputError(f"weight: a {kind} has no column of weights; remove it")
    if kind == "matrix":
        if columns is not None:
            raise InputError("`columns` has no effect on a matrix; remove it")
        return read_matrix(table, header, weight, directed, numbers)
    layout = find_layout(table, header)
    if kind == "survey" or (kind == "table" and looks_like_survey(layout, columns)):
        return read_survey(layout, columns, insisted)
    return read_edge_list(layout, columns, weight, directed, numbers)
