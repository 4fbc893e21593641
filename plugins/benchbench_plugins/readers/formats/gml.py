"""GML and LGL, parsed by igraph."""

import html
import re
import warnings
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchbench import GraphData, InputError, reader, text_of
from benchbench_plugins.readers._files import line_at, patterns, read_text
from benchbench_plugins.readers.formats._listing import weigh_by_attribute


@reader(patterns=patterns("gml"))
def gml(path: Path, encoding: str | None = None, directed: bool | None = None) -> GraphData:
    """A GML graph. Nodes are named by `label`, `name` or `id`; weights are `weight` or `value`."""
    text = re.sub(r"&#?\w{1,10};", _decoded, read_text(path, encoding))
    # igraph forgets which end of an undirected edge came first.
    if directed:
        text = re.sub(r"(?m)(^|\s)directed\s+0\b|(?<![\w\"])(graph\s*\[)", _as_directed, text)
    # igraph cannot tell NaN from a missing value, so a weight of NaN is given to it as text.
    if "nan" in text.lower():
        text = re.sub(r'(?i)("[^"]*")|\b((?:weight|value)\s+)[-+]?nan\b', _quoted_nan, text)
    graph = _parsed("Read_GML", text)
    nodes = {key: _present(graph.vs[key]) for key in graph.vs.attributes()}
    edges = {key: _present(graph.es[key]) for key in graph.es.attributes()}
    candidates = [nodes[key] for key in ("label", "name", "id") if key in nodes]
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int64)

    def place(edge: int) -> str:
        found = next(islice(re.finditer(r"\bedge\s*\[", text), edge, None), None)
        return f"line {line_at(text, found.start())}" if found else f"edge {edge + 1}"

    names = [
        next(filter(None, map(text_of, choices)), str(node))
        for node, choices in enumerate(zip(*candidates, strict=True))
    ]
    data = GraphData(names, ends[0::2], ends[1::2], None, graph.is_directed(), nodes)
    data.edge_attributes, data.place_of_edge = edges, place
    weigh_by_attribute(data)
    return data


def _decoded(entity: re.Match[str]) -> str:
    """An entity as its character, leaving igraph the two that it must see as entities."""
    character = html.unescape(entity[0])
    return {'"': "&quot;", "&": "&amp;"}.get(character, character)


def _quoted_nan(found: re.Match[str]) -> str:
    return found[1] or f'{found[2]}"nan"'


def _as_directed(found: re.Match[str]) -> str:
    return f"{found[2]} directed 1 " if found[2] else found[1]


def _present(values: Iterable[Any]) -> list[Any]:
    return [None if value == "" or value != value else value for value in values]


def _parsed(method: str, text: str, **options: Any) -> Any:
    """The graph that a method such as `Read_GML` finds in the text."""
    import igraph

    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        copy = Path(folder, "graph")
        copy.write_text(text, "utf-8")
        try:
            return getattr(igraph.Graph, method)(str(copy), **options)
        except (igraph.InternalError, UnicodeDecodeError) as error:
            # igraph may quote half a character, and then fails to decode its own message.
            said = error.object if isinstance(error, UnicodeDecodeError) else str(error).encode()
            reason = re.sub(r"^Error at \S+ |\.? -- .*", "", said.decode(errors="replace"))
            raise InputError(f"{reason}; fix it, or fetch the whole file") from None


@reader(patterns=patterns("lgl"))
def lgl(path: Path, encoding: str | None = None, directed: bool | None = None) -> Any:
    """Large Graph Layout: `# node`, then a line for each neighbour, with any weight."""
    lines = filter(None, map(str.strip, read_text(path, encoding).split("\n")))
    return _parsed("Read_Lgl", "\n".join([*lines, ""]), directed=bool(directed))
