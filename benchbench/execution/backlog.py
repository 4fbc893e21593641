"""The trials of one series that are still to run, handed out in jobs of a useful size."""

from collections import deque
from pathlib import Path
from typing import Any

import numpy as np

from benchbench.errors import InputError
from benchbench.execution.jobs import Job, Outcome
from benchbench.graphs.graph import Ints
from benchbench.planning.plan import Call, ProblemPlan
from benchbench.store.records import Grid, Status

_SECONDS_PER_JOB = 0.25
_CELLS_PER_JOB = 300_000
"""Trials × nodes. Larger jobs fall out of the processor's cache."""
_MOST_GROWTH = 64
_SECONDS_FOR_STEPS = 10.0


class Backlog:
    """Trials go out one at a time until one of the first succeeds, then in growing jobs."""

    def __init__(self, problem: ProblemPlan, grid: Grid, call: Call, needs_steps: bool) -> None:
        self.problem, self.plan, self.call = problem, grid.plan, call
        self.code = {self.plan.name, *call.shipment.modules}
        """Names what a worker has to load for it."""
        missing = grid.distinct[grid.status[grid.distinct] == Status.NOT_RUN]
        self.remaining = 0 if grid.given_up else len(missing)
        self.running = self.sent = 0
        self.late: dict[str, Any] = {}
        """Arguments that are known only when its turn comes."""
        self.seconds_per_trial: float | None = None
        """Not from a short first job, which is mostly the cost of starting."""
        self.cleared = bool((grid.status[grid.probes] == Status.OK).any())
        self._probes = 0 if self.cleared else int(np.isin(grid.probes, missing).sum())
        self._waiting = deque([(missing, False)] if self.remaining else [])
        self._needs_steps = needs_steps
        self._size = 1
        self._seeds = np.array(self.plan.seeds or [0], np.int64)
        self._stamps = {file: _stamp(file) for file in call.watched}

    @property
    def ready(self) -> bool:
        """Whether it has a job to hand out now."""
        if self.cleared:
            return bool(self._waiting) or self._needs_steps
        return self._probes > 0

    def take(self, slots: int) -> tuple[Job, Ints]:
        """The next job, and its trials' places in the plan."""
        self.running += 1
        self.sent += 1
        if self.cleared and self._needs_steps:
            self._needs_steps = False
            first = np.zeros(1, np.int64)
            limit = min(self.plan.timeout, _SECONDS_FOR_STEPS)
            return self._job(first, limit, explain=True), first
        self._probes -= not self.cleared
        trials, one_by_one = self._waiting.popleft()
        size = min(self._size, max(self.remaining // slots, 1)) if self.cleared else 1
        if size < len(trials):
            self._waiting.appendleft((trials[size:], one_by_one))
        metered = not (self.cleared or self.plan.variant)
        job = self._job(trials[:size], self.plan.timeout, one_by_one=one_by_one, metered=metered)
        return job, trials[:size]

    def settle(self, job: Job, trials: Ints, outcome: Outcome) -> None:
        """Take note of how a job ended."""
        self.running -= 1
        if job.explain:
            return
        finished = len(outcome.finished)
        self.remaining -= finished
        if finished < len(trials):
            rest = np.delete(trials, outcome.finished)
            self._waiting.appendleft((rest, job.one_by_one or not finished))
        if outcome.wall_seconds:
            pace = outcome.wall_seconds / finished
            if self.sent - self.running > 1 or pace > _SECONDS_PER_JOB or not self.remaining:
                self.seconds_per_trial = pace
            affordable = min(_SECONDS_PER_JOB, job.timeout / 4) / pace
            most = _CELLS_PER_JOB // self.plan.orders.n_nodes
            self._size = max(int(min(affordable, finished * _MOST_GROWTH, most)), 1)
        self.cleared |= any(record.status is Status.OK for record in outcome.records)
        if not (self.ready or self.running):
            self.remaining = 0

    def check_files(self) -> None:
        """Stop the run if a file that the algorithm reads is no longer the one in its key."""
        for file, stamp in self._stamps.items():
            if _stamp(file) != stamp:
                raise InputError(
                    f"{file} changed while {self.plan.label} was using it; run again, and leave "
                    "it alone meanwhile"
                )

    def _job(self, trials: Ints, timeout: float, **options: bool) -> Job:
        rows, columns = np.divmod(trials, len(self._seeds))
        return Job(
            self.call.arguments | self.late,
            self.call.objective,
            self.plan.orders,
            rows,
            self.plan.orders.digests[rows],
            self._seeds[columns],
            timeout,
            self.plan.memory,
            self.plan.variant,
            self.plan.restarts,
            self.plan.question,
            **options,
        )


def _stamp(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.exists() else None
