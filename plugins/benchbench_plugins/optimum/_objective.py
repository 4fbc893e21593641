"""Modularity as a sum over pairs of nodes, which both solvers maximise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchbench import Floats, Graph, Ints, canonical, whole_numbers

TOLERANCE = 1e-9
"""How close to the best Q a proof comes where it cannot be exact."""

_LARGEST_EXACT = 10**12
"""With larger whole numbers, a step of 1 drowns in the rounding of a floating-point bound."""


@dataclass(frozen=True)
class Objective:
    """A partition's value is the sum of the gains of the pairs that share a group.

    The gain of i < j is their link, if they have one, less `outs[i] * ins[j] + outs[j] * ins[i]`.
    """

    firsts: Ints
    seconds: Ints
    links: Floats
    outs: Floats
    ins: Floats

    @property
    def size(self) -> int:
        return len(self.outs)

    @cached_property
    def link_gains(self) -> Floats:
        """The gains of the linked pairs. No other pair has a positive gain."""
        i, j = self.firsts, self.seconds
        return self.links - self.outs[i] * self.ins[j] - self.outs[j] * self.ins[i]

    @cached_property
    def ceiling(self) -> float:
        """A bound on the value that costs next to nothing: every positive gain at once."""
        return float(np.maximum(self.link_gains, 0).sum())

    @cached_property
    def strengths(self) -> Floats:
        """Each node's share of the weight, in and out. They add up to 1."""
        outs, ins = (side / (2 * side.sum() or 1) for side in (self.outs, self.ins))
        return np.asarray(outs + ins)

    def gains(self) -> Floats:
        """Every pair's gain, as a symmetric matrix with a zero diagonal."""
        gains = np.stack([-self.outs, -self.ins], 1) @ np.stack([self.ins, self.outs])
        gains[self.firsts, self.seconds] = gains[self.seconds, self.firsts] = self.link_gains
        np.fill_diagonal(gains, 0)
        return gains

    def value(self, labels: Ints) -> float:
        """The value of a partition whose labels are not negative."""
        inside = self.links[labels[self.firsts] == labels[self.seconds]].sum()
        others = np.bincount(labels, self.ins)[labels] - self.ins
        return float(inside - (self.outs * others).sum())

    def merged(self, labels: Ints) -> "Objective":
        """The objective with each group of `labels`, numbered from 0, as one node."""
        size = int(labels.max()) + 1
        i, j = labels[self.firsts], labels[self.seconds]
        between = Graph.from_edges(size, i[i != j], j[i != j], self.links[i != j])
        totals = (np.bincount(labels, side).astype(np.float64) for side in (self.outs, self.ins))
        return Objective(between.sources, between.targets, between.weights, *totals)

    def components(self) -> Iterator[tuple[Ints, "Objective"]]:
        """The nodes and objective of each component with a link, the smallest first.

        No gain between components is positive, so each can be solved alone.
        """
        component = connected(self.size, self.firsts, self.seconds)
        sizes = np.bincount(component)
        nodes, node_start = _grouped(component, len(sizes))
        links, link_start = _grouped(component[self.firsts], len(sizes))
        position = np.empty(self.size, np.int32)
        position[nodes] = np.arange(self.size) - node_start[component[nodes]]
        for number in sizes.argsort(kind="stable")[(sizes == 1).sum() :]:
            members = nodes[node_start[number] : node_start[number + 1]]
            own = links[link_start[number] : link_start[number + 1]]
            ends = position[self.firsts[own]], position[self.seconds[own]]
            yield members, Objective(*ends, self.links[own], self.outs[members], self.ins[members])


@dataclass(frozen=True)
class Problem:
    """A graph and a resolution, restated so that `Q = (value + constant) / scale`."""

    objective: Objective
    constant: float
    scale: float
    step: int
    """Every value is a multiple of this; 0 where values are not whole numbers."""

    @classmethod
    def of(cls, graph: Graph, resolution: float) -> "Problem":
        arcs_per_edge = 1 if graph.directed else 2
        whole = whole_numbers(graph, resolution)
        exact = False
        if whole is not None:
            above, below = whole.resolution.as_integer_ratio()
            total = arcs_per_edge * int(whole.weights.sum())
            exact = max(above, below) * total**2 <= _LARGEST_EXACT
        if whole is not None and exact:
            weights, scale = whole.weights.astype(np.float64), float(below * total**2)
            per_link, per_product = float(arcs_per_edge * below * total), float(above)
        else:
            weights, scale = graph.weights / graph.weights.max(), 1 / TOLERANCE
            weights /= arcs_per_edge * weights.sum()
            per_link, per_product = arcs_per_edge * scale, resolution * scale
        outs = np.bincount(graph.sources, weights, graph.n_nodes).astype(np.float64)
        ins = np.bincount(graph.targets, weights, graph.n_nodes).astype(np.float64)
        if not graph.directed:
            outs = ins = outs + ins
        step = 0
        if exact:
            common = math.prod(int(np.gcd.reduce(side.astype(np.int64))) for side in (outs, ins))
            step = math.gcd(int(per_link), arcs_per_edge * int(per_product) * common)
        loops = graph.sources == graph.targets
        ends = graph.sources[~loops], graph.targets[~loops]
        pairs = Graph(graph.n_nodes, *ends, weights[~loops], graph.directed).undirected()
        links, outs = pairs.weights * per_link, outs * per_product
        objective = Objective(pairs.sources, pairs.targets, links, outs, ins)
        constant = per_link * weights[loops].sum() - (outs * ins).sum()
        return cls(objective, float(constant), scale, step)

    def allowance(self, part: Objective) -> float:
        """A component is solved once its bound is within this of its best value.

        Components share the tolerance by nodes and by weight. A twentieth is left for rounding.
        """
        if self.step:
            return 0.95 * self.step
        share = (part.size / self.objective.size + float(part.ins.sum())) / 2
        return 0.95 * TOLERANCE * self.scale * share

    def modularity(self, value: float) -> float:
        return (value + self.constant) / self.scale


def connected(size: int, firsts: Ints, seconds: Ints) -> Ints:
    """Label the components that the given pairs form, in the order of their first nodes."""
    root = np.arange(size)
    while len(firsts):
        np.minimum.at(root, np.maximum(firsts, seconds), np.minimum(firsts, seconds))
        while ((above := root[root]) != root).any():
            root = above
        firsts, seconds = root[firsts], root[seconds]
        firsts, seconds = firsts[firsts != seconds], seconds[firsts != seconds]
    return canonical(root)


def _grouped(labels: Ints, count: int) -> tuple[Ints, Ints]:
    """Positions sorted by label, and where each label's run starts."""
    return labels.argsort(kind="stable"), np.r_[0, np.bincount(labels, minlength=count).cumsum()]
