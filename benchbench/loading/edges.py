"""Settles weights, direction and repeats, and builds the `Graph`."""

import reprlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from benchbench import limits
from benchbench.errors import InputError, did_you_mean
from benchbench.graphs.data import GraphData
from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.loading.names import listed
from benchbench.phrases import counted


def check_shape(data: GraphData) -> None:
    """Refuse data that is past the limits, or whose parts do not fit together."""
    names = data.names
    n_nodes = names.stop - names.start if isinstance(names, range) else len(names)
    limits.NODES.check(n_nodes)
    sources, targets = np.asarray(data.sources), np.asarray(data.targets)
    limits.EDGES.check(sources.size)
    if not sources.size:
        raise InputError("there are no edges, so modularity is undefined; give a graph with some")
    for ends in (sources, targets):
        whole = ends.shape == (sources.size,) and ends.dtype.kind in "iu"
        if not whole or ends.min() < 0 or ends.max() >= n_nodes:
            raise InputError(
                "`sources` and `targets` must be equally long lists of positions in `names`, "
                f"from 0 to {n_nodes - 1}"
            )
    data.sources, data.targets = sources, targets
    weights: dict[str, Any] = {} if data.weights is None else {"weights": data.weights}
    for columns, size in (
        (data.attributes, n_nodes),
        (weights | {**data.edge_attributes}, sources.size),
    ):
        for key, values in columns.items():
            if len(values) != size:
                raise InputError(f"{key!r} has {len(values):,} values; give {size:,}")


def choose_weights(data: GraphData, weight: bool | int | str | None) -> None:
    """Set `data.weights` as the option `weight` asks, and check them."""
    if weight is False:
        if data.weights is not None or data.edge_attributes:
            data.notices.append("Weights are not used, as asked.")
        data.weights = None
        return
    if weight is None or weight is True:
        usual = [key for key in data.edge_attributes if key.lower() == data.weight.lower()]
        if data.weights is None and usual:
            _take_attribute(data, data.weight if data.weight in usual else usual[0])
    elif str(weight) in data.edge_attributes:
        _take_attribute(data, str(weight))
    else:
        fix = did_you_mean(weight, data.edge_attributes)
        raise InputError(f"weight: there is no edge attribute {weight!r}; {fix}")
    if data.weights is not None:
        data.weights = _checked_weights(data, data.weights)
    elif weight is True:
        fix = did_you_mean("", data.edge_attributes)
        raise InputError(f"weight: true, but the graph has no weights; {fix}")
    elif unused := [key for key, values in data.edge_attributes.items() if _numeric(values)]:
        data.notices.append(
            f"Edge attributes not used as weights: {listed(unused)}. `weight` chooses one."
        )


def build_graph(data: GraphData, directed: bool | None, repeats: str | None) -> Graph:
    """Drop edges of weight 0, apply `directed`, and merge repeats."""
    n_nodes = len(data.names)
    sources, targets = np.asarray(data.sources), np.asarray(data.targets)
    weights = None if data.weights is None else np.asarray(data.weights)
    if weights is not None and not weights.all():
        kept = weights > 0
        if not kept.any():
            raise InputError(
                "every weight is 0, so modularity is undefined; fix them or set `weight: false`"
            )
        data.notices.append(f"Dropped {counted(int((~kept).sum()), 'edge')} of weight 0.")
        sources, targets, weights = sources[kept], targets[kept], weights[kept]
    arcs = bool(data.directed) and directed is not False
    if data.directed and not arcs:
        data.notices.append("Direction is not used, as asked.")
    with np.errstate(over="ignore"):
        graph = Graph.from_edges(n_nodes, sources, targets, weights, arcs)
        if not np.isfinite(2 * graph.weights.sum()):
            raise InputError("the weights are too large to add up; divide them by a constant")
    if merged := len(sources) - graph.n_edges:
        if (repeats or ("once" if weights is None else "sum")) == "sum":
            how = "their weights are summed; `repeats: once` keeps the largest"
        elif weights is None:
            graph, how = graph.unweighted(), "each counts once; `repeats: sum` counts them all"
        else:
            graph, how = _heaviest(graph, sources, targets, weights), "the largest weight is kept"
        data.notices.append(
            f"Merged {counted(merged, 'repeated arc' if arcs else 'repeated edge')}: {how}."
        )
    if directed and not arcs:
        data.notices.append("The source has no direction, so each edge became two opposite arcs.")
        ends = np.r_[graph.sources, graph.targets], np.r_[graph.targets, graph.sources]
        graph = Graph.from_edges(n_nodes, *ends, np.tile(graph.weights, 2), directed=True)
    return graph


def largest_component(graph: Graph) -> tuple[Graph, Ints]:
    """The weakly connected part with the most nodes (the first, on a tie), and its nodes."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((graph.weights, (graph.sources, graph.targets)), (graph.n_nodes,) * 2)
    _, component = connected_components(links, directed=False)
    with_edges = np.unique(component[graph.sources])
    inside = component == with_edges[np.bincount(component)[with_edges].argmax()]
    position, kept = (inside.cumsum() - 1).astype(np.int32), inside[graph.sources]
    ends = position[graph.sources[kept]], position[graph.targets[kept]]
    nodes = np.flatnonzero(inside)
    return Graph(len(nodes), *ends, graph.weights[kept], graph.directed), nodes


def _take_attribute(data: GraphData, key: str) -> None:
    values: list[Any] = list(data.edge_attributes[key])
    missing = sum(value is None for value in values)
    data.weights = [1 if value is None else value for value in values]
    gaps = f", and 1 for the {counted(missing, 'edge')} without it" if missing else ""
    data.notices.append(f"Weights are the edge attribute {key!r}{gaps}.")


def _numeric(values: Sequence[object]) -> bool:
    return all(isinstance(value, Real | None) for value in values) and len(set(values)) > 1


def _checked_weights(data: GraphData, given: Any) -> Floats:
    try:
        weights = np.asarray(given, np.float64)
        if weights.ndim != 1:
            raise TypeError
    except (TypeError, ValueError, OverflowError):
        weights = np.full(len(given), np.nan)
        for edge, value in enumerate(given):
            with suppress(TypeError, ValueError, OverflowError):
                weights[edge] = float(value)
    bad = ~np.isfinite(weights) | (weights < 0)
    if bad.any():
        edge = int(bad.argmax())
        source, target = (
            data.names[np.asarray(ends)[edge]] for ends in (data.sources, data.targets)
        )
        place = f"{data.place_of_edge(edge)}: " if data.place_of_edge else ""
        value = next(islice(given, edge, None))
        shown = f"{value:g}" if isinstance(value, float | np.number) else reprlib.repr(value)
        raise InputError(
            f"{place}the edge from {source!r} to {target!r} has the weight {shown}; "
            "weights must be finite numbers and not negative, or set `weight: false`"
        )
    return weights


def _heaviest(graph: Graph, sources: Ints, targets: Ints, weights: Floats) -> Graph:
    """`graph` with the largest listed weight on each of its edges."""
    if not graph.directed:
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    _, edge = np.unique(sources.astype(np.int64) * graph.n_nodes + targets, return_inverse=True)
    largest = np.zeros(graph.n_edges)
    np.maximum.at(largest, edge, weights)
    return Graph(graph.n_nodes, graph.sources, graph.targets, largest, graph.directed)
