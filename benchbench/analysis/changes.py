"""Whether an algorithm's answers got better from one run to another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from benchbench.analysis.across.rankings import (
    LEVEL,
    Ranking,
    holm,
    independent_samples,
    signed_ranks,
    wilcoxon_p,
)
from benchbench.analysis.measuring import metric_columns
from benchbench.analysis.pairing import Pairs
from benchbench.analysis.runs.paired import Change, paired_change
from benchbench.analysis.scored import pieces
from benchbench.errors import InputError
from benchbench.graphs.graph import Floats, Ints
from benchbench.plugin.kinds import Metric
from benchbench.problems.modularity import MODULARITY
from benchbench.problems.objective import Objective

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two runs side by side. docs/comparing.md explains each column."""

    problems: pd.DataFrame
    """A row per algorithm and problem."""
    overall: pd.DataFrame
    """A row per algorithm, with independent graphs as the sample."""
    unpaired: list[str]
    """The later run's problems and algorithms that share no trial with the earlier one."""


def comparison(
    every: Sequence[tuple[Pairs, Objective]], metric: Metric | None, unpaired: list[str]
) -> Comparison:
    """Compare by a metric, or by the objective. The later run's code scores both sides."""
    table = pd.DataFrame([_row(pairs, objective, metric) for pairs, objective in every])
    sign = np.where(table["lower_is_better"], -1, 1)
    tested = table[table["p"].notna()].groupby("algorithm")["p"]
    table["p_holm"] = tested.transform(lambda p: holm(p.to_numpy()))
    table["verdict"] = _verdicts(sign * table["change"], table["p_holm"])
    table.loc[table["better"] + table["worse"] == 0, "verdict"] = "same"
    table.loc[table["pairs"] == 0, "verdict"] = ""
    gains = sign * table["change"]
    if not metric and (table["objective"] != MODULARITY).any():
        gains = np.sign(gains)  # Values on different graphs have different units.
    samples = independent_samples([pairs.problem.network for pairs, _ in every])
    by_graph = gains.groupby([table["algorithm"], np.array(samples)], sort=False).mean()
    overall = pd.DataFrame(
        {"algorithm": label} | _across(own.dropna().to_numpy())
        for label, own in by_graph.groupby(level=0, sort=False)
    )
    return Comparison(table, overall, unpaired)


def _verdicts(gain: Any, p: Any) -> Any:
    return np.where(p <= LEVEL, np.where(gain > 0, "better", "worse"), "unclear")


def _across(gains: Floats) -> dict[str, Any]:
    p = wilcoxon_p(gains) if len(gains) >= Ranking.FEWEST_SAMPLES else np.nan
    counts = {"graphs": len(gains), "better": (gains > 0).sum(), "worse": (gains < 0).sum()}
    return counts | {"p": p, "verdict": str(_verdicts(signed_ranks(gains), p))}


def _row(pairs: Pairs, objective: Objective, metric: Metric | None) -> dict[str, Any]:
    old, new, goal = pairs.before, pairs.after, objective.goal
    before, after = _values(pairs, objective, metric)
    differences = after - before
    both = ~np.isnan(differences)
    scale = 1.0 if metric else objective.magnitude
    differences[np.abs(differences) <= _ROUNDING * np.maximum(scale, np.abs(after))] = 0
    change = paired_change(differences, pairs.seeds is not None)
    if pairs.seeds is None and old.plan.orders.choice == new.plan.orders.choice == "all":
        exact = Change(change.mean, change.mean, change.mean, float(change.mean == 0))
        change = exact if both.all() else change  # Every possible trial ran.
    lower = bool(metric.lower_is_better) if metric else goal.lower_is_better
    gains = differences * (-1 if lower else 1)

    other_algorithm = old.plan.label == new.plan.label and old.plan.name != new.plan.name

    def mean(values: Floats) -> float:
        return float(values[both].mean()) if both.any() else np.nan

    return {
        "algorithm": new.plan.label,
        "earlier": old.plan.name if other_algorithm else old.plan.label,
        "problem": pairs.problem.title,
        "graph": pairs.problem.network.label,
        "objective": goal.label,
        "resolution": goal.resolution,
        "measure": (metric.title or metric.name) if metric else goal.title,
        "lower_is_better": lower,
        "seeds": both.shape[1],
        "orders": both.shape[0],
        "pairs": int(both.sum()),
        "differ": int(pairs.differing.sum()),
        "better": int((gains > 0).sum()),
        "worse": int((gains < 0).sum()),
        "failed_before": int((pairs.ran & ~old.ok).sum()),
        "failed_after": int((pairs.ran & ~new.ok).sum()),
        "before": mean(before),
        "after": mean(after),
        **dict(zip(("change", "change_low", "change_high", "p"), change, strict=True)),
        "cpu_ratio": mean(new.cpu_seconds) / (mean(old.cpu_seconds) or np.nan),
    }


def _values(pairs: Pairs, objective: Objective, metric: Metric | None) -> tuple[Floats, Floats]:
    """Each side's score of each trial, or NaN. Each distinct partition is scored once."""
    network, sides = pairs.problem.network, (pairs.before, pairs.after)
    n_nodes, ids = network.graph.n_nodes, np.union1d(*(s.partitions[s.ok] for s in sides))
    is_old = np.isin(ids, pairs.before.partitions)

    def labels_of(rows: Ints) -> Ints:
        labels = np.empty((len(rows), n_nodes), np.int32)
        for side, own in zip(sides, (is_old[rows], ~is_old[rows]), strict=True):
            labels[own] = side.store.labels(ids[rows[own]], n_nodes)
        labels.setflags(write=False)
        return labels

    parts = [objective.score(labels_of(p)) for p in pieces(np.arange(len(ids)), network.graph)]
    scores = np.concatenate([np.empty(0), *parts])
    if metric:
        ranked, faults = np.argsort(-objective.goal.sign * scores), dict[str, str]()
        scores[ranked] = metric_columns(
            network,
            objective.resolution,
            len(ids),
            lambda r: labels_of(ranked[r]),
            [metric],
            faults,
        )[metric.name]
        for who, reason in faults.items():
            raise InputError(f"{who} raised {reason}; fix it, or compare by another")
    scores = np.r_[scores, np.nan]
    before, after = (scores[np.where(s.ok, ids.searchsorted(s.partitions), -1)] for s in sides)
    return before, after
