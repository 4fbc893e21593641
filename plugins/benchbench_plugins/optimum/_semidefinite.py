"""A stronger, slower relaxation for hard graphs: the matrix x is also positive semidefinite.

ADMM alternates between the rows, by a few sweeps of dual ascent, and the cone, by one
eigendecomposition. Its multiplier is `factor @ factor.T`, so the bound is valid at every moment.
"""

import copy
import math
from collections.abc import Iterator

import numpy as np
from scipy.linalg.lapack import ssyevd

from benchbench import Floats, Ints, connected

from ._ascent import Program
from ._branch import Branch
from ._certificate import Multipliers, write_shrinking
from ._relaxation import Patience, Relaxation, Shrunk
from ._rows import Rows
from ._separation import Effort
from ._shrinking import find_shrinking

_ROOT_ITERATIONS, _BRANCH_ITERATIONS, _CONE_SWEEPS = 8, 6, 2
"""Iterations per round, and sweeps per iteration."""
_OVERSHOOT = 1.6
_SHARP = 8
"""A step so many times longer leaves the duals nearly feasible, but would slow later rounds."""
_MARGIN, _MARGIN_NODES = 0.02, 256
"""On more nodes, the root holds back this share of its close pairs' gains, for shrinking to use."""
_MARGIN_GAP, _SHRINKING_GAP = 2.0, 0.25
"""The gaps at which each starts, as shares of the mean weight of a node."""
_NARROWER = 0.8
"""Shrinking is tried again once the gap has fallen to this share."""
_LEAN = 1e-3
_IDLE = 0.002
"""The share of the weight below which the cone's part of the bound does not pay for itself."""


class Dense(Relaxation):
    """The linear relaxation, tuned for a hard graph, in which most pairs are in doubt."""

    BRANCH_PATIENCE = Patience(window=2, least_share=0.08)
    _UNLINKED_PRIORITY = 1.0
    _SWEEPS, _STEP, _FLOOR = 28, 1.6, 1.0

    def __init__(self, before: Relaxation) -> None:
        vars(self).update(vars(before))


