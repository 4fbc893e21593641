"""Finds the two columns that hold an edge list's ends, and whether they are one kind of node."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from reprlib import repr as brief

from benchbench import InputError, spelling
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import Layout
from benchbench_plugins.readers.tables._table import HEAD_ROWS, Table

_WRAPPING = re.compile(r"^\w*[=<(\[{]|\W+$")
_INTERACTION = re.compile(r"(.+?) \(([^()]+)\) (.+)")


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
    values = [set(layout.values(at)) for at in range(min(layout.width, 10))]
    constant = len(values) > 2 and len(values[1]) == 1 and 4 < len(layout.sample) < HEAD_ROWS - 20
    if (
        len(values) > 2
        and (header or len(values[0]) > 1 or layout.is_numeric(1) > layout.is_numeric(0))
        and (constant or not values[0] & values[1])
    ):
        pairs = [pair for pair in combinations(range(len(values)), 2) if pair != (0, 1)]
        a, b = max(pairs, key=lambda pair: len(values[pair[0]] & values[pair[1]]))
        shared = values[a] & values[b]
        weights = (
            layout.is_numeric(b)
            and layout.is_numeric(1)
            and not constant
            and (a == 0 or len(layout.sample) < 3)
        )
        if 4 * len(shared) >= len(values[a] | values[b]) and not weights:
            raise InputError(
                f"the first two columns hardly share a name, but {layout.named([a, b])} do; "
                f"say which hold an edge's ends, as in {layout.as_option([a, b])}, or set "
                "`format: survey` if each row is one person's answers"
            )
    if header and layout.holds_dates(0):
        raise InputError("the first column holds dates; say which hold the names with `columns`")
    return 0, 1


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
    if "name" not in header or headings.edge_ends(header):
        return layout
    at, width = header.index("name"), len(header)
    if not all(_INTERACTION.fullmatch(row.cell(at)) for row in layout.sample):
        return layout
    rows = [(layout.after, [*header, "source", "target"])]
    for row in layout.table.rows(layout.after):
        layout.table.check_width(row, width)
        ends = found.group(1, 3) if (found := _INTERACTION.fullmatch(row.cell(at))) else ()
        rows.append((row.line, [*map(row.cell, range(width)), *ends]))
    table = Table(rows)
    table.unit = layout.table.unit
    table.notices.append(f"The ends are the two names in column {at + 1}.")
    return Layout(table, rows[0][1], layout.after)


def refuse_other_tables(layout: Layout, ends: tuple[int, int]) -> None:
    """Refuse columns that are only guessed to be ends, if their names say that they are not."""
    sources, targets = (layout.values(at) for at in ends)
    first, second, header = set(sources), set(targets), layout.header
    listed = (
        cell
        for cell in targets
        if len((first | second) & {*re.split(r" *[,;] *", cell)} - {cell}) > 1
    )
    if cell := next(listed, None):
        raise InputError(
            f"{brief(cell)} lists several nodes; give each edge a row, or set `format: survey` "
            "if each row is one person's answers, or `format: edges` if it is one name"
        )
    if header and (headings.edge_ends(header) or headings.numbered_ends(header)):
        return
    bare = [{spelling(_WRAPPING.sub("", name)) for name in side} for side in (first, second)]
    unclosed = [
        sum(name.count(a) != name.count(b) for name in first) for a, b in ("()", "[]", "{}")
    ]
    if (
        not first & second and len(bare[0] & bare[1]) > 1 and not all(map(is_number, second))
    ) or 2 * max(unclosed) > len(first):
        raise InputError(
            f"names such as {brief(sources[0])} and {brief(targets[0])} differ between the columns "
            "in punctuation or case; leave only the names, or set `format: edges` if they are right"
        )
    described = header and (headings.names_nodes(header[ends[0]]) or len(sources) > 3)
    unlinked = sources == targets or (described and not first & second)
    if unlinked and 2 < len(first) == len(sources):
        raise InputError(
            f"this looks like a node table, as no row leads to another: give it as `nodes`, beside "
            f"a file of edges. If each row is an edge, from {layout.named(ends[:1])} to "
            f"{layout.named(ends[1:])}, set `format: edges`"
        )


def is_two_mode(layout: Layout, ends: tuple[int, int]) -> bool:
    """Whether the columns number different kinds of thing, as `user_id` and `movie_id` may.

    Two separate countings meet by chance, and give rows such as 1,1. One set of nodes seldom does.
    """
    header = layout.header
    if not header or headings.edge_ends(header) or headings.numbered_ends(header):
        return False
    pairs = [(row.cell(ends[0]), row.cell(ends[1])) for row in layout.sample]
    if not all(re.fullmatch(r"\d+(\.0)?", end) for pair in pairs for end in pair):
        return False
    kinds = [headings.plain(header[at]) for at in ends]
    stems = [re.sub(r"(id|no|nr|number|s)$", "", kind) for kind in kinds]
    related = stems[0] in stems[1] or stems[1] in stems[0] or stems[0][:4] == stems[1][:4]
    if related or min(map(len, stems)) < 3 or any(map(headings.names_choices, kinds)):
        return False
    sources, targets = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = sum(times * targets[name] for name, times in sources.items()) / len(pairs)
    met, ids = sum(a == b for a, b in pairs), all(kind.endswith("id") for kind in kinds)
    returned = sum(a != b for a, b in {(b, a) for a, b in pairs}.intersection(pairs))
    if not by_chance or 2 * returned > len(pairs) > 20:
        return False
    if not met and (by_chance > 4 or not (ids or any(map(headings.names_nodes, kinds)))):
        return False
    if ids and met >= max(by_chance / 2, 2) and met <= 2 * by_chance + 2:
        return True
    shared = next(name for name in sources if name in targets)
    raise InputError(
        f"{shared} in {layout.named(ends[:1])} and {shared} in {layout.named(ends[1:])} may be "
        "one node or two of different kinds; set `two_mode: false` for one, or `two_mode: true`"
    )
