"""Keeps the values of users' own metrics, so that a report without their code still has them."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchbench.plugin.kinds import Metric
from benchbench.store.database import Store

if TYPE_CHECKING:
    from benchbench.analysis.scored import ScoredProblem

_KEY = "metrics"
_TRAITS = ("title", "lower_is_better", "headline", "flaw")


def keep_metrics(store: Store, metrics: list[Metric], problems: list["ScoredProblem"]) -> None:
    """Store these metrics' values, by problem and partition."""
    kept = {
        metric.name: {trait: getattr(metric, trait) for trait in _TRAITS}
        | {"values": [_by_id(problem.partitions, metric.name) for problem in problems]}
        for metric in metrics
    }
    store.put_note(_KEY, (store.note(_KEY) or {}) | kept)


def with_kept_metrics(
    store: Store, loaded: list[Metric], problems: list["ScoredProblem"]
) -> tuple[list[Metric], list["ScoredProblem"]]:
    """The stored metrics that are not loaded, and the problems with their columns added."""
    names, missing = {metric.name for metric in loaded}, []
    for name, kept in (store.note(_KEY) or {}).items():
        if name not in names:
            missing.append(Metric(_not_loaded, name, **{t: kept[t] for t in _TRAITS if t in kept}))
            tables = (problem.partitions for problem in problems)
            filled = [
                table.assign(**{name: table["partition"].map(values).astype(float)})
                for table, values in zip(tables, kept["values"], strict=True)
            ]
            problems = [replace(p, partitions=t) for p, t in zip(problems, filled, strict=True)]
    return missing, problems


def forget_metrics(store: Store) -> None:
    """A new run has the metrics that it is given, and no others."""
    store.put_note(_KEY, {})


def _by_id(partitions: Any, name: str) -> dict[str, float]:
    return dict(zip(partitions["partition"].tolist(), partitions[name].tolist(), strict=True))


def _not_loaded(labels: Any) -> float:
    raise LookupError("only its values are stored")
