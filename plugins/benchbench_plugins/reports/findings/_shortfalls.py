"""Findings on what failed, what was skipped, and what an algorithm could not use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from benchbench import counted
from benchbench_plugins.reports.wording import listed

if TYPE_CHECKING:
    from benchbench import ProblemResults, Series

_LONGEST_MESSAGE = 160


def shortfalls(problems: list[ProblemResults]) -> Iterator[str]:
    by_label: dict[str, list[Series]] = {}
    for problem in problems:
        for series in problem.scored.series:
            by_label.setdefault(series.label, []).append(series)

    def on(count: int) -> str:
        return f" on {count:,} of {len(problems):,} problems" if len(problems) > 1 else ""

    ignoring: dict[str, list[str]] = {}
    for label, runs in by_label.items():
        yield from _failures(label, runs)
        if reasons := [series.skipped for series in runs if series.skipped]:
            yield f"{label} was skipped{on(len(reasons))}: {_brief(reasons[0])}."
        unused = [s.ignored for s in runs if s.ignored and not (s.skipped or s.baseline)]
        by_count: dict[int, list[str]] = {}
        for feature, count in Counter(part for ignored in unused for part in ignored).items():
            by_count.setdefault(count, []).append(feature)
        for count, features in by_count.items():
            ignoring.setdefault(listed(features) + on(count), []).append(label)
    for what, labels in ignoring.items():
        yield f"{listed(labels, most=20)} ignored {what}."
    if ignoring:
        yield "Every answer is still scored on the real problem."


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
        reason = "".join(f": {_brief(text)}" for text, _ in messages.most_common(1))
        yield f"{label} failed in {failed:,} of {counted(failed + ok, 'trial')} ({kinds}){reason}."
    if not_run:
        yield f"{label} has {counted(not_run, 'trial')} not run, which no rate counts."
