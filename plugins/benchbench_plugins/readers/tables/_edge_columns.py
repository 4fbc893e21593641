"""Works out what an edge list's comments state and which columns hold its ends and weights."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from reprlib import repr as brief

import numpy as np

from benchbench import GraphData, InputError, spelling
from benchbench_plugins.readers._cells import SPACES
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import Layout, is_word
from benchbench_plugins.readers.tables._roster import listed_in
from benchbench_plugins.readers.tables._table import HEAD_ROWS, Table

_WRAPPING = re.compile(r"^\w*[=<(\[{]|^\W+|\W+$")
_INTERACTION = re.compile(r"(.+?)\s\(([^()]+)\)\s(.+)")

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


def end_columns(layout: Layout, columns: Sequence[str | int] | None) -> tuple[int, int]:
    """The columns of each edge's first and second end."""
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
    if has_link_column(layout):
        return 0, 2
    if better := _better_ends(layout):
        raise InputError(
            f"the first two columns hardly share a name, but {layout.named(better)} do; "
            f"say which hold an edge's ends, as in {layout.as_option(better)}, or set "
            "`format: survey` if each row is one person's answers"
        )
    if header and layout.holds_dates(0):
        raise InputError("the first column holds dates; say which hold the names with `columns`")
    return 0, 1


def _better_ends(layout: Layout) -> tuple[int, int] | None:
    """Two columns that share many names, if the first two share none or one is constant."""
    values = [set(layout.values(at)) for at in range(min(layout.width, 10))]
    if len(values) < 3:
        return None
    constant = len(values[1]) == 1 and 4 < len(layout.sample) < HEAD_ROWS - 20
    star = len(values[0]) == 1 and layout.is_numeric(0) >= layout.is_numeric(1)
    if (star and not layout.header) or (values[0] & values[1] and not constant):
        return None
    pairs = [pair for pair in combinations(range(len(values)), 2) if pair != (0, 1)]
    a, b = max(pairs, key=lambda pair: len(values[pair[0]] & values[pair[1]]))
    by_chance = layout.is_numeric(1) and not constant and (a == 0 or len(layout.sample) < 3)
    if by_chance and layout.is_numeric(b):  # Weights can equal the numbers of nodes.
        return None
    return (a, b) if 4 * len(values[a] & values[b]) >= len(values[a] | values[b]) else None


def has_link_column(layout: Layout) -> bool:
    """Whether one word stands between the names on every line, as in `1 pp 2`."""
    middle = set(layout.values(1))
    return (
        layout.width > 2
        and len(layout.sample) > len(middle) == 1
        and not is_number(min(middle))
        and middle.isdisjoint(layout.values(0))
        and layout.is_numeric(0) == layout.is_numeric(2)
        and len(set(layout.values(2))) > 1
    )


def with_interactions_split(layout: Layout) -> Layout:
    """Cytoscape's edge table, with two more columns for the ends in `Ann (pp) Bo`."""
    header = layout.header or []
    keys = list(map(headings.plain, header))
    if "name" not in keys or headings.edge_ends(header):
        return layout
    at, width = keys.index("name"), len(header)
    fitting = sum(bool(_INTERACTION.fullmatch(each)) for each in layout.values(at))
    if 2 * fitting <= len(layout.sample):
        return layout
    rows = [(layout.after, [*header, "source", "target"])]
    for row in layout.table.rows(layout.after):
        layout.table.check_width(row, width)
        ends = found.group(1, 3) if (found := _INTERACTION.fullmatch(row.cell(at))) else ()
        rows.append((row.line, [*map(row.cell, range(width)), *ends]))
    table = Table(rows)
    table.unit = layout.table.unit
    return Layout(table, rows[0][1], layout.after, split=at)


