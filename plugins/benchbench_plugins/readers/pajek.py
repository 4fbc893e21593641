"""Pajek's networks and partitions.

networkx merges nodes that share a label and igraph loses direction, so these are read here.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from benchbench import GraphData, InputError, NodeTable, limits, reader
from benchbench_plugins.readers._direction import fold_symmetric, set_direction
from benchbench_plugins.readers._files import (
    check_count,
    content_lines,
    node_at,
    patterns,
    read_text,
    whole_number,
    words,
)
from benchbench_plugins.readers._listing import Listing
from benchbench_plugins.readers._numbers import is_number

_LINKS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")
_VALUES = ("*partition", "*vector", "*permutation", "*cluster")
_MISSING = ("9999998", "999999998")


@dataclass
class _Section:
    line: int
    keyword: str
    arguments: list[str]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.rows[-1][0] if self.rows else self.line


@reader(patterns=patterns("net", "paj", "pajek"))
def pajek(path: Path, encoding: str = "utf-8", directed: bool | None = None) -> GraphData:
    """A Pajek network. The partitions of a project file become node attributes."""
    names: list[str] = []
    listing, arcs, relations, attributes = Listing(), list[bool](), set(), {}
    holder, matrices = None, 0
    for section in _sections(read_text(path, encoding)):
        if section.keyword in _VALUES:
            holder = " ".join(section.arguments) or section.keyword[1:]
        elif section.keyword == "*vertices" and holder:
            attributes[holder], holder = _values(section), None
            check_count(len(section.rows), len(names), "values", section.end)
        elif section.keyword == "*vertices" and not names:
            names = _names(section)
        elif section.keyword in _LINKS and names:
            _add_links(section, len(names), listing)
            arcs += [not section.keyword.startswith("*edges")] * (len(listing) - len(arcs))
            relations |= {word for word in section.arguments if word.startswith(":")}
            matrices += section.keyword == "*matrix"
        elif section.keyword != "*network" or names or section.rows:
            raise InputError(
                f"line {section.line}: {section.keyword or 'this line'} is not expected here; "
                "give one network: *Vertices, then *Arcs, *Edges or *Matrix"
            )
    data = listing.data(names)
    data.attributes = attributes
    set_direction(data, arcs, directed)
    if matrices and not directed:
        fold_symmetric(data)
    if len(relations) > 1:
        data.notices.append(f"The file's {len(relations)} relations are read as one graph.")
    return data


@reader(patterns=patterns("clu"), reads="nodes")
def pajek_partition(path: Path, encoding: str = "utf-8") -> NodeTable:
    """A Pajek partition: one group per line, in the order of the graph's nodes."""
    sections = [
        each for each in _sections(read_text(path, encoding)) if each.keyword not in _VALUES
    ]
    if len(sections) != 1 or sections[0].keyword not in ("*vertices", ""):
        raise InputError("this is not one partition; give *Vertices N, then one group per line")
    return NodeTable(None, {"partition": _values(sections[0])})


def _sections(text: str) -> Iterator[_Section]:
    section = None
    for line, content in content_lines(text, comment="%"):
        cells = words(content)
        if content.startswith("*"):
            if section:
                yield section
            section = _Section(line, cells[0].lower(), cells[1:])
        else:
            section = section or _Section(line, "", [])
            section.rows.append((line, cells))
    if section:
        yield section


def _size(section: _Section) -> int:
    size = whole_number("".join(section.arguments[:1]), section.line, "the number of vertices")
    limits.NODES.check(size)
    return size


def _names(section: _Section) -> list[str]:
    names = list(map(str, range(1, _size(section) + 1)))
    for line, (number, *rest) in section.rows:
        node = node_at(number, line, len(names))
        if rest and rest[0].startswith('"'):
            raise InputError(f"line {line}: the label's quote does not close; close it")
        names[node] = (rest and rest[0]) or names[node]
    return names


def _values(section: _Section) -> list[str | None]:
    if section.keyword:
        check_count(len(section.rows), _size(section), "values", section.end)
    for line, cells in section.rows:
        if len(cells) > 1:
            raise InputError(f"line {line} has {len(cells)} values; give one per line")
    return [None if cells[0] in _MISSING else cells[0] for _, cells in section.rows]


def _add_links(section: _Section, n_nodes: int, listing: Listing) -> None:
    if section.keyword == "*matrix":
        entries = [(line, cell) for line, cells in section.rows for cell in cells]
        check_count(len(entries), n_nodes**2, "entries", section.end)
        for at, entry in enumerate(entries):
            listing.add_entry(*divmod(at, n_nodes), *entry)
        return
    if section.keyword.endswith("list"):
        for line, cells in section.rows:
            source, *targets = (node_at(cell, line, n_nodes) for cell in cells)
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
        ends = node_at(cells[0], line, n_nodes), node_at(cells[1], line, n_nodes)
        listing.add(line, *ends, cells[2] if weighted else "1")
