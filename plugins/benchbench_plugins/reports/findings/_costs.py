"""Findings and tables on what algorithms give in equal time, and on how their cost grows."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from benchbench import counted
from benchbench_plugins.reports import _timing
from benchbench_plugins.reports.findings._search import is_heuristic
from benchbench_plugins.reports.wording import duration, fixed, listed, small, title

if TYPE_CHECKING:
    from benchbench import ProblemResults, Results

_IN_TIME = 0.9
"""A mean over the few runs that end in time would flatter an algorithm."""
_MOST_CURVES = 3
_MARKS = {"too_few": "?", "overrun": "!"}


def _standings(problems: Sequence[ProblemResults]) -> Any:
    """A row per budget and heuristic that ran on every problem, each budget's best first.

    `score` is the mean gap, or the mean rank where gaps have different units.
    """
    import pandas as pd

    parts = []
    for number, problem in enumerate(problems):
        heuristics = {problem.entrants[s.label] for s in problem.scored.series if is_heuristic(s)}
        rows = problem.budgets[problem.budgets["algorithm"].isin(heuristics)]
        parts += [rows.assign(problem=number)] * bool(len(rows))
    if not parts:
        return problems[0].budgets.iloc[:0].assign(score=0.0)
    rows = pd.concat(parts, ignore_index=True)
    rows["score"] = rows["gap_mean"].where(rows["finished"] >= _IN_TIME).round(12)
    cases = rows.groupby(["budget", "algorithm"])["score"]
    rows["score"] = rows["score"].where(cases.transform("count") == len(problems))
    if not _one_unit(problems):
        rows["score"] = rows.groupby(["problem", "budget"])["score"].rank()
    table = rows.groupby(["budget", "algorithm"], sort=False).agg(
        score=("score", "mean"),
        runs=("runs", "mean"),
        most_runs=("runs", "max"),
        too_few=("too_few", "any"),
        overrun=("overrun", "any"),
        problems=("problem", "size"),
    )
    table = table[table["problems"] == len(problems)].reset_index()
    return table.sort_values(["budget", "score"], kind="stable")


def _one_unit(problems: Sequence[ProblemResults]) -> bool:
    return len(problems) == 1 or all(problem.one_scale for problem in problems)


def _score(problems: Sequence[ProblemResults], value: float) -> str:
    return small(value) if _one_unit(problems) else fixed(value, 1)


def budgets(problems: Sequence[ProblemResults]) -> Iterator[str]:
    if not problems[0].asked.budgets or not len(table := _standings(problems)):
        return
    focus = problems[0].entrants.get(problems[0].focus or "")
    what = "mean gap" if _one_unit(problems) else "mean rank"
    for budget, rows in table.groupby("budget"):
        within = f"Within {duration(budget)} of CPU time"
        fair = rows[rows["score"].notna() & ~rows["overrun"]]
        if not len(fair):
            where = " on every problem" * (len(problems) > 1)
            yield f"{within}, nothing reliably gives an answer{where}."
            continue
        best = fair["score"].iloc[0]
        leaders = fair["algorithm"][fair["score"] <= best + 1e-9].tolist()
        leaders.sort(key=lambda label: label != focus)
        verb = "tie" if len(leaders) > 1 else "leads" if len(fair) > 1 else "alone answers in time"
        mine = fair["score"][fair["algorithm"] == focus].tolist() * (focus not in leaders)
        behind = "".join(f"; {focus} has {_score(problems, score)}" for score in mine)
        yield f"{within}, {listed(leaders, 4)} {verb} ({what} {_score(problems, best)}){behind}."
    if len(few := table[table["too_few"]]):
        yield (
            f"The trials of {listed(few['algorithm'].unique(), 4)} are too few to be sure of that "
            f"from {duration(few['budget'].min())} up, where up to "
            f"{counted(math.ceil(few['most_runs'].max()), 'run')} fit; raise `seeds` to twice that."
        )
    for label, rows in table[table["overrun"]].groupby("algorithm", sort=False):
        yield f"{label} overran {listed(map(duration, rows['budget']))}, and does not count there."
    if apart := _timing.timed_apart(problems):
        yield f"Timed {' or '.join(dict.fromkeys(apart.values()))}: {listed(apart, 4)}."


def budget_board(problems: Sequence[ProblemResults]) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """The table of algorithms against budgets with its caption, if the run has budgets."""
    if not problems[0].asked.budgets or not len(table := _standings(problems)):
        return
    labels = table["algorithm"][table["budget"] == table["budget"].max()].tolist()
    columns = {"algorithm": labels}
    for budget, rows in table.groupby("budget"):
        cells = {
            row.algorithm: "".join(mark for name, mark in _MARKS.items() if getattr(row, name))
            + _score(problems, row.score)
            for row in rows.dropna(subset="score").itertuples()
        }
        columns[f"{budget:g} s"] = [cells.get(label, "–") for label in labels]
    what = "gap" if _one_unit(problems) else "rank by the gap"
    over = f", over {len(problems):,} problems" * (len(problems) > 1)
    caption = [f"Equal CPU time: the mean {what} of the best run that ends within it{over}."]
    legend = {
        "–": "often no answer in time" + " on some problem" * (len(problems) > 1),
        "?": "from too few trials",
        "!": "it overran",
    }
    spelt = "".join(cell for cells in list(columns.values())[1:] for cell in cells)
    caption += [f"{mark} {meaning}." for mark, meaning in legend.items() if mark in spelt]
    yield " ".join(caption), columns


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
    every = (series for problem in results.problems for series in problem.scored.series)
    heuristics = {series.label for series in every if is_heuristic(series)}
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
