"""`bench optimum` and `benchbench.optimum`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchbench.analysis.reference import reference_of
from benchbench.config.request import read_request
from benchbench.errors import InputError, SolverFailed
from benchbench.graphs.modularity import modularity
from benchbench.planning.plan import Plan, ProblemPlan
from benchbench.store.database import Store, open_store
from benchbench.store.plans import save_plan
from benchbench.workflows.execute import fill_store, open_pool, output_folder, prepare
from benchbench.workflows.terminal import Terminal


@dataclass(frozen=True)
class Optimum:
    """A solver's answer. Unless `proven`, the optimum lies between `q` and `upper_bound`."""

    q: float
    upper_bound: float
    proven: bool
    seconds: float
    communities: list[list[str]]


def optimum(
    graph: Any,
    *,
    solver: str | None = None,
    time_limit: float | None = None,
    resolution: float = 1.0,
    plugins: Any = (),
    output: str | Path | None = None,
    quiet: bool = False,
    **options: Any,
) -> Optimum:
    """Find the partition of highest modularity, or the best one within the time limit.

    `graph` is a dataset's name, a file, or a networkx or igraph graph, and `options` are graph
    options such as `directed=True`. The proof is stored in `output` and reused.
    """
    settings = {"solver": solver, "time_limit": time_limit}
    keys = {"graphs": [graph], "optimum": settings, "resolution": resolution, "plugins": plugins}
    request, terminal = read_request(None, keys, options), Terminal(quiet)
    with terminal.following():
        _, plan, calls = prepare(request, terminal, solve_only=True)
        problem = _only_problem(plan)
        assert problem.solver
        with open_store(output_folder(plan, output), "create") as store:
            store.forget(problem.solver, failures_only=True)
            save_plan(store, "optimum", plan)
            with open_pool(calls, workers=1) as pool:
                fill_store(plan, calls, store, pool, terminal)
            return _answer(problem, store)


def _only_problem(plan: Plan) -> ProblemPlan:
    [problem, *others] = plan.problems
    if others:
        raise InputError(
            f"that makes {len(plan.problems)} problems; give one value for each option"
        )
    assert problem.solver
    if problem.solver.skipped:
        raise InputError(f"{problem.solver.label} {problem.solver.skipped}; choose another solver")
    return problem


def _answer(problem: ProblemPlan, store: Store) -> Optimum:
    assert problem.solver
    network, grid = problem.network, store.grid(problem.solver)
    if not (solution := grid.solution):
        failure = grid.blocks[grid.block[0]]
        if grid.declined:
            raise InputError(f"{problem.solver.label}: {failure.message}; choose another solver")
        raise SolverFailed(f"{problem.solver.label} failed: {failure.message}\n{failure.log}")
    [labels] = store.labels(solution.partitions, network.graph.n_nodes)
    q = modularity(network.graph, labels, problem.resolution)
    reference = reference_of(problem, [grid], {problem.solver.label: q})
    communities: list[list[str]] = [[] for _ in range(labels.max() + 1)]
    for name, label in zip(network.names, labels.tolist(), strict=True):
        communities[label].append(name)
    upper = q if reference.proven else max(reference.upper, q)
    return Optimum(q, upper, reference.proven, float(solution.seconds[0]), communities)
