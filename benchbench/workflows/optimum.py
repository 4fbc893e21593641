"""`bench optimum` and `benchbench.optimum`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from benchbench.analysis.reference import reference_of
from benchbench.config.request import Request, read_request
from benchbench.errors import InputError, SolverFailed
from benchbench.execution.local import lasting_pool
from benchbench.planning.objective_entries import objective_of
from benchbench.planning.plan import Plan, ProblemPlan
from benchbench.planning.series import Calls
from benchbench.plugin.registry import Registry
from benchbench.problems.objective import Goal, Objective
from benchbench.store.database import Store
from benchbench.store.plans import save_plan
from benchbench.workflows.discovery import record_plugin_files
from benchbench.workflows.folders import open_results
from benchbench.workflows.stages import check_workers, fill_store, prepare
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
    plugins: Any = (),
    output: str | Path | None = None,
    workers: int | None = None,
    quiet: bool | None = None,
    **options: Any,
) -> Optimum:
    """Find the best partition, or the best one within the time limit.

    `graph` is a dataset's name, a file or a graph in memory, and `options` are graph options such
    as `directed=True`. The proof is stored in `output` and reused.
    """
    keys = {"graphs": [graph], "objective": objective, "resolution": resolution, "plugins": plugins}
    keys["optimum"] = {"solver": solver, "time_limit": time_limit}
    return solve(read_request(None, keys, options), output, workers, Terminal(quiet))[0]


def solve(
    request: Request, output: str | Path | None, workers: int | None, terminal: Terminal
) -> tuple[Optimum, Goal]:
    """Solve a request's one problem."""
    check_workers(workers)
    with terminal.following():
        registry, plan, calls = prepare(request, terminal, "optimum")
        problem = only_problem(plan)
        assert problem.solver
        with open_results(plan, request, output, terminal, private=None) as store:
            try:
                solve_into(store, plan, calls, registry, workers, terminal)
            except KeyboardInterrupt:
                problem = replace(problem, solver=replace(problem.solver, timeout=0, patient=False))
                if problem.solver and store.grid(problem.solver).solution:
                    save_plan(store, "optimum", replace(plan, problems=[problem]))
                    best = _answer(problem, objective_of(problem, registry), store)
                    raise Interrupted(best, problem.objective) from None
                raise
            return _answer(problem, objective_of(problem, registry), store), problem.objective


def solve_into(
    store: Store,
    plan: Plan,
    calls: Calls,
    registry: Registry,
    workers: int | None,
    terminal: Terminal,
) -> None:
    """Run a plan that leaves the folder's outputs alone, and keep it for `bench verify`."""
    if store.note("plan run") is None:
        record_plugin_files(store, registry)
    for series in filter(store.has_failures, calls):
        store.forget(series, failures_only=True)
    save_plan(store, "optimum", plan)
    with lasting_pool(workers) as pool:
        fill_store(plan, calls, store, pool, terminal)


def only_problem(plan: Plan) -> ProblemPlan:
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


def _answer(problem: ProblemPlan, objective: Objective, store: Store) -> Optimum:
    assert problem.solver
    network, grid = problem.network, store.grid(problem.solver)
    if not (solution := grid.solution):
        failure = grid.records[grid.record[0]]
        if grid.declined:
            raise InputError(f"{problem.solver.label}: {failure.message}; choose another solver")
        raise SolverFailed(f"{problem.solver.label} failed: {failure.message}\n{failure.log}")
    [labels] = store.labels(solution.partitions, network.graph.n_nodes)
    objective.check(labels[None])
    q = objective.score(labels)
    reference = reference_of(problem, objective, [grid], {problem.solver.label: q})
    communities: list[list[str]] = [[] for _ in range(labels.max() + 1)]
    for name, label in zip(network.names, labels.tolist(), strict=True):
        communities[label].append(name)
    goal, seconds = objective.goal, float(solution.seconds[0])
    return Optimum(
        q, reference.bound, reference.proven, seconds, communities, goal.label, goal.resolution
    )
