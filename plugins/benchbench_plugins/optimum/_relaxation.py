"""The linear relaxation of one branch: x[i, j] in [0, 1], cut down by rows round after round."""

import copy
import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from benchbench import Floats, Ints

from ._ascent import Program
from ._certificate import Multipliers, Path
from ._gains import Gains
from ._rows import Rows
from ._separation import Effort, add_violated

_TRIANGLE_ROUNDS, _SMALL_ROW_ROUNDS = 8, 30
"""Larger rows in the first rounds only swell the program. Large graphs wait longer still."""
_SWEEPS = 20
_OVERSHOOT = 1.3
"""The proximal centre moves a little past each answer, which saves about a fifth of the rounds."""
_MOST_NONZEROS = 20_000_000
"""Past this many, no rows are added, which bounds the memory and the length of a round."""


class Patience(NamedTuple):
    """When to stop tightening a branch, and split it."""

    window: int
    least_share: float
    """Of the gap, which each of the last `window` rounds must take on average."""
    most: float = math.inf

    def is_spent(self, bounds: list[float], gap: float) -> bool:
        if len(bounds) >= self.most:
            return True
        if len(bounds) <= self.window:
            return False
        return bounds[-self.window - 1] - bounds[-1] <= self.window * self.least_share * gap


class Relaxation:
    """A relaxed point, and the rows and duals that bound the branch.

    Arrays are replaced, never changed, so a branch shares its parent's until its first round.
    """

    ROOT_PATIENCE = Patience(window=5, least_share=0.03)
    BRANCH_PATIENCE = Patience(window=2, least_share=0.05)
    _UNLINKED_PRIORITY = 1e-3
    """How a pair with no positive gain ranks as one to split on."""

    def __init__(self, gains: Gains) -> None:
        self._weight, self._size = gains.weight, gains.size
        self._gains = gains.matrix().ravel()
        self._positive = np.flatnonzero(np.triu(self._gains.reshape(self._size, -1) > 0))
        self._strengths = gains.strengths
        self._random = np.random.default_rng(0)
        self.path: Path = ()
        self._held, self._sides = np.zeros(0, np.int64), np.zeros(0)
        self._rows = Rows.none()
        self._cells, self._x = self._positive, np.ones(len(self._positive))
        self._rounds = 0
        self._nonzeros = 0
        self.bound = float(self._gains[self._positive].sum())
        """The lowest that any round has given, here or in a branch above."""
        self.multipliers = Multipliers(self._rows, np.zeros((self._size, 0)))
        """What proves `bound`."""
        self.latest = self.bound
        """The last round's bound."""

    @property
    def work(self) -> int:
        """Roughly what the last round cost."""
        return self._nonzeros

    @property
    def n_bytes(self) -> int:
        return sum(array.nbytes for array in (*self._rows, self._cells, self._x))

    def matrix(self) -> np.ndarray:
        """The relaxed point, as a symmetric matrix with a diagonal of ones."""
        x = np.eye(self._size, dtype=np.float32)
        i, j = np.divmod(self._cells, self._size)
        x[i, j] = x[j, i] = self._x
        return x

    def tighten(self) -> Iterator[None]:
        """One round: renew the rows, then improve the duals. It yields between its stages."""
        self._rounds += 1
        rows = self._rows.active()
        if self._nonzeros < _MOST_NONZEROS:
            i, j = np.divmod(self._cells[self._x > 0.05], self._size)
            odds = np.tile(np.sqrt(self._strengths[i] * self._strengths[j]), 2)
            pairs = np.concatenate([i * self._size + j, j * self._size + i])
            x = self.matrix()
            yield
            rows = add_violated(rows, x, pairs, odds, self._effort(), self._random)
            del x
        yield
        yield from self._improve(rows)

    def bound_from(self, multipliers: Multipliers) -> float:
        """The bound that any multipliers give in this branch."""
        rows, factor = multipliers
        if factor.size:
            return self._bound(self._program_on_all_pairs(rows), factor)
        return self._bound(Program(rows, self._size, np.r_[self._positive, self._held]), factor)

    def branches(self) -> list[Self]:
        """Split on an undecided pair of strong nodes; no branches if every pair is held."""
        i, j = np.divmod(self._cells, self._size)
        doubt = np.minimum(self._x, 1 - self._x) + 1e-6
        score = doubt * self._strengths[i] * self._strengths[j]
        score *= np.where(self._gains[self._cells] > 0, 1, self._UNLINKED_PRIORITY)
        score[np.isin(self._cells, self._held)] = -1
        best = int(score.argmax())
        if score[best] < 0:
            return []
        children = [copy.copy(self), copy.copy(self)]
        for side, child in enumerate(children):
            child.path = (*self.path, (int(i[best]), int(j[best]), side))
            child._held = np.append(self._held, self._cells[best])
            child._sides = np.append(self._sides, side)
            child._x = self._x.copy()
            child._x[best] = side
        return children

    def _effort(self) -> Effort:
        least = 0.01 if self.path else max(0.05 * 0.9**self._rounds, 0.002)
        if self._rounds <= _TRIANGLE_ROUNDS:
            return Effort(least, pair_walks=40, pair_steps=1)
        if self._rounds <= max(_SMALL_ROW_ROUNDS, self._size // 10) and not self.path:
            return Effort(least, pair_walks=40, pair_steps=2, row_walks=5, row_steps=1)
        return Effort(least, pair_walks=10, pair_steps=4, row_walks=30, row_steps=5, uphill=0.35)

    def _improve(self, rows: Rows) -> Iterator[None]:
        support = self._x > 1e-4
        wanted = np.concatenate([self._cells[support], self._positive, self._held])
        program = Program(rows, self._size, wanted)
        yield
        centre = np.zeros(len(program.cells))
        centre[program.column_of[self._cells[support]]] = self._x[support]
        gains = self._gains[program.cells]
        steps = self._steps(program.cells, gains)
        steps[program.column_of[self._held]] = 0
        program.set_steps(steps, self._weight)
        targets = centre + steps * (gains - program.loads())
        for _ in range(4):
            program.ascend(targets, centre, _SWEEPS // 4, _OVERSHOOT)
            yield
        self._keep(rows, program, centre, np.zeros((self._size, 0)))

    def _steps(self, cells: Ints, gains: Floats) -> Floats:
        """Steps that let each pair's gain carry it about once across [0, 1]."""
        i, j = np.divmod(cells, self._size)
        usual = self._strengths[i] * self._strengths[j] * self._weight
        sizes = np.maximum(np.maximum(gains / 3, -gains), 0.1 * usual)
        return np.asarray(0.8 / np.maximum(sizes, 1e-9 * sizes.max()))

    def _keep(self, rows: Rows, program: Program, x: Floats, factor: Floats) -> None:
        self._rows, self._cells, self._x = rows, program.cells, x.clip(0, 1)
        self._nonzeros, self.latest = program.nonzeros, self._bound(program, factor)
        if self.latest < self.bound:
            self.bound, self.multipliers = self.latest, Multipliers(rows, factor)

    def _program_on_all_pairs(self, rows: Rows) -> Program:
        return Program(rows, self._size, np.arange(self._size**2))

    def _bound(self, program: Program, factor: Floats) -> float:
        """Valid for any factor and any duals that are not negative; `_checker` says why."""
        reduced = self._gains[program.cells] - program.loads()
        if factor.size:
            reduced += (factor @ factor.T).ravel()[program.cells]
        taken = np.maximum(reduced, 0)
        held = program.column_of[self._held]
        taken[held] = reduced[held] * self._sides
        return float(program.paid() + taken.sum() + (factor**2).sum() / 2)
