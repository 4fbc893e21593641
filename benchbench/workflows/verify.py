"""`bench verify` and `benchbench.verify`."""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from benchbench.errors import CertificateError, InputError, describe
from benchbench.planning.objective_entries import objective_of
from benchbench.planning.plan import ProblemPlan, SeriesPlan
from benchbench.plugin.kinds import Algorithm, Function, Plugin
from benchbench.plugin.registry import Registry
from benchbench.store.database import Store, open_store
from benchbench.store.plans import ChangedGraph, load_plan
from benchbench.store.records import Record
from benchbench.workflows.discovery import registry_for_folder


@dataclass(frozen=True)
class Verdict:
    """What the check found for one solver on one problem."""

    subject: str
    outcome: Literal["verified", "FAILED", "unchecked"]
    detail: str


def verify(folder: str | Path, *, plugins: Sequence[str | Path | Plugin] = ()) -> list[Verdict]:
    """Recheck the certificate of every proof and bound that the folder's results rest on."""
    with open_store(Path(folder), "read") as store:
        registry = registry_for_folder(store, plugins)
        try:
            plans = [plan for purpose in ("run", "optimum") if (plan := load_plan(store, purpose))]
        except ChangedGraph as error:
            return [Verdict(str(folder), "FAILED", str(error))]
        solves = {
            (problem.network.label, series.key): (problem, series)
            for plan in plans
            for problem in plan.problems
            for series in problem.answering
            if series.exact and not series.skipped
        }
        return list(_verdicts(list(solves.values()), store, registry))


def _verdicts(
    solves: list[tuple[ProblemPlan, SeriesPlan]], store: Store, registry: Registry
) -> Iterator[Verdict]:
    verifiers = {each.name: each.check_certificate for each in registry.all(Algorithm)}
    for problem, series in solves:
        subject, check = f"{problem.title}, {series.label}", verifiers.get(series.name)
        solution = store.grid(series).solution
        bounds = solution and solution.certificate and check and _asks_for(check, "bound")
        if not (solution and (solution.proven or bounds)):
            yield Verdict(subject, "unchecked", "it claims no proof")
        elif not (series.certifies or solution.certificate or check):
            yield Verdict(subject, "unchecked", "this solver gives no certificates")
        else:
            try:
                shown = _checked(problem, solution, check, store, registry)
            except Exception as error:  # A checker that breaks has proved nothing.
                expected = isinstance(error, CertificateError | InputError)
                yield Verdict(subject, "FAILED", str(error) if expected else describe(error))
            else:
                yield Verdict(subject, "verified", shown)


def _asks_for(check: Function, argument: str) -> bool:
    return argument in list(inspect.signature(check).parameters)[4:]


def _checked(
    problem: ProblemPlan, solution: Record, check: Function | None, store: Store, registry: Registry
) -> str:
    """What the certificate shows, in words."""
    if not solution.certificate:
        raise CertificateError("the proof has no certificate")
    if check is None:
        raise CertificateError("no verifier for it is loaded; name its file with --plugin")
    objective, bound = objective_of(problem, registry), solution.upper_bound
    [labels] = store.labels(solution.partitions, objective.graph.n_nodes)
    objective.check(labels[None])
    q = objective.score(labels)
    if bound is None or (solution.proven and abs(bound - q) > 2 * objective.slack(q)):
        raise CertificateError(f"the stored bound {bound} is not the proven {q}")
    offered = {"objective": objective, "bound": None if solution.proven else bound}
    asked = {name: value for name, value in offered.items() if _asks_for(check, name)}
    check(objective.graph, objective.resolution, labels, solution.certificate, **asked)
    if solution.proven:
        return f"the optimum is {q:z.9f}"
    return f"no proof, but the optimum lies between {min(q, bound):z.9f} and {max(q, bound):z.9f}"
