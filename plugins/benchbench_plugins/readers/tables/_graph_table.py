"""Tells an edge list, a survey and a matrix apart, and reads the table as the one it is."""

import numpy as np

from benchbench import GraphData, InputError
from benchbench_plugins.readers._cells import SPACES
from benchbench_plugins.readers._numbers import Numbers
from benchbench_plugins.readers.tables._edge_columns import (
    Stated,
    has_link_column,
    stated_in,
    with_interactions_split,
)
from benchbench_plugins.readers.tables._edge_list import read_edge_list
from benchbench_plugins.readers.tables._grid import find_grid, looks_like_matrix
from benchbench_plugins.readers.tables._header import find_layout
from benchbench_plugins.readers.tables._matrix import read_matrix
from benchbench_plugins.readers.tables._survey import read_survey
from benchbench_plugins.readers.tables._survey_columns import looks_like_survey
from benchbench_plugins.readers.tables._table import Asked, Table


def read_graph_table(table: Table, asked: Asked) -> GraphData:
    """Read the table as the kind that was asked for, or else as whichever it looks like."""
    kind, header, columns = asked.kind, asked.header, asked.columns
    if not table.head:
        raise InputError("there are no edges, so modularity is undefined; give a graph with some")
    if columns is not None and len(columns) < 2:
        raise InputError(f"columns: {columns!r} is too few; name at least two")
    numbers = Numbers(asked.decimal, table.delimiter, table.place)
    weight_column = not isinstance(asked.weight, bool | None)
    if kind == "table":
        if columns is not None and len(columns) > 2:
            kind = "survey"
        elif weight_column or stated_in(table) != Stated():
            kind = "edges"
        elif columns is None and looks_like_matrix(table, header, asked.two_mode):
            kind = "matrix"
    if weight_column and kind != "edges":
        raise InputError(f"weight: a {kind} has no column of weights; remove it")
    if kind == "matrix":
        if columns is not None:
            raise InputError("`columns` has no effect on a matrix; remove it")
        grid = find_grid(table, header, asked.two_mode)
        return read_matrix(grid, asked.directed, numbers)
    layout = with_interactions_split(find_layout(table, header))
    if kind == "survey" and asked.two_mode:
        raise InputError("two_mode: in a survey people name each other; give a row for each tie")
    linked = not layout.header and has_link_column(layout)
    guessing = kind == "table" and not (asked.two_mode or linked)
    if kind == "survey" or (guessing and looks_like_survey(layout, columns)):
        data = read_survey(layout, columns)
        if kind == "table" and not (layout.header or asked.directed or table.directed):
            _settle_neighbours(data, spaced=table.delimiter == SPACES)
        return data
    return read_edge_list(layout, asked, numbers)


def _settle_neighbours(data: GraphData, spaced: bool) -> None:
    """Bare lists that give every tie at both ends, or each at one only, are no survey's answers."""
    pairs = set(zip(*(np.asarray(x).tolist() for x in (data.sources, data.targets)), strict=True))
    once = all(a <= b for a, b in pairs) or (
        spaced and not any(a < b and (b, a) in pairs for a, b in pairs)
    )
    if once or data.fold_symmetric():
        data.directed = data.survey = False
        if strangers := [*(data.unmatched or {}).items()]:
            name, why = strangers[-1]
            data.unmatched = dict(strangers) | {
                name: f"{why}; for lists of neighbours, set `format: adjlist`"
            }
        data.notices[0] = (
            f"Read as lists of neighbours, as {'no' if once else 'every'} tie is returned; "
            "`format: survey` reads them as people's choices."
        )
