"""A drop-in plugin to copy. Every .py file in ./plugins is loaded: try `bench check example`."""

from benchbench import algorithm


@algorithm(weighted=True)
def example(graph, steps=2):
    """Walktrap with short walks, as an example of a plugin."""
    return graph.igraph.community_walktrap("weight", steps).as_clustering().membership
