"""GraphML, from Gephi, Cytoscape, yEd, igraph or networkx."""

import re
from pathlib import Path

from benchbench import GraphData, InputError, reader
from benchbench_plugins.readers._files import patterns
from benchbench_plugins.readers.formats._xml import Declared, Element, Key, tidy, walk


@reader(patterns=patterns("graphml", "graphml.xml", "graphmlz"))
def graphml(path: Path, encoding: str | None = None, directed: bool | None = None) -> GraphData:
    """A GraphML graph. Where ids are only numbers, `name` or `label` names the nodes."""
    found, graphs = Declared(), []

    def visit(element: Element, around: list[Element]) -> None:
        tag, attributes = element.tag, element.attributes
        parent = around[-1].tag if around else ""
        if tag == "data" and parent in ("node", "edge"):
            around[-1].values[element.required("key")] = "".join(element.text).strip()
        elif tag == "node" and parent == "graph":
            found.nodes.append(element)
        elif tag == "edge" and parent == "graph":
            found.edges.append(element)
            usual = around[-1].attributes.get("edgedefault") == "directed"
            found.arcs.append(attributes.get("directed", str(usual)).lower() in ("true", "1"))
        elif tag == "default" and parent == "key":
            around[-1].values["default"] = "".join(element.text).strip()
        elif tag == "key" and parent == "graphml":
            name = attributes.get("attr.name") or element.required("id")
            key = Key(name, attributes.get("attr.type", "string"), element.values.get("default"))
            for owner, keys in found.keys.items():
                if attributes.get("for", "all") in (owner, "all"):
                    keys[element.required("id")] = key
        elif tag == "NodeLabel" and (nodes := [each for each in around if each.tag == "node"]):
            found.keys["node"]["yEd label"] = Key("label")
            nodes[-1].values.setdefault("yEd label", "".join(element.text))
        elif tag == "graph" and parent == "graphml":
            graphs.append(element)
        if tag == "hyperedge" or len(graphs) > 1:
            raise InputError(f"line {element.line}: this <{tag}> is not read; give one plain graph")

    walk(path, encoding, "graphml", visit)
    data = found.data(directed)
    if "weight" not in map(str.lower, data.edge_attributes):
        data.weight = "value"
    if all(re.fullmatch(r"n?\d+(::n\d+)*", str(name)) for name in data.names):
        _name_by_attribute(data)
    return data


def _name_by_attribute(data: GraphData) -> None:
    by_lower = {key.lower(): key for key in data.attributes}
    for key in (by_lower[each] for each in ("name", "label") if each in by_lower):
        names = list(map(tidy, data.attributes[key]))
        # Data for learning keeps each node's class under "label".
        if all(names) and 2 * len(set(names)) > len(names):
            data.names = names
            data.notices.append(f"Nodes are named by the attribute {key!r}.")
            return
