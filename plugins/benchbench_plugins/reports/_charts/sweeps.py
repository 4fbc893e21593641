"""Curves along a swept parameter, with their intervals and the other algorithms for reference."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchbench import Results
from benchbench_plugins.reports import _timing
from benchbench_plugins.reports._charts import parts
from benchbench_plugins.reports._charts.lettering import clipped
from benchbench_plugins.reports._charts.styles import ALERT, BEST, Style, Styles
from benchbench_plugins.reports._charts.trials import best_name
from benchbench_plugins.reports._charts.vega import Axis, Chart, Layer
from benchbench_plugins.reports.findings._across import heuristic_labels
from benchbench_plugins.reports.findings._search import hits_tell
from benchbench_plugins.reports.findings._sweeps import _numeric
from benchbench_plugins.reports.wording import figure, symbol, titles

MEAN = "Mean over graphs"
_MOST_TICKS, _MOST_REFERENCES = 16, 12


class Quantity(NamedTuple):
    """A column of means, and how to show it."""

    column: str
    axis: Axis
    share: bool = False
    """Whether 1 is the most that it can be."""

    def spell(self, value: float) -> str:
        return figure(self.column, value)


def unit(results: Results) -> str:
    """What follows "gap" on an axis."""
    return "" if symbol(results) == "value" else f" in {symbol(results)}"


def quantities(results: Results, rows: Any) -> dict[str, Quantity]:
    """The figures that these rows have, the most telling first."""
    hits = {"Hits": Quantity("hit_rate", parts.share_axis("Hit rate"), True)}
    gap = {"Gap": Quantity("gap_mean", Axis(f"Mean gap{unit(results)}"))}
    seconds = parts.time_axis(
        f"{_timing.meaning(results.problems)} a trial".replace("wall", "Wall")
    )
    every = {
        **(hits | gap if all(map(hits_tell, results.problems)) else gap | hits),
        "Runs differ": Quantity("instability", parts.share_axis("Two runs disagree"), True),
        "Runs alike": Quantity("similarity", Axis("Adjusted Rand index of two runs"), True),
        **{
            each.title: Quantity(each.mean, Axis(each.title), bool(each.headline))
            for each in (*results.truth_measures, *results.own_measures)
        },
        "Groups": Quantity("communities_mean", Axis("Groups")),
        "Time": Quantity(f"{_timing.clock(results.problems)}_mean", seconds),
    }
    return {name: each for name, each in every.items() if rows[each.column].notna().any()}


class Sweep(NamedTuple):
    """The rows along one parameter, for each case in which all else is fixed.

    Rows without a `value` are other algorithms on that case, which the parameter does not touch.
    """

    parameter: str
    cases: dict[str, Any]


def sweeps_of(results: Results) -> list[Sweep]:
    """The run's sweeps, from the one with most values."""
    if not len(results.sweeps):
        return []
    true_groups = results.overview.groupby("family")["true_groups"].mean().astype(float)
    table = results.sweeps.assign(true_groups=results.sweeps["family"].map(true_groups))
    grouped = table.groupby(["swept", "parameter"], sort=False)
    ordered = sorted(grouped, key=lambda each: -each[1]["value"].map(str).nunique())
    return [Sweep(name, _cases(results, swept, rows)) for (swept, name), rows in ordered]


def _cases(results: Results, swept: str, rows: Any) -> dict[str, Any]:
    if swept == "algorithm":
        varied = {s.label for s in results.series if rows["parameter"].iloc[0] in s.shown}
        others = [label for label in heuristic_labels(results) if label not in varied]
        families = results.families
        rows = pd.concat([rows, families[families["algorithm"].isin(others[:_MOST_REFERENCES])]])
    cases = dict(list(rows.groupby(np.array(titles(results, rows)), sort=False)))
    cases = {name: part for name, part in cases.items() if part["parameter"].notna().any()}
    posed = rows.groupby(["objective", "resolution"], dropna=False).ngroups
    if len(cases) < 2 or posed > 1 or swept == "graph":
        return cases
    return {MEAN: _mean(results, pd.concat(cases.values()))} | cases


def _mean(results: Results, rows: Any) -> Any:
    """Each point's mean over the graphs that have the figure, if it has it on all of them."""
    point = rows.groupby(["algorithm", rows["value"].map(str)], sort=False).ngroup().to_numpy()
    means = rows.groupby(point)[["algorithm", "parameter", "value", "proven"]].first()
    for column in [*(each.column for each in quantities(results, rows).values()), "true_groups"]:
        wide = rows.assign(point=point).pivot(index="point", columns="graph", values=column)
        means[column] = wide.dropna(axis=1, how="all").astype(float).mean(axis=1, skipna=False)
    means = means.assign(proven=rows["proven"].all()).reindex(columns=rows.columns)
    return means if results.one_unit else means.assign(gap_mean=np.nan)


