"""A pair sum as the kernels read it, and the buffers that they work in."""

import math
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from benchbench import PairSum, kernel

from ._machine import plain_loops

Array = NDArray[Any]

_TIE = 1e-12
"""Where gains cannot be exact, those this close, relative to the node's largest, are tied."""


class Level(NamedTuple):
    """A graph as rows of links. A link stands in the rows of both its ends."""

    starts: Array
    neighbours: Array
    weights: Array
    loads: Array
    """Nodes × columns, flat: the products' node weights. A square has one column, others two."""

    def emptied(self) -> "Level":
        """Room for a level that is no larger."""
        return Level(*map(np.empty_like, self))


class Gain(NamedTuple):
    """Joining a group gains `per_link` × the links to it, less a cost for each column of loads.

    That cost is the column's rate × the group's total in it × the node's load in its partner.
    """

    per_link: float
    columns: int
    rates: Array
    partners: Array
    bulks: Array
    """The most that a group's total can be in each column."""
    tie: float
    signed: bool
    """Whether a link is negative or a product attracts."""
    attracts: bool
    """Whether a pair with no link can gain."""


class OneColumn(Gain):
    """Each class gets a kernel of its own at its first use, without the code that it never runs."""

    fixed: ClassVar = {"columns": 1, "signed": False, "attracts": False}


class TwoColumns(Gain):
    """As for modularity with direction."""

    fixed: ClassVar = {"columns": 2, "signed": False, "attracts": False}


class Batch(NamedTuple):
    """The trials of one call. `orders` and `labels` are flat, with `size` entries for each."""

    trials: int
    size: int
    seeds: Array
    orders: Array
    labels: Array
    """The group that the node at each place starts in, and after the call, ends in."""
    shuffled: bool
    limit: int
    """On Louvain's levels, or on Leiden's iterations."""
    heat: float
    log: Array
    """The number of entries, then three numbers for each: (0, node, group) for a move, and as a
    level opens, (the level, its node that holds it, its group) for each node of the graph."""
    room: int
    """The entries that the log can hold. With none, they are not even counted."""


class Scratch(NamedTuple):
    """Working arrays, most with an entry for each node or group."""

    visits: Array
    """The nodes in the order of their visits."""
    due: Array
    """Some of those, or all of them group by group."""
    ends: Array
    """Where each group ends in `due`."""
    groups: Array
    pieces: Array
    inside: Array
    """The pieces of the group being cut. All other nodes are in one more piece."""
    members: Array
    """How many each group has."""
    pool: Array
    """The groups in use, then the empty ones, then -1."""
    slots: Array
    """Each group's place in the pool, and between moves, any number for each."""
    asleep: Array
    firsts: Array
    nexts: Array
    """With `firsts`, each group's members as a linked list."""
    listed: Array
    """Whether a group is in `near` already. All zero between nodes."""
    near: Array
    """The groups that the node in hand could join: one for each link, and perhaps all again."""
    gains: Array
    """For each of those."""
    links: Array
    """From the node in hand to each group. All zero between nodes."""
    leads: Array
    """How much a node's links may shift to another group before it needs a visit."""
    inner: Array
    """The links that each node of a new level has swallowed, counted from both ends."""
    totals: Array
    """Groups × columns, flat."""
    prices: Array
    """For each column, what the node in hand pays for a unit of a group's total."""
    stranger: Array
    """One number: the last place in the pool that a node tried without having a link to it."""
    state: Array
    """One number: the random generator's."""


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
        np.zeros(size + 1, np.int64),
        np.empty(2 * len(links), np.int32),
        np.empty(2 * len(links), np.int64),
        np.stack(loads, axis=1, dtype=np.int64).ravel(),
    )
    ends = pair_sum.firsts.astype(uint32), pair_sum.seconds.astype(uint32)
    _fill_rows(*ends, links.astype(np.int64), *level[:3])

    per_link, bulks = float(pair_sum.per_link), np.abs(loads).sum(axis=1).astype(float)
    reach = sum(abs(rate) * float(bulks[k] * bulks[partners[k]]) for k, rate in enumerate(rates))
    whole = all(each.is_integer() for each in (per_link, *rates))
    exact = whole and per_link * int(np.abs(links).sum()) + reach < 2**53
    # Scaling by a power of two changes no digit, and keeps every gain finite.
    shift = -math.frexp(max(per_link, *map(abs, rates)))[1]
    attracts = not all(product.repels for product in pair_sum.products)
    signed = attracts or bool(links.min(initial=0) < 0)
    kind = Gain if signed else {1: OneColumn, 2: TwoColumns}.get(len(rates), Gain)
    return level, kind(
        math.ldexp(per_link, shift),
        len(rates),
        np.ldexp(rates, shift),
        np.array(partners, np.int64),
        bulks,
        0.0 if exact else _TIE,
        signed,
        attracts,
    )


def scratch_for(size: int, columns: int) -> Scratch:
    """Buffers for a level of so many nodes, and for all that are smaller."""
    indices = np.zeros((13, size + 1), np.int32)  # One more, for writing ahead and for `inside`.
    near, gains = np.empty(2 * size + 1, np.int32), np.empty(2 * size + 1)
    sums = *np.zeros((3, size + 1), np.int64), np.empty((size + 1) * columns, np.int64)
    singles = np.zeros(1, np.int64), np.zeros(1, uint64)
    return Scratch._make([*indices, near, gains, *sums, np.empty(columns), *singles])


@kernel(_nrt=False, no_cfunc_wrapper=True)
def _fill_rows(
    firsts: Array, seconds: Array, links: Array, starts: Array, neighbours: Array, weights: Array
) -> None:
    plain_loops()
    for pair in range(len(links)):
        starts[firsts[pair]] += 1
        starts[seconds[pair]] += 1
    for node in range(1, len(starts)):
        starts[node] += starts[node - 1]
    for pair in range(len(links)):
        first, second = firsts[pair], seconds[pair]
        starts[first] -= 1
        starts[second] -= 1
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
