"""Gives each node its true groups, from an attribute, a file or a Python object."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from benchbench.errors import InputError, at, did_you_mean
from benchbench.graphs.data import GraphData, NodeTable
from benchbench.graphs.graph import Ints
from benchbench.loading.names import listed, plain_number, spelling, text_of
from benchbench.loading.nodes import NodeFiles, as_in_graph, by_position, unshared
from benchbench.phrases import counted

_UNKNOWN = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "?", "-"}
_MEMBER = {"1": True, "true": True, "x": True, "0": False, "false": False, "": False}

Groups = tuple[str, ...]
"""The groups of one node: none, one, or several where they overlap."""


def true_groups(data: GraphData, truth: Any, files: NodeFiles) -> list[Groups] | None:
    """Each node's true groups, as the option `truth` asks."""
    if truth is False or (truth is None and data.truth is None):
        return None
    if truth is None or truth is True:
        if data.truth is None:
            raise InputError(f"truth: true names nothing; {_choices('', data)}")
        truth = data.truth.absolute() if isinstance(data.truth, Path) else data.truth
        if isinstance(truth, Path):
            data.notices.append(f"Ground truth is from {truth.name}; `truth: false` leaves it out.")
    with at("truth"):
        table = groups_table(data, truth, files)
        is_file = isinstance(truth, str | PathLike) and not _attribute(str(truth), data)
        with at(files.locate(truth)[0] if is_file else ""):
            return _joined(data, table)


def groups_table(data: GraphData, given: Any, files: NodeFiles) -> NodeTable:
    """The groups in a node attribute, a file or a Python object, beside the graph's names."""
    if isinstance(given, str) and (key := _attribute(given, data)):
        return by_position({key: data.attributes[key]}, data.names)
    if not isinstance(given, str | PathLike):
        return as_in_graph(_from_python(given, data), data)
    path, sheet = files.locate(given)
    if isinstance(given, str) and not path.suffix[1:2].isalpha() and not path.exists():
        raise InputError(f"{given!r} is no node attribute or file; {_choices(given, data)}")
    with at(path):
        return files.read(path, sheet, data)


def group_texts(names: list[str], values: Sequence[object]) -> list[str]:
    """The group beside each name, as text. Several beside one name are refused."""
    found = _groups_beside(names, values)
    for name, groups in zip(names, found, strict=True):
        if len(groups) > 1:
            raise InputError(
                f"{name!r} is in both {groups[0]!r} and {groups[1]!r}, and a partition cannot be "
                "overlapping; give each node one group with a name of its own"
            )
    return ["".join(groups) for groups in found]


def _groups_beside(names: list[str], values: Sequence[object]) -> list[Groups]:
    held: Sequence[Any] = values
    if set(map(type, values)) in ({str}, {int}):
        texts: dict[Any, Groups] = {value: (text_of(value),) for value in dict.fromkeys(values)}
    else:
        held = _held(names, values)
        texts = {each: each for each in held}
    named = dict(zip(held, names, strict=True))
    meant = _lists({text: named[key] for key, each in texts.items() for text in each if text})
    if all(plain_number(group).isdecimal() for group in {*chain(*meant.values())} - _UNKNOWN):
        meant |= dict.fromkeys(_UNKNOWN, ())  # NA among numbers.
    spelt = {
        key: tuple(group for text in each if text for group in meant[text])
        for key, each in texts.items()
    }
    return list(map(spelt.__getitem__, held))


def marked_groups(table: NodeTable) -> list[list[str]] | None:
    """Each node's groups, if every group has a column that marks its members with 1."""
    marks = [
        [_MEMBER.get(plain_number(text_of(value)).lower()) for value in values]
        for values in table.attributes.values()
    ]
    if any(None in each for each in marks):
        return None
    rows = zip(*marks, strict=True)
    return [[key for key, mark in zip(table.attributes, row, strict=True) if mark] for row in rows]


def numbered(groups: Sequence[str]) -> tuple[Ints, list[str]]:
    """Groups as positions in their sorted names, numbers first, with -1 for none."""
    names = sorted(
        set(groups) - {""},
        key=lambda name: (not name.isdecimal(), name.isdecimal() and len(name), name),
    )
    position = {name: number for number, name in enumerate(names)}
    return np.array([position.get(group, -1) for group in groups], np.int64), names


def numbered_cover(groups: Sequence[Groups]) -> tuple[Ints, list[str]]:
    """`numbered`, with a row for each node that is padded with -1."""
    numbers, names = numbered(list(chain(*groups)))
    counts = np.fromiter(map(len, groups), np.int64)
    cover = np.full((len(groups), counts.max()), -1, np.int64)
    cover[np.arange(counts.max()) < counts[:, None]] = numbers
    return cover, names


