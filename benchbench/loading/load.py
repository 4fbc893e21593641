"""Fetches a graph from its source and checks it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from benchbench.errors import InputError, at
from benchbench.graphs.data import GraphData
from benchbench.graphs.network import Network
from benchbench.loading.codes import refuse_codes
from benchbench.loading.edges import (
    build_graph,
    check_shape,
    choose_weights,
    largest_component,
    negative_edge,
)
from benchbench.loading.fetching import call, declared, frame_reader, reader_for
from benchbench.loading.libraries import as_data, from_anndata, is_anndata, is_instance, own_index
from benchbench.loading.names import note_lookalikes, tidy_names
from benchbench.loading.nodes import NodeFiles, add_node_table, settle_unmatched
from benchbench.loading.options import checked_options
from benchbench.loading.partitions import joined_partitions
from benchbench.loading.sides import settle_sides
from benchbench.loading.source import GraphSource
from benchbench.loading.truth import Groups, numbered_cover, true_groups
from benchbench.phrases import counted
from benchbench.plugin.kinds import Dataset
from benchbench.plugin.parameters import checked
from benchbench.plugin.registry import Registry

_FOR_READERS = {"format", "header", "sheet", "encoding", "unmatched"}
"""The options that have no effect unless a reader takes them up."""


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, and looking for them doubles its time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_without_collecting()
def load_network(source: GraphSource, registry: Registry) -> Network:
    """Load one graph, or raise `InputError`."""
    options = checked_options(source.options)
    with at(source.file or source.label):
        given, taken = _fetch(source, options, registry)
        data = as_data(given, options.get("directed"), options.get("two_mode"))
        check_shape(data)
        settle_sides(data, options.get("two_mode"))
        tidy_names(data)
        read = data.names
        note_lookalikes(data)
        # A plugin that takes `weight` has chosen the column, but its values are still checked.
        weight = options.get("weight")
        refuse_codes(data, weight)
        choose_weights(data, weight if isinstance(weight, bool) or "weight" not in taken else None)

    files = NodeFiles(registry, source.folder, options.get("encoding"))
    if "nodes" in options:
        add_node_table(data, options["nodes"], files)
    with at(source.file or source.label):
        settle_unmatched(data, options.get("unmatched"))
    groups = true_groups(data, options.get("truth"), files)
    with at(source.file or source.label):
        network = _network(source, data, groups, options)
    partitions = joined_partitions(data, options.get("partitions", {}), files, network.names)

    with at(source.file or source.label):
        taken |= {"encoding"} if files.took_encoding else set()
        taken |= set() if data.unmatched is None else {"unmatched"}
        for name in (options.keys() & _FOR_READERS) - taken:
            raise InputError(f"`{name}` has no effect on this kind of graph; remove it")
    index = own_index(source.library_graph, read, network.names, data.kinds)
    return replace(network, index=index, partitions=partitions)


def _fetch(
    source: GraphSource, options: dict[str, Any], registry: Registry
) -> tuple[Any, set[str]]:
    """What the source holds, and the options that were used up in getting it."""
    if source.file is not None:
        reader = reader_for(source.file, "graph", registry, options.get("format"))
        passed = declared(reader, options)
        given = call(reader, source.file, **checked(reader, passed | source.parameters))
        return given, {"format", *passed}
    if source.dataset is not None:
        dataset = registry.get(Dataset, source.dataset)
        passed = declared(dataset, {key: options[key] for key in options.keys() - {"truth"}})
        return call(dataset, **checked(dataset, passed | source.parameters)), set(passed)
    given, parameters = source.library_graph, dict(source.parameters)
    if is_instance(given, "pandas", "DataFrame"):
        reader = frame_reader(registry)
        passed = declared(reader, options)
        return call(reader, given, **checked(reader, passed | parameters)), set(passed)
    if is_anndata(given) and "matrix" in parameters:
        given = from_anndata(given, options.get("directed"), str(parameters.pop("matrix")))
    for name in parameters:
        raise InputError(f"{name!r} is not an option of this kind of graph; remove it")
    return given, set()


def _network(
    source: GraphSource, data: GraphData, groups: list[Groups] | None, options: dict[str, Any]
) -> Network:
    graph = build_graph(data, options.get("directed"), options.get("repeats"))
    names, nodes = list(map(str, data.names)), graph.given
    if options.get("largest_component"):
        whole = graph
        graph, nodes = largest_component(whole)
        names = [names[node] for node in nodes]
        groups = groups and [groups[node] for node in nodes]
        data.notices.append(
            f"Kept the largest component, which drops {counted(whole.n_nodes - len(nodes), 'node')}"
            f" and {counted(whole.n_edges - graph.n_edges, 'edge')}."
        )
    if loops := int((graph.sources == graph.targets).sum()):
        data.notices.append(f"Kept {counted(loops, 'self-loop')}.")
    if alone := len(graph.isolated):
        data.notices.append(f"Kept {counted(alone, 'isolated node')}.")
    fits_survey = graph.directed and graph.sides is None and not graph.signed
    if options.get("survey") and not fits_survey:
        raise InputError(
            "survey: people's choices are arcs among one kind of node, with no negative weight; "
            "remove the option"
        )
    cover, truth_names = numbered_cover(groups) if groups and any(groups) else (None, [])
    overlapping = cover if cover is not None and cover.shape[1] > 1 else None
    truth = cover[:, 0] if cover is not None and overlapping is None else None
    return Network(
        source.label,
        graph,
        names,
        truth,
        truth_names,
        data.notices,
        data.named_notices,
        dict(data.facts),
        origin=source.dataset or f"{source.file or source.label} {options.get('sheet', '')}",
        parameters=dict(source.parameters),
        negative_edge=negative_edge(data, graph, nodes),
        overlapping=overlapping,
        survey=fits_survey and options.get("survey", data.survey),
    )
