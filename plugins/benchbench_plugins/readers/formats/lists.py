"""Formats that list each node's neighbours: adjacency lists, SIF and TGF."""

import re
from pathlib import Path
from typing import Any

from benchbench import GraphData, InputError, reader
from benchbench_plugins.readers._cells import SPACES, Cells
from benchbench_plugins.readers._files import patterns, read_text, without_comments
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.formats._listing import Listing, by_ids


@reader(patterns=patterns("adjlist", "adj", "multiline_adjlist"))
def adjlist(
    path: Path,
    encoding: str | None = None,
    directed: bool | None = None,
    delimiter: str | None = None,
) -> Any:
    """An adjacency list as networkx writes it: on each line, a node and then its neighbours."""
    text = without_comments(read_text(path, encoding), "#")
    delimiter = {"tab": "\t", "space": SPACES}.get(delimiter or "", delimiter)
    if re.search(r"(?m)\}[ \t]*$", text):
        return _multiline(text, delimiter, directed)
    if len(delimiter or SPACES) > 1 or (delimiter is None and ("," in text or ";" in text)):
        raise InputError("set `delimiter` to the character that stands between the names")
    data = _neighbours(text, delimiter or SPACES, 1, directed)
    if not directed:
        data.fold_symmetric()
    return data


def _multiline(text: str, delimiter: str | None, directed: bool | None) -> Any:
    import networkx

    try:
        return networkx.parse_multiline_adjlist(
            filter(None, map(str.strip, text.split("\n"))),
            comments="\0",  # Only whole lines are comments, so C# is a name.
            delimiter=None if delimiter == SPACES else delimiter,
            create_using=networkx.DiGraph if directed else networkx.Graph,
        )
    except (TypeError, StopIteration) as error:
        raise InputError(f"{error or 'it is cut short'}; correct it") from None


@reader(patterns=patterns("sif"))
def sif(path: Path, encoding: str | None = None, directed: bool | None = None) -> GraphData:
    """Cytoscape's SIF: on each line, a node, a kind of interaction, and the nodes that it meets."""
    text = read_text(path, encoding)
    return _neighbours(text, "\t" if "\t" in text else SPACES, 2, directed)


def _neighbours(text: str, delimiter: str, first: int, directed: bool | None) -> GraphData:
    """The graph of lines that hold a node, and its neighbours from the column `first` on."""
    if delimiter != SPACES:  # Blank cells are none.
        mark = re.escape(delimiter)
        text = re.sub(rf"(?m)^[ {mark}]+|{mark}[ {mark}]*(?=$|{mark})", "", text)
    cells, position = Cells.of_text(text, delimiter), dict[str, int]()
    listing = Listing.of_rows(
        cells, lambda name, _: position.setdefault(name, len(position)), first=first
    )
    data = listing.data(list(position), bool(directed))
    data.by_appearance = True
    if first > 1:
        for line in cells.lines[cells.widths == 2]:
            raise InputError(f"line {line} has two cells; give a node, an interaction and a node")
        if (kinds := len({*cells.coded([1]).texts} - {""})) > 1:
            data.notices.append(f"The {kinds:,} kinds of interaction are read as one graph.")
    return data


@reader(patterns=patterns("tgf"))
def tgf(path: Path, encoding: str | None = None) -> GraphData:
    """yEd's Trivial Graph Format: nodes and their labels, a line with #, then arcs."""
    lines = list(map(str.strip, read_text(path, encoding).split("\n")))
    if "#" not in lines:
        raise InputError("no line is `#` alone; put one between the nodes and the arcs")
    middle, filled = lines.index("#"), [at for at, line in enumerate(lines) if line]
    nodes = [lines[at].split(maxsplit=1) for at in filled if at < middle]
    edges = [[*lines[at].split(maxsplit=2), None, None] for at in filled if at > middle]
    data = by_ids(
        [node[0] for node in nodes],
        [[edge[side] for edge in edges] for side in (0, 1)],
        lambda node: f"line {filled[node] + 1}",
        lambda edge: f"line {filled[len(nodes) + 1 + edge] + 1}",
    )
    data.names, data.directed = [node[-1] for node in nodes], True
    if any(labels := [edge[2] for edge in edges]):
        data.edge_attributes = {"label": labels}
        data.weight = "label" if all(map(is_number, filter(None, labels))) else "weight"
    return data
