"""A pair sum as the kernels read it, and the buffers that they work in."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from benchbench import PairSum, kernel

Array = NDArray[Any]

_TIE = 1e-12
"""Where gains cannot be exact, those this close, relative to the node's largest, are tied."""


class Level(NamedTuple):
    """A graph as rows of links. A link stands in the rows of both its ends."""

    starts: Array
    neighbours: Array
    weights: Array
    """Doubled, which leaves the last bit of a sum free to mark it as begun even if it cancels."""
    loads: Array
    """Columns × nodes: the node weights of the products. A square has one column, others two."""

    def emptied(self) -> "Level":
        """Room for a level that is no larger."""
        return Level(*map(np.empty_like, self))


class Gain(NamedTuple):
    """Joining a group gains `per_link` × the links to it, less a cost for each column of loads.

    That cost is the column's rate × the group's total in it × the node's load in its partner.
    """

    per_link: float
    rates: Array
    partners: Array
    bulks: Array
    """The most that a group's total can be in each column."""
    tie: float
    signed: bool
    """Whether a link is negative."""
    attracts: bool
    """Whether a pair with no link can gain."""


class Scratch(NamedTuple):
    """Working arrays, with an entry for each node or group."""

    visits: Array
    due: Array
    """The nodes that this sweep visits."""
    near: Array
    """The groups that the node in hand could join: one for each link, and perhaps all again."""
    gains: Array
    """For each of those."""
    prices: Array
    """For each column, what the node in hand pays for a unit of a group's total."""
    totals: Array
    leads: Array
    """How much a node's links may shift to another group before it needs a visit."""
    links: Array
    """From the node in hand to each group. All zero between nodes."""
    members: Array
    pool: Array
    """The groups in use, then the empty ones."""
    slots: Array
    """Each group's place in the pool."""
    fences: Array
    """The group that each piece lies in."""
    asleep: Array
    firsts: Array
    nexts: Array
    """With `firsts`, each group's members as a linked list."""
    groups: Array
    pieces: Array
    whims: Array
    """The loss that each node will accept while it is stirred."""


def restated(pair_sum: PairSum) -> tuple[Level, Gain]:
    """The first level and the gains of a pair sum."""
    size, links = pair_sum.size, pair_sum.links
    loads: list[Array] = []
    rates: list[float] = []
    partners: list[int] = []
    for left, right, cost in pair_sum.products:
        sides = [left] if left is right else [left, right]
        partners += reversed(range(len(loads), len(loads) + len(sides)))
        rates += [2 * cost / len(sides)] * len(sides)
        loads += sides
    if not loads:
        loads, rates, partners = [np.zeros(size, np.int64)], [0.0], [0]
    level = Level(
        np.zeros(size + 1, uint64),
        np.empty(2 * len(links), uint32),
        np.empty(2 * len(links), np.int64),
        np.array(loads, np.int64),
    )
    ends = pair_sum.firsts.astype(uint32), pair_sum.seconds.astype(uint32)
    _fill_rows(*ends, 2 * links.astype(np.int64, copy=False), *level[:3])

    per_link, bulks = float(pair_sum.per_link), np.abs(level.loads).sum(axis=1).astype(float)
    reach = sum(abs(rate) * float(bulks[k] * bulks[partners[k]]) for k, rate in enumerate(rates))
    whole = all(each.is_integer() for each in (per_link, *rates))
    exact = whole and per_link * int(np.abs(links).sum()) + reach < 2**53
    # Scaling by a power of two changes no digit, and keeps every gain finite.
    shift = -math.frexp(max(per_link, *map(abs, rates)))[1]
    return level, Gain(
        math.ldexp(per_link / 2, shift),
        np.ldexp(rates, shift),
        np.array(partners, uint64),
        bulks,
        0.0 if exact else _TIE,
        bool(links.min(initial=0) < 0),
        not all(product.repels for product in pair_sum.products),
    )


def scratch_for(level: Level) -> Scratch:
    """Buffers for a level and for all that are no larger."""
    columns, size = level.loads.shape
    visits, due, *others = np.empty((11, size + 1), uint32)  # Writing one ahead saves a branch.
    totals = np.empty((columns, size), np.int64)
    leads, links = np.zeros((2, size), np.int64)
    near, gains = np.empty(2 * size + 1, uint32), np.empty(2 * size + 1)
    whims, prices = np.empty(size), np.empty(columns)
    return Scratch._make([visits, due, near, gains, prices, totals, leads, links, *others, whims])


@kernel(_nrt=False, no_cfunc_wrapper=True)
def _fill_rows(
    firsts: Array, seconds: Array, links: Array, starts: Array, neighbours: Array, weights: Array
) -> None:
    for pair in range(len(links)):
        starts[firsts[pair]] += uint64(1)
        starts[seconds[pair]] += uint64(1)
    for node in range(1, len(starts)):
        starts[node] += starts[node - 1]
    for pair in range(len(links)):
        first, second = firsts[pair], seconds[pair]
        starts[first] -= uint64(1)
        starts[second] -= uint64(1)
        neighbours[starts[first]], weights[starts[first]] = second, links[pair]
        neighbours[starts[second]], weights[starts[second]] = first, links[pair]


@kernel(_nrt=False, no_cfunc_wrapper=True)
def are_permutations(orders: Array, last_seen: Array) -> bool:
    """Whether each row holds every node once. `last_seen` is a zero for each node."""
    for row in range(len(orders)):
        for place in range(orders.shape[1]):
            node = uint32(orders[row, place])
            if node >= len(last_seen) or last_seen[node] != row:
                return False
            last_seen[node] = row + 1
    return True
