"""Random graphs that are like a given one in all but its groups."""

from functools import lru_cache

import numpy as np

from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.variants.draws import generator

_ATTEMPTS_PER_TIE = 10
_GRADES = 7

_State = tuple[Ints, Ints, Ints, Ints]


def rewired(graph: Graph, draw: int) -> Graph:
    """A graph in which each node keeps its self-loop and its number of ties of each kind.

    A tie is an edge, an arc or two opposite arcs. Its kind is its direction, and its sign and grade
    of weight each way. Weights move with their ties, so each node keeps about its strength. In a
    two-mode graph every tie still joins the two sides.

    Every draw is one walk of swaps away from a hub, itself one walk from the given graph. If that
    graph is random it is then exchangeable with them however slowly the walk mixes, so a p-value
    from its rank is valid (Besag and Clifford, 1989).
    """
    ties = _ties(graph)
    return ties.graph(ties.walk(ties.hub, generator(graph, "rewiring", draw)))


class _Ties:
    """A graph's ties, laid out for `swap_ends`."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        tails, heads = graph.sources, graph.targets
        returning = returning_arcs(graph) if graph.directed else np.arange(graph.n_edges)
        ties = np.flatnonzero((tails < heads) | (returning < 0))
        self._arcs = np.stack([ties, returning[ties]], axis=1).ravel()
        """The edge or arc that leaves each end, or -1."""
        nodes = np.stack([tails[ties], heads[ties]], axis=1).ravel().astype(np.int64)
        opposite = np.arange(len(nodes)) ^ 1
        grades = np.append(_grades(graph.weights), 0)[self._arcs]
        sides = 0 if graph.sides is None else graph.sides[nodes]
        codes = 2 * (grades * (2 * _GRADES + 1) + grades[opposite]) + sides
        kinds = np.unique(codes, return_inverse=True)[1]
        self._layout = (
            _starts(nodes, graph.n_nodes),
            kinds,
            kinds.argsort(kind="stable"),
            _starts(kinds),
        )
        ends = nodes.argsort(kind="stable")
        given = nodes, ends.argsort(), ends, nodes[opposite[ends]]
        self.hub = self.walk(given, generator(graph, "hub"))

    def walk(self, start: _State, rng: np.random.Generator) -> _State:
        from benchbench.variants._swaps import swap_ends  # It imports numba.

        nodes, slots, ends, neighbours = (array.copy() for array in start)
        draws = rng.integers(2**32, size=(_ATTEMPTS_PER_TIE * len(nodes) // 2, 2), dtype=np.uint32)
        swap_ends((nodes, slots, ends, neighbours), *self._layout, draws)
        return nodes, slots, ends, neighbours

    def graph(self, state: _State) -> Graph:
        graph, nodes = self._graph, state[0]
        leaving = np.flatnonzero(self._arcs >= 0)
        tails, heads = graph.sources.copy(), graph.targets.copy()
        if not graph.directed:
            leaving = leaving[::2]
        tails[self._arcs[leaving]], heads[self._arcs[leaving]] = nodes[leaving], nodes[leaving ^ 1]
        edges = tails, heads, graph.weights, graph.directed
        return Graph.from_edges(graph.n_nodes, *edges, signed=True, sides=graph.sides)


_ties = lru_cache(maxsize=1)(_Ties)


def _starts(values: Ints, count: int = 0) -> Ints:
    """Where each value starts once they are sorted."""
    return np.append(0, np.bincount(values, minlength=count).cumsum())


def _grades(weights: Floats) -> Ints:
    """Grades of about equally many weights: 1 to `_GRADES` if positive, and as many more if not."""
    grades = np.zeros(len(weights), np.int64)
    for first, alike in ((1, weights > 0), (1 + _GRADES, weights < 0)):
        _, values, counts = np.unique(weights[alike], return_inverse=True, return_counts=True)
        middles = counts.cumsum() - counts / 2
        grades[alike] = first + _GRADES * middles[values] // len(values)
    return grades


def returning_arcs(graph: Graph) -> Ints:
    """For each arc, the position of the arc that runs the other way, or -1."""
    tails, heads = graph.sources.astype(np.int64), graph.targets.astype(np.int64)
    arcs, wanted = tails * graph.n_nodes + heads, heads * graph.n_nodes + tails
    places = np.searchsorted(arcs, wanted).clip(max=graph.n_edges - 1)
    return np.where(arcs[places] == wanted, places, -1)
