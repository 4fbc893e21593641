"""How well each algorithm searched one problem: the leaderboard, and the cost of a hit."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchbench import ProblemResults, Series, counted
from benchbench_plugins.reports import _board, _timing
from benchbench_plugins.reports._charts import trials as charts
from benchbench_plugins.reports._charts.styles import Style, Styles
from benchbench_plugins.reports._charts.trials import Ranked
from benchbench_plugins.reports.findings._search import hits_tell
from benchbench_plugins.reports.page._blocks import Block, Cell, Detail, Table, cells
from benchbench_plugins.reports.wording import (
    figure,
    left_out,
    listed,
    percent,
    quality,
    target,
    true,
)


def ranked(problem: ProblemResults, detail: Detail) -> Ranked:
    return [(row, row.series) for row in _board.ranked_rows(problem)[: detail.algorithms]]


def leaderboard(problem: ProblemResults, entries: Ranked, styles: Styles) -> Iterator[Block]:
    if not entries:
        return
    rows, proven = [row for row, _ in entries], problem.scored.proven

    def column(name: str, spell: Callable[[float], str] | None = None) -> list[Cell]:
        return cells([getattr(row, name) for row in rows], spell or partial(figure, name))

    headings = _board.figures(problem)
    goal, clock = problem.objective, _timing.clock([problem])
    margins, apart = list(map(_board.margin, rows)), _timing.timed_apart([problem])
    measures = [*problem.truth_measures[: _board.METRICS_IN_A_ROW], *problem.own_measures]
    columns = {
        "Algorithm": [_who(problem, row, series, styles[series.label]) for row, series in entries],
        "Hits": [_hits(row, bool(margin)) for row, margin in zip(rows, margins, strict=True)],
        "95% interval": [
            Cell(margin, row.hit_low if margin else None)
            for row, margin in zip(rows, margins, strict=True)
        ],
        f"Mean {goal.symbol}": column(
            "q_mean", partial(quality, decimals=4, like=problem.scored.q_reference)
        ),
        **{each.title: column(name) for name, each in headings.items()},
        **{each.title: column(each.mean) for each in measures},
        "Time": [
            cell._replace(warning=apart.get(row.algorithm, ""))
            for row, cell in zip(rows, column(f"{clock}_mean"), strict=True)
        ],
        "Trials": column("trials", "{:,.0f}".format),
    }
    best = target(proven, goal.symbol)
    reading = [f"A hit is a trial that {'reaches' if proven else 'matches'} {best}."]
    if not hits_tell(problem):
        del columns["Hits"], columns["95% interval"], reading[0]
    table = Table(columns)
    explained = (each for each in headings.values() if each.meaning and each.title in table.columns)
    reading += [f"“{each.title}” is {each.meaning.format(best)}." for each in explained]
    if shown := [each.title for each in measures if each.headline and each.title in table.columns]:
        reading.append(f"The {true(problem)} groups score 1 in {listed(shown)}.")
    reading.append(f"Time is {_timing.meaning([problem])} a trial.")
    if any(row.failed for row in rows):
        reading.append("A failed trial is a miss, and is left out of the means.")
    reading[-1] += left_out(len(rows), len(problem.rows), "summary")
    yield Block("leaderboard", "Leaderboard", " ".join(reading), {(): table}, "full")


def _who(problem: ProblemResults, row: Any, series: Series, style: Style) -> Cell:
    ignored = series.handicaps
    unused = ", ".join(what for what in ignored if what != "objective")
    warnings = [
        row.skipped and f"skipped: {row.skipped}",
        row.failed and f"failed in {row.failed:,} of {counted(row.trials, 'trial')}",
        row.not_run and f"{row.not_run:,} not run",
        "objective" in ignored and f"does not optimise {problem.objective.title}",
        unused and f"ignored {unused}",
    ]
    roles = {"solver": series.exact, "baseline": series.baseline, "given labels": series.fixed}
    role = next((name for name, has in roles.items() if has), "")
    return Cell(
        row.algorithm, note=role, warning="; ".join(text for text in warnings if text), style=style
    )


def _hits(row: Any, with_interval: bool) -> Cell:
    if not row.trials:
        return Cell("")
    bar = (row.hit_rate, row.hit_low, row.hit_high) if with_interval else (row.hit_rate,)
    return Cell(percent(row.hit_rate), row.hit_rate, bar=bar)


def distribution(
    problem: ProblemResults, entries: Ranked, styles: Styles, detail: Detail
) -> Iterator[Block]:
    scored, goal = problem.scored, problem.objective
    drawn = [series for row, series in entries if row.distinct_partitions and not series.baseline]
    if not any(row.gap_mean > 0 for row, series in entries if not series.baseline):
        return
    views = {
        (name,): charts.distribution(problem, drawn, styles, detail.dots, magnified)
        for name, magnified in ((goal.symbol, False), ("Gap, magnified", True))
    }
    reading = (
        f"Each dot is a value of {goal.symbol}, or a few close ones, and its area is their share "
        f"of the trials. A dot on the solid line is at {target(scored.proven, goal.symbol)}."
    )
    yield Block("distribution", "Where the trials land", reading, views, "full")


def cost(problem: ProblemResults, entries: Ranked, styles: Styles) -> Iterator[Block]:
    # One lucky trial says nothing about a heuristic's rate.
    rows = [
        row for row, s in entries if row.hits and not s.baseline and (row.trials > 1 or s.exact)
    ]
    if not problem.scored.proven or all(row.hit_rate == 1 for row in rows):
        return
    views = {
        ("By time",): charts.cost(problem, rows, styles, by_time=True),
        ("By runs",): charts.cost(problem, rows, styles, by_time=False),
    }
    reading = (
        "The chance that the best of several runs is the optimum, at the low end of each hit "
        "rate's interval. The curve that reaches the top furthest left is the cheapest way there."
    )
    yield Block("cost", "What a hit costs", reading + _timing.caveat([problem]), views)


def hierarchy(
    problem: ProblemResults, entries: Ranked, styles: Styles, detail: Detail
) -> Iterator[Block]:
    drawn = [series for _, series in entries if len(dict(series.hierarchy)) > 1]
    if not drawn:
        return
    scored, goal = problem.scored, problem.objective
    reading = (
        f"{goal.symbol} at each step of the first trial, as an algorithm merges or splits groups. "
        "A flat top means that several numbers of groups fit about as well. The dashed line is "
        f"{target(scored.proven, goal.symbol)}."
    )
    heading = f"{goal.symbol} against the number of groups"
    chart = charts.hierarchy(problem, drawn, styles, detail.dots)
    yield Block("hierarchy", heading, reading, {(): chart})
