"""Runs jobs on this machine's cores."""

import atexit
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import psutil

from benchbench.execution.jobs import Job, Outcome
from benchbench.execution.slot import Slot
from benchbench.execution.supervisor import Notify
from benchbench.graphs.graph import Graph
from benchbench.planning.shipment import Shipment
from benchbench.plugin.sources import installation

_SECONDS_KEPT = 600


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

    def submit(
        self, slot: int, job: Job, shipment: Shipment, graph: Graph, notify: Notify
    ) -> Future[Outcome]:
        """Start a job in a slot that is free."""
        return self._threads.submit(self._slots[slot].run, job, shipment, graph, notify)

    def close(self) -> None:
        """Drop queued jobs and end every worker."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for slot in self._slots:
            slot.close()
        self._threads.shutdown()

    def start_ahead(self) -> None:
        """Start the worker that will get the first job."""
        self._slots[0].start_ahead()

    def keep_built_in(self) -> None:
        """End the workers that hold others' code, which may keep what it read, or a large graph."""
        for slot in self._slots:
            slot.keep_built_in()

    def resettle(self) -> None:
        """Give the workers this process's present folder and environment."""
        for slot in self._slots:
            slot.resettle()


_kept: dict[object, tuple[LocalPool, threading.Timer]] = {}


@contextmanager
def lasting_pool(workers: int | None) -> Iterator[LocalPool]:
    """A pool whose workers wait a while for the next call, which then need not start any."""
    setting = os.getpid(), workers, installation()
    pool, timer = _kept.pop(setting, (None, None))
    if timer:
        timer.cancel()
    _end_all()
    pool = pool or LocalPool(workers)
    try:
        pool.resettle()
        yield pool
    except BaseException:
        pool.close()
        raise
    pool.keep_built_in()
    timer = threading.Timer(_SECONDS_KEPT, _end, [setting])
    timer.daemon = True
    if _kept.setdefault(setting, (pool, timer))[0] is pool:
        timer.start()
    else:  # Another thread's call has left one.
        pool.close()


def start_ahead(workers: int | None) -> None:
    """Start the first worker, so that it loads its modules while the caller plans."""
    with lasting_pool(workers) as pool:
        pool.start_ahead()


def _end(setting: Any) -> None:
    pool, timer = _kept.pop(setting, (None, None))
    if pool and timer and setting[0] == os.getpid():  # A forked child leaves its parent's alone.
        timer.cancel()
        pool.close()


@atexit.register
def _end_all() -> None:
    for setting in list(_kept):
        _end(setting)
