"""A plan: every problem and series of a run. It holds no code, so the store can keep it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchbench.graphs.network import Network
from benchbench.planning.orders import Orders
from benchbench.planning.shipment import Shipment

GRACE_SECONDS = 10.0
"""How long past its `time_limit` an algorithm has to hand in what it has."""

TRIALS_BEFORE_GIVING_UP = 5


@dataclass(frozen=True, eq=False)
class SeriesPlan:
    """The trials of one algorithm on one problem: every order, and within each, every seed."""

    label: str
    name: str
    parameters: dict[str, Any]
    key: str
    """Stands for the graph, the resolution, the resolved parameters and the plugin's code."""
    seeds: list[int] | None
    orders: Orders
    timeout: float
    """The hard limit on one trial."""
    memory: int | None = None
    exact: bool = False
    baseline: bool = False
    certifies: bool = False
    """Whether each proof of this algorithm must come with a certificate."""
    explains: bool = False
    """Whether to record the steps of its first trial."""
    ignored: list[str] = field(default_factory=list)
    skipped: str = ""

    @property
    def shape(self) -> tuple[int, int]:
        """Orders × seeds."""
        return (0, 0) if self.skipped else (len(self.orders), len(self.seeds or [0]))

    @property
    def steps_key(self) -> str:
        """Where the steps of the first trial are stored."""
        return f"steps {self.key} {(self.seeds or [0])[0]} {self.orders.digests[0]}"


@dataclass(frozen=True, eq=False)
class ProblemPlan:
    """One graph at one resolution."""

    network: Network
    resolution: float
    series: list[SeriesPlan]
    solver: SeriesPlan | None

    @property
    def all_series(self) -> list[SeriesPlan]:
        """The solver first, then the algorithms."""
        return [self.solver, *self.series] if self.solver else self.series


@dataclass(frozen=True, eq=False)
class Plan:
    """A whole run."""

    name: str
    problems: list[ProblemPlan]
    config: dict[str, Any]
    """The config with its defaults filled in, as JSON holds it."""


@dataclass(frozen=True, eq=False)
class Call:
    """How to run the trials of a series."""

    shipment: Shipment
    arguments: dict[str, Any]
    """All but the graph and the seed."""
    files: dict[Path, str]
    """The hash of each file that the algorithm is known to read."""
