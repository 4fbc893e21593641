"""`bench optimum` and `benchbench.optimum`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from benchbench.analysis.every.near import read_near
from benchbench.analysis.every.pieces import Pieces, read_pieces
from benchbench.analysis.reference import reference_of
from benchbench.config.request import Request, read_request
from benchbench.errors import InputError, SolverFailed
from benchbench.graphs.graph import Ints
from benchbench.planning.objective_entries import objective_of
from benchbench.planning.plan import Plan, ProblemPlan, SeriesPlan
from benchbench.planning.planner import Purpose
from benchbench.problems.objective import Goal, Objective
from benchbench.store.database import Store
from benchbench.store.plans import save_plan
from benchbench.store.records import Record
from benchbench.workflows.discovery import record_plugin_files, recorded_plugin_files
from benchbench.workflows.folders import open_results, results_folder
from benchbench.workflows.stages import fill_store, open_pool, prepare, ready_workers
from benchbench.workflows.terminal import Terminal


@dataclass(frozen=True)
class Optimum:
    """A solver's answer. Unless `proven`, the optimum lies between `q` and `upper_bound`."""

    q: float
    upper_bound: float
    """A value that no partition betters; NaN if none is known."""
    proven: bool
    seconds: float
    communities: list[list[str]]
    objective: str
    resolution: float
    count: int | None = None
    """How many `partitions` are listed. This and the next five are None unless asked for."""
    complete: bool | None = None
    """Whether there is proven to be no other within the margin."""
    within: float | None = None
    partitions: list[dict[str, Any]] | None = field(default=None, repr=False)
    """The best first, each with `q`, `gap` and `communities`."""
    cores: list[list[str]] | None = field(default=None, repr=False)
    """The sets of nodes that every partition within the margin keeps together, if proven."""
    runner_up_gap: float | None = None
    """How far behind the best partition that does not tie is, if that is proven."""
    pieces: list[dict[str, Any]] | None = field(default=None, repr=False)
    """A range's, in order, each with `from`, `to`, `communities` and `proven`. `from_exact` and
    `to_exact` are the ends as fractions, and `q_from` and `q_to` the values there."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the best that the solver had. That is stored too, and a new call goes on."""

    def __init__(self, best: Optimum, goal: Goal) -> None:
        super().__init__(
            f"stopped at {goal.symbol} = {best.q:z.6f}; call again to go on from there"
        )
        self.best, self.goal = best, goal


def optimum(
    graph: Any,
    *,
    objective: Any = None,
    solver: str | None = None,
    time_limit: float | None = None,
    resolution: float | None = None,
    all: bool = False,
    within: float | None = None,
    most: int | None = None,
    resolution_range: Sequence[float] | None = None,
    plugins: Any = (),
    output: str | Path | None = None,
    workers: int | None = None,
    quiet: bool | None = None,
    **options: Any,
) -> Optimum:
    """Find the best partition, or the best one within the time limit.

    `graph` is a dataset's name, a file or a graph in memory, and `options` are graph options such
    as `directed=True`. The proof is stored in `output` and reused. `all` lists every optimum, or
    every partition `within` a margin of it, up to `most`. `resolution_range` gives the optimum at
    every resolution between two.
    """
    settings = settings_of(solver, time_limit, all, within, most, resolution_range)
    request = request_for(graph, objective, resolution, plugins, settings, options)
    return solve(request, output, workers, Terminal(quiet))[0]


def request_for(
    graph: Any,
    objective: Any,
    resolution: float | None,
    plugins: Any,
    settings: dict[str, Any],
    options: dict[str, Any],
) -> Request:
    """The request for one problem. `settings` are the solver's, and `options` the graph's."""
    keys = {"graphs": [graph], "objective": objective, "resolution": resolution}
    return read_request(None, keys | {"plugins": plugins or (), "optimum": settings}, options)


def settings_of(
    solver: str | None,
    time_limit: float | None,
    listed: bool,
    within: float | None,
    most: int | None,
    resolution_range: Sequence[float] | None,
) -> dict[str, Any]:
    """The config's `optimum` key for these options. A margin or a limit implies a list."""
    if within is None and (listed or most is not None):
        within = 0.0
    settings = {"solver": solver, "time_limit": time_limit, "within": within, "most": most}
    return settings | {"resolution_range": resolution_range}


def solve(
    request: Request, output: str | Path | None, workers: int | None, terminal: Terminal
) -> tuple[Optimum, Goal]:
    """Solve a request's one problem."""
    with solved(request, "optimum", output, workers, terminal) as (problem, objective, store):
        found = _answer(problem, objective, store)
        if problem.near:
            found = _with_listing(found, problem, objective, store)
        if problem.sweep:
            pieces = required_pieces(problem, objective, store)
            found = replace(found, pieces=_described(pieces, problem))
        return found, problem.objective


