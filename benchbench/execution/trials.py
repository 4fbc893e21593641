"""Runs a job's trials inside a worker: presents each order, calls the plugin, checks its answer."""

import copy
import errno
import math
import os
import random
import sys
import time
import traceback
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from benchbench.clock import clock
from benchbench.errors import InputError, Skip, describe
from benchbench.execution.jobs import Job, Outcome
from benchbench.execution.seeding import seed_globals
from benchbench.execution.unpacking import stray_files, unpack
from benchbench.graphs.graph import Graph, Ints
from benchbench.graphs.modularity import TOLERANCE, modularity
from benchbench.graphs.partitions import canonical
from benchbench.planning.shipment import Shipment
from benchbench.plugin.answers import NotAPartition, Result, to_labels
from benchbench.plugin.kinds import Algorithm
from benchbench.plugin.sources import ModuleSource
from benchbench.store.blocks import Status, encode_partitions

_SECONDS_PER_JOB = 1.0
"""After this long a worker hands in what it has, so that little is lost if the run dies."""

_algorithms: dict[str, Algorithm] = {}
_installed: set[str] = set()
_graphs: list[Graph] = []


def run_job(job: Job, fingerprint: str, shipment: Shipment | None, graph: Graph | None) -> Outcome:
    """Run a job. The algorithm and the graph are sent only if the worker does not have them."""
    if graph:
        _graphs[:] = [graph]
    if shipment:
        _algorithms[fingerprint] = unpack(shipment)
        if isinstance(shipment.origin, ModuleSource):
            _installed.add(fingerprint)
    began = time.perf_counter()
    trials = _Trials(job, _algorithms[fingerprint].configured(job.arguments), _graphs[0])
    outcome = trials.explain() if job.explain else trials.run()
    outcome.wall_seconds = time.perf_counter() - began
    outcome.stray_files = stray_files() if fingerprint not in _installed else {}
    return outcome


def call_once(algorithm: Algorithm, graph: Graph, seed: int, arguments: Mapping[str, Any]) -> Any:
    """Call the plain form as a trial does, on a graph that is already in its order."""
    if algorithm.takes("seed"):
        arguments = {**arguments, "seed": seed}
    answer = algorithm.function(copy.copy(graph), **arguments)
    # A generator has not done its work yet.
    return list(islice(answer, graph.n_nodes + 1)) if isinstance(answer, Iterator) else answer


def restore_order(graph: Graph, labels: Ints, orders: Ints) -> Ints:
    """Turn trials × presented nodes into canonical partitions of the graph as given."""
    restored = np.empty(labels.shape, labels.dtype)
    # Flat indices are quicker than `put_along_axis`.
    restored.ravel()[orders + graph.n_nodes * np.arange(len(orders))[:, None]] = labels
    if len(graph.isolated):
        restored = canonical(restored)
        restored[:, graph.isolated] = graph.n_nodes + np.arange(len(graph.isolated))
    return canonical(restored)


@dataclass
class _Failure:
    log: str
    trials: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)


