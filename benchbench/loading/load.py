"""Fetches a graph from its source and checks it."""

from typing import Any

from benchbench.errors import InputError, at
from benchbench.graphs.data import GraphData
from benchbench.graphs.network import Network
from benchbench.loading.edges import build_graph, check_shape, choose_weights, largest_component
from benchbench.loading.fetching import call, declared, reader_for
from benchbench.loading.libraries import as_data
from benchbench.loading.names import note_lookalikes, tidy_names
from benchbench.loading.nodes import NodeFiles, add_node_table, numbered, true_groups
from benchbench.loading.options import checked_options
from benchbench.loading.source import GraphSource
from benchbench.phrases import counted
from benchbench.plugin.kinds import Dataset
from benchbench.plugin.parameters import checked
from benchbench.plugin.registry import Registry

_APPLIED_HERE = frozenset({"directed", "weight", "truth", "nodes", "repeats", "largest_component"})


def load_network(source: GraphSource, registry: Registry) -> Network:
    """Load one graph, or raise `InputError`."""
    options = checked_options(source.options)
    with at(source.file or source.label):
        given, taken = _fetch(source, options, registry)
        data = as_data(given)
        check_shape(data)
        tidy_names(data)
        note_lookalikes(data)
        # A plugin that takes `weight` has chosen the column, but its values are still checked.
        weight = options.get("weight")
        choose_weights(data, weight if isinstance(weight, bool) or "weight" not in taken else None)

    files = NodeFiles(registry, source.folder, options.get("encoding"))
    if "nodes" in options:
        add_node_table(data, options["nodes"], files)
    groups = true_groups(data, options.get("truth"), files)

    with at(source.file or source.label):
        used = _APPLIED_HERE | taken | ({"encoding"} if files.took_encoding else set())
        for name in options.keys() - used:
            raise InputError(f"`{name}` has no effect on this kind of graph; remove it")
        return _network(source, data, groups, options)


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
    for name in source.parameters:
        raise InputError(f"{name!r} is not an option of a graph; remove it")
    return source.library_graph, set()


def _network(
    source: GraphSource, data: GraphData, groups: list[str] | None, options: dict[str, Any]
) -> Network:
    graph = build_graph(data, options.get("directed"), options.get("repeats"))
    names = list(map(str, data.names))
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
        data.notices.append(f"Kept {counted(alone, 'isolated node')}, each a group of its own.")
    truth, truth_names = numbered(groups) if groups and any(groups) else (None, [])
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
    )
