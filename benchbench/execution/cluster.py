"""Sends jobs to a Dask cluster."""

import time
import warnings
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from benchbench.errors import InputError, describe
from benchbench.execution.cluster_worker import check_versions, end_run, run_on_worker
from benchbench.execution.jobs import Job, Outcome
from benchbench.execution.supervisor import Notify
from benchbench.graphs.graph import Graph
from benchbench.planning.shipment import Shipment

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_COUNTS = 1


class ClusterPool:
    """A connection to a Dask scheduler. Workers may come and go during the run."""

    cores = 1
    """For one job, since Dask has given each a single thread."""

    def __init__(self, address: str, shipments: Iterable[Shipment]) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "--scheduler needs Dask; install benchbench with the extra `cluster`"
            ) from None
        try:
            self._client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"--scheduler: no Dask scheduler answers at {address!r} ({describe(error)}); "
                "give the address that `dask scheduler` prints"
            ) from None
        self._sent: dict[str, Any] = {}
        self._threads: dict[str, int] = {}
        self._running: dict[Any, str | None] = {}
        self._counted = 0.0
        try:
            versions = {name: v for each in shipments for name, v in each.versions.items()}
            self._client.run(check_versions, versions)
        except Exception as error:
            self._client.close()
            raise _refusal(error) from None

    @property
    def slots(self) -> int:
        """The cluster's threads at present, and one more for a job to wait for the next free."""
        if time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            try:
                self._counted, self._threads = time.monotonic(), self._client.nthreads()
            except Exception as error:
                raise _refusal(error) from None
        return sum(self._threads.values()) + 1

    def submit(
        self, slot: int, job: Job, shipment: Shipment, graph: Graph, notify: Notify
    ) -> Future[Outcome]:
        """Queue a job. A plugin's notes of progress stay on the cluster."""
        if not self._threads:
            notify("Waiting for a Dask worker.", True)
        # Left to itself, Dask would queue every job on the worker that first got the graph.
        busy = list(self._running.values())
        idlest = min(self._threads, key=lambda at: busy.count(at) / self._threads[at], default=None)
        task = self._client.submit(
            run_on_worker,
            self._client.id,
            job,
            self._once(shipment.fingerprint, shipment),
            self._once(graph.digest, graph),
            pure=False,
            **({"workers": [idlest], "allow_other_workers": True} if idlest else {}),
        )
        self._running[task] = idlest
        future: Future[Outcome] = Future()
        task.add_done_callback(partial(self._deliver, future))
        return future

    def close(self) -> None:
        """Drop queued jobs and end this run's worker processes. The cluster stays up."""
        with suppress(Exception):  # Each Dask worker also cleans up by itself, a little later.
            self._client.cancel(list(self._running))
            self._client.run(end_run, self._client.id, on_error="ignore")
        self._client.close()

    def _deliver(self, future: Future[Outcome], task: Any) -> None:
        del self._running[task]
        try:
            future.set_result(task.result())
        except BaseException as error:
            future.set_exception(_refusal(error))

    def _once(self, key: str, value: object) -> Any:
        # A task, unlike scattered data, is made again if the workers that hold it die.
        if key not in self._sent:
            with warnings.catch_warnings(action="ignore"):  # Dask advises scattering instead.
                self._sent[key] = self._client.submit(lambda: value, pure=False)
        return self._sent[key]


def _refusal(error: BaseException) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, ImportError):
        return InputError(f"a Dask worker lacks {error.name}; install it on every worker")
    return InputError(
        f"the cluster failed ({describe(error)}); once it is back, the same command resumes"
    )
