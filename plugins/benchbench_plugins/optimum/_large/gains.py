"""The checker's own reading of an objective's terms. It takes nothing from `PairSum`."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from benchbench import Floats, Graph, Terms, terms

EPSILON = float(np.finfo(float).eps)


class Gains:
    """A partition's value in `unit`s, which are negative where lower is better.

    It is `constant`, plus `links[i, j]` for each pair i < j in one group, plus `times * left[i] *
    right[j]` for each product and each i and j that differ and are in one group.
    """

    def __init__(self, graph: Graph, written: Terms, unit: Fraction) -> None:
        self._graph, self.size = graph, graph.n_nodes
        self.constant = float(written.constant / unit)
        bulk, by_edge = abs(self.constant), np.zeros(graph.n_edges)
        for times, values in written.insides:
            scaled, scale = _near_one(values)
            scaled *= float(times * scale / unit)
            by_edge, bulk = by_edge + scaled, bulk + np.abs(scaled).sum()
        loops = graph.sources == graph.targets
        self.constant += by_edge[loops].sum()
        self.links = self.by_pair(by_edge[~loops], graph.sources[~loops], graph.targets[~loops])
        self.products: list[tuple[float, Floats, Floats]] = []
        for times, *sides in written.products:
            (left, left_bulk, first), (right, right_bulk, second) = map(self._by_node, sides)
            if left_bulk and right_bulk:
                factor = float(times * first * second / unit)
                self.products.append((factor, left, right))
                self.constant += factor * (left @ right)
                bulk += abs(factor) * left_bulk * right_bulk
        additions = graph.n_nodes + graph.n_edges + len(written.insides) + len(written.products)
        self.rounding = float(4 * (additions + 16) * EPSILON * bulk)
        """The most by which working in floats has moved any partition's value."""

    def by_pair(self, values: Floats, firsts: Any, seconds: Any) -> csr_array:
        """The totals of the values for each pair, above the diagonal."""
        pairs = np.minimum(firsts, seconds), np.maximum(firsts, seconds)
        return csr_array((values, pairs), (self.size, self.size))

    def _by_node(self, weights: Floats | terms.Strengths) -> tuple[Floats, float, Fraction]:
        """The weights, the sum of the sizes of all that went into them, and their unit."""
        if not isinstance(weights, terms.Strengths):
            scaled, scale = _near_one(weights)
            return scaled, np.abs(scaled).sum(), scale
        scaled, scale = _near_one(weights.values)
        sources, targets = self._graph.sources, self._graph.targets
        ends = {"sources": [sources], "targets": [targets], "both": [sources, targets]}[
            weights.ends
        ]
        totals = np.sum([np.bincount(end, scaled, self.size) for end in ends], axis=0)
        return totals, len(ends) * np.abs(scaled).sum(), scale


def _near_one(values: Floats) -> tuple[Floats, Fraction]:
    """Scaling by a power of two changes no digit, and keeps squares finite."""
    shift = math.frexp(np.abs(values).max(initial=0))[1]
    return np.ldexp(values, -shift), Fraction(2) ** shift
