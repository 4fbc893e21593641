"""Pajek's networks and partitions.

networkx merges nodes that share a label and igraph loses direction, so these are read here.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchbench import GraphData, InputError, NodeTable, limits, reader
from benchbench_plugins.readers._cells import words
from benchbench_plugins.readers._direction import set_direction
from benchbench_plugins.readers._files import (
    check_count,
    choose_matrix,
    content_lines,
    node_at,
    patterns,
    read_text,
    whole_number,
)
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.formats._listing import Listing

_LINKS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")
_VALUES = ("*partition", "*vector", "*permutation", "*cluster")
_IN_INFOMAP = {"*nodes": "*vertices", "*links": "*edges", "*bipartite": "*edges"}
_MISSING = ("9999998", "999999998")


@dataclass
class _Section:
    line: int
    keyword: str
    arguments: list[str]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    second_side: str = ""
    """The first node of the second kind, which Infomap states above the edges."""

    @property
    def end(self) -> int:
        return self.rows[-1][0] if self.rows else self.line


@dataclass
class _Nodes:
    """The vertices, and how edges refer to them."""

    names: list[str]
    first: int
    """The number of the first, which some programs make 0."""
    first_side: int
    """How many are of the first kind, in a two-mode network; else 0."""

    def node(self, word: str, line: int) -> int:
        return node_at(word, line, len(self.names), self.first)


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
        elif section.keyword != "*network" or vertices or section.rows:
            raise InputError(
                f"line {section.line}: {section.keyword or 'this line'} is not expected here; "
                "give one network: *Vertices, then *Arcs, *Edges or *Matrix. For a plain list of "
                "edges, set `format: edges`"
            )
    nodes = _nodes(vertices or _Section(1, "*vertices", []), links)
    listing, arcs, links = Listing(), list[bool](), _one_relation(links, matrix)
    for section in links:
        _add_links(section, nodes, listing)
        arcs += [not section.keyword.startswith("*edges")] * (len(listing) - len(arcs))
    data = listing.data(nodes.names)
    data.attributes = {name: _values(section) for name, section in values.items()}
    for section in values.values():
        check_count(len(section.rows), len(nodes.names), "values", section.end)
    is_matrix = any(section.keyword == "*matrix" for section in links)
    if nodes.first_side:
        data.sides = np.arange(len(nodes.names)) >= nodes.first_side
    set_direction(data, arcs if data.sides is None or not is_matrix else False, directed)
    if is_matrix and data.sides is None:
        data.settle_matrix(None, directed)
    return data


@reader(patterns=patterns("clu"), reads="nodes")
def pajek_partition(path: Path, encoding: str | None = None) -> NodeTable:
    """A Pajek partition: one group per line, in the order of the graph's nodes."""
    sections = [
        each for each in _sections(read_text(path, encoding)) if each.keyword not in _VALUES
    ]
    if len(sections) != 1 or sections[0].keyword not in ("*vertices", ""):
        raise InputError("this is not one partition; give *Vertices N, then one group per line")
    rows = [cells for _, cells in sections[0].rows]
    if rows and all(len(cells) in (2, 3) for cells in rows):  # Infomap's node, module and flow.
        return NodeTable([cells[0] for cells in rows], {"partition": [cells[1] for cells in rows]})
    return NodeTable(None, {"partition": _values(sections[0])})


def _sections(text: str) -> Iterator[_Section]:
    section = None
    for line, content in content_lines(text, comment="%#"):
        cells = words(content)
        if content.startswith("*"):
            if section:
                yield section
            keyword = cells[0].lower()
            section = _Section(line, _IN_INFOMAP.get(keyword, keyword), cells[1:])
            if keyword == "*bipartite":
                section.arguments, section.second_side = [], "".join(cells[1:2])
        else:
            section = section or _Section(line, "", [])
            section.rows.append((line, cells))
    if section:
        yield section


