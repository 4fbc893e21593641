"""Sends what pairs of nodes lose by sharing a group along shortest paths of links.

Each link is a queue that drains at its capacity, and its length is its backlog, so flow avoids the
links that are full. A certificate holds only the passes, from which this module grows the same
trees again. So it is part of the format: all of it must give the same bits on every machine.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchbench import Floats, Ints, PairSum, kernel

WHOLE = 2**24
"""A source's shares add up to this at most in a pass."""

_LEVELS = 256  # Steps of distance up to 1, past which a path gains nothing.
_LONGEST = 2.0  # Backlog beyond this is forgotten.
_BETWEEN = 0.5  # The first length of a link between groups.
_BATCH = 2**18  # Nodes of trees in one turn.

Index = NDArray[np.uint32]


class Pass(NamedTuple):
    """One round in which every node sends all that it has."""

    pace: float
    """How much longer a link gets by carrying its capacity."""
    trees: float
    """A tree takes sources until it has one part in this many of all there is to send."""
    reach: float
    """How far from the root they may lie."""
    nodes: float
    """A tree stops spreading once it has met about so many."""


class Trees(NamedTuple):
    """Trees one after the other, with a row for each node and parents before children."""

    ends: Ints
    """Where each tree's rows end."""
    nodes: Index
    links: Index
    """The pair that joins the node to its parent."""
    shares: Index
    """How much of `WHOLE` the node sends to the others of this tree."""


class _Rows(NamedTuple):
    starts: Index
    others: Index
    pairs: Index


