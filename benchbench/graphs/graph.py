"""The graph an algorithm sees: numbered nodes and weighted edges, with no names or truth."""

import hashlib
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from benchbench.clock import clock
from benchbench.errors import InputError

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]


class Graph:
    """Nodes 0..n-1 and edges as read-only arrays, sorted and without repeats.

    An undirected edge is listed once, with `source <= target`. No weight is 0, none is negative
    unless the graph is `signed`, and all are 1 in an unweighted graph. The views `igraph`,
    `networkx` and `csr` are built on first use and belong to this object alone.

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
        sides: Ints | None = None,
    ) -> None:
        """Wrap arrays that already keep the rules above. `from_edges` takes any others."""
        self.n_nodes = n_nodes
        self.n_edges = len(sources)
        self.sources, self.targets, self.weights = sources, targets, weights
        self.directed = directed
        self.given = np.arange(n_nodes) if given is None else given
        """Each node's number in the graph as given, before any reordering."""
        self.sides = None if sides is None else np.asarray(sides, np.int8)
        """In a two-mode graph, 0 or 1 for each node's kind. Every edge joins the two kinds."""
        for array in (sources, targets, weights, self.given, self.sides):
            if array is not None:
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
        *,
        signed: bool = False,
        sides: ArrayLike | None = None,
    ) -> "Graph":
        """Build a graph from edges in any order, summing repeats and dropping weights of 0.

        A negative weight is refused unless `signed`, since most methods would mistake it.
        """
        tails, heads = _nodes(sources), _nodes(targets)
        values = None if weights is None else np.asarray(weights, np.float64)
        kinds = None if sides is None else np.array(sides)
        _check_edges(n_nodes, tails, heads, values, signed)
        if kinds is not None and not (
            kinds.shape == (n_nodes,)
            and np.isin(kinds, (0, 1)).all()
            and (kinds[tails] != kinds[heads]).all()
        ):
            raise InputError("`sides` must give each node 0 or 1, and every edge must join the two")
        return cls(
            n_nodes, *_merged(n_nodes, tails, heads, values, directed), directed, given, kinds
        )

    def __copy__(self) -> "Graph":
        """The same edges, with views of its own."""
        return Graph(*self.__reduce__()[1])

    def __reduce__(self) -> tuple[Any, ...]:
        edges = self.sources, self.targets, self.weights
        return Graph, (self.n_nodes, *edges, self.directed, self.given, self.sides)

    def __repr__(self) -> str:
        return f"Graph({self.n_nodes} nodes, {self.n_edges} edges, directed={self.directed})"

    @cached_property
    def weighted(self) -> bool:
        """Whether any weight differs from 1."""
        return bool((self.weights != 1).any())

    @cached_property
    def signed(self) -> bool:
        """Whether any weight is negative."""
        return bool((self.weights < 0).any())

    @cached_property
    def digest(self) -> str:
        """A hash of the content."""
        content = hashlib.sha256(f"{self.n_nodes} {self.directed}".encode())
        for array in (self.sources, self.targets, self.weights):
            content.update(array.tobytes())
        if self.sides is not None:
            content.update(self.sides.tobytes())
        return content.hexdigest()

    @cached_property
    def isolated(self) -> Ints:
        """The nodes with no edge."""
        alone = np.ones(self.n_nodes, bool)
        alone[self.sources] = alone[self.targets] = False
        return np.flatnonzero(alone)

    def reordered(self, order: Ints) -> "Graph":
        """The same graph with node `order[i]` numbered i."""
        return self.subgraph(order)

    def subgraph(self, nodes: Ints) -> "Graph":
        """These nodes, with `nodes[i]` numbered i, and the edges among them."""
        position = np.full(self.n_nodes, -1)
        position[nodes] = np.arange(len(nodes))
        tails, heads = position[self.sources], position[self.targets]
        weights = self.weights if self.weighted else None
        if len(nodes) < self.n_nodes:
            kept = (tails >= 0) & (heads >= 0)
            tails, heads, weights = tails[kept], heads[kept], self.weights[kept]
        edges = _merged(len(nodes), tails, heads, weights, self.directed)
        sides = None if self.sides is None else self.sides[nodes]
        return Graph(len(nodes), *edges, self.directed, self.given[nodes], sides)

    def undirected(self) -> "Graph":
        """The graph without direction: opposite arcs are summed."""
        if not self.directed:
            return self
        edges = _merged(self.n_nodes, self.sources, self.targets, self.weights, False)
        return Graph(self.n_nodes, *edges, False, self.given, self.sides)

    def unweighted(self) -> "Graph":
        """The graph with every weight 1."""
        edges = self.sources, self.targets, np.ones(self.n_edges)
        return Graph(self.n_nodes, *edges, self.directed, self.given, self.sides)

    @cached_property
    @clock.paused()
    def igraph(self) -> Any:
        """An `igraph.Graph`, with weights under "weight"."""
        import igraph

        edges = zip(self.sources.tolist(), self.targets.tolist(), strict=True)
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


def _nodes(given: ArrayLike) -> Ints:
    """32-bit arrays are not widened, since on a large graph fresh memory takes most of the time."""
    return np.asarray(given, np.int32 if getattr(given, "dtype", None) == "int32" else np.int64)


def _check_edges(
    n_nodes: int, tails: Ints, heads: Ints, weights: Floats | None, signed: bool
) -> None:
    if not tails.shape == heads.shape == (tails if weights is None else weights).shape:
        raise InputError("`sources`, `targets` and `weights` must be equally long")
    for ends in (tails, heads):
        if ends.size and not 0 <= ends.min() <= ends.max() < n_nodes:
            stray = ends.min() if ends.min() < 0 else ends.max()
            raise InputError(f"an edge ends at node {stray}; number the nodes 0 to {n_nodes - 1}")
    if (
        weights is not None
        and (bad := ~np.isfinite(weights) | ((weights < 0) & (not signed))).any()
    ):
        edge = int(bad.argmax())
        fix = "pass signed=True" if np.isfinite(weights[edge]) else "give finite numbers"
        raise InputError(
            f"the edge from {tails[edge]} to {heads[edge]} has the weight {weights[edge]:g}; {fix}"
        )


def _merged(
    n_nodes: int, tails: Ints, heads: Ints, weights: Floats | None, directed: bool
) -> tuple[Ints, Ints, Floats]:
    pairs = (tails if directed else np.minimum(tails, heads)).astype(np.int64)
    pairs *= n_nodes
    pairs += heads if directed else np.maximum(tails, heads)
    if weights is None:
        pairs.sort()
        values = np.ones(len(pairs))
    else:
        by_pair = pairs.argsort(kind="stable")
        pairs, values = pairs[by_pair], weights[by_pair]
    repeated = pairs[1:] == pairs[:-1]
    if repeated.any():
        firsts = np.flatnonzero(np.r_[True, ~repeated])
        pairs, values = pairs[firsts], np.add.reduceat(values, firsts)
    if not values.all():
        pairs, values = pairs[values != 0], values[values != 0]
    tails, heads = np.empty(len(pairs), np.int32), np.empty(len(pairs), np.int32)
    np.divmod(pairs, n_nodes, out=(tails, heads), casting="unsafe")
    return tails, heads, values
