"""GEXF of any version, from Gephi."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from benchbench import GraphData, reader, text_of
from benchbench_plugins.readers._direction import set_direction
from benchbench_plugins.readers._files import patterns
from benchbench_plugins.readers.formats._xml import Document, Key


@reader(patterns=patterns("gexf"))
def gexf(path: Path, encoding: str | None = None, directed: bool | None = None) -> GraphData:
    """A GEXF graph, with nodes named by their labels. Time is left out."""
    document = Document(path, encoding, "gexf")
    graph = next(document.root.iter("graph"), document.root)
    data = document.data(nodes := list(graph.iter("node")), edges := list(graph.iter("edge")))
    data.attributes = _columns(document, nodes, "node")
    data.edge_attributes = _columns(document, edges, "edge")
    usual = graph.get("defaultedgetype", "undirected")
    set_direction(data, [edge.get("type", usual).lower() == "directed" for edge in edges], directed)
    data.names = [text_of(node.get("label")) or text_of(node.get("id")) for node in nodes]
    if graph.get("mode") == "dynamic":
        data.notices.append("Time is not used: every edge counts, with the last value listed.")
    return data


def _columns(document: Document, elements: list[Element], owner: str) -> dict[str, list[object]]:
    own = (each for each in document.root.iter("attributes") if each.get("class") == owner)
    keys = {key.get("id"): Key.of(key, "title", "type") for each in own for key in each}
    values = list(_values(elements))
    # Gephi writes a weight that changes with time under this id, which it may not declare.
    if owner == "edge" and any(reference == "weight" for _, reference, _ in values):
        keys["weight"] = Key("weight", "double", "1")
    return document.columns(elements, keys, values)


def _values(elements: list[Element]) -> Iterator[tuple[int, str | None, str | None]]:
    for at, element in enumerate(elements):
        if element.tag == "edge" and (weight := element.get("weight")) is not None:
            yield at, "weight", weight
        for values in element.findall("attvalues"):
            for value in values:
                yield at, value.get("id") or value.get("for"), value.get("value")
