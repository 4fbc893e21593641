"""`bench run` and `benchbench.run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchbench.config.request import Request, read_request
from benchbench.planning.planner import Calls
from benchbench.store.database import Store, open_store
from benchbench.store.plans import save_plan
from benchbench.workflows.execute import (
    check_workers,
    fill_store,
    open_pool,
    output_folder,
    prepare,
)
from benchbench.workflows.provenance import home_of, manifest_of
from benchbench.workflows.publish import Published, check_outputs, publish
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
    quiet: bool = False,
    **keys: Any,
) -> "Results":
    """Run a benchmark, write its outputs, and return its tables.

    `config` is a config file, a dataset's name or a graph. The other keyword arguments are the
    config's keys, and replace the file's. `graphs` may hold networkx and igraph graphs, and
    `algorithms` may hold decorated functions. Stored trials are reused unless `fresh`.
    """
    request, terminal = read_request(config, keys), Terminal(quiet)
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
    check_workers(workers)
    with terminal.following():
        registry, plan, calls = prepare(request, terminal)
        manifest = manifest_of(plan, calls)
        with open_store(output_folder(plan, output), "create") as store:
            check_outputs(store, registry)
            with open_pool(calls, workers, scheduler) as pool:
                if fresh or retry_failed:
                    _forget(store, calls, failures_only=not fresh)
                files = list(map(str, registry.scoring_files))
                store.put_note("manifest", manifest)
                store.put_note("plugin files", {"home": home_of(store), "files": files})
                store.put_note("finished", False)
                save_plan(store, "run", plan)
                fill_store(plan, calls, store, pool, terminal)
            store.put_note("finished", True)
            return publish(plan, manifest, store, registry, terminal)


def _forget(store: Store, calls: Calls, failures_only: bool) -> None:
    for series in calls:
        store.forget(series, failures_only)
    if not failures_only:
        store.forget_notes("analysis ")
        store.forget_notes("steps ")
