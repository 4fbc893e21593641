"""Runs a job's trials inside a worker, and turns each answer or failure into a record."""

import errno
import math
import os
import time
import traceback
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from benchbench.clock import Spent, clock
from benchbench.errors import InputError, Skip, describe
from benchbench.execution.calling import Caller
from benchbench.execution.jobs import Job, Outcome
from benchbench.execution.memory import metered
from benchbench.execution.questions import Asking
from benchbench.execution.unpacking import Unpacked, stray_files, unpack
from benchbench.execution.variants import search_variant
from benchbench.graphs.graph import Graph, Ints
from benchbench.planning.shipment import Shipment
from benchbench.plugin.answers import NotAPartition, Result
from benchbench.problems.objective import Objective
from benchbench.store.records import NO_PARTITION, Status, encode_partitions

_SECONDS_PER_JOB = 1.0
"""After this long a worker hands in what it has, so that little is lost if the run dies."""

_unpacked: dict[str, Unpacked] = {}
_graphs: list[Graph] = []
_last_objective: dict[str, Objective] = {}
"""Kept from job to job, since a large graph's pair sum takes about as long as a trial."""


def run_job(job: Job, fingerprint: str, shipment: Shipment | None, graph: Graph | None) -> Outcome:
    """Run a job. The algorithm and the graph are sent only if the worker does not have them."""
    if graph:
        _graphs[:] = [graph]
    if shipment:
        _unpacked[fingerprint] = unpack(shipment)
    code, began = _unpacked[fingerprint], time.perf_counter()
    key = repr((_graphs[0].digest, id(code.objective), job.objective))
    if key not in _last_objective:
        _last_objective.clear()
        _last_objective[key] = code.objective.on(_graphs[0], **job.objective)
    arguments = {} if job.question else job.arguments
    trials = _Trials(job, Caller(code.algorithm, arguments, _last_objective[key], job.timeout))
    outcome = trials.explain() if job.explain else trials.run()
    outcome.wall_seconds = time.perf_counter() - began
    outcome.stray_files = {} if code.installed else stray_files()
    return outcome


@dataclass
class _Failure:
    log: str
    trials: list[int] = field(default_factory=list)
    spent: list[Spent] = field(default_factory=list)


