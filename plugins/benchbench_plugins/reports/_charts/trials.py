"""Charts of one problem's trials: where they land, what a hit costs, and what makes them differ."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from benchbench import Floats, Measure, ProblemResults, Series, counted
from benchbench_plugins.reports import _timing
from benchbench_plugins.reports._charts import parts
from benchbench_plugins.reports._charts.styles import (
    ACCENT,
    ALERT,
    BEST,
    GREY,
    INK,
    MUTED,
    WHITE,
    Style,
    Styles,
)
from benchbench_plugins.reports._charts.vega import Axis, Chart, Layer
from benchbench_plugins.reports.wording import duration, fixed, percent, quality, small, true

Ranked = list[tuple[Any, Series]]
"""The summary's rows from the best down, each with its trials."""

_MISSES = {"A": "#eeae4e", "B": "#f6e3a8", "C": "#b0648f"}


def best_name(proven: bool) -> str:
    """The best partition, in a legend."""
    return "Optimum" if proven else "Best known"


def distribution(
    problem: ProblemResults, drawn: list[Series], styles: Styles, dots: int, magnified: bool
) -> Chart:
    """A row of dots for each algorithm, at its values or on a logarithmic scale of their gaps."""
    scored, goal = problem.scored, problem.objective
    gaps, marks = scored.partitions["gap"].to_numpy(), []
    for at, series in enumerate(drawn):
        rows, counts = series.counts()
        spaced = np.log(gaps[rows].clip(min=1e-300)) if magnified else gaps[rows]
        for gap, share in zip(
            *merged(gaps[rows], spaced, counts / counts.sum(), dots), strict=True
        ):
            note = f"{percent(share)} of trials, gap {small(gap)}"
            marks.append((at, gap, share, styles[series.label].colour, note))
    y, x, shares, fills, notes = map(np.array, zip(*marks, strict=True))
    place: Callable[[Any], Any] = (
        (lambda gap: gap) if magnified else (lambda gap: scored.q_reference - goal.sign * gap)
    )
    layers = parts.upright(best_name(scored.proven).lower(), place(0))
    if scored.q_truth is not None and not magnified:
        layers += parts.upright(
            f"{true(problem)} groups", scored.q_truth, ALERT, 1, **parts.dashed()
        )
    sizes = np.sqrt(shares).clip(min=0.16) * 24
    layers.append(
        Layer("symbol", x=place(x), y=y, size=sizes, fill=fills, opacity=0.75, tooltip=notes)
    )
    along = parts.gap_axis(f"Gap in {goal.symbol}", True) if magnified else parts.quality_axis(goal)
    labels = [series.label for series in drawn]
    return Chart(layers, along, parts.row_axis(labels), height=parts.ROW * len(drawn))


def merged(gaps: Floats, places: Floats, shares: Floats, most: int) -> tuple[Floats, Floats]:
    """The mean gap and total share of at most so many dots. Hits keep their own."""
    bins = np.unique((gaps / (gaps.max() or 1)).round(12), return_inverse=True)[1]
    if bins.max() >= most:
        missed = places[gaps > 0]
        bins = np.digitize(places, np.linspace(missed.min(), missed.max(), most)[1:-1]) + 1
        bins = np.unique(np.where(gaps > 0, bins, 0), return_inverse=True)[1]
    totals = np.bincount(bins, shares).astype(float)
    return np.bincount(bins, shares * gaps) / totals, totals


def cost(problem: ProblemResults, rows: list[Any], styles: Styles, by_time: bool) -> Chart:
    """The chance of a hit against the time, or the runs, spent on restarts."""
    columns = {name: column.to_numpy() for name, column in problem.restarts.items()}
    clock, layers = _timing.clock([problem]), []
    for row in rows:
        mine = (columns["algorithm"] == row.algorithm).nonzero()[0]
        mine = mine[: np.searchsorted(columns["restarts"][mine], row.restarts_99) + 1]
        runs, chances, seconds = (columns[name][mine] for name in ("restarts", "chance_low", clock))
        notes = [
            f"{percent(chance)} within {counted(count, 'run')}, {duration(time)}"
            for chance, count, time in zip(chances, runs, seconds, strict=True)
        ]
        style = styles[row.algorithm]
        layers += parts.curve(row.algorithm, style, seconds if by_time else runs, chances, notes)
    along = parts.time_axis("Time") if by_time else Axis("Runs", "log")
    keys = {row.algorithm: styles[row.algorithm] for row in rows}
    return Chart(layers, along, parts.share_axis("Chance of a hit"), keys)


