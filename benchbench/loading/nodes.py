"""Joins node tables to a graph by name, and settles who is in it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from os import PathLike
from pathlib import Path

import numpy as np

from benchbench import limits
from benchbench.errors import InputError, at
from benchbench.graphs.data import GraphData, NodeTable
from benchbench.loading.fetching import call, declared, reader_for
from benchbench.loading.names import listed, rearrange, spelling, text_of
from benchbench.phrases import counted, first_few
from benchbench.plugin.registry import Registry

_MOST_UNMATCHED_LISTED = 30


@dataclass
class NodeFiles:
    """Reads the files that `nodes` and `truth` name, and notes whether one took `encoding`."""

    registry: Registry
    folder: Path
    encoding: str | None
    took_encoding: bool = False

    def locate(self, given: str | PathLike[str]) -> tuple[Path, str | None]:
        """The file and the sheet that a value such as `class.xlsx#pupils` stands for."""
        path = self.folder / Path(given).expanduser()
        name, mark, sheet = path.name.rpartition("#")
        return (
            (path.with_name(name), sheet) if name and mark and not path.exists() else (path, None)
        )

    def read(self, path: Path, sheet: str | None, data: GraphData) -> NodeTable:
        """The file's table, with names as the graph has them."""
        reader = reader_for(path, "nodes", self.registry)
        names = [*data.names, *_without_kinds(data)]
        offered = {"names": names, "encoding": self.encoding, "sheet": sheet}
        options = declared(reader, {key: value for key, value in offered.items() if value})
        self.took_encoding |= "encoding" in options
        table = call(reader, path, **options)
        if not isinstance(table, NodeTable):
            raise InputError(f"the reader {reader.name} must return a NodeTable")
        data.notices += [f"{path.name}: {notice}" for notice in table.notices]
        if table.names is None:
            return by_position(table.attributes, _order_of_lines(data))
        return as_in_graph(table, data)


def add_node_table(data: GraphData, given: str | PathLike[str], files: NodeFiles) -> None:
    """Add the table's nodes and attributes, and put the nodes in the table's order."""
    path, sheet = files.locate(given)
    with at(f"nodes: {path}"):
        table = files.read(path, sheet, data)
        names = list(table.names or ())
        limits.NODES.check(len(names))
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"more than one row is for {listed(twice)}; keep one row per node")
        unlisted, new = unshared(data, names)
    rearrange(data, names + unlisted)
    data.by_appearance = False
    if data.unmatched:
        data.unmatched = {name: why for name, why in data.unmatched.items() if name in unlisted}
        unlisted = [name for name in unlisted if name not in data.unmatched]
    gaps = [None] * (len(data.names) - len(names))
    added = {key: [*values, *gaps] for key, values in table.attributes.items()}
    data.attributes = {**data.attributes, **added}
    if new:
        data.notices.append(f"The node table adds {counted(len(new), 'node')} with no edge.")
    if unlisted:
        data.notices.append(f"The node table lacks {counted(len(unlisted), 'node')} of the graph.")
        data.named_notices.append(f"Kept, though not in the node table: {listed(unlisted)}.")


def settle_unmatched(data: GraphData, choice: str | None) -> None:
    """Keep or drop the nodes of a survey that may be nobody, as the option `unmatched` asks."""
    if not data.unmatched:
        return
    each = [f"{name[:60]!r} ({why})" for name, why in data.unmatched.items()]
    shown = first_few(each, _MOST_UNMATCHED_LISTED)
    if choice is None:
        raise InputError(
            f"these match nobody for certain: {shown}. Correct any slip, and give anyone absent a "
            "row. For the rest, `unmatched: drop` leaves them out, and `unmatched: keep` makes "
            "them nodes"
        )
    if choice == "drop":
        rearrange(data, [name for name in map(str, data.names) if name not in data.unmatched])
    done = "Dropped" if choice == "drop" else "Kept"
    data.notices.append(f"{done} {counted(len(each), 'unmatched name')}, as asked.")
    data.named_notices.append(f"{done}: {shown}.")


