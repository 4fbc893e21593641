"""An objective as a sum over the pairs of nodes that share a group."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.problems.terms import NodeWeights, Strengths, Terms
from benchbench.problems.whole import MOST_BITS, Whole, common_unit, whole_numbers

TOLERANCE = 1e-9
"""Where sums cannot be exact, values this close, as a share of the `magnitude`, are equal."""

Wholes = NDArray[np.int64]


class Product(NamedTuple):
    """Nodes i and j lose `cost * (left[i] * right[j] + left[j] * right[i])` by sharing a group."""

    left: Wholes
    right: Wholes
    """The same object as `left` where the product is a square."""
    cost: float

    @property
    def repels(self) -> bool:
        """Whether no pair gains by it."""
        return bool(self.cost >= 0 and min(self.left.min(), self.right.min()) >= 0)


@dataclass(frozen=True, eq=False)
class PairSum:
    """A partition's sum is `constant` plus the gains of the pairs in one group; higher is better.

    A pair gains `per_link` times its link, if it has one, less the cost of each product. Links,
    costs and node weights may have any sign. Where `exact`, the three coefficients are Python
    integers and every sum fits 64 bits.
    """

    size: int
    firsts: Ints
    seconds: Ints
    """The linked pairs, sorted and without repeats, with `first < second`."""
    links: Wholes
    """None is 0."""
    per_link: float
    """Above 0."""
    products: tuple[Product, ...]
    constant: float
    unit: Fraction
    """The objective's value is the sum times this, which is negative where lower is better."""
    magnitude: float
    """The sum that all the edges' values add up to without their signs: 1 of modularity."""
    exact: bool

    @classmethod
    def of(cls, graph: Graph, terms: Terms, lower_is_better: bool = False) -> "PairSum":
        """Work out an objective's terms on its graph."""
        return _Builder(graph).build(-terms if lower_is_better else terms, lower_is_better)

    @property
    def tolerance(self) -> float:
        """Sums this close are equal."""
        return 0 if self.exact else TOLERANCE * self.magnitude

    @cached_property
    def ceiling(self) -> float:
        """A sum that no partition passes: every positive link, and all that products can add."""
        most = self.constant + self.per_link * int(np.maximum(self.links, 0).sum())
        for left, right, cost in (each for each in self.products if not each.repels):
            lefts, rights = np.abs(left).astype(float), np.abs(right).astype(float)
            most += abs(cost) * (lefts.sum() * rights.sum() - lefts @ rights)
        return float(most)

    def sums(self, labels: Ints) -> NDArray[Any]:
        """The sum of each row of a partitions × nodes array of labels in 0..n-1."""
        kind = np.int64 if self.exact else np.float64
        by_node = np.ascontiguousarray(labels.T)
        together = by_node[self.firsts] == by_node[self.seconds]
        sums = self.per_link * np.einsum("e,ep->p", self.links, together).astype(kind)
        count, width = len(labels), int(labels.max()) + 1
        groups = (labels + width * np.arange(count)[:, None]).ravel()

        def totals(weights: Wholes) -> NDArray[Any]:
            flat = np.bincount(groups, np.tile(weights.astype(float), count), count * width)
            return flat.reshape(count, width).astype(kind)

        for left, right, cost in self.products:
            lefts = totals(left)
            pairs = (lefts * (lefts if right is left else totals(right))).sum(axis=1)
            sums -= cost * (pairs - left.astype(kind) @ right.astype(kind))
        return np.asarray(sums + self.constant)

    def values(self, sums: Any) -> Floats:
        """The objective's values at these sums."""
        above, below = self.unit.as_integer_ratio()
        sums = np.asarray(sums, np.float64)
        # Dividing whole numbers rounds once, so that 1/2 comes out as 0.5. Adding 0 clears -0.
        short = max(abs(above), below) < 2**63
        return np.asarray((sums * above / below if short else sums * float(self.unit)) + 0.0)


