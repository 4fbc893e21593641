"""Runs jobs on Dask workers, each of which supervises worker processes as a local run does."""

import threading
import time
import uuid
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from benchbench.errors import InputError, describe
from benchbench.execution.jobs import Job, Outcome
from benchbench.execution.runner import Runner
from benchbench.execution.supervisor import Notify
from benchbench.graphs.graph import Graph
from benchbench.planning.shipment import Shipment, versions_of

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_COUNTS = 2
_SECONDS_BETWEEN_CHECKS = 1

_runners: dict[tuple[str, int], Runner] = {}
"""On a Dask worker: a runner for each run and thread."""


class ClusterPool:
    """A connection to a Dask scheduler. Workers may come and go during the run."""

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
        self._executor = self._client.get_executor(pure=False)
        self._sent: dict[str, Any] = {}
        self._counted, self._threads = 0.0, 0
        try:
            versions = {name: v for each in shipments for name, v in each.versions.items()}
            self._client.run(_check_versions, versions)
        except ImportError as error:
            self.close()
            raise InputError(
                f"a Dask worker lacks {error.name}; install benchbench on every worker"
            ) from None
        except BaseException:
            self.close()
            raise

    @property
    def slots(self) -> int:
        """The cluster's threads at present; at least 1, so that jobs wait for the first."""
        if time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            self._counted, self._threads = time.monotonic(), sum(self._client.nthreads().values())
        return max(self._threads, 1)

    def submit(self, job: Job, shipment: Shipment, graph: Graph, notify: Notify) -> Future[Outcome]:
        """Queue a job. A plugin's notes of progress stay on the cluster."""
        if not self._threads:
            notify("waiting for a Dask worker", False)
        future: Future[Outcome] = self._executor.submit(
            _run_on_worker,
            self._client.id,
            job,
            self._once(shipment.fingerprint, shipment),
            self._once(graph.digest, graph),
        )
        return future

    def close(self) -> None:
        """Drop queued jobs and end this run's worker processes. The cluster stays up."""
        with suppress(Exception):  # Each Dask worker also notices that the client has gone.
            self._executor.shutdown(wait=False)
            self._client.run(_end_run, self._client.id, on_error="ignore")
        self._client.close()

    def _once(self, key: str, value: Any) -> Any:
        # A task, unlike scattered data, is made again if the workers that hold it die.
        if key not in self._sent:
            self._sent[key] = self._client.submit(_Boxed(value), key=f"{key}-{uuid.uuid4().hex}")
        return self._sent[key]


class _Boxed:
    """Keeps Dask from looking inside a value."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __call__(self) -> Any:
        return self.value


def _check_versions(wanted: dict[str, str]) -> None:
    for name, version in versions_of(list(wanted)).items():
        if version != wanted[name]:
            raise InputError(
                f"a Dask worker has {name} {version}, and this machine has {wanted[name]}; "
                "install the same versions everywhere"
            )


def _run_on_worker(client: str, job: Job, shipment: Shipment, graph: Graph) -> Outcome:
    from distributed import get_worker

    _check_versions(shipment.versions)  # This worker may have joined after the start.
    owner = client, threading.get_ident()
    if owner not in _runners:
        _runners[owner] = Runner()
        threading.Thread(target=_end_with_client, args=(get_worker(), owner), daemon=True).start()
    return _runners[owner].run(job, shipment, graph)


def _end_run(client: str) -> None:
    for owner in [owner for owner in list(_runners) if owner[0] == client]:
        if runner := _runners.pop(owner, None):
            runner.close()


def _end_with_client(worker: Any, owner: tuple[str, int]) -> None:
    """A run that was killed cannot call `_end_run`, so watch for its client to leave."""
    from distributed.utils import sync

    while owner in _runners:
        time.sleep(_SECONDS_BETWEEN_CHECKS)
        with suppress(OSError):
            if not any(sync(worker.loop, worker.scheduler.who_has, keys=[owner[0]]).values()):
                _end_run(owner[0])
