"""One LaTeX table of graphs against algorithms, for the objective and for the leading metrics."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchbench import Measure, ProblemResults, Results
from benchbench_plugins.reports.leaderboards import latex_text
from benchbench_plugins.reports.wording import better, fixed, listed, quality, title

_MOST_COLUMNS, _MOST_LINES = 6, 44
_PROVEN, _FAILED, _AVERAGED, _MISSING = r"$^{*}$", r"$^{\dagger}$", r"$^{\S}$", "--"
_HANDICAPPED = r"$^{\ddagger}$"
_NOTES = {
    _PROVEN: "A proven optimum, which for an algorithm every trial reached.",
    _FAILED: "Some trials failed, and are left out.",
    _HANDICAPPED: "It optimises something else, or ignored the weights, direction or resolution.",
    _AVERAGED: "Means over graphs that differ only in their seed; the deviation is between those.",
}


class _Entry(NamedTuple):
    mean: float
    spread: float
    marks: str
    competes: bool


def slug(text: str) -> str:
    """A name for a file or a label, which any system and LaTeX take.

    >>> slug("AMI by mu lfr[n=1000,mu=0.5] Zürich")
    'ami-by-mu-lfr-n-1000-mu-0_5-zurich'
    """
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"\w+", plain.replace(".", "_")))[:100]


def tables(results: Results) -> dict[str, str]:
    """table.tex has the metric that the algorithms are ranked by, or else the objective."""
    known = [
        measure
        for measure in (*results.truth_measures[:1], *results.own_measures)
        if results.summary[measure.mean].notna().any()
    ]
    ranked = next((each for each in known if each.mean == results.ranking.column), None)
    shown: dict[str, Measure | None] = {"table": ranked}
    for measure in (None, *known):
        if measure != ranked:
            shown[f"table-{slug(measure.name) if measure else 'objective'}"] = measure
    return {f"{name}.tex": _table(results, name, measure) for name, measure in shown.items()}


def _table(results: Results, name: str, measure: Measure | None) -> str:
    cases: dict[str, list[ProblemResults]] = {}
    best = results.families[results.families["algorithm"] == results.BEST]
    shared = set(best["resolution"].dropna())
    for problem in results.problems:
        if measure and problem.summary[measure.mean].isna().all():
            continue
        resolution = problem.resolution if problem.resolution in shared else math.nan
        case = title(results, problem.overview["family"], problem.objective.label, resolution)
        cases.setdefault(case, []).append(problem)
    labels = results.summary["algorithm"].unique().tolist()
    reference = "Optimum" if results.overview["proven"].all() else "Best known"
    grid = [["", reference, *map(latex_text, labels)]] + [
        [latex_text(case) + _AVERAGED * (len(problems) > 1), *_cells(problems, labels, measure)]
        for case, problems in cases.items()
    ]
    if math.ceil(len(cases) / _MOST_COLUMNS) < math.ceil((len(labels) + 1) / _MOST_COLUMNS):
        grid = list(map(list, zip(*grid, strict=True)))
    caption = _caption(results, measure, reference, "".join(map("".join, grid)))
    lines = [r"% Needs \usepackage{booktabs,graphicx}, and XeLaTeX or LuaLaTeX for other scripts."]
    for number, panels in enumerate(_sheets(grid)):
        heading = rf"\caption{{{caption}}}\label{{tab:{slug(results.name)}{name[5:]}}}"
        continued = rf"\tablename~\ref{{tab:{slug(results.name)}{name[5:]}}}, continued\par"
        lines += [
            *[r"\clearpage"] * (number % 10 == 9),  # LaTeX lets only so many tables wait.
            r"\begin{table*}",
            r"\centering",
            continued if number else heading,
            r"\footnotesize\setlength{\tabcolsep}{4pt}",
            *(line for panel in panels for line in _tabular(panel)),
            r"\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def _cells(problems: list[ProblemResults], labels: list[str], measure: Measure | None) -> list[str]:
    """One case's best partition, then each algorithm."""
    column = f"{measure.name}_reference" if measure else "q_reference"
    reference = float(np.mean([problem.overview[column] for problem in problems]))
    spell: Callable[[float], str] = partial(quality, decimals=4, like=reference)
    lower = problems[0].objective.lower_is_better if measure is None else measure.lower_is_better
    if measure:
        spell = partial(fixed, decimals=3)
    rows = [{row.algorithm: row for row in problem.rows} for problem in problems]
    proven = not measure and all(problem.scored.proven for problem in problems)
    entries = [_entry([each.get(label) for each in rows], measure, proven) for label in labels]
    means = [each.mean for each in entries if each and each.competes and lower is not None]
    leading = spell((min if lower else max)(means)) if len(means) > 1 else None
    cells = [_number(spell(reference)) + _PROVEN * proven or _MISSING]
    for entry in entries:
        if entry is None:
            cells.append(_MISSING)
            continue
        mean = _number(spell(entry.mean))
        if entry.competes and spell(entry.mean) == leading:
            mean = rf"\textbf{{{mean}}}"
        varies = bool(entry.spread > 1e-12 * abs(entry.mean))
        spread = rf"{{\scriptsize\,$\pm$\,{spell(entry.spread)}}}" * varies
        cells.append(mean + entry.marks + spread)
    return cells


