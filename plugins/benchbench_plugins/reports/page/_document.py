"""Chooses what the page holds and in what order, and fills in its templates."""

import base64
import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import yaml
from markupsafe import Markup

from benchbench import Goal, ProblemResults, Results, counted, printable
from benchbench_plugins.reports._charts import render
from benchbench_plugins.reports._charts.styles import Styles, algorithm_styles
from benchbench_plugins.reports._charts.vega import NARROW
from benchbench_plugins.reports.findings import problem_findings, run_findings
from benchbench_plugins.reports.findings._groups import is_class
from benchbench_plugins.reports.page import (
    _across,
    _costs,
    _groups,
    _repeats,
    _search,
    _survey,
    _truth,
)
from benchbench_plugins.reports.page._blocks import BRIEF, FULL, Detail, Said, Section, said
from benchbench_plugins.reports.wording import (
    at_resolution,
    better,
    bound,
    named,
    quality,
    title_of,
    true,
)

MOST_BYTES = 9_800_000
"""Problems that would take the page past this size are left to the tables."""

_WEB = Path(__file__).with_name("web")
_MOST_IN_FULL = 10
_TOPICS_OF = {
    "search": ("flaws",),
    "compared": ("flaws",),
    "repeats": ("causes",),
    "groups": ("ties",),
    "truth": ("misplaced",),
    "sweeps": ("sweep",),
    "time": ("budget", "growth"),
    "resolution": ("resolution", "limit"),
}
"""Findings that stand beside their charts, so that the page opens with few."""
_VERDICTS = {"distinct": "distinct", "unclear": "unclear", "chance": "maybe chance"}
_ANSWERED_PLAINLY = ("choices", "truth", "misplaced", "limit")
"""Findings that a survey's page puts in other words, or has no use for."""


class Tile(NamedTuple):
    """A headline figure."""

    label: str
    figure: str
    note: str


def document(results: Results) -> str:
    """The whole page."""
    templates = environment()
    scripts = [render.script(), (_WEB / "page.js").read_text("utf-8")]
    styles, findings = algorithm_styles(results), said(partial(run_findings, results))
    sweeps = Section("sweeps", "What does the sweep show?", list(_across.sweeps(results, styles)))
    times = [*_costs.budgets(results, styles), *_costs.scaling(results, styles)]
    time = Section("time", "What does more time buy?", times)
    resolution = Section("resolution", "Does the resolution matter?", list(_costs.ranges(results)))
    asked = [resolution] * any(each.pieces.asked for each in results.ranges)
    context = {
        "results": results,
        "narrow": NARROW,
        "hashes": [_hash(script) for script in scripts],
        "scripts": list(map(Markup, scripts)),
        "style": Markup((_WEB / "page.css").read_text("utf-8")),
        "primer": " ".join(dict.fromkeys(map(_primer, results.goals.values()))),
        "resolution": at_resolution(results.problems[0].resolution),
        "config": _config(results).splitlines(),
    }
    if len(results.problems) == 1:
        part = _problem(results, results.problems[0], styles, FULL)
        sections = [*asked, sweeps, time, *part["sections"], *[resolution] * (not asked)]
        part |= _placed(findings, sections, "answers" in part)
        return templates.get_template("page.html").render(context | part)

    objectives = list(_across.objectives(results))
    compared = [*_across.scores(results, styles), *_across.ranking(results, styles)]
    compared += _costs.single_runs(results, styles)

    def page(details: list[tuple[str, Markup]]) -> str:
        sections = [
            Section("objectives", "Which objective finds the true groups?", objectives),
            *asked,
            sweeps,
            Section("compared", "Which algorithm does best?", compared),
            time,
            Section(
                "overview", "What is the best on each?", [_across.problems(results, len(details))]
            ),
        ]
        part = _placed(findings, sections) | {"tiles": _run_tiles(results)}
        surveys = all(map(is_class, results.problems))
        template = templates.get_template("page.html")
        return template.render(context | part, details=details, surveys=surveys)

    room = MOST_BYTES - len(page([]).encode())
    return page(list(_details(results, styles, templates.get_template("problem.html"), room)))


def _primer(goal: Goal) -> str:
    return f"{named(goal)} ({better(goal)} is better). {goal.summary}".strip()


