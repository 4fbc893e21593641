"""Random graphs that are like a given one in all but its groups."""

from collections.abc import Iterator

import numpy as np

from benchbench.analysis._swaps import swap_ends
from benchbench.analysis.survey import returning_arcs
from benchbench.graphs.graph import Floats, Graph, Ints

_ATTEMPTS_PER_TIE = 10


def rewirings(graph: Graph, rng: np.random.Generator) -> Iterator[Graph]:
    """Yield graphs in which each node keeps its self-loop and its number of ties of each kind.

    The kinds are two-way (an edge, or a pair of opposite arcs), outgoing and incoming. Weights
    are dealt afresh among the ties of their kind, and those of opposite arcs stay a pair. Where
    weights are ranks, each chooser then takes its own back, the highest for the heaviest arc dealt.

    Every graph is one walk of swaps away from a hub, itself one walk from the given graph. If that
    graph is random it is then exchangeable with them however slowly the walk mixes, so a p-value
    from its rank is valid (Besag and Clifford, 1989).
    """
    tails, heads, weights = graph.sources, graph.targets, graph.weights
    returning = returning_arcs(graph) if graph.directed else np.arange(graph.n_edges)
    two_way = np.flatnonzero((returning >= 0) & (tails < heads))
    one_way, loops = np.flatnonzero(returning < 0), np.flatnonzero(tails == heads)
    ties = np.concatenate([two_way, one_way])
    ends = np.stack([tails[ties], heads[ties]], axis=1).ravel().astype(np.int64)
    slots = ends.argsort(kind="stable").argsort()
    starts = np.r_[0, np.bincount(ends, minlength=graph.n_nodes).cumsum()]
    neighbours = np.empty_like(ends)
    neighbours[slots] = ends[np.arange(len(ends)) ^ 1]

    def walk(ends: Ints, slots: Ints, neighbours: Ints) -> tuple[Ints, Ints, Ints]:
        ends, slots, neighbours = ends.copy(), slots.copy(), neighbours.copy()
        draws = rng.integers(2**32, size=(_ATTEMPTS_PER_TIE * len(ties), 2), dtype=np.uint32)
        swap_ends(ends, slots, starts, neighbours, len(two_way), draws)
        return ends, slots, neighbours

    hub = walk(ends, slots, neighbours)
    doubled = len(two_way) if graph.directed else 0
    ranks = _rationed_weights(graph)
    while True:
        pairs = walk(*hub)[0].reshape(-1, 2)
        dealt = np.concatenate([rng.permutation(two_way), rng.permutation(one_way)])
        flipped = np.flatnonzero(rng.random(doubled) < 0.5)
        dealt[flipped] = returning[dealt[flipped]]
        sources = np.concatenate([pairs[:, 0], pairs[:doubled, 1]])
        targets = np.concatenate([pairs[:, 1], pairs[:doubled, 0]])
        values = weights[np.concatenate([dealt, returning[dealt[:doubled]]])]
        if ranks is not None:
            values[np.lexsort((rng.random(len(values)), values, sources))] = ranks
        yield Graph.from_edges(
            graph.n_nodes,
            np.concatenate([sources, tails[loops]]),
            np.concatenate([targets, heads[loops]]),
            np.concatenate([values, weights[loops]]),
            graph.directed,
        )


def _rationed_weights(graph: Graph) -> Floats | None:
    """The arcs' weights by source and size, if all choosers hand out much the same, as with ranks.

    That is when their mean weights vary less than half as much as dealing would make them.
    """
    links = graph.sources != graph.targets
    if not (graph.directed and graph.weighted and links.any()):
        return None
    choosers, weights = graph.sources[links], graph.weights[links]
    relative = weights / weights.max()
    made = np.bincount(choosers)
    excess = np.bincount(choosers, relative - relative.mean())[made > 0]
    between = (excess**2 / made[made > 0]).mean()
    return weights[np.lexsort((weights, choosers))] if between < relative.var() / 2 else None