@contextmanager
def solved(
    request: Request,
    purpose: Purpose,
    output: str | Path | None,
    workers: int | None,
    terminal: Terminal,
) -> Iterator[tuple[ProblemPlan, Objective, Store]]:
    """Run a request's one problem, leaving its folder's outputs alone, and hold the store open."""
    ready_workers(workers)
    with terminal.following():
        registry, plan, calls = prepare(request, terminal, purpose)
        problem = _only_problem(plan)
        assert problem.solver
        objective = objective_of(problem, registry)
        with open_results(results_folder(plan, request, output, terminal), plan, request) as store:
            files, own = recorded_plugin_files(store)
            if own or store.note("plan run") is None:
                record_plugin_files(store, registry, also=files if own else [])
            for series in filter(store.has_failures, calls):
                store.forget(series, failures_only=True)
            save_plan(store, "optimum", plan)  # For `bench verify`.
            try:
                with open_pool(calls, workers) as pool:
                    fill_store(plan, calls, store, pool, terminal)
            except KeyboardInterrupt:
                stopped = replace(problem.solver, timeout=0, patient=False)
                if purpose != "optimum" or not store.grid(stopped).solution:
                    raise
                problem = replace(problem, solver=stopped)
                save_plan(store, "optimum", replace(plan, problems=[problem]))
                raise Interrupted(_answer(problem, objective, store), problem.objective) from None
            yield problem, objective, store


def _only_problem(plan: Plan) -> ProblemPlan:
    """The plan's one problem, which its solver can take."""
    [problem, *others] = plan.problems
    if others:
        raise InputError(
            f"that makes {len(plan.problems)} problems; give one value for each option"
        )
    assert problem.solver
    if problem.solver.skipped:
        raise InputError(f"{problem.solver.label} {problem.solver.skipped}; choose another solver")
    return problem


def required_pieces(problem: ProblemPlan, objective: Objective, store: Store) -> Pieces:
    """The pieces of the problem's range, or an error that says why there are none."""
    assert problem.sweep
    _solution(problem.sweep, store, "list some resolutions instead")
    pieces = read_pieces(problem, objective, store)
    assert pieces
    return pieces


def _solution(series: SeriesPlan, store: Store, fix: str = "choose another solver") -> Record:
    grid = store.grid(series)
    if grid.solution:
        return grid.solution
    failure = grid.records[grid.record[0]]
    if grid.declined:
        raise InputError(f"{series.label}: {failure.message}; {fix}")
    raise SolverFailed(f"{series.label} failed: {failure.message}\n{failure.log}")


def _answer(problem: ProblemPlan, objective: Objective, store: Store) -> Optimum:
    assert problem.solver
    solution = _solution(problem.solver, store)
    [labels] = store.labels(solution.partitions, objective.graph.n_nodes)
    objective.check(labels[None])
    q, grids = objective.score(labels), [store.grid(problem.solver)]
    reference = reference_of(problem, objective, grids, {problem.solver.label: q})
    goal, seconds, groups = objective.goal, float(solution.seconds[0]), _named(labels, problem)
    return Optimum(
        q, reference.bound, reference.proven, seconds, groups, goal.label, goal.resolution
    )


def _with_listing(
    found: Optimum, problem: ProblemPlan, objective: Objective, store: Store
) -> Optimum:
    assert problem.near
    found = replace(found, within=problem.near.parameters["within"])
    if not found.proven:  # There is no optimum to measure from.
        only = {"q": found.q, "gap": 0.0, "communities": found.communities}
        return replace(found, count=1, complete=False, partitions=[only])
    _solution(problem.near, store)
    near = read_near(problem, objective, store)
    assert near
    rows = store.labels(near.ids, objective.graph.n_nodes)
    partitions = [
        {"q": q, "gap": gap, "communities": _named(labels, problem)}
        for q, gap, labels in zip(near.values.tolist(), near.gaps.tolist(), rows, strict=True)
    ]
    cores = None if near.cores is None else _named(near.cores, problem)
    found = replace(found, count=len(rows), complete=near.complete, partitions=partitions)
    gap = None if near.runner_up is None else near.runner_up_gap
    return replace(found, cores=cores, runner_up_gap=gap)


def _described(pieces: Pieces, problem: ProblemPlan) -> list[dict[str, Any]]:
    return [
        row | {"communities": _named(labels, problem)}
        for row, labels in zip(pieces.rows(), pieces.labels, strict=True)
    ]


def _named(labels: Ints, problem: ProblemPlan) -> list[list[str]]:
    groups: list[list[str]] = [[] for _ in range(labels.max() + 1)]
    for name, label in zip(problem.network.names, labels.tolist(), strict=True):
        groups[label].append(name)
    return groups
