"""Branch and bound over one component."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from benchbench import Floats, Ints

from ._ascent import Program
from ._certificate import Multipliers, Path, write_component, write_leaf
from ._incumbent import Incumbent
from ._objective import Objective, Problem
from ._reduction import reduce
from ._rows import Rows, renew

P = dict(grow=0.02, hubs=1, keep=0)


@dataclass(order=True)
class Branch:
    priority: float
    path: Path
    rows: Rows = field(compare=False)
    x: Floats = field(compare=False)


class Search:
    def __init__(self, problem: Problem, part: Objective, labels: Ints, deadline: float) -> None:
        self._scale, self._allowance = problem.scale, problem.allowance(part.size)
        self._merged, self._merges, self._ratios = reduce(part)
        self._fixed = part.value(self._merged)
        self._objective = part.merged(self._merged)
        self._incumbent = Incumbent(self._objective, deadline)
        self._bound = self._objective.ceiling
        self._leaves = []
        self.closed = False

    @property
    def labels(self) -> Ints:
        return self._incumbent.labels[self._merged]

    @property
    def value(self) -> float:
        return self._fixed + self._incumbent.value

    @property
    def bound(self) -> float:
        return self._fixed + max(self._bound, self._incumbent.value)

    def proof(self, first: int) -> bytes:
        return write_component(
            first, self._merges, self._ratios, [r for _, r in sorted(self._leaves)]
        )

    def _evaluate(self, path, multipliers):
        n = len(self._gains)
        wanted = self._gains > 0
        for i, j, _ in path:
            wanted[i, j] = True
        program = Program(multipliers.rows, wanted)
        reduced = self._gains.ravel()[program.cells] - program.loads()
        gain = np.maximum(reduced, 0)
        for i, j, side in path:
            at = program.cells.searchsorted(i * n + j)
            gain[at] = reduced[at] * side
        return (multipliers.rows.duals * program.limits).sum() + gain.sum()

    def run(self) -> Iterator[None]:
        best, objective = self._incumbent, self._objective
        n = objective.size
        gains = self._gains = objective.gains()
        for _ in range(10):
            best.restart()
            yield
        strengths = (
            objective.outs / max(objective.outs.sum(), 1e-300) + objective.ins / objective.ins.sum()
        )
        floor = 0.3 * np.outer(objective.outs, objective.ins)
        steps = 2 / np.maximum(
            np.maximum(np.abs(gains), floor + floor.T), 1e-6 * np.abs(gains).max() + 1e-9
        )
        random = np.random.default_rng(0)
        branches = [Branch(-self._bound, (), Rows.with_room(0, 0), (gains > 0) * 1.0)]
        rounds, closed_bound = 0, -np.inf
        while branches:
            branch = heapq.heappop(branches)
            path, rows, x, bound = branch.path, branch.rows, branch.x.copy(), -branch.priority
            i, j, sides = np.array(path, int).reshape(-1, 3).T
            x[i, j] = x[j, i] = sides
            previous, record = np.inf, None
            for turn in range(200):
                rounds += 1
                least = 0.01 if path else max(0.05 * 0.9**turn, 1e-3)
                rows = renew(
                    rows,
                    x,
                    steps,
                    random,
                    least,
                    6 if rounds > 8 else 3,
                    100,
                    min(n * n, 200_000),
                    P,
                )
                wanted = (x > 0) | (gains > 0)
                wanted[i, j] = True
                program = Program(rows, wanted)
                cells = program.cells
                fixed = cells.searchsorted(i * n + j)
                gain, step, centre = gains.ravel()[cells], steps.ravel()[cells], x.ravel()[cells]
                step[fixed] = 0
                state = np.stack([centre + step * (gain - program.loads()), step], 1)
                program.ascend(state, np.zeros(len(rows.duals)), centre, 20, 1, 1.0, 1.0)
                centre[centre < 1e-4] = 0
                a, b = np.divmod(cells, n)
                x[a, b] = x[b, a] = centre
                reduced = gain - program.loads()
                taken = np.maximum(reduced, 0)
                taken[fixed] = reduced[fixed] * sides
                now = (rows.duals * program.limits).sum() + taken.sum()
                bound = min(bound, now)
                self._bound = max(
                    bound, closed_bound, -branches[0].priority if branches else -np.inf
                )
                stalled = turn >= (2 if path else 50) and previous - now < 0.05 * (now - best.value)
                if stalled or turn % 5 == 4:
                    best.round(x)
                if now < best.value + self._allowance:
                    record, rounded = write_leaf(
                        path, Multipliers(rows, np.zeros((n, 0))), self._scale
                    )
                    now = self._evaluate(path, rounded)
                    if now < best.value + self._allowance:
                        closed_bound = max(closed_bound, now)
                        break
                    record = None
                yield
                if stalled:
                    break
                previous = now
            if record:
                self._leaves.append((path, record))
                continue
            score = (
                (np.minimum(centre, 1 - centre) + 1e-9) * (gain > 0) * strengths[a] * strengths[b]
            )
            score[fixed] = -1
            at = score.argmax()
            for side in (0, 1):
                heapq.heappush(
                    branches, Branch(-bound, (*path, (int(a[at]), int(b[at]), side)), rows, x)
                )
        self._bound, self.closed = closed_bound, True
