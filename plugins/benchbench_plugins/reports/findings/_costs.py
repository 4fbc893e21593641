"""Findings and tables on what algorithms give in equal time, and on how their cost grows."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from benchbench import counted
from benchbench_plugins.reports.findings._across import heuristic_labels
from benchbench_plugins.reports.findings._search import is_heuristic
from benchbench_plugins.reports.wording import duration, fixed, listed, percent, small, title

if TYPE_CHECKING:
    from benchbench import ProblemResults, Results

_IN_TIME = 0.9
"""A mean over the few runs that end in time would flatter an algorithm."""
_MOST_CURVES = 3
_MOSTLY_USED = 0.7
_MARKS = {
    "too_few": ("?", "too few trials"),
    "overrun": ("!", "it overran"),
    "late": ("#", "often no answer in time"),
}


def _standings(problems: Sequence[ProblemResults]) -> Any:
    """A row per budget and heuristic that ran on every problem, each budget's best first.

    `score` is the gap on one problem. Over several it is the mean rank, since on the largest some
    may have no gap.
    """
    import pandas as pd

    parts = []
    for number, problem in enumerate(problems):
        heuristics = {problem.entrants[s.label] for s in problem.scored.series if is_heuristic(s)}
        rows = problem.budgets[problem.budgets["algorithm"].isin(heuristics)]
        limited = [problem.entrants[s.label] for s in problem.scored.series if s.budget]
        parts += [rows.assign(problem=number, limited=rows["algorithm"].isin(limited))] * bool(
            len(rows)
        )
    if not parts:
        return problems[0].budgets.iloc[:0]
    rows = pd.concat(parts, ignore_index=True)
    rows = rows[rows.groupby(["budget", "algorithm"])["problem"].transform("size") == len(problems)]
    rows = rows.assign(late=rows["finished"] < _IN_TIME)
    gaps = rows["gap_mean"].mask(rows["late"]).round(12)
    if len(problems) > 1:
        fair = gaps.mask(rows["overrun"]).groupby([rows["problem"], rows["budget"]])
        gaps = fair.rank(na_option="bottom")
    table = rows.assign(score=gaps, out=rows["late"] | rows["overrun"])
    table = table.groupby(["budget", "algorithm"], sort=False).agg(
        {"score": "mean", "runs": "max", "cpu_seconds": "mean", "out": "all"}
        | dict.fromkeys((*_MARKS, "limited"), "any")
    )
    return table.reset_index().sort_values(["budget", "score"], kind="stable")


def _score(problems: Sequence[ProblemResults], value: float) -> str:
    return small(value) if len(problems) == 1 else fixed(value, 1)


def budgets(problems: Sequence[ProblemResults]) -> Iterator[str]:
    if not problems[0].asked.budgets or not len(table := _standings(problems)):
        return
    focus = problems[0].entrants.get(problems[0].focus or "")
    what = "mean gap" if len(problems) == 1 else "mean rank"
    for budget, rows in table.groupby("budget"):
        within = f"Within {duration(budget)} of CPU time"
        if not len(fair := rows[~rows["out"]]):
            yield f"{within}, nothing reliably gives an answer."
            continue
        best = fair["score"].iloc[0]
        leaders = fair["algorithm"][fair["score"] <= best + 1e-9].tolist()
        leaders.sort(key=lambda label: label != focus)
        verb = "tie" if len(leaders) > 1 else "leads" if len(fair) > 1 else "alone answers in time"
        mine = fair["score"][fair["algorithm"] == focus].tolist() * (focus not in leaders)
        behind = "".join(f"; {focus} has {_score(problems, score)}" for score in mine)
        yield f"{within}, {listed(leaders, 4)} {verb} ({what} {_score(problems, best)}){behind}."
    yield from _doubts(table, " on some problems" * (len(problems) > 1))


def _doubts(table: Any, somewhere: str) -> Iterator[str]:
    if len(few := table[table["too_few"]]):
        yield (
            f"The trials of {listed(few['algorithm'].unique(), 4)} are too few{somewhere} to be "
            f"sure of that: up to {counted(math.ceil(few['runs'].max()), 'run')} fit, which takes "
            "twice as many seeds or orders."
        )
    for label, rows in table[table["limited"]].groupby("algorithm", sort=False):
        if len(overran := rows["budget"][rows["overrun"]]):
            yield f"{label} overran {listed(map(duration, overran))}{somewhere}, and loses there."
        if (used := rows["cpu_seconds"].iloc[-1] / rows["budget"].iloc[-1]) < _MOSTLY_USED:
            yield (
                f"{label} used only {percent(used, 0)} of {duration(rows['budget'].iloc[-1])}: it "
                "stops early, or the machine was busy."
            )


def budget_board(problems: Sequence[ProblemResults]) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """The table of algorithms against budgets with its caption, if the run has budgets."""
    if not problems[0].asked.budgets or not len(table := _standings(problems)):
        return
    labels = table["algorithm"][table["budget"] == table["budget"].max()].tolist()
    columns = {"algorithm": labels}
    for budget, rows in table.groupby("budget"):
        cells = {
            row.algorithm: _score(problems, row.score)
            + "".join(mark for name, (mark, _) in _MARKS.items() if getattr(row, name))
            for row in rows.itertuples()
        }
        columns[f"{budget:g} s"] = [cells.get(label, "") for label in labels]
    caption = ["Equal CPU time: the mean gap of the best run that ends within it."]
    if len(problems) > 1:
        caption = [
            f"Equal CPU time: the mean rank over {len(problems):,} problems, by the gap of the "
            "best run that ends within it. A late answer ranks last. On some problem:"
        ]
    legend = [f"{mark} {meaning}." for name, (mark, meaning) in _MARKS.items() if table[name].any()]
    yield " ".join(caption + legend).removesuffix(" On some problem:"), columns


def _curves(results: Results) -> Iterator[tuple[str, Any]]:
    grouped = results.growth.groupby(
        ["family", "objective", "resolution"], sort=False, dropna=False
    )
    for place, fits in grouped:
        edges = f"{fits['edges_from'].min():,} to {fits['edges_to'].max():,} edges"
        yield f"{title(results, *place)}, from {edges}", fits


def _exponent(fit: Any) -> str:
    return f"{fit.exponent:z.2f} ({fit.exponent_low:z.2f} to {fit.exponent_high:z.2f})"


def growth(results: Results) -> Iterator[str]:
    curves = list(_curves(results))
    heuristics = set(heuristic_labels(results))
    for where, fits in curves if len(curves) <= _MOST_CURVES else []:
        times = fits[(fits["measure"] == "cpu_seconds") & fits["algorithm"].isin(heuristics)]
        if ordered := list(times.sort_values("exponent").itertuples()):
            mine = [fit for fit in ordered if fit.algorithm == results.focus]
            shown = {fit.algorithm: _exponent(fit) for fit in (*mine, ordered[0], ordered[-1])}
            powers = listed(f"{power} for {label}" for label, power in shown.items())
            yield f"On {where}, CPU time grows as the edges to the power {powers}."


def growth_boards(results: Results) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """A table of exponents for each family of growing graphs, with its caption."""
    for where, fits in _curves(results):
        labels = fits["algorithm"].unique().tolist()
        columns = {"algorithm": labels}
        for measure, heading in (("cpu_seconds", "CPU time"), ("peak_memory_mb", "memory")):
            cells = {f.algorithm: _exponent(f) for f in fits.itertuples() if f.measure == measure}
            if cells:
                columns[heading] = [cells.get(label, "") for label in labels]
        yield f"Growth on {where}: the power of the edges, with its 95% interval.", columns
