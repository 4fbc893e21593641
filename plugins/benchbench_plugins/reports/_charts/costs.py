"""What quality costs in time, and how time and memory grow with the graph."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchbench import Results
from benchbench_plugins.reports import _timing
from benchbench_plugins.reports._charts import parts
from benchbench_plugins.reports._charts.styles import WHITE, Styles
from benchbench_plugins.reports._charts.sweeps import MEAN, unit
from benchbench_plugins.reports._charts.vega import Axis, Chart, Layer
from benchbench_plugins.reports.wording import (
    duration,
    fixed,
    percent,
    small,
    title,
    titles,
)

BUDGETS = (
    "Each algorithm is restarted until the time is up, and keeps its best answer; lower is better. "
    "A hollow marker rests on too few trials, or on runs that overran."
)
SINGLE_RUNS = (
    "Each marker is the mean of an algorithm's single runs; lower and further left is better."
)
SCALING = (
    "Each marker is one graph. The lines are powers of the number of edges, with the exponents in "
    "the legend."
)
_GROWING = {
    "cpu_seconds": ("Time", parts.time_axis("CPU time a trial")),
    "peak_memory_mb": ("Memory", Axis("Peak memory, MB", "log")),
}


def by_problem(results: Results, rows: Any, point: list[str]) -> dict[str, Any]:
    """Each problem's rows, after the means of the points that have a gap on every problem."""
    unranked = [results.BEST, *(s.label for s in results.series if s.baseline or s.fixed)]
    rows = rows[~rows["algorithm"].isin(unranked)]
    rows = rows[rows["gap_mean"].notna()]
    cases = dict(list(rows.groupby(np.array(titles(results, rows)), sort=False)))
    if len(cases) < 2 or not results.one_unit:
        return cases
    grouped = rows.groupby(point, sort=False)
    means = grouped.mean(numeric_only=True)[grouped.size() == len(cases)].reset_index()
    return ({MEAN: means} if len(means) else {}) | cases


def budgets(results: Results, rows: Any, styles: Styles) -> Chart:
    """The gap of the best run that ends within each budget."""
    layers, keys = [], {}
    for label, line in rows.groupby("algorithm", sort=False):
        keys[label] = style = styles[label]
        rough = (line["too_few"] + line["overrun"] > 0).tolist()
        notes = [
            f"{duration(row.budget)}: gap {small(row.gap_mean)}, hits {percent(row.hit_rate, 0)}"
            for row in line.itertuples()
        ]
        fills = [WHITE if hollow else style.colour for hollow in rough]
        x, y = line["budget"].to_numpy(), line["gap_mean"].to_numpy()
        layers += parts.curve(label, style, x, y, notes, fill=fills, stroke=style.colour)
    upward = parts.gap_axis(f"Gap{unit(results)} of the best run")
    return Chart(layers, parts.time_axis("Budget of CPU time"), upward, keys)


def single_runs(results: Results, rows: Any, styles: Styles) -> Chart:
    """Each algorithm's mean gap against its mean time."""
    seconds = rows[f"{_timing.clock(results.problems)}_mean"]
    layers = [
        parts.points(label, styles[label], x, y, 10, tooltip=f"{label}: {duration(x)}, {small(y)}")
        for label, x, y in zip(rows["algorithm"], seconds, rows["gap_mean"], strict=True)
    ]
    along = parts.time_axis(f"Mean {_timing.meaning(results.problems)} a trial")
    keys = {label: styles[label] for label in rows["algorithm"]}
    return Chart(layers, along, parts.gap_axis(f"Mean gap{unit(results)}"), keys)


def scaling(results: Results, styles: Styles) -> Iterator[tuple[str, str, Chart]]:
    """For each family of graphs and for time and memory, the trials and their fit."""
    if not len(results.growth):
        return
    place = ["family", "objective", "resolution"]
    points = results.scaling.groupby(place, sort=False, dropna=False)
    by_case = {title(results, *case): rows for case, rows in points}
    for (*case, measure), fits in results.growth.groupby(
        [*place, "measure"], sort=False, dropna=False
    ):
        name = title(results, *case)
        layers, keys = [], {}
        for fit in fits.itertuples():
            label = f"{fit.algorithm} ({fixed(fit.exponent, 2)})"
            keys[label] = style = styles[fit.algorithm]
            own = by_case[name][by_case[name]["algorithm"] == fit.algorithm]
            ends = np.array([fit.edges_from, fit.edges_to], float)
            fitted = fit.coefficient * ends**fit.exponent
            x, y = own["edges"].to_numpy(), own[measure].to_numpy()
            layers += [
                Layer("line", key=label, x=ends, y=fitted, stroke=style.colour, strokeWidth=1.3),
                parts.points(label, style, x, y, 7, tooltip=own["graph"].tolist()),
            ]
        word, upward = _GROWING[measure]
        yield name, word, Chart(layers, Axis("Edges", "log"), upward, keys)