class _Trials:
    def __init__(self, job: Job, algorithm: Algorithm, graph: Graph) -> None:
        self._job, self._algorithm, self._graph = job, algorithm, graph
        self._seen = algorithm.usable(graph)
        rows, self._order_of = np.unique(job.rows, return_inverse=True)
        self._distinct_orders = job.orders.permutations(rows)
        self._orders = self._distinct_orders[self._order_of]
        self._presented = -1, self._seen
        self._mutable = any(isinstance(each, list | dict | set) for each in job.arguments.values())
        self._folder = Path.cwd()
        self._claims: dict[str, Any] = {}
        if "igraph" in sys.modules:  # An earlier plugin may have left its own generator there.
            sys.modules["igraph"].set_random_number_generator(random)

    def run(self) -> Outcome:
        count = len(self._job.seeds)
        if self._algorithm.batch_form and count > 1 and not self._job.one_by_one:
            try:
                labels, seconds = self._batch(0, count)
            except BaseException:  # The trial at fault will fail again on its own.
                clock.stop()
            else:
                if seconds <= self._job.timeout:
                    return self._outcome(np.arange(count), labels, seconds / count)
        return self._one_by_one()

    def explain(self) -> Outcome:
        answer, _ = self._plain(0, explain=True)
        curve = []
        for step in answer.steps if isinstance(answer, Result) else ():
            labels = self._restored(step.labels)
            q = modularity(self._graph, labels, self._job.resolution)
            curve.append((int(labels.max()) + 1, q))
        return Outcome([0], hierarchy=curve)

    def _one_by_one(self) -> Outcome:
        job, n_nodes = self._job, self._graph.n_nodes
        done, rows, times = [], [], []
        failures: dict[tuple[Status, str], _Failure] = {}
        hand_in = time.perf_counter() + _SECONDS_PER_JOB
        for trial in range(len(job.seeds)):
            try:
                if self._algorithm.batch_form and not self._algorithm.exact:
                    [labels], seconds = self._batch(trial, trial + 1)
                else:
                    answer, seconds = self._plain(trial)
                    labels = to_labels(self._without_claims(answer), n_nodes)
                if seconds > job.timeout:
                    raise _TooSlow
            except BaseException as error:
                seconds = clock.stop()
                cause = _cause(error, job)
                if cause not in failures:
                    failures[cause] = _Failure(_traceback(error))
                failures[cause].trials.append(trial)
                failures[cause].seconds.append(seconds)
            else:
                done.append(trial)
                rows.append(labels)
                times.append(seconds)
            os.chdir(self._folder)
            if time.perf_counter() > hand_in:
                break
        outcome = self._outcome(np.array(done), np.array(rows), times) if done else Outcome()
        outcome.finished = np.arange(trial + 1)
        outcome.blocks += [
            job.block(status, each.trials, each.seconds, message=message, log=each.log)
            for (status, message), each in failures.items()
        ]
        return outcome

    def _plain(self, trial: int, **extra: Any) -> tuple[Any, float]:
        order, seed = self._order_of[trial], int(self._job.seeds[trial])
        if self._presented[0] != order:
            self._presented = order, self._seen.reordered(self._distinct_orders[order])
        arguments = self._arguments() | extra
        seed_globals(seed)
        clock.start(trial, self._job.timeout)
        answer = call_once(self._algorithm, self._presented[1], seed, arguments)
        return answer, clock.stop()

    def _batch(self, start: int, stop: int) -> tuple[Ints, float]:
        assert self._algorithm.batch_form
        seeds, orders = self._job.seeds[start:stop].copy(), self._orders[start:stop].copy()
        arguments = self._arguments()
        seed_globals(int(seeds[0]))
        clock.start(start, self._job.timeout)
        answer = self._algorithm.batch_form(copy.copy(self._seen), seeds, orders, **arguments)
        seconds, labels = clock.stop(), np.asarray(answer)
        if labels.shape != orders.shape or labels.dtype.kind not in "iu":
            raise NotAPartition(
                f"the batch form returned {labels.dtype} of shape {labels.shape}; "
                f"return integers of shape {orders.shape}"
            )
        return labels, seconds

    def _arguments(self) -> dict[str, Any]:
        return copy.deepcopy(self._job.arguments) if self._mutable else self._job.arguments

    def _restored(self, answer: Any) -> Ints:
        labels = to_labels(answer, self._graph.n_nodes)
        restored: Ints = restore_order(self._graph, labels[None], self._orders[:1])[0]
        return restored

    def _without_claims(self, answer: Any) -> Any:
        """Only an exact algorithm's bound and proof are kept, and only if they agree."""
        if not isinstance(answer, Result):
            return answer
        if self._algorithm.exact and not self._algorithm.ignored(self._graph, self._job.resolution):
            labels = self._restored(answer.labels)
            q = modularity(self._graph, labels, self._job.resolution)
            bound = q if answer.proven and answer.upper_bound is None else answer.upper_bound
            if bound is not None and math.isnan(bound):
                raise ValueError("upper_bound is NaN; give a number or None")
            if answer.proven and bound is not None and bound > q + 2 * TOLERANCE:
                raise ValueError(f"claims a proof, but its bound {bound} is above its Q {q}")
            self._claims = {
                "upper_bound": None if bound is None else float(bound),
                "proven": bool(answer.proven),
                "certificate": answer.certificate and bytes(memoryview(answer.certificate)),
            }
            return labels[self._orders[0]]
        return answer.labels

    def _outcome(self, trials: Ints, labels: Ints, seconds: Any) -> Outcome:
        restored = restore_order(self._graph, labels, self._orders[trials])
        ids, partitions = encode_partitions(self._graph, restored)
        block = self._job.block(Status.OK, trials, seconds, ids, **self._claims)
        return Outcome(trials, [block], partitions)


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
    while frames and frames.tb_next and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))[-20_000:]
