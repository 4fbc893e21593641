"""Runs one job at a time in worker processes, and turns a worker's death into a failed trial."""

import math
from contextlib import suppress
from dataclasses import dataclass, field, replace

from benchbench.execution.jobs import Job, Outcome
from benchbench.execution.supervisor import (
    CallFailed,
    Crashed,
    Notify,
    OutOfMemory,
    TimedOut,
    Worker,
)
from benchbench.execution.trials import run_job
from benchbench.execution.unpacking import extend_path
from benchbench.graphs.graph import Graph
from benchbench.planning.shipment import Shipment
from benchbench.store.records import Status

_WORKERS_KEPT = 3
_LARGEST_KEPT = 100_000
_UNCLAIMED = ""


class SlotClosed(Exception):
    """A job was cut short because the run has ended, which says nothing about its trials."""


@dataclass
class _Host:
    """A worker, and what it has been sent."""

    worker: Worker = field(default_factory=Worker)
    algorithms: set[str] = field(default_factory=set)
    code: dict[str, bytes] = field(default_factory=dict)
    graph: str = ""
    lasting: bool = False

    def can_run(self, code: dict[str, bytes]) -> bool:
        """Whether it lives, and has loaded no other version of these modules."""
        return self.worker.alive and all(self.code.get(n, own) == own for n, own in code.items())


class Slot:
    """Serves one core. It keeps a worker for each of the plugin homes it ran last."""

    def __init__(self) -> None:
        self._hosts: dict[str, _Host] = {}
        self._closed = False

    def run(
        self, job: Job, shipment: Shipment, graph: Graph, notify: Notify | None = None
    ) -> Outcome:
        """Run a job. Whatever the plugin does, this returns."""
        host = self._host(shipment)
        fresh = not host.algorithms
        try:
            if fresh:  # The job's parameters may refer to the user's modules.
                host.worker.call(extend_path, shipment.search_path)
            outcome = host.worker.call(
                run_job,
                job,
                shipment.fingerprint,
                None if shipment.fingerprint in host.algorithms else shipment,
                None if graph.digest == host.graph else graph,
                memory=job.memory,
                notify=notify,
            )
        except CallFailed as failure:
            host.worker.close()
            if self._closed:
                raise SlotClosed from None
            trial = host.worker.trial
            if shipment.batches and not (job.one_by_one or job.variant) and len(job.seeds) > 1:
                return Outcome()
            if isinstance(failure, Crashed | OutOfMemory) and not (fresh and trial == 0):
                # An earlier trial, or someone else, may have done the harm: try it alone.
                alone = self.run(job.only(trial), shipment, graph, notify)
                return replace(alone, finished=[trial])
            return _failed(job, trial, failure)
        host.algorithms.add(shipment.fingerprint)
        host.graph, host.lasting = graph.digest, shipment.built_in
        host.lasting &= max(graph.n_nodes, graph.n_edges) <= _LARGEST_KEPT
        return outcome

    def start_ahead(self) -> None:
        """Start a worker for whichever plugin comes first, unless there is one already."""
        self._hosts = self._hosts or {_UNCLAIMED: _Host(lasting=True)}

    def close(self) -> None:
        """End every worker. Another thread's running job then fails at once."""
        self._closed = True
        for host in list(self._hosts.values()):
            host.worker.close()

    def keep_built_in(self) -> None:
        """End the workers that hold anything but built-in plugins and a small graph."""
        for home in [home for home, host in self._hosts.items() if not host.lasting]:
            self._hosts.pop(home).worker.close()

    def resettle(self) -> None:
        """Bring the workers' folder and environment up to date."""
        for host in self._hosts.values():
            with suppress(CallFailed):  # A dead one is replaced when it is needed.
                host.worker.resettle()

    def _host(self, shipment: Shipment) -> _Host:
        home, code = shipment.home, shipment.package_code
        host = self._hosts.get(home) or self._hosts.pop(_UNCLAIMED, None)
        if host is None or not host.can_run(code):
            if host:
                host.worker.close()
            host = _Host()
        host.code |= code
        others = {name: kept for name, kept in self._hosts.items() if name != home}
        self._hosts = others | {home: host}
        if len(self._hosts) > _WORKERS_KEPT:
            self._hosts.pop(next(iter(self._hosts))).worker.close()
        if self._closed:
            host.worker.close()
            raise SlotClosed
        return host


def _failed(job: Job, trial: int, failure: CallFailed) -> Outcome:
    if isinstance(failure, TimedOut):
        status, message, seconds = Status.TIMEOUT, job.timeout_message, job.timeout
    else:
        died = isinstance(failure, Crashed | OutOfMemory)
        status, message, seconds = Status.CRASHED if died else Status.ERROR, str(failure), math.nan
    record = job.record(status, [trial], (seconds, math.nan), message=message, log=failure.log)
    return Outcome([trial], [record])
