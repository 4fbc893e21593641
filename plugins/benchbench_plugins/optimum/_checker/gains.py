"""Works an objective's terms out in Python's integers, which arrays of dtype object hold."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from benchbench import Graph, Terms

from .reader import Array, require


class Column(NamedTuple):
    """Adds `left[i] * right[j]` to the gain of i and j. All columns together are symmetric."""

    left: Array
    right: Array
    attracts: bool
    """False only if it adds nothing above 0."""


class Gains:
    """The gains of the pairs i < j among some nodes: their link, plus every column's share."""

    def __init__(self, size: int, i: Array, j: Array, links: Array, columns: list[Column]) -> None:
        """Links may come in any order, and repeat. One from a node to itself is dropped."""
        self.size, self.columns = size, columns
        cells = (np.minimum(i, j).astype(np.int64) * size + np.maximum(i, j))[i != j]
        cells, which = np.unique(cells, return_inverse=True)
        self.firsts, self.seconds = np.divmod(cells, size)
        self.links = sums(which, links[i != j], len(cells))

    def value(self, labels: Array) -> Any:
        """The sum of the gains of the pairs that share a label."""
        groups = np.unique(labels, return_inverse=True)[1]
        twice = 2 * self.links[groups[self.firsts] == groups[self.seconds]].sum()
        for left, right, _ in self.columns:
            twice += sums(groups, left, self.size) @ sums(groups, right, self.size) - left @ right
        return Fraction(twice, 2)

    @cached_property
    def attraction(self) -> Any:
        """The sum over all pairs of what the columns that attract add, without its sign."""
        sizes = [(np.abs(each.left), np.abs(each.right)) for each in self.columns if each.attracts]
        return Fraction(sum(left.sum() * right.sum() - left @ right for left, right in sizes), 2)

    def ceiling(self) -> Any:
        """The sum over all pairs of a number that is at least 0, and at least the pair's gain."""
        repelling = [each for each in self.columns if not each.attracts]
        linked = self.links + _shares(repelling, self.firsts, self.seconds)
        return np.maximum(linked, 0).sum() + self.attraction

    def of(self, i: Array, j: Array) -> Array:
        """The gains of these pairs i < j."""
        return self._matrix[i, j] + _shares(self.columns, i, j)  # type: ignore[no-any-return]

    @cached_property
    def may_gain(self) -> Array:
        """A matrix that is true at least for each pair i < j with a positive gain."""
        return (self._matrix > 0) | bool(self.attraction)

    def among(self, nodes: Array) -> "Gains":
        """The gains among these nodes, which are in order."""
        rows = self._places[nodes]
        position = np.searchsorted(nodes, rows.indices).clip(max=len(nodes) - 1)
        inside = nodes[position] == rows.indices
        firsts = np.arange(len(nodes)).repeat(np.diff(rows.indptr))
        columns = [Column(left[nodes], right[nodes], flag) for left, right, flag in self.columns]
        links = self.links[rows.data[inside] - 1]
        return Gains(len(nodes), firsts[inside], position[inside], links, columns)

    def merged(self, labels: Array) -> "Gains":
        """The gains with each group as one node, in the order of their labels."""
        groups = np.unique(labels, return_inverse=True)[1]
        size = int(groups.max()) + 1
        columns = [
            Column(sums(groups, left, size), sums(groups, right, size), flag)
            for left, right, flag in self.columns
        ]
        return Gains(size, groups[self.firsts], groups[self.seconds], self.links, columns)

    @cached_property
    def _matrix(self) -> Array:
        matrix = np.zeros((self.size, self.size), object)
        matrix[self.firsts, self.seconds] = self.links
        return matrix

    @cached_property
    def _places(self) -> csr_array:
        places = np.arange(1, len(self.links) + 1)
        return csr_array((places, (self.firsts, self.seconds)), (self.size, self.size))


class WholeTerms:
    """Terms on a graph: `(gains.value(labels) + constant) * unit` is a partition's value."""

    def __init__(self, graph: Graph, terms: Terms) -> None:
        self._graph, self._read = graph, dict[int, tuple[Array, int]]()
        insides, products = [], []
        for times, values in terms.insides:
            numbers, below = self._whole(values, graph.n_edges)
            insides.append((times / below, numbers))
        for times, first, second in terms.products:
            (left, below), (right, under) = self._at_nodes(first), self._at_nodes(second)
            if times and left.any() and right.any():
                products.append((times / below / under, left, left if first is second else right))
        self.unit = Fraction(1, math.lcm(*(term[0].denominator for term in insides + products)))

        by_edge, magnitude = np.zeros(graph.n_edges, object), 0
        for times, numbers in insides:
            by_edge += int(times / self.unit) * numbers
            magnitude += abs(int(times / self.unit)) * np.abs(numbers).sum()
        self.constant = terms.constant / self.unit + by_edge[graph.sources == graph.targets].sum()
        columns, reach, steps = [], 0, []
        for times, left, right in products:
            factor, twice = int(times / self.unit), 2 if left is right else 1
            attracts = factor > 0 or min(left.min(), right.min()) < 0
            columns.append(Column(twice * factor * left, right, attracts))
            if left is not right:
                columns.append(Column(factor * right, left, attracts))
            self.constant += factor * (left @ right)
            reach += abs(factor) * np.abs(left).sum() * np.abs(right).sum()
            steps.append(twice * factor * math.gcd(*left) * math.gcd(*right))
        self.gains = Gains(graph.n_nodes, graph.sources, graph.targets, by_edge, columns)
        self.step = math.gcd(*self.gains.links, *steps) or 1
        """Every gain is a multiple of it."""
        self.scale = Fraction(max(magnitude or reach or 1, self.gains.attraction))
        short = all(
            10**9 % below == 0 and np.abs(numbers).sum() <= 10**13
            for numbers, below in self._read.values()
        )
        self.exact = short and max(self.scale, Fraction(reach)) <= 10**12 * self.step
        """Whether a proof must leave no room at all."""

    def _whole(self, values: Array, count: int) -> tuple[Array, int]:
        require(values.shape == (count,), "a term of the objective does not fit the graph")
        if id(values) not in self._read:
            self._read[id(values)] = decimals(values)
        return self._read[id(values)]

    def _at_nodes(self, weights: Any) -> tuple[Array, int]:
        graph = self._graph
        if isinstance(weights, np.ndarray):
            return self._whole(weights, graph.n_nodes)
        numbers, below = self._whole(weights.values, graph.n_edges)
        ends = ("sources", "targets") if weights.ends == "both" else (weights.ends,)
        totals = [sums(getattr(graph, end), numbers, graph.n_nodes) for end in ends]
        return sum(totals[1:], totals[0]), below


def decimals(values: Array) -> tuple[Array, int]:
    """The decimals that floats print as, as whole numbers over one denominator."""
    distinct, which = np.unique(values, return_inverse=True)
    read = [Fraction(repr(value)) for value in distinct.tolist()]
    below = math.lcm(*(value.denominator for value in read))
    return np.array([int(value * below) for value in read], object)[which], below


def sums(labels: Array, values: Array, count: int) -> Array:
    totals = np.zeros(count, object)
    np.add.at(totals, labels, values)
    return totals


def _shares(columns: list[Column], i: Array, j: Array) -> Any:
    return sum(left[i] * right[j] for left, right, _ in columns)
