"""Trials as they are stored: records that share a status, and the grid they fill in a series."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.planning.plan import TRIALS_BEFORE_GIVING_UP, SeriesPlan

_FIGURES = ("seconds", "cpu_seconds", "values")
NO_PARTITION = 0
"""In place of an id, for a trial that gave none or whose partition is not kept."""


class Status(IntEnum):
    """How a trial ended. Stored by number."""

    OK = 0
    ERROR = 1
    TIMEOUT = 2
    CRASHED = 3
    NOT_RUN = 4
    SKIPPED = 5


@dataclass(frozen=True)
class Record:
    """Trials of one series that ended alike. The arrays have an entry for each."""

    status: Status
    seeds: NDArray[np.int64]
    orders: NDArray[np.uint64]
    """The digests of their permutations."""
    partitions: NDArray[np.int64]
    seconds: Floats
    cpu_seconds: Floats
    timeout: float
    memory: int | None
    message: str = ""
    log: str = ""
    """The traceback, and the last of the worker's output."""
    upper_bound: float | None = None
    proven: bool = False
    certificate: bytes | None = None
    values: Floats | None = None
    """Of trials on variants of the graph, the objective's value there."""
    patient: bool = True
    found: str = ""
    """JSON: a solver's answer to a further question, such as for every optimum."""
    peak_bytes: int | None = None
    """The most memory that one of them added to its worker's, where that was measured."""
    machine: str = ""
    """Stands for the machine that timed them."""
    run: int = 0
    """The number of the run that stored them."""

    def still_holds(self, plan: SeriesPlan) -> NDArray[np.bool_]:
        """Which of these trials would end the same way under the plan's limits."""
        if self.status is Status.OK and not plan.exact:
            return ~(self.seconds > plan.timeout)
        if self.status is Status.CRASHED:
            holds = self.memory == plan.memory
        elif self.status is Status.TIMEOUT or (self.status is Status.OK and not self.proven):
            holds = self.timeout >= plan.timeout and self.patient >= plan.patient
        else:
            holds = True
        return np.full(len(self.seeds), holds)


def encode_partitions(graph: Graph, labels: Ints) -> tuple[NDArray[np.int64], dict[int, bytes]]:
    """Each row's id, and the bytes to store for each id. `labels` are canonical."""
    narrow = labels.astype(_label_type(graph.n_nodes))
    rows = narrow.view(f"V{narrow.itemsize * graph.n_nodes}").ravel().tolist()
    salt = graph.digest.encode()
    ids = {
        row: int.from_bytes(hashlib.blake2b(row, digest_size=8, key=salt).digest(), signed=True)
        for row in set(rows)
    }
    return np.array([ids[row] for row in rows], np.int64), {id_: row for row, id_ in ids.items()}


def decode_partitions(stored: list[bytes], n_nodes: int) -> Ints:
    """The rows × nodes labels of stored partitions."""
    narrow = np.frombuffer(b"".join(stored), _label_type(n_nodes))
    labels = narrow.reshape(len(stored), n_nodes).astype(np.int32)
    labels.setflags(write=False)
    return labels


def _label_type(n_nodes: int) -> str:
    return "u1" if n_nodes <= 2**8 else "<u2" if n_nodes <= 2**16 else "<u4"


class Places:
    """Where each seed and permutation stands in a series' plan order."""

    def __init__(self, plan: SeriesPlan) -> None:
        n_orders, self._n_seeds = plan.shape
        self._digests, first_row, twin_row = np.unique(
            plan.orders.digests[:n_orders], return_index=True, return_inverse=True
        )
        self._starts = first_row * self._n_seeds
        self._seeds, self._columns = np.unique(plan.seeds or [0], return_index=True)
        self.twins = (self._starts[twin_row][:, None] + np.arange(self._n_seeds)).ravel()

    def of(self, record: Record) -> Ints:
        """The first place of each of a record's trials, or -1 where the plan has none."""
        row = self._digests.searchsorted(record.orders).clip(max=len(self._digests) - 1)
        column = self._seeds.searchsorted(record.seeds).clip(max=self._n_seeds - 1)
        planned = (self._digests[row] == record.orders) & (self._seeds[column] == record.seeds)
        return np.where(planned, self._starts[row] + self._columns[column], -1)


@dataclass
class Grid:
    """What is known of a series' trials, as flat arrays in plan order."""

    plan: SeriesPlan
    status: NDArray[np.int8]
    partitions: NDArray[np.int64]
    seconds: Floats
    cpu_seconds: Floats
    values: Floats
    twins: Ints
    """For each trial, the first with the same seed and permutation. Tiny graphs repeat some."""
    record: NDArray[np.int32]
    """Each trial's position in `records`, or -1."""
    records: list[Record] = field(default_factory=list)

    @classmethod
    def fill(cls, plan: SeriesPlan, records: Iterable[Record]) -> "Grid":
        """Place the stored trials that the plan asks for. Later records win."""
        places = Places(plan)
        twins, size = places.twins, len(places.twins)
        status, source = np.full(size, Status.NOT_RUN, np.int8), np.full(size, -1, np.int32)
        partitions = np.full(size, NO_PARTITION, np.int64)
        figures = [np.full(size, np.nan) for _ in _FIGURES]
        kept = list(records) if size else []
        for number, record in enumerate(kept):
            cells = places.of(record)
            wanted = (cells >= 0) & record.still_holds(plan)
            cells = cells[wanted]
            status[cells], source[cells] = record.status, number
            partitions[cells] = record.partitions[wanted]
            for column, name in zip(figures, _FIGURES, strict=True):
                if (stored := getattr(record, name)) is not None:
                    column[cells] = stored[wanted]
        seconds, cpu_seconds, values = (column[twins] for column in figures)
        found = status[twins], partitions[twins], seconds, cpu_seconds, values
        grid = cls(plan, *found, twins, source[twins], kept)
        if grid.given_up:
            later = twins > grid.probes[-1]
            grid.status[later], grid.record[later] = Status.NOT_RUN, -1
            seconds[later] = cpu_seconds[later] = np.nan
        return grid

    @property
    def distinct(self) -> Ints:
        """The trials that need running: the first of each set of twins."""
        return np.flatnonzero(self.twins == np.arange(len(self.twins)))

    @property
    def probes(self) -> Ints:
        """The first trials. If they all fail, the rest are not run."""
        return self.distinct[:TRIALS_BEFORE_GIVING_UP]

    @property
    def given_up(self) -> bool:
        """Whether the first trials have all failed."""
        first = self.status[self.probes]
        return len(first) > 0 and not np.isin(first, (Status.OK, Status.NOT_RUN)).any()

    @property
    def declined(self) -> bool:
        """Whether the algorithm itself said that it cannot run, and then never did."""
        return self.given_up and self.status[0] == Status.SKIPPED

    @property
    def failed(self) -> Ints:
        """The trials that ran and gave no partition."""
        ran = (self.status != Status.OK) & (self.status != Status.NOT_RUN)
        return np.flatnonzero(ran & (not self.declined))

    @property
    def solution(self) -> Record | None:
        """The one trial of an exact algorithm, if it gave a partition."""
        solved = self.plan.exact and len(self.status) and self.status[0] == Status.OK
        return self.records[self.record[0]] if solved else None
