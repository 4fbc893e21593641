"""How well each algorithm searched one problem: the leaderboard, and the cost of a hit."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchbench import Floats, Goal, ProblemResults, Series, counted
from benchbench_plugins.reports import _board, _timing
from benchbench_plugins.reports.findings._search import hits_tell, repeats_tell
from benchbench_plugins.reports.page._blocks import Block, Cell, Detail, Figure, Json, Table, cells
from benchbench_plugins.reports.page._plotting import (
    SHARES,
    axis,
    count_axis,
    curve,
    digits,
    literal,
    log_axis,
    numbers,
    row_axis,
    rows_height,
    rule,
)
from benchbench_plugins.reports.page._styles import ALERT, Style, Styles
from benchbench_plugins.reports.wording import (
    duration,
    fixed,
    listed,
    named,
    percent,
    quality,
    small,
    target,
)

Ranked = list[tuple[Any, Series]]
"""The summary's rows from the best down, each with its trials."""


def ranked(problem: ProblemResults, detail: Detail) -> Ranked:
    return [(row, row.series) for row in _board.ranked_rows(problem)[: detail.algorithms]]


def leaderboard(problem: ProblemResults, entries: Ranked, styles: Styles) -> Iterator[Block]:
    if not entries:
        return
    rows, proven = [row for row, _ in entries], problem.scored.proven

    def column(name: str, spell: Callable[[float], str]) -> list[Cell]:
        return cells([getattr(row, name, np.nan) for row in rows], spell)

    goal, clock = problem.objective, _timing.clock([problem])
    margins, apart = list(map(_board.margin, rows)), _timing.timed_apart([problem])
    measures = problem.truth_measures[: _board.METRICS_IN_A_ROW]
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
        "Gap": column("gap_mean", small),
        "Runs differ": column("instability", partial(percent, decimals=0)),
        "Runs alike": column("similarity", partial(fixed, decimals=2)),
        "Groups": column("communities_mean", partial(fixed, decimals=1)),
        **{each.title: column(each.mean, partial(fixed, decimals=3)) for each in measures},
        "Time": [
            cell._replace(warning=apart.get(row.algorithm, ""))
            for row, cell in zip(rows, column(f"{clock}_mean", duration), strict=True)
        ],
        "Trials": column("trials", "{:,.0f}".format),
    }
    del columns["Runs alike" if repeats_tell(problem) else "Runs differ"]
    best = target(proven, goal.symbol)
    if hits_tell(problem):
        reading = [
            f"A hit is a trial that {'reaches' if proven else 'matches'} {best}; the gap is how "
            "far the mean trial falls short of it."
        ]
    else:
        del columns["Hits"], columns["95% interval"]
        reading = [f"The gap is how far the mean trial falls short of {best}."]
    table = Table(columns)
    if "Runs differ" in table.columns:
        reading.append("“Runs differ” is the chance that two runs disagree.")
    if "Runs alike" in table.columns:
        reading.append("“Runs alike” is their adjusted Rand index: 1 if equal, 0 by chance.")
    if shown := [each.title for each in measures if each.headline and each.title in table.columns]:
        reading.append(f"The true groups score 1 in {listed(shown)}.")
    reading.append(f"Time is {_timing.meaning([problem])} a trial.")
    if any(row.failed for row in rows):
        reading.append("A failed trial is a miss, and is left out of the means.")
    if len(rows) < (count := len(problem.summary)):
        reading.append(f"The page shows {len(rows)} of {count:,}; summary.csv has them all.")
    yield Block("leaderboard", "Leaderboard", " ".join(reading), {(): table}, "full")


def _who(problem: ProblemResults, row: Any, series: Series, style: Style) -> Cell:
    ignored = [] if row.skipped or series.baseline else series.ignored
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
    gaps = scored.partitions["gap"].to_numpy()
    found = [(gaps[rows], counts / counts.sum()) for rows, counts in map(Series.counts, drawn)]
    misses = np.concatenate([[], *(gap[gap > 0] for gap, _ in found)])
    if not len(misses):
        return
    # Hits have no logarithm, so they stand about a power of ten before the smallest miss.
    powers = np.arange(np.round(np.log10(misses.min())) - 1, np.log10(misses.max()) + 1)
    scales: dict[str, Callable[[Floats], Floats]] = {
        goal.symbol: lambda gap: scored.q_reference - goal.sign * gap,
        "Gap, magnified": lambda gap: np.log10(np.where(gap > 0, gap, 10 ** powers[0])),
    }
    best = "optimum" if scored.proven else "best known"
    lines = [rule(best, scored.q_reference, "left")]
    if scored.q_truth is not None:
        truth = rule("true groups", scored.q_truth, "left", "dash", ALERT)
        truth["annotations"][0]["yshift"] = 15
        lines.append(truth)
    ticks = ["hit", *(f"{10**power:g}" for power in powers[1:])]
    layouts = [
        {part: [each[part][0] for each in lines] for part in lines[0]}
        | {"xaxis": quality_axis(goal), "margin": {"t": 40}},
        rule(best, powers[0], "left")
        | {
            "xaxis": axis(
                f"Gap in {goal.symbol}",
                tickvals=powers.tolist(),
                ticktext=ticks,
                autorange="reversed",
            )
        },
    ]
    rows = {"yaxis": row_axis([series.label for series in drawn])}
    views = {}
    for (view, scale), layout in zip(scales.items(), layouts, strict=True):
        traces = [
            _dots(at, series.label, styles, *_merged(gap, scale(gap), share, detail.dots))
            for at, (series, (gap, share)) in enumerate(zip(drawn, found, strict=True))
        ]
        views[view,] = Figure(traces, layout | rows, rows_height(len(drawn)) + 15)
    reading = (
        f"Each dot is a value of {goal.symbol}, or a few close ones, and its area is their share "
        f"of the trials. A dot on the solid line is at {target(scored.proven, goal.symbol)}. "
        "Magnify the gap to tell near misses from hits."
    )
    yield Block("distribution", "Where the trials land", reading, views, "full")


