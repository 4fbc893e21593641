"""GEXF of any version, from Gephi."""

from pathlib import Path

from benchbench import GraphData, reader
from benchbench_plugins.readers._files import patterns
from benchbench_plugins.readers.formats._xml import Declared, Element, Key, tidy, walk

# Gephi writes a weight that changes with time under this id, which it may not declare.
_WEIGHT_ID, _WEIGHT = "weight", Key("weight", "double", "1")


@reader(patterns=patterns("gexf"))
def gexf(path: Path, encoding: str | None = None, directed: bool | None = None) -> GraphData:
    """A GEXF graph, with nodes named by their labels. Time is left out."""
    found, notices = Declared(), []

    def visit(element: Element, around: list[Element]) -> None:
        tag, attributes = element.tag, element.attributes
        if tag == "attvalue" and len(around) > 2:
            reference = attributes.get("id") or element.required("for")
            around[-2].values[reference] = element.required("value")
            if reference == _WEIGHT_ID and around[-2].tag == "edge":
                found.keys["edge"][_WEIGHT_ID] = _WEIGHT
        elif tag == "node":
            found.nodes.append(element)
        elif tag == "edge" and len(around) > 2:
            found.edges.append(element)
            usual = around[1].attributes.get("defaultedgetype", "undirected")
            found.arcs.append(attributes.get("type", usual).lower() == "directed")
            if "weight" in attributes:
                found.keys["edge"][_WEIGHT_ID] = _WEIGHT
                element.values.setdefault(_WEIGHT_ID, attributes["weight"])
        elif tag == "default" and around:
            around[-1].values["default"] = "".join(element.text).strip()
        elif tag == "attribute" and (owner := around[-1].attributes.get("class")) in found.keys:
            name = attributes.get("title") or element.required("id")
            key = Key(name, attributes.get("type", "string"), element.values.get("default"))
            found.keys[owner][element.required("id")] = key
        elif tag == "graph" and attributes.get("mode") == "dynamic":
            notices.append("Time is not used: every edge counts, with the last value listed.")

    walk(path, encoding, "gexf", visit)
    data = found.data(directed)
    labels = (tidy(node.attributes.get("label")) for node in found.nodes)
    data.names = [label or str(name) for label, name in zip(labels, data.names, strict=True)]
    data.notices += notices
    return data