def by_position(attributes: Mapping[str, Sequence[object]], names: Sequence[object]) -> NodeTable:
    """The table of these values, which are in the order of the names."""
    for values in attributes.values():
        if len(values) != len(names):
            raise InputError(
                f"{counted(len(values), 'value')} for {counted(len(names), 'node')}; "
                "give one per node, or match them by name"
            )
    return NodeTable(list(map(str, names)), attributes)


def as_in_graph(table: NodeTable, data: GraphData) -> NodeTable:
    """The table, with each name spelt as the graph's one node that it can stand for."""
    names, nodes = list(table.names or ()), set(map(str, data.names))
    if nodes.issuperset(names) or nodes.issuperset(names := list(map(text_of, names))):
        return replace(table, names=names)
    candidates = defaultdict(list)
    for node in nodes.difference(names):
        candidates[spelling(node)].append(node)
    if bare := _without_kinds(data):
        headed = [kind for kind in data.kinds if spelling(kind) == spelling(table.heading)]
        if headed:
            names = [name if name in nodes else f"{headed[0]} {name}" for name in names]
        for node, name in zip(map(str, data.names), bare, strict=True):
            candidates[spelling(name)].append(node)
    respelt = {}
    for name in (each for each in dict.fromkeys(names) if each not in nodes):
        found = candidates.get(spelling(name), [])
        if len(found) == 1:
            respelt[name] = found[0]
        elif found and bare:
            raise InputError(
                f"{name!r} may be {found[0]!r} or {found[1]!r}; write the names in full, or head "
                f"them {data.kinds[0]!r} or {data.kinds[1]!r}"
            )
    if respelt and not bare:
        data.notices.append(
            f"Matched {counted(len(respelt), 'name')} regardless of case, spacing and punctuation."
        )
    return replace(table, names=[respelt.get(name, name) for name in names])


def _without_kinds(data: GraphData) -> list[str]:
    """The names as their source had them, if each was given its kind; else none."""
    starts = tuple(f"{kind} " for kind in data.kinds)
    if data.sides is None or not all(str(name).startswith(starts) for name in data.names):
        return []
    named = zip(map(str, data.names), np.asarray(data.sides).tolist(), strict=True)
    return [name.removeprefix(starts[side]) for name, side in named]


def _order_of_lines(data: GraphData) -> list[str]:
    """The nodes that the lines of a file with no names are for."""
    names = list(map(str, data.names))
    if not data.by_appearance:
        return names
    for start in (0, 1):
        if set(counting := list(map(str, range(start, start + len(names))))) == set(names):
            return counting
    if all(map(str.isdecimal, names)):
        ordered = sorted(names, key=lambda name: (len(name), name))
    else:
        ordered = sorted(names)
    if names != ordered:
        raise InputError(
            "it names no nodes, and an edge list gives them no order; put each node's name beside "
            "its group, or give the order with a `nodes` table"
        )
    return names


def unshared(data: GraphData, names: list[str]) -> tuple[list[str], list[str]]:
    """The names that only the graph has, and those of these different ones that it lacks."""
    nodes = list(map(str, data.names))
    only_graph = list(filterfalse(set(names).__contains__, nodes))
    all_known = len(names) + len(only_graph) == len(nodes)
    only_table = [] if all_known else list(filterfalse(set(nodes).__contains__, names))
    if len(only_graph) == len(nodes):
        raise InputError(
            f"no name matches a node: it has {listed(names[:3]) or 'none'} where the graph has "
            f"{listed(nodes[:3])}; spell the names as the graph does"
        )
    count = len(nodes)
    if {*only_graph, *only_table} == {"0", str(count)} and len(names) == count:
        raise InputError(
            "one of it and the graph numbers the nodes from 0 and the other from 1; "
            "number them alike"
        )
    return only_graph, only_table
