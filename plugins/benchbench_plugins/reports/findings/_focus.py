"""Findings on the algorithm in focus, and on flaws that metrics declare."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from benchbench import counted
from benchbench_plugins.reports import _timing
from benchbench_plugins.reports.findings._across import LEVEL, p_value
from benchbench_plugins.reports.findings._search import heuristics, is_heuristic
from benchbench_plugins.reports.wording import figure, listed, percent

if TYPE_CHECKING:
    from benchbench import ProblemResults, Results

_MOST_NAMED = 4


def _settings(problem: ProblemResults) -> list[str]:
    """The labels that are no rivals of the focus: its time limits, and what it was picked from."""
    family = problem.entrants.get(problem.focus or "")
    return [
        series.label
        for series in problem.scored.series
        if problem.entrants[series.label] == family
        or problem.focus != problem.asked.focus == series.stem
    ]


def _who(label: str, problem: ProblemResults, best: bool = True) -> str:
    count = len({problem.entrants[each] for each in _settings(problem)})
    return label + f", {'the best' if best else 'one'} of its {count:,} settings," * (count > 1)


def _place(ahead: int, among: int, level: bool) -> str:
    return f"{'shares' if level else 'has'} rank {ahead + 1} of {among}"


def on_one(problem: ProblemResults) -> Iterator[str]:
    """How it stands to the best of its rivals."""
    rows, column = heuristics(problem), problem.asked.rank_by
    if (
        mine := next((row for row in problem.rows if row.algorithm == problem.focus), None)
    ) is None:
        return
    if not mine.distinct_partitions:
        why = f": it {mine.skipped}" if mine.skipped else ""
        yield f"{mine.algorithm} gave no partition{why}."
        return
    own_settings = _settings(problem)
    rivals = [row for row in rows if row.algorithm not in own_settings]
    rivals = [row for row in rivals if not math.isnan(problem.shortfall(row))]
    if not rivals or math.isnan(own := problem.shortfall(mine)):
        return
    rival = min(rivals, key=problem.shortfall)
    ahead = sum(problem.shortfall(row) < own for row in rivals)
    level = any(problem.shortfall(row) == own for row in rivals)
    values = [figure(column, getattr(row, column)) for row in (mine, rival)]
    # It was picked over all the problems, and another setting may do better on this one.
    others = (row for row in problem.rows if row.algorithm in own_settings)
    beaten = any(problem.shortfall(row) < own for row in others)
    yield (
        f"By {problem.rank_title}, {_who(mine.algorithm, problem, not beaten)} "
        f"{_place(ahead, len(rivals) + 1, level)}: {values[0]}, against {values[1]} for "
        f"{rival.algorithm}, the best of the others."
    )
    if mine.failed:
        yield f"That leaves out the {counted(mine.failed, 'trial')} that it failed."
    if column != f"{_timing.clock([problem])}_mean":
        times = list(map(_timing.speller([problem]), (mine, rival)))
        yield f"A run takes {times[0]} of {_timing.meaning([problem])}, against {times[1]}."


def across(results: Results) -> Iterator[str]:
    """How it stands to its rivals over the independent graphs."""
    if (focus := results.focus) is None:
        return
    ranked = results.ranking
    labels = ranked.ranks["algorithm"].tolist()
    if focus in ranked.left_out:
        yield f"{focus} cannot be ranked: on some problem it has no result, or often failed."
    if focus not in labels or len(labels) < 2:
        return
    ranks = ranked.ranks.set_index("algorithm")["mean_rank"]
    place = _place((ranks < ranks[focus]).sum(), len(labels), (ranks == ranks[focus]).sum() > 1)
    yield f"By {ranked.title}, {_who(focus, results.problems[0])} {place} over the problems."
    pairs = {
        (pair.rival if pair.algorithm == focus else pair.algorithm): pair
        for pair in ranked.comparisons.itertuples()
        if focus in (pair.algorithm, pair.rival)
    }
    own_settings = _settings(results.problems[0])
    rival = next((each for each in labels if each not in own_settings), None)
    if ranked.samples > 1 and rival:
        yield _against(focus, rival, pairs[rival], ranked.samples)
    if not ranked.friedman_p > LEVEL:
        clear = {label: pair.favours for label, pair in pairs.items() if pair.p_holm <= LEVEL}
        for phrase, wins in (("better", True), ("worse", False)):
            if others := [label for label, winner in clear.items() if (winner == focus) == wins]:
                yield f"It is clearly {phrase} than {listed(others, _MOST_NAMED)}."


def _against(focus: str, rival: str, pair: Any, samples: int) -> str:
    wins, losses = (pair.wins, pair.losses) if pair.algorithm == focus else (pair.losses, pair.wins)
    test = "" if math.isnan(pair.p_holm) else f" ({p_value(pair.p_holm)} with Holm's correction)"
    return (
        f"Against {rival}, the best of the others, it wins on {wins:,} of "
        f"{samples:,} independent graphs and loses on {losses:,}{test}."
    )


def flaws(problems: Sequence[ProblemResults]) -> Iterator[str]:
    """How often each heuristic's answer has a flaw, such as a disconnected group."""
    for measure in (each for each in problems[0].measures.values() if each.flaw):
        tally: dict[str, list[int]] = {}
        for problem in problems:
            flawed = problem.scored.partitions[measure.name].to_numpy() > 0
            for series in filter(is_heuristic, problem.scored.series):
                rows, counts = series.counts()
                found = tally.setdefault(series.label, [0, 0])
                found[0] += int(counts[flawed[rows]].sum())
                found[1] += int(counts.sum())
        shares = {label: bad / every for label, (bad, every) in tally.items() if bad}
        worst = sorted(shares, key=lambda label: (label != problems[0].focus, -shares[label]))
        if cases := [f"{percent(shares[label])} for {label}" for label in worst]:
            yield f"The share of answers with {measure.flaw} is {listed(cases, _MOST_NAMED)}."
