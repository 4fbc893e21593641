"""Restates a graph in memory as `GraphData`: another library's graph, a matrix or an AnnData."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from benchbench.errors import InputError, did_you_mean
from benchbench.graphs.data import GraphData
from benchbench.graphs.graph import Graph
from benchbench.loading.names import text_of


def is_instance(given: Any, library: str, kind: str) -> bool:
    """Whether it is of a library's class. A library that was never imported cannot have made it."""
    return library in sys.modules and isinstance(given, getattr(sys.modules[library], kind))


def is_anndata(given: Any) -> bool:
    """Whether it has cells and graphs among them, as AnnData and MuData do."""
    return hasattr(given, "obsp") and hasattr(given, "obs")


def as_data(given: Any, directed: bool | None = None, two_mode: bool | None = None) -> GraphData:
    """A `GraphData` that the caller may change without touching what was given."""
    if isinstance(given, GraphData):
        return replace(given, notices=[*given.notices], named_notices=[*given.named_notices])
    if isinstance(given, Graph):
        edges = given.sources, given.targets, given.weights if given.weighted else None
        return GraphData(range(given.n_nodes), *edges, given.directed, sides=given.sides)
    if isinstance(given, np.ndarray) or hasattr(given, "tocoo"):
        return GraphData.from_array(given, 0, directed, two_mode)
    if is_anndata(given):
        return from_anndata(given, directed)
    for library, convert in (("networkx", _from_networkx), ("igraph", _from_igraph)):
        if is_instance(given, library, "Graph"):
            return convert(given)
    raise InputError(
        f"got {type(given).__name__}, which is not a graph; give a networkx or igraph graph, "
        "a DataFrame, a NumPy or SciPy matrix, an AnnData, a Graph or a GraphData"
    )


def from_anndata(cells: Any, directed: bool | None, matrix: str = "connectivities") -> GraphData:
    """The neighbour graph, with the columns of `obs` as node attributes."""
    if matrix not in cells.obsp:
        fix = "run scanpy.pp.neighbors first"
        if len(cells.obsp):
            fix = f"set `matrix` to one that is there; {did_you_mean(matrix, cells.obsp)}"
        raise InputError(f"there is no obsp[{matrix!r}]; {fix}")
    names = list(map(str, cells.obs.index))
    data = GraphData.from_matrix(cells.obsp[matrix], names, directed=directed)
    data.attributes = {str(key): values.tolist() for key, values in cells.obs.items()}
    data.notices.insert(0, f"Read the matrix obsp[{matrix!r}].")
    return data


def _from_networkx(graph: Any) -> GraphData:
    position = {node: number for number, node in enumerate(graph)}
    edges = [*iter(graph.edges(data=True))]  # Asked for its length, the view walks all the edges.
    return GraphData(
        list(map(text_of, graph)),
        [position[edge[0]] for edge in edges],
        [position[edge[1]] for edge in edges],
        directed=graph.is_directed(),
        attributes=_columns([values for _, values in graph.nodes(data=True)]),
        edge_attributes=_columns([edge[2] for edge in edges]),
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
    keys = dict.fromkeys(chain.from_iterable(records))
    return {str(key): [record.get(key) for record in records] for key in keys}


def own_index(given: Any, read: Sequence[object], names: list[str], kinds: Sequence[str]) -> Any:
    """The nodes called `names` as the user's object has them. It had them in the order `read`."""
    keys = (
        _keys_in_frame(given, read, kinds)
        if is_instance(given, "pandas", "DataFrame")
        else _keys(given)
    )
    if keys is None or len(keys) != len(read):
        return None
    if names == read:
        return keys
    position = {name: at for at, name in enumerate(read)}
    if hasattr(keys, "take") and position.keys() >= set(names):
        return keys.take([position[name] for name in names])
    return [keys[position[name]] if name in position else name for name in names]


def _keys(given: Any) -> Any:
    if is_anndata(given):
        return given.obs.index
    if is_instance(given, "networkx", "Graph"):
        return list(given)
    if is_instance(given, "igraph", "Graph"):
        named = [key for key in ("name", "_nx_name") if key in given.vs.attributes()]
        return given.vs[named[0]] if named else range(given.vcount())
    if isinstance(given, Graph):
        return range(given.n_nodes)
    return range(given.shape[0]) if hasattr(given, "shape") else None


def _keys_in_frame(frame: Any, names: Sequence[object], kinds: Sequence[str]) -> Any:
    if len(frame) == len(names) and list(map(text_of, frame.index)) == names:
        return frame.index
    wanted, found = set(names), dict[object, object]()
    # Whole numbers come first, as pandas makes floats of them in a column with gaps.
    columns = sorted((each for _, each in frame.items()), key=lambda each: each.dtype.kind == "f")
    for values in (*columns, frame.index, frame.columns):
        if len(found) < len(wanted):
            with suppress(TypeError):  # A column of lists.
                named = {text_of(value): value for value in values.unique().tolist()}
                # Where two kinds of node share names, each has its kind in front.
                named |= {
                    f"{kind} {name}": (kind, value)
                    for kind in kinds
                    if str(names[0]).startswith(f"{kinds[0]} ")
                    for name, value in named.items()
                }
                found = {name: named[name] for name in named if name in wanted} | found
    if len(found) < len(wanted):
        return None
    keys = [found[name] for name in names]
    if all(type(key) is tuple and len(key) == 2 and key[0] in kinds for key in keys):
        return sys.modules["pandas"].MultiIndex.from_tuples(keys, names=["kind", "node"])
    return keys
