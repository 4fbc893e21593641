"""A plan: every problem and series of a run. It holds no code, so the store can keep it."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from benchbench.graphs.network import Network
from benchbench.planning.orders import Orders
from benchbench.planning.shipment import Shipment
from benchbench.problems.modularity import MODULARITY
from benchbench.problems.objective import Goal

GRACE_SECONDS = 10.0
"""How long past its `time_limit` an algorithm has to hand in what it has."""

TRIALS_BEFORE_GIVING_UP = 5

Variant = Literal["", "rewired", "resampled"]
"""What a series does to the graph before each trial, with the trial's seed as the draw."""

Question = Literal["", "near", "range"]
"""What a solver is asked for in place of one optimum, with the series' parameters."""


@dataclass(frozen=True, eq=False)
class SeriesPlan:
    """The trials of one algorithm on one problem: every order, and within each, every seed."""

    label: str
    name: str
    parameters: dict[str, Any]
    key: str
    """Stands for the graph, the objective, the resolved parameters and the plugin's code."""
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
    stem: str = ""
    shown: dict[str, Any] = field(default_factory=dict)
    """The label is `stem` with these settings."""
    seeks: bool = False
    """Whether it optimises the problem as posed."""
    optimises: str = ""
    patient: bool = True
    """False for a solver that may stop early, since the user set it no limit; and for a question
    that the user did not ask."""
    budget: float | None = None
    """The config's budget that it has as its time limit."""
    fixed: bool = False
    """Whether it stands for a partition that the user gave, and so runs nothing."""
    variant: Variant = ""
    restarts: int = 1
    """On a variant, each trial keeps the best of so many runs."""
    question: Question = ""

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
    """One graph under one objective."""

    network: Network
    objective: Goal
    series: list[SeriesPlan]
    solver: SeriesPlan | None
    chance: list[SeriesPlan] = field(default_factory=list)
    """The searches of rewirings and of resamples. Rewiring 0 is the graph itself."""
    untested: str = ""
    """Why one of those is missing."""
    near: SeriesPlan | None = None
    """Lists the partitions near the solver's optimum, once that is proven."""
    sweep: SeriesPlan | None = None
    """Finds the optimum over a range of resolutions. Problems may share one."""

    @property
    def title(self) -> str:
        """The problem's name in a message."""
        goal = self.objective
        under = f" under {goal.label}" * (goal.label != MODULARITY)
        tuned = goal.resolution != 1 and not math.isnan(goal.resolution)
        return self.network.label + under + f" at resolution {goal.resolution:.15g}" * tuned

    @property
    def answering(self) -> list[SeriesPlan]:
        """The solver first, then the algorithms."""
        return [self.solver, *self.series] if self.solver else self.series

    @property
    def all_series(self) -> list[SeriesPlan]:
        """Everything that runs."""
        return [*self.answering, *filter(None, [self.near, self.sweep]), *self.chance]


@dataclass(frozen=True, eq=False)
class Plan:
    """A whole run."""

    name: str
    problems: list[ProblemPlan]
    config: dict[str, Any]
    """The config with its defaults filled in, as JSON holds it."""

    @property
    def networks(self) -> list[Network]:
        """Each graph once."""
        return list(dict.fromkeys(problem.network for problem in self.problems))


@dataclass(frozen=True, eq=False)
class Call:
    """How to run the trials of a series."""

    shipment: Shipment
    arguments: dict[str, Any]
    """All but those that vary with the trial."""
    objective: dict[str, Any]
    """The parameters of the shipment's objective."""
    watched: list[Path]
    """The files that it was told to read, which must not change while it runs."""
    late: frozenset[str] = frozenset()
    """Which of `incumbent` and `cores` it asks for. They are known only when its turn comes."""