class _Builder:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._exact = graph, True
        self._known: dict[int, Whole] = {}

    def build(self, terms: Terms, negated: bool) -> PairSum:
        graph = self._graph
        by_edge, per_link, magnitude = self._edge_values(terms)
        loops = graph.sources == graph.targets
        constant = terms.constant + per_link * int(by_edge[loops].sum())
        products, reach = [], Fraction(0)
        for times, *sides in terms.products:
            first = self._node_weights(sides[0])
            second = first if sides[0] is sides[1] else self._node_weights(sides[1])
            if times and first.numbers.any() and second.numbers.any():
                cost = -times * first.unit * second.unit
                products.append((first.numbers, second.numbers, cost))
                reach += abs(cost) * _bulk(first.numbers) * _bulk(second.numbers)
                constant -= cost * _dot(first.numbers, second.numbers)
        magnitude = magnitude or reach or Fraction(1)
        unit = common_unit(per_link, constant, *(cost for _, _, cost in products))
        exact = self._exact and max(magnitude, reach, abs(constant), per_link) / unit < 2**61
        unit, number = (unit, int) if exact else (magnitude, float)
        return PairSum(
            graph.n_nodes,
            *self._linked_pairs(by_edge, loops),
            number(per_link / unit),
            tuple(Product(left, right, number(cost / unit)) for left, right, cost in products),
            number(constant / unit),
            -unit if negated else unit,
            float(magnitude / unit),
            exact,
        )

    def _edge_values(self, terms: Terms) -> tuple[Wholes, Fraction, Fraction]:
        """What each edge adds inside a group, the unit of that, and the terms' magnitude."""
        n_edges = self._graph.n_edges
        wholes = [(times, self._whole(values, n_edges, "edge")) for times, values in terms.insides]
        parts = [(times * each.unit, each.numbers) for times, each in wholes if each.numbers.any()]
        magnitude = sum((abs(worth) * _bulk(numbers) for worth, numbers in parts), Fraction(0))
        unit, nothing = common_unit(*(worth for worth, _ in parts)), np.zeros(n_edges, np.int64)
        if magnitude / unit <= 2 ** (MOST_BITS + 1):
            return (
                sum((int(worth / unit) * each for worth, each in parts), nothing),
                unit,
                magnitude,
            )
        self._exact = False
        shares = whole_numbers(np.sum([float(w / magnitude) * each for w, each in parts], axis=0))
        return shares.numbers, shares.unit * magnitude, magnitude

    def _linked_pairs(self, by_edge: Wholes, loops: NDArray[np.bool_]) -> tuple[Ints, Ints, Wholes]:
        graph = self._graph
        firsts, seconds, links = graph.sources, graph.targets, by_edge
        if graph.directed:
            firsts, seconds = np.minimum(firsts, seconds), np.maximum(firsts, seconds)
            keys = firsts.astype(np.int64) * graph.n_nodes + seconds
            _, kept, pair = np.unique(keys, return_index=True, return_inverse=True)
            firsts, seconds, loops = firsts[kept], seconds[kept], loops[kept]
            links = np.zeros(len(kept), np.int64)
            np.add.at(links, pair, by_edge)
        linked = ~loops & (links != 0)
        if linked.all():
            return firsts, seconds, links
        return firsts[linked], seconds[linked], links[linked]

    def _node_weights(self, weights: NodeWeights) -> Whole:
        graph = self._graph
        if not isinstance(weights, Strengths):
            return self._whole(weights, graph.n_nodes, "node")
        whole = self._whole(weights.values, graph.n_edges, "edge")
        totals = np.zeros(graph.n_nodes, np.int64)
        for name, ends in (("sources", graph.sources), ("targets", graph.targets)):
            if weights.ends in (name, "both"):
                np.add.at(totals, ends, whole.numbers)
        return whole._replace(numbers=totals)

    def _whole(self, values: Floats, count: int, what: str) -> Whole:
        if len(values) != count:
            raise ValueError(f"a term has {len(values):,} values; give one for each {what}")
        if id(values) not in self._known:
            self._known[id(values)] = whole_numbers(values)
        self._exact &= self._known[id(values)].exact
        return self._known[id(values)]


def _bulk(numbers: Wholes) -> int:
    return int(np.abs(numbers).sum())


def _dot(left: Wholes, right: Wholes) -> int:
    """Exact wherever the sum as a whole can be."""
    fits = _bulk(left) * _bulk(right) < 2**63
    return int(left @ right if fits else left.astype(float) @ right.astype(float))
