"""Pajek's networks and partitions.

networkx merges nodes that share a label and igraph loses direction, so these are read here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchbench import GraphData, InputError, NodeTable, limits, reader
from benchbench_plugins.readers._cells import Cells, words
from benchbench_plugins.readers._direction import set_direction
from benchbench_plugins.readers._files import (
    check_count,
    choose_matrix,
    node_at,
    patterns,
    read_text,
    whole_number,
    without_comments,
)
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.formats._listing import Listing

_LINKS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*bipartite", "*matrix")
_VALUES = ("*partition", "*vector", "*permutation", "*cluster")
_IN_INFOMAP = {"*nodes": "*vertices", "*links": "*edges"}
_MISSING = ("9999998", "999999998")


@dataclass
class _Section:
    line: int
    keyword: str
    arguments: list[str]
    cells: Cells

    def check_count(self, found: int, stated: int, what: str) -> None:
        check_count(found, stated, what, self.cells.lines.max(initial=self.line))


@reader(patterns=patterns("net", "paj", "pajek"))
def pajek(
    path: Path,
    encoding: str | None = None,
    directed: bool | None = None,
    matrix: str | int | None = None,
) -> GraphData:
    """A Pajek network. The partitions of a project file become node attributes."""
    vertices, links, values, holder = None, list[_Section](), {}, None
    for section in _sections(read_text(path, encoding)):
        if section.keyword in _VALUES:
            holder = " ".join(section.arguments) or section.keyword[1:]
        elif section.keyword == "*vertices" and holder:
            values[holder], holder = section, None
        elif section.keyword == "*vertices" and not (vertices or links):
            vertices = section
        elif section.keyword in _LINKS:
            links.append(section)
        elif section.keyword != "*network" or vertices or section.cells.lines.size:
            raise InputError(
                f"line {section.line}: {section.keyword or 'this line'} is not expected here; "
                "give one network: *Vertices, then *Arcs, *Edges or *Matrix. For a plain list of "
                "edges, set `format: edges`"
            )
    data = _network(
        vertices or _Section(1, "*vertices", [], Cells.of_text("")), links, matrix, directed
    )
    data.attributes = {name: _values(section) for name, section in values.items()}
    for section in values.values():
        section.check_count(len(section.cells.lines), len(data.names), "values")
    return data


@reader(patterns=patterns("clu"), reads="nodes")
def pajek_partition(path: Path, encoding: str | None = None) -> NodeTable:
    """A Pajek partition: one group per line, in the order of the graph's nodes."""
    sections = [
        each for each in _sections(read_text(path, encoding)) if each.keyword not in _VALUES
    ]
    if len(sections) != 1 or sections[0].keyword not in ("*vertices", ""):
        raise InputError("this is not one partition; give *Vertices N, then one group per line")
    cells = sections[0].cells
    if {*cells.widths.tolist()} in ({2}, {3}, {2, 3}):  # Infomap's node, module and flow.
        return NodeTable(cells.column(0), {"partition": cells.column(1)})
    return NodeTable(None, {"partition": _values(sections[0])})


def _sections(text: str) -> Iterator[_Section]:
    top, *parts = re.split(r"\n[ \t]*(\*.*)", "\n" + without_comments(text, "%#"))
    if (cells := Cells.of_text(f"{top}\n", after=-1)).lines.size:
        yield _Section(cells.lines[0], "", [], cells)
    line = top.count("\n") + 1
    for heading, body in zip(parts[0::2], parts[1::2], strict=True):
        keyword, *arguments = words(heading)
        cells = Cells.of_text(f"{body}\n", after=line - 1)
        yield _Section(line, _IN_INFOMAP.get(keyword.lower(), keyword.lower()), arguments, cells)
        line += body.count("\n") + 1


def _size(section: _Section) -> int:
    size = whole_number("".join(section.arguments[:1]), section.line, "the number of vertices")
    limits.NODES.check(size)
    return size


