"""Applies the metrics to partitions, giving each metric what it asks for."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from benchbench.analysis.scored import pieces
from benchbench.errors import describe
from benchbench.graphs.graph import Floats, Ints
from benchbench.graphs.network import Network
from benchbench.plugin.kinds import Metric

_OF_THE_TRUTH = ("truth", "cover")


def metric_columns(
    network: Network,
    resolution: float,
    count: int,
    labels_of: Callable[[Ints], Ints],
    metrics: Sequence[Metric],
    faults: dict[str, str],
) -> dict[str, Floats]:
    """Score `count` partitions, of which the first is the best.

    A metric that fails is left empty, and noted in `faults`.
    """
    rows = np.arange(count)
    columns = {metric.name: np.full(count, np.nan) for metric in metrics}
    if not count:
        return columns
    cover = network.cover
    arrays = {"truth": network.truth, "cover": cover, "reference": labels_of(rows[:1])[0]}
    lacking = [name for name in _OF_THE_TRUTH if arrays[name] is None]
    usable = [metric for metric in metrics if not any(map(metric.takes, lacking))]
    covered = None if cover is None or cover[:, 0].min() >= 0 else cover[:, 0] >= 0
    every_node, covered_nodes = (
        {"graph": network.graph, "resolution": resolution}
        | {name: _frozen(array[nodes]) for name, array in arrays.items() if array is not None}
        for nodes in (..., ... if covered is None else covered)
    )
    for piece in pieces(rows, network.graph):
        labels = labels_of(piece)
        covered_labels = labels if covered is None else _frozen(labels[:, covered])
        for metric in list(usable):
            narrowed = any(map(metric.takes, _OF_THE_TRUTH)) and not metric.takes("graph")
            seen, offered = (covered_labels, covered_nodes) if narrowed else (labels, every_node)
            try:
                columns[metric.name][piece] = _measure(metric, seen, offered)
            except (Exception, SystemExit) as error:
                faults[f"the metric {metric.name}"] = describe(error)
                columns[metric.name][:] = np.nan
                usable.remove(metric)
    return columns


def _measure(metric: Metric, labels: Ints, offered: dict[str, Any]) -> Floats:
    arguments = {name: value for name, value in offered.items() if metric.takes(name)}
    if "graph" in arguments:
        arguments["graph"] = copy.copy(arguments["graph"])
    if metric.batch:
        return np.asarray(metric(labels, **arguments), np.float64).reshape(len(labels))
    return np.array([float(metric(row, **arguments)) for row in labels])


def _frozen(array: Ints) -> Ints:
    array = np.array(array, order="C")
    array.setflags(write=False)
    return array
