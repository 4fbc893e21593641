"""Restates a networkx graph, an igraph graph or a `Graph` as `GraphData`."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from benchbench.errors import InputError
from benchbench.graphs.data import GraphData
from benchbench.graphs.graph import Graph
from benchbench.loading.names import text_of


def as_data(given: Any) -> GraphData:
    """A `GraphData` that the caller may change without touching what was given."""
    if isinstance(given, GraphData):
        return replace(given, notices=[*given.notices], named_notices=[*given.named_notices])
    if isinstance(given, Graph):
        weights = given.weights if given.weighted else None
        return GraphData(
            range(given.n_nodes), given.sources, given.targets, weights, given.directed
        )
    # A library that was never imported cannot have made the graph.
    for library, convert in (("networkx", _from_networkx), ("igraph", _from_igraph)):
        if library in sys.modules and isinstance(given, sys.modules[library].Graph):
            return convert(given)
    raise InputError(
        f"got {type(given).__name__}, which is not a graph; "
        "give a networkx or igraph graph, a Graph or a GraphData"
    )


def _from_networkx(graph: Any) -> GraphData:
    position = {node: number for number, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    return GraphData(
        [text_of(node) for node in graph],
        [position[source] for source, _, _ in edges],
        [position[target] for _, target, _ in edges],
        directed=graph.is_directed(),
        attributes=_columns([values for _, values in graph.nodes(data=True)]),
        edge_attributes=_columns([values for _, _, values in edges]),
    )


def _from_igraph(graph: Any) -> GraphData:
    attributes = {key: graph.vs[key] for key in graph.vs.attributes()}
    names = attributes.get("name") or attributes.get("_nx_name") or [None] * graph.vcount()
    edges = graph.get_edgelist()
    return GraphData(
        [text_of(name) or str(number) for number, name in enumerate(names)],
        [source for source, _ in edges],
        [target for _, target in edges],
        directed=graph.is_directed(),
        attributes=attributes,
        edge_attributes={key: graph.es[key] for key in graph.es.attributes()},
    )


def _columns(records: Sequence[Mapping[Any, object]]) -> dict[str, list[object]]:
    keys = dict.fromkeys(key for record in records for key in record)
    return {str(key): [record.get(key) for record in records] for key in keys}
