"""A run's problems side by side, the ranking over them, and curves along swept parameters."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchbench import Results, upper_bound
from benchbench_plugins.reports.findings._groups import LEVEL
from benchbench_plugins.reports.findings._sweeps import _numeric
from benchbench_plugins.reports.page._blocks import FULL, Block, Cell, Figure, Json, Table, cells
from benchbench_plugins.reports.page._plotting import SHARES, axis, curve, literal, numbers
from benchbench_plugins.reports.page._styles import ALERT, BEST, Style, Styles
from benchbench_plugins.reports.wording import duration, fixed, percent, small, title

_MOST_ROWS, _MOST_CELLS, _MOST_POINTS, _MOST_CASES, _MOST_SWEEPS = 500, 1500, 4000, 12, 6


class _Measure(NamedTuple):
    column: str
    spell: Callable[[float], str]
    axis: Json


_MEASURES = {
    "Hits": _Measure("hit_rate", partial(percent, decimals=0), axis("Hit rate", **SHARES)),
    "Gap": _Measure("gap_mean", small, axis("Mean gap in Q")),
    "Runs differ": _Measure(
        "instability", partial(percent, decimals=0), axis("Two runs disagree", **SHARES)
    ),
    "Accuracy": _Measure("accuracy_mean", partial(fixed, decimals=3), axis("Accuracy")),
    "AMI": _Measure("ami_mean", partial(fixed, decimals=3), axis("AMI with the truth")),
    "Groups": _Measure("communities_mean", partial(fixed, decimals=1), axis("Groups")),
    "Time": _Measure("seconds_mean", duration, axis("Seconds a trial", type="log", dtick=1)),
}


def _measures(rows: Any) -> dict[str, _Measure]:
    return {
        name: each
        for name, each in _MEASURES.items()
        if each.column in rows and rows[each.column].notna().any()
    }


def problems(results: Results, detailed: int) -> Block:
    """The first `detailed` problems link to their own parts of the page."""
    rows = results.overview[:_MOST_ROWS]
    whole = "{:,.0f}".format
    columns = {
        "Graph": [
            Cell(label, link=f"#problem-{at + 1}" if at < detailed else "")
            for at, label in enumerate(rows["graph"])
        ],
        "Resolution": cells(rows["resolution"], "{:g}".format),
        "Nodes": cells(rows["nodes"], whole),
        "Edges": cells(rows["edges"], whole),
        "Best Q": cells(rows["q_reference"], partial(fixed, decimals=6)),
        "Proof": [Cell(_proof(row)) for row in rows.itertuples()],
        "Groups": cells(rows["communities"].astype(float), whole),
        "True groups": cells(rows["true_groups"].astype(float), whole),
        "Best to truth": [Cell(relation) for relation in rows["relation"]],
        "p": cells(rows["p_value"], "{:.2g}".format),
    }
    if (rows["resolution"] == 1).all():
        del columns["Resolution"]
    table = Table(columns, folded=True)
    reading = ["Q cannot be compared between graphs. Follow a name for that problem in detail."]
    if "Best to truth" in table.columns:
        reading.append("“Best to truth” is what the best partition does to the true groups.")
    if "p" in table.columns:
        reading.append("A small p means groups that are stronger than in rewired graphs.")
    if len(rows) < len(results.overview):
        reading.append(f"These are the first {len(rows)}; overview.csv has them all.")
    return Block("problems", "The problems", " ".join(reading), {(): table}, "full")


def _proof(row: Any) -> str:
    return (
        "proven" if row.proven else f"open, ≤ {upper_bound(row.q_upper)}" if row.solver else "none"
    )


def scores(results: Results, styles: Styles) -> Iterator[Block]:
    rows = results.families[results.families["algorithm"] != results.BEST]
    if not len(rows):
        return
    rows = rows.assign(case=list(map(title, rows["graph"], rows["resolution"])))
    algorithms, every_case = rows["algorithm"].unique().tolist(), rows["case"].unique().tolist()
    algorithms = algorithms[: FULL.algorithms]
    cases = every_case[: _MOST_CELLS // len(algorithms)]
    if not (measures := _measures(rows)):
        return
    wide = rows.pivot(
        index="algorithm", columns="case", values=[m.column for m in measures.values()]
    )
    views = {}
    for name, measure in measures.items():
        grid = wide[measure.column].loc[algorithms, cases].to_numpy(float)
        # Against the very largest, a baseline's gap would leave every other cell blank.
        top = np.quantile(np.nan_to_num(grid), 0.9) or np.nanmax(grid, initial=0) or 1
        shaded = [
            [cell._replace(shade=np.clip((cell.value or 0) / top, 0, 1)) for cell in column]
            for column in (cells(values, measure.spell) for values in grid)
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
        "Darker is more. A hit matches the problem's best Q, and the gap is how far the mean trial "
        "falls short of it. An empty cell has no such figure."
    )
    if rows["instances"].max() > 1:
        reading += " Graphs that differ only in their seed are averaged."
    if len(cases) < len(every_case) or len(algorithms) < len(wide):
        reading += " This is only a part; summary.csv has it all."
    yield Block("scores", "Every algorithm on every problem", reading, views, "full")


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
        places = zip(rows["graph"], rows["resolution"].fillna(1), strict=True)
        every_case = list(rows.groupby(np.array([title(*place) for place in places]), sort=False))
        room = _MOST_POINTS // len(swept)
        cases = every_case[: np.clip(room * len(every_case) // len(rows), 1, _MOST_CASES)]
        cases = [(case, _thinned(part, room)) for case, part in cases]
        measures = _measures(rows)
        # A sweep is run to watch the groups merge, to find the truth, or else to raise Q.
        likeliest = ["Groups"] * (results.overview["resolution"].nunique() > 1) + [
            "Accuracy",
            "Gap",
        ]
        first = next((name for name in likeliest if name in measures), None)
        names = sorted(measures, key=lambda name: name != first)
        views = {
            (case, name): _sweep(part, parameter, measures[name], styles)
            for case, part in cases
            for name in names
        }
        reading = f"Each line follows one algorithm as {parameter} changes, with all else fixed."
        if rows["instances"].max() > 1:
            reading += " Graphs that differ only in their seed are averaged."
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
        y = numbers(rows[column].to_numpy(float)[at], 7)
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
