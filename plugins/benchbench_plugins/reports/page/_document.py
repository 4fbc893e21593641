"""Chooses what the page holds and in what order, and fills in its templates."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import yaml
from markupsafe import Markup

from benchbench import Goal, ProblemResults, Results, counted, printable
from benchbench_plugins.reports.findings import Finding, problem_findings, run_findings
from benchbench_plugins.reports.page import _across, _groups, _repeats, _search, _truth
from benchbench_plugins.reports.page._blocks import BRIEF, FULL, Block, Detail, Section
from benchbench_plugins.reports.page._styles import Styles, algorithm_styles
from benchbench_plugins.reports.wording import (
    at_resolution,
    better,
    bound,
    named,
    quality,
    title_of,
)

MOST_BYTES = 9_800_000
"""Problems that would take the page past this size are left to the tables."""

_WEB = Path(__file__).with_name("web")
_MOST_IN_FULL = 10
_SECTION_OF = {"causes": "repeats", "misplaced": "truth", "limit": "truth"}
"""Findings that stand beside their charts, so that the page opens with few."""
_VERDICTS = {"distinct": "distinct", "unclear": "unclear", "chance": "maybe chance"}
_SURVEY_SECTION_OF = {"hits": "search", "cost": "search"}


class Tile(NamedTuple):
    """A headline figure."""

    label: str
    figure: str
    note: str


def document(results: Results) -> str:
    """The whole page."""
    templates = _environment()
    scripts = [
        (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8"),
        (_WEB / "page.js").read_text("utf-8"),
    ]
    series = (series for problem in results.problems for series in problem.scored.series)
    curves = [label for label in results.sweeps["algorithm"].unique() if label != results.BEST]
    styles, findings = algorithm_styles(series, curves), run_findings(results)
    sweeps = Section("sweeps", "What does the sweep show?", list(_across.sweeps(results, styles)))
    context = {
        "results": results,
        "hashes": [_hash(script) for script in scripts],
        "scripts": list(map(Markup, scripts)),
        "style": Markup((_WEB / "page.css").read_text("utf-8")),
        "primer": " ".join(dict.fromkeys(map(_primer, results.goals.values()))),
        "resolution": at_resolution(results.problems[0].resolution),
        "config": _config(results).splitlines(),
    }
    if len(results.problems) == 1:
        part = _problem(results, results.problems[0], findings, styles, FULL)
        part["sections"].insert(0, sweeps)
        return templates.get_template("page.html").render(context | part)

    objectives = list(_across.objectives(results))
    compared = [*_across.scores(results, styles), *_across.ranking(results, styles)]

    def page(details: list[tuple[str, Markup]]) -> str:
        sections = [
            Section("objectives", "Which objective finds the true groups?", objectives),
            sweeps,
            Section("compared", "Which algorithm does best?", compared),
            Section(
                "overview", "What is the best on each?", [_across.problems(results, len(details))]
            ),
        ]
        part = {"findings": findings, "sections": sections, "tiles": _run_tiles(results)}
        return templates.get_template("page.html").render(context | part, details=details)

    room = MOST_BYTES - len(page([]).encode())
    return page(list(_details(results, styles, templates.get_template("problem.html"), room)))


def _primer(goal: Goal) -> str:
    return f"{named(goal)} ({better(goal)} is better). {goal.summary}".strip()


def _environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_WEB),
        autoescape=True,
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
        part = _problem(results, problem, problem_findings(problem), styles, detail)
        html = template.render(part, name=name, number=number)
        room -= len(html.encode()) + 6 * len(name.encode()) + 100  # It is also listed and linked.
        if room < 0:
            return
        yield name, Markup(html)


def _problem(
    results: Results,
    problem: ProblemResults,
    findings: list[Finding],
    styles: Styles,
    detail: Detail,
) -> dict[str, Any]:
    entries, network = _search.ranked(problem, detail), problem.network
    group_blocks = list(_groups.blocks(problem, detail))
    # Whoever surveyed a class wants its groups before any algorithm.
    survey = any(block.name == "choices" for block in group_blocks)
    section_of = _SECTION_OF | _SURVEY_SECTION_OF if survey else _SECTION_OF

    def section(name: str, heading: str, *blocks: Iterable[Block]) -> Section:
        beside = [finding for finding in findings if section_of.get(finding.topic) == name]
        return Section(name, heading, [block for some in blocks for block in some], beside)

    search = section(
        "search",
        f"Which algorithm finds the best {problem.objective.symbol}?",
        _search.leaderboard(problem, entries, styles),
        _search.distribution(problem, entries, styles, detail),
        _search.cost(problem, entries, styles),
        _search.hierarchy(problem, entries, styles, detail),
    )
    groups = section("groups", "What are the groups?", group_blocks)
    repeats = section(
        "repeats",
        "Would another run agree?",
        _repeats.instability(problem, entries, styles),
        _repeats.trial_maps(problem, entries, detail),
        _repeats.landscape(problem),
    )
    truth = section(
        "truth", "How close is the truth?", _truth.blocks(problem, entries, styles, detail)
    )
    sections = [groups, search, repeats, truth] if survey else [search, repeats, groups, truth]
    placed = [finding for each in sections if each.blocks for finding in each.findings]
    return {
        "read": network.describe(),
        # A notice can quote a file's headings, and a file without any has names there.
        "notices": [] if results.anonymized else [*network.notices, *network.named_notices],
        "tiles": list(_tiles(problem)),
        "findings": [finding for finding in findings if finding not in placed],
        "sections": sections,
    }


def _tiles(problem: ProblemResults) -> Iterator[Tile]:
    scored, row = problem.scored, problem.overview
    if problem.best is not None:
        q, goal = quality(scored.q_reference, 6), problem.objective
        if scored.proven:
            yield Tile(f"Optimum {goal.symbol}", q, f"proven by {scored.solver}")
        else:
            limit = f"; {bound(scored.q_upper, goal)}" if scored.solver else ""
            yield Tile(f"Best known {goal.symbol}", q, f"not proven{limit}")
        true = (
            f"against {row['true_groups']:,} true"
            if row["truth_nodes"]
            else "in the best partition"
        )
        yield Tile("Groups", f"{row['communities']:,}", true)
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
    note = f"of {counted(summary['algorithm'].nunique(), 'algorithm')}"
    return Tile(
        "Trials", f"{summary['trials'].sum():,}", note + (f"; {failed:,} failed" if failed else "")
    )
