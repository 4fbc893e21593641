"""What GraphML and GEXF share: a safe walk over XML, and nodes and edges declared by id."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from reprlib import repr as brief
from typing import NamedTuple
from xml.parsers import expat

from benchbench import GraphData, InputError
from benchbench_plugins.readers._direction import set_direction
from benchbench_plugins.readers._files import MOST_VALUES, read_bytes, read_text

_MOST_DEPTH = 200
_NUMERIC = {"int", "integer", "long", "float", "double", "short", "byte", "bigdecimal"}


@dataclass(slots=True)
class Element:
    """An element whose end has been reached. Tags have no namespace prefix."""

    tag: str
    attributes: dict[str, str]
    line: int
    text: list[str] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    """What its children say about it, by the id of an attribute."""

    def required(self, attribute: str) -> str:
        """The value of an XML attribute that the format demands."""
        if attribute not in self.attributes:
            raise InputError(f"line {self.line}: the <{self.tag}> has no {attribute}; add one")
        return self.attributes[attribute]


class Key(NamedTuple):
    """A declared attribute of nodes or of edges."""

    name: str
    type: str = "string"
    default: str | None = None


def walk(
    path: Path, encoding: str | None, root: str, visit: Callable[[Element, list[Element]], None]
) -> None:
    """Call `visit` with each element as it ends, and with the elements around it."""
    parser, stack = expat.ParserCreate(), list[Element]()

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag.rpartition(":")[2], attributes, parser.CurrentLineNumber)
        if not stack and element.tag != root:
            raise InputError(f"line {element.line}: it is <{tag}>, not <{root}>; set `format`")
        if len(stack) > _MOST_DEPTH:
            raise InputError(
                f"line {element.line}: over {_MOST_DEPTH} levels of nesting; flatten it"
            )
        stack.append(element)

    def doctype(name: str, system: str | None, public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            raise InputError(
                f"line {parser.CurrentLineNumber}: the DOCTYPE has declarations, such as entities, "
                "which can expand without limit; remove it"
            )

    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = doctype
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: visit(stack.pop(), stack)
    parser.CharacterDataHandler = lambda text: stack[-1].text.append(text)
    try:
        parser.Parse(read_text(path, encoding) if encoding else read_bytes(path), True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(
            f"line {parser.CurrentLineNumber}: the XML is broken or cut short "
            f"({str(error).partition(': line')[0]}); fix it, or if it is not UTF-8 set `encoding`"
        ) from None


@dataclass
class Declared:
    """The nodes, edges and attributes of a document, gathered during the walk."""

    nodes: list[Element] = field(default_factory=list)
    edges: list[Element] = field(default_factory=list)
    arcs: list[bool] = field(default_factory=list)
    keys: dict[str, dict[str, Key]] = field(default_factory=lambda: {"node": {}, "edge": {}})

    def data(self, directed: bool | None) -> GraphData:
        """The graph, with nodes named by id in the order they were declared."""
        position: dict[str, int] = {}
        for number, node in enumerate(self.nodes):
            if position.setdefault(node.required("id"), number) != number:
                raise InputError(
                    f"line {node.line}: the id {brief(node.required('id'))} is used twice; "
                    "give each node its own"
                )

        def end(edge: Element, side: str) -> int:
            if (name := edge.required(side)) not in position:
                raise InputError(f"line {edge.line}: no node has the id {brief(name)}; declare it")
            return position[name]

        lines = [edge.line for edge in self.edges]
        data = GraphData(
            list(map(tidy, position)),
            [end(edge, "source") for edge in self.edges],
            [end(edge, "target") for edge in self.edges],
            attributes=_columns(self.nodes, self.keys["node"]),
            edge_attributes=_columns(self.edges, self.keys["edge"]),
            place_of_edge=lambda edge: f"line {lines[edge]}",
        )
        set_direction(data, self.arcs, directed)
        return data


def tidy(name: object) -> str:
    """A name as it will be shown, so that two nodes spelt alike are seen to be namesakes."""
    return "" if name is None else unicodedata.normalize("NFC", str(name)).strip()


def _columns(elements: Sequence[Element], keys: Mapping[str, Key]) -> dict[str, list[object]]:
    """The elements' values by attribute name. networkx declares a name once for each type."""
    MOST_VALUES.check(len(elements) * len(keys))
    found: dict[str, list[object]] = {}
    for key in keys.values():
        if key.name not in found or key.default is not None:
            found[key.name] = [_typed(key.default, key)] * len(elements)
    for at, element in enumerate(elements):
        for reference, text in element.values.items():
            if reference not in keys:
                raise InputError(
                    f"line {element.line}: the attribute {brief(reference)} is not declared for "
                    f"a <{element.tag}>; declare it"
                )
            found[keys[reference].name][at] = _typed(text, keys[reference])
    return found


def _typed(text: str | None, key: Key) -> object:
    if text and key.type.lower() in _NUMERIC:
        for number in (int, float):
            with suppress(ValueError):
                return number(text)
    return text
