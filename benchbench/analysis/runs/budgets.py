"""What each algorithm gives in equal CPU time, estimated from its stored trials."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchbench.analysis.place import PLACE, place_of
from benchbench.analysis.runs.summary import NOT_RUN, attempt_times, is_census
from benchbench.analysis.scored import ScoredProblem, Series
from benchbench.graphs.graph import Floats, Ints
from benchbench.plugin.labels import label_of

COLUMNS = [
    *(*PLACE, "algorithm", "budget", "runs", "q_mean", "gap_mean", "hit_rate", "hit_low"),
    *("hit_high", "finished", "cpu_seconds", "trials", "too_few", "overrun"),
]

_REPLAYS = 2**14
_LONGEST_STREAM = 2**21
_MANY_RUNS = 50
"""From here on, chance hardly changes how many runs fit."""
_TRIALS_PER_RUN = 2
_SURE = 0.99
_LATE, _OFTEN = 1.1, 0.1


class Restarts(NamedTuple):
    """The outcome of restarting until the time is up."""

    runs: float
    """How many end in time, on average."""
    chances: Floats
    """For each trial, best first, the chance that it is the best of those."""


def restarts(seconds: Floats, budget: float) -> Restarts:
    """Draw trials, which are listed best first, until one would end past the budget.

    Slow runs may be the good ones, so each trial keeps its own time.
    """
    count = len(seconds)
    seconds = np.maximum(seconds, 1e-9)
    runs = budget / seconds.mean()
    if budget >= _MANY_RUNS * (seconds @ seconds) / seconds.sum():
        none_better = (1 - np.arange(count + 1) / count) ** np.floor(runs)
        return Restarts(float(np.floor(runs)), -np.diff(none_better))
    # Every trial starts equally many replays, which makes the figures exact where one run fits.
    rounds = -(-int(np.clip(1000 * runs, _REPLAYS, _LONGEST_STREAM)) // count)
    drawn = np.random.RandomState(0).permutation(np.repeat(np.arange(count), rounds))
    starts = np.arange(0, len(drawn), 1 + int(runs // _MANY_RUNS))
    stream = np.r_[drawn, drawn]
    clock = np.r_[0, np.cumsum(seconds[stream])]
    ends = clock.searchsorted(clock[starts] + budget * (1 + 1e-9), "right") - 1
    ends = ends.clip(max=len(stream) - 1)
    best = np.minimum.reduceat(stream, np.c_[starts, ends].ravel())[::2][ends > starts]
    return Restarts(float((ends - starts).mean()), np.bincount(best, None, count) / len(starts))


def entrant(series: Series) -> str:
    """Its label in the budgets, where one algorithm's time limits share a label."""
    if series.budget is None:
        return series.label
    return label_of(series.stem, {k: v for k, v in series.shown.items() if k != "time_limit"})


def budget_table(problem: ScoredProblem, rows: list[Any], budgets: Sequence[float]) -> pd.DataFrame:
    """A row per algorithm and budget. `rows` are the problem's summary."""
    table = [
        place_of(problem)
        | {"algorithm": entrant(row.series), "budget": float(budget), "trials": row.trials}
        | _within(problem, row, budget)
        for row in rows
        if row.trials and not row.series.fixed
        for budget in sorted(budgets)
        if row.series.budget in (None, budget)
    ]
    return pd.DataFrame(table, columns=COLUMNS)


def _within(problem: ScoredProblem, row: Any, budget: float) -> dict[str, Any]:
    series, failed = row.series, len(problem.partitions)
    ran = series.status != NOT_RUN
    found = np.where(series.partition < 0, failed, series.partition)[ran]
    best_first = np.argsort(found, kind="stable")
    found, seconds = found[best_first], _times(series)[ran][best_first]
    limited = series.budget is not None
    runs, chances = (
        Restarts(1, np.full(len(found), 1 / len(found))) if limited else restarts(seconds, budget)
    )
    answered = found < failed
    figures = _expected(problem, found[answered], chances[answered])
    if limited:
        figures["hit_rate"], low, high = row.hit_rate, row.hit_low, row.hit_high
    else:
        low, high = _hit_interval(row, figures["hit_rate"], runs)
    few = _TRIALS_PER_RUN * runs > _independent(series) and runs > 1
    return figures | {
        "runs": float(runs),
        "hit_low": low,
        "hit_high": high,
        "cpu_seconds": min(runs * seconds.mean(), np.inf if limited else budget),
        "too_few": few and low < _SURE and not is_census(series),
        "overrun": limited and bool((seconds > _LATE * budget).mean() > _OFTEN),
    }


def _times(series: Series) -> Floats:
    """Wall time stands in where a store has no CPU time, and the mean where it has neither."""
    times = attempt_times(series, "cpu_seconds")
    times = np.where(np.isnan(times), series.seconds, times)
    known = times[~np.isnan(times)]
    return np.where(np.isnan(times), known.mean() if len(known) else 0, times)


def _expected(problem: ScoredProblem, found: Ints, chances: Floats) -> dict[str, float]:
    finished = float(chances.sum())
    if not finished:
        return {"finished": 0.0, "hit_rate": 0.0}
    gap, hit = (problem.partitions[name].to_numpy(float)[found] for name in ("gap", "hit"))
    gap_mean = float(chances @ gap) / finished
    return {
        "q_mean": problem.q_reference - problem.objective.sign * gap_mean,
        "gap_mean": gap_mean,
        "hit_rate": round(float(chances @ hit), 12),
        "finished": round(finished, 12),
    }


def _hit_interval(row: Any, rate: float, runs: float) -> tuple[float, float]:
    """Carry the interval of one run's hit rate over to all the runs."""
    if not runs or row.hit_low == row.hit_high:
        return rate, rate
    if runs < 1:  # At most the share that ends in time can hit.
        return min(rate, runs * row.hit_low), max(rate, runs * row.hit_high)
    low, high = (1 - (1 - end) ** runs for end in (row.hit_low, row.hit_high))
    return min(low, rate), max(high, rate)


def _independent(series: Series) -> int:
    """The trials, less those that only repeat others because the seed or the order is ignored."""
    found = series.partition
    orders_alike, seeds_alike = (found == found[:1]).all(), (found == found[:, :1]).all()
    if orders_alike != seeds_alike:
        return int(found.shape[1 if orders_alike else 0])
    return int(max(found.shape) if orders_alike else (series.status != NOT_RUN).sum())
