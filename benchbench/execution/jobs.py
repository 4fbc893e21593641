"""What is sent to a worker, and what comes back."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench.graphs.graph import Ints
from benchbench.planning.orders import Orders
from benchbench.store.blocks import Block, Status


@dataclass(frozen=True)
class Job:
    """Some trials of one series. The arrays have an entry for each."""

    arguments: dict[str, Any]
    resolution: float
    orders: Orders
    rows: Ints
    """Positions in `orders`."""
    digests: NDArray[np.uint64]
    seeds: NDArray[np.int64]
    timeout: float
    memory: int | None
    one_by_one: bool = False
    """Whether to give a batch form one trial at a time."""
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

    def block(
        self, status: Status, trials: Any, seconds: Any, ids: Any = 0, **details: Any
    ) -> Block:
        """The record of some of these trials."""
        count = len(trials)
        return Block(
            status,
            self.seeds[trials],
            self.digests[trials],
            np.full(count, ids, np.int64),
            np.full(count, seconds, np.float64),
            self.timeout,
            self.memory,
            **details,
        )


@dataclass
class Outcome:
    """What became of a job. Trials that are not `finished` have to be sent again."""

    finished: Any = field(default_factory=list)
    """Positions in the job."""
    blocks: list[Block] = field(default_factory=list)
    partitions: dict[int, bytes] = field(default_factory=dict)
    wall_seconds: float = 0.0
    stray_files: dict[str, str] = field(default_factory=dict)
    """Local code that ran and that the series' key does not cover, with its hashes."""
    hierarchy: list[tuple[int, float]] = field(default_factory=list)
