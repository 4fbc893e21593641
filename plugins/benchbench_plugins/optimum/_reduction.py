"""Merges pairs of nodes that some best partition keeps together, such as a leaf and its stem.

Nodes u and v may merge if, for some ratio r >= 0, `(1 + r) * gain[u, v]` is at least the sum over
the other nodes w of `abs(gain[u, w] - r * gain[v, w])`. Where they are apart, the gain of moving u
to v, plus r times that of moving v to u, is then not negative: one move loses nothing.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from benchbench import Floats, Ints, kernel

from ._gains import Gains, numbered

_MOST_PASSES = 12


class Reduction(NamedTuple):
    """`gains` has a node for each label of `merged`. A pair is named by its lowest nodes."""

    gains: Gains
    merged: Ints
    pairs: Ints
    ratios: Floats


def reduce(gains: Gains) -> Generator[None, None, Reduction]:
    """Merge pass after pass, until one finds nothing."""
    size, count = gains.size, 0
    rounding = 1e-12 * (gains.weight + gains.loads.sum())
    lowest, pairs, ratios = np.arange(size), np.empty((size, 2), np.int64), np.empty(size)
    ends = gains.firsts.astype(np.int64), gains.seconds.astype(np.int64)
    by_node = gains.lefts.copy(), gains.rights.copy(), gains.strengths.copy()
    for _ in range(_MOST_PASSES):
        rows = _rows(*ends, gains.links, lowest)
        room = np.zeros((3, gains.lefts.shape[1])), np.zeros(size), np.zeros((2, size), np.int64)
        found = _merge(*rows, *by_node, lowest, rounding, pairs[count:], ratios[count:], *room)
        if not found:
            break
        count += found
        yield
    merged = numbered(lowest)
    smaller = gains.merged(merged) if count else gains
    return Reduction(smaller, merged, pairs[:count], ratios[:count])


def _rows(firsts: Ints, seconds: Ints, links: Floats, lowest: Ints) -> tuple[Ints, Ints, Floats]:
    """Where each merged node's neighbours start, the neighbours, and the links to them."""
    start, place_of = np.zeros((2, len(lowest) + 2), np.int64)
    rows = start, np.empty(2 * len(links), np.int64), np.empty(2 * len(links))
    _fill_rows(firsts, seconds, links, lowest, *rows, place_of)
    return rows


# Kernels are handed their arrays, since each kind of allocation takes long to compile.
@kernel()
def _fill_rows(
    firsts: Ints,
    seconds: Ints,
    links: Floats,
    lowest: Ints,
    start: Ints,
    ends: Ints,
    values: Floats,
    place_of: Ints,
) -> None:
    size = len(lowest)
    for link in range(len(links)):
        start[lowest[firsts[link]] + 2] += 1
        start[lowest[seconds[link]] + 2] += 1
    for node in range(size):
        start[node + 2] += start[node + 1]
    for link in range(len(links)):
        i, j = lowest[firsts[link]], lowest[seconds[link]]
        for node, other in ((i, j), (j, i)):
            ends[start[node + 1]], values[start[node + 1]] = other, links[link]
            start[node + 1] += 1
    filled = 0  # In `place_of`, places count from 1.
    for node in range(size):
        first, start[node] = start[node], filled
        for place in range(first, start[node + 1]):
            other = ends[place]
            if place_of[other] > start[node]:
                values[place_of[other] - 1] += values[place]
            elif other != node:
                ends[filled], values[filled], place_of[other] = other, values[place], filled + 1
                filled += 1
    start[size] = filled


@kernel()
def _merge(
    start: Ints,
    ends: Ints,
    links: Floats,
    lefts: Floats,
    rights: Floats,
    strengths: Floats,
    lowest: Ints,
    rounding: float,
    pairs: Ints,
    ratios: Floats,
    by_column: Floats,
    own: Floats,
    marks: Ints,
) -> int:
    """List merges, update the arrays by node, and return the count.

    All are tested on the gains as they were before any. That is safe, since merging other nodes
    only lowers the sum at stake. At a ratio of 0, v may have grown too.
    """
    size, width = lefts.shape
    totals, rest, apart = by_column[0], by_column[1], by_column[2]
    for node in range(size):
        for column in range(width):
            totals[column] += abs(rights[node, column])
    seen, touched = marks[0], marks[1]
    count = visit = 0
    for u in range(size):
        if touched[u] or lowest[u] != u:
            continue
        first, last = start[u], start[u + 1]
        best, best_gain = u, rounding
        for place in range(first, last):
            own[ends[place]] = links[place]
            gain = links[place] - _expected(lefts, rights, u, ends[place])
            if gain > best_gain:
                best, best_gain = ends[place], gain
        # A ratio of 0 suits a leaf, and its best link. The other cancels the expected weights.
        for place in range(first - 1, last):
            v = best if place < first else ends[place]
            ratio = 0.0 if place < first else strengths[u] / strengths[v]
            if ratio and (touched[v] or start[v + 1] - start[v] > 4 * (last - first) + 8):
                continue
            spare = (1 + ratio) * (own[v] - _expected(lefts, rights, u, v) - rounding)
            if u == v or spare <= 0:
                continue
            visit += 1
            seen[u] = seen[v] = visit
            for column in range(width):
                apart[column] = lefts[u, column] - ratio * lefts[v, column]
                rest[column] = totals[column] - abs(rights[u, column]) - abs(rights[v, column])
            for node, times in ((v, ratio), (u, 0.0)):
                for entry in range(start[node], start[node + (node == u or ratio > 0)]):
                    w = ends[entry]
                    if spare <= 0:
                        break
                    if seen[w] != visit:
                        seen[w], differ = visit, own[w] - times * links[entry]
                        for column in range(width):
                            differ -= apart[column] * rights[w, column]
                            rest[column] -= abs(rights[w, column])
                        spare -= abs(differ)
            for column in range(width):  # No more than this is at stake at the unlinked nodes.
                spare -= abs(apart[column]) * max(rest[column], 0.0)
            if spare > 0:
                touched[u] = touched[v] = 1
                while lowest[v] != v:
                    lowest[v] = lowest[lowest[v]]
                    v = lowest[v]
                pairs[count, 0], pairs[count, 1], ratios[count] = u, v, ratio
                lowest[max(u, v)] = min(u, v)
                count += 1
                break
        for place in range(first, last):
            own[ends[place]] = 0
    for node in range(size):
        keep = lowest[node] = lowest[lowest[node]]
        if keep != node and touched[node]:
            strengths[keep] += strengths[node]
            for column in range(width):
                lefts[keep, column] += lefts[node, column]
                rights[keep, column] += rights[node, column]
                rights[node, column] = 0
    return count


@kernel()
def _expected(lefts: Floats, rights: Floats, i: int, j: int) -> float:
    expected = 0.0
    for column in range(lefts.shape[1]):
        expected += lefts[i, column] * rights[j, column]
    return expected
