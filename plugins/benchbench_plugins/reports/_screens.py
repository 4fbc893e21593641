"""What the terminal shows: each problem in full where they are few, or else side by side."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from os.path import commonprefix
from typing import Any

from benchbench import ProblemResults, Results, counted, printable
from benchbench_plugins.reports import _board, _timing
from benchbench_plugins.reports._board import Heading
from benchbench_plugins.reports._text import paragraph, table
from benchbench_plugins.reports.findings import Finding, _costs, problem_findings, run_findings
from benchbench_plugins.reports.findings._groups import is_class
from benchbench_plugins.reports.findings._objectives import contenders
from benchbench_plugins.reports.findings._search import hits_tell, repeats_tell
from benchbench_plugins.reports.wording import (
    at_resolution,
    figure,
    fixed,
    quality,
    symbol,
    title_of,
    titles,
    true,
)

_MOST_IN_FULL = 3
_MOST_CASES = 24
_MOST_CELLS = 150
_MOST_ROWS = 60
_ACROSS_PROBLEMS = ("focus", "range", "objectives", "ranking", "growth", "sweep")
_RELATION_MARKS = {"equals": "=", "ties": "=", "merges": "<", "subdivides": ">", "crosses": "x"}


def sections(results: Results) -> Iterator[str]:
    """The blocks of text, in order."""
    findings = run_findings(results)
    if len(results.problems) == 1:
        yield from _in_full(results, results.problems[0], findings)
        return
    if len(results.problems) <= _MOST_IN_FULL:
        for problem in results.problems:
            yield from _in_full(results, problem, problem_findings(problem))
        findings = [finding for finding in findings if finding.topic in _ACROSS_PROBLEMS]
    else:
        yield from _best_partitions(results)
        yield from _algorithms(results)
        yield from _captioned(_costs.budget_board(results.problems))
    yield from _objectives(results)
    yield from _captioned(_costs.growth_boards(results))
    if findings:
        yield "Across the run\n" + _bullets(findings)


def _captioned(boards: Iterator[tuple[str, _board.Columns]]) -> Iterator[str]:
    return (f"{paragraph(caption)}\n{table(columns)}" for caption, columns in boards)


def _bullets(findings: list[Finding]) -> str:
    return "\n".join(paragraph(finding.text, "- ") for finding in findings)


def _in_full(results: Results, problem: ProblemResults, findings: list[Finding]) -> Iterator[str]:
    rows = _board.ranked_rows(problem)
    yield paragraph(title_of(results, problem))
    if rows:
        columns = _board.search_columns(problem, rows)
        if hits_tell(problem) and repeats_tell(problem):
            del columns["gap"]
        yield table(columns) + "\n" + paragraph(_board.legend(problem, columns))
    answered = [row for row in rows if row.distinct_partitions]
    truth = "the truth" if true(problem) == "true" else "the given groups"
    further = [each for each in problem.own_measures if each not in problem.truth_measures]
    for heading, measures in ((f"against {truth}", problem.truth_measures), ("metrics", further)):
        if any(map(any, (scores := _board.truth_columns(answered, measures)).values())):
            yield table({heading: [row.algorithm for row in answered]} | scores)
    yield from _captioned(_costs.budget_board([problem]))
    yield _bullets(findings)
    if is_class(problem):
        page = results.folder / "report.html"
        yield f"For who is in which group, in everyday words, open\n{printable(str(page))}"


def _best_partitions(results: Results) -> Iterator[str]:
    overview = results.overview
    swept = overview.duplicated(["graph", "objective"], keep=False)
    if swept.any() and len(results.goals) == 1:
        if overview["family"].nunique() <= _MOST_ROWS:
            yield _groups_by_resolution(overview, symbol(results))
        return
    posed = overview["objective"] + overview["resolution"].map(at_resolution).where(swept, "")
    families = [
        rows for _, rows in overview.assign(posed=posed).groupby(["family", "posed"], sort=False)
    ]
    if len(families) > _MOST_ROWS:
        return

    def column(spell: Callable[[Any], str]) -> list[str]:
        return list(map(spell, families))

    grouped = len(families) < len(overview)
    columns = {
        "graph": column(lambda rows: rows["family"].iloc[0]),
        "objective": column(lambda rows: rows["posed"].iloc[0] * (len(results.goals) > 1)),
        "graphs": column(lambda rows: str(len(rows)) if grouped else ""),
        "nodes": column(lambda rows: f"{rows['nodes'].mean():,.0f}"),
        "edges": column(lambda rows: f"{rows['edges'].mean():,.0f}"),
        f"best {symbol(results)}": column(
            lambda rows: quality(rows["q_reference"].mean(), 4 if grouped else 6)
        ),
        "proven": column(lambda rows: _how_many(rows["proven"])),
        "groups": column(lambda rows: _mean_count(rows["communities"])),
        "true": column(lambda rows: _mean_count(rows["true_groups"])),
    }
    if len(results.goals) > 1:
        del columns["nodes"], columns["edges"]
    if "fact_realised_mu" in overview:
        columns["real mu"] = column(lambda rows: fixed(rows["fact_realised_mu"].mean(), 3))
    yield table(columns) + ("\nFigures are means over each row's graphs." if grouped else "")


def _objectives(results: Results) -> Iterator[str]:
    grouped = contenders(results).groupby(["family", "contender"], sort=False)
    if not 0 < grouped.ngroups <= _MOST_ROWS:
        return
    cases = [rows for _, rows in grouped]
    measures = results.truth_measures
    columns = {
        "graph": [rows["family"].iloc[0] for rows in cases],
        "objective": [rows["contender"].iloc[0] for rows in cases],
        "groups": [_mean_count(rows["communities"]) for rows in cases],
        **{each.title: [fixed(rows[each.name].mean(), 3) for rows in cases] for each in measures},
        "closest": [_how_many(rows["closest"]) if rows["closest"].any() else "" for rows in cases],
    }
    yield f"Each objective's best partition against the true groups\n{table(columns)}"


def _how_many(flags: Any) -> str:
    return "yes" if flags.all() else f"{flags.sum()} of {len(flags)}" if flags.any() else "no"


def _mean_count(counts: Any) -> str:
    return fixed(counts.astype(float).mean(), 1).removesuffix(".0")


def _groups_by_resolution(overview: Any, value: str) -> str:
    families = overview["family"].unique().tolist()
    true = overview.groupby("family", sort=False)["true_groups"]
    columns = {"graph": families, "true": [_mean_count(counts) for _, counts in true]}
    for resolution, solved in overview.groupby("resolution"):
        cells = {name: _groups_cell(rows) for name, rows in solved.groupby("family")}
        columns[f"γ={resolution:.15g}"] = [cells.get(name, "") for name in families]
    notes = ["Groups in the best partition at each resolution γ."]
    if (overview["relation"] != "").any():
        notes.append(f"The true groups have the best {value} (=), or are merged (<), subdivided")
        notes.append("(>) or crossed (x).")
    if not overview["proven"].all():
        notes.append("? marks the best known, not proven.")
    return table(columns) + "\n" + paragraph(" ".join(notes))


def _groups_cell(rows: Any) -> str:
    marks = {_RELATION_MARKS.get(relation, " ") for relation in rows["relation"]}
    doubt = "" if rows["proven"].all() else "?"
    return f"{_mean_count(rows['communities'])}{doubt} {marks.pop() if len(marks) == 1 else ' '}"


def _algorithms(results: Results) -> Iterator[str]:
    rows = results.families[results.families["algorithm"] != results.BEST]
    if not len(rows):
        return
    best, hits = f"the best {symbol(results)}", all(map(hits_tell, results.problems))
    gap, repeats, _ = _board.figures(*results.problems).items()
    search = ("hit_rate", Heading("hits", "Hits", "trials that reach {}")) if hits else gap
    truths = [
        (each.mean, Heading(each.title, f"{each.title} with the true groups"))
        for each in results.truth_measures[:2]
    ]
    cases = [case.replace(" at resolution ", " γ=") for case in titles(results, rows)]
    if rows["graph"].nunique() == 1:
        cases = [case.removeprefix(f"{rows['graph'].iloc[0]} under ") for case in cases]
    # The graphs of one sweep differ only in their last settings, which is all that a row needs.
    stem = re.match(r"[^][]*\[([^][]*,)?", commonprefix(cases))  # noqa: RUF071
    where = f", on {stem[0]}...]" if stem and len(set(cases)) > 1 else ""
    if stem and where:
        cases = [case[stem.end() :].replace("]", "", 1) for case in cases]
    if len(set(cases)) <= _MOST_CASES and len(rows) <= _MOST_CELLS:
        for name, each in (search, repeats, *truths[:1]):
            if rows[name].notna().any():
                caption = ": ".join(filter(None, [each.title, each.meaning.format(best)])) + where
                yield f"{paragraph(caption)}\n{_grid(rows.assign(case=cases), name)}"
    shown = [*[search] * hits, *[gap] * results.one_unit, repeats, *truths]
    headings = {name: each.word for name, each in shown}
    headings |= {each.mean: each.title for each in results.own_measures}
    headings[f"{_timing.clock(results.problems)}_mean"] = "time"
    yield _means(results, rows, headings) + _with_truth(results)


def _with_truth(results: Results) -> str:
    known = int((results.overview["truth_nodes"] > 0).sum())
    note = f"\nMeans against the true groups are over the {counted(known, 'problem')} with any."
    return note * (0 < known < len(results.problems))


def _means(results: Results, rows: Any, headings: dict[str, str]) -> str:
    # Gaps in different units cannot be added, but the places that they give can.
    places = rows.groupby(titles(results, rows))["gap_mean"].rank(pct=True)
    rows = rows.assign(order=rows["gap_mean"] if results.one_unit else places)
    grouped = rows.loc[rows.index.repeat(rows["instances"])].groupby("algorithm", sort=False)
    labels = grouped["order"].mean().sort_values(kind="stable").index.tolist()
    if results.ranking.column != "gap_mean":
        labels = list(dict.fromkeys([*results.ranking.ranks["algorithm"], *labels]))
    columns = {
        "mean over problems": labels,
        "problems": [f"{count:,}" for count in grouped.size()[labels]],
    }
    for name, heading in headings.items():
        columns[heading] = [figure(name, mean) for mean in grouped[name].mean()[labels]]
    apart = _timing.timed_apart(results.problems)
    columns["time"] = [
        _timing.MARK * (label in apart) + time
        for label, time in zip(labels, columns["time"], strict=True)
    ]
    return table(columns)


def _grid(rows: Any, column: str) -> str:
    """Algorithms against cases, whichever way round takes fewer lines."""
    wide = rows.pivot(index="algorithm", columns="case", values=column).map(partial(figure, column))
    wide = wide.loc[rows["algorithm"].unique(), rows["case"].unique()]
    wide = wide.loc[(wide != "").any(axis=1), (wide != "").any()]
    layouts = (table({"": side.index.tolist()} | side.to_dict("list")) for side in (wide, wide.T))
    return min(layouts, key=lambda text: text.count("\n"))