class Semidefinite(Dense):
    """Works on `x[i, j] * scale[i] * scale[j]`, in which all pairs take the same step."""

    ROOT_PATIENCE = Patience(window=30, least_share=0.012)
    BRANCH_PATIENCE = Patience(window=2, least_share=0.1)

    def __init__(self, linear: Relaxation, labels: Ints) -> None:
        """Go on from a linear relaxation, with the cone's side at the best partition."""
        super().__init__(linear)
        self._rounds, self._least = 0, 0.1
        self._leaning, self._next_gap = False, math.inf
        self._cone = np.equal.outer(labels, labels).astype(np.float32)
        self._factor: Floats = np.zeros((len(labels), 0))

    @property
    def work(self) -> int:
        return 10 * super().work

    @property
    def n_bytes(self) -> int:
        return super().n_bytes + self._cone.nbytes + self._factor.nbytes

    def or_linear(self) -> Relaxation:
        """Without the cone if the rows have come to do its work, which is then twice as quick."""
        if (self._factor**2).sum() > _IDLE * self._weight:
            return self
        return Dense(self)

    def shrink(self, floor: float, scale: float) -> Shrunk:
        """At the root, merge pairs that no partition worth `floor` parts."""
        gap, per_node = self.latest - floor, self._weight / self.branch.size
        if gap < _MARGIN_GAP * per_node:
            self._leaning = self.branch.size > _MARGIN_NODES
        if self.branch.path or not 0 < gap < min(_SHRINKING_GAP * per_node, self._next_gap):
            return None
        self._next_gap = _NARROWER * gap
        sharp = copy.copy(self)
        yield from sharp._improve(self._rows.active(), _SHARP)
        self.bound, self._proof = sharp.bound, sharp._proof
        yield
        branch, multipliers = self._proof
        shrinking = find_shrinking(branch, multipliers, self.bound - floor)
        if shrinking is None:
            return None
        record, rounded, cost = write_shrinking(shrinking, scale)
        if not (bound := branch.bound(rounded)) - cost < floor:
            return None
        numbers = connected(branch.size, *shrinking.pairs.T).astype(np.int64)
        self.branch = Branch.whole(branch.root, numbers[branch.merged])
        self._rows, self._factor = multipliers
        self._merge(numbers, branch.strengths / self.branch.strengths[numbers])
        self._factor = np.linalg.qr(self._factor.T).R.T  # No more columns than nodes.
        multipliers = Multipliers(self._rows, self._factor)
        self.bound = self.latest = self.branch.bound(multipliers)
        self._proof, self._next_gap = (self.branch, multipliers), math.inf
        return record, bound

    def _effort(self) -> Effort:
        # Finer violations count only once few new rows are found, as many would slow the rounds.
        if self._least > 0.005 or np.count_nonzero(self._rows.duals) > 0.97 * len(self._rows.duals):
            self._least = max(0.9 * self._least, 0.0005)
        least = self._least
        return Effort(least, pair_walks=20, pair_steps=6, row_walks=40, row_steps=8, uphill=0.4)

    def _merge(self, numbers: Ints, shares: Floats) -> None:
        super()._merge(numbers, shares)
        sums = (numbers == np.arange(self.branch.size)[:, None]).astype(np.float32)
        means = sums * shares.astype(np.float32)
        self._cone, self._factor = means @ self._cone @ means.T, sums @ self._factor

    def _improve(self, rows: Rows, stride: float = 1) -> Iterator[None]:
        branch, size, nodes = self.branch, self.branch.size, self.branch.root.size
        program = Program(rows, size, np.arange(size**2))
        n_pairs, held = len(program.cells), program.column_of[branch.apart]
        scale = np.maximum(branch.strengths * nodes, 0.01) ** 0.4
        step = stride * min(max(40 / nodes, 0.1), 0.6) * nodes**2 / self._weight
        # Matrices are kept as their pairs i < j, followed by their diagonal.
        packed = np.concatenate([program.cells, np.arange(size) * (size + 1)])
        scales = np.outer(scale, scale).ravel()[packed]
        cone = self._cone.ravel()[packed] * scales
        steps = step / scales[:n_pairs] ** 2
        steps[held] = 0
        program.set_steps(steps)
        unit = scale[:, None] / np.sqrt(step)
        root = (self._factor / unit).astype(np.float32)
        push = (root @ root.T).ravel()[packed]
        drift = steps * (branch.table.gains[program.cells] - program.loads())
        if self._leaning and not branch.path:
            close = ((self._cone.ravel()[program.cells] - 0.9) * 10).clip(0, 1)
            drift -= steps * _MARGIN * close * branch.table.gains[program.cells].clip(0)
        if np.minimum(self._x, 1 - self._x).max(initial=0) < 0.01:
            # At a partition, lean against it. The duals then hold it with a margin on every pair,
            # which absorbs the rounding of the factor and lets the bound come all the way down.
            drift += np.where(cone[:n_pairs] > scales[:n_pairs] / 2, -_LEAN, _LEAN) * (steps > 0)
        x, matrix = np.ones(len(scales)), np.zeros(size * size, np.float32)
        for _ in range(_BRANCH_ITERATIONS if branch.path else _ROOT_ITERATIONS):
            yield
            centre = (cone + push)[:n_pairs] / scales[:n_pairs]
            centre[held] = 0
            targets = centre + drift
            program.ascend(targets, centre, _CONE_SWEEPS, 0.0)
            drift = targets - centre
            targets.clip(0, 1, out=x[:n_pairs])
            point = cone + _OVERSHOOT * (x * scales - cone) - push
            matrix[packed] = point
            root = _negative_part(matrix.reshape(size, size))
            push = (root @ root.T).ravel()[packed]
            cone = point + push
        matrix[packed] = cone / scales
        upper = matrix.reshape(size, size)
        self._cone, self._factor = upper + np.triu(upper, 1).T, root * unit
        self._keep(Multipliers(rows, self._factor), program, x[:n_pairs])


def _negative_part(upper: np.ndarray) -> Floats:
    """The factor whose square, added to a symmetric matrix, lifts its eigenvalues to 0."""
    values, vectors, _ = ssyevd(upper.T, lower=1)
    count = values.searchsorted(0)
    return np.asarray(vectors[:, :count] * np.sqrt(-values[:count]))
