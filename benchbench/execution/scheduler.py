"""Keeps a pool busy with whatever the store lacks, and stores each outcome as it arrives."""

from collections import Counter, defaultdict, deque
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from benchbench.clock import STOP, clock
from benchbench.execution.backlog import Backlog
from benchbench.execution.jobs import Job, Outcome
from benchbench.execution.supervisor import Notify
from benchbench.graphs.graph import Graph, Ints
from benchbench.planning.hashing import content_hash
from benchbench.planning.plan import GRACE_SECONDS, Call, Plan, SeriesPlan
from benchbench.planning.shipment import Shipment
from benchbench.store.database import Store
from benchbench.store.records import Status

_SERIES_AT_ONCE = 32
_QUICK_PROOF = 0.5
"""Processor seconds. After a longer proof, only the user's own questions are put."""


class _Sent(NamedTuple):
    """A job that is running, and its trials' places in the plan."""

    slot: int
    backlog: Backlog
    job: Job
    trials: Ints


Running = dict[Future[Outcome], _Sent]


class Pool(Protocol):
    """Where jobs run."""

    @property
    def slots(self) -> int: ...
    @property
    def cores(self) -> int: ...
    def submit(
        self, slot: int, job: Job, shipment: Shipment, graph: Graph, notify: Notify
    ) -> Future[Outcome]: ...
    def close(self) -> None: ...


class Watcher(Protocol):
    """Who is told how the run is getting on."""

    def advance(self, done: int, total: int, seconds_left: float | None) -> None: ...
    def note(self, who: str, text: str, keep: bool) -> None: ...


