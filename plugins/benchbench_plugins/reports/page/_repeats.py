"""Whether an algorithm gives the same answer twice, and which answers it gives."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchbench import ProblemResults, Results
from benchbench_plugins.reports._charts import trials as charts
from benchbench_plugins.reports._charts.styles import Styles
from benchbench_plugins.reports._charts.trials import Ranked
from benchbench_plugins.reports.findings._groups import pooled as pooled_runs
from benchbench_plugins.reports.findings._search import hits_tell, repeats_tell
from benchbench_plugins.reports.page._blocks import Block, Cell, Detail, Table, cells, listing
from benchbench_plugins.reports.wording import fixed, grouped, percent, quality, small, target

_KINDS = {"best": "Best", "tied": "Tied with the best", "miss": "Miss"}


def instability(problem: ProblemResults, entries: Ranked, styles: Styles) -> Iterator[Block]:
    rows = [row for row, series in entries if row.instability >= 0 and not series.baseline]
    if not (repeats_tell(problem) and any(row.distinct_partitions > 1 for row in rows)):
        return
    causes = {
        "Seed": np.array([row.seed_instability for row in rows]),
        "Node order": np.array([row.order_instability for row in rows]),
    }
    if causes := {cause: shares for cause, shares in causes.items() if not np.isnan(shares).all()}:
        reading = (
            "The chance that two runs disagree when only the seed, or only the order of the nodes, "
            "differs. A dash means that there is no such pair. Where the seed shuffles the "
            "nodes, both measure one cause."
        )
        chart = charts.causes([row.algorithm for row in rows], causes, styles)
        yield Block("instability", "Seed or node order?", reading, {(): chart})


def trial_maps(problem: ProblemResults, entries: Ranked, detail: Detail) -> Iterator[Block]:
    varying = [
        series
        for row, series in entries
        if row.distinct_partitions + bool(row.failed) > 1
        and min(series.status.shape) > 1
        and not series.baseline
    ]
    if not (varying and hits_tell(problem)):
        return
    varying.sort(key=lambda series: problem.scored.series.index(series))
    reading = (
        "A cell for each trial, coloured by its answer; the legend gives "
        f"{problem.objective.symbol}. Rows of one colour mean that the seed decides, columns that "
        "the order does, and speckle that both do."
    )
    orders, seeds = np.max([series.partition.shape for series in varying], axis=0)
    if orders > detail.orders or seeds > detail.seeds:
        reading += f" At most the first {detail.orders} orders and {detail.seeds} seeds are shown."
    views = {
        (series.label,): charts.trial_map(problem, series, detail.orders, detail.seeds)
        for series in varying
    }
    yield Block("trials", "Every seed and order", reading, views)


def landscape(problem: ProblemResults) -> Iterator[Block]:
    table = problem.landscape
    pooled = table[table["algorithm"] == Results.POOLED]
    if len(pooled) < 2:
        return
    own = table[table["algorithm"] != Results.POOLED].drop_duplicates("algorithm")
    own = own[(own["trials"] > 1) | (own["share"] == 1)]  # Else no answer stands out.
    usual = dict(grouped(zip(own["partition"], own["algorithm"], strict=True)))
    three = partial(fixed, decimals=3)
    goal, best = problem.objective, problem.scored.q_reference
    likeness = [name for name, each in problem.measures.items() if each.against == "reference"]
    scores = {"Like the best": likeness[0]} if likeness else {}
    scores |= {each.title: each.name for each in problem.truth_measures[:1]}
    columns = {
        "Answer": [Cell(_KINDS[kind]) for kind in pooled["kind"]],
        "Share": [Cell(percent(share), share, bar=(share,)) for share in pooled["share"]],
        goal.symbol: cells(pooled["quality"], partial(quality, decimals=4, like=best)),
        "Gap": cells(pooled["gap"], small),
        "Groups": cells(pooled["communities"], "{:,}".format),
        **{heading: cells(pooled[name], three) for heading, name in scores.items()},
        "Commonest for": [listing(usual.get(each, []), 2) for each in pooled["partition"]],
    }
    heading, which = "The commonest answers", "The commonest distinct partitions"
    if pooled["trials"].max() == 1:
        heading, which = "Some of the answers", "No partition came twice. These are some of those"
    reading = (
        f"{which} in {pooled_runs(problem)}, with equal weight for each "
        "algorithm. A small gap with a low likeness to the best is a different reading of the "
        f"graph that scores almost as well as {target(problem.scored.proven, goal.symbol)}."
    )
    yield Block("landscape", heading, reading, {(): Table(columns)}, "full")