def hierarchy(problem: ProblemResults, drawn: list[Series], styles: Styles, dots: int) -> Chart:
    """The objective's value as each algorithm merges or splits groups."""
    goal, best = problem.objective, best_name(problem.scored.proven)
    layers = [parts.level(best, problem.scored.q_reference, INK)]
    for series in drawn:
        # Of several steps with one number of groups, the last is where the algorithm left it.
        groups, q = np.array(sorted(dict(series.hierarchy).items())).T
        spread = np.geomspace(1, len(q), 3 * dots).round().astype(int) - 1
        kept = np.union1d(spread, [(goal.sign * q).argmax()])
        notes = [f"{counted(groups[at], 'group')}: {quality(q[at], 4)}" for at in kept]
        style = styles[series.label]
        layers += parts.curve(series.label, style, groups[kept], q[kept], notes, size=5)
    keys = {series.label: styles[series.label] for series in drawn} | {best: Style(INK, "dashes")}
    return Chart(layers, Axis("Groups", "log"), parts.quality_axis(goal), keys)


def causes(labels: list[str], shares: dict[str, Floats], styles: Styles) -> Chart:
    """Bars of the chance that two runs disagree, side by side for each cause."""
    rows, layers = np.arange(len(labels)), []
    starts = 1.6 * np.arange(len(shares))
    for start, each in zip(starts, shares.values(), strict=True):
        ends, fills = start + np.nan_to_num(each), [styles[label].colour for label in labels]
        texts = [percent(share, 0) or "–" for share in each]
        layers += [
            Layer("rect", x=start, x2=ends, y=rows - 0.27, y2=rows + 0.27, fill=fills),
            Layer("text", x=ends, y=rows, text=texts, align="left", dx=3, fill=MUTED),
        ]
    look = {"orient": "top", "domain": False, "labelAlign": "left", "labelOverlap": False}
    along = Axis(
        domain=(0, 1.6 * len(shares)), ticks=dict(zip(starts, shares, strict=True)), look=look
    )
    return Chart(layers, along, parts.row_axis(labels, grid=False), height=parts.ROW * len(labels))


def trial_map(problem: ProblemResults, series: Series, orders: int, seeds: int) -> Chart:
    """A cell for each of the first orders and seeds, coloured by its answer."""
    hit, q = (problem.scored.partitions[name].to_numpy() for name in ("hit", "quality"))
    answers, status = series.partition[:orders, :seeds], series.status[:orders, :seeds]
    rows, counts = series.counts()
    commonest = rows[np.argsort(-counts, kind="stable")]
    misses = zip(commonest[~hit[commonest]], _MISSES.items(), strict=False)
    outcomes = [
        ("Not run", WHITE, status == series.STATUSES.index("not_run")),
        ("Failed", INK, answers < 0),
        ("Hit", ACCENT, hit[answers]),
        *(
            (f"Miss {letter}: {quality(q[row], 4, q[0])}", colour, answers == row)
            for row, (letter, colour) in misses
        ),
        ("Rarer misses", "#d5d9df", answers >= 0),
    ]
    codes = np.argmax([where for _, _, where in outcomes], axis=0).ravel()
    keys = {outcomes[code][0]: Style(outcomes[code][1], "square") for code in np.unique(codes)}
    names, fills, _ = zip(*(outcomes[code] for code in codes), strict=True)
    (across, down), places = answers.shape, np.indices(answers.shape).reshape(2, -1)
    cells = parts.tiles(places[0], places[1], int(across <= 50), key=list(names), fill=list(fills))
    ticks: dict[float, Any] = dict(enumerate(series.orders[:across]))
    along = Axis("Node order", domain=(-0.5, across - 0.5), ticks=ticks, look=parts.PLAIN)
    by_seed = parts.row_axis(list(map(str, series.seeds or []))[:down], **parts.PLAIN)
    return Chart([cells], along, replace(by_seed, title="Seed"), keys, min(26 * down, 260))


def against_truth(
    problem: ProblemResults, entries: Ranked, measure: Measure, styles: Styles, dots: int
) -> Chart:
    """Each algorithm's mean value against its mean likeness to the true groups."""
    scored, goal = problem.scored, problem.objective
    q, closeness = (scored.partitions[name].to_numpy() for name in ("quality", measure.name))
    found = (series.counts() for _, series in entries)
    common = np.unique(np.concatenate([rows[n >= n.sum() / dots] for rows, n in found]))
    marks = [(best_name(scored.proven), BEST, q[0], closeness[0], 18)]
    if scored.q_truth is not None:
        marks.append(
            (f"{true(problem).title()} groups", Style(ALERT, "star"), scored.q_truth, 1, 14)
        )
    marks += [
        (series.label, styles[series.label], row.q_mean, getattr(row, measure.mean), 11)
        for row, series in entries
        if not series.exact
    ]
    others = "Common answers"  # Off at first: one stray answer would squeeze all into a corner.
    layers = [parts.points(others, Style(GREY), q[common], closeness[common], 6)]
    for label, style, x, y, size in marks:
        note = f"{label}: {goal.symbol} {quality(x, 4)}, {measure.title} {fixed(y, 3)}"
        layers.append(parts.points(label, style, x, y, size, tooltip=note))
    keys = {label: style for label, style, *_ in marks} | {others: Style(GREY)}
    upward = Axis(f"{measure.title} with the {true(problem)} groups")
    return Chart(layers, parts.quality_axis(goal), upward, keys, 280, hidden=[others])
