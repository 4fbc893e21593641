"""A run's findings, table and main chart as HTML for a notebook. It needs no script."""

import base64
from itertools import chain

from benchbench import Results
from benchbench_plugins.reports._charts import render
from benchbench_plugins.reports._charts.styles import algorithm_styles
from benchbench_plugins.reports.findings import run_findings
from benchbench_plugins.reports.page import _across, _costs, _groups, _search
from benchbench_plugins.reports.page._blocks import FULL
from benchbench_plugins.reports.page._document import environment

_WIDTH, _MOST_ROWS = 640, 30


def summary(results: Results) -> str:
    """The page's first table, and the chart that the run was most likely made for."""
    styles, problem = algorithm_styles(results), results.problems[0]
    if len(results.problems) == 1:
        entries = _search.ranked(problem, FULL)
        tables = _search.leaderboard(problem, entries, styles)
        others = chain(
            _search.distribution(problem, entries, styles, FULL), _groups.blocks(problem, FULL)
        )
    else:
        tables = chain(_across.scores(results, styles), [_across.problems(results, 0)])
        others = chain(_across.ranking(results, styles), _costs.single_runs(results, styles))
    asked = chain(
        _costs.ranges(results) if any(each.pieces.asked for each in results.ranges) else [],
        _costs.budgets(results, styles),
        _across.sweeps(results, styles),
    )
    chart = next((block for block in chain(asked, others) if block.charts), None)
    drawing = render.svg(chart.charts[0], _WIDTH) if chart else ""
    return (
        environment()
        .get_template("notebook.html")
        .render(
            results=results,
            findings=run_findings(results),
            table=next(tables, None),
            chart=chart,
            drawing=base64.b64encode(drawing.encode()).decode(),
            most=_MOST_ROWS,
        )
    )
