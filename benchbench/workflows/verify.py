"""`bench verify` and `benchbench.verify`."""

import inspect
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from benchbench.analysis.every.pieces import certificates, read_pieces
from benchbench.errors import CertificateError, Contradiction, InputError, describe
from benchbench.graphs.graph import Ints
from benchbench.phrases import counted
from benchbench.planning.objective_entries import objective_of
from benchbench.planning.plan import ProblemPlan, SeriesPlan
from benchbench.plugin.kinds import Algorithm, Function, Plugin
from benchbench.plugin.progress import progress
from benchbench.plugin.registry import Registry
from benchbench.problems.objective import Objective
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
        ranges = {
            (problem.network.label, problem.sweep.key): problem
            for plan in plans
            for problem in plan.problems
            if problem.sweep and store.grid(problem.sweep).solution
        }
        verdicts = list(_verdicts(list(solves.values()), store, registry))
        for problem in ranges.values():
            verdict = _range_verdict(problem, store, registry)
            # A range that nobody asked for is part of its problem's proof, unless it fails.
            if (problem.sweep and problem.sweep.patient) or verdict.outcome == "FAILED":
                verdicts.append(verdict)
        return verdicts


def _verdicts(
    solves: list[tuple[ProblemPlan, SeriesPlan]], store: Store, registry: Registry
) -> Iterator[Verdict]:
    for problem, series in solves:
        subject, check = f"{problem.title}, {series.label}", _verifier(series, registry)
        solution = store.grid(series).solution
        bounds = solution and solution.certificate and check and _asks_for(check, "bound")
        if not (solution and (solution.proven or bounds)):
            yield Verdict(subject, "unchecked", "it claims no proof")
        elif not (series.certifies or solution.certificate or check):
            yield Verdict(subject, "unchecked", "this solver gives no certificates")
        else:
            yield _verdict(subject, _checked, problem, solution, check, store, registry)


def _range_verdict(problem: ProblemPlan, store: Store, registry: Registry) -> Verdict:
    assert problem.sweep
    series, solution = problem.sweep, store.grid(problem.sweep).solution
    assert solution
    span = "from resolution {low:g} to {high:g}".format(**series.parameters)
    subject = f"{replace(problem, objective=replace(problem.objective, resolution=1)).title} {span}"
    if not series.certifies:
        return Verdict(subject, "unchecked", "this solver gives no certificates")
    if not any(json.loads(solution.found)["proven"]):
        return Verdict(subject, "unchecked", "it claims no proof")
    return _verdict(subject, _checked_range, problem, store, registry)


def _verdict(subject: str, check: Callable[..., str], *arguments: object) -> Verdict:
    progress(f"Checking {subject}")
    try:
        return Verdict(subject, "verified", check(*arguments))
    except Exception as error:  # A checker that breaks has proved nothing.
        expected = isinstance(error, CertificateError | Contradiction | InputError)
        return Verdict(subject, "FAILED", str(error) if expected else describe(error))


def _checked_range(problem: ProblemPlan, store: Store, registry: Registry) -> str:
    """At each proven turn, the two partitions that meet there tie, and one is optimal."""
    assert problem.sweep
    objective, check = objective_of(problem, registry), _verifier(problem.sweep, registry)
    pieces = read_pieces(problem, objective, store)
    assert pieces
    proofs = zip(pieces.turns, pieces.proven_turns, certificates(problem, store), strict=True)
    for place, (turn, proven, certificate) in enumerate(proofs):
        if proven:
            there, meeting = objective.at(turn), pieces.labels[max(place - 1, 0) : place + 1]
            there.check(meeting)
            merits = there.merits(meeting)
            if np.ptp(merits) > there.tolerance(merits.max()):
                raise CertificateError(f"the two pieces that meet at {turn} do not tie there")
            _check(check, there, meeting[0], certificate, None)
    count, total = sum(pieces.proven), counted(len(pieces.proven), "piece")
    return f"{'' if all(pieces.proven) else f'{count:,} of '}{total}, each optimal from end to end"


def _verifier(series: SeriesPlan, registry: Registry) -> Function | None:
    return {each.name: each.check_certificate for each in registry.all(Algorithm)}.get(series.name)


def _asks_for(check: Function, argument: str) -> bool:
    return argument in list(inspect.signature(check).parameters)[4:]


def _checked(
    problem: ProblemPlan, solution: Record, check: Function | None, store: Store, registry: Registry
) -> str:
    """What the certificate shows, in words."""
    objective, bound = objective_of(problem, registry), solution.upper_bound
    [labels] = store.labels(solution.partitions, objective.graph.n_nodes)
    objective.check(labels[None])
    q = objective.score(labels)
    if bound is None or (solution.proven and abs(bound - q) > 2 * objective.slack(q)):
        raise CertificateError(f"the stored bound {bound} is not the proven {q}")
    _check(check, objective, labels, solution.certificate, None if solution.proven else bound)
    if solution.proven:
        return f"the optimum is {q:z.9f}"
    return f"no proof, but the optimum lies between {min(q, bound):z.9f} and {max(q, bound):z.9f}"


def _check(
    check: Function | None,
    objective: Objective,
    labels: Ints,
    certificate: bytes | None,
    bound: float | None,
) -> None:
    if not certificate:
        raise CertificateError("the proof has no certificate")
    if check is None:
        raise CertificateError("no verifier for it is loaded; name its file with --plugin")
    offered = {"objective": objective, "bound": bound}
    asked = {name: value for name, value in offered.items() if _asks_for(check, name)}
    check(objective.graph, objective.resolution, labels, certificate, **asked)