def _size(section: _Section) -> int:
    size = whole_number("".join(section.arguments[:1]), section.line, "the number of vertices")
    limits.NODES.check(size)
    return size


def _nodes(vertices: _Section, links: list[_Section]) -> _Nodes:
    mentioned = [(cells[0], line) for line, cells in vertices.rows] + [
        (word.removeprefix("-"), line)
        for section in links
        if section.keyword != "*matrix"
        for line, cells in section.rows
        for word in (cells if section.keyword.endswith("list") else cells[:2])
    ]
    first = int(all(word != "0" for word, _ in mentioned))
    if vertices.arguments:
        size = _size(vertices)
    else:
        numbers = (whole_number(*each, "a node's number") for each in mentioned)
        limits.NODES.check(size := max(numbers, default=0) + 1 - first)
    nodes = _Nodes(list(map(str, range(first, first + size))), first, 0)
    for line, (number, *rest) in vertices.rows:
        node = nodes.node(number, line)
        if rest and rest[0].startswith('"'):
            raise InputError(f"line {line}: the label's quote does not close; close it")
        nodes.names[node] = (rest and rest[0]) or nodes.names[node]
    if len(vertices.arguments) > 1 and vertices.arguments[1].isdecimal():
        nodes.first_side = whole_number(vertices.arguments[1], vertices.line, "a count")
    for section in (each for each in links if each.second_side):
        nodes.first_side = nodes.node(section.second_side, section.line)
    nodes.first_side *= nodes.first_side < size
    return nodes


def _one_relation(links: list[_Section], wanted: str | int | None) -> list[_Section]:
    """The sections of one relation, where they are headed as in `*Arcs :2 "dislikes"`."""
    relations: dict[str, list[_Section]] = {}
    for section in (each for each in links if each.rows or each.arguments):
        number = "".join(word for word in section.arguments[:1] if word.startswith(":"))
        relations.setdefault(number, []).append(section)
    groups = list(relations.values()) or [[]]
    titles = [" ".join(each[0].arguments[1:]) if each else "" for each in groups]
    return groups[choose_matrix([title or str(at) for at, title in enumerate(titles, 1)], wanted)]


def _values(section: _Section) -> list[str | None]:
    if section.keyword:
        check_count(len(section.rows), _size(section), "values", section.end)
    for line, cells in section.rows:
        if len(cells) > 1:
            raise InputError(f"line {line} has {len(cells)} values; give one per line")
    return [None if cells[0] in _MISSING else cells[0] for _, cells in section.rows]


def _add_links(section: _Section, nodes: _Nodes, listing: Listing) -> None:
    if section.keyword == "*matrix":
        entries = [(line, cell) for line, cells in section.rows for cell in cells]
        width = len(nodes.names) - nodes.first_side
        check_count(len(entries), (nodes.first_side or width) * width, "entries", section.end)
        for at, entry in enumerate(entries):
            listing.add_entry(at // width, at % width + nodes.first_side, *entry)
        return
    if section.keyword.endswith("list"):
        for line, cells in section.rows:
            # Some files put a minus before a number here. It is no weight.
            source, *targets = (nodes.node(cell.removeprefix("-"), line) for cell in cells)
            for target in targets:
                listing.add(line, source, target)
        return
    if len(section.arguments) == 1 and section.arguments[0].isdecimal():
        stated = whole_number(section.arguments[0], section.line, "the number of edges")
        check_count(len(section.rows), stated, "edges", section.end)
    for line, cells in section.rows:
        if len(cells) < 2:
            raise InputError(f"line {line} names one node; give each edge two ends")
        # After the ends come a weight, if any, and then settings such as "c Blue".
        weighted = len(cells) == 3 or (len(cells) > 3 and is_number(cells[2]))
        ends = nodes.node(cells[0], line), nodes.node(cells[1], line)
        listing.add(line, *ends, cells[2] if weighted else "1")
