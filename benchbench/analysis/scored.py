"""A problem's trials with their scores: what analyses and reports start from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import ROUND_UP, Context
from typing import Any

import numpy as np
import pandas as pd

from benchbench.analysis.every.near import Near
from benchbench.analysis.every.pieces import Pieces
from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.graphs.network import Network
from benchbench.problems.objective import Goal
from benchbench.store.records import Status

_CELLS_PER_BLOCK = 4_000_000
_UPWARDS = Context(2, ROUND_UP)


@dataclass(frozen=True, eq=False)
class Series:
    """All the trials of one algorithm on one problem. Its arrays are orders × seeds."""

    label: str
    """Such as `walktrap[steps=2]`."""
    name: str
    parameters: dict[str, Any]
    """Those that the config set."""
    exact: bool
    baseline: bool
    ignored: list[str]
    """Which of "weights", "direction", "objective" and "resolution" it could not use."""
    skipped: str
    """Why it could not run; empty if it ran. A skipped series has empty arrays."""
    seeds: list[int] | None
    """None for an algorithm that takes no seed, whose arrays have one column."""
    orders: list[str]
    """The name of each row's node order: its number, or "reversed"."""
    all_orders: bool
    """Whether the rows are every possible order."""
    status: Ints
    """Positions in `STATUSES`."""
    partition: Ints
    """Rows of the problem's `partitions`, or -1 where the trial gave none."""
    seconds: Floats
    messages: dict[int, str]
    """Why a trial failed, by its position in the flattened arrays."""
    hierarchy: list[tuple[int, float]]
    """The number of groups and the value after each step of the first trial, on small graphs, for
    an algorithm that can list its steps."""
    cpu_seconds: Floats
    """NaN where the store has none."""
    stem: str = ""
    shown: dict[str, Any] = field(default_factory=dict)
    """The label is `stem` with these settings."""
    seeks: bool = False
    """Whether it is a heuristic that optimises the problem as posed."""
    budget: float | None = None
    """The config's budget that it had as its time limit."""
    peak_bytes: float = np.nan
    """The most memory that one of its first trials added to its worker's."""
    fixed: bool = False
    """Whether it is a partition that the user gave, which counts as one trial."""
    optimises: str = ""
    """The objective that it declares itself made for."""
    machines: frozenset[str] = frozenset()
    """Stand for the machines that timed its trials; "" where that is not known."""
    reused: int = 0
    """How many of its trials an earlier run stored."""

    STATUSES = tuple(status.name.lower() for status in Status if status is not Status.SKIPPED)

    @property
    def handicaps(self) -> list[str]:
        """What it `ignored`, where that matters: it ran, and is no baseline."""
        return [] if self.skipped or self.baseline else self.ignored

    def counts(self) -> tuple[Ints, Ints]:
        """The distinct partitions it found, and how many trials found each."""
        return np.unique(self.partition[self.partition >= 0], return_counts=True)


@dataclass(frozen=True, eq=False)
class ChanceTrials:
    """What one search found on the graph, on its rewirings, and with some nodes dropped."""

    observed: float = np.nan
    rewired: Floats = field(default_factory=lambda: np.empty(0))
    """The objective's value on each rewiring."""
    resampled: Ints = field(default_factory=lambda: np.empty((0, 0), np.int32))
    """Draws × nodes labels, with -1 for a dropped node."""
    reason: str = ""
    """Why either is empty."""


@dataclass(frozen=True, eq=False)
class ScoredProblem:
    """One graph under one objective, with every partition found for it."""

    network: Network
    objective: Goal
    series: list[Series]
    partitions: pd.DataFrame
    """A row per distinct partition, best first, so that row 0 is the reference: `partition`
    (its id), `quality` (the objective's value), `modularity`, `gap`, `hit`, `communities`, then a
    column per metric. It is empty if neither the solver nor any trial gave a partition."""
    q_reference: float
    q_upper: float
    """A value that no partition betters; NaN if none is known."""
    proven: bool
    solver: str
    """The solver that proved the optimum or gave the bound; empty if none did."""
    q_truth: float | None
    """The value of the ground truth, where it covers every node."""
    labels: Callable[[Ints], Ints]
    """Reads these rows of `partitions` from the store, as a rows × nodes array of canonical
    labels."""
    chance: ChanceTrials = field(default_factory=ChanceTrials)
    finder: str = ""
    """Where the best partition came from, in words, if from no solver or listed algorithm."""
    near: Near | None = None
    """The partitions near a proven optimum, where the solver listed them."""
    pieces: Pieces | None = None
    """The optimum over a range of resolutions, where the solver covered one."""
    piece: int | None = None
    """The one of those that the best partition is as good as, from end to end."""

    @property
    def resolution(self) -> float:
        """The objective's; NaN if it has none."""
        return self.objective.resolution

    @property
    def ties(self) -> dict[str, Any]:
        """The overview's columns on ties and cores."""
        near, met = self.near, int(self.partitions["hit"].sum())
        complete = bool(near and near.ties_complete)
        return {
            "tied_partitions": max(near.ties, 0 if complete else met) if near else met,
            "ties_complete": complete,
            "runner_up_gap": near.runner_up_gap if near else np.nan,
            "core_margin": near.within if near and near.cores is not None else np.nan,
        }

    def within(self, value: float) -> float:
        """The most that a value can fall short of the optimum, as a share of that.

        It is rounded up to two digits, and NaN unless the value has the bound's sign.
        """
        if not value * self.q_upper > 0:
            return np.nan
        return float(_UPWARDS.create_decimal(f"{abs(1 - value / self.q_upper):.12g}"))

    def blocks(self, rows: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Yield `rows` in pieces that fit in memory, each with its labels."""
        return ((piece, self.labels(piece)) for piece in pieces(rows, self.network.graph))


def pieces(rows: Ints, graph: Graph) -> Iterator[Ints]:
    """Cut a list of partitions into pieces small enough to score at once on this graph."""
    size = max(1, _CELLS_PER_BLOCK // (graph.n_nodes + graph.n_edges))
    return (rows[start : start + size] for start in range(0, len(rows), size))
