"""Chooses the figures for a paper, and names each for what it shows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from benchbench import Results, progress
from benchbench_plugins.reports._charts import costs, ranks, render, resolutions, sweeps
from benchbench_plugins.reports._charts.groupings import best_grouping
from benchbench_plugins.reports._charts.network import BY_GROUPS, Drawing, groups_as_nodes
from benchbench_plugins.reports._charts.styles import Styles, algorithm_styles
from benchbench_plugins.reports._charts.vega import Chart
from benchbench_plugins.reports.findings._across import can_rank
from benchbench_plugins.reports.leaderboards import latex_text
from benchbench_plugins.reports.page._blocks import FULL
from benchbench_plugins.reports.paper._tables import slug
from benchbench_plugins.reports.wording import title_of

_PIXELS, _POINTS = 330, 241
"""A column of 85 mm, at which the charts' 11-pixel labels are 8 points."""
_PLOT_HEIGHT = 190
_MOST_OF_A_KIND, _MOST_POINTS = 12, 600


class _Figure(NamedTuple):
    name: str
    caption: str
    chart: Chart


def files(results: Results) -> dict[str, str | bytes]:
    """The content of each file, by its name."""
    styles = algorithm_styles(results)
    kinds = {
        "ranks": _ranks(results, styles),
        "curves": _curves(results, styles),
        "quality against time": _times(results, styles),
        "scaling": _scaling(results, styles),
        "resolutions": _resolutions(results),
        "networks": _networks(results),
    }
    found: dict[str, str | bytes] = {}
    latex = [r"% Needs \usepackage{graphicx}. Copy the figures that you want."]
    for kind, figures in kinds.items():
        for wanted, caption, chart in islice(figures, _MOST_OF_A_KIND):
            name, number = slug(wanted), 1
            while f"{name}.svg" in found:
                name = f"{slug(wanted)}-{(number := number + 1)}"
            if chart.y.look is not None and not chart.y.ticks:
                chart = replace(chart, height=_PLOT_HEIGHT)
            found[f"{name}.svg"], found[f"{name}.pdf"] = render.for_print(chart, _PIXELS, _POINTS)
            latex.append(_float(name, caption) + "\n\\clearpage" * (len(found) % 20 == 0))
        if next(figures, None):
            progress(f"Drew only the first {_MOST_OF_A_KIND} figures of {kind}.", keep=True)
    return found | {"figures.tex": "\n\n".join(latex) + "\n"} if found else {}


def _float(name: str, caption: str) -> str:
    lines = [
        r"\begin{figure}",
        r"\centering",
        rf"\includegraphics{{{name}.pdf}}",
        rf"\caption{{{latex_text(caption)}}}",
        rf"\label{{fig:{name}}}",
        r"\end{figure}",
    ]
    return "\n".join(lines)


def _ranks(results: Results, styles: Styles) -> Iterator[_Figure]:
    if can_rank(results):
        yield _Figure("ranks", ranks.explained(results), ranks.ranks(results, styles))


def _curves(results: Results, styles: Styles) -> Iterator[_Figure]:
    """Each case's leading figure, and then the gap, taking the sweeps in turn."""
    wanted = [
        (place, number, parameter, case, name, rows, quantity)
        for parameter, cases in sweeps.sweeps_of(results)
        for number, (case, rows) in enumerate(islice(cases.items(), _MOST_OF_A_KIND + 1))
        for place, (name, quantity) in enumerate(sweeps.leading(results, rows).items())
        if not place or name == "Gap"
    ]
    for *_, parameter, case, name, rows, quantity in sorted(wanted, key=lambda w: (w[0] > 0, w[1])):
        rows = sweeps.thinned(rows, _MOST_POINTS)
        caption = f"{quantity.axis.title} against {parameter}: {case}.{sweeps.explained([rows])}"
        chart = sweeps.sweep(rows, parameter, quantity, styles)
        yield _Figure(f"{name} by {parameter} {case}", caption, chart)


def _times(results: Results, styles: Styles) -> Iterator[_Figure]:
    """The mean over the problems, or each problem where their gaps have no mean."""
    if len(results.budgets):
        cases = costs.by_problem(results, results.budgets, ["algorithm", "budget"])
        draw, reading = costs.budgets, costs.BUDGETS
    else:
        cases = costs.by_problem(results, results.families, ["algorithm"])
        draw, reading = costs.single_runs, costs.SINGLE_RUNS
    shown = [sweeps.MEAN] if sweeps.MEAN in cases else list(cases)
    for case in (case for case in shown if len(cases[case]) > 1):
        name = "quality against time" + f" {case}" * (len(shown) > 1)
        yield _Figure(
            name, f"{case}: quality against time. {reading}", draw(results, cases[case], styles)
        )


def _scaling(results: Results, styles: Styles) -> Iterator[_Figure]:
    for case, measure, chart in costs.scaling(results, styles):
        caption = f"{measure} against the number of edges: {case}. {costs.SCALING}"
        yield _Figure(f"scaling {measure} {case}", caption, chart)


def _resolutions(results: Results) -> Iterator[_Figure]:
    for case, covered in resolutions.changing(results).items():
        yield _Figure(
            f"resolution steps {case}",
            f"{case}. {resolutions.STEPS}",
            resolutions.steps(covered),
        )
        if chart := resolutions.splits(covered):
            yield _Figure(f"resolution splits {case}", f"{case}. {resolutions.SPLITS}", chart)


def _networks(results: Results) -> Iterator[_Figure]:
    """One for each family of graphs, objective and resolution."""
    first = ~results.overview.duplicated(["family", "objective", "resolution"])
    for problem in (each for each, new in zip(results.problems, first, strict=True) if new):
        if problem.best is None:
            continue
        name = title_of(results, problem)
        best = "an optimal" if problem.scored.proven else "the best known"
        caption = f"{name}: {best} partition by {problem.objective.title}. "
        if FULL.draws(problem):
            chart = Drawing(problem).chart(best_grouping(problem, np.empty(0, int), ""))
            caption += "Groups are drawn apart, so the gaps are no evidence for them."
        else:
            chart, caption = groups_as_nodes(problem), caption + BY_GROUPS
        yield _Figure(f"network {name}", caption, chart)
