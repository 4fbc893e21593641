"""A stronger, slower relaxation for hard graphs: the matrix x is also positive semidefinite.

ADMM alternates between the rows, by a few sweeps of dual ascent, and the cone, by one
eigendecomposition. Its multiplier is `factor @ factor.T`, so the bound is valid at every moment.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import eigh

from benchbench import Floats, Ints

from ._relaxation import Patience, Relaxation
from ._rows import Rows
from ._separation import Effort

_ITERATIONS, _SWEEPS = 8, 2
"""Per round, and per iteration."""
_STEP, _OVERSHOOT = 0.1, 1.6
_LEAN = 1e-3


class Semidefinite(Relaxation):
    """Works on `x[i, j] * scale[i] * scale[j]`, in which all pairs take the same step."""

    ROOT_PATIENCE = Patience(window=30, least_share=0.012)
    BRANCH_PATIENCE = Patience(window=5, least_share=0.04)
    _UNLINKED_PRIORITY = 1.0

    def __init__(self, linear: Relaxation, labels: Ints) -> None:
        """Go on from a linear relaxation, with the cone's side at the best partition."""
        vars(self).update(vars(linear))
        size, strengths = self._size, self._strengths
        self._rounds = 0
        self._scale = np.maximum(strengths * size, 0.01) ** 0.4
        self._step = _STEP * size**2 / self._weight
        # Matrices are kept as their pairs i < j, followed by their diagonal.
        pairs = np.flatnonzero(np.triu(np.ones((size, size), bool), 1))
        self._packed = np.r_[pairs, np.arange(size) * (size + 1)]
        self._scales = np.outer(self._scale, self._scale).ravel()[self._packed]
        self._cone: Floats = np.equal.outer(labels, labels).ravel()[self._packed] * self._scales
        self._factor: Floats = np.zeros((size, 0))

    @property
    def work(self) -> int:
        return 10 * super().work

    @property
    def n_bytes(self) -> int:
        return super().n_bytes + self._cone.nbytes + self._factor.nbytes

    def _effort(self) -> Effort:
        least = max(0.1 * 0.9**self._rounds, 0.005)
        return Effort(least, pair_walks=20, pair_steps=6, row_walks=40, row_steps=8, uphill=0.4)

    def _improve(self, rows: Rows) -> Iterator[None]:
        size, scales, cone = self._size, self._scales, self._cone
        program = self._program_on_all_pairs(rows)
        n_pairs, held = len(program.cells), program.column_of[self._held]
        steps = self._step / scales[:n_pairs] ** 2
        steps[held] = 0
        program.set_steps(steps, self._weight)
        unit = self._scale[:, None] / np.sqrt(self._step)
        root = (self._factor / unit).astype(np.float32)
        push = (root @ root.T).ravel()[self._packed]
        drift = steps * (self._gains[program.cells] - program.loads())
        if np.minimum(self._x, 1 - self._x).max() < 0.01:
            # At a partition, lean against it. The duals then hold it with a margin on every pair,
            # which absorbs the rounding of the factor and lets the bound come all the way down.
            drift += np.where(cone[:n_pairs] > scales[:n_pairs] / 2, -_LEAN, _LEAN) * (steps > 0)
        x, matrix = np.ones(len(scales)), np.zeros(size * size, np.float32)
        for _ in range(_ITERATIONS):
            yield
            centre = (cone + push)[:n_pairs] / scales[:n_pairs]
            centre[held] = self._sides
            targets = centre + drift
            program.ascend(targets, centre, _SWEEPS, 0.0)
            drift = targets - centre
            targets.clip(0, 1, out=x[:n_pairs])
            point = cone + _OVERSHOOT * (x * scales - cone) - push
            matrix[self._packed] = point
            root = _negative_part(matrix.reshape(size, size))
            push = (root @ root.T).ravel()[self._packed]
            cone = point + push
        self._cone, self._factor = cone, root * unit
        self._keep(rows, program, x[:n_pairs], self._factor)


def _negative_part(upper: np.ndarray) -> Floats:
    """The factor whose square, added to a symmetric matrix, lifts its eigenvalues to 0."""
    values, vectors = eigh(upper.T, driver="evd", check_finite=False)
    count = values.searchsorted(0)
    return np.asarray(vectors[:, :count] * np.sqrt(-values[:count]))
