"""Goes from the store to every output: scores, analysis, and the report plugins' files."""

import json
import secrets
import sys
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from benchbench.errors import Contradiction, InputError, describe
from benchbench.planning.objective_entries import objective_of
from benchbench.planning.plan import Plan
from benchbench.plugin.kinds import Metric, Report
from benchbench.plugin.progress import progress
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import is_built_in
from benchbench.store.database import Store
from benchbench.store.location import NAMES
from benchbench.store.outputs import Outputs
from benchbench.workflows.kept_metrics import keep_metrics, with_kept_metrics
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
    for report in reports_for(registry, "run"):
        if report.file in writers:
            raise InputError(
                f"the report {report.name} would replace {report.file}, which "
                f"{writers[report.file]} writes; give it another file name"
            )
        if report.file:
            writers[report.file] = f"the report {report.name}"
    for name in writers:
        outputs.check(name)


def check_ranking(plan: Plan, registry: Registry) -> None:
    """Refuse, before any trial runs, a `rank_by` that could rank nothing."""
    if (wanted := plan.config["rank_by"]) is None:
        return
    from benchbench.analysis.columns import Measure, ranked_column

    measures = {each.name: Measure.of(each) for each in _metrics(registry)}
    column = ranked_column(wanted, measures)
    for measure in (each for each in measures.values() if each.mean == column):
        known = (getattr(network, measure.against) is not None for network in plan.networks)
        if measure.against in ("truth", "cover") and not any(known):
            which = "true groups" + " that do not overlap" * (measure.against == "truth")
            raise InputError(
                f"rank_by: {measure.name} needs {which}, and no graph has them; rank by another"
            )


def _metrics(registry: Registry) -> list[Metric]:
    return [metric for metric in registry.all(Metric) if not metric.unavailable]


def reports_for(registry: Registry, target: str) -> list[Report]:
    """The reports of this target that can run here."""
    return [each for each in registry.all(Report) if each.target == target and not each.unavailable]


def publish(
    plan: Plan,
    manifest: dict[str, Any],
    store: Store,
    registry: Registry,
    terminal: Terminal,
) -> Published:
    """Score what is stored of the plan, and write every output."""
    with redirect_stdout(sys.stderr):  # What a metric or a report prints is no result.
        progress("Scoring")
        faults = dict(_plan_faults(plan, store))
        results = stored_results(plan, manifest, store, registry, terminal, faults)
        progress("Writing the reports")
        published, outputs = Published(results, faults=faults), Outputs(store)
        for report in reports_for(registry, "run"):
            _write(report, published, outputs)
    if log := "".join(_error_log(plan, store, results)):
        outputs.write(ERRORS, log)
    outputs.write(MANIFEST, json.dumps(results.manifest, indent=2, ensure_ascii=False) + "\n")
    # Without a new run, the files of reports that are not loaded still hold.
    same_trials = store.note("published") == [store.run, results.anonymized]
    kept = [name for name in outputs.left_over() if not name.startswith("paper/")]
    if same_trials and kept:
        terminal.warn(f"Not rebuilt, since no loaded report writes them: {', '.join(kept)}.")
    for name in [] if same_trials else outputs.remove_stale():
        if results.anonymized:
            faults[f"anonymizing {name}"] = "you edited it, so it stays; move or delete it"
        else:
            terminal.warn(f"{name} is from an earlier run. You edited it, so it stays.")
    if not any(who.startswith("anonymizing") for who in faults):
        store.put_note("published", [store.run, results.anonymized])
    published.files = outputs.written
    for who, reason in faults.items():
        terminal.warn(f"Failed: {who}: {reason}")
    if log:
        terminal.warn(
            f"Some trials failed: see {store.folder / ERRORS}. They run again when their plugin "
            "changes, or with --retry-failed."
        )
    return published


def stored_results(
    plan: Plan,
    manifest: dict[str, Any],
    store: Store,
    registry: Registry,
    terminal: Terminal,
    faults: dict[str, str],
) -> "Results":
    """Score what is stored of the plan. Metrics that fail are noted in `faults`."""
    from benchbench.analysis.anonymize import anonymized_manifest, name_table
    from benchbench.analysis.from_store import score_problems
    from benchbench.analysis.results import analyse

    metrics = _metrics(registry)
    try:
        posed = ((problem, objective_of(problem, registry)) for problem in plan.problems)
        problems = score_problems(posed, store, metrics, faults)
    except Contradiction:
        Outputs(store).remove_stale()  # Earlier reports may state the false optimum.
        raise
    own = [metric for metric in metrics if not is_built_in(registry.source_of(metric))]
    keep_metrics(store, own, problems)
    stored, problems = with_kept_metrics(store, metrics, problems)
    if stored:
        names = ", ".join(metric.name for metric in stored)
        terminal.warn(f"Metrics kept as stored: {names}. --plugin computes them afresh.")
    secret = None
    if plan.config["anonymize"]:
        # Kept, so that a node has the same replacement name in every report of this folder.
        secret = store.cached("secret", secrets.token_hex)
        manifest = anonymized_manifest(manifest, plan.networks, secret)
        table = store.path.with_name(NAMES)
        table.write_text("".join(name_table(plan.networks, secret)), "utf-8", "replace")
        terminal.warn(
            f"The real names are in {table}, beside the store that resumes this run. Keep that "
            f"folder to yourself, and share only {store.folder}."
        )
    return analyse(
        problems,
        name=plan.name,
        folder=store.folder,
        manifest=manifest,
        metrics=[*metrics, *stored],
        secret=secret,
        own_metrics=[metric.name for metric in (*own, *stored)],
        displays=reports_for(registry, "notebook"),
    )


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


def _plan_faults(plan: Plan, store: Store) -> Iterator[tuple[str, str]]:
    if not store.note("finished"):
        yield "the run", "it was stopped early; `bench run` resumes it"
    for problem in plan.problems:
        for series in filter(store.has_failures, filter(None, [problem.solver, *problem.chance])):
            if len((grid := store.grid(series)).failed):
                who = "the search of the" if series.variant else "the solver"
                message = grid.records[grid.record[grid.failed[0]]].message
                yield f"{who} {series.label} on {problem.title}", message


def _error_log(plan: Plan, store: Store, results: "Results") -> Iterator[str]:
    """Each distinct failure once, with the first trial that met it."""
    for problem, shown in zip(plan.problems, results.problems, strict=True):
        seen, title = set(), replace(problem, network=shown.network).title
        for series in filter(store.has_failures, problem.all_series):
            grid = store.grid(series)
            for trial in grid.failed.tolist():
                record = grid.records[grid.record[trial]]
                if (series.label, record.message) not in seen:
                    seen.add((series.label, record.message))
                    row, column = divmod(trial, series.shape[1])
                    seed = f", seed {series.seeds[column]}" if series.seeds else ""
                    # A traceback holds paths, and so the names of people and folders.
                    log = (
                        "(--no-anonymize gives the traceback)" if results.anonymized else record.log
                    )
                    yield printable_lines(
                        f"== {series.label} on {title}{seed}, order {series.orders.names[row]}\n"
                        f"{record.status.name.lower()}: {record.message}\n{log}\n"
                    )
