"""Scores a problem's stored partitions, each distinct one once, against the best that is known."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from benchbench.analysis.reference import reference_of
from benchbench.analysis.scored import ScoredProblem, Series, pieces
from benchbench.errors import describe
from benchbench.graphs.graph import Floats, Ints
from benchbench.graphs.modularity import Modularity, modularity
from benchbench.planning.plan import ProblemPlan
from benchbench.plugin.kinds import Metric
from benchbench.store.blocks import Grid, Status
from benchbench.store.database import Store


def score_problem(
    plan: ProblemPlan, store: Store, metrics: Sequence[Metric], faults: dict[str, str]
) -> ScoredProblem:
    """Score one problem. A metric that fails is left empty, and noted in `faults`."""
    network, n_nodes = plan.network, plan.network.graph.n_nodes
    grids = [store.grid(series) for series in plan.all_series]
    found = [grid.partitions[grid.status == Status.OK] for grid in grids]
    ids = np.unique(np.concatenate([*found, np.empty(0, np.int64)]))
    scorer = Modularity(network.graph, plan.resolution)
    numerators, groups = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for piece in pieces(ids, network.graph):
        labels = store.labels(piece, n_nodes)
        numerators.append(scorer.numerators(labels))
        groups.append(labels.max(axis=1) + 1)
    scores = np.concatenate(numerators)

    # Among ties the solver's own partition leads, so the reference does not change with the trials.
    solved = [grid.partitions[0] for grid in grids if grid.solution][:1]
    tied = scores >= scores.max(initial=-(2**62)) - scorer.tolerance
    ranking = np.lexsort((-scores, ~(tied & np.isin(ids, solved))))
    ranked, rank = ids[ranking], ranking.argsort()
    q = scores[ranking] / scorer.denominator
    series = [_series(grid, store, ids, rank) for grid in grids]
    best_of = {each.label: q[each.counts()[0]].max(initial=-np.inf) for each in series}
    q_truth = None
    if network.truth is not None and network.truth.min() >= 0:
        q_truth = modularity(network.graph, network.truth, plan.resolution)
        best_of["the ground truth"] = q_truth
    reference = reference_of(plan, grids, best_of)
    q_reference = float(q[0]) if len(q) else np.nan
    partitions = pd.DataFrame(
        {
            "partition": [f"p{id_:016x}" for id_ in ranked.astype(np.uint64).tolist()],
            "modularity": q,
            "gap": np.where(tied[ranking], 0.0, q_reference - q),
            "hit": tied[ranking],
            "communities": np.concatenate(groups)[ranking],
        }
    )
    problem = ScoredProblem(
        network=network,
        resolution=plan.resolution,
        series=series[len(series) - len(plan.series) :],
        partitions=partitions,
        q_reference=q_reference,
        q_upper=q_reference if reference.proven else max(reference.upper, q_reference),
        proven=reference.proven,
        solver=reference.solver,
        q_truth=q_truth,
        labels=lambda rows: store.labels(ranked[rows], n_nodes),
    )
    return replace(
        problem, partitions=partitions.assign(**_metric_columns(problem, metrics, faults))
    )


def _series(grid: Grid, store: Store, ids: Ints, rank: Ints) -> Series:
    plan, status = grid.plan, grid.status
    skipped = plan.skipped
    if grid.declined:
        skipped = grid.blocks[grid.block[0]].message or "declined this graph"
    size, shape = (0, (0, 0)) if skipped else (len(status), plan.shape)
    status = np.where(status == Status.SKIPPED, Status.ERROR, status)[:size].astype(np.int8)
    partition = np.full(size, -1, np.int32)
    ok = np.flatnonzero(status == Status.OK)
    partition[ok] = rank[ids.searchsorted(grid.partitions[ok])]
    steps = store.note(plan.steps_key) if plan.explains and len(ok) else None
    return Series(
        label=plan.label,
        name=plan.name,
        parameters=plan.parameters,
        exact=plan.exact,
        baseline=plan.baseline,
        ignored=plan.ignored,
        skipped=skipped,
        seeds=plan.seeds,
        orders=[] if skipped else plan.orders.names,
        all_orders=plan.orders.choice == "all",
        status=status.reshape(shape),
        partition=partition.reshape(shape),
        seconds=grid.seconds[:size].reshape(shape),
        messages={trial: grid.blocks[grid.block[trial]].message for trial in grid.failed.tolist()},
        hierarchy=[(groups, q) for groups, q in steps or []],
    )


def _metric_columns(
    problem: ScoredProblem, metrics: Sequence[Metric], faults: dict[str, str]
) -> dict[str, Floats]:
    network, rows = problem.network, np.arange(len(problem.partitions))
    columns = {metric.name: np.full(len(rows), np.nan) for metric in metrics}
    if not len(rows):
        return columns
    reference = problem.labels(rows[:1])[0]
    shared: dict[str, Any] = {"graph": network.graph, "resolution": problem.resolution}
    every_node = shared | {"truth": _frozen(network.truth), "reference": reference}
    usable = [each for each in metrics if network.truth is not None or not each.takes("truth")]
    covered = None if network.truth is None or network.truth.min() >= 0 else network.truth >= 0
    covered_nodes = every_node
    if covered is not None:
        subset = {name: _frozen(every_node[name][covered]) for name in ("truth", "reference")}
        covered_nodes = shared | subset
    for piece, labels in problem.blocks(rows):
        covered_labels = labels if covered is None else _frozen(labels[:, covered])
        for metric in list(usable):
            narrowed = metric.takes("truth") and not metric.takes("graph")
            seen, offered = (covered_labels, covered_nodes) if narrowed else (labels, every_node)
            try:
                columns[metric.name][piece] = _measure(metric, seen, offered)
            except (Exception, SystemExit) as error:
                faults[f"the metric {metric.name}"] = describe(error)
                columns[metric.name][:] = np.nan
                usable.remove(metric)
    return columns


def _measure(metric: Metric, labels: Ints, offered: dict[str, Any]) -> Floats:
    arguments = {name: value for name, value in offered.items() if metric.takes(name)}
    if "graph" in arguments:
        arguments["graph"] = copy.copy(arguments["graph"])
    if metric.batch:
        return np.asarray(metric(labels, **arguments), np.float64).reshape(len(labels))
    return np.array([float(metric(row, **arguments)) for row in labels])


def _frozen(array: Any) -> Any:
    if array is not None:
        array = np.array(array, order="C")
        array.setflags(write=False)
    return array
