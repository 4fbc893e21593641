"""Branch and bound over one component."""

import heapq
import math
from collections.abc import Generator, Iterator

import numpy as np

from benchbench import Ints

from ._certificate import Path, write_copy, write_tree
from ._gains import Gains
from ._incumbent import Incumbent
from ._relaxation import Patience, Relaxation
from ._symmetry import symmetries, without_copies

_FIRST_ROUNDS = Patience(window=10, least_share=0.05, most=30)
_CONE_GAP = 0.002
"""After the first rounds, a gap above this share of the weight calls for the semidefinite bound."""
_SMALL, _TRIAL_BRANCHES = 90, 10
"""On fewer nodes branching is often quicker, so it is tried until so many branches are open."""
_HARD_TURNS = 600
"""Of the memetic search, once a small component has turned out hard."""
_LARGE = 1000
_MOST_CONE_NODES = 1500
"""Above, one eigendecomposition takes too long."""
_ROUNDING = 1e-8
"""Far more than rounding a leaf's multipliers adds to its bound, per node and unit of weight."""
_MOST_OPEN_BYTES = 2**27
MOST_PROOF_BYTES = 2**28


class Search:
    """At any moment the optimum of the gains is between `best.value` and `bound`."""

    def __init__(self, gains: Gains, scale: float, allowance: float, deadline: float) -> None:
        self._gains, self._scale, self._allowance = gains, scale, allowance
        self.best = Incumbent(gains, deadline)
        self._branch: Relaxation | None = Relaxation(gains)
        """The one being tightened."""
        self._open: list[tuple[float, Path, Relaxation]] = []
        """A heap of branches, by their negated bounds."""
        self._leaves: list[tuple[Path, bytes]] = []
        self._shrinkings: list[bytes] = []
        self._ceiling = math.inf
        """Their lowest bound. Merging drops some rows, so the root's own may rise for a while."""
        self._symmetries: Ints = np.zeros((0, gains.size), np.int64)
        self._closed = 0.0
        self._proof_bytes = self._improvements = 0

    @property
    def proven(self) -> bool:
        return not (self._branch or self._open)

    @property
    def bound(self) -> float:
        waiting = -self._open[0][0] if self._open else 0
        highest = max(self._branch.bound if self._branch else 0, self._closed, waiting)
        return min(highest, self._ceiling)

    def finish(self) -> tuple[list[bytes], float]:
        """The records of all the branches, open ones too, and the bound that they prove."""
        branches = [entry[2] for entry in sorted(self._open)]
        bound, leaves = self._closed, self._leaves.copy()
        rounding = _ROUNDING * self._gains.size * self._gains.weight
        for branch in [self._branch, *branches] if self._branch else branches:
            record, proven = branch.leaf(self._scale, unless_below=bound - rounding)
            leaves.append((branch.branch.path, record))
            bound = max(bound, proven)
        tree = write_tree(self._shrinkings, [record for _, record in sorted(leaves)])
        return tree, min(bound, self._ceiling)

    def run(self) -> Iterator[None]:
        """Search in short turns until the optimum is proven, or the proof is too large to keep."""
        root, size = self._branch, self._gains.size
        if root is None or self._close(root):
            return
        for _ in range(2 + min(size // 16, 8)):
            self.best.restart()
            yield
        if (yield from self._tighten(root, _FIRST_ROUNDS)):
            return
        if not self._needs_cone(root):
            most = _TRIAL_BRANCHES if size < _SMALL else math.inf
            closed = yield from self._tighten(root, root.ROOT_PATIENCE)
            if closed or (yield from self._explore(root, most)):
                return
            for _ in range(_HARD_TURNS):
                self.best.deepen()
                yield
        from ._semidefinite import Semidefinite  # Easy graphs are spared the import of scipy.

        self._open, self._leaves, self._closed, self._proof_bytes = [], [], 0.0, 0
        cone = Semidefinite(root, self.best.labels)
        if not (yield from self._tighten(cone, cone.ROOT_PATIENCE)):
            if not self._shrinkings:
                self._symmetries = symmetries(self._gains)
            yield from self._explore(cone.or_linear() if size < _SMALL else cone, math.inf)

    def _needs_cone(self, root: Relaxation) -> bool:
        gap = root.bound - self.best.value
        fits = _SMALL <= self._gains.size <= _MOST_CONE_NODES
        return fits and gap > _CONE_GAP * self._gains.weight

    def _explore(self, branch: Relaxation, most: float) -> Generator[None, None, bool]:
        """Branch from the root. False if that was given up, with over `most` branches open."""
        closed = False
        while self._proof_bytes <= MOST_PROOF_BYTES:
            if len(self._open) > most:
                return False
            if not closed:
                for child in branch.children() or [branch]:
                    self._add(child)
                self._branch = None
            if not self._open:
                break
            branch = self._next_branch()
            closed = yield from self._tighten(branch, branch.BRANCH_PATIENCE)
        return True

    def _add(self, child: Relaxation) -> None:
        left, copies = without_copies(child.branch, self._symmetries)
        for path, symmetry in copies:
            self._add_leaf(path, write_copy(path, symmetry))
        if left:
            child.branch = left
            heapq.heappush(self._open, (-child.bound, left.path, child))

    def _add_leaf(self, path: Path, record: bytes) -> None:
        self._leaves.append((path, record))
        self._proof_bytes += len(record)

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
            gap = bounds[-1] - self.best.value
            stalled = patience.is_spent(bounds, gap)
            if gap >= self._allowance and (stalled or len(bounds) % 4 == 0):
                yield from self._improve_best(branch)
            if self._close(branch):
                return True
            if shrunk := (yield from branch.shrink(self.best.value, self._scale)):
                self._shrinkings.append(shrunk[0])
                self._proof_bytes += len(shrunk[0])
                self._ceiling = min(self._ceiling, shrunk[1])
                bounds.clear()
            elif stalled:
                return False

    def _improve_best(self, branch: Relaxation) -> Iterator[None]:
        """Spend a small share of the rounds' work on the lower bound."""
        self._improvements += 1
        if self._improvements % min(1 + (len(self._leaves) + len(self._open)) // 16, 4):
            return  # In a large tree, it is unlikely that anything better is left.
        yield
        x = branch.matrix()
        for _ in range(1 + min(branch.work // (100 * (len(self._gains.links) or 1)), 50)):
            self.best.round(x, branch.branch.merged)
            if self._improvements > 2 and not (branch.branch.path and self.best.stalled):
                self.best.deepen(turns=3)
            yield
        size = self._gains.size
        if size > _LARGE and branch.bound - self.best.value > _CONE_GAP * self._gains.weight:
            # A proof is unlikely, so the partition matters most: it gets a fifth of the work.
            for _ in range((branch.work + size**2) // (4 * (len(self._gains.links) + size))):
                if not self.best.stalled:
                    self.best.deepen()
                    yield

    def _close(self, branch: Relaxation) -> bool:
        """Make the branch a leaf of the proof if it holds nothing better than the best."""
        limit = self.best.value + self._allowance
        if branch.bound >= limit:
            return False
        record, bound = branch.leaf(self._scale)
        if not bound < limit:
            return False
        branch.branch.rest()
        self._add_leaf(branch.branch.path, record)
        self._branch, self._closed = None, max(self._closed, bound)
        return True
