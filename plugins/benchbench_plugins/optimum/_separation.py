"""Finds rows that a relaxed point violates, by short walks from pairs and from tight rows.

Adding 1 to node k's number changes a row's slack by `pull[k]`, the sum of `v[j] * x[j, k]` with
`x[k, k] = 1`, and taking 1 away changes it by `1 - pull[k]`. A walk makes the best such change at
each step, also a little uphill, and keeps the most violated row that it passes.
"""

from typing import NamedTuple

import numpy as np

from benchbench import Floats, Ints, kernel

from ._rows import Rows

# A pull is an int32 with its value above 13 bits that name the node. One vectorised minimum then
# finds both the best value and its node.
_NODE = 2**13 - 1
_ONE = 2**26
_LANES = 32
_HEAVIEST = 24
"""The most that a row's numbers add up to, without their signs."""
_SIZE_PENALTY = np.sqrt(np.arange(_HEAVIEST**2 + 1) / 3)
_MOST_WORK = 3 * 10**9
"""Pulls updated in one call, which keeps it to a fraction of a second."""


class Effort(NamedTuple):
    """How hard to look. Walks are counted per node."""

    least_violation: float
    pair_walks: float
    pair_steps: int
    row_walks: float = 0
    row_steps: int = 0
    uphill: float = 0
    """How much slack a step may add."""


def add_violated(
    rows: Rows,
    x: np.ndarray,
    pairs: Ints,
    odds: Floats,
    effort: Effort,
    random: np.random.Generator,
) -> Rows:
    """Add rows that the matrix x violates. Walks start at `pairs` (hub * n + tip) by their odds."""
    size = len(x)
    most_walks = _MOST_WORK / 2 / size
    pair_walks = min(effort.pair_walks * size, most_walks / (2 + effort.pair_steps))
    row_walks = min(effort.row_walks * size, most_walks / (6 + effort.row_steps))
    pairs = np.sort(pairs[_draw(odds, pair_walks, random)])
    parents = _draw(np.sqrt(rows.duals), row_walks, random)
    walks = len(pairs) + len(parents)
    grown = rows.with_room(walks, walks * _HEAVIEST)
    # Frozen spare nodes fill the last vector of each loop.
    keys = np.zeros((size, -size // _LANES * -_LANES), np.int32)
    np.multiply(x, _ONE >> 13, out=keys[:, :size], casting="unsafe")
    keys <<= 13
    count = _walk_all(
        *grown[:3],
        len(rows.duals),
        keys,
        pairs,
        parents,
        random.permutation(size).astype(np.int32),
        random.integers(2**62, size=size),
        np.zeros(2 << len(grown.duals).bit_length(), np.int64),
        np.zeros((6, keys.shape[1] + _HEAVIEST + effort.pair_steps + effort.row_steps), np.int32),
        effort.least_violation * _ONE * _SIZE_PENALTY,
        effort.pair_steps,
        effort.row_steps,
        int(effort.uphill * _ONE),
    )
    return grown.first(count)


def _draw(odds: Floats, count: float, random: np.random.Generator) -> Ints:
    """About `count` positions, or fewer, each with a chance in proportion to its odds."""
    if not count:
        return np.zeros(0, np.int64)
    return np.flatnonzero(random.random(len(odds)) * odds.sum() < odds * count)


@kernel()
def _walk_all(
    start: Ints,
    nodes: Ints,
    numbers: Ints,
    count: int,
    keys: Ints,
    pairs: Ints,
    parents: Ints,
    shuffled: Ints,
    salts: Ints,
    seen: Ints,
    room: Ints,
    needed: Floats,
    pair_steps: int,
    row_steps: int,
    uphill: int,
) -> int:
    """Append each walk's best row, unless it is there already, and return the count of rows.

    `needed[s]` is the violation that a row needs if its numbers' squares add up to s.
    """
    size, width = keys.shape
    for row in range(count):
        _is_new(start, nodes, numbers, row, salts, seen)
    rank, pull, number, frozen, moved, signs = room[0], room[1], room[2], room[3], room[4], room[5]
    for place in range(size):
        rank[shuffled[place]] = place  # Breaks ties at random.
    for spare in range(size, width):
        frozen[spare] = 1
    for walk in range(len(pairs) + len(parents)):
        if walk < len(pairs):
            moved[0], moved[1] = pairs[walk] // size, pairs[walk] % size
            signs[0], signs[1], frozen[moved[0]], frozen[moved[1]] = -1, 1, 1, 1
            given, last = 2, 2 + pair_steps
        else:
            parent, given = parents[walk - len(pairs)], 0
            for place in range(start[parent], start[parent + 1]):
                for _ in range(abs(numbers[place])):
                    moved[given], signs[given] = nodes[place], 1 if numbers[place] > 0 else -1
                    given += 1
            last = given + row_steps

        slack = squares = weight = made = best_made = 0
        best_score = 1.0
        for other in range(width):
            pull[other] = rank[other]
        while True:
            node, sign = moved[made], signs[made]
            slack += pull[node] & ~_NODE if sign > 0 else _ONE - (pull[node] & ~_NODE)
            squares += 2 * sign * number[node] + 1
            weight += abs(number[node] + sign) - abs(number[node])
            number[node] += sign
            made += 1
            if made > given:
                frozen[node] = 1
                if 2 < weight <= _HEAVIEST and -slack > best_score * needed[squares]:
                    best_score, best_made = -slack / needed[squares], made
            if made == last:
                break
            lowest = highest = neutral = np.int32(_ONE // 2)
            for other in range(width):
                value = np.int32(pull[other] + sign * keys[node, other])
                pull[other] = value
                value = neutral if frozen[other] else value
                lowest, highest = min(lowest, value), max(highest, value)
            if made >= given:
                if min(lowest, _ONE - highest) >= uphill:
                    break
                adding = lowest <= _ONE - highest
                moved[made] = shuffled[(lowest if adding else highest) & _NODE]
                signs[made] = 1 if adding else -1

        for move in range(made):
            frozen[moved[move]] = 0
            if move >= best_made:
                number[moved[move]] -= signs[move]
        end = first = start[count]
        for sign in (-1, 1):
            for move in range(best_made):
                node = moved[move]
                if number[node] * sign > 0:
                    nodes[end], numbers[end], number[node] = node, number[node], 0
                    end += 1
        start[count + 1] = end
        triangle = end - first == 3 and numbers[first] == -1
        triangle = triangle and numbers[first + 1] == 1 and numbers[first + 2] == 1
        if (triangle or end - first > 3) and _is_new(start, nodes, numbers, count, salts, seen):
            count += 1
    return count


@kernel()
def _is_new(start: Ints, nodes: Ints, numbers: Ints, row: int, salts: Ints, seen: Ints) -> bool:
    """Enter a row in the hash table `seen`, and say whether it was missing."""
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
