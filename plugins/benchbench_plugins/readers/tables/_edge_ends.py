"""Finds the two columns that hold an edge list's ends, and whether they are one kind of node."""

import re
from collections.abc import Sequence
from itertools import combinations
from reprlib import repr as brief

import numpy as np

from benchbench import GraphData, InputError, spelling
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import Layout
from benchbench_plugins.readers.tables._roster import listed_in
from benchbench_plugins.readers.tables._table import HEAD_ROWS, Table

_WRAPPING = re.compile(r"^\w*[=<(\[{]|^\W+|\W+$")
_INTERACTION = re.compile(r"(.+?)\s\(([^()]+)\)\s(.+)")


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
