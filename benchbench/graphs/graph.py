"""The graph an algorithm sees: numbered nodes and weighted edges, with no names or truth."""

import hashlib
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from benchbench.clock import clock

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]


class Graph:
    """Nodes 0..n-1 and edges as read-only arrays, sorted and without repeats.

    An undirected edge is listed once, with `source <= target`. Weights are positive, and all 1 in
    an unweighted graph. The views `igraph`, `networkx` and `csr` are built on first use and
    belong to this object alone.

    >>> graph = Graph.from_edges(3, [1, 2, 0], [0, 1, 1])
    >>> graph.sources.tolist(), graph.targets.tolist(), graph.weights.tolist()
    ([0, 1], [1, 2], [2.0, 1.0])
    """

    def __init__(
        self,
        n_nodes: int,
        sources: Ints,
        targets: Ints,
        weights: Floats,
        directed: bool,
        given: Ints | None = None,
    ) -> None:
        """Wrap arrays that already keep the rules above. `from_edges` takes any others."""
        self.n_nodes = n_nodes
        self.n_edges = len(sources)
        self.sources, self.targets, self.weights = sources, targets, weights
        self.directed = directed
        self.given = np.arange(n_nodes) if given is None else given
        """Each node's number in the graph as given, before any reordering."""
        for array in (sources, targets, weights, self.given):
            array.setflags(write=False)

    @classmethod
    def from_edges(
        cls,
        n_nodes: int,
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike | None = None,
        directed: bool = False,
        given: Ints | None = None,
    ) -> "Graph":
        """Build a graph from edges in any order, summing the weights of repeats."""
        tails, heads = np.asarray(sources, np.int64), np.asarray(targets, np.int64)
        if not directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        pairs = tails * n_nodes + heads
        if weights is None:
            pairs.sort()
            values = np.ones(len(pairs))
        else:
            by_pair = pairs.argsort(kind="stable")
            pairs, values = pairs[by_pair], np.asarray(weights, np.float64)[by_pair]
        repeated = pairs[1:] == pairs[:-1]
        if repeated.any():
            firsts = np.flatnonzero(np.r_[True, ~repeated])
            pairs, values = pairs[firsts], np.add.reduceat(values, firsts)
        tails, heads = np.divmod(pairs, n_nodes)
        return cls(n_nodes, tails.astype(np.int32), heads.astype(np.int32), values, directed, given)

    def __copy__(self) -> "Graph":
        """The same edges, with views of its own."""
        return Graph(*self.__reduce__()[1])

    def __reduce__(self) -> tuple[Any, ...]:
        edges = self.sources, self.targets, self.weights
        return Graph, (self.n_nodes, *edges, self.directed, self.given)

    def __repr__(self) -> str:
        return f"Graph({self.n_nodes} nodes, {self.n_edges} edges, directed={self.directed})"

    @cached_property
    def weighted(self) -> bool:
        """Whether any weight differs from 1."""
        return bool((self.weights != 1).any())

    @cached_property
    def digest(self) -> str:
        """A hash of the content."""
        content = hashlib.sha256(f"{self.n_nodes} {self.directed}".encode())
        for array in (self.sources, self.targets, self.weights):
            content.update(array.tobytes())
        return content.hexdigest()

    @cached_property
    def isolated(self) -> Ints:
        """The nodes with no edge."""
        alone = np.ones(self.n_nodes, bool)
        alone[self.sources] = alone[self.targets] = False
        return np.flatnonzero(alone)

    def reordered(self, order: Ints) -> "Graph":
        """The same graph with node `order[i]` numbered i."""
        position = np.empty(self.n_nodes, np.int64)
        position[order] = np.arange(self.n_nodes)
        weights = self.weights if self.weighted else None
        ends = position[self.sources], position[self.targets]
        return Graph.from_edges(self.n_nodes, *ends, weights, self.directed, self.given[order])

    def undirected(self) -> "Graph":
        """The graph without direction: opposite arcs are summed."""
        if not self.directed:
            return self
        return Graph.from_edges(
            self.n_nodes, self.sources, self.targets, self.weights, False, self.given
        )

    def unweighted(self) -> "Graph":
        """The graph with every weight 1."""
        ones = np.ones(self.n_edges)
        return Graph(self.n_nodes, self.sources, self.targets, ones, self.directed, self.given)

    @cached_property
    @clock.paused()
    def igraph(self) -> Any:
        """An `igraph.Graph`, with weights under "weight"."""
        import igraph

        edges = list(zip(self.sources.tolist(), self.targets.tolist(), strict=True))
        view = igraph.Graph(self.n_nodes, edges, self.directed)
        view.es["weight"] = self.weights.tolist()
        return view

    @cached_property
    @clock.paused()
    def networkx(self) -> Any:
        """A `networkx.Graph` or `DiGraph`, with weights under "weight"."""
        import networkx

        view = networkx.DiGraph() if self.directed else networkx.Graph()
        view.add_nodes_from(range(self.n_nodes))
        view.add_weighted_edges_from(
            zip(self.sources.tolist(), self.targets.tolist(), self.weights.tolist(), strict=True)
        )
        return view

    @cached_property
    @clock.paused()
    def csr(self) -> Any:
        """The weighted adjacency matrix as a `scipy.sparse.csr_array`.

        Rows sum to strengths, so an undirected self-loop stands twice on the diagonal.
        """
        from scipy.sparse import csr_array

        shape = (self.n_nodes, self.n_nodes)
        arcs = csr_array((self.weights, (self.sources, self.targets)), shape=shape)
        return arcs if self.directed else (arcs + arcs.T).tocsr()
