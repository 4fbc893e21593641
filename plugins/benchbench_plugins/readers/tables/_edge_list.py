"""Reads a table with one row per edge."""

import re
from functools import partial

import numpy as np

from benchbench import GraphData, InputError, Ints, limits, spelling
from benchbench_plugins.readers._cells import Cells, Coded
from benchbench_plugins.readers._direction import set_direction
from benchbench_plugins.readers._files import check_count
from benchbench_plugins.readers._numbers import Numbers, is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._edge_columns import (
    Stated,
    direction_column,
    end_columns,
    is_two_mode,
    refuse_other_tables,
    refuse_pooled_questions,
    stated_in,
    weight_column,
)
from benchbench_plugins.readers.tables._header import may_be_from_pandas
from benchbench_plugins.readers.tables._layout import (
    SPREADSHEET_ERRORS,
    Layout,
    is_note,
    numbered,
)
from benchbench_plugins.readers.tables._marks import is_row_of_totals
from benchbench_plugins.readers.tables._table import Asked, Table

_IS_ARC = dict.fromkeys(("directed", "true", "yes", "1", "->"), True)
_IS_ARC |= dict.fromkeys(("undirected", "mutual", "false", "no", "0", "--", "<->"), False)
_MISSING = {"NA", "N/A", "NaN", "nan", "NULL", "null", "None", "<NA>"}
_NO_NAME = {"", *"-–—?", *SPREADSHEET_ERRORS}
_CODE = re.compile(r"-\d\d?\d?|(\d)\1{1,5}|9{1,5}[78]")
_AS_FLOAT = re.compile(r"\d+[.,]0+|\d\.\d+e\+\d\d")  # What pandas and NumPy make of a node 2.
_MOST_COUNTED_OFF = 10_000


def read_edge_list(layout: Layout, asked: Asked, numbers: Numbers) -> GraphData:
    """The graph, with nodes in order of first appearance unless the file numbers them."""
    table, stated, directed = layout.table, stated_in(layout.table), asked.directed
    declared = asked.columns is None and stated != Stated()
    ends = (0, 1) if declared and not layout.header else end_columns(layout, asked.columns)
    guessed = asked.kind == "table" and asked.columns is None and not declared
    if guessed and not asked.two_mode:
        refuse_other_tables(layout, ends)
    kind = direction_column(layout, ends)
    weighed = weight_column(layout, ends, kind, asked.weight, stated)
    if guessed and weighed is None:
        refuse_pooled_questions(layout, ends, kind)
    data, arcs = _edges(layout, ends, weighed, kind, numbers, stated.edges)
    if guessed:
        _refuse_totals(layout, ends, weighed)

    weighing = "no weights" if weighed is None else f"weights from {numbered([weighed])}"
    where = f"{numbered(ends[:1])} to {numbered(ends[1:])}"
    if layout.split is not None:
        where = f"the two names in {numbered([layout.split])}"
    used = (at for at in (*ends, weighed, kind, layout.split) if at is not None)
    layout.note_reading(data, "an edge list", f"{where}, {weighing}", used)
    say, kinds = data.notices.append, [layout.header[at] for at in ends] if layout.header else []
    if not layout.header and may_be_from_pandas(table, layout.sample[0]):
        say("The first row is an edge; if it is pandas' header, set `header: true`.")
    if numbers.decimal == ",":
        say("Commas in weights are decimal marks.")
    data.survey, unsaid = headings.ask_choices(kinds), asked.two_mode is None
    if (
        stated.two_mode
        or asked.two_mode
        or (unsaid and not directed and is_two_mode(layout, ends, data))
    ):
        _split_sides(data, kinds)
        if unsaid:
            undo = "" if stated.two_mode else "; `two_mode: false` makes them one"
            say(f"The two columns are different kinds of node{undo}.")
    else:
        if directed is None and stated.directed is None and kind is None and not table.directed:
            say("The file states no direction; `directed: true` reads rows as arcs.")
        if unsaid and _never_meet(data):
            say("No name is in both columns; if they are two kinds of node, set `two_mode: true`.")
        if stated.nodes is not None:
            _number_as_stated(data, list(map(str, data.names)), stated.nodes)
        data.unmatched = _codes(data) if guessed else None
    set_direction(data, bool(stated.directed or table.directed) if arcs is None else arcs, directed)
    return data


def _edges(
    layout: Layout,
    ends: tuple[int, int],
    weighed: int | None,
    kind: int | None,
    numbers: Numbers,
    stated: int | None,
) -> tuple[GraphData, Ints | None]:
    """The edges, and whether each is an arc if a column says so."""
    table, notices = layout.table, []
    cells, names = _named_rows(layout, ends, weighed)
    if len(lines := cells.lines) < (stated or 0):
        check_count(len(lines), stated or 0, "edges", lines[-1])
    if any(all(map(_AS_FLOAT.fullmatch, layout.values(at))) for at in ends):
        plain = (
            spelling(x.replace(",", ".")) if _AS_FLOAT.fullmatch(x) else x for x in names.texts
        )
        names = names.respelt(list(plain))
        notices.append("A column of nodes is written with decimals, so 2.0 is read as 2.")
    data = GraphData(names.texts, names.codes[0::2], names.codes[1::2], notices=notices)
    data.by_appearance, data.place_of_edge = True, lambda edge: table.place(lines[edge])
    if weighed is not None:
        numbers.fix += ", or set `weight: false`"
        held = table.floats(weighed, lines)
        data.weights = numbers.of(cells.coded([weighed])) if held is None else held
    return data, None if kind is None else cells.coded([kind]).each(partial(_is_arc, table))


