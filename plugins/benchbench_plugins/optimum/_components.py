"""Shares the time among a graph's components, and puts their answers together."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from benchbench import Ints, canonical

from ._certificate import write_certificate, write_part
from ._gains import Gains, Problem
from ._incumbent import Incumbent
from ._reduction import Reduction, reduce
from ._search import MOST_PROOF_BYTES, Search

MOST_NODES = 5000
"""The largest component to branch on, after its merges: a search keeps a few n × n arrays."""

_FIRST_TURNS = 200
"""Given out for each new component. Easy ones end within these, so few are kept waiting."""


class _TooLarge:
    """Stands in for the search of a component that cannot be proven, and improves its partition."""

    proven = False

    def __init__(self, gains: Gains, start: Ints, deadline: float) -> None:
        self.best, self.bound = Incumbent(gains, deadline), gains.ceiling
        self.best.keep(start)

    def run(self) -> Iterator[None]:
        while True:
            self.best.deepen()
            yield

    def finish(self) -> tuple[list[bytes], float]:
        return [], self.bound


class _Job:
    """A component being searched, and how that changes the whole graph's value and bound."""

    def __init__(
        self,
        members: Ints,
        part: Gains,
        value: float,
        reduction: Reduction,
        search: Search | _TooLarge,
    ) -> None:
        self.members, self.reduction, self.search = members, reduction, search
        self.turns = search.run()
        fixed = part.value(reduction.merged)
        self._value, self._ceiling = value - fixed, part.ceiling - fixed

    def gained(self) -> float:
        return max(self.search.best.value - self._value, 0)

    def narrowed(self, bound: float) -> float:
        return max(self._ceiling - bound, 0)

    def write_into(self, labels: Ints) -> None:
        if self.gained():
            # Past the first partition's labels, and apart from every other component's.
            found = self.search.best.labels[self.reduction.merged]
            labels[self.members] = len(labels) + self.members[found]


class Components:
    """Starts from a good partition and a cheap bound, and improves both, a component at a time.

    The clock only ever stops the work, and never steers it, so all runs that finish agree.
    """

    def __init__(self, problem: Problem, deadline: float, known: Ints | None) -> None:
        """A `known` partition guides only those components that can have no proof."""
        self._problem, self._deadline, self._known = problem, deadline, known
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
        self.gave_up = self._finished = False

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
                known = labels if self._known is None else canonical(self._known[members])
                start = max(labels, known, key=part.value)[np.unique(reduction.merged, True)[1]]
                endless = _TooLarge(reduction.gains, canonical(start), self._deadline)
                self._jobs.append(_Job(members, part, value, reduction, endless))
                self.gave_up = True
                continue
            while (held := self._cells_held()) and held + size**2 > MOST_NODES**2:
                yield from self._take_turns(1)
            search = Search(reduction.gains, problem.scale, allowance, self._deadline)
            self._jobs.append(_Job(members, part, value, reduction, search))
            yield from self._take_turns(_FIRST_TURNS)
        while self._jobs:
            yield from self._take_turns(1)
        self._finished = True

    def interval(self) -> tuple[float, float]:
        """The best value so far, and a bound on the optimum."""
        value = self._value + sum(job.gained() for job in self._jobs)
        return value, self._bound - sum(job.narrowed(job.search.bound) for job in self._jobs)

    def labels(self) -> Ints:
        """The best partition so far."""
        labels = self._labels.copy()
        for job in self._jobs:
            job.write_into(labels)
        return canonical(labels)

    def finish(self) -> tuple[bool, bytes]:
        """End every search. Says if the partition is proven, with the certificate of the bound."""
        while self._jobs:
            self._take_answer(self._jobs.pop())
        return self._finished and not self.gave_up, write_certificate(self._proof)

    def _cells_held(self) -> int:
        searched = (job for job in self._jobs if isinstance(job.search, Search))
        return sum(job.reduction.gains.size**2 for job in searched)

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
        reduction, (tree, bound) = job.reduction, job.search.finish()
        records = write_part(job.members, reduction.pairs, reduction.ratios, tree)
        fits = self._proof_bytes + sum(map(len, records)) <= 3 * MOST_PROOF_BYTES
        self.gave_up |= not (fits and job.search.proven)
        if fits and tree:
            self._proof += records
            self._proof_bytes += sum(map(len, records))
            self._bound -= job.narrowed(self._problem.at_most(bound))
        self._value += job.gained()
        job.write_into(self._labels)