def _network(
    vertices: _Section, links: list[_Section], wanted: str | int | None, directed: bool | None
) -> GraphData:
    """The vertices and one relation. Some programs number from 0, or do not state how many."""
    numbers = vertices.cells.coded([0]).each(_number)
    read = {each.line: _listed(each) for each in links if each.keyword != "*matrix"}
    mentioned = [(numbers, vertices.cells.lines)]
    mentioned += [(ends, each.lines) for each in read.values() for ends in each[:2]]
    numbers, lines = map(np.concatenate, zip(*mentioned, strict=True))
    first = int(numbers.all())
    size = _size(vertices) if vertices.arguments else int(numbers.max(initial=0)) + 1 - first
    limits.NODES.check(size)
    for at in np.flatnonzero(numbers >= first + size):
        node_at(str(numbers[at]), lines[at], size, first)
    names = list(map(str, range(first, first + size)))
    for number, line, label in zip(numbers, lines, vertices.cells.column(1), strict=False):
        if label.startswith('"'):
            raise InputError(f"line {line}: the label's quote does not close; close it")
        names[number - first] = label or names[number - first]
    side = _first_side(vertices, links, size, first)

    chosen, parts, arcs = _one_relation(links, wanted), [], []
    for section in chosen:
        if listed := read.get(section.line):
            parts.append(Listing(listed.sources - first, listed.targets - first, *listed[2:]))
        else:
            entries = int(section.cells.widths.sum())
            section.check_count(entries, (side or size) * (size - side), "entries")
            sources, targets = np.divmod(np.arange(entries), size - side)
            parts.append(Listing.of_entries(section.cells, ..., sources, targets + side))
        as_arcs = section.keyword.startswith("*arcs") or not (listed or side)
        arcs.append(np.full(len(parts[-1].lines), as_arcs))
    if not parts:
        return GraphData(names, [], [])
    data = Listing(*map(np.concatenate, zip(*parts, strict=True))).data(names)
    data.sides = np.arange(size) >= side if side else None
    set_direction(data, np.concatenate(arcs), directed)
    data.is_matrix = any(section.keyword == "*matrix" for section in chosen)
    if data.is_matrix and not side:
        data.settle_matrix(None, directed)
    return data


def _number(word: str, line: int) -> int:
    return whole_number(word, line, "a node's number")


def _first_side(vertices: _Section, links: list[_Section], size: int, first: int) -> int:
    """How many nodes are of the first kind, in a two-mode network; else 0."""
    side = 0
    if len(vertices.arguments) > 1 and vertices.arguments[1].isdecimal():
        side = whole_number(vertices.arguments[1], vertices.line, "a count")
    for section in links:
        if section.keyword == "*bipartite" and section.arguments:  # The second kind's first node.
            side = node_at(section.arguments[0], section.line, size, first)
    return side * (side < size)


def _one_relation(links: list[_Section], wanted: str | int | None) -> list[_Section]:
    """The sections of one relation, where they are headed as in `*Arcs :2 "dislikes"`."""
    relations: dict[str, list[_Section]] = {}
    for section in (each for each in links if each.cells.lines.size or each.arguments):
        number = "".join(word for word in section.arguments[:1] if word.startswith(":"))
        relations.setdefault(number, []).append(section)
    groups = list(relations.values()) or [[]]
    titles = [" ".join(each[0].arguments[1:]) if each else "" for each in groups]
    return groups[choose_matrix([title or str(at) for at, title in enumerate(titles, 1)], wanted)]


def _values(section: _Section) -> list[str | None]:
    cells = section.cells
    if section.keyword:
        section.check_count(len(cells.lines), _size(section), "values")
    for line in cells.lines[cells.widths > 1]:
        raise InputError(f"line {line} has several values; give one per line")
    return [None if value in _MISSING else value for value in cells.column(0)]


def _listed(section: _Section) -> Listing:
    """A section's edges, between the nodes as the file numbers them."""
    cells = section.cells
    if section.keyword.endswith("list"):  # Some files put a minus before a number. It is no weight.
        return Listing.of_rows(cells, lambda word, at: _number(word.removeprefix("-"), at), first=1)
    if section.keyword != "*bipartite" and " ".join(section.arguments).isdecimal():
        stated = whole_number(section.arguments[0], section.line, "the number of edges")
        section.check_count(len(cells.lines), stated, "edges")
    if (longer := cells.widths > 3).any():  # Settings such as "c Blue" follow any weight.
        cells.widths[longer & (cells.coded([2]).each(lambda word, _: is_number(word)) == 0)] = 2
    return Listing.of_rows(cells, _number)