class _Trials:
    def __init__(self, job: Job, caller: Caller) -> None:
        self._job, self._caller, self._algorithm = job, caller, caller.algorithm
        rows, order_of = np.unique(job.rows, return_inverse=True)
        self._orders = job.orders.permutations(rows)[order_of]
        self._folder = Path.cwd()
        self._details: dict[str, Any] = {}
        self._peaks: list[int] = []
        self._asking = Asking(caller)

    def run(self) -> Outcome:
        job, count = self._job, len(self._job.seeds)
        if self._algorithm.batch_form and count > 1 and not (job.one_by_one or job.variant):
            try:
                labels, spent = self._caller.batch(job.seeds, self._orders)
            except BaseException:  # The trial at fault will fail again on its own.
                clock.stop()
            else:
                if spent.seconds <= job.timeout:
                    return self._outcome(np.arange(count), labels, np.divide(spent, count))
        return self._one_by_one()

    def explain(self) -> Outcome:
        caller, order = self._caller, self._orders[0]
        result, _ = caller.once(int(self._job.seeds[0]), order, explain=True)
        partitions = (caller.partition(step.labels, order) for step in result.steps)
        curve = [(int(labels.max()) + 1, caller.objective.score(labels)) for labels in partitions]
        return Outcome([0], hierarchy=curve)

    def _one_by_one(self) -> Outcome:
        job = self._job
        done, rows, times = [], [], []
        failures: dict[tuple[Status, str], _Failure] = {}
        hand_in = time.perf_counter() + _SECONDS_PER_JOB
        for trial in range(len(job.seeds)):
            try:
                with metered(self._peaks) if job.metered else nullcontext():
                    labels, spent = self._attempt(trial)
                if spent.seconds > job.timeout:
                    raise _TooSlow
            except BaseException as error:
                spent = clock.stop()
                cause = _cause(error, job)
                if cause not in failures:
                    failures[cause] = _Failure(_traceback(error))
                failures[cause].trials.append(trial)
                failures[cause].spent.append(spent)
            else:
                done.append(trial)
                rows.append(labels)
                times.append(spent)
            os.chdir(self._folder)
            if time.perf_counter() > hand_in:
                break
        outcome = self._outcome(np.array(done), np.array(rows), times) if done else Outcome()
        outcome.finished = np.arange(trial + 1)
        outcome.records += [
            job.record(status, each.trials, each.spent, message=message, log=each.log)
            for (status, message), each in failures.items()
        ]
        return outcome

    def _attempt(self, trial: int) -> tuple[Ints, Spent]:
        job, caller, one = self._job, self._caller, slice(trial, trial + 1)
        if job.question:
            clock.start(trial, job.timeout)
            self._details = getattr(self._asking, job.question)(**job.arguments)
            # The record's own partition is the optimum that a listing is measured from.
            return job.arguments.get("incumbent", self._orders[trial]), clock.stop()
        if job.variant:
            labels, value, spent = search_variant(job, trial, caller.algorithm, caller.objective)
            self._details.setdefault("values", np.full(len(job.seeds), np.nan))[trial] = value
            return labels, spent
        if self._algorithm.batch_form and not self._algorithm.exact:
            [labels], spent = caller.batch(job.seeds[one], self._orders[one], trial)
            return labels, spent
        result, spent = caller.once(int(job.seeds[trial]), self._orders[trial], trial)
        if self._algorithm.exact and not self._algorithm.ignored(caller.objective):
            self._details = self._claims(result)
        return result.labels, spent

    def _claims(self, result: Result) -> dict[str, Any]:
        """Only an exact algorithm's bound and proof are kept, and only if they agree."""
        objective = self._caller.objective
        q = objective.score(self._caller.partition(result.labels, self._orders[0]))
        bound = q if result.proven and result.upper_bound is None else result.upper_bound
        if bound is not None and math.isnan(bound):
            raise ValueError("upper_bound is NaN; give a number or None")
        if result.proven and objective.goal.sign * (bound - q) > 2 * objective.slack(q):
            raise ValueError(f"claims a proof, but its bound {bound} is past its value {q}")
        return {
            "upper_bound": None if bound is None else float(bound),
            "proven": bool(result.proven),
            "certificate": result.certificate and bytes(memoryview(result.certificate)),
        }

    def _outcome(self, trials: Ints, labels: Ints, spent: Any) -> Outcome:
        job, details = self._job, dict(self._details)
        details["peak_bytes"] = max(self._peaks, default=None)
        restored = self._caller.restored(labels, self._orders[trials])
        ids, partitions = encode_partitions(self._caller.objective.graph, restored)
        if job.variant:
            details["values"] = details["values"][trials]
        if job.variant == "rewired":  # Only the graph's own partition is of use afterwards.
            ids[job.seeds[trials] > 0] = NO_PARTITION
            partitions = {id_: partitions[id_] for id_ in ids[ids != NO_PARTITION].tolist()}
        record = job.record(Status.OK, trials, spent, ids, **details)
        return Outcome(trials, [record], partitions | self._asking.stored)


class _TooSlow(Exception):
    """A trial ended past its limit, before the supervisor looked."""


def _cause(error: BaseException, job: Job) -> tuple[Status, str]:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        # Not the plugin's fault, so it must not be stored as the trial's result.
        raise InputError(f"{error.strerror}; free some space, and the same command will resume")
    if isinstance(error, _TooSlow):
        return Status.TIMEOUT, job.timeout_message
    if isinstance(error, Skip):
        return Status.SKIPPED, str(error)
    return Status.ERROR, describe(error)


def _traceback(error: BaseException) -> str:
    if isinstance(error, _TooSlow | NotAPartition):
        return ""
    frames = error.__traceback__
    while frames and frames.tb_next and frames.tb_frame.f_globals.get("__package__") == __package__:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))[-20_000:]
