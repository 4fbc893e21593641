"""`bench run` and `benchbench.run`."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchbench.config.request import Request, read_request
from benchbench.loading.options import OPTIONS
from benchbench.planning.objective_entries import objective_of
from benchbench.planning.plan import Plan, ProblemPlan
from benchbench.planning.planner import at_resolutions
from benchbench.planning.series import Calls
from benchbench.plugin.kinds import Report
from benchbench.plugin.registry import Registry
from benchbench.store.database import Store
from benchbench.store.location import store_path
from benchbench.store.plans import save_plan
from benchbench.workflows.discovery import record_plugin_files
from benchbench.workflows.folders import open_results, results_folder
from benchbench.workflows.kept_metrics import forget_metrics
from benchbench.workflows.optimum import required_pieces
from benchbench.workflows.provenance import manifest_of
from benchbench.workflows.publish import Published, check_outputs, check_ranking, publish
from benchbench.workflows.stages import (
    fill_store,
    open_pool,
    prepare,
    ready_workers,
)
from benchbench.workflows.terminal import Terminal

if TYPE_CHECKING:
    from benchbench.analysis.results import Results


def run(
    config: Any = None,
    /,
    *,
    output: str | Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    retry_failed: bool = False,
    quiet: bool | None = None,
    **keys: Any,
) -> "Results":
    """Run a benchmark, write its outputs, and return its tables.

    `config` is a config file, a dataset's name or a graph. The other keyword arguments are graph
    options such as `truth`, or the config's keys, which replace the file's. `graphs` may hold
    graphs in memory, and `algorithms` and `objective` decorated functions. Stored trials are reused
    unless `fresh`. Progress shows after two seconds; `quiet` False says more, and True less.
    """
    options = {name: keys.pop(name) for name in keys.keys() & OPTIONS.keys()}
    request, terminal = read_request(config, keys, options), Terminal(quiet)
    return run_request(request, terminal, output, workers, scheduler, fresh, retry_failed).results


def run_request(
    request: Request,
    terminal: Terminal,
    output: str | Path | None,
    workers: int | None,
    scheduler: str | None,
    fresh: bool,
    retry_failed: bool,
) -> Published:
    """Plan, run what the store lacks, and publish."""
    ready_workers(workers, scheduler)
    with terminal.following():
        registry, plan, calls = prepare(request, terminal)
        check_ranking(plan, registry)
        folder, private = results_folder(plan, request, output, terminal), request.config.anonymize
        if private is None:  # A folder that was said to be safe to share stays so.
            private = store_path(folder).parent != folder
        plan = replace(plan, config=plan.config | {"anonymize": private})
        manifest = manifest_of(plan, calls, registry)
        with open_results(folder, plan, request, private) as store:
            check_outputs(store, registry)
            # The pool is left first, so that Ctrl-C ends the trials without waiting for the thread.
            with ThreadPoolExecutor(1) as meanwhile, open_pool(calls, workers, scheduler) as pool:
                meanwhile.submit(import_module, "benchbench.analysis.results")  # Slow to load.
                for warm_up in filter(None, (each.warm_up for each in registry.all(Report))):
                    meanwhile.submit(warm_up)
                store.begin_run()
                if isinstance(request.config.resolution, dict):
                    sweeps = {each.sweep: calls[each.sweep] for each in plan.problems if each.sweep}
                    if fresh or retry_failed:
                        _forget(store, sweeps, failures_only=not fresh)
                    fill_store(plan, sweeps, store, pool, terminal)
                    chosen = _resolutions_to_try(plan, store, registry)
                    plan, calls = at_resolutions(plan, chosen, request, registry)
                if fresh or retry_failed:
                    _forget(store, calls, failures_only=not fresh)
                store.put_note("manifest", manifest)
                record_plugin_files(store, registry)
                forget_metrics(store)
                store.put_note("finished", False)
                save_plan(store, "run", plan)
                store.commit()
                fill_store(plan, calls, store, pool, terminal)
            store.put_note("finished", True)
            return publish(plan, manifest, store, registry, terminal)


def _resolutions_to_try(
    plan: Plan, store: Store, registry: Registry
) -> dict[ProblemPlan, list[float]]:
    ranged = (problem for problem in plan.problems if problem.sweep)
    pieces = {each: required_pieces(each, objective_of(each, registry), store) for each in ranged}
    return {problem: own.resolutions_to_try() for problem, own in pieces.items()}


def _forget(store: Store, calls: Calls, failures_only: bool) -> None:
    for series in calls:
        store.forget(series, failures_only)
    if not failures_only:
        store.forget_notes("steps ")