def _attribute(wanted: str, data: GraphData) -> str | None:
    alike = [key for key in data.attributes if spelling(key) == spelling(wanted)]
    return wanted if wanted in data.attributes else next(iter(alike), None)


def _choices(wanted: str, data: GraphData) -> str:
    if data.attributes:
        return did_you_mean(wanted, data.attributes)
    return "the graph has no attributes, so name a file, or add a node table with `nodes`"


def _is_several(value: object) -> bool:
    return not isinstance(value, str | bytes) and isinstance(value, Collection)


def _from_python(truth: Any, data: GraphData) -> NodeTable:
    """A group for each node, or the members of each group, in a mapping, a Series or a list."""
    if hasattr(truth, "columns"):
        return _from_frame(truth, data)
    if not hasattr(truth, "__iter__"):
        raise InputError(f"{truth!r} holds no groups; give a node attribute, a file or a list")
    named = hasattr(truth, "items")
    pairs = list(truth.items() if named else enumerate(truth, 1))
    values = [value for _, value in pairs]
    if len(pairs) != len(data.names) and all(map(_is_several, values)):
        members = [(text_of(node), group) for group, nodes in pairs for node in nodes]
        if len({node for node, _ in members}) > len(pairs):
            return NodeTable([node for node, _ in members], {"truth": [of for _, of in members]})
    if named:
        return NodeTable([text_of(node) for node, _ in pairs], {"truth": values})
    return _in_order({"truth": values}, data)


def _from_frame(frame: Any, data: GraphData) -> NodeTable:
    """The nodes are its index, or where that only counts the rows, a column that names them."""
    columns = {str(key): list(values) for key, values in frame.items()}
    if len(columns) < len(frame.columns):
        raise InputError("two of its columns have one heading; rename one")
    rows, nodes = list(map(text_of, frame.index)), set(map(str, data.names))
    for key, values in columns.items() if len(columns) > 1 and counts_rows(frame) else ():
        names = list(map(text_of, values))
        if len(set(names)) == len(names) and 2 * len(nodes.intersection(names)) > len(names):
            return NodeTable(
                names, {other: each for other, each in columns.items() if other != key}
            )
    return NodeTable(rows, columns)


def counts_rows(frame: Any) -> bool:
    """Whether a frame's index is only its rows' numbers, perhaps shuffled."""
    return frame.index.name is None and set(frame.index) == set(range(len(frame)))


def _in_order(columns: dict[str, list[object]], data: GraphData) -> NodeTable:
    """Values in the nodes' order, unless their numbers are as likely an order and another one."""
    names = list(map(str, data.names))
    for first in (0, 1):
        numbers = list(map(str, range(first, first + len(names))))
        if names != numbers and set(names) == set(numbers):
            at = next(at for at, name in enumerate(names) if name != numbers[at])
            raise InputError(
                f"the nodes are numbered, but come in another order, with {names[at]} in the place "
                f"of {numbers[at]}, so a plain list may follow either; give a Series or a mapping "
                "by node"
            )
    return by_position(columns, names)


def _joined(data: GraphData, table: NodeTable) -> list[Groups]:
    names = list(table.names or ())
    groups = _groups_beside(names, _group_column(data, table))
    spelt = _one_spelling(list(chain(*groups)), data)
    respelt = {each: tuple(dict.fromkeys(map(spelt.__getitem__, each))) for each in set(groups)}
    group_of = dict(zip(names, map(respelt.__getitem__, groups), strict=True))
    if len(group_of) < len(names):  # A node is listed in each of its groups.
        group_of = dict.fromkeys(names, ())
        for name, each in zip(names, groups, strict=True):
            group_of[name] = tuple(dict.fromkeys(group_of[name] + respelt[each]))
    _, strangers = unshared(data, list(group_of))
    if strangers:
        data.notices.append(
            f"Ignored the truth of {counted(len(strangers), 'name')} not in the graph."
        )
        data.named_notices.append(f"In the truth, but not in the graph: {listed(strangers)}.")
    found = [group_of.get(str(name), ()) for name in data.names]
    if not any(found):
        raise InputError("no node has a group; fill them in, or set `truth: false`")
    grouped = list(filter(None, group_of.values()))
    if 1 < len(grouped) == len(set(grouped)) <= groups.count(()):
        raise InputError(
            "each group stands beside one node, and most are blank; write it beside every member"
        )
    for marker in sorted(_UNKNOWN.intersection(spelt)):
        data.notices.append(f"{marker!r} counts as a true group; leave unknown groups blank.")
    if several := [str(name) for name, each in zip(data.names, found, strict=True) if each[1:]]:
        data.notices.append(
            f"The true groups overlap in {counted(len(several), 'node')}, so only metrics made for "
            "overlap score them."
        )
        data.named_notices.append(f"In several true groups: {listed(several)}.")
    return found


