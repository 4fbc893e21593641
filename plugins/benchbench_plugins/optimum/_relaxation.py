"""The linear relaxation of one branch: x[i, j] in [0, 1], cut down by rows round after round."""

import copy
import math
from collections.abc import Generator, Iterator
from typing import NamedTuple, Self

import numpy as np

from benchbench import Floats, Ints

from ._ascent import Program
from ._branch import Branch, renumbered
from ._certificate import Multipliers, write_leaf
from ._gains import Gains
from ._rows import Rows
from ._separation import Effort, add_violated

_TRIANGLE_ROUNDS, _SMALL_ROW_ROUNDS = 8, 30
"""Larger rows in the first rounds only swell the program. Large graphs wait longer still."""
_OVERSHOOT = 1.3
"""The proximal centre moves a little past each answer, which saves about a fifth of the rounds."""
_MOST_NONZEROS = 20_000_000
"""Past this many, no rows are added, which bounds the memory and the length of a round."""

Shrunk = Generator[None, None, tuple[bytes, float] | None]
"""Turns that end in the record of a shrinking, if there is one, and the bound that it proves."""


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
    _SWEEPS, _STEP, _FLOOR = 20, 0.8, 0.1

    def __init__(self, gains: Gains) -> None:
        self.branch, self._weight = Branch.whole(gains, np.arange(gains.size)), gains.weight
        self._random = np.random.default_rng(0)
        self._rows, table = Rows.none(), self.branch.table
        self._cells, self._x = table.positive, np.ones(len(table.positive))
        self._rounds = self._nonzeros = 0
        self.bound = self.latest = float(table.gains[table.positive].sum())
        """The lowest that any round has given, here or in a branch above, and the last round's."""
        self._proof = self.branch, Multipliers(self._rows, np.zeros((gains.size, 0)))
        """Where `bound` was reached, and by what."""

    @property
    def work(self) -> int:
        """Roughly what the last round cost."""
        return self._nonzeros

    @property
    def n_bytes(self) -> int:
        return sum(array.nbytes for array in (*self._rows, self._cells, self._x))

    def matrix(self) -> np.ndarray:
        """The relaxed point, as a symmetric matrix with a diagonal of ones."""
        x = np.eye(self.branch.size, dtype=np.float32)
        i, j = np.divmod(self._cells, self.branch.size)
        x[i, j] = x[j, i] = self._x
        return x

    def tighten(self) -> Iterator[None]:
        """One round: renew the rows, then improve the duals. It yields between its stages."""
        self._rounds += 1
        rows, size, strengths = self._rows.active(), self.branch.size, self.branch.strengths
        if self._nonzeros < _MOST_NONZEROS:
            i, j = np.divmod(self._cells[self._x > 0.05], size)
            odds = np.tile(np.sqrt(strengths[i] * strengths[j]), 2)
            pairs = np.concatenate([i * size + j, j * size + i])
            x = self.matrix()
            yield
            rows = add_violated(rows, x, pairs, odds, self._effort(), self._random)
            del x
        yield
        yield from self._improve(rows)

    def leaf(self, scale: float, unless_below: float = -math.inf) -> tuple[bytes, float]:
        """The record that proves `bound`, and what it proves once rounded, if that matters."""
        branch, multipliers = self._proof
        names = branch.lowest, int(branch.names.max()) + 1
        record, rounded = write_leaf(self.branch.path, multipliers, *names, scale)
        if self.bound < unless_below:
            return record, self.bound
        bound = branch.bound(rounded)
        if branch is not self.branch:
            branch.rest()
        return record, bound

    def shrink(self, floor: float, scale: float) -> Shrunk:
        """The linear bound has too little to spare on any one pair."""
        yield from ()
        return None

    def children(self) -> list[Self]:
        """Split on an undecided pair; no children if every pair is held."""
        branch = self.branch
        scores = self._scores()
        scores[np.isin(self._cells, branch.apart)] = -1
        if scores.max(initial=-1) < 0:
            return []
        i, j = divmod(int(self._cells[scores.argmax()]), branch.size)
        apart, together = copy.copy(self), copy.copy(self)
        apart.branch = branch.with_apart(i, j)
        together.branch, numbers = branch.with_together(i, j)
        together._merge(numbers, branch.strengths / together.branch.strengths[numbers])
        branch.rest()
        return [apart, together]

    def _scores(self) -> Floats:
        """Pairs in doubt rank high if they are strong, and close to much else."""
        branch, x = self.branch, self._x
        i, j = np.divmod(self._cells, branch.size)
        masses = branch.strengths.copy()
        for one, other in ((i, j), (j, i)):
            masses += np.bincount(one, x**4 * branch.strengths[other], branch.size)
        masses *= branch.strengths
        # Putting a pair together decides more than putting it apart, so doubt peaks above a half.
        scores = (x**1.3 * (1 - x) + 1e-6) * masses[i] * masses[j]
        return scores * np.where(branch.table.gains[self._cells] > 0, 1, self._UNLINKED_PRIORITY)

    def _merge(self, numbers: Ints, shares: Floats) -> None:
        """Carry the rows over to the merged nodes, and the point as a mean by their `shares`."""
        i, j = np.divmod(self._cells, len(numbers))
        kept = numbers[i] != numbers[j]
        self._cells, which = np.unique(renumbered(self._cells[kept], numbers), return_inverse=True)
        self._x = np.bincount(which, (self._x * shares[i] * shares[j])[kept]).astype(np.float64)
        self._rows = self._rows.renumbered(numbers)

    def _effort(self) -> Effort:
        at_root = not self.branch.path
        least = max(0.05 * 0.9**self._rounds, 0.002) if at_root else 0.01
        if self._rounds <= _TRIANGLE_ROUNDS:
            return Effort(least, pair_walks=40, pair_steps=1)
        if self._rounds <= max(_SMALL_ROW_ROUNDS, self.branch.size // 10) and at_root:
            return Effort(least, pair_walks=40, pair_steps=2, row_walks=5, row_steps=1)
        return Effort(least, pair_walks=10, pair_steps=4, row_walks=30, row_steps=5, uphill=0.35)

    def _improve(self, rows: Rows) -> Iterator[None]:
        branch, support = self.branch, self._x > 1e-4
        wanted = np.concatenate([self._cells[support], branch.table.positive, branch.apart])
        program = Program(rows, branch.size, wanted)
        yield
        centre = np.zeros(len(program.cells))
        centre[program.column_of[self._cells[support]]] = self._x[support]
        gains = branch.table.gains[program.cells]
        steps, held = self._steps(program.cells, gains), program.column_of[branch.apart]
        steps[held] = centre[held] = 0
        program.set_steps(steps)
        targets = centre + steps * (gains - program.loads())
        for _ in range(4):
            program.ascend(targets, centre, self._SWEEPS // 4, _OVERSHOOT)
            yield
        self._keep(Multipliers(rows, np.zeros((branch.size, 0))), program, centre)

    def _steps(self, cells: Ints, gains: Floats) -> Floats:
        """Steps that let each pair's gain carry it about once across [0, 1]."""
        i, j = np.divmod(cells, self.branch.size)
        usual = self.branch.strengths[i] * self.branch.strengths[j] * self._weight
        sizes = np.maximum(np.maximum(gains / 3, -gains), self._FLOOR * usual)
        return np.asarray(self._STEP / np.maximum(sizes, 1e-9 * sizes.max(initial=0)))

    def _keep(self, multipliers: Multipliers, program: Program, x: Floats) -> None:
        self._rows, self._cells, self._x = multipliers.rows, program.cells, x.clip(0, 1)
        self._nonzeros, self.latest = program.nonzeros, self.branch.bound(multipliers, program)
        if self.latest < self.bound:
            self.bound, self._proof = self.latest, (self.branch, multipliers)