def refuse_other_tables(layout: Layout, ends: tuple[int, int]) -> None:
    """Refuse columns that are only guessed to be ends, if their names say that they are not."""
    sources, targets = (layout.values(at) for at in ends)
    first, second, header = set(sources), set(targets), layout.header
    names = first | second
    listed = (cell for cell in targets if len(names.intersection(listed_in(cell))) > 1)
    if cell := next(listed, None):
        raise InputError(
            f"{brief(cell)} lists several nodes; give each edge a row, or set `format: survey` "
            "if each row is one person's answers, or `format: edges` if it is one name"
        )
    if cell := next((name for name in (*sources, *targets) if _has_leftover(name, names)), None):
        raise InputError(
            f"the name {brief(cell)} has punctuation left in it; write one edge to a line and all "
            "lines alike, or set `format: edges` if it is right"
        )
    if not targets or headings.edge_ends(header or []) or headings.numbered_ends(header or []):
        return
    if _are_wrapped(first, second):
        raise InputError(
            f"names such as {brief(sources[0])} and {brief(targets[0])} differ between the columns "
            "in punctuation or case; leave only the names, or set `format: edges` if they are right"
        )
    # Further down a long table, numbers may yet meet.
    apart = not first & second and (
        len(layout.table.head) < HEAD_ROWS or not layout.is_numeric(ends[1])
    )
    described = header and (headings.names_nodes(header[ends[0]]) or len(sources) > 3)
    grouped = header and headings.names_groups(header[ends[1]])
    unlinked = sources == targets or grouped or (described and apart)
    if unlinked and 2 < len(first) == len(sources):
        raise InputError(
            f"this looks like a node table, with a row for each node: give it as `nodes`, beside "
            f"a file of edges. If each row is an edge, from {layout.named(ends[:1])} to "
            f"{layout.named(ends[1:])}, set `format: edges`"
        )


def _has_leftover(name: str, names: set[str]) -> bool:
    return (name[-1] in ",;" and name[:-1] in names) or " -> " in name or " -- " in name


def _are_wrapped(first: set[str], second: set[str]) -> bool:
    """Whether brackets are left open, or the columns share names only without their marks."""
    unclosed = (
        sum(name.count(a) != name.count(b) for name in first) for a, b in ("()", "[]", "{}")
    )
    if 2 * max(unclosed) > len(first):
        return True
    if first & second or all(map(is_number, second)):
        return False
    bare = [{spelling(_WRAPPING.sub("", name)) for name in side} for side in (first, second)]
    return len(bare[0] & bare[1]) > 1


def is_two_mode(layout: Layout, ends: tuple[int, int], data: GraphData) -> bool:
    """Whether the columns number different kinds of thing, as `user_id` and `movie_id` may.

    Two separate countings meet by chance: they give rows such as 1,1, and pairs that are listed
    both ways, about as often as the numbers' frequencies say. One set of nodes seldom does.
    """
    kinds = [headings.plain(layout.header[at]) for at in ends] if layout.header else []
    if not (kinds and _may_be_kinds(kinds) and all(str(name).isdecimal() for name in data.names)):
        return False
    sources, targets = np.asarray(data.sources, np.int64), np.asarray(data.targets, np.int64)
    size = len(data.names)
    both = np.bincount(sources, minlength=size) * np.bincount(targets, minlength=size)
    by_chance, met = both.sum() / len(sources), int((sources == targets).sum())
    ids = all(kind.endswith("id") for kind in kinds)
    from_one = any(str(data.names[node]) in ("0", "1") for node in np.flatnonzero(both).tolist())
    named = ids or any(map(headings.names_nodes, kinds))
    too_few = met < by_chance / 4 and by_chance > 4
    if not by_chance or too_few or not (ids or from_one) or not (met or named):
        return False
    returned = np.isin(sources * size + targets, targets * size + sources).sum() - met
    if returned > 3 * by_chance**2 + 10:
        return False
    if ids and max(by_chance / 2, 2) <= met <= 2 * by_chance + 2:
        return True
    shared = data.names[int(both.argmax())]
    raise InputError(
        f"{shared} in {layout.named(ends[:1])} and {shared} in {layout.named(ends[1:])} may be "
        "one node or two of different kinds; set `two_mode: false` for one, or `two_mode: true`"
    )


def _may_be_kinds(kinds: list[str]) -> bool:
    """Whether two headings are not plainly two roles of one thing, as caller and callee are."""
    if headings.edge_ends(kinds) or any(map(headings.names_choices, kinds)):
        return False
    one, other = (re.sub(r"(id|no|nr|number|s)$", "", kind) for kind in kinds)
    related = one in other or other in one or one[:4] == other[:4]
    return not related and min(len(one), len(other)) > 2
