"""Works out what an edge list's comments state and what its columns hold."""

import re
from collections import defaultdict
from dataclasses import dataclass

from benchbench import InputError
from benchbench_plugins.readers._cells import SPACES
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import Layout, is_word
from benchbench_plugins.readers.tables._table import HEAD_ROWS, Table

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


def direction_column(layout: Layout, ends: tuple[int, int]) -> int | None:
    """The column that says of each edge whether it is an arc."""
    header = dict(enumerate(map(headings.plain, layout.header or [])))
    for column in (at for at in range(layout.width) if at not in ends):
        kinds = {cell.lower() for cell in layout.values(column)}
        telling = (
            {"true", "false", "yes", "no", "0", "1"} if header.get(column) == "directed" else set()
        )
        if kinds & (telling | {"directed", "undirected", "->"}):
            return column
    return None


def refuse_pooled_questions(layout: Layout, ends: tuple[int, int], kind: int | None) -> None:
    """Refuse a column that sorts the ties into two kinds, which may be opposites."""
    header = dict(enumerate(map(headings.plain, layout.header or [])))
    for column in (at for at in range(layout.width) if at not in (*ends, kind)):
        cells = [row.cell(column).lower() for row in layout.sample]
        kinds = set(cells) - {""}
        asks = header.get(column) == "question" and len(kinds) > 1
        if asks or (len(kinds) == 2 and _are_of_ties(layout, ends, cells)):
            one, other, *_ = sorted(kinds)
            raise InputError(
                f"{layout.named([column])} holds both {one!r} and {other!r}. Answers to "
                "different questions are never pooled; keep the rows of one, write 1 and -1 as "
                "weights, or set `format: edges` to count all alike"
            )


def _are_of_ties(layout: Layout, ends: tuple[int, int], cells: list[str]) -> bool:
    """Whether two words read or behave as the answers to two questions do."""
    short, long = sorted(set(cells) - {""}, key=len)
    if not (is_word(short) and is_word(long)):
        return False
    if {short, long} in ({"+", "-"}, {"positive", "negative"}):
        return True
    given = [defaultdict[str, set[str]](set) for _ in ends]
    for row, cell in zip(layout.sample, cells, strict=True):
        for side, at in zip(given, ends, strict=True):
            side[row.cell(at)].add(cell)
    with_both = [sum({short, long} <= each for each in side.values()) for side in given]
    # What describes a node, as male and female do, is the same in all of its rows.
    if any(not n and len(side) < len(cells) for n, side in zip(with_both, given, strict=True)):
        return False
    negated = short in long  # As in like and dislike, or mag and mag nicht.
    return negated or with_both[0] >= max(3, 0.75 * len(given[0]))


def weight_column(
    layout: Layout,
    ends: tuple[int, int],
    kind: int | None,
    weight: bool | int | str | None,
    stated: Stated,
) -> int | None:
    """The column of weights. `kind` is the one that gives directions."""
    if weight is False or (weight is None and stated.weighted is False):
        return None
    if weight is not None and weight is not True:
        if (column := layout.column("weight", weight)) in ends:
            raise InputError(f"weight: {weight!r} holds the names of nodes; name another column")
        return column
    # A column that is blank so far may be filled further down a long table.
    longer = len(layout.table.head) == HEAD_ROWS
    link = 1 if ends == (0, 2) and not layout.is_numeric(1) else None
    used = (*ends, kind, link)
    others = [at for at in range(layout.width) if at not in used and (longer or layout.values(at))]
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
        third = 2 + (link is not None)
        alone = unclear == [third] and (weight or not _are_times(layout.values(third)))
        if stated.weighted or alone:
            if layout.width < 3:
                raise InputError("it says it is weighted, but has no weights; set `weight: false`")
            return third
    if unclear:
        example = (layout.header and layout.header[unclear[0]]) or unclear[0] + 1
        raise InputError(
            f"it is unclear whether the weight is in {layout.named(unclear)}. If each row is an "
            f"edge from {layout.named(ends[:1])} to {layout.named(ends[1:])}, set `weight` to a "
            f"column, as in `weight: {example}`, or to false; if not, set `format` to survey or "
            "matrix. A node table goes in `nodes`"
        )
    return None


def _are_times(cells: list[str]) -> bool:
    return all(cell.isdecimal() and float(cell) > _EARLIEST_TIMESTAMP for cell in cells)
