"""Checks a certificate of `exact` in whole numbers. It shares no code with the solver.

docs/exact-solver.md gives the format and the argument. Arrays of Python integers (dtype object)
hold everything that could outgrow 64 bits.
"""

import math
import zlib
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from benchbench import CertificateError, Graph

Array = NDArray[Any]
_MAGIC, _VERSION = b"benchbench exact certificate ", b"1"
_MOST_BYTES, _MOST_NODES = 2**30, 2**13


def require(holds: object, fault: str) -> None:
    if not holds:
        raise CertificateError(fault)


def check(graph: Graph, resolution: float, labels: Any, certificate: bytes) -> None:
    """Raise `CertificateError` unless no partition has a higher Q than `labels`."""
    reader = _Reader(certificate)
    labels = np.asarray(labels)
    require(labels.shape == (graph.n_nodes,), "the partition does not have one label per node")
    require(graph.n_edges and 0 <= resolution < math.inf, "modularity is undefined here")
    labels = np.unique(labels, return_inverse=True)[1]

    # Q * scale = constant + the sum over pairs in one group of link - outs * ins - ins * outs.
    distinct, which = np.unique(graph.weights, return_inverse=True)
    decimals = [Fraction(repr(weight)) for weight in distinct.tolist()]
    common = math.lcm(*(weight.denominator for weight in decimals))
    weights = np.array([int(weight * common) for weight in decimals], object)[which]
    above, below = Fraction(repr(float(resolution))).as_integer_ratio()
    tails, heads, n = graph.sources, graph.targets, graph.n_nodes
    outs, ins = _sums(tails, weights, n), _sums(heads, weights, n)
    twice = 1 if graph.directed else 2
    if not graph.directed:
        outs = ins = outs + ins
    total = outs.sum()
    links, outs, scale = weights * (twice * below * total), outs * above, below * total**2
    step = math.gcd(*links, twice * math.gcd(*outs) * math.gcd(*ins))
    exact = 10**9 % common == 0 and max(above, below) * total**2 <= 10**12

    count, component = connected_components(
        csr_array((graph.weights, (tails, heads)), (n, n)), False
    )
    pieces = np.unique(labels * count + component, return_inverse=True)[1]
    expected = [_sums(groups, outs, n) @ _sums(groups, ins, n) for groups in (labels, pieces)]
    require(expected[0] == expected[1], "a group of the partition spans two components")

    # No gain between components is positive, so each is a problem of its own.
    nodes_of, edges_of = _split(component, count), _split(component[tails], count)
    parts = {}
    for nodes, edges in zip(nodes_of, edges_of, strict=True):
        edges = edges[tails[edges] != heads[edges]]
        if len(edges):
            ends = np.searchsorted(nodes, tails[edges]), np.searchsorted(nodes, heads[edges])
            part = _Part(
                np.minimum(*ends), np.maximum(*ends), links[edges], outs[nodes], ins[nodes]
            )
            share = (Fraction(len(nodes), n) + Fraction(part.ins.sum(), total)) / 2
            tolerance = 0 if exact else scale * share / 10**9
            # Values are multiples of the step, so a bound below this one rules out a better one.
            parts[int(nodes[0])] = part, part.value(labels[nodes]) + max(step, tolerance)
    while not reader.finished:
        first, n_leaves = reader.take("<u4", size=2).tolist()
        require(first in parts, f"no unproven component starts at node {first}")
        part, limit = parts.pop(first)
        require(len(part.outs) <= _MOST_NODES, "a component is larger than the format allows")
        limit -= part.merge(reader.take("<u2", width=2), reader.take("<f8"))
        _check_tree(reader, n_leaves, part, limit, scale)
    for first, (part, limit) in parts.items():
        require(part.positive_gains() < limit, f"the component of node {first} has no proof")


class _Reader:
    """Hands out the certificate's arrays, each of which is a count and then its items."""

    def __init__(self, certificate: bytes) -> None:
        require(isinstance(certificate, bytes), "there is no certificate")
        require(len(certificate) <= _MOST_BYTES, "the certificate is larger than 1 GiB")
        require(certificate.startswith(_MAGIC), "this is not a certificate of exact")
        version = certificate[len(_MAGIC) : len(_MAGIC) + 8].partition(b"\n")[0]
        require(version == _VERSION, f"unknown certificate format {version!r}; update benchbench")
        self._rest = memoryview(certificate)[len(_MAGIC + version) + 1 :]
        checksum = int.from_bytes(self._cut(4), "little")
        require(checksum == zlib.crc32(self._rest), "the certificate is damaged: wrong checksum")

    @property
    def finished(self) -> bool:
        return not self._rest

    def take(self, kind: str, size: int | None = None, width: int = 0) -> Array:
        count = int.from_bytes(self._cut(4), "little")
        require(size in (None, count) and count % (width or 1) == 0, "an array has a wrong size")
        items = np.frombuffer(self._cut(count * np.dtype(kind).itemsize), kind)
        return items.reshape(-1, width) if width else items

    def _cut(self, length: int) -> memoryview:
        require(length <= len(self._rest), "the certificate is cut short")
        taken, self._rest = self._rest[:length], self._rest[length:]
        return taken


