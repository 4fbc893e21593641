"""What the tables' columns are called in reports, and which way each is better."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter

from benchbench.errors import InputError
from benchbench.plugin.kinds import Metric

OF_THE_OBJECTIVE = frozenset({"q_best", "q_mean", "q_worst"})
"""Columns of the summary that are better whichever way the objective is."""
IN_ITS_UNIT = OF_THE_OBJECTIVE | {"gap_mean", "q_std"}
TIMES = frozenset({"seconds_mean", "seconds_99", "cpu_seconds_mean", "cpu_seconds_99"})

_LOWER = TIMES | {
    *("gap_mean", "q_std", "failed", "not_run", "restarts_99", "distinct_partitions"),
    *("instability", "seed_instability", "order_instability"),
}
_HIGHER = {"hits", "hit_rate", "hit_low", "hit_high", "modal_share", "similarity"}


@dataclass(frozen=True)
class Measure:
    """What a report knows of a metric."""

    name: str
    title: str
    lower_is_better: bool | None
    """None if neither way is better."""
    against: str
    """What it compares a partition with: "truth", "reference", or "" for neither."""
    headline: int
    """Its place among the metrics that reports lead with, from 1; 0 if it has none."""

    @classmethod
    def of(cls, metric: Metric) -> "Measure":
        """As the metric declares itself."""
        against = next(filter(metric.takes, ("truth", "reference")), "")
        title = metric.title or metric.name
        return cls(metric.name, title, metric.lower_is_better, against, metric.headline)

    @property
    def mean(self) -> str:
        """Its column in the summary."""
        return f"{self.name}_mean"

    @property
    def sign(self) -> int:
        """What makes a value higher when it is better."""
        return -1 if self.lower_is_better else 1


def truth_measures(measures: Mapping[str, Measure]) -> list[Measure]:
    """The headline metrics in their order, or failing those, all that take the true groups."""
    chosen = [measure for measure in measures.values() if measure.against == "truth"]
    return sorted((each for each in chosen if each.headline), key=attrgetter("headline")) or chosen


def lower_is_better(column: str, measures: Mapping[str, Measure]) -> bool:
    """The direction of a column of the summary that does not follow the objective."""
    known: dict[str, bool | None] = {each.mean: each.lower_is_better for each in measures.values()}
    known |= dict.fromkeys(_LOWER, True) | dict.fromkeys(_HIGHER, False)
    if (lower := known.get(column)) is None:
        raise InputError(
            f"rank: {column!r} does not say which way is better; pass lower_is_better=True or False"
        )
    return lower
