"""GraphML, from Gephi, Cytoscape, yEd, igraph or networkx."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from benchbench import GraphData, reader
from benchbench_plugins.readers._direction import set_direction
from benchbench_plugins.readers._files import patterns
from benchbench_plugins.readers.formats._listing import name_by_attribute, weigh_by_attribute
from benchbench_plugins.readers.formats._xml import Document, Key


@reader(patterns=patterns("graphml", "graphml.xml", "graphmlz"))
def graphml(path: Path, encoding: str | None = None, directed: bool | None = None) -> GraphData:
    """A GraphML graph. Where ids are only numbers, `name` or `label` names the nodes."""
    document = Document(path, encoding, "graphml")
    root, edges, arcs = document.root, [], []
    for other in (*root.findall("graph")[1:], *root.iter("hyperedge")):
        raise document.fault(other, f"this <{other.tag}> is not read; give one plain graph")
    for graph in root.iter("graph"):
        usual = str(graph.get("edgedefault") == "directed")
        edges += (own := graph.findall("edge"))
        arcs += [edge.get("directed", usual).lower() in ("true", "1") for edge in own]
    data = document.data(nodes := list(root.iter("node")), edges)
    data.attributes = _columns(document, nodes, "node")
    data.edge_attributes = _columns(document, edges, "edge")
    if any(labels := list(map(_drawn_label, nodes))):
        data.attributes = {**data.attributes, "label": labels}
    set_direction(data, arcs, directed)
    weigh_by_attribute(data)
    if all(re.fullmatch(r"n?\d+(::n\d+)*", str(name)) for name in data.names):
        name_by_attribute(data)
    return data


def _columns(document: Document, elements: list[Element], owner: str) -> dict[str, list[object]]:
    own = (key for key in document.root.findall("key") if key.get("for", "all") in (owner, "all"))
    keys = {key.get("id"): Key.of(key, "attr.name", "attr.type") for key in own}
    values = (
        (at, value.get("key"), value.text or "")
        for at, element in enumerate(elements)
        for value in element.findall("data")
    )
    return document.columns(elements, keys, values)


def _drawn_label(node: Element) -> str | None:
    """What yEd writes on a node."""
    drawn = (each for value in node.findall("data") for each in value.iter())
    return next((each.text for each in drawn if each.tag.endswith("NodeLabel")), None)
