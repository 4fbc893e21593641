"""Checks the certificate of a bound. docs/large-graphs.md gives the format and the argument.

It trusts nothing that the bound worked out. The router only unpacks a certificate's passes into
trees, each of which is checked and counted here.
"""

import math
import zlib
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, hstack

from benchbench import CertificateError, Floats, Graph, Ints, PairSum, Terms, kernel

from .._checker.reader import require
from .gains import EPSILON, Gains
from .router import WHOLE, Pass, Router, Trees
from .spectrum import FINEST, Matrix, confirm

HEADER = b"benchbench large bound "
MOST_PASSES, MOST_CELLS = 200, 4096
MOST_TREES = 64
"""In one pass, for each node."""


def check(graph: Graph, terms: Terms, sign: int, claimed: float, certificate: bytes) -> None:
    """Raise `CertificateError` unless no partition has a better value than `claimed`.

    `sign` is -1 where lower is better.
    """
    require(isinstance(claimed, float | int) and math.isfinite(claimed), "there is no bound")
    reader, pair_sum = _Reader(certificate, graph.n_nodes), PairSum.of(graph, terms, sign < 0)
    # Any unit of the right sign would do. This one is the certificate's.
    unit = sign * abs(pair_sum.unit * Fraction(pair_sum.magnitude))
    gains = Gains(graph, terms, unit)
    with np.errstate(all="ignore"):
        by_flow = reader.kind == b"flow"
        bound = _flow(gains, reader, pair_sum) if by_flow else _semidefinite(gains, reader)
    require(math.isfinite(bound), "the certificate's numbers are out of range")
    require(
        Fraction(bound + gains.rounding) <= Fraction(claimed) / unit,
        f"the certificate does not show that no partition is better than {claimed:.9g}",
    )


class _Reader:
    def __init__(self, certificate: bytes, size: int) -> None:
        require(isinstance(certificate, bytes), "there is no certificate")
        require(certificate.startswith(HEADER), "this is not the certificate of a bound")
        line, _, packed = certificate[len(HEADER) :].partition(b"\n")
        known = line in (b"1 flow", b"1 semidefinite")
        require(known, f"unknown certificate format {line[:20]!r}; update benchbench")
        self.kind, stream = line[2:], zlib.decompressobj()
        try:
            self._rest = memoryview(stream.decompress(packed, 14 * size + 2 * MOST_CELLS**2))
        except zlib.error:
            raise CertificateError("the certificate is damaged") from None
        require(stream.eof and not stream.unused_data, "the certificate has a wrong length")

    def take(self, kind: str, count: int) -> NDArray[Any]:
        length = count * np.dtype(kind).itemsize
        require(length <= len(self._rest), "the certificate is too short for this graph")
        items, self._rest = np.frombuffer(self._rest[:length], kind), self._rest[length:]
        require(np.isfinite(items).all(), "the certificate's numbers are out of range")
        return items.astype(np.float64 if items.dtype.kind == "f" else np.int64)

    def finish(self) -> None:
        require(not self._rest, "the certificate is too long for this graph")


def _flow(gains: Gains, reader: _Reader, pair_sum: PairSum) -> float:
    """Two nodes share a group unless a pair on each path between them does not.

    So flow of at most their loss, sent along such paths, may be taken off the value, if each pair
    is then worth its load where that is more than its gain.
    """
    size, count = gains.size, int(reader.take("<u4", 1)[0])
    labels, passes = reader.take("<u4", size), reader.take("<f8", 5 * count).reshape(count, 5)
    reader.finish()
    in_range = (passes >= 0).all() and (passes <= [16, MOST_TREES * size, 1, math.inf, 1]).all()
    require(in_range and count <= MOST_PASSES, "a pass is out of range")
    require(math.fsum(passes[:, 4]) <= 1, "the passes send more than the pairs lose")

    bound, losses = gains.constant, []
    for times, left, right in gains.products:
        if times <= 0 and min(left.min(), right.min()) >= 0:
            losses.append((-times * left, right))
        else:
            bound += abs(times) * (
                np.abs(left).sum() * np.abs(right).sum() - abs(left) @ abs(right)
            )
    router = Router(pair_sum, labels)
    order, ends = router.order, (router.firsts, router.seconds)
    require(np.array_equal(np.sort(order), np.arange(size)), "the trees' nodes are not the graph's")
    sides = np.ascontiguousarray(np.reshape(losses, (-1, 2, size))[:, :, order])
    dislike = (-gains.links).maximum(0) / 2
    dislike = (dislike + dislike.T).tocsr()[order][:, order]
    foes = dislike.indptr.astype(np.int64), dislike.indices.astype(np.int64), dislike.data
    loads, flow, error, grown = np.zeros(len(ends[0])), 0.0, 0.0, 0
    for *plan, weight in passes.tolist():
        spent = np.zeros(size, np.int64)
        for trees in router.route(Pass(*plan)):
            sent, unsure = _count(trees, ends, sides, foes, weight / WHOLE, spent, loads)
            require(sent >= 0, "a path of the flow is broken")
            flow, error, grown = flow + sent, error + unsure, grown + len(trees.ends)
        require(spent.max() <= WHOLE, "a node sends more than its pairs lose")
    loaded = gains.by_pair(loads, order[ends[0]], order[ends[1]])
    worth = loaded.maximum(gains.links.maximum(0)).sum()
    error += (grown + size + len(loads)) * (loads.sum() + worth + flow)
    return float(bound + worth - flow + 2 * EPSILON * error)


