"""What runs on a Dask worker: the same supervised worker processes as in a local run."""

import threading
import time
from typing import Any

from benchbench.errors import InputError
from benchbench.execution.jobs import Job, Outcome
from benchbench.execution.slot import Slot, SlotClosed
from benchbench.graphs.graph import Graph
from benchbench.planning.shipment import Shipment, versions_of

_SECONDS_BETWEEN_CHECKS = 0.5
_SECONDS_IDLE = 10


class _Lease:
    """One run's slot on one thread. It ends by itself if the run is killed."""

    def __init__(self, owner: tuple[str, int]) -> None:
        self.owner, self.slot = owner, Slot()
        self.task: Any = None
        self.last_used = time.monotonic()
        threading.Thread(target=self._watch, daemon=True).start()

    def end(self) -> None:
        if _leases.get(self.owner) is self:
            del _leases[self.owner]
        self.slot.close()

    def _watch(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
            with _lock:
                idle = self.task is None and time.monotonic() - self.last_used > _SECONDS_IDLE
                if idle or (self.task and self.task.state == "cancelled"):
                    return self.end()


_leases: dict[tuple[str, int], _Lease] = {}
_lock = threading.Lock()


def run_on_worker(run: str, job: Job, shipment: Shipment, graph: Graph) -> Outcome:
    """Run one job as a Dask task."""
    from distributed import Reschedule, get_worker

    check_versions(shipment.versions)  # This worker may have joined after the start.
    worker, owner = get_worker(), (run, threading.get_ident())
    with _lock:
        lease = _leases[owner] = _leases.get(owner) or _Lease(owner)
        lease.task = worker.state.tasks[worker.get_current_task()]
    try:
        return lease.slot.run(job, shipment, graph)
    except SlotClosed:  # Dask may take a cancelled task up again, and would keep its result.
        raise Reschedule from None
    finally:
        lease.last_used, lease.task = time.monotonic(), None


def end_run(run: str) -> None:
    """End a run's worker processes on this Dask worker."""
    with _lock:
        for lease in [lease for (each, _), lease in _leases.items() if each == run]:
            lease.end()


def check_versions(wanted: dict[str, str]) -> None:
    """Refuse a Dask worker whose libraries could give other partitions."""
    for name, version in versions_of(list(wanted)).items():
        if version != wanted[name]:
            raise InputError(
                f"a Dask worker has {name} {version}, and this machine has {wanted[name]}; "
                "install the same versions everywhere"
            )
