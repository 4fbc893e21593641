"""A stronger, slower relaxation for hard graphs: the matrix x is also positive semidefinite.

ADMM alternates between the rows, by a few sweeps of dual ascent, and the cone, by one
eigendecomposition. Its multiplier is `factor @ factor.T`, so the bound is valid at every moment.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.lapack import ssyevd

from benchbench import Floats, Ints

from ._ascent import Program
from ._certificate import Multipliers
from ._relaxation import Patience, Relaxation
from ._rows import Rows
from ._separation import Effort

_ITERATIONS, _CONE_SWEEPS = 8, 2
"""Per round, and per iteration."""
_OVERSHOOT = 1.6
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
    BRANCH_PATIENCE = Patience(window=5, least_share=0.04)

    def __init__(self, linear: Relaxation, labels: Ints) -> None:
        """Go on from a linear relaxation, with the cone's side at the best partition."""
        super().__init__(linear)
        self._rounds = 0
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

    def _effort(self) -> Effort:
        least = max(0.1 * 0.9**self._rounds, 0.005)
        return Effort(least, pair_walks=20, pair_steps=6, row_walks=40, row_steps=8, uphill=0.4)

    def _merge(self, numbers: Ints, shares: Floats) -> None:
        super()._merge(numbers, shares)
        sums = (numbers == np.arange(self.branch.size)[:, None]).astype(np.float32)
        means = sums * shares.astype(np.float32)
        self._cone, self._factor = means @ self._cone @ means.T, sums @ self._factor

    def _improve(self, rows: Rows) -> Iterator[None]:
        branch, size, nodes = self.branch, self.branch.size, self.branch.root.size
        program = Program(rows, size, np.arange(size**2))
        n_pairs, held = len(program.cells), program.column_of[branch.apart]
        scale = np.maximum(branch.strengths * nodes, 0.01) ** 0.4
        step = min(max(40 / nodes, 0.1), 0.6) * nodes**2 / self._weight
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
        if np.minimum(self._x, 1 - self._x).max(initial=0) < 0.01:
            # At a partition, lean against it. The duals then hold it with a margin on every pair,
            # which absorbs the rounding of the factor and lets the bound come all the way down.
            drift += np.where(cone[:n_pairs] > scales[:n_pairs] / 2, -_LEAN, _LEAN) * (steps > 0)
        x, matrix = np.ones(len(scales)), np.zeros(size * size, np.float32)
        for _ in range(_ITERATIONS):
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
