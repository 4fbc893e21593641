"""`bench compare`."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from benchbench.cli.columns import aligned
from benchbench.cli.options import Folder, Plugins
from benchbench.phrases import counted, first_few
from benchbench.workflows.terminal import paragraph, printable_lines

_FEW = 4


def command(
    folder: Folder,
    later: Annotated[
        Path | None, Argument(metavar="[DIR]", help="A later run. Default: the first one's own.")
    ] = None,
    metric: Annotated[str | None, Option(metavar="NAME", help="Default: the objective.")] = None,
    plugins: Plugins = None,
    json: Annotated[bool, Option("--json", help="Print every column, a line a row.")] = False,
) -> None:
    """Test whether a change helped: between two runs, or two versions in one folder."""
    from benchbench.workflows.compare import compare

    found = compare(folder, later, metric=metric, plugins=plugins or [])
    if json:
        print(found.problems.to_json(orient="records", lines=True, double_precision=15), end="")
        return
    sections = []
    for across in found.overall.itertuples():
        rows = found.problems[found.problems["algorithm"] == across.algorithm]
        sections.append("\n".join(_section(rows, across, later is None)))
    if found.unpaired:
        lacking = first_few(found.unpaired, _FEW)
        sections.append(paragraph(f"No trial in {folder} pairs with: {lacking}."))
    print(printable_lines("\n\n".join(sections)))


def _section(rows: Any, across: Any, one_folder: bool) -> Iterator[str]:
    first = rows.iloc[0]
    rival = "its last version" if one_folder else "the first folder's"
    rival = rival if first.earlier == first.algorithm else first.earlier
    if not rows["differ"].any() and rows["pairs"].any():
        yield paragraph(
            f"{first.algorithm} against {rival}: the same partition in all "
            f"{counted(rows['pairs'].sum(), 'paired trial')}{_time(rows)}."
        )
        return
    ways = dict.fromkeys(
        f"{row.measure} ({'lower' if row.lower_is_better else 'higher'} is better)"
        for row in rows.itertuples()
    )
    yield paragraph(f"{first.algorithm} against {rival}, by {' and '.join(ways)}{_time(rows)}:")
    yield from _table(rows)
    yield paragraph(" ".join(_remarks(rows, across)))


def _time(rows: Any) -> str:
    if rows["cpu_ratio"].isna().all():
        return ""
    return f", in {rows['cpu_ratio'].median():.2f} times the CPU time"


def _table(rows: Any) -> Iterator[str]:
    lines: list[tuple[str, ...]] = [
        ("problem", "pairs", "won", "lost", "change", "95% interval", "p", "")
    ]
    for row in rows.itertuples():
        ends = f"{_number(row.change_low)} to {_number(row.change_high)}"
        counts = (f"{count:,}" for count in (row.pairs, row.better, row.worse))
        test = ("", "") if math.isnan(row.p) else (ends, _p(row.p_holm))
        lines.append((row.problem, *counts, _number(row.change), *test, row.verdict))
    return aligned(lines)


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:+.2g}" if value else "0"


def _p(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def _remarks(rows: Any, across: Any) -> Iterator[str]:
    from benchbench.analysis.across.rankings import Ranking
    from benchbench.analysis.runs.paired import FEWEST_PAIRS

    if (tested := rows["p"].notna().sum()) > 1:
        yield f"p has Holm's correction for {tested:,} problems; the intervals have none."
    if (rows["p"].isna() & (rows["pairs"] > 0)).any():
        yield f"A test takes {FEWEST_PAIRS} seeds, or orders that matter; raise `seeds`."
    unclear = rows[rows["p"].notna() & (rows["verdict"] == "unclear")]
    for factor in ("seeds", "orders"):
        if unclear[factor].between(2, _FEW).any():
            yield f"Having only {unclear[factor].min()} {factor} makes the test weak; use 10."
    before, after = rows["failed_before"].sum(), rows["failed_after"].sum()
    if before or after:
        yield f"Pairs with a failed trial are left out: {before:,} failed before, {after:,} after."
    elif not rows["pairs"].all():
        yield "The measure has no value where there are no pairs, as without true groups."
    if across.graphs > 1:
        tally = (
            f"Of {across.graphs:,} independent graphs, the mean improved on {across.better:,} and "
            f"worsened on {across.worse:,}"
        )
        if math.isnan(across.p):
            yield f"{tally}; a claim about other graphs takes {Ranking.FEWEST_SAMPLES}."
        else:
            verdict = "no clear change" if across.verdict == "unclear" else f"{across.verdict}"
            p = f"p = {_p(across.p)}".replace("= <", "< ")
            yield f"{tally}: {verdict} overall (Wilcoxon's test, {p})."
