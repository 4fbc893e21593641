"""Findings on what failed, what was skipped, and what an algorithm could not use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from benchbench import counted
from benchbench_plugins.reports import _timing
from benchbench_plugins.reports.wording import grouped, listed

if TYPE_CHECKING:
    from benchbench import ProblemResults, Series

_LONGEST_MESSAGE, _MOST_MESSAGES = 160, 3


def shortfalls(problems: list[ProblemResults]) -> Iterator[str]:
    by_label = dict(grouped((s.label, s) for each in problems for s in each.scored.series))

    def on(count: int) -> str:
        return f" on {count:,} of {len(problems):,} problems" if len(problems) > 1 else ""

    skipping: dict[str, list[str]] = {}
    ignoring: dict[str, list[str]] = {}
    for label, runs in by_label.items():
        yield from _failures(label, runs)
        if reasons := [series.skipped for series in runs if series.skipped]:
            skipping.setdefault(f"{on(len(reasons))}: {_brief(reasons[0])}", []).append(label)
        counts = Counter(part for s in runs for part in s.handicaps if part != "objective")
        for count, features in grouped((count, part) for part, count in counts.items()):
            ignoring.setdefault(listed(features) + on(count), []).append(label)
    if any(series.messages for runs in by_label.values() for series in runs):
        yield "errors.log has each failure in full."
    for why, labels in skipping.items():
        yield f"{listed(labels, most=20)} {'were each' if labels[1:] else 'was'} skipped{why}."
    for what, labels in ignoring.items():
        yield f"{listed(labels, most=20)} ignored {what}."
    yield from (elsewhere := list(_other_aims(problems)))
    if ignoring or elsewhere:
        yield "Every answer is still scored on the real problem."
    yield from filter(None, [_timing.caveat(problems, f" ({_timing.MARK})").strip()])


def _other_aims(problems: list[ProblemResults]) -> Iterator[str]:
    """Say who optimises something else than what is scored."""
    missed: dict[str, dict[str, None]] = {}
    for problem in problems:
        for series in problem.scored.series:
            if "objective" in series.handicaps:
                own = series.optimises.replace("_", " ")
                who = series.label + f" (made for {own})" * bool(own)
                missed.setdefault(who, {})[problem.objective.title] = None
    for what, labels in grouped((listed(each, joint="or"), who) for who, each in missed.items()):
        yield f"{listed(labels, most=20)} {'do' if labels[1:] else 'does'} not optimise {what}."


def _brief(message: str) -> str:
    cut = len(message) > _LONGEST_MESSAGE
    return f"{message[:_LONGEST_MESSAGE]}.." if cut else message.rstrip(".")


def _failures(label: str, runs: list[Series]) -> Iterator[str]:
    names = runs[0].STATUSES
    counts = sum(np.bincount(series.status.ravel(), minlength=len(names)) for series in runs)
    tally = dict(zip(names, np.asarray(counts).tolist(), strict=True))
    not_run, ok = tally.pop("not_run"), tally.pop("ok")
    if failed := sum(tally.values()):
        kinds = ", ".join(f"{status} {count:,}" for status, count in tally.items() if count)
        messages = Counter(text for series in runs for text in series.messages.values() if text)
        common = messages.most_common(_MOST_MESSAGES)
        reasons = [_brief(text) + f" ({count:,})" * (len(messages) > 1) for text, count in common]
        if others := messages.total() - sum(count for _, count in common):
            reasons.append(f"others ({others:,})")
        yield (
            f"{label} failed in {failed:,} of {counted(failed + ok, 'trial')} ({kinds})"
            f"{': ' * bool(reasons)}{'; '.join(reasons)}."
        )
    if not_run:
        yield f"{label} has {counted(not_run, 'trial')} not run, which no rate counts."
