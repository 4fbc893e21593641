"""Branch and bound over one component."""

import heapq
from collections.abc import Generator, Iterator

from benchbench import Ints

from ._certificate import Path, write_component, write_leaf
from ._incumbent import Incumbent
from ._objective import Objective, Problem
from ._reduction import reduce
from ._relaxation import Patience, Relaxation

_RESTARTS = 10
_FIRST_ROUNDS = Patience(window=10, least_share=0.05, most=30)
_CONE_GAP = 0.002
"""A gap in Q above this, after the first rounds, calls for the semidefinite bound."""
_CONE_SIZES = range(90, 1501)
"""Below, branching is quicker. Above, one eigendecomposition takes too long."""
_MOST_OPEN_BYTES = 2**27
MOST_PROOF_BYTES = 2**28


class Search:
    """At any moment the component's optimum is between `value` and `bound`."""

    def __init__(self, problem: Problem, part: Objective, deadline: float) -> None:
        self._scale, self._allowance = problem.scale, problem.allowance(part)
        self._merged, self._merges, self._ratios = reduce(part)
        self._merged_value = part.value(self._merged)
        self._objective = part.merged(self._merged)
        self._best = Incumbent(self._objective, deadline)
        self._current, self._closed = self._objective.ceiling, 0.0
        self._open: list[tuple[float, Path, Relaxation]] = []
        """A heap of branches, by their negated bounds."""
        self._leaves: list[tuple[Path, bytes]] = []
        self._proof_bytes = 0
        self.proven = False

    @property
    def labels(self) -> Ints:
        return self._best.labels[self._merged]

    @property
    def value(self) -> float:
        return self._merged_value + self._best.value

    @property
    def bound(self) -> float:
        waiting = -self._open[0][0] if self._open else 0
        return self._merged_value + max(self._current, self._closed, waiting, self._best.value)

    def proof(self, first: int) -> list[bytes]:
        """The component's part of the certificate, given its lowest node."""
        leaves = [record for _, record in sorted(self._leaves)]
        return write_component(first, self._merges, self._ratios, leaves)

    def run(self) -> Iterator[None]:
        """Search in short turns until the optimum is proven, or the proof is too large to keep."""
        branch = Relaxation(self._objective)
        yield
        if self._close(branch):
            self.proven = True
            return
        for _ in range(_RESTARTS):
            self._best.restart()
            yield
        closed = yield from self._tighten(branch, _FIRST_ROUNDS)
        if not closed and self._needs_cone():
            from ._semidefinite import Semidefinite  # Easy graphs are spared the import of scipy.

            branch = Semidefinite(branch, self._best.labels)
        closed = closed or (yield from self._tighten(branch, branch.ROOT_PATIENCE))
        while self._open or not closed:
            if self._proof_bytes > MOST_PROOF_BYTES:
                return
            if not closed:
                for child in branch.branches() or [branch]:
                    heapq.heappush(self._open, (-self._current, child.path, child))
            branch = self._next_branch()
            closed = yield from self._tighten(branch, branch.BRANCH_PATIENCE)
        self.proven = True

    def _needs_cone(self) -> bool:
        gap = self._current - self._best.value
        fits = self._objective.size in _CONE_SIZES
        return fits and gap > _CONE_GAP * self._objective.links.sum()

    def _next_branch(self) -> Relaxation:
        """The branch with the highest bound, which narrows the gap; the deepest, to save memory."""
        if len(self._open) * self._open[0][2].n_bytes < _MOST_OPEN_BYTES:
            entry = heapq.heappop(self._open)
        else:
            entry = max(self._open, key=lambda entry: len(entry[1]))
            self._open.remove(entry)
            heapq.heapify(self._open)
        self._current = -entry[0]
        return entry[2]

    def _tighten(self, branch: Relaxation, patience: Patience) -> Generator[None, None, bool]:
        """Run rounds until the branch closes or stalls, and say whether it closed."""
        bounds: list[float] = []
        while True:
            yield from branch.tighten()
            self._current = min(self._current, branch.bound)
            bounds.append(min([branch.bound, *bounds[-1:]]))
            gap = bounds[-1] - self._best.value
            stalled = patience.is_spent(bounds, gap)
            if gap >= self._allowance and (stalled or len(bounds) % 4 == 0):
                yield from self._improve_best(branch)
            closed = self._close(branch)
            if closed or stalled:
                return closed

    def _improve_best(self, branch: Relaxation) -> Iterator[None]:
        """Spend a small share of the rounds' work on the lower bound."""
        yield
        x = branch.matrix()
        for _ in range(1 + min(branch.work // (100 * len(self._objective.links)), 50)):
            self._best.round(x)
            if not branch.path:
                self._best.shake()
            yield

    def _close(self, branch: Relaxation) -> bool:
        """Make the branch a leaf of the proof if it holds nothing better than the best."""
        limit = self._best.value + self._allowance
        if branch.bound >= limit:
            return False
        record, rounded = write_leaf(branch.path, branch.multipliers, self._scale)
        bound = branch.bound_from(rounded)
        if not bound < limit:
            return False
        self._leaves.append((branch.path, record))
        self._proof_bytes += len(record)
        self._current, self._closed = 0.0, max(self._closed, bound)
        return True
