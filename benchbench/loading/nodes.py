"""Joins node tables and ground truth to a graph, by node name."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from benchbench import limits
from benchbench.errors import InputError, at, did_you_mean
from benchbench.graphs.data import GraphData, NodeTable
from benchbench.graphs.graph import Ints
from benchbench.loading.fetching import call, declared, reader_for
from benchbench.loading.names import listed, rearrange, text_of
from benchbench.phrases import counted
from benchbench.plugin.registry import Registry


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
        """The file's table, with tidy names."""
        reader = reader_for(path, "nodes", self.registry)
        offered = {"names": data.names, "encoding": self.encoding, "sheet": sheet}
        options = declared(reader, {key: value for key, value in offered.items() if value})
        self.took_encoding |= "encoding" in options
        table = call(reader, path, **options)
        if not isinstance(table, NodeTable):
            raise InputError(f"the reader {reader.name} must return a NodeTable")
        data.notices += [f"{path.name}: {notice}" for notice in table.notices]
        if table.names is None:
            return _by_position(table.attributes, data)
        return replace(table, names=list(map(text_of, table.names)))


def add_node_table(data: GraphData, given: str | PathLike[str], files: NodeFiles) -> None:
    """Add the table's nodes and attributes, and put the nodes in the table's order."""
    path, sheet = files.locate(given)
    with at(f"nodes: {path}"):
        table = files.read(path, sheet, data)
        names = list(table.names or ())
        limits.NODES.check(len(names))
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"more than one row is for {listed(twice)}; keep one row per node")
        unlisted, new = _unmatched(data, names)
    rearrange(data, names + unlisted)
    gaps = [None] * len(unlisted)
    added = {key: [*values, *gaps] for key, values in table.attributes.items()}
    data.attributes = {**data.attributes, **added}
    if new:
        data.notices.append(f"The node table adds {counted(len(new), 'node')} with no edge.")
    if unlisted:
        data.notices.append(f"The node table lacks {counted(len(unlisted), 'node')} of the graph.")
        data.named_notices.append(f"Kept, though not in the node table: {listed(unlisted)}.")


def true_groups(data: GraphData, truth: Any, files: NodeFiles) -> list[str] | None:
    """Each node's true group, or "" where it has none, as the option `truth` asks."""
    if truth is False or (truth is None and data.truth is None):
        return None
    if truth is None or truth is True:
        if data.truth is None:
            raise InputError(f"truth: true names nothing; {_choices('', data)}")
        truth = data.truth.absolute() if isinstance(data.truth, Path) else data.truth
        if isinstance(truth, Path):
            data.notices.append(f"Ground truth is from {truth.name}; `truth: false` leaves it out.")
    with at("truth"):
        if isinstance(truth, str) and (key := _attribute(truth, data)):
            return _joined(data, _by_position({key: data.attributes[key]}, data))
        if isinstance(truth, str | PathLike):
            path, sheet = files.locate(truth)
            if isinstance(truth, str) and not path.suffix and not path.exists():
                raise InputError(f"{truth!r} is no node attribute or file; {_choices(truth, data)}")
            with at(path):
                return _joined(data, files.read(path, sheet, data))
        if hasattr(truth, "items"):  # A mapping, or a pandas Series.
            pairs = list(truth.items())
            groups = {"truth": [group for _, group in pairs]}
            return _joined(data, NodeTable([text_of(node) for node, _ in pairs], groups))
        return _joined(data, _by_position({"truth": list(truth)}, data))


def numbered(groups: Sequence[str]) -> tuple[Ints, list[str]]:
    """Groups as positions in their sorted names, numbers first, with -1 for none."""
    names = sorted(
        set(groups) - {""},
        key=lambda name: (not name.isdecimal(), name.isdecimal() and len(name), name),
    )
    position = {name: number for number, name in enumerate(names)}
    return np.array([position.get(group, -1) for group in groups], np.int64), names


def _attribute(wanted: str, data: GraphData) -> str | None:
    alike = [key for key in data.attributes if key.casefold() == text_of(wanted).casefold()]
    return wanted if wanted in data.attributes else next(iter(alike), None)


def _choices(wanted: str, data: GraphData) -> str:
    if data.attributes:
        return did_you_mean(wanted, data.attributes)
    return "the graph has no attributes, so name a file, or add a node table with `nodes`"


def _by_position(attributes: Mapping[str, Sequence[object]], data: GraphData) -> NodeTable:
    for values in attributes.values():
        if len(values) != len(data.names):
            raise InputError(
                f"{counted(len(values), 'value')} for {counted(len(data.names), 'node')}; "
                "give one per node, or match them by name"
            )
    return NodeTable(list(map(str, data.names)), attributes)


def _joined(data: GraphData, table: NodeTable) -> list[str]:
    if not table.attributes:
        raise InputError("it has names but no groups; give two columns, node and group")
    if len(table.attributes) > 1:
        if table.truth is None:
            raise InputError(
                f"the groups may be in any of {listed(list(table.attributes))}; give only two "
                "columns, or give the file as `nodes` and the column as `truth`"
            )
        data.notices.append(f"Ground truth is the column {table.truth!r}.")
    values = table.attributes[table.truth or next(iter(table.attributes))]
    group_of: dict[str, str] = {}
    for name, value in zip(table.names or (), values, strict=True):
        # networkx's generators give each node the set of its group's members.
        group = text_of(min(map(str, value), default="") if isinstance(value, Set) else value)
        if group_of.setdefault(name, group) != group:
            raise InputError(
                f"{name!r} is in both {group_of[name]!r} and {group!r}; give each node one group"
            )
    _, strangers = _unmatched(data, list(group_of))
    if strangers:
        data.notices.append(
            f"Ignored the truth of {counted(len(strangers), 'name')} not in the graph."
        )
        data.named_notices.append(f"In the truth, but not in the graph: {listed(strangers)}.")
    groups = [group_of.get(str(name), "") for name in data.names]
    if not any(groups):
        raise InputError("no node has a group; fill them in, or set `truth: false`")
    for marker in sorted({"NA", "N/A", "n/a", "NaN", "nan", "null", "?", "-"}.intersection(groups)):
        data.notices.append(f"{marker!r} counts as a true group; leave unknown groups blank.")
    return groups


def _unmatched(data: GraphData, names: list[str]) -> tuple[list[str], list[str]]:
    """The names that only the graph has, and those that only the table has."""
    nodes = list(map(str, data.names))
    in_graph, in_table = set(nodes), set(names)
    only_graph = [name for name in nodes if name not in in_table]
    only_table = [name for name in names if name not in in_graph]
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
