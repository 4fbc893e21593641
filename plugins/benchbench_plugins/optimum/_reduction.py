"""Merges pairs of nodes that some best partition keeps together, such as a leaf and its stem."""

import numpy as np

from benchbench import Floats, Ints, canonical, kernel

from ._objective import Objective, connected


def reduce(objective: Objective) -> tuple[Ints, Ints, Floats]:
    """Each node's merged node, the pairs (kept, absorbed) in order, and each pair's ratio.

    Nodes u and v may merge if, for some ratio r >= 0, `(1 + r) * gain[u, v]` is at least the sum
    over the other nodes w of `abs(gain[u, w] - r * gain[v, w])`. Where they are apart, the gain of
    moving u to v, plus r times that of moving v to u, is then not negative: one move loses nothing.
    """
    size = objective.size
    pairs, ratios = np.empty((size, 2), np.int64), np.empty(size)
    rounding = 1e-12 * (objective.links.sum() + objective.outs.sum() * objective.ins.sum())
    count = _merge(objective.gains(), objective.strengths.copy(), rounding, pairs, ratios)
    merged = connected(size, pairs[:count, 0], pairs[:count, 1])
    return canonical(merged), pairs[:count], ratios[:count]


@kernel()
def _merge(gains: Floats, strengths: Floats, rounding: float, pairs: Ints, ratios: Floats) -> int:
    size, count = len(gains), 0
    for _ in range(4):
        before = count
        for u in range(size):
            for v in range(size):
                gain = gains[u, v]
                if gain <= rounding:
                    continue
                # The first ratio suits a leaf. The second cancels the expected weights.
                for ratio in (0.0, strengths[u] / strengths[v]):
                    spare = (1 + ratio) * (2 * gain - rounding)  # The sum below includes u and v.
                    for w in range(size):
                        spare -= abs(gains[u, w] - ratio * gains[v, w])
                        if spare <= 0:
                            break
                    if spare > 0:
                        pairs[count, 0], pairs[count, 1], ratios[count] = u, v, ratio
                        count += 1
                        keep, drop = min(u, v), max(u, v)
                        strengths[keep] += strengths[drop]
                        for w in range(size):
                            gains[keep, w] = gains[w, keep] = gains[keep, w] + gains[drop, w]
                            gains[drop, w] = gains[w, drop] = 0
                        gains[keep, keep] = 0
                        break
        if count == before:
            break
    return count
