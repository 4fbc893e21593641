"""The steps that `run` and `optimum` share: plan, say what was read, and fill the store."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing

import numpy as np

from benchbench.config.request import Request
from benchbench.errors import InputError
from benchbench.execution.cluster import ClusterPool
from benchbench.execution.isolation import sharing_a_worker
from benchbench.execution.local import lasting_pool, start_ahead
from benchbench.execution.scheduler import Pool, Scheduler
from benchbench.graphs.partitions import canonical
from benchbench.loading.options import as_flags
from benchbench.phrases import counted
from benchbench.planning.plan import Plan, ProblemPlan
from benchbench.planning.planner import Purpose, make_plan
from benchbench.planning.series import Calls
from benchbench.plugin.registry import Registry
from benchbench.store.database import Store
from benchbench.store.records import Record, Status, encode_partitions
from benchbench.workflows.discovery import registry_for
from benchbench.workflows.terminal import Terminal

_GRAPHS_DESCRIBED = 8


def prepare(
    request: Request, terminal: Terminal, purpose: Purpose = "run"
) -> tuple[Registry, Plan, Calls]:
    """Find the plugins, make the plan, and say what was read."""
    registry = registry_for(request)
    spelt = as_flags if terminal.command and not request.file else str
    try:
        with sharing_a_worker():
            plan, calls = make_plan(request, registry, purpose)
    except InputError as error:
        raise InputError(spelt(str(error))) from None
    report_broken(registry, terminal)
    describe_graphs(plan, terminal, spelt)
    return registry, plan, calls


def report_broken(registry: Registry, terminal: Terminal) -> None:
    """Name the plugin files that did not load, and the plugins that replace built-in ones."""
    for source, reason in registry.broken.items():
        terminal.warn(f"{source} failed to load, so its plugins are missing: {reason}")
    for plugin in registry.replacing:
        source = registry.source_of(plugin)
        terminal.warn(f"The {plugin.kind} {plugin.name} is from {source}, not the built-in one.")


def describe_graphs(plan: Plan, terminal: Terminal, spelt: Callable[[str], str] = str) -> None:
    """State what was read. In a long sweep, only the graphs with a notice."""
    networks = plan.networks
    many = len(networks) > _GRAPHS_DESCRIBED
    if many:
        sizes = [network.graph.n_nodes for network in networks]
        span = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
        terminal.state(f"{len(networks)} graphs of {span} nodes")
    for network in networks:
        notices = network.notices + ([] if plan.config["anonymize"] else network.named_notices)
        if not (many and network.parameters) or notices:
            read = f"{network.label}: {network.describe()}"
            terminal.state(
                read, list(map(spelt, notices)), doubtful=bool(notices and network.source)
            )


def open_pool(
    calls: Calls, workers: int | None, scheduler: str | None = None
) -> AbstractContextManager[Pool]:
    """Connect to the cluster, or get ready to start local workers."""
    if scheduler:
        return closing(ClusterPool(scheduler, [call.shipment for call in calls.values()]))
    return lasting_pool(workers)


def fill_store(plan: Plan, calls: Calls, store: Store, pool: Pool, terminal: Terminal) -> None:
    """Run whatever the store lacks of the plan."""
    work = Scheduler(plan, calls, store)
    for problem in plan.problems:
        _store_fixed(problem, store)
    if work.reused:
        reused = counted(work.reused, "stored trial")
        terminal.say(f"Reused {reused}; {work.total:,} to run. --fresh starts anew.")
    work.run(pool, terminal)
    store.commit()


def _store_fixed(problem: ProblemPlan, store: Store) -> None:
    """Enter each of the user's own partitions as a trial that took no time to speak of."""
    for series in (each for each in problem.series if each.fixed):
        labels, _ = problem.network.partitions[series.label]
        ids, stored = encode_partitions(problem.network.graph, canonical(labels)[None])
        unknown, seeds = np.full(1, np.nan), np.zeros(1, np.int64)
        store.forget(series, failures_only=False)
        record = Record(Status.OK, seeds, series.orders.digests, ids, unknown, unknown, 0, None)
        store.add(series.key, [record], stored)


def ready_workers(workers: int | None, scheduler: str | None = None) -> None:
    """Refuse a worker count that makes no sense, and start the first of this machine's."""
    if workers is not None and not (type(workers) is int and 1 <= workers <= 1024):
        raise InputError(f"workers: {workers!r} is not allowed; give a number from 1 to 1,024")
    if not scheduler:
        start_ahead(workers)
