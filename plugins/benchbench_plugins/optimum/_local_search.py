"""Compiled multilevel local search: move nodes, refine the groups, merge them, and repeat."""

import numpy as np

from benchbench import Floats, Ints, kernel


@kernel()
def improve(
    start: Ints,
    ends: Ints,
    links: Floats,
    totals: Floats,
    labels: Ints,
    order: Ints,
    least_gain: float,
) -> bool:
    """Improve `labels` in place by one pass up the levels, and say whether a node moved.

    `start`, `ends` and `links` list each node's neighbours, and `totals` has its out and in.
    Nodes are visited in `order`.
    """
    budget = 6 * len(links) + 1  # Links that one level may look at, so that every pass ends.
    start, ends, links, totals = start.copy(), ends.copy(), links.copy(), totals.copy()
    n = size = len(labels)
    group, node_of = labels.copy(), np.empty(n, np.int32)
    piece, number = np.empty(n, np.int32), np.empty(n, np.int32)
    next_start, next_ends, next_links = start.copy(), ends.copy(), links.copy()
    next_totals = totals.copy()
    for node in range(n):
        node_of[node] = node
    moved, once = False, int(np.int64(0))  # A literal 0 would compile `_move` a second time.
    while True:
        for node in range(size):
            piece[node], number[node] = 0, -1
        moved |= _move(start, ends, links, totals, group, piece, order, size, least_gain, budget)
        for node in range(n):
            labels[node] = group[node_of[node]]
        # Pieces grow from single nodes within each group, so that a piece can leave it later.
        for node in range(size):
            piece[node] = node
        if not _move(start, ends, links, totals, piece, group, order, size, least_gain, once):
            return moved
        count = 0
        for node in range(size):
            if number[piece[node]] < 0:
                number[piece[node]] = count
                count += 1
            piece[node] = number[piece[node]]
        _merge(
            start, ends, links, totals, piece, size, next_start, next_ends, next_links, next_totals
        )
        for node in range(n):
            node_of[node] = piece[node_of[node]]
            number[node] = -1
        for node in range(size):  # A piece's number is never above its nodes' numbers.
            if number[group[node]] < 0:
                number[group[node]] = piece[node]
            group[piece[node]] = number[group[node]]
        size = count
        start, ends, links, next_start, next_ends, next_links = (
            next_start, next_ends, next_links, start, ends, links
        )  # fmt: skip
        totals, next_totals = next_totals, totals


@kernel()
def _move(
    start: Ints,
    ends: Ints,
    links: Floats,
    totals: Floats,
    group: Ints,
    fence: Ints,
    order: Ints,
    size: int,
    least_gain: float,
    budget: int,
) -> bool:
    """Move nodes to their best groups, looking only at neighbours with the same `fence`.

    With no budget, each node is visited once, and moves only if it is still alone.
    """
    outs, ins, pull = np.zeros(size), np.zeros(size), np.zeros(size)
    members, waiting = np.zeros(size, np.int32), np.zeros(size, np.int32)
    queue, empty, near = members.copy(), members.copy(), members.copy()
    queued = n_empty = head = 0
    for node in order:
        if node < size:
            outs[group[node]] += totals[node, 0]
            ins[group[node]] += totals[node, 1]
            members[group[node]] += 1
            queue[queued], waiting[node] = node, 1
            queued += 1
    for label in range(size):
        if members[label] == 0:
            empty[n_empty] = label
            n_empty += 1
    refining, moved = budget == 0, False
    while queued and (refining or budget > 0):
        node = queue[head]
        head, queued, waiting[node] = (head + 1 if head + 1 < size else 0), queued - 1, 0
        own, out, into = group[node], totals[node, 0], totals[node, 1]
        if refining and members[own] > 1:
            continue
        budget -= start[node + 1] - start[node]
        n_near = 0
        for place in range(start[node], start[node + 1]):
            if fence[ends[place]] == fence[node]:
                label = group[ends[place]]
                if pull[label] == 0 and links[place] > 0:
                    near[n_near] = label
                    n_near += 1
                pull[label] += links[place]
        outs[own] -= out
        ins[own] -= into
        members[own] -= 1
        best, best_gain = own, pull[own] - out * ins[own] - into * outs[own] + least_gain
        if best_gain < 0 and members[own] > 0:
            best, best_gain = empty[n_empty - 1], 0.0
        for place in range(n_near):
            label = near[place]
            gain = pull[label] - out * ins[label] - into * outs[label]
            pull[label] = 0
            if gain > best_gain:
                best, best_gain = label, gain
        if best != own:
            moved, group[node] = True, best
            n_empty -= members[best] == 0
            if members[own] == 0:
                empty[n_empty] = own
                n_empty += 1
            for place in range(start[node], start[node] if refining else start[node + 1]):
                other = ends[place]
                if not waiting[other] and group[other] != best:
                    queue[(head + queued) % size], waiting[other] = other, 1
                    queued += 1
        outs[best] += out
        ins[best] += into
        members[best] += 1
    return moved


@kernel()
def _merge(
    start: Ints,
    ends: Ints,
    links: Floats,
    totals: Floats,
    piece: Ints,
    size: int,
    new_start: Ints,
    new_ends: Ints,
    new_links: Floats,
    new_totals: Floats,
) -> None:
    """Write the graph whose nodes are the pieces. Places in lists count from 1 here."""
    first, following = np.zeros(size, np.int32), np.zeros(size, np.int32)
    place_of = np.zeros(size, np.int32)
    for node in range(size):
        following[node], first[piece[node]] = first[piece[node]], node + 1
    filled = 0
    for merged in range(size):
        new_totals[merged, 0] = new_totals[merged, 1] = 0
        node = first[merged] - 1
        while node >= 0:
            new_totals[merged, 0] += totals[node, 0]
            new_totals[merged, 1] += totals[node, 1]
            for place in range(start[node], start[node + 1]):
                other = piece[ends[place]]
                if other != merged:
                    if place_of[other] <= new_start[merged]:
                        new_ends[filled], new_links[filled] = other, 0
                        filled += 1
                        place_of[other] = filled
                    new_links[place_of[other] - 1] += links[place]
            node = following[node] - 1
        new_start[merged + 1] = filled
