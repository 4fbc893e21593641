"""Quality against time, growth with the graph's size, and the range of resolutions."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from benchbench import Results
from benchbench_plugins.reports._charts import costs, resolutions
from benchbench_plugins.reports._charts.styles import Styles
from benchbench_plugins.reports.page._blocks import Block, Cell, Table, cells
from benchbench_plugins.reports.wording import left_out

_MOST_CASES = 24


def budgets(results: Results, styles: Styles) -> Iterator[Block]:
    if not len(results.budgets):
        return
    cases = costs.by_problem(results, results.budgets, ["algorithm", "budget"])
    views = {
        (case,): costs.budgets(results, rows, styles)
        for case, rows in islice(cases.items(), _MOST_CASES)
    }
    if views:
        reading = costs.BUDGETS + left_out(_MOST_CASES, len(cases), "budgets")
        yield Block("budgets", "Quality against time", reading, views)


def single_runs(results: Results, styles: Styles) -> Iterator[Block]:
    cases = costs.by_problem(results, results.families, ["algorithm"])
    views = {
        (case,): costs.single_runs(results, rows, styles)
        for case, rows in islice(cases.items(), _MOST_CASES)
        if len(rows) > 1
    }
    if views:
        reading = costs.SINGLE_RUNS + left_out(_MOST_CASES, len(cases), "summary")
        yield Block("tradeoff", "One run's quality and time", reading, views)


def scaling(results: Results, styles: Styles) -> Iterator[Block]:
    every = list(costs.scaling(results, styles))
    if views := {(case, of): chart for case, of, chart in every[:_MOST_CASES]}:
        reading = costs.SCALING + left_out(_MOST_CASES, len(every), "growth")
        yield Block("scaling", "Growth with the graph's size", reading, views)


def ranges(results: Results) -> Iterator[Block]:
    every = resolutions.changing(results)
    shown = dict(islice(every.items(), _MOST_CASES))
    if not shown:
        return
    reading = resolutions.STEPS + left_out(_MOST_CASES, len(every), "resolutions")
    views = {(case,): resolutions.steps(covered) for case, covered in shown.items()}
    yield Block("steps", "Groups at each resolution", reading, views)
    if flows := {(case,): chart for case in shown if (chart := resolutions.splits(shown[case]))}:
        yield Block("splits", "How the groups split", resolutions.SPLITS, flows)
    if tables := {
        (case,): _plateaus(each.plateaus) for case, each in shown.items() if each.pieces.asked
    }:
        reading = (
            "A plateau is a stretch with the same number of groups, and nearly the same groups."
        )
        yield Block("plateaus", "The plateaus", reading, tables, "full")


def _plateaus(rows: Any) -> Table:
    columns = {
        "From": cells(rows["from"], "{:.4g}".format),
        "To": cells(rows["to"], "{:.4g}".format),
        "Groups": cells(rows["communities"], "{:,}".format),
        "Best is": [Cell("proven" if proven else "best known") for proven in rows["proven"]],
        "Verdict": [Cell(r.verdict, note="recommended" * r.recommended) for r in rows.itertuples()],
    }
    return Table(columns, folded=True)
