"""`bench verify` and `benchbench.verify`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from benchbench.errors import CertificateError, InputError, describe
from benchbench.graphs.modularity import TOLERANCE, modularity
from benchbench.planning.plan import ProblemPlan, SeriesPlan
from benchbench.plugin.kinds import Algorithm, Function, Plugin
from benchbench.plugin.registry import Registry
from benchbench.store.blocks import Block
from benchbench.store.database import Store, open_store
from benchbench.store.plans import ChangedGraph, load_plan
from benchbench.workflows.discovery import find_plugins


@dataclass(frozen=True)
class Verdict:
    """What the check found for one solver on one problem."""

    subject: str
    outcome: Literal["verified", "FAILED", "unchecked"]
    detail: str


def verify(folder: str | Path, *, plugins: Sequence[str | Path | Plugin] = ()) -> list[Verdict]:
    """Recheck the certificate of every proof that the folder's results rest on."""
    registry = find_plugins(plugins)
    with open_store(Path(folder), "read") as store:
        try:
            plans = [plan for purpose in ("run", "optimum") if (plan := load_plan(store, purpose))]
        except ChangedGraph as error:
            return [Verdict(str(folder), "FAILED", str(error))]
        solves = {
            (problem.network.label, series.key): (problem, series)
            for plan in plans
            for problem in plan.problems
            for series in problem.all_series
            if series.exact and not series.skipped
        }
        return list(_verdicts(list(solves.values()), store, registry))


def _verdicts(
    solves: list[tuple[ProblemPlan, SeriesPlan]], store: Store, registry: Registry
) -> Iterator[Verdict]:
    for problem, series in solves:
        at_resolution = f" at resolution {problem.resolution:.15g}" * (problem.resolution != 1)
        subject = f"{problem.network.label}{at_resolution}, {series.label}"
        solution = store.grid(series).solution
        if not (solution and solution.proven):
            yield Verdict(subject, "unchecked", "it claims no proof")
        elif not (series.certifies or solution.certificate or _verifier(series, registry)):
            yield Verdict(subject, "unchecked", "this solver gives no certificates")
        else:
            try:
                q = _checked_optimum(problem, series, solution, store, registry)
            except Exception as error:  # A checker that breaks has proved nothing.
                expected = isinstance(error, CertificateError | InputError)
                yield Verdict(subject, "FAILED", str(error) if expected else describe(error))
            else:
                yield Verdict(subject, "verified", f"the optimum is {q:.9f}")


def _verifier(series: SeriesPlan, registry: Registry) -> Function | None:
    known = {algorithm.name: algorithm.check_certificate for algorithm in registry.all(Algorithm)}
    return known.get(series.name)


def _checked_optimum(
    problem: ProblemPlan, series: SeriesPlan, solution: Block, store: Store, registry: Registry
) -> float:
    graph, check = problem.network.graph, _verifier(series, registry)
    if not solution.certificate:
        raise CertificateError("the proof has no certificate")
    if check is None:
        raise CertificateError("no verifier for it is loaded; name its file with --plugin")
    [labels] = store.labels(solution.partitions, graph.n_nodes)
    check(graph, problem.resolution, labels, solution.certificate)
    q = modularity(graph, labels, problem.resolution)
    if solution.upper_bound is None or abs(solution.upper_bound - q) > 2 * TOLERANCE:
        raise CertificateError(f"the stored bound {solution.upper_bound} is not the proven {q}")
    return q
