"""A pair sum as the gains of pairs, in floats, which both solvers maximise."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from benchbench import Floats, Ints, PairSum, Product, connected

TOLERANCE = 1e-9
"""How close to the best value a proof comes where it cannot be exact, as a share of the scale."""

_LARGEST_EXACT = 10**12
"""With more steps than this, one drowns in the rounding of a floating-point bound."""


class Gains:
    """A partition's value is the sum of the gains of the pairs that share a group.

    The gain of i and j is their link, if they have one, less `lefts[i] @ rights[j]`. A column of
    those two may let a pair gain only if it is marked in `attracts`.
    """

    def __init__(self, pair_sum: PairSum, repels: tuple[bool, ...] | None = None) -> None:
        """A part inherits `repels`, so that the parts' ceilings add up to the whole's."""
        self.pair_sum, self.size = pair_sum, pair_sum.size
        self.firsts, self.seconds = pair_sum.firsts, pair_sum.seconds
        self.links: Floats = pair_sum.links.astype(np.float64) * float(pair_sum.per_link)
        self._repels = repels or tuple(each.repels for each in pair_sum.products)
        columns = []
        for (left, right, cost), repelling in zip(pair_sum.products, self._repels, strict=True):
            sides = [(left, right, 2)] if left is right else [(left, right, 1), (right, left, 1)]
            columns += [(a * float(cost * times), b, not repelling) for a, b, times in sides]
        self.lefts, self.rights = np.empty((2, self.size, len(columns)))
        for number, (left, right, _) in enumerate(columns):
            self.lefts[:, number], self.rights[:, number] = left, right
        self.attracts = np.array([each[2] for each in columns], bool)

    @cached_property
    def link_gains(self) -> Floats:
        """The gains of the linked pairs, but for the products that may attract."""
        gains = self.links.copy()
        for column in np.flatnonzero(~self.attracts):
            gains -= self.lefts[self.firsts, column] * self.rights[self.seconds, column]
        return gains

    @cached_property
    def attraction(self) -> float:
        """The most that products can add. At 0, only a linked pair can have a positive gain."""
        if not self.attracts.any():
            return 0.0
        lefts, rights = np.abs(self.lefts[:, self.attracts]), np.abs(self.rights[:, self.attracts])
        return float((lefts * (rights.sum(axis=0) - rights)).sum() / 2)

    @cached_property
    def ceiling(self) -> float:
        """A bound on the value that costs next to nothing: every positive gain at once."""
        return float(np.maximum(self.link_gains, 0).sum()) + self.attraction

    @cached_property
    def weight(self) -> float:
        """The size of the values that good partitions have."""
        return float(np.abs(self.links).sum()) + self.attraction

    @cached_property
    def loads(self) -> Floats:
        """What the products come to at each node, without their signs."""
        return np.asarray(np.abs(self.lefts) @ np.abs(self.rights).sum(axis=0))

    @cached_property
    def strengths(self) -> Floats:
        """How much is at stake at each node. They are positive, and add up to 1."""
        sizes = np.abs(self.links)
        linked = sum(np.bincount(ends, sizes, self.size) for ends in (self.firsts, self.seconds))
        strengths = np.maximum(self.loads, linked)
        strengths = np.maximum(strengths, 1e-30 * strengths.max() or 1)
        return np.asarray(strengths / strengths.sum())

    def matrix(self) -> Floats:
        """Every pair's gain, as a symmetric matrix with a zero diagonal."""
        gains = -self.lefts @ self.rights.T
        linked = gains[self.firsts, self.seconds] + self.links
        gains[self.firsts, self.seconds] = gains[self.seconds, self.firsts] = linked
        np.fill_diagonal(gains, 0)
        return gains

    def value(self, labels: Ints) -> float:
        """The value of a partition whose labels are not negative."""
        value = self.links[labels[self.firsts] == labels[self.seconds]].sum()
        for left, right in zip(self.lefts.T, self.rights.T, strict=True):
            value -= (left * (np.bincount(labels, right)[labels] - right)).sum() / 2
        return float(value)

    def merged(self, labels: Ints) -> "Gains":
        """The gains with each group of `labels`, numbered from 0, as one node."""
        size = int(labels.max()) + 1
        i, j = labels[self.firsts].astype(np.int64), labels[self.seconds].astype(np.int64)
        pairs, which = np.unique(np.minimum(i, j) * size + np.maximum(i, j), return_inverse=True)
        links = _totals(which, self.pair_sum.links, len(pairs))
        firsts, seconds = np.divmod(pairs, size)
        kept = (firsts != seconds) & (links != 0)
        return self._derived(
            size, firsts[kept], seconds[kept], links[kept], lambda side: _totals(labels, side, size)
        )

    @cached_property
    def component(self) -> Ints:
        """Labels such that no pair with two different ones has a positive gain."""
        positive = self.link_gains > 0
        firsts, seconds = self.firsts[positive], self.seconds[positive]
        for column in np.flatnonzero(self.attracts):
            drawn = np.flatnonzero((self.lefts[:, column] != 0) | (self.rights[:, column] != 0))
            firsts, seconds = np.r_[firsts, drawn[:-1]], np.r_[seconds, drawn[1:]]
        return connected(self.size, firsts, seconds)

    def components(self) -> Iterator[tuple[Ints, "Gains"]]:
        """The nodes and gains of each component of two nodes or more, the smallest first."""
        component = self.component
        sizes = np.bincount(component)
        if len(sizes) == 1 < self.size:
            yield np.arange(self.size), self
            return
        within = np.flatnonzero(component[self.firsts] == component[self.seconds])
        nodes, node_start = _grouped(component, len(sizes))
        links, link_start = _grouped(component[self.firsts[within]], len(sizes))
        position = np.empty(self.size, np.int32)
        position[nodes] = np.arange(self.size) - node_start[component[nodes]]
        for number in sizes.argsort(kind="stable")[(sizes == 1).sum() :]:
            members = nodes[node_start[number] : node_start[number + 1]]
            own = within[links[link_start[number] : link_start[number + 1]]]
            linked = position[self.firsts[own]], position[self.seconds[own]]
            weights = partial(np.take, indices=members)
            yield members, self._derived(len(members), *linked, self.pair_sum.links[own], weights)

    def _derived(
        self, size: int, firsts: Ints, seconds: Ints, links: Ints, weights: Callable[[Ints], Any]
    ) -> "Gains":
        products = []
        for left, right, cost in self.pair_sum.products:
            new_left = weights(left)
            products.append(Product(new_left, new_left if right is left else weights(right), cost))
        shape: dict[str, Any] = {"size": size, "firsts": firsts, "seconds": seconds, "links": links}
        pair_sum = replace(self.pair_sum, **shape, products=tuple(products), constant=0)
        return Gains(pair_sum, self._repels)


