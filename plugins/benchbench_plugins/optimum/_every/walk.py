"""Lists partitions by placing one node after another, with the duals as prices.

For any duals, a partition's value is their bound less what it pays: a pair's reduced gain where
it goes against the sign of that, and a row's dual for each unit of slack. No payment is negative,
so a walk turns back once what it has paid, and the least that each waiting node must, is too much.
"""

from typing import NamedTuple

import numpy as np

from benchbench import Floats, Ints, kernel

from .._rows import Rows

_GRID = 2**36
"""Prices are whole numbers, rounded down, of which the first budget is this many."""
_BATCH = 64
_PLACE, _DEPTH, _FOUND = 0, 1, 2


class Prices(NamedTuple):
    """`reduced` is a symmetric matrix, with minus infinity for a pair that must stay apart."""

    bound: float
    reduced: Floats
    rows: Rows


class Walk:
    """Meets each partition whose value reaches the floor once, and perhaps some that fall short."""

    def __init__(self, prices: Prices, floor: float) -> None:
        self._bound, size = prices.bound, len(prices.reduced)
        self._unit = (prices.bound - floor) / _GRID
        rows = prices.rows.active()
        row_of = np.arange(len(rows.duals)).repeat(rows.sizes)
        first_row = np.r_[0, np.bincount(rows.nodes, minlength=size).cumsum()]
        self._fixed = (
            self._whole(prices.reduced),
            *rows[:3],
            self._whole(rows.duals),
            first_row,
            row_of[rows.nodes.argsort(kind="stable")],
        )
        self._waiting, self._labels = rows.sizes.astype(np.int64), np.full(size, -1)
        self._costs = np.zeros((size, size + 1), np.int64)
        self._trail, self._state = np.zeros((size + 1, 4), np.int64), np.array([1, 0, 0])

    @property
    def finished(self) -> bool:
        return bool(self._state[_DEPTH] < 0)

    def advance(self, floor: float, work: int) -> Ints:
        """The next partitions, a row each. The floor may rise from call to call."""
        found = np.empty((_BATCH, len(self._labels)), np.int64)
        budget = int(np.floor((self._bound - floor) / self._unit))
        changing = self._waiting, self._labels, self._costs, self._trail, self._state
        _advance(*self._fixed, *changing, budget, work, found)
        return found[: self._state[_FOUND]]

    def _whole(self, prices: Floats) -> Ints:
        return (prices / self._unit).clip(-2 * _GRID, 2 * _GRID).astype(np.int64)


def compile_walk() -> None:
    """Load the kernel, which is best done before a time limit starts to run."""
    Walk(Prices(0, np.zeros((1, 1)), Rows.none()), -1).advance(-1, 1)


@kernel()
def _advance(
    reduced: Ints,
    start: Ints,
    nodes: Ints,
    numbers: Ints,
    duals: Ints,
    first_row: Ints,
    rows_at: Ints,
    waiting: Ints,
    labels: Ints,
    costs: Ints,
    trail: Ints,
    state: Ints,
    budget: int,
    work: int,
    found: Ints,
) -> None:
    """Walk on until the work is done or `found` is full.

    A waiting node u pays `costs[u, -1]`, and `costs[u, g]` more if it joins group g. The trail
    has, for each depth, the node placed there, the groups and the payment before that, and how
    much more the node may pay. `waiting` counts each row's nodes that are not placed.
    """
    size = len(labels)
    placing, depth, count = state[_PLACE], state[_DEPTH], 0
    totals = np.zeros(size, np.int64)
    while depth >= 0 and work > 0 and count < len(found):
        groups, paid = trail[depth, 1], trail[depth, 2]
        if placing and depth == size:
            for node in range(size):
                found[count, node] = labels[node]
            count, depth, placing = count + 1, depth - 1, 0
            continue
        if placing:  # Choose the node that loses most by its second choice.
            chosen, most_regret, owed, own = 0, -1, paid, 0
            for node in range(size):
                if labels[node] < 0:
                    least, second = 0, 4 * _GRID if groups else 0
                    for group in range(groups):
                        second = min(second, max(least, costs[node, group]))
                        least = min(least, costs[node, group])
                    owed += costs[node, size] + least
                    if second - least > most_regret:
                        chosen, most_regret, own = node, second - least, least
            work -= size + (size - depth) * groups
            if owed > budget:
                depth, placing = depth - 1, 0
                continue
            trail[depth, 0], trail[depth, 3] = chosen, owed - own

        # Take the node's cheapest group after the one that it is in. The last is a new one.
        node, new = trail[depth, 0], -1
        old, least = labels[node], budget - trail[depth, 3] + 1
        for group in range(groups + 1):
            cost = costs[node, group]
            later = old < 0 or cost > costs[node, old] or (cost == costs[node, old] and group > old)
            if later and cost < least:
                new, least = group, cost
        for turn in range(2):
            group, sign = (new, 1) if turn else (old, -1)
            if group < 0:
                continue
            labels[node] = group
            for other in range(size):
                if labels[other] < 0:
                    costs[other, size] += sign * max(reduced[node, other], 0)
                    costs[other, group] -= sign * reduced[node, other]
            work -= size + 4 * (first_row[node + 1] - first_row[node])
            for entry in range(first_row[node], first_row[node + 1]):
                row = rows_at[entry]
                left = waiting[row] - turn
                waiting[row] -= sign
                if left != 1:
                    continue
                last = number = twice = 0
                for place in range(start[row], start[row + 1]):
                    label, value = labels[nodes[place]], numbers[place]
                    twice += value * (value - 1)
                    if label < 0:
                        last, number = nodes[place], value
                    else:
                        twice += 2 * value * totals[label]
                        totals[label] += value
                costs[last, size] += sign * duals[row] * (twice // 2)
                for place in range(start[row], start[row + 1]):
                    label = labels[nodes[place]]
                    if label >= 0:
                        costs[last, label] += sign * duals[row] * number * totals[label]
                        totals[label] = 0
        labels[node], placing = new, int(new >= 0)
        if placing:
            trail[depth + 1, 1] = max(groups, new + 1)
            trail[depth + 1, 2] = paid + costs[node, size] + least
        depth += 2 * placing - 1
    state[_PLACE], state[_DEPTH], state[_FOUND] = placing, depth, count
