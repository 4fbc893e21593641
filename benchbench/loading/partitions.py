"""Joins the user's own partitions to a graph. Unlike the truth, each must cover every node once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from benchbench.errors import InputError, at
from benchbench.graphs.data import GraphData, NodeTable
from benchbench.graphs.graph import Ints
from benchbench.loading.names import listed, text_of
from benchbench.loading.nodes import NodeFiles, unshared
from benchbench.loading.truth import group_texts, groups_table, marked_groups, numbered
from benchbench.phrases import counted


def joined_partitions(
    data: GraphData, given: Any, files: NodeFiles, kept: Sequence[str]
) -> dict[str, tuple[Ints, list[str]]]:
    """Each partition's labels for the nodes in `kept`, and the names of its groups."""
    partitions = {}
    for name, entry in _named(given).items():
        with at(f"partitions: {name}"):
            table = groups_table(data, entry, files)
            columns = _label_columns(table)
            for heading, values in columns.items():
                label = name if len(columns) == 1 else f"{name}.{heading}"
                with at(heading if len(columns) > 1 else ""):
                    partitions[label] = numbered(_labels(data, table, values, kept))
                if "-1" in partitions[label][1]:
                    data.named_notices.append(
                        f"In {label!r}, -1 counts as one group, though it often marks noise."
                    )
    return partitions


def _named(given: Any) -> dict[str, Any]:
    """The entries by name. A file goes by its stem, with its folder if two share one."""
    if isinstance(given, Mapping):
        return {str(name): entry for name, entry in given.items()}
    entries = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(entry, str | PathLike) for entry in entries):
        several = all(getattr(entry, "ndim", 0) == 1 for entry in entries)
        entries = entries if several else [given]
    return named_entries(entries)


def named_entries(entries: Sequence[Any]) -> dict[str, Any]:
    """Each entry under the shortest name that is its alone."""
    spellings = [_spellings(entry) for entry in entries]
    taken = Counter(name for each in spellings for name in set(each))
    return {
        next((name for name in each if taken[name] == 1), f"{each[0]} {number}"): entry
        for number, (each, entry) in enumerate(zip(spellings, entries, strict=True), 1)
    }


def _spellings(entry: Any) -> list[str]:
    """What an entry may be called, from the shortest name on."""
    if not isinstance(entry, str | PathLike):
        return [text_of(getattr(entry, "name", None)) or "labels"]
    path = Path(entry)
    # An attribute such as leiden_0.5 has no suffix.
    stem = Path(path.name.removesuffix(".gz")).stem if path.suffix[1:2].isalpha() else path.name
    return [stem, Path(path.parent.name, stem).as_posix(), str(entry)]


def _label_columns(table: NodeTable) -> dict[str, Sequence[object]]:
    """The one column of labels, or else each whose values repeat as labels do."""
    columns = dict(table.attributes)
    if table.truth is not None or len(columns) == 1:
        return {"": columns[table.truth or next(iter(columns))]}
    marked = marked_groups(table) if columns else None
    if marked and all(len(groups) == 1 for groups in marked):
        return {"": marked}
    counts = {key: len(set(map(text_of, values))) for key, values in columns.items()}
    labels = {key: values for key, values in columns.items() if 1 < counts[key] <= len(values) / 2}
    if not labels:
        raise InputError("no column holds groups; give two columns, node and group")
    return labels


def _labels(
    data: GraphData, table: NodeTable, values: Sequence[object], kept: Sequence[str]
) -> list[str]:
    names = list(table.names or ())
    group_of = dict(zip(names, group_texts(names, values), strict=True))
    _, extra = unshared(data, list(group_of))
    faults = {
        "listed more than once": [name for name, times in Counter(names).items() if times > 1],
        "not in the graph": extra,
        "missing": [name for name in kept if name not in group_of],
        "with a blank label": [name for name in kept if group_of.get(name) == ""],
    }
    said = [
        f"{counted(len(nodes), 'node')} {fault} ({listed(nodes)})"
        for fault, nodes in faults.items()
        if nodes
    ]
    if said:
        raise InputError(
            f"it has {', and '.join(said)}; give each node of the graph one label, and no other"
        )
    return [group_of[name] for name in kept]
