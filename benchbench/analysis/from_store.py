"""Scores a problem's stored partitions, each distinct one once, against the best that is known."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from benchbench.analysis.every.near import read_near
from benchbench.analysis.every.pieces import piece_of, read_pieces
from benchbench.analysis.measuring import metric_columns
from benchbench.analysis.reference import reference_of
from benchbench.analysis.scored import ChanceTrials, ScoredProblem, Series, pieces
from benchbench.graphs.graph import Floats, Ints
from benchbench.graphs.partitions import canonical
from benchbench.planning.plan import ProblemPlan
from benchbench.plugin.kinds import Metric
from benchbench.problems.modularity import MODULARITY, modularity_sum
from benchbench.problems.objective import Objective
from benchbench.store.database import Store
from benchbench.store.records import NO_PARTITION, Grid, Status, encode_partitions
from benchbench.variants.resampling import kept_nodes


def score_problems(
    posed: Iterable[tuple[ProblemPlan, Objective]],
    store: Store,
    metrics: Sequence[Metric],
    faults: dict[str, str],
) -> list[ScoredProblem]:
    """Score a run. One problem's best partition may be the best of another on its graph too."""
    scored = []
    for _, same_graph in groupby(posed, key=lambda pair: pair[0].network):
        pairs = list(same_graph)
        alone = [score_problem(*pair, store, metrics, faults) for pair in pairs]
        found = [each for each in alone if len(each.partitions) and len(alone) > 1]
        bests = np.array([each.labels(np.zeros(1, np.int64))[0] for each in found])
        for (plan, objective), problem in zip(pairs, alone, strict=True):
            if problem in found:
                merits = objective.merits(bests)
                if merits.max() > merits[found.index(problem)] + objective.tolerance(merits.max()):
                    better = bests[merits.argmax()]
                    problem = score_problem(plan, objective, store, metrics, faults, better)
            scored.append(problem)
    return scored


def score_problem(
    plan: ProblemPlan,
    objective: Objective,
    store: Store,
    metrics: Sequence[Metric],
    faults: dict[str, str],
    from_elsewhere: Ints | None = None,
) -> ScoredProblem:
    """Score one problem. A metric that fails is left empty, and noted in `faults`."""
    network, n_nodes = plan.network, plan.network.graph.n_nodes
    grids = [store.grid(series) for series in plan.answering]
    variants = {series.variant: store.grid(series) for series in plan.chance}
    found = {
        f"the partition {grid.plan.label}" if grid.plan.fixed else grid.plan.label: grid.partitions[
            grid.status == Status.OK
        ]
        for grid in grids
    }
    answered = np.concatenate([*found.values(), np.empty(0, np.int64)])
    truth = network.truth if network.truth is not None and network.truth.min() >= 0 else None
    offered = {"the true groups": truth, "another problem of this run": from_elsewhere}
    others = _other_partitions(offered, objective, variants, store) if len(answered) else {}
    ids = np.unique(np.r_[answered, np.array(list(others.values()), np.int64)])
    merits, q, modularity, groups = _scores(objective, ids, store)
    tied = merits >= merits.max() - objective.tolerance(merits.max()) if len(ids) else merits > 0

    # Among ties the solver's own partition leads, so the reference does not change with the trials.
    solved = [grid.partitions[0] for grid in grids if grid.solution][:1]
    by_trials = np.isin(ids, answered)
    ranking = np.lexsort((-merits, ~(tied & by_trials), ~(tied & np.isin(ids, solved))))
    ranking = ranking[(by_trials | tied)[ranking]]
    ranked, rank = ids[ranking], np.full(len(ids), -1)
    rank[ranking] = np.arange(len(ranking))
    if len(ranked):
        objective.check(store.labels(ranked[:1], n_nodes))
    found |= {who: np.array([id_]) for who, id_ in others.items()}
    rows = {who: ids.searchsorted(theirs) for who, theirs in found.items() if len(theirs)}
    best_of = {who: float(q[at[merits[at].argmax()]]) for who, at in rows.items()}
    reference = reference_of(plan, objective, grids, best_of)
    q_reference = float(q[ranking[0]]) if len(ranked) else np.nan
    partitions = pd.DataFrame(
        {
            "partition": [f"p{id_:016x}" for id_ in ranked.astype(np.uint64).tolist()],
            "quality": q[ranking],
            "modularity": modularity[ranking],
            "gap": np.where(tied[ranking], 0.0, np.abs(q_reference - q[ranking])),
            "hit": tied[ranking],
            "communities": groups[ranking],
        }
    )
    ranged = read_pieces(plan, objective, store)
    met = [grid.partitions[grid.status == Status.OK] for grid in grids if not grid.plan.fixed]
    problem = ScoredProblem(
        network=network,
        objective=plan.objective,
        series=[_series(grid, store, ids, rank) for grid in grids[bool(plan.solver) :]],
        partitions=partitions,
        q_reference=q_reference,
        q_upper=q_reference if reference.proven else reference.bound,
        proven=reference.proven,
        solver=reference.solver,
        q_truth=None if truth is None else objective.score(truth),
        labels=lambda rows: store.labels(ranked[rows], n_nodes),
        chance=_chance(plan, variants, store),
        near=read_near(plan, objective, store, np.concatenate([ids[:0], *met])),
        pieces=ranged,
        piece=piece_of(plan, objective, ranged, store.labels(ranked[:1], n_nodes))
        if ranged and len(ranked)
        else None,
        finder=""
        if (tied & by_trials).any()
        else next((who for who, id_ in others.items() if id_ == ranked[0]), ""),
    )
    measured = metric_columns(
        network, problem.resolution, len(partitions), problem.labels, metrics, faults
    )
    return replace(problem, partitions=partitions.assign(**measured))


