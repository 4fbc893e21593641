"""Branch and bound over one component."""

import heapq
from collections.abc import Generator, Iterator

from benchbench import Ints

from ._certificate import Path, write_leaf
from ._gains import Gains
from ._incumbent import Incumbent
from ._relaxation import Patience, Relaxation

_FIRST_ROUNDS = Patience(window=10, least_share=0.05, most=30)
_CONE_GAP = 0.002
"""After the first rounds, a gap above this share of the weight calls for the semidefinite bound."""
_CONE_SIZES = range(90, 1501)
"""Below, branching is quicker. Above, one eigendecomposition takes too long."""
_ROUNDING = 1e-8
"""Far more than rounding a leaf's multipliers adds to its bound, per node and unit of weight."""
_MOST_OPEN_BYTES = 2**27
MOST_PROOF_BYTES = 2**28


class Search:
    """At any moment the optimum of the gains is between `value` and `bound`."""

    def __init__(self, gains: Gains, scale: float, allowance: float, deadline: float) -> None:
        self._gains, self._scale, self._allowance = gains, scale, allowance
        self._best = Incumbent(gains, deadline)
        self._branch: Relaxation | None = Relaxation(gains)
        """The one being tightened."""
        self._open: list[tuple[float, Path, Relaxation]] = []
        """A heap of branches, by their negated bounds."""
        self._leaves: list[tuple[Path, bytes]] = []
        self._closed = 0.0
        self._proof_bytes = 0

    @property
    def labels(self) -> Ints:
        return self._best.labels

    @property
    def value(self) -> float:
        return self._best.value

    @property
    def proven(self) -> bool:
        return not (self._branch or self._open)

    @property
    def bound(self) -> float:
        waiting = -self._open[0][0] if self._open else 0
        return max(self._branch.bound if self._branch else 0, self._closed, waiting, self.value)

    def finish(self) -> tuple[list[bytes], float]:
        """The records of all the branches, open ones too, and the bound that they prove."""
        branches = [entry[2] for entry in sorted(self._open)]
        bound, leaves = self._closed, self._leaves.copy()
        for branch in [self._branch, *branches] if self._branch else branches:
            record, rounded = write_leaf(branch.path, branch.multipliers, self._scale)
            leaves.append((branch.path, record))
            if branch.bound + _ROUNDING * self._gains.size * self._gains.weight > bound:
                bound = max(bound, branch.bound_from(rounded))
        return [record for _, record in sorted(leaves)], bound

    def run(self) -> Iterator[None]:
        """Search in short turns until the optimum is proven, or the proof is too large to keep."""
        branch = self._branch
        if branch is None or self._close(branch):
            return
        for _ in range(2 + min(self._gains.size // 16, 8)):
            self._best.restart()
            yield
        closed = yield from self._tighten(branch, _FIRST_ROUNDS)
        if not closed and self._needs_cone(branch):
            from ._semidefinite import Semidefinite  # Easy graphs are spared the import of scipy.

            branch = Semidefinite(branch, self._best.labels)
        closed = closed or (yield from self._tighten(branch, branch.ROOT_PATIENCE))
        while (self._open or not closed) and self._proof_bytes <= MOST_PROOF_BYTES:
            if not closed:
                for child in branch.branches() or [branch]:
                    heapq.heappush(self._open, (-child.bound, child.path, child))
            branch = self._next_branch()
            closed = yield from self._tighten(branch, branch.BRANCH_PATIENCE)

    def _needs_cone(self, branch: Relaxation) -> bool:
        gap = branch.bound - self._best.value
        fits = self._gains.size in _CONE_SIZES
        return fits and gap > _CONE_GAP * self._gains.weight

    def _next_branch(self) -> Relaxation:
        """The branch with the highest bound, which narrows the gap; the deepest, to save memory."""
        if len(self._open) * self._open[0][2].n_bytes < _MOST_OPEN_BYTES:
            entry = heapq.heappop(self._open)
        else:
            entry = max(self._open, key=lambda entry: len(entry[1]))
            self._open.remove(entry)
            heapq.heapify(self._open)
        return entry[2]

    def _tighten(self, branch: Relaxation, patience: Patience) -> Generator[None, None, bool]:
        """Run rounds until the branch closes or stalls, and say whether it closed."""
        self._branch = branch
        bounds: list[float] = []
        while True:
            yield from branch.tighten()
            bounds.append(min([branch.latest, *bounds[-1:]]))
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
        for _ in range(1 + min(branch.work // (100 * (len(self._gains.links) or 1)), 50)):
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
        self._branch, self._closed = None, max(self._closed, bound)
        return True
