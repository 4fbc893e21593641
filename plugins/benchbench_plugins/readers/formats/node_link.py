"""Graphs in JSON, as a list of nodes and a list of links.

networkx's own reader takes d3's positions for the names of new nodes, so the lists are joined here.
"""

import json
from pathlib import Path
from reprlib import repr as brief
from typing import Any

from benchbench import GraphData, InputError, reader
from benchbench_plugins.readers._files import MOST_VALUES, patterns, read_text

_Record = dict[str, Any]


@reader(patterns=patterns("json", "cyjs"))
def node_link(path: Path, encoding: str | None = None, directed: bool | None = None) -> GraphData:
    """Node-link JSON, from networkx, d3, Cytoscape, graphology or vis."""
    try:
        document = json.loads(read_text(path, encoding))
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: the JSON is broken or cut short; fix it") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply; flatten it") from None
    nodes, links, stated = _lists(document)
    keys = [_first(node, "id", "key", "name", "label") for node in nodes]
    ends = [(_first(link, "source", "from"), _first(link, "target", "to")) for link in links]
    if not nodes:
        keys = list(dict.fromkeys(str(end) for pair in ends for end in pair if end is not None))
    position = _positions(keys, ends)

    def node(end: Any, link: int) -> int:
        if end is None or str(end) not in position:
            raise InputError(f"link {link}: no node has the id {brief(end)}; declare it")
        return position[str(end)]

    attributes = _columns(nodes, ("id", "key"))
    edge_attributes = _columns(links, ("source", "target", "from", "to", "id", "key", "index"))
    names = [str(at if key is None else key) for at, key in enumerate(keys)]
    if all(map(str.isdecimal, names)):
        labels = attributes.get("name") or attributes.get("label") or [None]
        if None not in labels and len(set(map(str, labels))) == len(names):
            names = list(map(str, labels))
    return GraphData(
        names,
        [node(source, at) for at, (source, _) in enumerate(ends, 1)],
        [node(target, at) for at, (_, target) in enumerate(ends, 1)],
        directed=bool(directed or stated),
        attributes=attributes,
        edge_attributes=edge_attributes,
        weight="weight" if "weight" in map(str.lower, edge_attributes) else "value",
        place_of_edge=lambda edge: f"link {edge + 1}",
        by_appearance=not nodes,
    )


def _lists(document: Any) -> tuple[list[_Record], list[_Record], bool]:
    """The nodes, the links, and whether they are said to be directed."""
    top = _flat(document, "graph", "options", "elements") if isinstance(document, dict) else {}
    nodes = top.get("nodes", [])
    links = top.get("links", top.get("edges")) if top else document
    if not (
        isinstance(nodes, list)
        and isinstance(links, list)
        and all(isinstance(link, dict) for link in links)
    ):
        raise InputError(
            "this JSON is not node-link data; give `nodes`, and `links` or `edges` with a "
            "`source` and a `target` each"
        )
    records = [node if isinstance(node, dict) else {"id": node} for node in nodes]
    nodes, links = ([_flat(one, "data", "attributes") for one in each] for each in (records, links))
    return nodes, links, top.get("directed") is True or top.get("type") == "directed"


def _flat(record: _Record, *holders: str) -> _Record:
    """The record, with the keys of these inner records beside its own."""
    inner = [record[key] for key in holders if isinstance(record.get(key), dict)]
    if not inner:
        return record
    return {
        key: value for part in (*inner, record) for key, value in part.items() if key not in holders
    }


def _first(record: _Record, *keys: str) -> Any:
    value = next((record[key] for key in keys if key in record), None)
    # After a layout, d3 has put each node in the place of its id.
    return _first(value, "id", "name") if isinstance(value, dict) else value


def _positions(keys: list[Any], ends: list[tuple[Any, Any]]) -> dict[str, int]:
    """Each node's position by what links call it: its id, or as in d3, the position itself."""
    numbered = all(type(end) is int for pair in ends for end in pair)
    if numbered and not any(type(key) is int for key in keys):
        ids = set(map(str, keys))
        if not all(str(end) in ids for pair in ends for end in pair):
            return {str(at): at for at in range(len(keys))}
    position: dict[str, int] = {}
    for at, key in enumerate(keys):
        if position.setdefault(str(key), at) != at:
            raise InputError(f"the id {brief(key)} is used twice; give each node its own")
    return position


def _columns(records: list[_Record], apart: tuple[str, ...]) -> dict[str, list[object]]:
    keys = dict.fromkeys(key for record in records for key in record if key not in apart)
    MOST_VALUES.check(len(keys) * len(records))
    return {key: [record.get(key) for record in records] for key in keys}