class Router:
    """Starts from a partition, and renumbers the nodes by group to keep neighbours close in memory.

    Gains and flows are shares of the pair sum's magnitude.
    """

    def __init__(self, pair_sum: PairSum, labels: Ints) -> None:
        self.order = order = np.argsort(labels, kind="stable")
        size, place = pair_sum.size, np.argsort(order)
        ends = place[pair_sum.firsts], place[pair_sum.seconds]
        by_place = np.argsort(np.minimum(*ends), kind="stable")
        self.firsts, self.seconds = (each[by_place].astype(np.uint32) for each in ends)
        per_link = pair_sum.per_link / pair_sum.magnitude
        self.gains = pair_sum.links[by_place].astype(np.float64) * per_link
        self._friends, self._foes = self._rows(self.gains > 0), self._rows(self.gains < 0)
        dislike = np.maximum(-self.gains, 0) / 2
        mass = np.zeros(size)
        for end in (self.firsts, self.seconds):
            mass += np.bincount(end, dislike, size)
        repelling = [each for each in pair_sum.products if each.repels]
        self._left, self._right = np.zeros((2, size, len(repelling)))
        for column, (left, right, cost) in enumerate(repelling):
            self._left[:, column] = left[order] * (cost / pair_sum.magnitude)
            self._right[:, column] = right[order]
            mass += self._left[:, column] * math.fsum(right)
        mass[np.diff(self._friends.starts) == 0] = 0
        self.demand = math.fsum(mass)
        """All there is to send."""
        self._mass = mass / (self.demand or 1)
        apart = labels[order[self.firsts]] != labels[order[self.seconds]]
        self._cleared = _BETWEEN * apart  # When each queue will be empty.
        self._now, self._passes = 0.0, 0
        self.loads, self.flow = np.zeros(0), 0.0
        """What the last pass sent through each pair, and in all."""

    def route(self, plan: Pass) -> Iterator[Trees]:
        """Make a pass. Each batch of trees is overwritten by the next."""
        size = len(self._mass)
        visits = np.minimum(np.ceil(self._mass * plan.trees), WHOLE // 256).astype(np.int64)
        shares = WHOLE // np.maximum(visits, 1)
        roots = np.repeat(np.arange(size, dtype=np.uint32), visits)
        self._passes += 1
        roots = roots[np.argsort(_scattered(len(roots), self._passes), kind="stable")]
        self.loads, self.flow = np.zeros(len(self.gains)), 0.0
        out = Trees(np.empty(_BATCH, np.int64), *np.empty((3, _BATCH + size), np.uint32))
        by_node = self._left, self._right, self._mass, visits, shares
        by_pair = self.gains, self._cleared, self.loads
        while len(roots):
            used, count, self._now, flow = _grow(
                self._friends, self._foes, by_node, by_pair, roots, plan, self._now, out
            )
            roots, self.flow = roots[used:], self.flow + flow
            yield out._replace(ends=out.ends[:count])

    def _rows(self, chosen: NDArray[np.bool_]) -> _Rows:
        pairs = np.flatnonzero(chosen)
        tails = np.r_[self.firsts[pairs], self.seconds[pairs]]
        heads = np.r_[self.seconds[pairs], self.firsts[pairs]]
        by_tail = np.argsort(tails, kind="stable")
        starts = np.r_[0, np.bincount(tails, minlength=len(self.order)).cumsum()]
        pairs = np.tile(pairs, 2)[by_tail]
        return _Rows(starts.astype(np.uint32), heads[by_tail], pairs.astype(np.uint32))


def _scattered(count: int, salt: int) -> NDArray[np.uint64]:
    """Keys in no order. numpy's generators may change from one version to the next."""
    keys = np.arange(count, dtype=np.uint64) + np.uint64(salt << 32)
    for _ in range(3):
        keys *= np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    return keys


@kernel()
def _grow(
    friends: _Rows,
    foes: _Rows,
    by_node: tuple[Floats, Floats, Floats, Ints, Ints],
    by_pair: tuple[Floats, Floats, Floats],
    roots: Index,
    plan: Pass,
    now: float,
    out: Trees,
) -> tuple[int, int, float, float]:
    """Fill a batch. Returns the number of roots used and of trees, the time and the flow."""
    left, right, mass, visits, shares = by_node
    gains, cleared, loads = by_pair
    size, products = left.shape
    distance, came = np.full(size, _LEVELS, np.int16), np.zeros((size, 2), np.uint32)
    queue = np.empty((len(friends.others) + _LEVELS + 1, 2), np.uint32)
    # For each node's subtree: its flow to the rest, and what sends and what receives in it.
    leaving, below = np.zeros(size), np.zeros((size, 2))
    used, count, end, flow = 0, 0, 0, 0.0
    while used < len(roots) and end < _BATCH:
        root = roots[used]
        used += 1
        if not visits[root]:
            continue
        start = end
        found = out.nodes[start:]
        end += _nearest(friends, cleared, now, root, plan.nodes, distance, came, queue, found)
        nodes, parts = out.nodes[start:end], out.shares[start:end]
        parts[:], taken = 0, 0.0
        for row, node in enumerate(nodes):
            if taken * plan.trees >= 1 or distance[node] > plan.reach * _LEVELS:
                break
            if visits[node]:
                visits[node] -= 1
                parts[row] = shares[node]
                taken += parts[row] / WHOLE * mass[node]
                for arc in range(foes.starts[node], foes.starts[node + 1]):
                    if distance[foes.others[arc]] < _LEVELS:
                        amount = -gains[foes.pairs[arc]] * parts[row] / WHOLE / 2
                        leaving[node] += amount
                        leaving[foes.others[arc]] += amount
                        flow += amount
        # Flow between foes goes by the root, and so adds up towards it.
        for node in nodes[:0:-1]:
            leaving[came[node, 0]] += leaving[node]
        for product in range(products):
            sent = received = 0.0
            for row, node in enumerate(nodes):
                sends, receives = parts[row] / WHOLE * left[node, product], right[node, product]
                below[node, 0], below[node, 1] = sends, receives
                flow += sends * received + sent * receives
                sent, received = sent + sends, received + receives
            for node in nodes[:0:-1]:
                sends, receives = below[node, 0], below[node, 1]
                leaving[node] += sends * (received - receives) + (sent - sends) * receives
                below[came[node, 0], 0] += sends
                below[came[node, 0], 1] += receives
        for row in range(1, len(nodes)):
            node = nodes[row]
            pair = out.links[start + row] = came[node, 1]
            loads[pair] += leaving[node]
            longer = plan.pace * leaving[node] / gains[pair]
            cleared[pair] = min(max(cleared[pair], now) + longer, now + _LONGEST)
            leaving[node], distance[node] = 0, _LEVELS
        leaving[root], distance[root] = 0, _LEVELS
        now += plan.pace * taken
        out.ends[count] = end
        count += 1
    return used, count, now, flow


@kernel()
def _nearest(
    friends: _Rows,
    cleared: Floats,
    now: float,
    root: int,
    most: float,
    distance: NDArray[Any],
    came: Index,
    queue: Index,
    found: Index,
) -> int:
    """List the nodes within distance 1, nearest first, by Dijkstra's method with buckets.

    A bucket is a chain of rows (node, next row) of `queue`, whose first rows are the chains' heads.
    """
    starts, others, pairs = friends
    lasts = np.arange(_LEVELS).astype(np.uint32)
    queue[_LEVELS, 0], queue[0, 1], lasts[0], distance[root] = root, _LEVELS, _LEVELS, 0
    free, count = np.uint32(_LEVELS + 1), 0
    for level in range(_LEVELS):
        row = np.uint32(level)
        while row != lasts[level]:
            row = queue[row, 1]
            node = queue[row, 0]
            if distance[node] != level:
                continue
            found[count] = node
            count += 1
            if free > _LEVELS + most:
                continue
            for arc in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                other = others[arc]
                far = np.uint32(level + max(cleared[pairs[arc]] - now, 0.0) * _LEVELS)
                if far < distance[other]:
                    distance[other], came[other, 0], came[other, 1] = far, node, pairs[arc]
                    queue[free, 0], queue[lasts[far], 1], lasts[far] = other, free, free
                    free = np.uint32(free + 1)
    return count