def _group_column(data: GraphData, table: NodeTable) -> Sequence[object]:
    """The column of groups, or each node's list of them where every group has a column."""
    columns = table.attributes
    if not columns:
        raise InputError("it has names but no groups; give two columns, node and group")
    if len(columns) == 1:
        return next(iter(columns.values()))
    if table.truth is not None:
        data.notices.append(f"Ground truth is the column {table.truth!r}.")
        return columns[table.truth]
    if (marked := marked_groups(table)) is None:
        raise InputError(
            f"the groups may be in any of {listed(list(columns))}; give only two "
            "columns, or give the file as `nodes` and the column as `truth`"
        )
    data.notices.append("Each column of the truth marks the members of one group.")
    return marked


def _held(names: list[str], values: Sequence[Any]) -> list[Groups]:
    """The values as text. A set or list may hold groups, or as in networkx, one group's members."""
    several = {id(value): value for value in values if _is_several(value)}
    held = {key: frozenset(map(text_of, value)) for key, value in several.items()}
    sets = [held[id(value)] if id(value) in held else {text_of(value)} - {""} for value in values]
    pairs = list(zip(names, sets, strict=True))
    distinct = set(held.values())
    apart = sum(map(len, distinct)) == len(frozenset().union(*distinct))
    if apart and all(name in members for name, members in pairs if members):
        first = {members: min(members, default="") for members in distinct}
        return [(first.get(frozenset(each), name),) if each else () for name, each in pairs]
    return [tuple(sorted(groups - {""})) for groups in sets]


def _one_spelling(groups: list[str], data: GraphData) -> dict[str, str]:
    """Groups that differ only in case, spacing or .0 are one, spelt as it most often is."""
    usual: dict[str, str] = {}
    spelt = {
        group: usual.setdefault(_folded(group), group) for group, _ in Counter(groups).most_common()
    }
    if merged := [f"{group!r} as {kept!r}" for group, kept in spelt.items() if group != kept]:
        data.named_notices.append(f"True groups that are read as one: {', '.join(merged[:10])}.")
    return spelt


def _folded(group: str) -> str:
    """Other marks stay, as CD4+ and CD4- are two groups."""
    text = plain_number(unicodedata.normalize("NFKC", group)).casefold()
    return "".join(text.split()).removesuffix(".") or text


def _lists(texts: dict[str, str]) -> dict[str, Groups]:
    """The groups that each text stands for: itself, or those in a list such as `1 2` or `red;blue`.

    `texts` has a node for each. What may be a list or a name, such as `red/blue`, is refused.
    """
    parts = {
        text: re.findall(r"[^;,|/&+\[\](){}'\"]+", text.replace(" and ", ",")) for text in texts
    }
    single = {each[0].strip().casefold() for each in parts.values() if len(each) == 1}
    meant: dict[str, Groups] = {text: (text,) for text in texts}
    for text, marked in parts.items():
        words = " ".join(marked).split()
        marked = [part.strip() for part in marked if part.strip()]
        known = [part.casefold() in single for part in marked]
        # Class 5/1 is one group, and so is 3,0, which is scanpy's name for a part of group 3.
        numbers = all(map(str.isdecimal, words)) and not re.search(r"[/()]|\d,\d", text)
        if re.search("[;|]", text) and (any(known) or numbers):
            meant[text] = _split(text)
        elif len(words) > 1 and numbers and any(map(str.isdecimal, single)):
            meant[text] = tuple(words)
        elif (len(marked) > 1 and all(known)) or (
            len(words) > 1 and (numbers or all(word.casefold() in single for word in words))
        ):
            raise InputError(
                f"{texts[text]!r} is in {text!r}, which may be one group or overlapping ones; put "
                "`;` between groups, or give the group a name of its own"
            )
    if any(groups[1:] for groups in meant.values()):  # Some groups may stand only in lists.
        meant |= {text: _split(text) for text in texts if re.search("[;|]", text)}
    return meant


def _split(text: str) -> Groups:
    return tuple(filter(None, map(str.strip, re.split("[;|]", text))))
