"""Graphs in JSON, as a list of nodes and a list of links.

networkx's own reader takes d3's positions for the names of new nodes, so the lists are joined here.
"""

import json
from itertools import chain
from pathlib import Path
from typing import Any

from benchbench import GraphData, InputError, reader
from benchbench_plugins.readers._files import MOST_VALUES, patterns, read_text
from benchbench_plugins.readers.formats._listing import (
    by_ids,
    name_by_attribute,
    weigh_by_attribute,
)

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
    keys = _first_of(nodes, "id", "key", "name", "label")
    ends = [_first_of(links, "source", "from"), _first_of(links, "target", "to")]
    texts = [[None if end is None else str(end) for end in each] for each in ends]
    ids = [str(at if key is None else key) for at, key in enumerate(keys)]
    if not nodes:
        ids = list(dict.fromkeys(filter(None, chain.from_iterable(zip(*texts, strict=True)))))
    numbered = {int} >= set(map(type, chain(*ends))) and int not in map(type, keys)
    positions = numbered and not set(ids).issuperset(chain(*texts))
    called = list(map(str, range(len(ids)))) if positions else ids
    data = by_ids(called, texts, lambda at: f"node {at + 1}", lambda at: f"link {at + 1}")
    data.names, data.directed, data.by_appearance = ids, bool(directed or stated), not nodes
    data.attributes = _columns(nodes, ("id", "key"))
    data.edge_attributes = _columns(links, ("source", "target", "from", "to", "id", "key", "index"))
    weigh_by_attribute(data)
    if all(map(str.isdecimal, ids)):
        name_by_attribute(data)
    return data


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
    if record.keys().isdisjoint(holders):
        return record
    inner = [key for key in holders if isinstance(record.get(key), dict)]
    parts = (*map(record.__getitem__, inner), record)
    return {key: value for part in parts for key, value in part.items() if key not in inner}


def _first_of(records: list[_Record], *keys: str) -> list[Any]:
    """Each record's value for the first of the keys that it has."""
    key, *others = keys
    found = [record.get(key) for record in records]
    if others and None in found:
        pairs = zip(found, _first_of(records, *others), strict=True)
        found = [other if value is None else value for value, other in pairs]
    # After a layout, d3 has put each node in the place of its id.
    return [each.get("id", each.get("name")) if type(each) is dict else each for each in found]


def _columns(records: list[_Record], apart: tuple[str, ...]) -> dict[str, list[object]]:
    keys = [key for key in dict.fromkeys(chain.from_iterable(records)) if key not in apart]
    MOST_VALUES.check(len(keys) * len(records))
    return {key: [record.get(key) for record in records] for key in keys}
