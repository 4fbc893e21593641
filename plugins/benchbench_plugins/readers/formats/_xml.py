"""What GraphML and GEXF share: XML as a tree, and nodes and edges with declared attributes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from reprlib import repr as brief
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from benchbench import GraphData, InputError
from benchbench_plugins.readers._files import MOST_VALUES, read_bytes, read_text
from benchbench_plugins.readers.formats._listing import by_ids

_MOST_DEPTH = 200
_NUMERIC = {"int", "integer", "long", "float", "double", "short", "byte", "bigdecimal"}


class Key(NamedTuple):
    """A declared attribute of nodes or of edges."""

    name: str
    type: str = "string"
    default: str | None = None

    @classmethod
    def of(cls, declared: Element, name: str, type: str) -> "Key":
        """The key that an element declares, in the XML attributes of these names."""
        called = declared.get(name) or declared.get("id", "")
        return cls(called, declared.get(type, "string"), declared.findtext("default"))


class Document:
    """An XML file. ElementTree's own parser would expand entities, so expat builds the tree."""

    def __init__(self, path: Path, encoding: str | None, root: str) -> None:
        self._content = read_text(path, encoding) if encoding else read_bytes(path)
        parser, tree = expat.ParserCreate(), TreeBuilder()
        parser.buffer_text, parser.StartDoctypeDeclHandler = True, _refuse_declarations
        parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
        parser.CharacterDataHandler = tree.data
        try:
            parser.Parse(self._content, True)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise InputError(
                f"line {parser.CurrentLineNumber}: the XML is broken or cut short "
                f"({str(error).partition(': line')[0]}); fix it, or if it is not UTF-8 set "
                "`encoding`"
            ) from None
        self.root = tree.close()
        if not self.root.tag.endswith(root):
            raise self.fault(self.root, f"it is <{self.root.tag}>, not <{root}>; set `format`")
        if prefix := self.root.tag.removesuffix(root):
            for element in self.root.iter():
                element.tag = element.tag.removeprefix(prefix)
        level = [self.root]
        for _ in range(_MOST_DEPTH):
            level = [*filter(len, chain.from_iterable(level))]
        if level:
            raise self.fault(level[0], f"over {_MOST_DEPTH} levels of nesting; flatten it")

    def place(self, element: Element) -> str:
        """An element's line. The tree keeps none, so the text is parsed again."""
        parser, lines = expat.ParserCreate(), []
        parser.StartElementHandler = lambda *_: lines.append(parser.CurrentLineNumber)
        parser.Parse(self._content, True)
        return f"line {lines[list(self.root.iter()).index(element)]}"

    def fault(self, element: Element, said: str) -> InputError:
        """The error about an element."""
        return InputError(f"{self.place(element)}: {said}")

    def data(self, nodes: Sequence[Element], edges: Sequence[Element]) -> GraphData:
        """The graph, with nodes named by id in the order they were declared."""
        return by_ids(
            [node.get("id") for node in nodes],
            [[edge.get(side) for edge in edges] for side in ("source", "target")],
            lambda node: self.place(nodes[node]),
            lambda edge: self.place(edges[edge]),
        )

    def columns(
        self,
        elements: Sequence[Element],
        keys: Mapping[Any, Key],
        values: Iterable[tuple[int, str | None, str | None]],
    ) -> dict[str, list[object]]:
        """Values by attribute name, from the position, key and text of each.

        networkx declares a name once for each type.
        """
        MOST_VALUES.check(len(elements) * len(keys))
        found: dict[str, list[object]] = {}
        read = {
            each: _number if key.type.lower() in _NUMERIC else str for each, key in keys.items()
        }
        for reference, (name, _, default) in keys.items():
            if name not in found or default is not None:
                found[name] = [default and read[reference](default.strip())] * len(elements)
        for at, reference, text in values:
            if reference not in keys or text is None:
                said = f"the attribute {brief(reference)} has no value, or is not declared"
                raise self.fault(elements[at], f"{said} for a <{elements[at].tag}>; correct it")
            found[keys[reference].name][at] = read[reference](text.strip())
        return found


def _refuse_declarations(name: str, system: object, public: object, declares: bool) -> None:
    if declares:
        raise InputError(
            "the DOCTYPE has declarations, such as entities, which can expand without limit; "
            "remove it"
        )


def _number(text: str) -> object:
    try:
        return int(text) if text.lstrip("+-").isdecimal() else float(text)
    except ValueError:
        return text
