"""Shares the time among a graph's components, and puts their answers together."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchbench import Graph, Ints, Result, canonical, progress

from ._certificate import write_certificate
from ._incumbent import Incumbent
from ._objective import Objective, Problem
from ._search import Search

MOST_NODES = 6000
"""The largest component to attempt. The search keeps a few n × n arrays."""

_SECONDS_PER_REPORT = 0.25


def solve(graph: Graph, resolution: float, time_limit: float) -> Result:
    deadline = time.monotonic() + time_limit
    solver = _Solver(Problem.of(graph, resolution), deadline)
    reported = time.monotonic()
    for _ in solver.run():
        now = time.monotonic()
        if now >= deadline:
            break
        if now - reported >= _SECONDS_PER_REPORT:
            reported = now
            progress("Q is between {:.6f} and {:.6f}".format(*solver.interval()))
    return solver.result()


@dataclass
class _Job:
    """A component being searched, and the value and bound it had before."""

    members: Ints
    search: Search
    turns: Iterator[None]
    value: float
    bound: float


class _Solver:
    def __init__(self, problem: Problem, deadline: float) -> None:
        self._problem, self._deadline = problem, deadline
        self._start = Incumbent(problem.objective, deadline)
        self._start.restart()
        self._labels = self._start.labels.astype(np.int64)
        self._value, self._bound = self._start.value, problem.objective.ceiling
        self._jobs: deque[_Job] = deque()
        self._proofs: dict[int, bytes] = {}
        self._proven = False

    def run(self) -> Iterator[None]:
        """Work in short turns. Components take turns too, as many as fit in memory."""
        complete = True
        for members, part in self._problem.objective.components():
            labels = canonical(self._labels[members])
            value = part.value(labels)
            if part.ceiling < value + self._problem.allowance(part.size):
                self._keep(members, labels)
            elif part.size > MOST_NODES:
                complete = False
                yield from self._improve(members, part, labels)
            else:
                while (
                    part.size**2 + sum(len(job.members) ** 2 for job in self._jobs) > MOST_NODES**2
                ):
                    complete &= self._take_turn()
                    yield
                search = Search(self._problem, part, labels, self._deadline)
                self._jobs.append(_Job(members, search, search.run(), value, part.ceiling))
                for _ in range(100):  # Small components end here, so few are ever kept waiting.
                    if self._jobs:
                        complete &= self._take_turn()
                        yield
            yield
        while self._jobs:
            complete &= self._take_turn()
            if self._jobs:
                yield
        self._proven = complete

    def interval(self) -> tuple[float, float]:
        """The best Q so far, and a bound on the optimum."""
        value = self._value + sum(max(job.search.value - job.value, 0) for job in self._jobs)
        bound = self._bound + sum(min(job.search.bound - job.bound, 0) for job in self._jobs)
        return self._problem.modularity(value), self._problem.modularity(max(value, bound))

    def result(self) -> Result:
        while self._jobs:
            self._finish(self._jobs.pop())
        value, bound = self.interval()
        labels = canonical(self._labels)
        if not self._proven:
            return Result(labels, bound + 1e-12)
        certificate = write_certificate(proof for _, proof in sorted(self._proofs.items()))
        return Result(labels, value if self._problem.step else bound, True, certificate)

    def _take_turn(self) -> bool:
        """Give the next component a turn. False if its search gave up."""
        job = self._jobs.popleft()
        for _ in job.turns:
            self._jobs.append(job)
            return True
        self._finish(job)
        if job.search.closed:
            self._proofs[int(job.members[0])] = job.search.proof(int(job.members[0]))
        return job.search.closed

    def _finish(self, job: _Job) -> None:
        self._bound += min(job.search.bound - job.bound, 0)
        if job.search.value >= job.value:
            self._value += job.search.value - job.value
            self._keep(job.members, job.search.labels)

    def _improve(self, members: Ints, part: Objective, labels: Ints) -> Iterator[None]:
        """Search a little longer in a component that is too large to prove anything about."""
        best, value = Incumbent(part, self._deadline), part.value(labels)
        best.polish(labels)
        self._value += best.value - value
        self._keep(members, best.labels)
        yield

    def _keep(self, members: Ints, labels: Ints) -> None:
        # Past the first partition's labels, and apart from every other component's.
        self._labels[members] = len(self._labels) + members[labels]
