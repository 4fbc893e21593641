"""Reads a table with one row per edge."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, count

import numpy as np

from benchbench import GraphData, InputError, limits
from benchbench_plugins.readers import _headings as headings
from benchbench_plugins.readers._direction import set_direction
from benchbench_plugins.readers._files import check_count
from benchbench_plugins.readers._layout import Layout, refuse_spreadsheet_errors
from benchbench_plugins.readers._numbers import Numbers, is_number
from benchbench_plugins.readers._table import SPACES, Block, Table

_IS_ARC = {"directed": True, "undirected": False, "mutual": False, "true": True, "false": False}
_EARLIEST_TIMESTAMP = 5e8


@dataclass
class Stated:
    """What the comments at the top of a file say about its graph."""

    directed: bool | None = None
    weighted: bool | None = None
    edges: int | None = None
    nodes: range | None = None
    two_mode: bool = False


def stated_in(table: Table) -> Stated:
    """Read a `# n=3 m=2 directed=0 weighted=1` line, or the header of SNAP or KONECT."""
    text, stated = "\n".join(table.comments), Stated()
    if konect := re.match(r"% *(sym|asym|bip)\b.*(?:\n% *(\d{1,18}) +(\d{1,18}) +\d+)?", text):
        stated.directed, stated.two_mode = konect[1] == "asym", konect[1] == "bip"
        stated.weighted = bool(table.head) and len(table.head[0].cells) > 2
        if konect[2]:
            stated.edges = int(konect[2])
            stated.nodes = None if stated.two_mode else range(1, int(konect[3]) + 1)
    if snap := re.search(r"(?im)^[#%] *(un)?directed\b", text):
        stated.directed = not snap[1]
    if snap := re.search(r"Nodes: *\d+\s+Edges: *(\d{1,18})", text):
        stated.edges = int(snap[1])
    for key, value in re.findall(r"\b(directed|weighted)=(0|1|false|true)\b", text.lower()):
        setattr(stated, key, value in ("1", "true"))
    if size := re.search(r"(?m)^[#%] *n=(\d{1,18}) +m=(\d{1,18})\b", text):
        stated.nodes, stated.edges = range(int(size[1])), int(size[2])
    return stated


def read_edge_list(
    layout: Layout,
    columns: Sequence[str | int] | None,
    weight: bool | int | str | None,
    directed: bool | None,
    numbers: Numbers,
) -> GraphData:
    """The graph, with nodes in order of first appearance unless the file numbers them."""
    table, stated = layout.table, stated_in(layout.table)
    ends = _end_columns(layout, columns)
    kind = _direction_column(layout, ends)
    weighed = _weight_column(layout, ends, weight, stated)
    position: dict[str, int] = defaultdict(count().__next__)
    pairs, weights, arcs, lines, n_edges = [], [], [], [], 0
    for block in table.blocks(layout.after, max(layout.width, 2)):
        names = _names_in(block, ends, layout, stated.two_mode)
        pairs.append(np.fromiter(map(position.__getitem__, names), np.int32, len(names)))
        lines.append(block.lines if isinstance(block.lines, range) else np.array(block.lines))
        limits.EDGES.check(n_edges := n_edges + len(block.lines))
        limits.NODES.check(len(position))
        if weighed is not None:
            weights.append(numbers.parse(block.columns[weighed], block.lines))
        if kind is not None:
            arcs += _arcs_in(block, kind, table)
    if stated.edges is not None and n_edges < stated.edges:
        check_count(n_edges, stated.edges, "edges", lines[-1][-1])
    joined = np.concatenate(pairs)
    data = GraphData(list(position), joined[0::2], joined[1::2])
    data.weights = np.concatenate(weights) if weights else None
    data.place_of_edge = lambda edge: table.place(np.concatenate(lines)[edge])
    refuse_spreadsheet_errors(table, list(position))

    weighing = "no weights" if weighed is None else f"weights from {layout.named([weighed])}"
    data.notices = [
        f"Read as an edge list{'' if layout.header else ' with no header'}: "
        f"{layout.named(ends[:1])} to {layout.named(ends[1:])}, {weighing}.",
        *layout.notices(at for at in (*ends, weighed, kind) if at is not None),
    ]
    if numbers.decimal == ",":
        data.notices.append("Commas in weights are decimal marks.")
    if directed is None and stated.directed is None and kind is None:
        data.notices.append("The file states no direction; `directed: true` reads rows as arcs.")
    if stated.nodes is not None:
        _number_as_stated(data, list(position), stated.nodes)
    set_direction(data, arcs or bool(stated.directed), directed)
    return data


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
        heading = tuple(layout.header[at] for at in ends)
        for line, *pair in zip(block.lines, sources, targets, strict=True):
            if tuple(pair) == heading:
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


def _end_columns(layout: Layout, columns: Sequence[str | int] | None) -> tuple[int, int]:
    if columns is not None:
        chosen = [layout.column("columns", each) for each in columns]
        if len(chosen) != 2 or chosen[0] == chosen[1]:
            raise InputError("columns: an edge list has two ends; name two different columns")
        return chosen[0], chosen[1]
    header = layout.header or []
    if ends := headings.edge_ends(header) or headings.numbered_ends(header):
        return ends
    if layout.width < 2 and header:
        raise InputError("there is only one column; give two, or set `delimiter`")
    if any(headings.plain(heading) == "weight" for heading in header[:2]):
        raise InputError("the first two columns are not both nodes; name the ends with `columns`")
    if len(header) > 2 and not header[0]:  # The row numbers that R and pandas write.
        return 1, 2
    if header or layout.width > 3 or not layout.is_numeric(2):
        values = [set(layout.values(at)) for at in range(min(layout.width, 10))]
        for a, b in combinations(range(len(values)), 2):
            shared = values[a] & values[b]
            if 3 * len(shared) > len(values[a] | values[b]) and not values[0] & values[1]:
                raise InputError(
                    f"the first two columns share no name, but {layout.named([a, b])} do; "
                    f"say which hold an edge's ends, as in `columns: [{a + 1}, {b + 1}]`"
                )
    return 0, 1


def _direction_column(layout: Layout, ends: tuple[int, int]) -> int | None:
    for column, heading in enumerate(map(headings.plain, layout.header or [])):
        kinds = {cell.lower() for cell in layout.values(column)}
        telling = {"directed", "undirected"} if heading == "type" else {"true", "false"}
        if heading in ("type", "directed") and column not in ends and kinds & telling:
            return column
    return None


def _weight_column(
    layout: Layout, ends: tuple[int, int], weight: bool | int | str | None, stated: Stated
) -> int | None:
    if weight is False or (weight is None and stated.weighted is False):
        return None
    if weight is not None and weight is not True:
        if (column := layout.column("weight", weight)) in ends:
            raise InputError(f"weight: {weight!r} holds the names of nodes; name another column")
        return column
    others = [at for at in range(layout.width) if at not in ends and layout.values(at)]
    numeric = [at for at in others if layout.is_numeric(at)]
    if layout.header:
        header = layout.header
        headed = [at for at in headings.weight_columns(header) if at in others]
        if len(headed) == 1 and (headed[0] in numeric or "weight" in header[headed[0]].lower()):
            return headed[0]
        unclear = [at for at in numeric if not headings.is_bookkeeping(header[at])]
        if len(unclear) == 1 and (weight or stated.weighted):
            return unclear[0]
        unclear = [at for at in unclear if len(set(layout.values(at))) > 1]
    else:
        unclear = [at for at in others if any(map(is_number, layout.values(at)))]
        if layout.table.delimiter == SPACES:
            unclear = others  # Text here may be the rest of a name with a space in it.
        if stated.weighted or (unclear == [2] and (weight or not _are_times(layout.values(2)))):
            if layout.width < 3:
                raise InputError("it says it is weighted, but has no weights; set `weight: false`")
            return 2
    if unclear:
        example = (layout.header and layout.header[unclear[0]]) or unclear[0] + 1
        raise InputError(
            f"it is unclear whether the weight is in {layout.named(unclear)}; set `weight` to a "
            f"column, as in `weight: {example}`, or to false. If this is no edge list, set "
            "`format` to survey or matrix"
        )
    return None


def _are_times(cells: list[str]) -> bool:
    return all(cell.isdecimal() and float(cell) > _EARLIEST_TIMESTAMP for cell in cells)


def _number_as_stated(data: GraphData, names: list[str], nodes: range) -> None:
    """Put the nodes in numeric order, with those that have no edge."""
    limits.NODES.check(len(nodes))
    numbered = re.compile(r"0|[1-9][0-9]{0,17}").fullmatch
    for order in (nodes, range(1, len(nodes) + 1)):
        if all(numbered(name) and int(name) in order for name in names):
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
