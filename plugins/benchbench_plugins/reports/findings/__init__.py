"""A run's findings in plain sentences, for the terminal and the page.

Sentences hold the user's names as they are, so each format must escape them.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from benchbench_plugins.reports.findings import (
    _across,
    _costs,
    _every,
    _focus,
    _groups,
    _objectives,
    _search,
    _shortfalls,
    _sweeps,
    _truth,
)

if TYPE_CHECKING:
    from benchbench import ProblemResults, Results


class Finding(NamedTuple):
    """A few sentences on one topic."""

    topic: str
    text: str


def problem_findings(problem: ProblemResults) -> list[Finding]:
    """What there is to say about one problem, the weightiest first."""
    topics = {
        "focus": _focus.on_one(problem),
        "best": chain(_search.best(problem), _search.guarantee(problem)),
        "ties": _every.ties(problem),
        "resolution": _every.same_answer(problem),
        "given": _search.given(problem),
        "hits": _search.hits(problem),
        "causes": _search.causes(problem),
        "cost": _search.cost(problem),
        "budget": _costs.budgets([problem]),
        "flaws": _focus.flaws([problem]),
        "significance": _groups.verdict(problem),
        "stability": _groups.stability(problem),
        "truth": _truth.agreement(problem),
        "misplaced": _truth.misplaced(problem),
        "limit": _truth.resolution_limit(problem),
        "choices": _groups.choices(problem),
        "shortfalls": _shortfalls.shortfalls([problem]),
    }
    return _said(topics)


def run_findings(results: Results) -> list[Finding]:
    """What there is to say about a whole run. With one problem, that is all about it."""
    curves = [Finding("sweep", text) for text in _sweeps.sweeps(results)]
    if len(results.problems) == 1:
        ranges = _said({"range": _every.ranges(results)})
        return problem_findings(results.problems[0]) + ranges + curves
    topics = {
        "focus": _focus.across(results),
        "range": _every.ranges(results),
        "objectives": _objectives.closest(results),
        "best": _across.proofs(results),
        "hits": _across.hits(results),
        "ranking": _across.ranking(results),
        "budget": _costs.budgets(results.problems),
        "growth": _costs.growth(results),
        "flaws": _focus.flaws(results.problems),
        "significance": _across.verdicts(results),
        "truth": _across.truth(results),
        "shortfalls": _shortfalls.shortfalls(results.problems),
    }
    return _said(topics) + curves


def _said(topics: dict[str, Iterator[str]]) -> list[Finding]:
    joined = (Finding(topic, " ".join(sentences)) for topic, sentences in topics.items())
    return [finding for finding in joined if finding.text]
