"""`bench compare` and `benchbench.compare`."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path

from benchbench.analysis.changes import Comparison, comparison
from benchbench.analysis.pairing import Pairs, paired, same_problems, same_series
from benchbench.errors import InputError, at
from benchbench.planning.objective_entries import objective_of
from benchbench.planning.plan import Plan
from benchbench.plugin.kinds import Metric
from benchbench.plugin.registry import Registry
from benchbench.store.database import Store, open_store
from benchbench.store.plans import earlier_plans, load_plan
from benchbench.workflows.discovery import registry_for_folder
from benchbench.workflows.rebuild import Plugins


def compare(
    before: str | Path,
    after: str | Path | None = None,
    *,
    metric: str | None = None,
    plugins: Plugins = (),
) -> Comparison:
    """Compare two results folders, or in one folder each changed algorithm with its last version.

    Trials are paired by graph, seed and node order, and judged by the objective unless `metric`
    names another measure. Nothing reruns, and nothing is written.
    """
    with (
        open_store(Path(before), "read") as old,
        open_store(Path(after or before), "read") as new,
        redirect_stdout(sys.stderr),
    ):
        plan, unpaired = run_of(new), list[str]()
        if after is None:
            every = list(_versions(plan, new))
            lack = (
                f"{before} holds no earlier version of its algorithms on these graphs, seeds and "
                "orders; change one and run again, or name two folders"
            )
        else:
            earlier = run_of(old)
            every = list(_folders(earlier, old, plan, new))
            unpaired = [now.title for then, now in same_problems(earlier, plan) if then is None]
            labels = {series.label for problem in plan.problems for series in problem.series}
            unpaired += sorted(labels - {pairs.after.plan.label for pairs in every})
            lack = (
                f"{before} and {after} share no trial; run both with the same graphs, objective, "
                "seeds and orders, and give the algorithms the same labels"
            )
        if not every:
            raise InputError(lack)
        registry = registry_for_folder(new, plugins)
        objective = cache(partial(objective_of, registry=registry))
        posed = [(pairs, objective(pairs.problem)) for pairs in every]
        return comparison(posed, _metric(metric, registry, plan), unpaired)


def run_of(store: Store) -> Plan:
    """The plan of the store's last run."""
    if (plan := load_plan(store, "run")) is None:
        raise InputError(f"{store.folder} holds no run; start one with `bench run`")
    return plan


def _metric(name: str | None, registry: Registry, plan: Plan) -> Metric | None:
    if name is None:
        return None
    with at("metric"):
        metric = registry.get(Metric, name)
        if metric.lower_is_better is None:
            raise InputError(
                f"{name} does not say which way is better; give it "
                "@metric(lower_is_better=True) or False"
            )
    return metric


def _folders(earlier: Plan, old: Store, plan: Plan, new: Store) -> Iterator[Pairs]:
    for then, now in same_problems(earlier, plan):
        for before, after in same_series(then.series if then else [], now.series):
            if pairs := paired(now, (before, old), (after, new)):
                yield pairs


def _versions(plan: Plan, store: Store) -> Iterator[Pairs]:
    """Pair each series with the latest earlier one that had other code or settings, and ran."""
    done = set()
    for earlier in earlier_plans(store):
        for then, now in same_problems(earlier, plan):
            for before, after in same_series(then.series if then else [], now.series):
                changed = before.key != after.key and after not in done
                if changed and (pairs := paired(now, (before, store), (after, store))):
                    done.add(after)
                    yield pairs
