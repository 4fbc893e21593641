"""What is sent to a worker, and what comes back."""

import hashlib
import os
import platform
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench.graphs.graph import Ints
from benchbench.planning.orders import Orders
from benchbench.planning.plan import Question, Variant
from benchbench.store.records import Record, Status


@dataclass(frozen=True)
class Job:
    """Some trials of one series. The arrays have an entry for each."""

    arguments: dict[str, Any]
    objective: dict[str, Any]
    """The objective's parameters."""
    orders: Orders
    rows: Ints
    """Positions in `orders`."""
    digests: NDArray[np.uint64]
    seeds: NDArray[np.int64]
    timeout: float
    memory: int | None
    variant: Variant = ""
    restarts: int = 1
    question: Question = ""
    one_by_one: bool = False
    """Whether to give a batch form one trial at a time."""
    metered: bool = False
    """Whether to measure memory, which takes a millisecond a trial."""
    explain: bool = False
    """Whether the steps of the one trial are wanted, in place of its partition."""

    @property
    def timeout_message(self) -> str:
        """Why a trial past its limit failed."""
        return f"not finished after {self.timeout:g} s"

    def only(self, trial: int) -> "Job":
        """A job of one of these trials."""
        one = [trial]
        return replace(self, rows=self.rows[one], digests=self.digests[one], seeds=self.seeds[one])

    def record(
        self, status: Status, trials: Any, spent: Any, ids: Any = 0, **details: Any
    ) -> Record:
        """The record of some of these trials, with one `Spent` for each or for all."""
        count = len(trials)
        seconds, cpu_seconds = np.broadcast_to(np.asarray(spent, np.float64), (count, 2)).T
        return Record(
            status,
            self.seeds[trials],
            self.digests[trials],
            np.full(count, ids, np.int64),
            seconds,
            cpu_seconds,
            self.timeout,
            self.memory,
            machine=_machine(),
            **details,
        )


@dataclass
class Outcome:
    """What became of a job. Trials that are not `finished` have to be sent again."""

    finished: Any = field(default_factory=list)
    """Positions in the job."""
    records: list[Record] = field(default_factory=list)
    partitions: dict[int, bytes] = field(default_factory=dict)
    wall_seconds: float = 0.0
    stray_files: dict[str, str] = field(default_factory=dict)
    """Local code that ran and that the series' key does not cover, with its hashes."""
    hierarchy: list[tuple[int, float]] = field(default_factory=list)


@cache
def _machine() -> str:
    """Tells this machine's times from another's, without naming it."""
    return hashlib.sha256(
        f"{platform.node()} {platform.machine()} {os.cpu_count()}".encode()
    ).hexdigest()[:8]
