"""Works out what an edge list's comments state and what its columns hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from benchbench import InputError
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import Layout
from benchbench_plugins.readers.tables._table import HEAD_ROWS, SPACES, Table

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


def end_columns(layout: Layout, columns: Sequence[str | int] | None) -> tuple[int, int]:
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
    values = [set(layout.values(at)) for at in range(min(layout.width, 10))]
    if len(values) > 2 and (header or len(values[0]) > 1) and not values[0] & values[1]:
        pairs = combinations(range(len(values)), 2)
        a, b = max(pairs, key=lambda pair: len(values[pair[0]] & values[pair[1]]))
        shared = values[a] & values[b]
        weights = layout.is_numeric(b) and (a == 0 or len(layout.sample) < 3)
        if 4 * len(shared) >= len(values[a] | values[b]) and not weights:
            raise InputError(
                f"the first two columns share no name, but {layout.named([a, b])} do; "
                f"say which hold an edge's ends, as in `columns: [{a + 1}, {b + 1}]`, or set "
                "`format: survey` if each row is one person's answers"
            )
    if header and layout.holds_dates(0):
        raise InputError("the first column holds dates; say which hold the names with `columns`")
    return 0, 1


def direction_column(layout: Layout, ends: tuple[int, int]) -> int | None:
    for column, heading in enumerate(map(headings.plain, layout.header or [])):
        kinds = {cell.lower() for cell in layout.values(column)}
        telling = {"directed", "undirected"} if heading == "type" else {"true", "false"}
        if heading in ("type", "directed") and column not in ends and kinds & telling:
            return column
    return None


def weight_column(
    layout: Layout, ends: tuple[int, int], weight: bool | int | str | None, stated: Stated
) -> int | None:
    if weight is False or (weight is None and stated.weighted is False):
        return None
    if weight is not None and weight is not True:
        if (column := layout.column("weight", weight)) in ends:
            raise InputError(f"weight: {weight!r} holds the names of nodes; name another column")
        return column
    # A column that is blank so far may be filled further down a long table.
    longer = len(layout.table.head) == HEAD_ROWS
    others = [at for at in range(layout.width) if at not in ends and (longer or layout.values(at))]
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
        unclear = [
            at for at in others if any(is_number(cell.strip("%$€£ ")) for cell in layout.values(at))
        ]
        if layout.table.delimiter == SPACES:
            unclear = others  # Text here may be the rest of a name with a space in it.
        if stated.weighted or (unclear == [2] and (weight or not _are_times(layout.values(2)))):
            if layout.width < 3:
                raise InputError("it says it is weighted, but has no weights; set `weight: false`")
            return 2
    if unclear:
        example = (layout.header and layout.header[unclear[0]]) or unclear[0] + 1
        raise InputError(
            f"it is unclear whether the weight is in {layout.named(unclear)}. If each row is an "
            f"edge from {layout.named(ends[:1])} to {layout.named(ends[1:])}, set `weight` to a "
            f"column, as in `weight: {example}`, or to false; if not, set `format` to survey or "
            "matrix"
        )
    return None


def _are_times(cells: list[str]) -> bool:
    return all(cell.isdecimal() and float(cell) > _EARLIEST_TIMESTAMP for cell in cells)