class _Part:
    """One component's gains."""

    def __init__(self, lows: Array, highs: Array, links: Array, outs: Array, ins: Array) -> None:
        pairs, which = np.unique(lows * len(outs) + highs, return_inverse=True)
        self._ends, self._weights = np.divmod(pairs, len(outs)), _sums(which, links, len(pairs))
        self.outs, self.ins = outs, ins

    def value(self, labels: Array) -> Any:
        groups = np.unique(labels, return_inverse=True)[1]
        inside = self._weights[groups[self._ends[0]] == groups[self._ends[1]]].sum()
        outs, ins = (_sums(groups, side, len(groups)) for side in (self.outs, self.ins))
        return inside - outs @ ins + self.outs @ self.ins

    def positive_gains(self) -> Any:
        return np.maximum(self._weights - self._expected(*self._ends), 0).sum()

    def merge(self, pairs: Array, ratios: Array) -> Any:
        """Merge pairs that some best partition keeps together, and return the gain that fixes."""
        n, fixed = len(self.outs), 0
        require(len(pairs) == len(ratios), "an array has a wrong size")
        self.links = np.zeros((n, n), object)
        self.links[self._ends] = self.links[self._ends[::-1]] = self._weights
        alive = np.ones(n, bool)
        for (u, v), ratio in zip(pairs.tolist(), ratios.tolist(), strict=True):
            require(u != v and max(u, v) < n and alive[u] and alive[v], "a merge has wrong nodes")
            require(0 <= ratio < math.inf, "a merge has a wrong ratio")
            b, a = ratio.as_integer_ratio()
            alive[[u, v]] = False
            others, gain = np.flatnonzero(alive), self.gains(u, v)
            at_stake = np.abs(a * self.gains(u, others) - b * self.gains(v, others)).sum()
            require((a + b) * gain >= at_stake, "a merge could lose the best partition")
            keep, drop = sorted((u, v))
            for array in (self.outs, self.ins, self.links, self.links.T):
                array[keep] += array[drop]
            alive[keep], fixed = True, fixed + gain
        self.outs, self.ins = self.outs[alive], self.ins[alive]
        self.links = self.links[np.ix_(alive, alive)]
        self.linked = self.links.astype(bool)
        return fixed

    def gains(self, i: Any, j: Any) -> Any:
        return self.links[i, j] - self._expected(i, j)

    def _expected(self, i: Any, j: Any) -> Any:
        return self.outs[i] * self.ins[j] + self.outs[j] * self.ins[i]


def _check_tree(reader: _Reader, n_leaves: int, part: _Part, limit: Fraction, scale: int) -> None:
    """Check each leaf, and that the leaves fold up, sibling with sibling, into the root."""
    covered: list[list[list[int]]] = []
    for number in range(n_leaves):
        path = reader.take("<u2", width=3)
        bound = _bound(reader, path, part, scale)
        require(bound < limit, f"the bound of leaf {number} does not rule out a better partition")
        choices = path.tolist()
        while choices and covered and choices[-1][2] == 1:
            if covered[-1] != [*choices[:-1], [*choices[-1][:2], 0]]:
                break
            choices = covered.pop()[:-1]
        covered.append(choices)
    require(covered == [[]], "the branches do not cover every partition")


def _bound(reader: _Reader, path: Array, part: _Part, scale: int) -> Fraction:
    """Bound the value of the partitions that make the choices of `path`.

    With x[i, j] = 1 where i and j share a group, and on the diagonal, v'xv is the sum of the
    squares of the groups' totals of v. So it is at least 0, and at least sum(v) for whole v. Any
    sum of these, with duals that are not negative, may therefore be added to the objective.
    """
    n = len(part.outs)
    bits, sizes = int(reader.take("<i2", size=1)[0]), reader.take("u1")
    start = np.r_[0, sizes.cumsum(dtype=np.int64)]
    nodes, numbers = (reader.take(kind, int(start[-1])).astype(np.int64) for kind in ("<u2", "i1"))
    duals, factor = reader.take("<i8", len(sizes)), reader.take("<i4", width=n).astype(np.int64)
    i, j, together = path.T
    require(((i < j) & (j < n) & (together <= 1)).all(), "a branch has a wrong choice")
    require((nodes < n).all(), "a row has a wrong node")
    require((duals >= 0).all(), "a dual is negative")
    require(abs(bits) <= 1000 and len(factor) <= n, "a leaf's multipliers are out of range")
    # No partial sum below can exceed the largest diagonal entry, by Cauchy and Schwarz.
    rows = csr_array((numbers, nodes, start), (len(sizes), n))
    rows.sum_duplicates()
    diagonal = duals.astype(float) @ rows.power(2) + (factor.astype(float) ** 2).sum(axis=0)
    require(diagonal.max() < 2.0**62, "a leaf's multipliers are out of range")
    added = (rows.T @ rows.multiply(duals[:, None])).toarray() + factor.T @ factor
    # Twice the constant term. A pair left out below has a gain of at most 0.
    constant = sum(added.diagonal().tolist()) - duals.astype(object) @ rows.sum(1).astype(object)
    free = np.triu(part.linked | (added > 0), 1)
    free[i, j] = False
    chosen = np.zeros((n, n), bool)
    chosen[i, j] = together
    per_gain, per_dual = 2 ** max(bits, 0), scale * 2 ** max(-bits, 0)
    open_gains, chosen_gains = (
        part.gains(*np.nonzero(pairs)) * per_gain + added[pairs].astype(object) * per_dual
        for pairs in (free, chosen)
    )
    gains = np.maximum(open_gains, 0).sum() + chosen_gains.sum()
    return Fraction(2 * gains + constant * per_dual, 2 * per_gain)


def _sums(labels: Array, values: Array, count: int) -> Array:
    sums = np.zeros(count, object)
    np.add.at(sums, labels, values)
    return sums


def _split(labels: Array, count: int) -> list[Array]:
    ends = np.bincount(labels, minlength=count).cumsum()
    return np.split(labels.argsort(kind="stable"), ends[:-1])