def environment() -> jinja2.Environment:
    """The templates, which escape all text."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_WEB),
        autoescape=True,
        optimized=False,  # Each is rendered about once, so that would cost more than it saves.
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda x: printable(x) if type(x) is str and not x.isprintable() else x,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return templates


def _hash(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _config(results: Results) -> str:
    config = {
        key: value for key, value in results.manifest["config"].items() if value not in (None, [])
    }
    if results.anonymized:
        # Paths, column names and a command's arguments can all hold names.
        labels = results.summary["algorithm"].unique().tolist()
        config |= {"graphs": results.overview["graph"].unique().tolist(), "algorithms": labels}
        config.pop("plugins", None)
    return yaml.safe_dump(
        config, sort_keys=False, default_flow_style=None, allow_unicode=True, width=64
    )


def _details(
    results: Results, styles: Styles, template: jinja2.Template, room: int
) -> Iterator[tuple[str, Markup]]:
    """Each problem's title and part of the page, for as many as there is room for."""
    detail = FULL if len(results.problems) <= _MOST_IN_FULL else BRIEF
    for number, problem in enumerate(results.problems, 1):
        name = title_of(results, problem)
        part = _problem(results, problem, styles, detail)
        part |= _placed(
            said(partial(problem_findings, problem)), part["sections"], "answers" in part
        )
        html = template.render(part, name=name, number=number)
        room -= len(html.encode()) + 6 * len(name.encode()) + 100  # It is also listed and linked.
        if room < 0:
            return
        yield name, Markup(html)


def _placed(findings: list[Said], sections: list[Section], survey: bool = False) -> dict[str, Any]:
    """The sections with the findings that belong beside them, and the rest to open with."""
    findings = [each for each in findings if not (survey and each.topic in _ANSWERED_PLAINLY)]
    filled = [
        replace(
            section, findings=[f for f in findings if f.topic in _TOPICS_OF.get(section.name, ())]
        )
        for section in sections
    ]
    filled = [section for section in filled if section.blocks or section.findings]
    placed = [finding for section in filled for finding in section.findings]
    return {"sections": filled, "findings": [each for each in findings if each not in placed]}


def _problem(
    results: Results, problem: ProblemResults, styles: Styles, detail: Detail
) -> dict[str, Any]:
    entries, network = _search.ranked(problem, detail), problem.network
    search = [
        *_search.leaderboard(problem, entries, styles),
        *_search.distribution(problem, entries, styles, detail),
        *_search.cost(problem, entries, styles),
        *_search.hierarchy(problem, entries, styles, detail),
    ]
    repeats = [
        *_repeats.instability(problem, entries, styles),
        *_repeats.trial_maps(problem, entries, detail),
        *_repeats.landscape(problem),
    ]
    sections = [
        Section("search", f"Which algorithm finds the best {problem.objective.symbol}?", search),
        Section("repeats", "Would another run agree?", repeats),
    ]
    part: dict[str, Any] = {"tiles": list(_tiles(problem)), "sections": sections}
    # A notice can quote a file's headings, and a file without any has names there.
    part["notices"] = [] if results.anonymized else [*network.notices, *network.named_notices]
    if is_class(problem):
        evidence = list(_groups.evidence(problem, detail))
        sections.append(Section("groups", "How firm are the groups?", evidence))
        return part | {
            "read": _survey.described(problem),
            "answers": _survey.answers(
                problem, [] if results.anonymized else network.named_notices
            ),
            "plain": [Section("choices", "The choices", list(_survey.blocks(problem, detail)))],
        }
    sections += [
        Section("groups", "What are the groups?", list(_groups.blocks(problem, detail))),
        Section(
            "truth",
            "How close is the truth?",
            list(_truth.blocks(problem, entries, styles, detail)),
        ),
    ]
    return part | {"read": network.describe()}


def _tiles(problem: ProblemResults) -> Iterator[Tile]:
    scored, row = problem.scored, problem.overview
    if problem.best is not None:
        q, goal = quality(scored.q_reference, 6), problem.objective
        if scored.proven:
            yield Tile(f"Optimum {goal.symbol}", q, f"proven by {scored.solver}")
        else:
            limit = f"; {bound(scored.q_upper, goal)}" if scored.solver else ""
            yield Tile(f"Best known {goal.symbol}", q, f"not proven{limit}")
        given = f"against {row['true_groups']:,} {true(problem)}"
        note = given if row["truth_nodes"] else "in the best partition"
        yield Tile("Groups", f"{row['communities']:,}", note)
        if (test := problem.significance) and problem.verdict.word:
            note = f"p = {test.p_value:.2g} against {counted(len(test.rewired), 'rewiring')}"
            yield Tile("The groups are", _VERDICTS[problem.verdict.word], note)
    if scored.series:
        yield _trials_tile(problem.summary)


def _run_tiles(results: Results) -> list[Tile]:
    overview = results.overview
    return [
        Tile(
            "Problems", f"{len(overview):,}", f"on {counted(overview['graph'].nunique(), 'graph')}"
        ),
        Tile("Proven", f"{overview['proven'].sum():,}", f"of {len(overview):,} best partitions"),
        _trials_tile(results.summary),
    ]


def _trials_tile(summary: Any) -> Tile:
    failed = summary["failed"].sum()
    note = f"of {counted(summary['algorithm'][summary['trials'] > 0].nunique(), 'algorithm')}"
    return Tile(
        "Trials", f"{summary['trials'].sum():,}", note + (f"; {failed:,} failed" if failed else "")
    )
