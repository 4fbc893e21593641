"""`benchbench.modularity`, for any graph that a run takes."""

from typing import Any

from benchbench.graphs.graph import Graph
from benchbench.problems.modularity import modularity as of_arrays


def modularity(graph: Any, labels: Any, resolution: float = 1.0, **options: Any) -> float:
    """Q of one partition, with the graph's weights and direction.

    The graph, the labels and the options are as for `score`. An undirected self-loop adds twice
    its weight to its node's strength.

    >>> modularity(Graph.from_edges(4, [0, 2], [1, 3]), [0, 0, 1, 1])
    0.5
    """
    if isinstance(graph, Graph) and not options:
        from benchbench.plugin.answers import to_labels

        return of_arrays(graph, to_labels(labels, graph.n_nodes), resolution)
    # Algorithms call this in workers, which have no need of the readers.
    from benchbench.loading.load import load_network
    from benchbench.planning.graph_entries import graph_sources
    from benchbench.workflows.discovery import find_plugins

    registry = find_plugins()
    [source] = graph_sources(
        graph, registry, overrides=options | {"partitions": {"labels": labels}}
    )
    network = load_network(source, registry)
    [(numbered, _)] = network.partitions.values()
    return of_arrays(network.graph, numbered, resolution)
