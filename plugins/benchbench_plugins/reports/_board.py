"""The leaderboards as columns of text, for the terminal, Markdown and LaTeX."""

import math
from collections.abc import Iterator
from typing import Any

from benchbench import ProblemResults, Results
from benchbench_plugins.reports.findings import _across, _search, _shortfalls
from benchbench_plugins.reports.wording import duration, fixed, interval, percent, small, title

Columns = dict[str, list[str]]

TRUTH_METRICS = {
    "nmi": "NMI",
    "ami": "AMI",
    "ari": "ARI",
    "accuracy": "accuracy",
    "purity": "purity",
}
IGNORED_MARK = "*"
_UNPRINTED = ("AMI", "accuracy", "purity")  # So that a table fits across a page.


def ranked_rows(problem: ProblemResults) -> list[Any]:
    """The summary's rows by mean Q. The settings of one algorithm stay together, in their order."""
    by_name: dict[str, list[Any]] = {}
    for series, row in zip(problem.scored.series, problem.summary.itertuples(), strict=True):
        by_name.setdefault(series.name, []).append(row)

    def least_gap(rows: list[Any]) -> float:
        gaps = (round(row.gap_mean, 12) for row in rows if row.distinct_partitions)
        return min(gaps, default=math.inf)

    return [row for rows in sorted(by_name.values(), key=least_gap) for row in rows]


def search_columns(rows: list[Any]) -> Columns:
    """How near each algorithm came to the best Q, how steadily and how fast."""
    return {
        "algorithm": [
            row.algorithm + (IGNORED_MARK if row.ignored and row.trials else "") for row in rows
        ],
        "trials": ["skipped" if row.skipped else f"{row.trials:,}" for row in rows],
        "failed": [f"{row.failed:,}" if row.failed else "" for row in rows],
        "hits": [percent(row.hit_rate) for row in rows],
        "95% CI": [_margin(row) for row in rows],
        "mean Q": [fixed(row.q_mean, 4) for row in rows],
        "gap": [small(row.gap_mean) for row in rows],
        "differ": [percent(row.instability, 0) for row in rows],
        "groups": [fixed(row.communities_mean, 1) for row in rows],
        "time": [duration(row.seconds_mean) for row in rows],
    }


def _margin(row: Any) -> str:
    if row.trials < 2:
        return ""
    return "exact" if row.hit_low == row.hit_high else interval(row.hit_low, row.hit_high)


def truth_columns(rows: list[Any], metrics: list[str]) -> Columns:
    """How near each algorithm came to the true groups."""
    return {
        heading: [fixed(getattr(row, f"{metric}_mean"), 3) for row in rows]
        for metric, heading in TRUTH_METRICS.items()
        if metric in metrics
    }


def legend(rows: list[Any], proven: bool) -> str:
    """Explain the headings that need it."""
    hit = "reach the optimum" if proven else "match the best known Q"
    parts = [f"hits: trials that {hit}."]
    if any(row.instability >= 0 for row in rows):
        parts.append("differ: the chance that two runs disagree.")
    if any(row.ignored and row.trials for row in rows):
        parts.append(f"{IGNORED_MARK} ignored the weights, the direction or the resolution.")
    return " ".join(parts)


def boards(results: Results) -> Iterator[tuple[str, Columns]]:
    """Tables for publication, each with a caption that holds all it needs."""
    for problem in results.problems:
        if not (rows := ranked_rows(problem)):
            continue
        columns = search_columns(rows) | truth_columns(rows, problem.metrics)
        caption = [
            f"{title(problem.network.label, problem.resolution)}: {problem.network.describe()}.",
            *_search.best(problem),
            legend(rows, problem.scored.proven),
            *_shortfalls.shortfalls([problem]),
        ]
        shown = (name for name, cells in columns.items() if any(cells) and name not in _UNPRINTED)
        yield " ".join(caption), {name: columns[name] for name in shown}
    ranks = results.ranking.ranks
    if results.ranking.samples > 1 and len(ranks) > 1:
        columns = {
            "algorithm": ranks["algorithm"].tolist(),
            "mean rank": [fixed(rank, 2) for rank in ranks["mean_rank"]],
            "mean gap": [small(gap) for gap in ranks["mean"]],
        }
        yield " ".join(_across.ranking(results)), columns
