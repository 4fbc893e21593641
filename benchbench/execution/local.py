"""Runs jobs on this machine's cores."""

import queue
from concurrent.futures import Future, ThreadPoolExecutor

import psutil

from benchbench.execution.jobs import Job, Outcome
from benchbench.execution.slot import Slot
from benchbench.execution.supervisor import Notify
from benchbench.graphs.graph import Graph
from benchbench.planning.shipment import Shipment


def usable_cores() -> int:
    """The cores that this process may run on."""
    process = psutil.Process()
    return (
        len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1
    )


class LocalPool:
    """A thread for each worker, to wait on it. Workers start when they are first needed."""

    def __init__(self, workers: int | None) -> None:
        self.slots = self.cores = workers or usable_cores()
        self._threads = ThreadPoolExecutor(self.slots)
        self._slots = [Slot() for _ in range(self.slots)]
        self._idle: queue.LifoQueue[Slot] = queue.LifoQueue()
        for slot in self._slots:
            self._idle.put(slot)

    def submit(self, job: Job, shipment: Shipment, graph: Graph, notify: Notify) -> Future[Outcome]:
        """Queue a job."""
        return self._threads.submit(self._run, job, shipment, graph, notify)

    def close(self) -> None:
        """Drop queued jobs and end every worker."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for slot in self._slots:
            slot.close()
        self._threads.shutdown()

    def _run(self, job: Job, shipment: Shipment, graph: Graph, notify: Notify) -> Outcome:
        slot = self._idle.get()
        try:
            return slot.run(job, shipment, graph, notify)
        finally:
            self._idle.put(slot)
