"""Shares the time among a graph's components, and puts their answers together."""

import time
from collections import deque
from collections.abc import Iterator

import numpy as np

from benchbench import Ints, PairSum, Result, canonical, progress

from ._certificate import write_certificate, write_part
from ._gains import Gains, Problem
from ._incumbent import Incumbent
from ._reduction import Reduction, reduce
from ._search import MOST_PROOF_BYTES, Search

MOST_NODES = 5000
"""The largest component to branch on, after its merges: a search keeps a few n × n arrays."""

_SECONDS_PER_REPORT = 0.25
_FIRST_TURNS = 200
"""Given out for each new component. Easy ones end within these, so few are kept waiting."""


def solve(pair_sum: PairSum, symbol: str, time_limit: float) -> Result:
    reported = time.monotonic()
    deadline = reported + time_limit
    solver = _Solver(Problem.of(pair_sum), deadline)
    for _ in solver.run():
        now = time.monotonic()
        if now >= deadline:
            break
        if now - reported >= _SECONDS_PER_REPORT:
            reported = now
            progress("{} is between {:.6f} and {:.6f}".format(symbol, *solver.interval()))
    return solver.answer()


class _Job:
    """A component being searched, and how that changes the whole graph's value and bound."""

    def __init__(
        self, members: Ints, part: Gains, value: float, reduction: Reduction, search: Search
    ) -> None:
        self.members, self.reduction, self.search = members, reduction, search
        self.turns = search.run()
        fixed = part.value(reduction.merged)
        self._value, self._ceiling = value - fixed, part.ceiling - fixed

    def gained(self) -> float:
        return max(self.search.value - self._value, 0)

    def narrowed(self, bound: float) -> float:
        return max(self._ceiling - bound, 0)


class _Solver:
    """Starts from a good partition and a cheap bound, and improves both, a component at a time.

    The clock only ever stops the work, and never steers it, so all runs that finish agree.
    """

    def __init__(self, problem: Problem, deadline: float) -> None:
        self._problem, self._deadline = problem, deadline
        whole = problem.gains
        start = Incumbent(whole, deadline)
        start.restart()
        # Splitting a group between components loses nothing.
        pieces = whole.component.astype(np.int64) * whole.size + start.labels
        self._labels = np.unique(pieces, return_inverse=True)[1]
        self._value, self._bound = whole.value(self._labels), whole.ceiling
        self._jobs: deque[_Job] = deque()
        self._proof: list[bytes] = []
        self._proof_bytes = 0
        self._gave_up = self._finished = False

    def run(self) -> Iterator[None]:
        """Work in short turns. Components take turns too, as many as fit in memory."""
        problem = self._problem
        for members, part in problem.gains.components():
            yield
            labels = self._labels[members] - self._labels[members].min()
            value, allowance = part.value(labels), problem.allowance(part)
            if part.ceiling < value + allowance:
                continue
            reduction = yield from reduce(part)
            size = reduction.gains.size
            if size > MOST_NODES:
                self._gave_up = True
                continue
            while size**2 + sum(job.reduction.gains.size**2 for job in self._jobs) > MOST_NODES**2:
                yield from self._take_turns(1)
            search = Search(reduction.gains, problem.scale, allowance, self._deadline)
            self._jobs.append(_Job(members, part, value, reduction, search))
            yield from self._take_turns(_FIRST_TURNS)
        while self._jobs:
            yield from self._take_turns(1)
        self._finished = True

    def interval(self) -> list[float]:
        """The best value so far and a bound on the optimum, as the objective's, lowest first."""
        value = self._value + sum(job.gained() for job in self._jobs)
        bound = self._bound - sum(job.narrowed(job.search.bound) for job in self._jobs)
        return sorted(map(self._problem.stated, (value, max(value, bound))))

    def answer(self) -> Result:
        """The best partition, with a bound and the certificate of that bound."""
        while self._jobs:
            self._take_answer(self._jobs.pop())
        problem, labels = self._problem, canonical(self._labels)
        proven = self._finished and not self._gave_up
        if proven:
            gap = 0 if problem.step else self._bound - self._value
        else:
            gap = problem.at_most(self._bound) - self._value
        bound = problem.stated_bound(labels, max(gap, 0))
        return Result(labels, bound, proven, write_certificate(self._proof))

    def _take_turns(self, count: int) -> Iterator[None]:
        while count and self._jobs:
            yield
            count -= 1
            try:
                next(self._jobs[0].turns)
                self._jobs.rotate(-1)
            except StopIteration:
                self._take_answer(self._jobs.popleft())

    def _take_answer(self, job: _Job) -> None:
        reduction, (leaves, bound) = job.reduction, job.search.finish()
        records = write_part(job.members, reduction.pairs, reduction.ratios, leaves)
        fits = self._proof_bytes + sum(map(len, records)) <= 3 * MOST_PROOF_BYTES
        self._gave_up |= not (fits and job.search.proven)
        if fits:
            self._proof += records
            self._proof_bytes += sum(map(len, records))
            self._bound -= job.narrowed(self._problem.at_most(bound))
        if job.gained():
            self._value += job.gained()
            # Past the first partition's labels, and apart from every other component's.
            labels = job.search.labels[reduction.merged]
            self._labels[job.members] = len(self._labels) + job.members[labels]
