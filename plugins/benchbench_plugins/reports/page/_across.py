"""A run's problems side by side, the ranking over them, and curves along swept parameters."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchbench import Results
from benchbench_plugins.reports import _timing
from benchbench_plugins.reports.findings._across import LEVEL
from benchbench_plugins.reports.findings._objectives import contenders
from benchbench_plugins.reports.findings._search import hits_tell
from benchbench_plugins.reports.findings._sweeps import _numeric
from benchbench_plugins.reports.page._blocks import FULL, Block, Cell, Figure, Json, Table, cells
from benchbench_plugins.reports.page._plotting import SHARES, axis, curve, digits, literal, numbers
from benchbench_plugins.reports.page._styles import ALERT, BEST, Style, Styles
from benchbench_plugins.reports.wording import (
    bound,
    duration,
    fixed,
    listed,
    percent,
    quality,
    small,
    symbol,
    titles,
)

_MOST_ROWS, _MOST_CELLS, _MOST_POINTS, _MOST_CASES, _MOST_SWEEPS = 500, 1500, 4000, 12, 6


class _Measure(NamedTuple):
    column: str
    spell: Callable[[float], str]
    axis: Json


def _measures(results: Results, rows: Any) -> dict[str, _Measure]:
    """The figures that these rows have, the most telling first."""
    whole, three = partial(percent, decimals=0), partial(fixed, decimals=3)
    hits = {"Hits": _Measure("hit_rate", whole, axis("Hit rate", **SHARES))}
    gap = {"Gap": _Measure("gap_mean", small, axis(f"Mean gap in {symbol(results)}"))}
    seconds = axis(f"Seconds of {_timing.meaning(results.problems)} a trial", type="log", dtick=1)
    measures = {
        **(hits | gap if all(map(hits_tell, results.problems)) else gap | hits),
        "Runs differ": _Measure("instability", whole, axis("Two runs disagree", **SHARES)),
        "Runs alike": _Measure("similarity", three, axis("Adjusted Rand index of two runs")),
        **{
            each.title: _Measure(each.mean, three, axis(f"{each.title} with the truth"))
            for each in results.truth_measures
        },
        "Groups": _Measure("communities_mean", partial(fixed, decimals=1), axis("Groups")),
        "Time": _Measure(f"{_timing.clock(results.problems)}_mean", duration, seconds),
    }
    return {name: each for name, each in measures.items() if rows[each.column].notna().any()}


def objectives(results: Results) -> Iterator[Block]:
    rows = contenders(results)[:_MOST_ROWS]
    if not len(rows):
        return
    lead, *others = results.truth_measures
    three = partial(fixed, decimals=3)
    columns = {
        "Graph": [Cell(label) for label in rows["graph"]],
        "Objective": [
            Cell(row.contender, note="closest" * row.closest) for row in rows.itertuples()
        ],
        lead.title: [
            Cell(three(value), value, bar=(np.clip(value, 0, 1),) * bool(lead.headline))
            for value in rows[lead.name]
        ],
        **{each.title: cells(rows[each.name], three) for each in others},
        "Groups": cells(rows["communities"], "{:,}".format),
        "True groups": cells(rows["true_groups"], "{:,}".format),
        "Best is": [Cell("proven" if proven else "best known") for proven in rows["proven"]],
    }
    reading = (
        "Each objective's best partition against the true groups, whichever algorithm found it. "
        f"The closest on each graph is by {lead.title}."
    )
    if len(rows) < len(results.objectives):
        reading += f" These are the first {len(rows)}; objectives.csv has them all."
    table = Table(columns, folded=len(rows) > 30)
    yield Block("objectives", "The best partitions against the truth", reading, {(): table}, "full")


def problems(results: Results, detailed: int) -> Block:
    """The first `detailed` problems link to their own parts of the page."""
    rows = results.overview[:_MOST_ROWS]
    whole = "{:,.0f}".format
    columns = {
        "Graph": [
            Cell(label, link=f"#problem-{at + 1}" if at < detailed else "")
            for at, label in enumerate(rows["graph"])
        ],
        "Objective": [Cell(label * (len(results.goals) > 1)) for label in rows["objective"]],
        "Resolution": cells(rows["resolution"], "{:g}".format),
        "Nodes": cells(rows["nodes"], whole),
        "Edges": cells(rows["edges"], whole),
        f"Best {symbol(results)}": cells(rows["q_reference"], partial(quality, decimals=6)),
        "Proof": [Cell(_proof(results, row)) for row in rows.itertuples()],
        "Groups": cells(rows["communities"].astype(float), whole),
        "True groups": cells(rows["true_groups"].astype(float), whole),
        "Best to truth": [Cell(relation) for relation in rows["relation"]],
        "Verdict": [Cell(word) for word in rows["verdict"]],
        "p": cells(rows["p_value"], "{:.2g}".format),
    }
    if (rows["resolution"] == 1).all():
        del columns["Resolution"]
    table = Table(columns, folded=True)
    reading = [
        "Values cannot be compared between problems. Follow a name for that problem in detail."
    ]
    if "Best to truth" in table.columns:
        reading.append("“Best to truth” is what the best partition does to the true groups.")
    if "p" in table.columns:
        reading.append(
            "Distinct groups beat rewired graphs (a small p) and survive dropping nodes."
        )
    if len(rows) < len(results.overview):
        reading.append(f"These are the first {len(rows)}; overview.csv has them all.")
    return Block("problems", "The problems", " ".join(reading), {(): table}, "full")


def _proof(results: Results, row: Any) -> str:
    if row.proven:
        return "proven"
    return f"open, {bound(row.q_upper, results.goals[row.objective])}" if row.solver else "none"


def scores(results: Results, styles: Styles) -> Iterator[Block]:
    rows = results.families[results.families["algorithm"] != results.BEST]
    if not len(rows):
        return
    rows = rows.assign(case=titles(results, rows))
    algorithms, every_case = rows["algorithm"].unique().tolist(), rows["case"].unique().tolist()
    algorithms = algorithms[: FULL.algorithms]
    cases = every_case[: _MOST_CELLS // len(algorithms)]
    if not (measures := _measures(results, rows)):
        return
    wide = rows.pivot(
        index="algorithm", columns="case", values=[m.column for m in measures.values()]
    )
    views = {}
    for name, measure in measures.items():
        grid = wide[measure.column].loc[algorithms, cases].to_numpy(float)
        # Against the very largest, a baseline's gap would leave every other cell blank.
        own_units = measure.column == "gap_mean" and not results.one_unit
        known, along = np.nan_to_num(grid), 0 if own_units else None
        top = np.quantile(known, 0.9, axis=along)
        top = np.where(top > 0, top, known.max(axis=along))
        shades = (known / np.where(top > 0, top, 1)).clip(0, 1)
        shaded = [
            [
                cell._replace(shade=shade)
                for cell, shade in zip(cells(values, measure.spell), row, strict=True)
            ]
            for values, row in zip(grid, shades.tolist(), strict=True)
        ]
        # The first heading ends in a space, so that no user's label can be the same.
        if len(cases) <= len(algorithms):
            heads = [Cell(label, style=styles[label]) for label in algorithms]
            columns = {"Algorithm ": heads} | dict(
                zip(cases, map(list, zip(*shaded, strict=True)), strict=True)
            )
        else:
            columns = {"Graph ": list(map(Cell, cases))} | dict(
                zip(algorithms, shaded, strict=True)
            )
        views[name,] = Table(columns, folded=len(cases) > len(algorithms))
    reading = (
        "Darker is more. A hit matches the problem's best value, and the gap is how far the mean "
        "trial falls short of it. An empty cell has no such figure."
    )
    if not results.one_unit:
        reading += " Gaps are in each problem's own unit."
    reading += _caveats(results, rows)
    if len(cases) < len(every_case) or len(algorithms) < len(wide):
        reading += " This is only a part; summary.csv has it all."
    yield Block("scores", "Every algorithm on every problem", reading, views, "full")


def _caveats(results: Results, rows: Any) -> str:
    notes = [" Graphs that differ only in their seed are averaged."] * bool(
        rows["instances"].max() > 1
    )
    if apart := _timing.timed_apart(results.problems):
        notes.append(f" {listed(apart)}: timed {' or '.join(dict.fromkeys(apart.values()))}.")
    return "".join(notes)


def ranking(results: Results, styles: Styles) -> Iterator[Block]:
    ranked = results.ranking
    ranks, pairs = ranked.ranks, ranked.comparisons
    if ranked.samples < 2 or len(ranks) < 2:
        return
    columns = {
        "Algorithm": [Cell(label, style=styles[label]) for label in ranks["algorithm"]],
        "Mean rank": [Cell(fixed(r, 2), r, bar=(r / len(ranks),)) for r in ranks["mean_rank"]],
        "Mean gap": cells(ranks["mean"], small),
    }
    reading = (
        f"The algorithms are ranked by their mean gap on each of {ranked.samples:,} independent "
        "graphs, and 1 is best. Solvers and baselines are left out."
    )
    yield Block("ranks", "Mean ranks", reading, {(): Table(columns)})
    pairs = pairs.sort_values("p_holm", kind="stable")[:_MOST_ROWS]
    columns = {
        "Higher ranked": [Cell(label) for label in pairs["algorithm"]],
        "Rival": [Cell(label) for label in pairs["rival"]],
        "Won–tied–lost": [
            Cell(f"{r.wins}–{r.ties}–{r.losses}", r.wins - r.losses) for r in pairs.itertuples()
        ],
        "Test favours": [Cell(label) for label in pairs["favours"]],
        "p": cells(pairs["p_holm"], small),
    }
    reading = "The graphs on which the first has the smaller gap, the same gap, or the larger. "
    if ranked.samples < ranked.FEWEST_SAMPLES:
        reading += "They are too few for a test."
    else:
        reading += f"Believe a difference only at p ≤ {LEVEL} (Wilcoxon, with Holm's correction)."
    yield Block("pairs", "Head to head", reading, {(): Table(columns, folded=True)})


def sweeps(results: Results, styles: Styles) -> Iterator[Block]:
    if not len(results.sweeps):
        return
    true_groups = results.overview.groupby("family")["true_groups"].mean().astype(float)
    table = results.sweeps.assign(true_groups=results.sweeps["family"].map(true_groups))
    by_parameter = table.groupby(["swept", "parameter"], sort=False)
    swept = sorted(by_parameter, key=lambda each: -each[1]["value"].map(str).nunique())[
        :_MOST_SWEEPS
    ]
    for (_, parameter), rows in swept:
        every_case = list(rows.groupby(np.array(titles(results, rows)), sort=False))
        room = _MOST_POINTS // len(swept)
        cases = every_case[: np.clip(room * len(every_case) // len(rows), 1, _MOST_CASES)]
        cases = [(case, _thinned(part, room)) for case, part in cases]
        measures = _measures(results, rows)
        # A sweep is run to watch the groups merge, to find the truth, or else to search better.
        likeliest = ["Groups"] * results.overview.duplicated(["graph", "objective"]).any().item()
        likeliest += [*(each.title for each in results.truth_measures), "Gap"]
        first = next((name for name in likeliest if name in measures), None)
        names = sorted(measures, key=lambda name: name != first)
        views = {
            (case, name): _sweep(part, parameter, measures[name], styles)
            for case, part in cases
            for name in names
        }
        reading = f"Each line follows one algorithm as {parameter} changes, with all else fixed."
        reading += _caveats(results, rows)
        if sum(len(part) for _, part in cases) < len(rows) or len(swept) < by_parameter.ngroups:
            reading += " This is only a part; sweeps.csv has it all."
        if views:
            yield Block("sweep", f"Sweep of {parameter}", reading, views)


def _thinned(rows: Any, most: int) -> Any:
    """The rows of every so-many-th value, where they are too many to draw."""
    values = rows["value"].map(str)
    return rows[values.isin(values.unique()[:: math.ceil(len(rows) / most)])]


def _sweep(rows: Any, parameter: str, measure: _Measure, styles: Styles) -> Figure:
    values, labels = rows["value"].tolist(), rows["algorithm"].to_numpy()
    numeric = _numeric(rows)
    x = np.array(values, float) if numeric else np.array([literal(str(v)) for v in values])
    order = np.argsort(x, kind="stable") if numeric else np.arange(len(x))

    def line(label: str, style: Style, algorithm: str, column: str) -> Json:
        at = order[labels[order] == algorithm]
        y = digits(rows[column].to_numpy(float)[at])
        along = numbers(x[at], 12) if numeric else x[at].tolist()
        return curve(label, style, along, y, f"{literal(parameter)} = %{{x}}: %{{y}}")

    traces = []
    for label in dict.fromkeys(labels):
        if label == Results.BEST:
            name = "Optimum" if rows["proven"].all() else "Best known"
            best = line(name, BEST, label, measure.column)
            traces.append(best | {"marker": BEST.marker(size=15)})
        else:
            traces.append(line(label, styles[label], label, measure.column))
    if measure.column == "communities_mean":
        truth = line("True groups", Style(ALERT), labels[0], "true_groups")
        traces.append(truth | {"mode": "lines", "line": {"color": ALERT, "dash": "dash"}})
    scale = "category" if not numeric else "log" if 0 < x.min() < x.max() / 50 else "linear"
    ticks = {"tickvals": numbers(np.unique(x), 12)} if numeric and len(set(values)) <= 16 else {}
    layout: Json = {"xaxis": axis(parameter, type=scale, **ticks), "yaxis": measure.axis}
    if not (known := [trace for trace in traces if any(y is not None for y in trace["y"])]):
        note = {"text": "This case has no such figure.", "showarrow": False}
        layout = {"xaxis": {"visible": False}, "yaxis": {"visible": False}, "annotations": [note]}
    return Figure(known, layout, 360)