def _entry(rows: list[Any], measure: Measure | None, proven: bool) -> _Entry | None:
    """An algorithm's mean, unless it lacks one on any of the case's graphs."""
    stem = measure.name if measure else "q"
    means = np.array([getattr(row, f"{stem}_mean", np.nan) for row in rows], float)
    if np.isnan(means).any():
        return None
    spread = means.std(ddof=1) if len(rows) > 1 else getattr(rows[0], f"{stem}_std")
    marks = _PROVEN * (proven and all(row.hit_rate == 1 for row in rows))
    marks += _FAILED * any(row.failed for row in rows)
    marks += _HANDICAPPED * any(row.series.handicaps for row in rows)
    series = rows[0].series
    return _Entry(means.mean(), spread, marks, not (series.exact or series.baseline))


def _number(text: str) -> str:
    return re.sub("^-", "$-$", text)


def _caption(results: Results, measure: Measure | None, reference: str, body: str) -> str:
    goals = dict.fromkeys(
        f"{goal.title} ({better(goal)} is better)" for goal in results.goals.values()
    )
    what = listed(goals, joint="or")
    if measure:
        way = {True: " (lower is better)", False: " (higher is better)", None: ""}
        what = measure.title + way[measure.lower_is_better]
    parts = [
        rf"Mean {latex_text(what)}, $\pm$ the standard deviation where trials differ.",
        *[f"``{reference}'' is the best partition by the objective."] * bool(measure),
        *["Bold is the best on a graph to the digits shown, solvers and baselines aside."]
        * (r"\textbf" in body),
        *["A dash means no result."] * (f"{_MISSING}" in body),
        *(f"{mark}{note}" for mark, note in _NOTES.items() if mark in body),
    ]
    return " ".join(parts)


def _sheets(grid: list[list[str]]) -> Iterator[list[list[list[str]]]]:
    """The grid in panels narrow enough to read, as many of them together as fit on a page."""
    header, *body = grid
    across = np.array_split(np.arange(1, len(header)), math.ceil((len(header) - 1) / _MOST_COLUMNS))
    panels = [
        [[row[0], *(row[at] for at in columns)] for row in (header, *body[top : top + _MOST_LINES])]
        for top in range(0, len(body), _MOST_LINES)
        for columns in across
    ]
    together = max(1, _MOST_LINES // (len(panels[0]) + 1))
    return (panels[at : at + together] for at in range(0, len(panels), together))


def _tabular(panel: list[list[str]]) -> list[str]:
    header, *body = (" & ".join(row) + r" \\" for row in panel)
    return [
        r"\smallskip\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{'l' * len(panel[0])}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}}\par",
    ]
