"""A run's problems side by side, the ranking over them, and curves along swept parameters."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchbench import Floats, Results
from benchbench_plugins.reports import _timing
from benchbench_plugins.reports._charts import ranks
from benchbench_plugins.reports._charts.styles import Styles
from benchbench_plugins.reports._charts.sweeps import (
    Quantity,
    explained,
    leading,
    quantities,
    sweep,
    sweeps_of,
    thinned,
)
from benchbench_plugins.reports.findings._across import LEVEL, can_rank
from benchbench_plugins.reports.findings._objectives import contenders
from benchbench_plugins.reports.page._blocks import FULL, Block, Cell, Table, cells
from benchbench_plugins.reports.wording import (
    bound,
    fixed,
    left_out,
    quality,
    small,
    symbol,
    titles,
)

_MOST_ROWS, _MOST_CELLS, _MOST_POINTS, _MOST_CASES, _MOST_SWEEPS = 500, 1500, 4000, 12, 6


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
    reading += left_out(len(rows), len(results.objectives), "objectives")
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
    reading[-1] += left_out(len(rows), len(results.overview), "overview")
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
    if not (measures := quantities(results, rows)):
        return
    wide = rows.pivot(
        index="algorithm", columns="case", values=[m.column for m in measures.values()]
    )
    views = {}
    for name, measure in measures.items():
        grid = wide[measure.column].loc[algorithms, cases].to_numpy(float)
        shades = _shades(grid, measure, measure.column == "gap_mean" and not results.one_unit)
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
    if rows["instances"].max() > 1:
        reading += " Graphs that differ only in their seed are averaged."
    reading += _timing.caveat(results.problems)
    if len(cases) < len(every_case) or len(algorithms) < len(wide):
        reading += " This is only a part; summary.csv has it all."
    yield Block("scores", "Every algorithm on every problem", reading, views, "full")


def _shades(grid: Floats, quantity: Quantity, own_units: bool) -> Floats:
    """A share is its own shade. Other figures go by their order, lest a baseline's dwarf them."""
    known = np.nan_to_num(grid).clip(min=0)
    if quantity.share:
        return known.clip(max=1)
    if own_units:
        return np.hstack([_shades(case[:, None], quantity, False) for case in known.T])
    levels = np.union1d(known, [0])
    return np.searchsorted(levels, known) / max(len(levels) - 1, 1)


def ranking(results: Results, styles: Styles) -> Iterator[Block]:
    ranked = results.ranking
    if not can_rank(results):
        return
    pairs, differ = ranked.comparisons, not ranked.friedman_p > LEVEL
    yield Block("ranks", "Mean ranks", ranks.explained(results), {(): ranks.ranks(results, styles)})
    pairs = pairs.sort_values("p_holm", kind="stable")[:_MOST_ROWS]
    columns = {
        "Higher ranked": [Cell(label) for label in pairs["algorithm"]],
        "Rival": [Cell(label) for label in pairs["rival"]],
        "Won–tied–lost": [
            Cell(f"{r.wins}–{r.ties}–{r.losses}", r.wins - r.losses) for r in pairs.itertuples()
        ],
        "Test favours": [
            Cell(row.favours if differ and row.p_holm <= LEVEL else "")
            for row in pairs.itertuples()
        ],
        "p": cells(pairs["p_holm"], small),
    }
    reading = (
        f"The graphs on which the first has the better {ranked.title}, the same, or the worse. "
    )
    if ranked.samples < ranked.FEWEST_SAMPLES:
        reading += "They are too few for a test."
    else:
        reading += f"Believe a difference only at p ≤ {LEVEL} (Wilcoxon, with Holm's correction)."
    yield Block("pairs", "Head to head", reading, {(): Table(columns, folded=True)})


def sweeps(results: Results, styles: Styles) -> Iterator[Block]:
    every = sweeps_of(results)
    room = _MOST_POINTS // min(len(every) or 1, _MOST_SWEEPS)
    for parameter, every_case in every[:_MOST_SWEEPS]:
        points = sum(map(len, every_case.values()))
        names = list(every_case)[: np.clip(room * len(every_case) // points, 1, _MOST_CASES)]
        cases = {case: thinned(every_case[case], room) for case in names}
        views = {
            (case, name): sweep(rows, parameter, quantity, styles)
            for case, rows in cases.items()
            for name, quantity in leading(results, rows).items()
        }
        reading = f"Each line follows one algorithm as {parameter} changes, with all else fixed."
        reading += explained(cases.values()) + _timing.caveat(results.problems)
        if sum(map(len, cases.values())) < points or len(every) > _MOST_SWEEPS:
            reading += " This is only a part; sweeps.csv has it all."
        if views:
            yield Block("sweep", f"Sweep of {parameter}", reading, views)
