"""The semidefinite bound, which keeps "no pair is together less than never" for pairs of cells."""

import itertools
import math
import time
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigvalsh_tridiagonal
from scipy.sparse import csr_array, diags_array, hstack

from benchbench import Floats, Ints, PairSum, kernel

from . import spectrum
from .cells import cells_of
from .method import Method, written
from .spectrum import Matrix

Singles = NDArray[np.float32]

_MOMENTUM, _DUAL_STEP = 0.9, 0.1
_MOST_CELLS, _MOST_RANK = 1000, 256
_STEP_WORK = 4e8  # Multiplications in a step, past which the vectors' rank gives way.
_LANCZOS_STEPS = 80
_TEST_WORK = 1e9  # Entries that the test of the spectrum may look at, past which its slack grows.


class _Claim(NamedTuple):
    """Multipliers, rounded as a certificate holds them, and their matrix's estimated spectrum."""

    prices: Floats
    duals: Floats
    matrix: Matrix
    low: float
    high: float


class Semidefinite(Method):
    """Gives each node a unit vector, and climbs with momentum and an augmented Lagrangian.

    Nodes are renumbered by cell. The gains are `links + basis @ core @ basis.T`, where the basis
    has a column for each cell and two for each product.
    """

    def __init__(self, pair_sum: PairSum, labels: Ints) -> None:
        super().__init__(pair_sum, labels)
        self._random = np.random.default_rng(0)
        self._claim: _Claim | None = None
        self._product_seconds = 0.0

    def turns(self) -> Iterator[None]:
        yield from self._prepare()
        size, count = len(self._order), int(self._cells.max()) + 1
        groups = self.labels[self._order]
        shares = self._weights / (self._weights.sum() or 1)
        crowding = max(float(np.sum(np.bincount(groups, shares) ** 2)), 1 / _MOST_RANK)
        penalty = 0.25 / crowding  # More diverges.
        affordable = _STEP_WORK / (self._links.nnz + 12 * size)
        rank = 16 * math.ceil(min(24 + 6 / crowding, _MOST_RANK, affordable, size) / 16)
        noise = self._random.standard_normal
        vectors: Singles = noise((size, rank), np.float32)
        vectors /= 2
        vectors += noise((groups.max() + 1, rank), np.float32)[groups]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        # A node's pull is its row of `spread` times the vectors with the basis's fields below them.
        spread = _singles(diags_array(1 / self._scales) @ hstack([self._links, self._basis]))
        gather, core = _singles(self._basis.T), self._core.astype(np.float32)
        totals = np.bincount(self._cells, self._weights)[:, None].astype(np.float32)
        totals[totals == 0] = 1
        before, stacked = vectors.copy(), np.empty((size + len(core), rank), np.float32)
        duals, along = np.zeros((count, count), np.float32), np.empty(size)
        due = 30
        for step in itertools.count(1):
            yield
            measuring = step == due
            _look_ahead(vectors, before, 0.0 if measuring else _MOMENTUM, stacked)
            sums = gather @ stacked[:size]
            centres = sums[:count] / totals
            pushed = duals
            if not measuring:
                pushed = np.maximum(duals - np.float32(penalty) * (centres @ centres.T), 0)
                duals += np.float32(_DUAL_STEP) * (pushed - duals)
            core[:count, :count] = pushed
            stacked[size:] = core @ sums
            # A measurement's vectors go nowhere, so that it costs no momentum.
            moved = np.empty_like(before) if measuring else before
            _pull(spread.indptr, spread.indices, spread.data, stacked, moved, along)
            self.hope = self._constant + float(self._scales @ along) / 2
            if measuring:
                yield from self._measure(step, self._scales * along, duals)
                due += max(20, step // 4)
            else:
                before, vectors = vectors, moved

    def certify(self) -> Iterator[None]:
        claim, self._claim = self._claim, None
        if claim is None:
            return
        low, high = yield from self._extremes(claim.matrix, 3 * _LANCZOS_STEPS)
        claim = claim._replace(low=low, high=high)
        error = claim.matrix.error(np.sqrt(self._scales))
        low, slack = self._margins(claim)
        slack = max(slack, spectrum.least_slack(len(self._order), error, low, claim.high + slack))
        # Lanczos stops short of the top eigenvalue, at times by more than the first margin.
        for margin in slack * np.array([1, 4, 16, 64]):
            for confirmed in spectrum.confirm(claim.matrix, error, low, claim.high + margin, slack):
                if confirmed:
                    return self._keep(claim, low - slack, claim.high + margin + slack, slack)
                yield

    @property
    def seconds_to_certify(self) -> float:
        if self._claim is None:
            return 0.0
        low, slack = self._margins(self._claim)
        steps = spectrum.steps(len(self._order), low, self._claim.high, slack)
        return 0.3 + 1.5 * (steps + _LANCZOS_STEPS) * self._product_seconds

    def _prepare(self) -> Iterator[None]:
        pair_sum, size = self.pair_sum, self.pair_sum.size
        weights, cells = yield from cells_of(pair_sum, self.labels, _MOST_CELLS)
        self._order = order = np.lexsort((cells, self.labels))
        self._cells, self._weights = cells[order], _rounded(weights[order], np.float32)
        place, count = np.argsort(order), int(cells.max()) + 1
        gains = pair_sum.links * (pair_sum.per_link / pair_sum.magnitude)
        links = csr_array((gains, (place[pair_sum.firsts], place[pair_sum.seconds])), (size, size))
        self._links = links + links.T
        columns = [csr_array((self._weights, (np.arange(size), self._cells)), (size, count))]
        self._core = np.zeros((count + 2 * len(pair_sum.products),) * 2)
        self._constant = pair_sum.constant / pair_sum.magnitude
        for left, right, cost in pair_sum.products:
            sides = np.c_[left[order], right[order]].astype(float)
            totals, at = np.abs(sides).sum(axis=0), count + 2 * (len(columns) - 1)
            columns.append(csr_array(sides / totals))
            self._core[at, at + 1] = self._core[at + 1, at] = (
                -cost / pair_sum.magnitude * totals.prod()
            )
            self._constant += cost / pair_sum.magnitude * sides.prod(axis=1).sum()
        self._basis = hstack(columns).tocsr()
        # Under modularity a node's scale is its strength.
        sizes = Matrix(abs(self._links), abs(self._basis), np.abs(self._core)) @ np.ones(size) / 2
        self._scales = _rounded(np.maximum(sizes, max(sizes.mean(), 1 / size) / 1e4), np.float32)

    def _measure(self, step: int, prices: Floats, duals: Singles) -> Iterator[None]:
        prices, count = _rounded(prices, np.float32), len(duals)
        rounded = _rounded(np.minimum(np.maximum(duals, duals.T), 6e4), np.float16)
        core, shrink = self._core.copy(), diags_array(self._scales**-0.5)
        core[:count, :count] = rounded
        sparse = shrink @ (self._links - diags_array(prices)) @ shrink
        matrix = Matrix(sparse.tocsr(), (shrink @ self._basis).tocsr(), core)
        yield
        low, high = yield from self._extremes(matrix, _LANCZOS_STEPS)
        estimate = self._value(prices, high)
        if estimate < self.estimate:
            self._claim = _Claim(prices, rounded, matrix, low, high)
            began = time.monotonic()
            matrix @ np.ones((len(prices), spectrum.STARTS))
            self._product_seconds = time.monotonic() - began
        # The estimate jumps about while the vectors are far from settled.
        self.note(step, estimate)
        self.stalled &= estimate - self.hope < (self.hope - self.found) / 10 or step > 1000

    def _extremes(self, matrix: Matrix, steps: int) -> Generator[None, None, tuple[float, float]]:
        """The lowest and highest eigenvalue as Lanczos's method sees them, which is from inside."""
        size = len(self._order)
        before, current = np.zeros(size), self._random.normal(size=size)
        current /= np.linalg.norm(current)
        diagonal: list[float] = []
        beside = [0.0]
        while len(diagonal) < steps and (not diagonal or beside[-1] > 1e-8):
            following = matrix @ current - beside[-1] * before
            diagonal.append(float(following @ current))
            following -= diagonal[-1] * current
            beside.append(float(np.linalg.norm(following)))
            before, current = current, following / (beside[-1] or 1)
            yield
        values = eigvalsh_tridiagonal(diagonal, beside[1:-1])
        return values[0], values[-1]

    def _margins(self, claim: _Claim) -> tuple[float, float]:
        """A safe lower end for the spectrum, and a slack that is small beside the gap."""
        low = claim.low - (claim.high - claim.low) / 20 - 0.01
        gap = (self._value(claim.prices, claim.high) - self.found) * 2 / self._scales.sum()
        steps = _TEST_WORK / (self._links.nnz + 10 * len(self._order) + self._core.size / 8)
        affordable = (claim.high - low) * (6 / steps) ** 2
        return low, max(gap / 200, (claim.high - low) / 2e4, min(affordable, gap / 10))

    def _value(self, prices: Floats, top: float) -> float:
        return float(self._constant + (prices.sum() + top * self._scales.sum()) / 2)

    def _keep(self, claim: _Claim, low: float, high: float, slack: float) -> None:
        bound = self._value(claim.prices, high + slack) + self.rounding()
        if bound < self.bound:
            place, count = np.argsort(self._order), len(claim.duals)
            by_node = np.array([self._weights, self._scales, claim.prices])[:, place]
            self.bound, self.certificate = (
                bound,
                written(
                    b"semidefinite",
                    ([count], "<u4"),
                    ([low, high, slack], "<f8"),
                    (self._cells[place], "<u2"),
                    (by_node, "<f4"),
                    (claim.duals[np.triu_indices(count)], "<f2"),
                ),
            )


def _rounded(values: Floats | Singles, kind: type) -> Floats:
    return values.astype(kind).astype(np.float64)


def _singles(matrix: csr_array) -> csr_array:
    return csr_array(matrix, dtype=np.float32)


@kernel(fastmath=True)
def _look_ahead(vectors: Singles, before: Singles, momentum: float, ahead: Singles) -> None:
    for node in range(len(vectors)):
        row, square = ahead[node], np.float32(1e-30)
        for k in range(len(row)):
            row[k] = vectors[node, k] + np.float32(momentum) * (vectors[node, k] - before[node, k])
            square += row[k] * row[k]
        row *= np.float32(1) / np.sqrt(square)


@kernel(fastmath=True)
def _pull(
    starts: Ints, columns: Ints, values: Singles, stacked: Singles, moved: Singles, along: Floats
) -> None:
    """Move each vector by its pull, and note in `along` how much of the pull lay along it."""
    for node in range(len(moved)):
        row, own = moved[node], stacked[node]
        row[:] = 0
        for entry in range(starts[node], starts[node + 1]):
            value, other = values[entry], stacked[columns[entry]]
            for k in range(len(row)):
                row[k] += value * other[k]
        inner, square = np.float32(0), np.float32(1e-30)
        for k in range(len(row)):
            inner += row[k] * own[k]
            row[k] += own[k]
            square += row[k] * row[k]
        along[node] = inner
        row *= np.float32(1) / np.sqrt(square)