@dataclass(frozen=True)
class Problem:
    """The gains of a whole graph, and how finely they are to be told apart."""

    gains: Gains
    scale: float
    """What tolerances and a certificate's numbers are shares of. It is 1 of modularity."""
    step: int
    """Every value is a multiple of this; 0 where values are not whole numbers."""

    @classmethod
    def of(cls, pair_sum: PairSum) -> "Problem":
        gains = Gains(pair_sum)
        scale, step = max(pair_sum.magnitude, gains.attraction), 0
        if pair_sum.exact:
            step = int(pair_sum.per_link) * _divisor(pair_sum.links)
            for left, right, cost in pair_sum.products:
                twice = 2 if left is right else 1
                step = math.gcd(step, twice * int(cost) * _divisor(left) * _divisor(right))
            # The checker's own test is the same, so this one must not be the stricter by rounding.
            if max(scale, gains.loads.sum() / 2) > 1.001 * _LARGEST_EXACT * step:
                step = 0
        return cls(gains, scale, step)

    def allowance(self, part: Gains) -> float:
        """A component is solved once its bound is within this of its best value.

        Components share the tolerance by nodes and by weight. A twentieth is left for rounding.
        """
        if self.step:
            return 0.95 * self.step
        share = (part.size / self.gains.size + part.weight / self.gains.weight) / 2
        return 0.95 * TOLERANCE * self.scale * share

    def at_most(self, bound: float) -> float:
        """The highest value under a bound that was worked out in floats."""
        if self.step:
            return float(math.floor(bound / self.step + 0.05) * self.step)
        return bound + 1e-13 * abs(bound)

    def stated(self, value: float) -> float:
        """A value as the objective states it."""
        return float(self.gains.pair_sum.values(value + self.gains.pair_sum.constant))

    def stated_bound(self, labels: Ints, gap: float) -> float:
        """The objective's value `gap` past a partition's, to the last digit if the gap is 0."""
        pair_sum = self.gains.pair_sum
        return float(pair_sum.values(pair_sum.sums(labels[None])[0] + gap))


def numbered(lowest: Ints) -> Ints:
    """Labels from 0, given the lowest node of each node's group."""
    return np.asarray((lowest == np.arange(len(lowest))).cumsum() - 1)[lowest]


def _grouped(labels: Ints, count: int) -> tuple[Ints, Ints]:
    """Positions sorted by label, and where each label's run starts."""
    return labels.argsort(kind="stable"), np.r_[0, np.bincount(labels, minlength=count).cumsum()]


def _totals(labels: Ints, values: Ints, count: int) -> Ints:
    totals = np.zeros(count, np.int64)
    np.add.at(totals, labels, values)
    return totals


def _divisor(numbers: Ints) -> int:
    return int(np.gcd.reduce(numbers))
