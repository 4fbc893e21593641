"""Fetches a graph from its source and checks it."""

import numpy as np

from benchbench.graphs.graph import Graph
from benchbench.graphs.network import Network
from benchbench.loading.source import GraphSource
from benchbench.plugin.kinds import Dataset
from benchbench.plugin.parameters import checked
from benchbench.plugin.registry import Registry


def load_network(source: GraphSource, registry: Registry) -> Network:
    """Load one graph, or raise `InputError`."""
    dataset = registry.get(Dataset, source.dataset or "")
    data = dataset(**checked(dataset, source.parameters))
    graph = Graph.from_edges(
        len(data.names), data.sources, data.targets, data.weights, data.directed
    )
    truth, groups = None, []
    if attribute := source.options.get("truth", data.truth):
        found, truth = np.unique(list(map(str, data.attributes[attribute])), return_inverse=True)
        groups = found.tolist()
    return Network(
        source.label,
        graph,
        list(data.names),
        truth,
        groups,
        facts=data.facts,
        origin=dataset.name,
        parameters=source.parameters,
    )
