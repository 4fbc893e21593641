"""A row for each algorithm on a problem, and what it costs to restart it."""

from typing import Any

import numpy as np
import pandas as pd

from benchbench.analysis.place import PLACE, place_of
from benchbench.analysis.runs import rates
from benchbench.analysis.runs.similarity import similarity
from benchbench.analysis.scored import ScoredProblem, Series
from benchbench.graphs.graph import Floats

OK, NOT_RUN = Series.STATUSES.index("ok"), Series.STATUSES.index("not_run")

_CLOCKS = ("seconds", "cpu_seconds")
_RESTARTS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 500, 1000)


def summarise(problem: ScoredProblem, metrics: list[str]) -> dict[str, list[Any]]:
    """The summary's columns, with a row per algorithm in the order of `problem.series`."""
    columns = [
        *(*PLACE, "algorithm", "nodes", "edges"),
        *("trials", "failed", "skipped", "ignored", "optimises"),
        *("q_reference", "q_upper", "proven"),
        *("q_best", "q_mean", "q_std", "q_worst", "gap_mean"),
        *("hit_rate", "hit_low", "hit_high", "restarts_99"),
        *("instability", "seed_instability", "order_instability", "similarity"),
        *("distinct_partitions", "modal_share", "communities_mean"),
        *(f"{metric}_mean" for metric in metrics),
        *("seconds_mean", "seconds_99", "cpu_seconds_mean", "cpu_seconds_99", "machines"),
        *("hits", "effective_trials", "not_run", "peak_memory_mb"),
        *(f"{metric}_std" for metric in metrics),
    ]
    scores = {name: column.to_numpy() for name, column in problem.partitions.items()}
    rows = [
        _what_ran(problem, series)
        | _quality(problem, series, scores, metrics)
        | _rates(problem, series)
        for series in problem.series
    ]
    return {name: [row.get(name, np.nan) for row in rows] for name in columns}


def _what_ran(problem: ScoredProblem, series: Series) -> dict[str, Any]:
    ran = int((series.status != NOT_RUN).sum())
    return {
        **place_of(problem),
        "algorithm": series.label,
        "nodes": problem.network.graph.n_nodes,
        "edges": problem.network.graph.n_edges,
        "trials": ran,
        "failed": ran - int((series.status == OK).sum()),
        "not_run": series.status.size - ran,
        "skipped": series.skipped,
        "ignored": ", ".join(series.ignored),
        "optimises": series.optimises,
        "machines": " ".join(sorted(machine or "unknown" for machine in series.machines)),
        "peak_memory_mb": series.peak_bytes / 1e6,
        "q_reference": problem.q_reference,
        "q_upper": problem.q_upper,
        "proven": problem.proven,
    }


def _quality(
    problem: ScoredProblem, series: Series, scores: dict[str, Any], metrics: list[str]
) -> dict[str, Any]:
    rows, counts = series.counts()
    if not len(rows):
        return {"distinct_partitions": 0}
    shares = counts / counts.sum()

    def mean(column: str) -> float:
        values = scores[column][rows].astype(float)
        return float(values[0] + shares @ (values - values[0]))  # Exact when all are equal.

    def std(column: str) -> float:
        squares = counts @ np.square(scores[column][rows] - mean(column))
        return float(np.sqrt(squares / (counts.sum() - 1))) if counts.sum() > 1 else np.nan

    q = scores["quality"][rows]  # From the best down.
    steadiness = rates.instability(series.partition)
    return {
        "q_best": q[0],
        "q_mean": mean("quality"),
        "q_std": std("quality"),
        "q_worst": q[-1],
        "instability": steadiness.overall,
        "seed_instability": steadiness.seed,
        "order_instability": steadiness.order,
        "similarity": similarity(problem, series),
        "distinct_partitions": len(rows),
        "modal_share": shares.max(),
        **{f"{c}_mean": getattr(series, c)[series.status == OK].mean() for c in _CLOCKS},
        **{f"{column}_mean": mean(column) for column in ("gap", "communities", *metrics)},
        **{f"{metric}_std": std(metric) for metric in metrics},
    }


def _rates(problem: ScoredProblem, series: Series) -> dict[str, Any]:
    ran = series.status != NOT_RUN
    if not ran.any():
        return {"hits": 0}
    # A trial without a partition has row -1, which is the miss appended here.
    hits = np.append(problem.partitions["hit"].to_numpy(bool), False)[series.partition]
    rate = float(hits.sum() / ran.sum())
    count = rates.effective_trials(hits, ran, series.seeds is not None, series.partition)
    low, high = (rate, rate) if is_census(series) else rates.interval(rate, count)
    row = {"hits": int(hits.sum()), "hit_rate": rate, "hit_low": low, "hit_high": high}
    if problem.proven and rate > 0 and not series.fixed:
        # The measured rate would promise too much, most of all after a few lucky hits.
        row["restarts_99"] = rates.restarts_for_99(low)
        row |= {f"{c}_99": row["restarts_99"] * _per_attempt(series, c) for c in _CLOCKS}
    return row | {"effective_trials": count}


def is_census(series: Series) -> bool:
    """Whether every possible trial ran, so that rates are exact."""
    complete = series.exact or series.fixed or (series.all_orders and series.seeds is None)
    return complete and bool((series.status != NOT_RUN).all())


def attempt_times(series: Series, clock: str) -> Floats:
    """A trial that was killed leaves no CPU time, and has most likely been busy throughout."""
    times = getattr(series, clock)
    return np.where(np.isnan(times) & (series.status != OK), series.seconds, times)


def _per_attempt(series: Series, clock: str) -> float:
    """Failed trials count, since whoever restarts waits for those too."""
    times = attempt_times(series, clock)
    counted = (series.status == OK) | ((series.status != NOT_RUN) & ~np.isnan(times))
    return float(times[counted].mean())


def all_machines(cells: pd.Series) -> str:
    """The `machines` of several rows as one cell."""
    return " ".join(sorted({machine for cell in cells.dropna() for machine in cell.split()}))


def restart_curves(summary: pd.DataFrame) -> pd.DataFrame:
    """The chance of reaching a proven optimum within so many runs, and the time they take."""
    hitting = summary[summary["restarts_99"].notna()]
    rows = hitting.iloc[np.repeat(np.arange(len(hitting)), len(_RESTARTS))].reset_index(drop=True)
    restarts = np.tile(_RESTARTS, len(hitting))
    return rows[[*PLACE, "algorithm"]].assign(
        restarts=restarts,
        chance=1 - (1 - rows["hit_rate"]) ** restarts,
        chance_low=1 - (1 - rows["hit_low"]) ** restarts,
        **{c: rows[f"{c}_99"] / rows["restarts_99"].astype(float) * restarts for c in _CLOCKS},
    )
