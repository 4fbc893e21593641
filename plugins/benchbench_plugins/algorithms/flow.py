"""Methods that follow what flows along the edges, and do not look at modularity."""

import warnings
from typing import Annotated

from annotated_types import Ge

from benchbench import Graph, algorithm

from ._igraph import seed_igraph, weights_of
from ._weights import without_unit


@algorithm(weighted=True, requires="igraph")
def label_propagation(graph: Graph, seed: int = 0) -> list[int]:
    """Each node takes the commonest label around it, until none changes.

    The seed shuffles the nodes and breaks ties.

    Raghavan, Albert and Kumara (2007), Near linear time algorithm to detect community structures
    in large-scale networks.
    """
    seed_igraph(seed)
    return list(graph.igraph.community_label_propagation(weights_of(graph)).membership)


@algorithm(weighted=True, directed=True, optimises="map_equation", requires="igraph")
def infomap(graph: Graph, seed: int = 0, attempts: Annotated[int, Ge(1)] = 1) -> list[int]:
    """Find the groups that give a random walk its shortest description.

    A trial keeps the best of `attempts` searches. The default is one, as for every other
    algorithm here; igraph's own is 10.

    Rosvall and Bergstrom (2008), Maps of random walks on complex networks reveal community
    structure.
    """
    if graph.directed:
        return _infomap_on_arcs(without_unit(graph), seed, attempts)
    seed_igraph(seed)
    return list(graph.igraph.community_infomap(weights_of(graph), trials=attempts).membership)


def _infomap_on_arcs(graph: Graph, seed: int, attempts: int) -> list[int]:
    """igraph 1.0 has the same search, and starts it faster, but silently drops direction."""
    from infomap import Infomap

    search = Infomap(f"--two-level --directed --silent --seed {seed + 1} --num-trials {attempts}")
    search.add_nodes(range(graph.n_nodes))
    search.add_links(
        zip(graph.sources.tolist(), graph.targets.tolist(), graph.weights.tolist(), strict=True)
    )
    search.run()
    # Its successor is not in the last version that has a wheel for Intel Macs.
    with warnings.catch_warnings(action="ignore"):
        modules = search.get_modules()
    return [modules[node] for node in range(graph.n_nodes)]