def quality_axis(goal: Goal) -> Json:
    """An axis of the objective's values, on which further is better."""
    return axis(named(goal), **({"autorange": "reversed"} if goal.lower_is_better else {}))


def _merged(gaps: Floats, places: Floats, shares: Floats, most: int) -> tuple[Floats, ...]:
    """The mean gap, mean place and total share of at most so many dots. Hits keep their own."""
    bins = np.unique((gaps / (gaps.max() or 1)).round(12), return_inverse=True)[1]
    if bins.max() >= most:
        missed = places[gaps > 0]
        bins = np.digitize(places, np.linspace(missed.min(), missed.max(), most)[1:-1]) + 1
        bins = np.unique(np.where(gaps > 0, bins, 0), return_inverse=True)[1]
    totals = np.bincount(bins, shares).astype(float)
    return *(np.bincount(bins, shares * values) / totals for values in (gaps, places)), totals


def _dots(row: int, label: str, styles: Styles, gaps: Floats, x: Floats, shares: Floats) -> Json:
    sizes = numbers(np.sqrt(shares).clip(min=0.16) * 24, 0)
    return {
        "x": digits(x),
        "y": [row] * len(x),
        "marker": {"color": styles[label].colour, "size": sizes, "opacity": 0.75},
        "hovertext": [
            f"{percent(share)} of trials, gap {small(gap)}"
            for share, gap in zip(shares, gaps, strict=True)
        ],
        "hovertemplate": f"{literal(label)}<br>%{{hovertext}}<extra></extra>",
    }


def cost(problem: ProblemResults, entries: Ranked, styles: Styles) -> Iterator[Block]:
    # One lucky trial says nothing about a heuristic's rate.
    rows = [
        row for row, s in entries if row.hits and not s.baseline and (row.trials > 1 or s.exact)
    ]
    if not problem.scored.proven or all(row.hit_rate == 1 for row in rows):
        return
    restarts = problem.restarts
    columns = {name: restarts[name].to_numpy() for name in restarts}
    clock, apart = _timing.clock([problem]), _timing.timed_apart([problem])
    by_time, by_runs = [], []
    for row in rows:
        mine = columns["algorithm"] == row.algorithm
        runs, chance, seconds = (columns[name][mine] for name in ("restarts", "chance_low", clock))
        needed = slice(np.searchsorted(runs, row.restarts_99) + 1)
        line = partial(curve, row.algorithm, styles[row.algorithm], y=numbers(chance[needed]))
        hover = (
            "%{y:.1%} within %{customdata} runs<br>"
            f"99% takes {counted(row.restarts_99, 'run')}, {duration(getattr(row, f'{clock}_99'))}"
        )
        counts = {"customdata": runs[needed].tolist()}
        by_time.append(line(x=numbers(seconds[needed], 8), hover=hover) | counts)
        by_runs.append(line(x=runs[needed].tolist(), hover=hover) | counts)
    times = 10.0 ** np.arange(-6, 6)
    spelt = [duration(time).replace(".0", "") for time in times]
    chances = {"yaxis": axis("Chance of a hit", **SHARES)}
    views = {
        ("By time",): Figure(by_time, chances | {"xaxis": log_axis("Time", times.tolist(), spelt)}),
        ("By runs",): Figure(
            by_runs,
            chances | {"xaxis": count_axis("Runs")},
        ),
    }
    reading = (
        "The chance that the best of several runs is the optimum, at the low end of each hit "
        "rate's interval. The curve that reaches the top furthest left is the cheapest way there."
    )
    reading += "".join(
        f" {row.algorithm} was timed {apart[row.algorithm]}."
        for row in rows
        if row.algorithm in apart
    )
    yield Block("cost", "What a hit costs", reading, views)


def hierarchy(
    problem: ProblemResults, entries: Ranked, styles: Styles, detail: Detail
) -> Iterator[Block]:
    traces, goal = [], problem.objective
    for _, series in entries:
        # Of several steps with one number of groups, the last is where the algorithm left it.
        steps = dict(series.hierarchy)
        if len(steps) < 2:
            continue
        groups, q = np.array(sorted(steps.items())).T
        spread = np.geomspace(1, len(q), 3 * detail.dots).round().astype(int) - 1
        kept = np.union1d(spread, [(goal.sign * q).argmax()])
        x, y = numbers(groups[kept], 0), digits(q[kept])
        hover = f"%{{x}} groups, {literal(goal.symbol)} = %{{y:.5~g}}"
        line = curve(series.label, styles[series.label], x, y, hover)
        traces.append(line | {"marker": line["marker"] | {"size": 5}})
    if not traces:
        return
    scored = problem.scored
    level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "line": {"width": 1, "dash": "dot"}}
    layout = {
        "xaxis": count_axis("Groups"),
        "yaxis": quality_axis(goal),
        "shapes": [level | {"y0": scored.q_reference, "y1": scored.q_reference}],
    }
    reading = (
        f"{goal.symbol} at each step of the first trial, as an algorithm merges or splits groups. "
        "A flat top means that several numbers of groups fit about as well. The dotted line is "
        f"{target(scored.proven, goal.symbol)}."
    )
    heading = f"{goal.symbol} against the number of groups"
    yield Block("hierarchy", heading, reading, {(): Figure(traces, layout)})