def _named_rows(layout: Layout, ends: tuple[int, int], weighed: int | None) -> tuple[Cells, Coded]:
    """The rows that are not blank, and their two ends. Each must name two nodes."""
    table, width = layout.table, max(layout.width, 2)
    cells = table.cells(layout.after, weighed)
    limits.EDGES.check(len(cells.lines))
    names = cells.coded(ends)
    if "" in names.texts:  # Most often in rows of nothing but spaces or quotes.
        cells.keep(cells.filled())
        names = cells.coded(ends)
    header = layout.header or []
    marks = {*_NO_NAME, *_MISSING, *header}.intersection(names.texts)
    table.check_widths(cells, width)
    if header and marks >= {header[at] for at in ends} - {""}:
        for row in (row for row in table.rows(layout.after) if row.cells == header):
            raise InputError(f"{table.place(row.line)} repeats the header; delete it")
    # Among numbered nodes, NA is no name either.
    others = set(names.texts) - marks if marks & _MISSING else ()
    numbers = len(others) > 2 and all(spelling(name).isdecimal() for name in others)
    for code in sorted(
        map(names.texts.index, marks & (_NO_NAME | _MISSING if numbers else _NO_NAME))
    ):
        mark, column = names.texts[code], ends[(names.codes == code).argmax() % 2]
        fault = f"{mark} in place of a node" if mark else f"no name{', or NA,' * table.quoted}"
        raise InputError(
            f"{table.place(names.lines[code])} has {fault} in {layout.named([column])}; give each "
            "edge two ends, and list nodes with no edge in a `nodes` table"
            + ". If this is the title, a survey or lists of neighbours, set `header`, `format: "
            "survey` or `format: adjlist`; if the line was not split, set `delimiter`" * (not mark)
        )
    return cells, names


def _is_arc(table: Table, kind: str, line: int) -> bool:
    if kind.lower() not in _IS_ARC:
        raise InputError(
            f"{table.place(line)}: the edge's type is {kind!r}; write Directed or Undirected"
        )
    return _IS_ARC[kind.lower()]


def _refuse_totals(layout: Layout, ends: tuple[int, int], weighed: int | None) -> None:
    """Refuse a last row whose name is new, and which only counts or adds up the rows above."""
    *above, last = layout.sample
    name, other = map(last.cell, ends)
    known = {cell for row in above for cell in row.cells}
    unlike = is_note(name) or not any(map(is_number, [name, *layout.values(ends[1])[:-1]]))
    counts = unlike and other == str(len(above))
    adds = weighed is not None and other not in known and is_row_of_totals(last, above, [weighed])
    if len(above) > 2 and name not in known and (counts or (adds and not is_number(name))):
        raise InputError(
            f"{layout.table.place(last.line)} looks like a total; delete it, or set "
            "`format: edges` if it is an edge"
        )


def _codes(data: GraphData) -> dict[str, str] | None:
    """Where people are counted off, a number such as 99 or -1 that is far outside, with no row."""
    if not 5 < len(data.names) < _MOST_COUNTED_OFF:
        return None
    names, choosers = list(map(str, data.names)), set(np.asarray(data.sources).tolist())
    codes = [name for at, name in enumerate(names) if at not in choosers and _CODE.fullmatch(name)]
    last = max(float(name) if name.isdecimal() else np.inf for name in {*names} - {*codes})
    far = (
        code
        for code in codes
        if last <= 1.25 * len(names) and not 0 <= int(code) <= 1.25 * last + 2
    )
    return dict.fromkeys(far, "which may stand for no answer") or None


def _never_meet(data: GraphData) -> bool:
    is_source = np.zeros(len(data.names), bool)
    is_source[np.asarray(data.sources)] = True
    apart = not is_source[np.asarray(data.targets)].any()
    return apart and 1 < is_source.sum() < len(is_source) - 1


def _split_sides(data: GraphData, kinds: list[str]) -> None:
    """Make the second column's nodes different from the first's, whatever their names."""
    (firsts, data.sources), (seconds, targets) = (
        np.unique(np.asarray(ends), return_inverse=True) for ends in (data.sources, data.targets)
    )
    data.targets = targets + len(firsts)
    data.names = [str(data.names[node]) for node in (*firsts.tolist(), *seconds.tolist())]
    data.sides = np.repeat([0, 1], [len(firsts), len(seconds)])
    if len(set(kinds) - {""}) == 2:
        data.kinds = kinds[0], kinds[1]


def _number_as_stated(data: GraphData, names: list[str], nodes: range) -> None:
    """Put the nodes in numeric order, with those that have no edge."""
    limits.NODES.check(len(nodes))
    is_index = re.compile(r"0|[1-9][0-9]{0,17}").fullmatch
    for order in (nodes, range(1, len(nodes) + 1)):
        if all(is_index(name) and int(name) in order for name in names):
            moved = np.array([int(name) - order.start for name in names], np.int32)
            data.sources, data.targets = moved[np.asarray([data.sources, data.targets])]
            data.names, data.by_appearance = order, False
            return
    if len(names) != len(nodes):
        data.notices.append(
            f"Its first lines state {len(nodes):,} nodes, but it names {len(names):,}."
        )
