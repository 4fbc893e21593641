"""The graph an algorithm sees: numbered nodes and weighted edges, with no names or truth."""

import hashlib
import time
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]


def _off_the_clock(build: Callable[["Graph"], Any]) -> Callable[["Graph"], Any]:
    @wraps(build)
    def timed(graph: "Graph") -> Any:
        began = time.perf_counter()
        view = build(graph)
        graph.view_seconds += time.perf_counter() - began
        return view

    return timed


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
        self, n_nodes: int, sources: Ints, targets: Ints, weights: Floats, directed: bool
    ) -> None:
        """Wrap arrays that already keep the rules above. `from_edges` takes any others."""
        self.n_nodes = n_nodes
        self.n_edges = len(sources)
        self.sources, self.targets, self.weights = sources, targets, weights
        self.directed = directed
        self.view_seconds = 0.0
        for array in (sources, targets, weights):
            array.setflags(write=False)

    @classmethod
    def from_edges(
        cls,
        n_nodes: int,
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike | None = None,
        directed: bool = False,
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
        return cls(n_nodes, tails.astype(np.int32), heads.astype(np.int32), values, directed)

    def __reduce__(self) -> tuple[Any, ...]:
        # Copies and pickles leave the views behind.
        return Graph, (self.n_nodes, self.sources, self.targets, self.weights, self.directed)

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
        """The nodes with no edge to another node."""
        links = self.sources != self.targets
        alone = np.ones(self.n_nodes, bool)
        alone[self.sources[links]] = alone[self.targets[links]] = False
        return np.flatnonzero(alone)

    def reordered(self, order: Ints) -> "Graph":
        """The same graph with node `order[i]` numbered i."""
        position = np.empty(self.n_nodes, np.int64)
        position[order] = np.arange(self.n_nodes)
        weights = self.weights if self.weighted else None
        return Graph.from_edges(
            self.n_nodes, position[self.sources], position[self.targets], weights, self.directed
        )

    def undirected(self) -> "Graph":
        """The graph without direction: opposite arcs are summed."""
        if not self.directed:
            return self
        return Graph.from_edges(self.n_nodes, self.sources, self.targets, self.weights)

    def unweighted(self) -> "Graph":
        """The graph with every weight 1."""
        return Graph(self.n_nodes, self.sources, self.targets, np.ones(self.n_edges), self.directed)

    @cached_property
    @_off_the_clock
    def igraph(self) -> Any:
        """An `igraph.Graph`, with weights under "weight"."""
        import igraph

        edges = list(zip(self.sources.tolist(), self.targets.tolist(), strict=True))
        view = igraph.Graph(self.n_nodes, edges, self.directed)
        view.es["weight"] = self.weights.tolist()
        return view

    @cached_property
    @_off_the_clock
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
    @_off_the_clock
    def csr(self) -> Any:
        """The weighted adjacency matrix as a `scipy.sparse.csr_array`.

        Rows sum to strengths, so an undirected self-loop stands twice on the diagonal.
        """
        from scipy.sparse import csr_array

        shape = (self.n_nodes, self.n_nodes)
        arcs = csr_array((self.weights, (self.sources, self.targets)), shape=shape)
        return arcs if self.directed else (arcs + arcs.T).tocsr()