def leading(results: Results, rows: Any) -> dict[str, Quantity]:
    """The quantities of one case, starting with what its sweep was most likely run for."""
    found = quantities(results, rows[rows["parameter"].notna()])
    # That is to watch the groups merge, to find the truth, or else to search better.
    likeliest = ["Groups"] * results.overview.duplicated(["graph", "objective"]).any().item()
    likeliest += [
        each.title for each in results.own_measures if each.mean == results.ranking.column
    ]
    likeliest += [*(each.title for each in results.truth_measures), "Gap"]
    first = next(filter(found.get, likeliest), None)
    return dict(sorted(found.items(), key=lambda each: each[0] != first))


def thinned(rows: Any, most: int) -> Any:
    """The rows of every so-many-th value, where they are too many to draw."""
    values = rows["value"].map(str)
    kept = values.isin(values.unique()[:: math.ceil(len(rows) / most)])
    return rows[kept | rows["parameter"].isna()]


def explained(cases: Iterable[Any]) -> str:
    """What the charts of these rows show beside their curves, as sentences after a space."""
    rows = pd.concat(cases)
    notes = {
        " Level lines are the other algorithms.": rows["parameter"].isna(),
        " Graphs that differ only in their seed are averaged, and bands are 95% intervals over "
        "them.": rows["instances"] > 1,
        " A mean over graphs takes those that have the figure.": rows["graph"].isna(),
    }
    return "".join(note for note, applies in notes.items() if applies.any())


def sweep(rows: Any, parameter: str, quantity: Quantity, styles: Styles) -> Chart:
    """A line for each algorithm."""
    rows = rows[rows[quantity.column].notna()]
    others, rows = rows[rows["parameter"].isna()], rows[rows["parameter"].notna()]
    along, x = _along(rows, parameter)
    rows = rows.assign(x=x).sort_values("x", kind="stable")
    layers: list[Layer] = []
    keys = {}
    for label, line in sorted(
        rows.groupby("algorithm", sort=False), key=lambda each: each[0] != Results.BEST
    ):
        best = label == Results.BEST
        name, style = (best_name(rows["proven"].all()), BEST) if best else (label, styles[label])
        keys[name] = style
        layers += _line(name, style, line, parameter, quantity, 13 if best else 8)
    for label, y in zip(others["algorithm"], others[quantity.column], strict=True):
        keys[label] = styles[label]
        layers.append(parts.level(label, y, styles[label].colour))
        note = f"{label}: {quantity.spell(y)}"
        layers.append(parts.points(label, styles[label], {"signal": "width"}, y, tooltip=note))
    if quantity.column == "communities_mean" and rows["true_groups"].notna().any():
        truth = rows.drop_duplicates("x")
        place = {"x": truth["x"].to_numpy(), "y": truth["true_groups"].to_numpy(float)}
        keys["True groups"] = Style(ALERT, "dashes")
        layers.append(Layer("line", key="True groups", **place, stroke=ALERT, **parts.dashed()))
    return Chart(layers, along, quantity.axis, keys)


def _along(rows: Any, parameter: str) -> tuple[Axis, Any]:
    if not _numeric(rows):
        x, names = rows["value"].map(str).factorize()
        return Axis(parameter, ticks={at: clipped(name, 16) for at, name in enumerate(names)}), x
    x = rows["value"].to_numpy(float)
    ticks: dict[float, Any] = {value: f"{value:,.6g}" for value in np.unique(x).tolist()}
    scale = "log" if 0 < x.min() < x.max() / 50 else "linear"
    return Axis(parameter, scale, ticks=ticks if len(ticks) <= _MOST_TICKS else None), x


def _line(
    name: str, style: Style, rows: Any, parameter: str, quantity: Quantity, size: int
) -> Iterator[Layer]:
    x, y = (rows[column].to_numpy(float) for column in ("x", quantity.column))
    if f"{quantity.column}_low" in rows:
        low, high = (rows[f"{quantity.column}_{end}"].to_numpy(float) for end in ("low", "high"))
        yield from parts.band(name, style, x, low, high.clip(max=1) if quantity.share else high)
    notes = [
        f"{parameter} = {at}: {quantity.spell(mean)}"
        for at, mean in zip(rows["value"], y, strict=True)
    ]
    yield from parts.curve(name, style, x, y, notes, size=size)
