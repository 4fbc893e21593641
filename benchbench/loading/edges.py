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
from benchbench.graphs.partitions import connected
from benchbench.loading.names import listed
from benchbench.loading.sides import edge_named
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
    sides: dict[str, Any] = {} if data.sides is None else {"sides": data.sides}
    for columns, size in (
        (sides | {**data.attributes}, n_nodes),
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
        if isinstance(data.weights, np.ndarray) and (negative := int((data.weights < 0).sum())):
            data.notices.append(f"So {counted(negative, 'negative weight')} became 1 as well.")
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
    if data.weights is not None and not (weights := np.asarray(data.weights)).all():
        if not weights.any():
            raise InputError(
                "every weight is 0, so modularity is undefined; fix them or set `weight: false`"
            )
        data.notices.append(f"Dropped {counted(int((weights == 0).sum()), 'edge')} of weight 0.")
        data.keep_edges(np.flatnonzero(weights))
    arcs = bool(data.directed) and (directed or (directed is None and data.sides is None))
    if data.directed and not arcs:
        why = "as asked" if directed is False else "as the data is two-mode"
        data.notices.append(f"Direction is not used, {why}.")
    with np.errstate(over="ignore"):
        if data.weights is not None and not np.isfinite(2 * np.abs(data.weights).sum()):
            raise InputError("the weights are too large to add up; divide them by a constant")
    graph = _without_repeats(data, bool(arcs), repeats)
    if not graph.n_edges:
        raise InputError("no edge is left, so modularity is undefined; give a graph with some")
    if directed and not arcs:
        data.notices.append("The source has no direction, so each edge became two opposite arcs.")
        ends = np.r_[graph.sources, graph.targets], np.r_[graph.targets, graph.sources]
        graph = _graph(data, *ends, np.tile(graph.weights, 2), True)
    return graph


def largest_component(graph: Graph) -> tuple[Graph, Ints]:
    """The weakly connected part with the most nodes (the first, on a tie), and its nodes."""
    component = connected(graph.n_nodes, graph.sources, graph.targets)
    with_edges = np.unique(component[graph.sources])
    nodes = np.flatnonzero(component == with_edges[np.bincount(component)[with_edges].argmax()])
    part = graph.subgraph(nodes)
    edges = part.sources, part.targets, part.weights
    return Graph(len(nodes), *edges, graph.directed, sides=part.sides), nodes


def negative_edge(data: GraphData, graph: Graph, nodes: Ints) -> str:
    """The first listed weight that leaves an edge negative in `graph`, which has these nodes."""
    if not graph.signed:
        return ""
    negative, weights = graph.weights < 0, np.asarray(data.weights)
    left = _pairs(data, nodes[graph.sources[negative]], nodes[graph.targets[negative]], False)
    edge = int(
        (np.isin(_pairs(data, data.sources, data.targets, False), left) & (weights < 0)).argmax()
    )
    return f"{edge_named(data, edge)} has the weight {weights[edge]:g}"


def _graph(data: GraphData, sources: Any, targets: Any, weights: Any, arcs: bool) -> Graph:
    return Graph.from_edges(
        len(data.names), sources, targets, weights, arcs, signed=True, sides=data.sides
    )


def _pairs(data: GraphData, sources: Any, targets: Any, arcs: bool) -> Ints:
    """A number for each edge, which its repeats share."""
    if not arcs:
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    return np.asarray(np.asarray(sources, np.int64) * len(data.names) + targets)


def _without_repeats(data: GraphData, arcs: bool, repeats: str | None) -> Graph:
    graph = _graph(data, data.sources, data.targets, data.weights, arcs)
    if graph.n_edges == np.size(data.sources):
        return graph
    summed = (repeats or ("once" if data.weights is None else "sum")) == "sum"
    how = "their weights are summed; `repeats: once` keeps the largest"
    distinct = graph.n_edges
    if data.weights is None:
        if not summed:
            graph, how = graph.unweighted(), "each counts once; `repeats: sum` counts them all"
    elif (weights := np.asarray(data.weights)).min() < 0 or not summed:
        pairs = _pairs(data, data.sources, data.targets, arcs)
        pairs, edge = np.unique(pairs, return_inverse=True)
        distinct = len(pairs)
        above, below = np.zeros((2, distinct))
        for total, parts in ((above, weights.clip(min=0)), (below, (-weights).clip(min=0))):
            (np.add if summed else np.maximum).at(total, edge, parts)
        merged = above - below if summed else np.where(above > below, above, -below)
        merged[np.isclose(above, below, 1e-12, 0)] = 0
        graph = _graph(data, *np.divmod(pairs, len(data.names)), merged, arcs)
        how = how if summed else "the weight farthest from 0 is kept"
        if mixed := np.count_nonzero(np.minimum(above, below)):
            data.notices.append(
                f"Edges listed with both signs: {mixed:,}, of which {distinct - graph.n_edges:,} "
                "cancel and are dropped."
            )
    extra = counted(np.size(data.sources) - distinct, "repeated arc" if arcs else "repeated edge")
    data.notices.append(f"Merged {extra}: {how}.")
    return graph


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
    if (bad := ~np.isfinite(weights)).any():
        edge = int(bad.argmax())
        value = next(islice(given, edge, None))
        shown = f"{value:g}" if isinstance(value, float | np.number) else reprlib.repr(value)
        raise InputError(f"{edge_named(data, edge)} has the weight {shown}; give a finite number")
    return weights
