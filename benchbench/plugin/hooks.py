"""The pluggy hooks. Built-in plugins use these and nothing else."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pluggy

from benchbench.graphs.graph import Graph
from benchbench.plugin.kinds import Algorithm, Dataset, Metric, ObjectivePlugin, Reader, Report

hookspec = pluggy.HookspecMarker("benchbench")
hookimpl = pluggy.HookimplMarker("benchbench")


@dataclass(frozen=True)
class Defaults:
    """What runs on a graph where the config does not say."""

    algorithms: Sequence[str]
    seeds: int
    orders: int
    solver: str
    """The exact algorithm that finds the optimum."""
    time_limit: float
    """The solver's, in seconds."""
    search: str
    """A fast seeded algorithm that takes a pair sum, for the tests against chance."""
    timeout: float = 60.0
    """Seconds for one trial."""


@hookspec
def benchbench_algorithms() -> Iterable[Algorithm]:
    """Return algorithms to register."""
    raise NotImplementedError


@hookspec
def benchbench_objectives() -> Iterable[ObjectivePlugin]:
    """Return objectives to register."""
    raise NotImplementedError


@hookspec
def benchbench_datasets() -> Iterable[Dataset]:
    """Return datasets to register."""
    raise NotImplementedError


@hookspec
def benchbench_readers() -> Iterable[Reader]:
    """Return readers to register."""
    raise NotImplementedError


@hookspec
def benchbench_metrics() -> Iterable[Metric]:
    """Return metrics to register."""
    raise NotImplementedError


@hookspec
def benchbench_reports() -> Iterable[Report]:
    """Return reports to register."""
    raise NotImplementedError


@hookspec(firstresult=True)
def benchbench_defaults(n_nodes: int, n_edges: int) -> Defaults | None:
    """Choose what runs on a graph of this size. The plugin registered last is asked first."""


@hookspec(firstresult=True)
def benchbench_default_objective(graph: Graph) -> str | None:
    """Name the objective for a graph, where the config names none."""
