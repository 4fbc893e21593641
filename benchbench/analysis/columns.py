"""What the tables' columns are called in reports, and which way each is better."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter

from benchbench.errors import InputError, did_you_mean
from benchbench.plugin.kinds import Metric

OF_THE_OBJECTIVE = frozenset({"q_best", "q_mean", "q_worst"})
"""Columns of the summary that are better whichever way the objective is."""
IN_ITS_UNIT = OF_THE_OBJECTIVE | {"gap_mean", "q_std"}
TIMES = frozenset({"seconds_mean", "seconds_99", "cpu_seconds_mean", "cpu_seconds_99"})

_LOWER = TIMES | {
    *("gap_mean", "q_std", "failed", "not_run", "restarts_99", "distinct_partitions"),
    "peak_memory_mb",
    *("instability", "seed_instability", "order_instability"),
}
_HIGHER = {"hits", "hit_rate", "hit_low", "hit_high", "modal_share", "similarity"}
_TITLES = {
    **{"gap_mean": "gap", "q_best": "best value", "q_mean": "value", "q_worst": "worst value"},
    **{"seconds_mean": "wall time", "cpu_seconds_mean": "CPU time", "peak_memory_mb": "memory"},
}


@dataclass(frozen=True)
class Measure:
    """What a report knows of a metric."""

    name: str
    title: str
    lower_is_better: bool | None
    """None if neither way is better."""
    against: str
    """What it compares a partition with: "truth", "cover", "reference", or "" for none."""
    headline: int
    """Its place among the metrics that reports lead with, from 1; 0 if it has none."""
    flaw: str = ""
    """What a partition has if its value is above 0, which the findings then say."""
    asked_for: bool = False
    """Whether the user wrote it to be shown, or ranks by it."""

    @classmethod
    def of(cls, metric: Metric, asked_for: bool = False) -> "Measure":
        """As the metric declares itself."""
        against = next(filter(metric.takes, ("truth", "cover", "reference")), "")
        declared = metric.lower_is_better, against, metric.headline, metric.flaw
        return cls(metric.name, metric.title or metric.name, *declared, asked_for)

    @property
    def mean(self) -> str:
        """Its column in the summary."""
        return f"{self.name}_mean"

    @property
    def sign(self) -> int:
        """What makes a value higher when it is better."""
        return -1 if self.lower_is_better else 1


def truth_measures(measures: Mapping[str, Measure], overlapping: bool = False) -> list[Measure]:
    """The headline metrics in their order, or failing those, all that take the true groups."""
    against = "cover" if overlapping else "truth"
    chosen = [measure for measure in measures.values() if measure.against == against]
    return sorted((each for each in chosen if each.headline), key=attrgetter("headline")) or chosen


def _directions(measures: Mapping[str, Measure]) -> dict[str, bool | None]:
    known: dict[str, bool | None] = {each.mean: each.lower_is_better for each in measures.values()}
    return known | dict.fromkeys(_LOWER, True) | dict.fromkeys(_HIGHER, False)


def ranked_column(wanted: str | None, measures: Mapping[str, Measure]) -> str:
    """The column of the summary that the config's `rank_by` stands for."""
    directions = _directions(measures)
    known = {*directions, *OF_THE_OBJECTIVE}
    column = next((c for c in (f"{wanted or 'gap'}_mean", wanted) if c in known), None)
    if column is None:
        fix = did_you_mean(wanted, {*measures, *known} - {each.mean for each in measures.values()})
        raise InputError(f"rank_by: {wanted!r} is no metric, nor a column to rank by; {fix}")
    if directions.get(column, True) is None:
        raise InputError(
            f"rank_by: the metric {column.removesuffix('_mean')} does not say which way is better; "
            "give it @metric(lower_is_better=True) or False"
        )
    return column


def title_of(column: str, measures: Mapping[str, Measure]) -> str:
    """A column of the summary, as a sentence names it."""
    titles = _TITLES | {each.mean: each.title for each in measures.values()}
    return titles.get(column, column.replace("_", " "))


def lower_is_better(column: str, measures: Mapping[str, Measure]) -> bool:
    """The direction of a column of the summary that does not follow the objective."""
    if (lower := _directions(measures).get(column)) is None:
        raise InputError(
            f"rank: {column!r} does not say which way is better; pass lower_is_better=True or False"
        )
    return lower