def _other_partitions(
    offered: Mapping[str, Ints | None],
    objective: Objective,
    variants: Mapping[Any, Grid],
    store: Store,
) -> dict[str, int]:
    """The ids of the partitions that no listed algorithm gave, but that may be the best known."""
    others = {}
    for who, given in offered.items():
        if given is not None:
            labels = given.astype(np.int64)
            labels[objective.lone] = len(labels) + np.arange(len(objective.lone))
            [id_], stored = encode_partitions(objective.graph, canonical(labels)[None])
            store.add("", [], stored)
            others[who] = int(id_)
    if (grid := variants.get("rewired")) and grid.partitions[0] != NO_PARTITION:
        others["the test against chance"] = int(grid.partitions[0])
    return others


def _scores(objective: Objective, ids: Ints, store: Store) -> tuple[Any, Floats, Floats, Ints]:
    """Each partition's merit, value, modularity and number of groups."""
    graph, is_modularity = objective.graph, objective.name == MODULARITY
    plain = None if is_modularity or graph.signed else modularity_sum(graph)
    merits, modularity, groups = [np.empty(0, np.int64)], [np.empty(0)], [np.empty(0, np.int64)]
    for piece in pieces(ids, graph):
        labels = store.labels(piece, graph.n_nodes)
        merits.append(objective.merits(labels))
        modularity.append(
            plain.values(plain.sums(labels)) if plain else np.full(len(piece), np.nan)
        )
        groups.append(labels.max(axis=1) + 1)
    merit = np.concatenate(merits)
    q = objective.values(merit)
    return merit, q, q if is_modularity else np.concatenate(modularity), np.concatenate(groups)


def _chance(plan: ProblemPlan, variants: Mapping[Any, Grid], store: Store) -> ChanceTrials:
    """A series counts only if all its trials finished, since those that failed are no sample."""
    chance, graph = ChanceTrials(reason=plan.untested), plan.network.graph
    for variant, grid in variants.items():
        if (grid.status != Status.OK).any():
            chance = replace(chance, reason=f"the search of the {grid.plan.label} did not finish")
        elif variant == "rewired":
            chance = replace(chance, observed=float(grid.values[0]), rewired=grid.values[1:])
        else:
            labels = store.labels(grid.partitions, graph.n_nodes)
            resampled = np.full_like(labels, -1)
            for draw in range(len(labels)):
                kept = kept_nodes(graph, draw)
                resampled[draw, kept] = labels[draw, kept]
            chance = replace(chance, resampled=resampled)
    return chance


def _series(grid: Grid, store: Store, ids: Ints, rank: Ints) -> Series:
    plan, status = grid.plan, grid.status
    skipped = plan.skipped
    if grid.declined:
        skipped = grid.records[grid.record[0]].message or "declined this graph"
    size, shape = (0, (0, 0)) if skipped else (len(status), plan.shape)
    status = np.where(status == Status.SKIPPED, Status.ERROR, status)[:size].astype(np.int8)
    partition = np.full(size, -1, np.int32)
    ok = np.flatnonzero(status == Status.OK)
    partition[ok] = rank[ids.searchsorted(grid.partitions[ok])]
    steps = store.note(plan.steps_key) if plan.explains and len(ok) else None
    trials_of = np.bincount(grid.record[:size] + 1, minlength=len(grid.records) + 1)[1:].tolist()
    records = [
        (record, count) for record, count in zip(grid.records, trials_of, strict=True) if count
    ]
    peaks = [each.peak_bytes for each in grid.records if each.peak_bytes is not None]
    last_run = store.run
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
        messages={
            trial: grid.records[grid.record[trial]].message for trial in grid.failed.tolist()
        },
        hierarchy=[(groups, q) for groups, q in steps or []],
        cpu_seconds=grid.cpu_seconds[:size].reshape(shape),
        stem=plan.stem,
        shown=plan.shown,
        seeks=plan.seeks,
        fixed=plan.fixed,
        budget=plan.budget,
        peak_bytes=max(peaks, default=np.nan),
        optimises=plan.optimises,
        machines=frozenset(
            record.machine for record, _ in records if record.status is Status.OK and not plan.fixed
        ),
        reused=sum(count for record, count in records if record.run != last_run),
    )
