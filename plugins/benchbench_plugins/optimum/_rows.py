"""The inequalities that cut the relaxation down, and the search for violated ones.

A row gives a few nodes whole numbers v. Each group's total t has `t * (t - 1) >= 0`, so summing over
groups, every partition keeps `-sum(v[i] * v[j] * x[i, j] for i < j) <= sum(v * (v - 1)) / 2`.
A hub at -1 with two tips at 1 is a triangle, and with more tips a star.
"""

from typing import NamedTuple

import numpy as np

from benchbench import Floats, Ints, kernel

MOST_NODES = 2**13
_ONE = 2**26
"""A value of 1 in a key, which is a value in its upper bits and a node in its lower 13."""
_NODE = MOST_NODES - 1


class Rows(NamedTuple):
    """Row r has the `nodes` and `numbers` from `start[r]` to `start[r + 1]`."""

    start: Ints
    nodes: Ints
    numbers: Ints
    duals: Floats

    @classmethod
    def with_room(cls, rows: int, entries: int) -> "Rows":
        start = np.zeros(rows + 1, np.int32)
        return cls(start, np.empty(entries, np.uint16), np.empty(entries, np.int8), np.zeros(rows))

    def first(self, count: int) -> "Rows":
        end = self.start[count]
        cut = self.start[: count + 1], self.nodes[:end], self.numbers[:end], self.duals[:count]
        return Rows(*(array.copy() for array in cut))

    def active(self) -> "Rows":
        """The rows whose dual is positive."""
        kept, sizes = self.duals > 0, np.diff(self.start)
        entries = np.repeat(kept, sizes)
        start = np.zeros(np.count_nonzero(kept) + 1, np.int32)
        sizes[kept].cumsum(out=start[1:])
        return Rows(start, self.nodes[entries], self.numbers[entries], self.duals[kept])


def renew(
    rows: Rows,
    x: Floats,
    steps: Floats,
    random: np.random.Generator,
    least: float,
    most_size: int,
    seeds: int,
    most_new: int,
    P: dict,
) -> Rows:
    """Drop the rows whose dual is zero, and add rows that x violates by at least `least`."""
    size = len(x)
    active = rows.duals > 0
    kept = int(active.sum())
    room = kept + most_new
    new = Rows.with_room(room, len(rows.nodes) + (most_new + 1) * most_size)
    sizes = np.diff(rows.start)
    entries = np.repeat(active, sizes)
    np.cumsum(sizes[active], out=new.start[1 : kept + 1])
    end = new.start[kept]
    new.nodes[:end], new.numbers[:end] = rows.nodes[entries], rows.numbers[entries]
    new.duals[:kept] = rows.duals[active]
    seen = np.zeros(2 << room.bit_length(), np.int64)
    salts = random.integers(2**62, size=size)
    shuffled = random.permutation(size).astype(np.int32)
    keys = (x * (_ONE / MOST_NODES)).astype(np.int32)
    keys *= MOST_NODES
    np.fill_diagonal(keys, _ONE)
    count = _separate(
        new.start,
        new.nodes,
        new.numbers,
        kept,
        keys,
        steps,
        shuffled,
        salts,
        seen,
        int(least * _ONE),
        most_size,
        seeds,
        int(P["grow"] * _ONE),
        int(P["hubs"]),
        int(P["keep"]),
    )
    return new.first(count)


@kernel()
def _is_new(start: Ints, nodes: Ints, numbers: Ints, row: int, salts: Ints, seen: Ints) -> bool:
    key = 0
    for place in range(start[row], start[row + 1]):
        key += salts[nodes[place]] * numbers[place]
    slot = key & (len(seen) - 1)
    while seen[slot] != 0:
        if seen[slot] == key:
            return False
        slot = (slot + 1) & (len(seen) - 1)
    seen[slot] = key
    return True


@kernel()
def _separate(
    start,
    nodes,
    numbers,
    count,
    keys,
    steps,
    shuffled,
    salts,
    seen,
    least,
    most_size,
    seeds,
    grow,
    hubs,
    keep,
):
    size = len(keys)
    for row in range(count):
        _is_new(start, nodes, numbers, row, salts, seen)
    pull, near, rank = shuffled.copy(), shuffled.copy(), shuffled.copy()
    for place in range(size):
        rank[shuffled[place]] = place
    quota = max((len(start) - 1 - count) // size, 1)
    for hub in shuffled:
        n_near = 0
        for node in shuffled:
            near[n_near] = node
            n_near += (keys[hub, node] > least) & (node != hub)
        offset = salts[hub] % max(n_near, 1)
        for seed in range(min(n_near, seeds)):
            if count + 3 >= len(start):
                return count
            tip = near[(seed + offset) % n_near]
            lowest = highest = np.int32(0)
            keys[hub, hub] = 0
            for node in range(size):
                value = np.int32(rank[node] + keys[tip, node] - keys[hub, node])
                pull[node] = value
                lowest = min(lowest, value)
            keys[hub, hub] = _ONE
            if (lowest & ~_NODE) > -least:
                continue
            pull[hub] = rank[hub] + keys[hub, tip] - _ONE
            at = start[count]
            nodes[at], numbers[at], nodes[at + 1], numbers[at + 1] = hub, -1, tip, 1
            length, slack = 2, _ONE - keys[hub, tip]
            node, sign, change = shuffled[lowest & _NODE], 1, lowest & ~_NODE
            for _ in range(most_size - 2):
                place = 0
                while place < length and nodes[at + place] != node:
                    place += 1
                if place == length:
                    nodes[at + place], numbers[at + place] = node, 0
                    length += 1
                numbers[at + place] += sign
                if numbers[at + place] == 0:
                    length -= 1
                    nodes[at + place], numbers[at + place] = (
                        nodes[at + length],
                        numbers[at + length],
                    )
                slack += change
                if _ == 0 and slack < -least:
                    start[count + 1] = at + 3
                    if _is_new(start, nodes, numbers, count, salts, seen):
                        count += 1
                        for place in range(3):
                            nodes[at + 3 + place], numbers[at + 3 + place] = (
                                nodes[at + place],
                                numbers[at + place],
                            )
                        at += 3
                    if keep == 0:
                        length = 3
                        break
                if most_size == 3:
                    break
                true_hub = pull[hub] + sign * keys[node, hub]
                if true_hub < 0 or hubs < 2:
                    pull[hub] = _ONE // 2 - sign * keys[node, hub]
                lowest = highest = np.int32(0)
                for other in range(size):
                    value = np.int32(pull[other] + np.int32(sign) * keys[node, other])
                    pull[other] = value
                    lowest, highest = min(lowest, value), max(highest, value)
                pull[hub] = true_hub
                node, sign, change = shuffled[lowest & _NODE], 1, lowest & ~_NODE
                if hubs and _ONE - (highest & ~_NODE) < change:
                    node, sign, change = shuffled[highest & _NODE], -1, _ONE - (highest & ~_NODE)
                if change > -grow:
                    break
            start[count + 1] = at + length
            if (
                length > 3
                and slack < -least * length
                and _is_new(start, nodes, numbers, count, salts, seen)
            ):
                count += 1
    return count
