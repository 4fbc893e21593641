"""Shares the time among a graph's components, and puts their answers together."""

import time
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from benchbench import Graph, Ints, Result, canonical, modularity, progress

from ._certificate import write_certificate
from ._incumbent import Incumbent
from ._objective import Problem
from ._search import MOST_PROOF_BYTES, Search

MOST_NODES = 5000
"""The largest component to attempt, since a search keeps a few n × n arrays."""

_SECONDS_PER_REPORT = 0.25
_FIRST_TURNS = 200
"""Given out for each new component. Easy ones end within these, so few are kept waiting."""


def solve(graph: Graph, resolution: float, time_limit: float) -> Result:
    reported = time.monotonic()
    deadline = reported + time_limit
    solver = _Solver(Problem.of(graph, resolution), deadline)
    for _ in solver.run():
        now = time.monotonic()
        if now >= deadline:
            break
        if now - reported >= _SECONDS_PER_REPORT:
            reported = now
            progress("Q is between {:.6f} and {:.6f}".format(*solver.interval()))
    labels, gap, certificate = solver.answer()
    bound = modularity(graph, labels, resolution) + gap
    return Result(labels, bound, certificate is not None, certificate)


class _Job(NamedTuple):
    """A component being searched, and the value and bound that it had before."""

    members: Ints
    search: Search
    turns: Iterator[None]
    value: float
    bound: float

    def gained(self) -> float:
        return max(self.search.value - self.value, 0)

    def narrowed(self) -> float:
        return max(self.bound - self.search.bound, 0)


class _Solver:
    """Starts from a good partition and a cheap bound, and improves both, a component at a time.

    The clock only ever stops the work, and never steers it, so all runs that finish agree.
    """

    def __init__(self, problem: Problem, deadline: float) -> None:
        self._problem, self._deadline = problem, deadline
        start = Incumbent(problem.objective, deadline)
        start.restart()
        self._labels, self._value = start.labels, start.value
        self._bound = problem.objective.ceiling
        self._jobs: deque[_Job] = deque()
        self._proof: list[bytes] = []
        self._gave_up = self._finished = False

    def run(self) -> Iterator[None]:
        """Work in short turns. Components take turns too, as many as fit in memory."""
        for members, part in self._problem.objective.components():
            yield
            value = part.value(canonical(self._labels[members]))
            if part.ceiling < value + self._problem.allowance(part):
                continue
            if part.size > MOST_NODES:
                self._gave_up = True
                break
            while part.size**2 + sum(len(job.members) ** 2 for job in self._jobs) > MOST_NODES**2:
                yield from self._take_turns(1)
            search = Search(self._problem, part, self._deadline)
            self._jobs.append(_Job(members, search, search.run(), value, part.ceiling))
            yield from self._take_turns(_FIRST_TURNS)
        while self._jobs:
            yield from self._take_turns(1)
        self._finished = True

    def interval(self) -> tuple[float, float]:
        """The best Q so far, and a bound on the optimum."""
        value = self._value + sum(job.gained() for job in self._jobs)
        bound = self._bound - sum(job.narrowed() for job in self._jobs)
        return self._problem.modularity(value), self._problem.modularity(max(value, bound))

    def answer(self) -> tuple[Ints, float, bytes | None]:
        """The best partition, how far below the optimum it may be, and a certificate if proven."""
        while self._jobs:
            self._take_answer(self._jobs.pop())
        labels, gap = (
            canonical(self._labels),
            max(self._bound - self._value, 0) / self._problem.scale,
        )
        too_long = sum(map(len, self._proof)) > 2 * MOST_PROOF_BYTES
        if self._gave_up or too_long or not self._finished:
            return labels, gap + 1e-12, None  # More than the bound's own rounding.
        return labels, 0 if self._problem.step else gap, write_certificate(self._proof)

    def _take_turns(self, count: int) -> Iterator[None]:
        while count and self._jobs:
            yield
            count -= 1
            job = self._jobs[0]
            try:
                next(job.turns)
                self._jobs.rotate(-1)
            except StopIteration:
                self._take_answer(self._jobs.popleft())
                if job.search.proven:
                    self._proof += job.search.proof(int(job.members[0]))
                else:
                    self._gave_up = True

    def _take_answer(self, job: _Job) -> None:
        self._bound -= job.narrowed()
        if job.gained():
            self._value += job.gained()
            # Past the first partition's labels, and apart from every other component's.
            self._labels[job.members] = len(self._labels) + job.members[job.search.labels]
