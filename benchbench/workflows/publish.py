"""Goes from the store to every output: scores, analysis, and the report plugins' files."""

import json
import secrets
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from benchbench.errors import Contradiction, InputError, describe
from benchbench.graphs.graph import Graph
from benchbench.planning.plan import Plan
from benchbench.planning.shipment import pack
from benchbench.plugin.kinds import Algorithm, Metric, Report
from benchbench.plugin.progress import progress
from benchbench.plugin.registry import Registry
from benchbench.store.database import FILE, Store
from benchbench.store.outputs import Outputs
from benchbench.workflows.terminal import Terminal, printable_lines

if TYPE_CHECKING:
    from benchbench.analysis.results import Results

MANIFEST, ERRORS = "manifest.json", "errors.log"


@dataclass
class Published:
    """A finished run."""

    results: "Results"
    text: list[str] = field(default_factory=list)
    """What the reports have for the terminal."""
    files: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    """What went wrong besides trials: a solver, a metric or a report, with the reason."""


def check_outputs(store: Store, registry: Registry) -> None:
    """Refuse, before any trial runs, a folder where someone's file is in the way."""
    outputs, writers = Outputs(store), dict.fromkeys((MANIFEST, ERRORS), "benchbench itself")
    for report in registry.all(Report):
        if report.file in writers:
            raise InputError(
                f"the report {report.name} would replace {report.file}, which "
                f"{writers[report.file]} writes; give it another file name"
            )
        if report.file:
            writers[report.file] = f"the report {report.name}"
    for name in writers:
        outputs.check(name)


def publish(
    plan: Plan, manifest: dict[str, Any], store: Store, registry: Registry, terminal: Terminal
) -> Published:
    """Score what is stored of the plan, and write every output."""
    with redirect_stdout(sys.stderr):  # What a metric or a report prints is no result.
        return _publish(plan, manifest, store, registry, terminal)


def _publish(
    plan: Plan, manifest: dict[str, Any], store: Store, registry: Registry, terminal: Terminal
) -> Published:
    from benchbench.analysis.results import AnalysisOptions, analyse
    from benchbench.analysis.scoring import score_problem

    progress("Scoring")
    faults = dict(_plan_faults(plan, store))
    metrics = [metric for metric in registry.all(Metric) if not metric.unavailable]
    try:
        problems = [score_problem(problem, store, metrics, faults) for problem in plan.problems]
    except Contradiction:
        Outputs(store).remove_stale()  # Earlier reports may state the false optimum.
        raise
    hidden = plan.config["anonymize"]
    significance = plan.config["significance"]
    results = analyse(
        problems,
        name=plan.name,
        folder=store.folder,
        manifest=manifest,
        metrics=[metric.name for metric in metrics],
        options=AnalysisOptions(
            rewirings=None if significance is None else int(significance),
            search=partial(_search, registry),
            cached=_cache(store, registry, plan.problems[0].network.graph),
            # Kept, so that a node has the same replacement name in every report of this folder.
            secret=store.cached("secret", secrets.token_hex) if hidden else None,
        ),
    )
    progress("Writing the reports")
    published, outputs = Published(results, faults=faults), Outputs(store)
    for report in registry.all(Report):
        if not report.unavailable:
            _write(report, published, outputs)
    if log := "".join(_error_log(plan, store)):
        outputs.write(ERRORS, log)
    outputs.write(MANIFEST, json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")
    for name in outputs.remove_stale():
        if hidden:
            faults[f"anonymizing {name}"] = "you edited it, so it stays; move or delete it"
        else:
            terminal.warn(f"{name} is from an earlier run. You edited it, so it stays.")
    if hidden:
        terminal.say(f"{FILE} keeps the real names: share the other files without it.")
    published.files = outputs.written
    for who, reason in faults.items():
        terminal.warn(f"Failed: {who}: {reason}")
    if log:
        terminal.warn(
            f"Some trials failed: see {store.folder / ERRORS}. They run again when their plugin "
            "changes, or with --retry-failed."
        )
    return published


def _write(report: Report, published: Published, outputs: Outputs) -> None:
    try:
        content = report(published.results)
        if report.file:
            content = {} if content is None else {report.file: content}
        if isinstance(content, Mapping):
            for name, each in content.items():
                outputs.write(name, each)
        elif content:
            published.text.append(str(content))
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        published.faults[f"the report {report.name}"] = describe(error)


def _search(registry: Registry, graph: Graph) -> Algorithm:
    return registry.get(Algorithm, registry.defaults(graph.n_nodes, graph.n_edges).search)


def _cache(store: Store, registry: Registry, graph: Graph) -> Callable[..., Any]:
    fingerprint = pack(_search(registry, graph).name, registry).fingerprint
    return lambda key, compute: store.cached(f"analysis {fingerprint} {key}", compute)


def _plan_faults(plan: Plan, store: Store) -> Iterator[tuple[str, str]]:
    if not store.note("finished"):
        yield "the run", "it was stopped early; `bench run` resumes it"
    for problem in plan.problems:
        if problem.solver and len((grid := store.grid(problem.solver)).failed):
            who = f"the solver {problem.solver.label} on {problem.network.label}"
            yield who, grid.blocks[grid.block[0]].message


def _error_log(plan: Plan, store: Store) -> Iterator[str]:
    """Each distinct failure once, with the first trial that met it."""
    for problem in plan.problems:
        seen = set()
        for series in filter(store.has_failures, problem.all_series):
            grid = store.grid(series)
            for trial in grid.failed.tolist():
                block = grid.blocks[grid.block[trial]]
                if (series.label, block.message) not in seen:
                    seen.add((series.label, block.message))
                    row, column = divmod(trial, series.shape[1])
                    seed = f", seed {series.seeds[column]}" if series.seeds else ""
                    yield printable_lines(
                        f"== {series.label} on {problem.network.label}, resolution "
                        f"{problem.resolution:.15g}{seed}, order {series.orders.names[row]}\n"
                        f"{block.status.name.lower()}: {block.message}\n{block.log}\n"
                    )