@kernel()
def _count(
    trees: Trees,
    ends: tuple[Ints, Ints],
    sides: Floats,
    foes: tuple[Ints, Ints, Floats],
    per_share: float,
    spent: Ints,
    loads: Floats,
) -> tuple[float, float]:
    """Add up the trees' loads. Returns their flow (-1 if one is no tree), and its rounding's scale.

    A node sends its share of what it loses with each other node of the tree.
    """
    size, (foe_starts, foe_nodes, foe_losses) = len(spent), foes
    row_of, parents = np.full(size, -1), np.zeros(size, np.int64)
    flow, error, start = 0.0, 0.0, 0
    for end in trees.ends:
        nodes, links = trees.nodes[start:end], trees.links[start:end]
        shares, start = trees.shares[start:end], end
        for row, node in enumerate(nodes):
            if node >= size or row_of[node] >= 0 or (row and links[row] >= len(loads)):
                return -1.0, 0.0
            if row:
                first, second = ends[0][links[row]], ends[1][links[row]]
                parent = first if node == second else second
                if (node != first and node != second) or parent >= size or row_of[parent] < 0:
                    return -1.0, 0.0
                parents[row] = row_of[parent]
            row_of[node] = row
            spent[node] += shares[row]
        to_root, moved = np.zeros(len(nodes)), 0.0
        for sender in np.flatnonzero(shares):
            for arc in range(foe_starts[nodes[sender]], foe_starts[nodes[sender] + 1]):
                if row_of[foe_nodes[arc]] >= 0:
                    amount = per_share * shares[sender] * foe_losses[arc]
                    to_root[sender] += amount
                    to_root[row_of[foe_nodes[arc]]] += amount
                    moved += amount
        for row in range(len(nodes) - 1, 0, -1):
            loads[links[row]] += to_root[row]
            to_root[parents[row]] += to_root[row]
        for product in range(len(sides)):
            senders = per_share * shares * sides[product, 0][nodes]
            receivers = sides[product, 1][nodes]
            sent, received = senders.sum(), receivers.sum()
            moved, flow = moved + sent * received, flow - (senders * receivers).sum()
            for row in range(len(nodes) - 1, 0, -1):
                out, back = received - receivers[row], sent - senders[row]
                loads[links[row]] += max(senders[row] * out + back * receivers[row], 0.0)
                senders[parents[row]] += senders[row]
                receivers[parents[row]] += receivers[row]
        # Each row's load is a difference of sums over the tree.
        flow, error = flow + moved, error + 4 * len(nodes) ** 2 * moved
        row_of[nodes] = -1
    return max(flow, 0.0), error


def _semidefinite(gains: Gains, reader: _Reader) -> float:
    """The matrix x of who shares a group is not negative, so any such matrix may join the gains.

    It is also positive semidefinite with a unit diagonal. So the sum is at most that of `prices`
    plus the total of `scales` times the top eigenvalue of the scaled gains less the prices.
    """
    size, count = gains.size, int(reader.take("<u4", 1)[0])
    require(count <= MOST_CELLS, "the certificate has too many cells")
    low, high, slack = reader.take("<f8", 3).tolist()
    cells = reader.take("<u2", size)
    weights, scales, prices = reader.take("<f4", 3 * size).reshape(3, size)
    duals = reader.take("<f2", count * (count + 1) // 2)
    reader.finish()
    require(cells.max() < count, "a node has a wrong cell")
    require(min(weights.min(), duals.min()) >= 0, "a multiplier is negative")
    require(scales.min() > 0, "a node has a wrong scale")
    in_range = -1e9 < low < high - 1e-9 < 1e9 and FINEST * (high - low) / 2 <= slack < 1e9
    require(in_range, "the eigenvalues' interval is out of range")

    columns = [csr_array((weights, (np.arange(size), cells)), (size, count))]
    core = np.zeros((count + 2 * len(gains.products),) * 2)
    core[np.triu_indices(count)] = duals
    diagonal = 0.0
    for number, (times, left, right) in enumerate(gains.products):
        columns.append(csr_array(np.c_[left, right]))
        core[count + 2 * number, count + 2 * number + 1] = times
        diagonal += times * float(left @ right)
    roots = np.sqrt(scales)
    shrink = diags_array(1 / roots)
    sparse = shrink @ (gains.links + gains.links.T - diags_array(prices)) @ shrink
    matrix = Matrix(sparse.tocsr(), (shrink @ hstack(columns)).tocsr(), core + np.triu(core, 1).T)
    confirmed = any(confirm(matrix, matrix.error(roots), low, high, slack))
    require(confirmed, "the matrix has an eigenvalue outside the certificate's interval")
    parts = np.r_[prices, (high + slack) * scales] / 2
    return float(gains.constant - diagonal + math.fsum(parts) + 4 * EPSILON * np.abs(parts).sum())
