"""Formats that list each node's neighbours: adjacency lists, SIF, LGL and TGF."""

from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import Any

from benchbench import GraphData, InputError, reader
from benchbench_plugins.readers._files import content_lines, patterns, read_text
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.formats._igraph import parsed
from benchbench_plugins.readers.formats._listing import Listing


@reader(patterns=patterns("adjlist", "adj", "multiline_adjlist"))
def adjlist(
    path: Path,
    encoding: str | None = None,
    directed: bool | None = None,
    delimiter: str | None = None,
) -> Any:
    """An adjacency list as networkx writes it: on each line, a node and then its neighbours."""
    import networkx

    lines = [content for _, content in content_lines(read_text(path, encoding), "#")]
    if delimiter is None and any("," in line or ";" in line for line in lines if "{" not in line):
        raise InputError(
            "it has commas or semicolons; set `delimiter` to what stands between the names"
        )
    multiline = any(line.endswith("}") for line in lines)
    parse = networkx.parse_multiline_adjlist if multiline else networkx.parse_adjlist
    try:
        return parse(
            iter(lines),
            comments="\0",  # Only whole lines are comments, so C# is a name.
            delimiter={"tab": "\t", "space": None}.get(delimiter or "space", delimiter),
            create_using=networkx.DiGraph if directed else networkx.Graph,
        )
    except (TypeError, StopIteration) as error:
        raise InputError(f"{error or 'it is cut short'}; correct it") from None


@reader(patterns=patterns("sif"))
def sif(path: Path, encoding: str | None = None, directed: bool | None = None) -> GraphData:
    """Cytoscape's SIF: on each line, a node, a kind of interaction, and the nodes that it meets."""
    text = read_text(path, encoding)
    position: dict[str, int] = defaultdict(count().__next__)
    listing, kinds, delimiter = Listing(), set(), "\t" if "\t" in text else None
    for line, content in content_lines(text, ""):
        name, *rest = filter(None, map(str.strip, content.split(delimiter)))
        if len(rest) == 1:
            raise InputError(f"line {line} has two cells; give a node, an interaction and a node")
        source = position[name]
        kinds.update(rest[:1])
        for target in rest[1:]:
            listing.add(line, source, position[target])
    data = listing.data(list(position), bool(directed))
    data.by_appearance = True
    if len(kinds) > 1:
        data.notices.append(f"The {len(kinds):,} kinds of interaction are read as one graph.")
    return data


@reader(patterns=patterns("lgl"))
def lgl(path: Path, encoding: str | None = None, directed: bool | None = None) -> Any:
    """Large Graph Layout: `# node`, then a line for each neighbour, with any weight."""
    text = "".join(f"{content}\n" for _, content in content_lines(read_text(path, encoding), ""))
    return parsed("Read_Lgl", text, directed=bool(directed))


@reader(patterns=patterns("tgf"))
def tgf(path: Path, encoding: str | None = None) -> GraphData:
    """yEd's Trivial Graph Format: nodes and their labels, a line with #, then arcs."""
    lines = content_lines(read_text(path, encoding), "")
    position: dict[str, int] = {}
    names, listing, labels = list[str](), Listing(), []
    for line, content in lines:
        if content == "#":
            break
        key, *label = content.split(maxsplit=1)
        if position.setdefault(key, len(names)) != len(names):
            raise InputError(f"line {line}: the id {key!r} is used twice; end the nodes with #")
        names.append(label[0] if label else key)
    for line, content in lines:
        cells = content.split(maxsplit=2)
        if len(cells) < 2 or not position.keys() >= {*cells[:2]}:
            raise InputError(f"line {line} does not start with the ids of two nodes; declare them")
        listing.add(line, position[cells[0]], position[cells[1]])
        labels.append(cells[2] if len(cells) > 2 else None)
    data = listing.data(names, directed=True)
    if any(labels):
        data.edge_attributes = {"label": labels}
        data.weight = "label" if all(map(is_number, filter(None, labels))) else "weight"
    return data
