"""Louvain and Leiden as the libraries implement them."""

from typing import Annotated

from annotated_types import Ge

from benchbench import Graph, algorithm

from ._igraph import seed_igraph, weights_of
from ._weights import without_unit

_LEAST_GAIN = 1e-12


@algorithm(optimises="modularity", weighted=True, requires="igraph")
def louvain_igraph(graph: Graph, seed: int = 0, resolution: float = 1.0) -> list[int]:
    """igraph's Louvain, `community_multilevel`.

    The seed shuffles the visiting order. It cannot use direction.
    """
    seed_igraph(seed)
    return list(graph.igraph.community_multilevel(weights_of(graph), False, resolution).membership)


@algorithm(optimises="modularity", weighted=True, directed=True, requires="networkx")
def louvain_networkx(graph: Graph, seed: int = 0, resolution: float = 1.0) -> list[set[int]]:
    """networkx's Louvain, `louvain_communities`.

    The seed shuffles the visiting order. Rounding can keep it moving nodes for ever, even on a
    small graph; such a trial ends as a timeout.
    """
    view = without_unit(graph).networkx
    from networkx.algorithms.community import louvain_communities

    return list(louvain_communities(view, resolution=resolution, seed=int(seed)))


@algorithm(optimises="modularity", weighted=True, directed=True, requires="igraph")
def leiden_igraph(
    graph: Graph, seed: int = 0, resolution: float = 1.0, iterations: Annotated[int, Ge(1)] = 50
) -> list[int]:
    """igraph's Leiden for modularity, repeated until Q stops rising.

    It is repeated at most `iterations` times.

    Traag, Waltman and van Eck (2019), From Louvain to Leiden: guaranteeing well-connected
    communities.
    """
    seed_igraph(seed)
    view, weights = graph.igraph, weights_of(graph)
    # Left to itself, igraph leaves self-loops out of the strengths.
    outs = view.strength(mode="out", weights=weights)
    ins = view.strength(mode="in", weights=weights) if graph.directed else None
    labels, quality = None, float("-inf")
    for _ in range(iterations):  # igraph's own "until stable" can run for ever.
        found = view.community_leiden(
            "modularity",
            weights,
            resolution,
            initial_membership=labels,
            n_iterations=1,
            node_weights=outs,
            node_in_weights=ins,
        )
        labels, gain, quality = found.membership, found.quality - quality, found.quality
        if gain < _LEAST_GAIN:
            break
    return list(labels or ())
