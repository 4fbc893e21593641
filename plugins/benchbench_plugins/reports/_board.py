"""The leaderboards as columns of text, for the terminal, Markdown and LaTeX."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from benchbench import Measure, ProblemResults, Results
from benchbench_plugins.reports import _timing
from benchbench_plugins.reports.findings import _across, _costs, _search, _shortfalls
from benchbench_plugins.reports.wording import (
    better,
    figure,
    fixed,
    grouped,
    interval,
    listed,
    percent,
    quality,
    target,
    title_of,
    true,
)

Columns = dict[str, list[str]]

IGNORED_MARK = "*"
METRICS_IN_A_ROW = 3


class Heading(NamedTuple):
    """A column of the summary as the terminal and the page head it, and what it means."""

    word: str
    title: str
    meaning: str = ""


HEADINGS = {
    "gap_mean": Heading("gap", "Gap", "the mean distance from {}"),
    "instability": Heading("differ", "Runs differ", "the chance that two runs disagree"),
    "similarity": Heading(
        "alike", "Runs alike", "the adjusted Rand index of two runs, 1 if equal and 0 by chance"
    ),
    "communities_mean": Heading("groups", "Groups"),
}


def figures(*problems: ProblemResults) -> dict[str, Heading]:
    """Those headings, with the one way to compare two runs that tells more on these problems."""
    unsuited = "similarity" if all(map(_search.repeats_tell, problems)) else "instability"
    return {name: each for name, each in HEADINGS.items() if name != unsuited}


def ranked_rows(problem: ProblemResults) -> list[Any]:
    """The summary's rows from the best down. One algorithm's settings stay together, in order."""

    def least(rows: list[Any]) -> float:
        shortfalls = (problem.shortfall(row) for row in rows if row.distinct_partitions)
        return min((each for each in shortfalls if not math.isnan(each)), default=math.inf)

    by_name = dict(grouped((row.series.name, row) for row in problem.rows)).values()
    return [row for rows in sorted(by_name, key=least) for row in rows]


def search_columns(problem: ProblemResults, rows: list[Any]) -> Columns:
    """How near each algorithm came to the best value, how steadily and how fast."""
    best, shown = problem.scored.q_reference, figures(problem).items()
    words = {s.label: "skipped" for s in problem.scored.series if s.skipped}
    words |= {s.label: "given" for s in problem.scored.series if s.fixed and not s.skipped}
    columns = {
        "algorithm": [row.algorithm + IGNORED_MARK * bool(row.series.handicaps) for row in rows],
        "trials": [words.get(row.algorithm, f"{row.trials:,}") for row in rows],
        "failed": [f"{row.failed:,}" if row.failed else "" for row in rows],
        "hits": [percent(row.hit_rate) for row in rows],
        "95% CI": [margin(row) for row in rows],
        f"mean {problem.objective.symbol}": [quality(row.q_mean, 4, best) for row in rows],
        **{each.word: [figure(name, getattr(row, name)) for row in rows] for name, each in shown},
        "time": list(map(_timing.speller([problem]), rows)),
    }
    if not _search.hits_tell(problem):
        del columns["hits"], columns["95% CI"]
    return columns


def margin(row: Any) -> str:
    """The interval of a row's hit rate."""
    if row.trials < 2:
        return ""
    return "exact" if row.hit_low == row.hit_high else interval(row.hit_low, row.hit_high)


def truth_columns(rows: list[Any], measures: list[Measure]) -> Columns:
    """How near each algorithm came to the true groups, or how it scores on other metrics."""
    return {each.title: [fixed(getattr(row, each.mean), 3) for row in rows] for each in measures}


def legend(problem: ProblemResults, columns: Columns) -> str:
    """Explain the headings and marks that need it."""
    goal, proven = problem.objective, problem.scored.proven
    best = target(proven, goal.symbol)
    meanings = {
        "hits": f"trials that {'reach' if proven else 'match'} {best}",
        **{each.word: each.meaning.format(best) for each in HEADINGS.values() if each.meaning},
        "time": f"{_timing.meaning([problem])} a trial",
    }
    what = f"{goal.title}; " * (goal.title != goal.symbol)
    parts = [f"{goal.symbol}: {what}{better(goal)} is better."]
    parts += [f"{name}: {text}." for name, text in meanings.items() if any(columns.get(name, ()))]
    ignored = dict.fromkeys(what for each in problem.scored.series for what in each.handicaps)
    faults = [f"does not optimise {goal.title}"] * ("objective" in ignored)
    if unused := listed((f"the {what}" for what in ignored if what != "objective"), joint="or"):
        faults.append(f"ignored {unused}")
    if faults:
        parts.append(f"{IGNORED_MARK} {', or '.join(faults)}.")
    if apart := dict.fromkeys(_timing.timed_apart([problem]).values()):
        parts.append(f"{_timing.MARK} timed {' or '.join(apart)}.")
    return " ".join(parts)


def boards(results: Results) -> Iterator[tuple[str, Columns]]:
    """Tables for publication, each with a caption that holds all it needs."""
    for problem in results.problems:
        if not (rows := ranked_rows(problem)):
            continue
        columns = search_columns(problem, rows)
        caption = [
            f"{title_of(results, problem)}: {problem.network.describe(true(problem))}.",
            *_search.best(problem),
            legend(problem, columns),
            *_shortfalls.shortfalls([problem]),
        ]
        columns |= truth_columns(rows, problem.truth_measures[:METRICS_IN_A_ROW])
        columns |= truth_columns(rows, problem.own_measures)
        yield " ".join(caption), {name: cells for name, cells in columns.items() if any(cells)}
    if _across.can_rank(results):
        ranked, ranks = results.ranking, results.ranking.ranks
        columns = {
            "algorithm": ranks["algorithm"].tolist(),
            "mean rank": [fixed(rank, 2) for rank in ranks["mean_rank"]],
            f"mean {ranked.title}": [figure(ranked.column, each) for each in ranks["mean"]],
        }
        shown = {name: cells for name, cells in columns.items() if any(cells)}
        yield " ".join(_across.ranking(results)), shown
    yield from _costs.budget_board(results.problems)
    yield from _costs.growth_boards(results)
