"""The one definition of Q that every partition is scored by."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.graphs.partitions import canonical

TOLERANCE = 1e-9
"""Two values of Q this close are equal, where the problem has no whole-number form."""

_MOST_DECIMALS = 9


@dataclass(frozen=True)
class WholeNumbers:
    """A problem restated exactly: coprime integer weights and a rational resolution."""

    weights: NDArray[np.int64]
    resolution: Fraction


def whole_numbers(graph: Graph, resolution: float) -> WholeNumbers | None:
    """Restate a problem in integers whose scaled Q fits 64 bits, if it has such a form.

    Weights and the resolution are read as the decimals they print as, so 0.1 is 1/10.
    """
    if graph.weights.min() == graph.weights.max():
        weights = np.ones(graph.n_edges, np.int64)
    elif graph.weights.max() >= 2**53 / graph.n_edges:
        return None
    else:
        for decimals in range(_MOST_DECIMALS + 1):
            shifted = np.rint(graph.weights * 10**decimals)
            if shifted.sum() < 2**53 and (shifted / 10**decimals == graph.weights).all():
                break
        else:
            return None
        weights = shifted.astype(np.int64)
        weights //= np.gcd.reduce(weights)
    ratio = Fraction(repr(float(resolution)))
    largest = max(ratio.numerator, ratio.denominator) * (2 * int(weights.sum())) ** 2
    return WholeNumbers(weights, ratio) if largest < 2**62 else None


class Modularity:
    """Scores partitions of one problem, as `Q = numerator / denominator`.

    Numerators are exact integers where the problem has a whole-number form, so ties are exact.
    """

    def __init__(self, graph: Graph, resolution: float = 1.0) -> None:
        self._graph = graph
        whole = whole_numbers(graph, resolution)
        self.exact = whole is not None
        self._weights: NDArray[Any]
        self._gamma: tuple[float, int]
        if whole is None:
            relative = graph.weights / graph.weights.max()
            self._weights, self._gamma = relative / relative.sum(), (resolution, 1)
        else:
            self._weights, self._gamma = whole.weights, whole.resolution.as_integer_ratio()
        self._out = np.bincount(graph.sources, self._weights, graph.n_nodes)
        self._in = np.bincount(graph.targets, self._weights, graph.n_nodes)
        if not graph.directed:
            self._out = self._in = self._out + self._in
        self._arcs_per_edge = 1 if graph.directed else 2
        self._total = self._arcs_per_edge * self._weights.sum().item()
        self.denominator = self._gamma[1] * self._total**2
        self.tolerance = 0 if self.exact else TOLERANCE * self.denominator

    def numerators(self, labels: Ints) -> NDArray[Any]:
        """Score each row of a partitions × nodes array of labels in 0..n-1."""
        graph = self._graph
        by_node = np.ascontiguousarray(labels.T)
        together = by_node[graph.sources] == by_node[graph.targets]
        inside = np.einsum("e,ep->p", self._weights, together) * self._arcs_per_edge
        outs = self._group_totals(labels, self._out)
        ins = self._group_totals(labels, self._in) if graph.directed else outs
        gamma_above, gamma_below = self._gamma
        expected = (outs * ins).sum(axis=1)
        return np.asarray(gamma_below * self._total * inside - gamma_above * expected)

    def __call__(self, labels: Ints) -> Floats:
        """Q for each row of a partitions × nodes array of labels in 0..n-1."""
        return np.asarray(self.numerators(labels) / self.denominator, np.float64)

    def _group_totals(self, labels: Ints, strengths: NDArray[Any]) -> NDArray[Any]:
        count, width = len(labels), int(labels.max()) + 1
        groups = labels + width * np.arange(count)[:, None]
        totals = np.bincount(groups.ravel(), np.tile(strengths, count), count * width)
        return totals.reshape(count, width).astype(self._weights.dtype)


def modularity(graph: Graph, labels: ArrayLike, resolution: float = 1.0) -> float:
    """Q of one partition, with the graph's weights and direction.

    An undirected self-loop adds twice its weight to its node's strength.

    >>> modularity(Graph.from_edges(4, [0, 2], [1, 3]), [0, 0, 1, 1])
    0.5
    """
    return float(Modularity(graph, resolution)(canonical(labels)[None])[0])
