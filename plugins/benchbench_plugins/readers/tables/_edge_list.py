"""Reads a table with one row per edge."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count, islice
from operator import itemgetter

import numpy as np

from benchbench import GraphData, InputError, limits
from benchbench_plugins.readers._direction import set_direction
from benchbench_plugins.readers._files import check_count
from benchbench_plugins.readers._numbers import Numbers
from benchbench_plugins.readers.tables._edge_columns import (
    Stated,
    direction_column,
    end_columns,
    stated_in,
    weight_column,
)
from benchbench_plugins.readers.tables._layout import (
    Layout,
    may_be_from_pandas,
    numbered,
    refuse_spreadsheet_errors,
)
from benchbench_plugins.readers.tables._regular_edges import read_regular_edges
from benchbench_plugins.readers.tables._table import Block, Table

_IS_ARC = {"directed": True, "undirected": False, "mutual": False, "true": True, "false": False}


def read_edge_list(
    layout: Layout,
    columns: Sequence[str | int] | None,
    weight: bool | int | str | None,
    directed: bool | None,
    numbers: Numbers,
) -> GraphData:
    """The graph, with nodes in order of first appearance unless the file numbers them."""
    table, stated = layout.table, stated_in(layout.table)
    ends = (
        (0, 1)
        if columns is None and stated != Stated() and not layout.header
        else end_columns(layout, columns)
    )
    kind = direction_column(layout, ends)
    weighed = weight_column(layout, ends, weight, stated)
    numbers.fix += ", or set `weight: false`"
    data, arcs = None, list[bool]()
    if kind is None and not stated.two_mode and numbers.decimal != "," and table.delimiter != ";":
        data = read_regular_edges(layout, ends, weighed)
    if data is None:
        data, arcs = _any_edges(layout, ends, weighed, kind, stated.two_mode, numbers)

    def line_of(edge: int) -> int:
        return next(islice(table.rows(layout.after), edge, None)).line

    data.place_of_edge = lambda edge: table.place(line_of(edge))
    if stated.edges is not None and (n_edges := np.size(data.sources)) < stated.edges:
        check_count(n_edges, stated.edges, "edges", line_of(n_edges - 1))

    weighing = "no weights" if weighed is None else f"weights from {numbered([weighed])}"
    data.notices = [
        f"Read as an edge list{'' if layout.header else ' with no header'}: "
        f"{numbered(ends[:1])} to {numbered(ends[1:])}, {weighing}.",
        *layout.notices(at for at in (*ends, weighed, kind) if at is not None),
    ]
    data.named_notices = layout.named_notices()
    if not layout.header and may_be_from_pandas(table, layout.sample[0]):
        data.notices.append(
            "The first row is an edge; if it is pandas' header, set `header: true`."
        )
    if numbers.decimal == ",":
        data.notices.append("Commas in weights are decimal marks.")
    if directed is None and stated.directed is None and kind is None:
        data.notices.append("The file states no direction; `directed: true` reads rows as arcs.")
    if stated.nodes is not None:
        _number_as_stated(data, list(map(str, data.names)), stated.nodes)
    set_direction(data, arcs or bool(stated.directed), directed)
    return data


def _any_edges(
    layout: Layout,
    ends: tuple[int, int],
    weighed: int | None,
    kind: int | None,
    two_mode: bool,
    numbers: Numbers,
) -> tuple[GraphData, list[bool]]:
    """The edges of any table, and whether each is an arc if a column says so."""
    position: dict[str, int] = defaultdict(count().__next__)
    pairs, weights, arcs, n_edges = [], [], [], 0
    for block in layout.table.blocks(layout.after, max(layout.width, 2)):
        names = _names_in(block, ends, layout, two_mode)
        pairs.append(np.array(itemgetter(*names)(position), np.int32))
        limits.EDGES.check(n_edges := n_edges + len(block.lines))
        limits.NODES.check(len(position))
        if weighed is not None:
            weights.append(numbers.parse(block.columns[weighed], block.lines))
        if kind is not None:
            arcs += _arcs_in(block, kind, layout.table)
    refuse_spreadsheet_errors(layout.table, position)
    nodes = np.concatenate(pairs)
    weighted = np.concatenate(weights) if weights else None
    return GraphData(list(position), nodes[0::2], nodes[1::2], weighted), arcs


def _names_in(block: Block, ends: tuple[int, int], layout: Layout, two_mode: bool) -> list[str]:
    """Each row's two ends, row after row."""
    sources, targets = (block.columns[at] for at in ends)
    names = [""] * (2 * len(sources))
    names[0::2], names[1::2] = sources, targets
    if not all(names):
        raise InputError(
            f"{layout.table.place(block.lines[names.index('') // 2])} has no name in "
            f"{layout.named([ends[names.index('') % 2]])}; give each edge two ends, and list "
            "nodes with no edge in a `nodes` table. If this is the title or a survey, set "
            "`header` or `format: survey`"
        )
    if layout.header and layout.header[ends[0]] in sources:
        for line, *cells in zip(block.lines, *block.columns, strict=True):
            if cells == layout.header:
                raise InputError(f"{layout.table.place(line)} repeats the header; delete it")
    if two_mode:  # KONECT numbers each side from 1.
        return [f"{'right' if at % 2 else 'left'} {name}" for at, name in enumerate(names)]
    return names


def _arcs_in(block: Block, column: int, table: Table) -> list[bool]:
    try:
        return [_IS_ARC[cell.lower()] for cell in block.columns[column]]
    except KeyError as error:
        at = [cell.lower() for cell in block.columns[column]].index(error.args[0])
        raise InputError(
            f"{table.place(block.lines[at])}: the edge's type is {block.columns[column][at]!r}; "
            "write Directed or Undirected"
        ) from None


def _number_as_stated(data: GraphData, names: list[str], nodes: range) -> None:
    """Put the nodes in numeric order, with those that have no edge."""
    limits.NODES.check(len(nodes))
    is_index = re.compile(r"0|[1-9][0-9]{0,17}").fullmatch
    for order in (nodes, range(1, len(nodes) + 1)):
        if all(is_index(name) and int(name) in order for name in names):
            moved = np.array([int(name) - order.start for name in names], np.int32)
            data.sources, data.targets = (
                moved[np.asarray(x)] for x in (data.sources, data.targets)
            )
            data.names = order
            return
    if len(names) != len(nodes):
        data.notices.append(
            f"Its first lines state {len(nodes):,} nodes, but it names {len(names):,}."
        )
