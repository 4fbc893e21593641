"""Checks a tree of branches, and the bound of each."""

from fractions import Fraction

import numpy as np
from scipy.sparse import csr_array

from .gains import Gains
from .reader import Array, Reader, require

_MOST_NODES = 2**13


def search_bound(
    reader: Reader, n_leaves: int, n_shrinkings: int, gains: Gains, scale: Fraction
) -> Fraction:
    """A bound on the partitions that each shrinking leaves out, and on those that are left."""
    require(gains.size <= _MOST_NODES, "a part is larger than the format allows")
    fixed, bounds = Fraction(0), []
    for _ in range(n_shrinkings):
        lowest, bound, cost = _shrinking(reader, gains, scale)
        bounds.append((fixed + bound, cost))
        fixed, gains = fixed + gains.value(lowest), gains.merged(lowest)
    left = fixed + _tree_bound(reader, n_leaves, gains, scale)
    for bound, cost in reversed(bounds):
        left = min(bound, max(bound - cost, left))
    return left


def _shrinking(reader: Reader, gains: Gains, scale: Fraction) -> tuple[Array, Fraction, Fraction]:
    """Each node's lowest once some pairs are merged, a bound, and what parting one takes off it.

    Take the first pair that a partition parts. With the earlier pairs merged, a row of the factor
    is 0 at all other nodes. So its two numbers are two groups' totals, whose squares the bound
    has taken to be 0.
    """
    pairs, bits = reader.take("<u2", width=2), int(reader.take("<i2", size=1)[0])
    lowest = np.arange(gains.size)
    bound, factor = _bound(reader, np.zeros((0, 3), int), lowest, gains, scale, bits)
    require(0 < len(pairs) <= len(factor), "an array has a wrong size")
    squares = []
    for (i, j), row in zip(pairs.tolist(), factor[::-1], strict=False):
        valid = i < j < gains.size and lowest[i] == i and lowest[j] == j
        require(valid, "a shrinking has wrong nodes")
        totals = np.zeros(gains.size, np.int64)
        np.add.at(totals, lowest, row)
        require(not np.delete(totals, [i, j]).any(), "a shrinking's row reaches past its pair")
        squares.append(int(totals[i]) ** 2 + int(totals[j]) ** 2)
        lowest[lowest == j] = i
    return lowest, bound, min(squares) * scale / Fraction(2) ** (bits + 1)


def _tree_bound(reader: Reader, n_leaves: int, gains: Gains, scale: Fraction) -> Fraction:
    """The highest bound of leaves that fold up, sibling with sibling, into the root."""
    covered: list[list[list[int]]] = []
    bounds, symmetries = [], set[bytes]()
    for _ in range(n_leaves):
        path = reader.take("<u2", width=3)
        i, j, together = path.T
        valid = (i < j) & (j < gains.size) & (together <= 1)
        require(valid.all(), "a branch has a wrong choice")
        lowest, bits = np.arange(gains.size), reader.take("<i2")
        for pair in path[together == 1, :2]:
            lowest[lowest == lowest[pair].max()] = lowest[pair].min()
        if len(bits):
            require(len(bits) == 1, "an array has a wrong size")
            bounds.append(_bound(reader, path, lowest, gains, scale, int(bits[0]))[0])
        else:
            _check_copy(reader.take("<u2", gains.size), path, lowest, gains, symmetries)
        choices = path.tolist()
        while choices and covered and choices[-1][2] == 1:
            if covered[-1] != [*choices[:-1], [*choices[-1][:2], 0]]:
                break
            choices = covered.pop()[:-1]
        covered.append(choices)
    require(covered == [[]], "the branches do not cover every partition")
    return max(bounds)


def _check_copy(order: Array, path: Array, lowest: Array, gains: Gains, known: set[bytes]) -> None:
    """Check that each partition in a leaf has a copy of the same value in a later leaf.

    The last leaf that holds a best partition is then not this one.
    """
    if order.tobytes() not in known:
        nodes = np.arange(gains.size)
        require((np.sort(order) == nodes).all(), "a symmetry is no permutation")
        pairs = np.triu_indices(gains.size, 1)
        images = np.sort([order[pairs[0]], order[pairs[1]]], axis=0)
        require((gains.of(*pairs) == gains.of(*images)).all(), "a symmetry changes a gain")
        known.add(order.tobytes())
    # The copy has these pairs together, and perhaps more, which only makes it later still.
    i, j, together = path.T
    copied = lowest[order[i]] == lowest[order[j]]
    require(copied.tolist() > together.tolist(), "a symmetry does not lead to a later branch")


def _bound(
    reader: Reader, path: Array, lowest: Array, gains: Gains, scale: Fraction, bits: int
) -> tuple[Fraction, Array]:
    """Bound the value of the partitions that make the choices of `path`, and give the factor.

    With x[i, j] = 1 where i and j share a group, and on the diagonal, v'xv is the sum of the
    squares of the groups' totals of v. So it is at least 0, and at least sum(v) for whole v. Any
    sum of these, with duals that are not negative, may therefore be added to the objective.
    """
    n = gains.size
    sizes = reader.take("u1")
    start = np.r_[0, sizes.cumsum(dtype=np.int64)]
    nodes, numbers = (reader.take(kind, int(start[-1])).astype(np.int64) for kind in ("<u2", "i1"))
    duals, factor = reader.take("<i8", len(sizes)), reader.take("<i4", width=n).astype(np.int64)
    i, j, together = path.T
    require((nodes < n).all(), "a row has a wrong node")
    require((duals >= 0).all(), "a dual is negative")
    require(abs(bits) <= 1000 and len(factor) <= n, "a leaf's multipliers are out of range")
    # No partial sum below can exceed the largest diagonal entry, by Cauchy and Schwarz.
    rows = csr_array((numbers, nodes, start), (len(sizes), n))
    rows.sum_duplicates()
    diagonal = duals.astype(float) @ rows.power(2) + (factor.astype(float) ** 2).sum(axis=0)
    require(diagonal.max() < 2.0**62, "a leaf's multipliers are out of range")
    added = (rows.T @ rows.multiply(duals[:, None])).toarray() + factor.T @ factor
    # The nodes that the branch puts together become one.
    added = added.astype(object)
    for node in np.flatnonzero(lowest != np.arange(n)):
        added[lowest[node]] += added[node]
        added[:, lowest[node]] += added[:, node]
    kept, merged = np.unique(lowest, return_inverse=True)
    if (merged[i] == merged[j])[together == 0].any():
        return Fraction(0), factor  # It holds no partition, and single nodes are worth this much.
    fixed = gains.value(merged)
    if len(kept) < n:
        gains, added = gains.merged(merged), added[np.ix_(kept, kept)]
    free = gains.may_gain | (added > 0)  # A pair left out has a gain of at most 0.
    free[merged[i], merged[j]] = free[merged[j], merged[i]] = False
    pairs = np.nonzero(np.triu(free, 1))
    per_dual, per_gain = (scale / Fraction(2) ** bits).as_integer_ratio()
    total = np.maximum(gains.of(*pairs) * per_gain + added[pairs] * per_dual, 0).sum()
    twice_constant = added.trace() - duals.astype(object) @ rows.sum(1).astype(object)
    return Fraction(fixed) + Fraction(2 * total + twice_constant * per_dual, 2 * per_gain), factor
