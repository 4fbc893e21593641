"""Checks that some best partition keeps each merged pair together."""

import math
from typing import Any

import numpy as np

from .gains import Gains
from .reader import Array, require


def checked_merges(gains: Gains, pairs: Array, ratios: Array) -> Array:
    """For each node, the lowest node that it is merged with."""
    require(len(pairs) == len(ratios), "an array has a wrong size")
    lowest = np.arange(gains.size)
    if len(pairs):
        nodes = _Nodes(gains)
        for (u, v), ratio in zip(pairs.tolist(), ratios.tolist(), strict=True):
            require(u != v and u in nodes.slot and v in nodes.slot, "a merge has wrong nodes")
            require(0 <= ratio < math.inf, "a merge has a wrong ratio")
            require(nodes.may_merge(u, v, ratio), "a merge could lose the best partition")
            nodes.merge(u, v)
        for keep, drop in np.sort(pairs)[::-1].tolist():
            lowest[drop] = lowest[keep]
    return lowest


class _Nodes:
    """The nodes that are left. Each has a slot in the lists, which outlasts its name."""

    def __init__(self, gains: Gains) -> None:
        self.slot = {node: node for node in range(gains.size)}
        self._links: list[dict[int, int]] = [{} for _ in range(gains.size)]
        ends = gains.firsts.tolist(), gains.seconds.tolist()
        for i, j, link in zip(*ends, gains.links, strict=True):
            self._links[i][j] = self._links[j][i] = link
        self._columns = [(each.left.tolist(), each.right.tolist()) for each in gains.columns]
        self._totals = [sum(map(abs, right)) for _, right in self._columns]

    def may_merge(self, first: int, second: int, ratio: float) -> bool:
        u, v, (b, a) = self.slot[first], self.slot[second], ratio.as_integer_ratio()
        gain = self._links[u].get(v, 0) + sum(left[u] * right[v] for left, right in self._columns)
        differences = [(a * left[u] - b * left[v], right) for left, right in self._columns]

        def at_stake(w: int) -> Any:
            linked = a * self._links[u].get(w, 0) - b * self._links[v].get(w, 0)
            return abs(linked + sum(times * right[w] for times, right in differences))

        near = {u, v, *self._links[u], *(self._links[v] if b else ())}
        spare = (a + b) * gain - sum(map(at_stake, near - {u, v}))
        # A bound on the sum over the other nodes nearly always does, and saves visiting them.
        far = sum(
            abs(times) * (total - sum(abs(right[w]) for w in near))
            for (times, right), total in zip(differences, self._totals, strict=True)
        )
        return bool(spare >= far or spare >= sum(map(at_stake, set(self.slot.values()) - near)))

    def merge(self, first: int, second: int) -> None:
        slots = self.slot.pop(first), self.slot.pop(second)
        drop, keep = sorted(slots, key=lambda slot: len(self._links[slot]))
        self.slot[min(first, second)] = keep
        for w, link in self._links[drop].items():
            del self._links[w][drop]
            if w != keep:
                self._links[keep][w] = self._links[w][keep] = self._links[keep].get(w, 0) + link
        for number, (left, right) in enumerate(self._columns):
            self._totals[number] -= abs(right[keep]) + abs(right[drop])
            left[keep] += left[drop]
            right[keep] += right[drop]
            self._totals[number] += abs(right[keep])
