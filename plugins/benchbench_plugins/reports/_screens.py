"""What the terminal shows: each problem in full where they are few, or else side by side."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchbench import ProblemResults, Results
from benchbench_plugins.reports import _board
from benchbench_plugins.reports._text import paragraph, table
from benchbench_plugins.reports.findings import Finding, problem_findings, run_findings
from benchbench_plugins.reports.wording import duration, fixed, percent, small, title

_MOST_IN_FULL = 3
_MOST_CASES = 24
_MOST_ROWS = 60
_RELATION_MARKS = {"equals": "=", "ties": "=", "merges": "<", "subdivides": ">", "crosses": "x"}


def sections(results: Results) -> Iterator[str]:
    """The blocks of text, in order."""
    findings = run_findings(results)
    if len(results.problems) == 1:
        yield from _in_full(results.problems[0], findings)
        return
    if len(results.problems) <= _MOST_IN_FULL:
        for problem in results.problems:
            yield from _in_full(problem, problem_findings(problem))
        findings = [finding for finding in findings if finding.topic in ("ranking", "sweep")]
    else:
        yield from _best_partitions(results)
        yield from _algorithms(results)
    if findings:
        yield "Across the run\n" + _bullets(findings)


def _bullets(findings: list[Finding]) -> str:
    return "\n".join(paragraph(finding.text, "- ") for finding in findings)


def _in_full(problem: ProblemResults, findings: list[Finding]) -> Iterator[str]:
    rows = _board.ranked_rows(problem)
    yield paragraph(title(problem.network.label, problem.resolution))
    if rows:
        columns = _board.search_columns(rows)
        del columns["gap"]
        yield table(columns) + "\n" + paragraph(_board.legend(rows, problem.scored.proven))
    answered = [row for row in rows if row.distinct_partitions]
    against_truth = _board.truth_columns(answered, problem.metrics)
    if any(map(any, against_truth.values())):
        yield table({"against the truth": [row.algorithm for row in answered]} | against_truth)
    yield _bullets(findings)


def _best_partitions(results: Results) -> Iterator[str]:
    overview = results.overview
    if overview["family"].nunique() > _MOST_ROWS:
        return
    if overview["resolution"].nunique() > 1:
        yield _groups_by_resolution(overview)
        return
    families = [rows for _, rows in overview.groupby("family", sort=False)]

    def column(spell: Callable[[Any], str]) -> list[str]:
        return list(map(spell, families))

    grouped = len(families) < len(overview)
    columns = {
        "graph": column(lambda rows: rows["family"].iloc[0]),
        "graphs": column(lambda rows: str(len(rows)) if grouped else ""),
        "nodes": column(lambda rows: f"{rows['nodes'].mean():,.0f}"),
        "edges": column(lambda rows: f"{rows['edges'].mean():,.0f}"),
        "best Q": column(lambda rows: fixed(rows["q_reference"].mean(), 4 if grouped else 6)),
        "proven": column(lambda rows: _how_many(rows["proven"])),
        "groups": column(lambda rows: _mean_count(rows["communities"])),
        "true": column(lambda rows: _mean_count(rows["true_groups"])),
    }
    if "fact_realised_mu" in overview:
        columns["real mu"] = column(lambda rows: fixed(rows["fact_realised_mu"].mean(), 3))
    yield table(columns) + ("\nFigures are means over each row's graphs." if grouped else "")


def _how_many(flags: Any) -> str:
    return "yes" if flags.all() else f"{flags.sum()} of {len(flags)}" if flags.any() else "no"


def _mean_count(counts: Any) -> str:
    return fixed(counts.astype(float).mean(), 1).removesuffix(".0")


def _groups_by_resolution(overview: Any) -> str:
    families = overview["family"].unique().tolist()
    true = overview.groupby("family", sort=False)["true_groups"]
    columns = {"graph": families, "true": [_mean_count(counts) for _, counts in true]}
    for resolution, at_resolution in overview.groupby("resolution"):
        cells = {name: _groups_cell(rows) for name, rows in at_resolution.groupby("family")}
        columns[f"γ={resolution:.15g}"] = [cells.get(name, "") for name in families]
    notes = ["Groups in the best partition at each resolution γ."]
    if (overview["relation"] != "").any():
        notes.append("The true groups have the best Q (=), or are merged (<), subdivided (>) or")
        notes.append("crossed (x).")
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
    whole = partial(percent, decimals=0)
    three = partial(fixed, decimals=3)
    measures: dict[str, tuple[str, str, Callable[[float], str]]] = {
        "hit_rate": (
            "hits",
            "Hits: trials that reach the optimum, or match the best known Q",
            whole,
        ),
        "gap_mean": ("gap", "", small),
        "instability": ("differ", "Instability: the chance that two runs disagree", whole),
        "ami_mean": ("AMI", "AMI with the true groups", three),
        "accuracy_mean": ("accuracy", "Accuracy against the true groups", three),
        "seconds_mean": ("time", "", duration),
    }
    measures = {name: how for name, how in measures.items() if name in rows}
    swept = rows["resolution"].nunique() > 1
    cases = rows["graph"] + (rows["resolution"].map(" γ={:.15g}".format) if swept else "")
    if cases.nunique() <= _MOST_CASES:
        for name, (_, heading, spell) in measures.items():
            if heading and rows[name].notna().any():
                yield f"{heading}\n{_grid(rows.assign(case=cases), name, spell)}"
    grouped = rows.groupby("algorithm", sort=False)
    means = grouped[list(measures)].mean().sort_values("gap_mean", kind="stable")
    columns = {
        "mean over problems": means.index.tolist(),
        "problems": [f"{count:,}" for count in grouped["instances"].sum()[means.index]],
    }
    yield table(
        columns | {head: list(map(spell, means[n])) for n, (head, _, spell) in measures.items()}
    )


def _grid(rows: Any, measure: str, spell: Callable[[float], str]) -> str:
    """Algorithms against cases, whichever way round takes fewer lines."""
    wide = rows.pivot(index="algorithm", columns="case", values=measure)
    wide = wide.loc[rows["algorithm"].unique(), rows["case"].unique()].dropna(how="all")
    layouts = (
        table({"": side.index.tolist()} | {name: list(map(spell, side[name])) for name in side})
        for side in (wide, wide.T)
    )
    return min(layouts, key=lambda text: text.count("\n"))