class Scheduler:
    """The work that a plan still needs."""

    def __init__(self, plan: Plan, calls: Mapping[SeriesPlan, Call], store: Store) -> None:
        self._store = store
        self.reused = 0
        backlogs: dict[tuple[str, float], Backlog] = {}
        for problem in plan.problems:
            for series in problem.all_series:
                # The solver may also be listed, and two entries may resolve to one.
                if (
                    series in calls
                    and not series.skipped
                    and (series.key, series.timeout) not in backlogs
                ):
                    self._forget_if_strays_changed(series)
                    store.forget_skips(series.key)  # What it lacked may be there by now.
                    grid = store.grid(series)
                    if not series.question:
                        self.reused += int((grid.status != Status.NOT_RUN).sum())
                    needs_steps = series.explains and store.note(series.steps_key) is None
                    backlog = Backlog(problem, grid, calls[series], needs_steps)
                    backlogs[series.key, series.timeout] = backlog
        self._later: deque[Backlog] = deque()
        self._after_proof: dict[str, list[Backlog]] = {}
        """Questions, by the key of the solver that they wait for."""
        for backlog in (each for each in backlogs.values() if each.ready):
            series, solver = backlog.plan, backlog.problem.solver
            if solver and series.question and (series.question == "near" or not series.patient):
                self._after_proof.setdefault(solver.key, []).append(backlog)
            else:
                self._later.append(backlog)
        self._active: list[Backlog] = []
        self.total = sum(backlog.remaining for backlog in self._later)
        self._loaded: defaultdict[int, set[str]] = defaultdict(set)
        """The code that each slot has been given."""
        self._left: Counter[str] = Counter()
        self._pace: dict[str, float] = {}
        for backlog in self._later:
            self._left[backlog.plan.label] += backlog.remaining
        for key in [*self._after_proof]:
            self._put_questions(key)

    def run(self, pool: Pool, watcher: Watcher) -> None:
        """Run until nothing is left. At Ctrl-C, solvers that can resume hand in what they have."""
        running: Running = {}
        try:
            self._run(pool, watcher, running)
        except KeyboardInterrupt:
            self._collect_solvers(running, watcher)
            raise

    def _collect_solvers(self, running: Running, watcher: Watcher) -> None:
        solving = [
            future
            for future, sent in running.items()
            if "incumbent" in sent.backlog.call.late and future.running()
        ]
        if not solving:
            return
        watcher.note(
            "", "Stopping: the solver is handing in its best. Ctrl-C again drops it.", True
        )
        clock.shared[STOP] = True
        try:
            for future in wait(solving, timeout=GRACE_SECONDS).done:
                outcome, backlog = future.result(), running[future].backlog
                # It had only this long, so it is solved again under any real limit.
                kept = [replace(r, timeout=0) for r in outcome.records if r.status is Status.OK]
                self._store.add(backlog.plan.key, kept, outcome.partitions)
        finally:
            clock.shared[STOP] = False

    def _put_questions(self, key: str) -> None:
        """Once a solver has its proof, queue what was asked for, and the rest if that was quick."""
        for backlog in self._after_proof.get(key, []):
            assert backlog.problem.solver
            proof = self._store.grid(backlog.problem.solver).solution
            if not (proof and proof.proven):
                return
            seconds = (proof.seconds if proof.cpu_seconds is None else proof.cpu_seconds)[0]
            if backlog.plan.patient or seconds <= _QUICK_PROOF:
                if backlog.plan.question == "near":
                    n_nodes = backlog.plan.orders.n_nodes
                    backlog.late = {"incumbent": self._store.labels(proof.partitions, n_nodes)[0]}
                self._later.appendleft(backlog)
        self._after_proof.pop(key, None)

    def _late_arguments(self, backlog: Backlog, pool: Pool) -> dict[str, Any]:
        solvers = sum("cores" in each.call.late for each in (*self._active, *self._later))
        offered = {
            "incumbent": self._store.last_partition(backlog.plan),
            "cores": max(pool.cores // max(solvers, 1), 1),
        }
        return {name: offered[name] for name in backlog.call.late}

    def _run(self, pool: Pool, watcher: Watcher, running: Running) -> None:
        while True:
            slots = pool.slots
            for slot in sorted(set(range(slots)) - {sent.slot for sent in running.values()}):
                if not (backlog := self._next(slot)):
                    break
                if backlog.call.late:
                    backlog.late = self._late_arguments(backlog, pool)
                job, trials = backlog.take(slots)
                notify = partial(watcher.note, backlog.plan.label)
                graph = backlog.problem.network.graph
                future = pool.submit(slot, job, backlog.call.shipment, graph, notify)
                running[future] = _Sent(slot, backlog, job, trials)
            if not running:
                return
            for future in wait(running, timeout=0.25, return_when=FIRST_COMPLETED).done:
                _, backlog, job, trials = running.pop(future)
                self._settle(backlog, job, trials, future.result())
                watcher.note(backlog.plan.label, "", False)
            self._store.commit(when_due=True)
            left = sum(self._left.values())
            watcher.advance(self.total - left, self.total, self._seconds_left(slots))

    def _forget_if_strays_changed(self, series: SeriesPlan) -> None:
        strays = self._store.note(f"strays {series.key}") or {}
        if any(content_hash(Path(file)) != known for file, known in strays.items()):
            self._store.forget_series(series.key)

    def _next(self, slot: int) -> Backlog | None:
        """The series for which this slot would import and compile least of what another has.

        Among those each gets two jobs first, which tell its pace and so the time left.
        """
        self._active = [each for each in self._active if each.ready or each.running]
        while self._later and (
            len(self._active) < _SERIES_AT_ONCE or not any(each.ready for each in self._active)
        ):
            self._active.append(self._later.popleft())
        elsewhere = set().union(*self._loaded.values()) - self._loaded[slot]
        ready = (each for each in self._active if each.ready)
        chosen = min(
            ready, key=lambda each: (len(each.code & elsewhere), min(each.sent, 2)), default=None
        )
        if chosen:
            self._loaded[slot] |= chosen.code
        return chosen

    def _settle(self, backlog: Backlog, job: Job, trials: Ints, outcome: Outcome) -> None:
        backlog.check_files()
        if outcome.stray_files:
            key = f"strays {backlog.plan.key}"
            self._store.put_note(key, outcome.stray_files | (self._store.note(key) or {}))
        if job.explain:
            self._store.put_note(backlog.plan.steps_key, outcome.hierarchy)
        else:
            records = [replace(each, patient=backlog.plan.patient) for each in outcome.records]
            self._store.add(backlog.plan.key, records, outcome.partitions)
        before = backlog.remaining
        backlog.settle(job, trials, outcome)
        if backlog.plan.label in self._left:
            self._left[backlog.plan.label] -= before - backlog.remaining
        self._put_questions(backlog.plan.key)
        if backlog.seconds_per_trial and not backlog.plan.question:
            self._pace[backlog.plan.label] = backlog.seconds_per_trial

    def _seconds_left(self, slots: int) -> float | None:
        """Algorithms differ a thousandfold, so each one's trials count at its own latest pace."""
        solving = any(each.plan.exact and each.running for each in self._active)
        untimed = any(each.remaining and not each.seconds_per_trial for each in self._active)
        if solving or untimed or not self._pace:  # There is no telling when a proof will end.
            return None
        usual = sum(self._pace.values()) / len(self._pace)
        return (
            sum(left * self._pace.get(label, usual) for label, left in self._left.items()) / slots
        )
