"""Findings on one problem's best partition, and on how surely and cheaply it is found."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from benchbench import counted
from benchbench_plugins.reports import _timing
from benchbench_plugins.reports.wording import (
    at_most,
    better,
    bound,
    fixed,
    interval,
    listed,
    percent,
    quality,
    reached,
    small,
    target,
)

if TYPE_CHECKING:
    from benchbench import ProblemResults, Series

_MOST_FEATURED = 4
_MOST_SIZES = 6
_NEARLY_ALWAYS, _SEVERAL = 0.9, 4


def is_heuristic(series: Series) -> bool:
    """Whether it is neither a solver, a baseline nor labels that the user gave."""
    return not (series.exact or series.baseline or series.fixed)


def heuristics(problem: ProblemResults) -> list[Any]:
    """The summary's rows for heuristics that gave a partition."""
    return [row for row in problem.rows if row.distinct_partitions and is_heuristic(row.series)]


def hits_tell(problem: ProblemResults) -> bool:
    """Whether hit rates say more than that the best trial matches itself."""
    return bool(problem.scored.proven or sum(row.hits for row in problem.rows) > 1)


def repeats_tell(problem: ProblemResults) -> bool:
    """Whether any run of the pool is repeated often enough for instability to discriminate."""
    pool = [row for row in problem.rows if row.series in problem.pool]
    shares = [row.instability for row in pool if not np.isnan(row.instability)]
    return min(shares, default=0) < _NEARLY_ALWAYS or sum(row.trials for row in pool) < _SEVERAL


def sizes_of(labels: Any) -> str:
    """A partition's number of groups, and their sizes where they are few."""
    sizes = sorted(np.bincount(labels).tolist(), reverse=True)
    if 1 < len(sizes) <= _MOST_SIZES:
        return f"{len(sizes)} groups (sizes {listed(f'{size:,}' for size in sizes)})"
    return counted(len(sizes), "group")


def best(problem: ProblemResults) -> Iterator[str]:
    scored = problem.scored
    if problem.best is None:
        yield "Neither the solver nor any trial gave a partition."
        return
    goal = problem.objective
    found = f"{quality(scored.q_reference, 6)}, with {sizes_of(problem.best)}"
    if scored.proven:
        yield f"The optimum is {goal.symbol} = {found}, proven by {scored.solver}."
    else:
        yield f"The best known {goal.symbol} is {found}."
        if scored.finder:
            yield f"No listed algorithm matched it: it comes from {scored.finder}."
        if scored.solver:
            limit = bound(scored.q_upper, goal)
            yield f"It is not proven: {scored.solver} showed only that {goal.symbol} is {limit}."
            if share := at_most(scored.within(scored.q_reference)):
                yield f"So it is within {share} of the best possible."
        elif scored.q_upper == scored.q_reference:
            yield "No solver proved it, but it places every pair of nodes as well as can be."
        else:
            yield f"It is not proven, so a {better(goal)} {goal.symbol} may exist."


def given(problem: ProblemResults) -> Iterator[str]:
    scored, symbol = problem.scored, problem.objective.symbol
    for row in problem.rows:
        if row.series.fixed and row.distinct_partitions:
            best, value = target(scored.proven, symbol), quality(row.q_mean, 4, scored.q_reference)
            place = best if row.hits else f"{small(row.gap_mean)} from {best}"
            yield f"The labels {row.algorithm} have {symbol} = {value}, which is {place}."


def guarantee(problem: ProblemResults) -> Iterator[str]:
    """How far from the optimum the leading algorithm can be, where only a bound is known."""
    scored, rows = problem.scored, heuristics(problem)
    if scored.proven or not scored.solver or not rows:
        return
    row = min(rows, key=lambda row: (row.algorithm != problem.focus, row.gap_mean))
    if row.gap_mean and (share := at_most(scored.within(row.q_mean))):
        yield f"The {'mean ' * (row.trials > 1)}run of {row.algorithm} is within {share}."


def hits(problem: ProblemResults) -> Iterator[str]:
    rows, hit = heuristics(problem), reached(problem.scored.proven, problem.objective.symbol)
    featured = rows
    if len(rows) > _MOST_FEATURED:
        seekers = [row for row in rows if row.algorithm == problem.focus]
        seekers += [row for row in rows if row.series.seeks]
        featured = seekers[:1] or [min(rows, key=lambda row: row.gap_mean)]
    if hits_tell(problem):
        leader = max(rows, key=lambda row: row.hit_rate, default=None)
        if leader and leader not in featured and featured[0].hit_rate < leader.hit_rate < 1:
            featured = [*featured, leader]
        yield from (_record(problem, row) for row in featured)
    elif rows:
        yield from _nearest(problem, rows, featured)
    others = [row for row in rows if row not in featured and hits_tell(problem)]
    if lumping := [row.algorithm for row in rows if row.communities_mean == 1]:
        yield f"{listed(lumping)} put every node in one group, which is steady but says nothing."
    if always := [row.algorithm for row in others if row.hit_rate == 1]:
        yield f"{listed(always)} {hit} in every trial."
    if never := [row.algorithm for row in others if row.hit_rate == 0]:
        yield f"{listed(never, most=6)} never {hit}."


def _nearest(problem: ProblemResults, rows: list[Any], featured: list[Any]) -> Iterator[str]:
    if problem.summary["hits"].sum() and problem.summary["trials"].sum() > 1:
        yield "Only the trial that found it matches it, so hit rates would say nothing."
    nearest = min(rows, key=lambda row: row.gap_mean)
    if len(rows) == nearest.trials == 1:
        return
    for row in [nearest, *(row for row in featured if row is not nearest)]:
        leads = " comes closest: it" * (row is nearest and len(rows) > 1)
        gap = f"a mean gap of {small(row.gap_mean)}"
        yield f"{row.algorithm}{leads} has {gap}{_repeats(problem, row)}."


def _repeats(problem: ProblemResults, row: Any) -> str:
    if np.isnan(row.instability):
        return ""
    if row.distinct_partitions == 1:
        return ", and never gave a second answer"
    if repeats_tell(problem):
        return f", and two of its runs disagree {percent(row.instability, 0)} of the time"
    return f", and two of its runs are {fixed(row.similarity, 2)} alike"


def _record(problem: ProblemResults, row: Any) -> str:
    aim = problem.scored.proven, problem.objective.symbol
    if row.trials == 1:
        outcome = reached(*aim) if row.hits else f"missed {target(*aim)} by {small(row.gap_mean)}"
        return f"{row.algorithm} {outcome} in its one trial."
    if row.hit_low == row.hit_high:
        tally = f"all {row.trials:,} node orders ({percent(row.hit_rate, 2)}, exactly)"
    else:
        margin = interval(row.hit_low, row.hit_high)
        tally = f"{row.trials:,} trials ({percent(row.hit_rate)}; 95% interval {margin})"
    return f"{row.algorithm} {reached(*aim)} in {row.hits:,} of {tally}{_repeats(problem, row)}."


def causes(problem: ProblemResults) -> Iterator[str]:
    rows = [row for row in heuristics(problem) if row.series.seeks and row.order_instability > 0]
    seeded = next((row for row in rows if row.seed_instability > 0), None)
    if seeded is None or not repeats_tell(problem):
        return
    yield (
        f"Changing only the seed changes the answer of {seeded.algorithm} "
        f"{percent(seeded.seed_instability, 0)} of the time, and changing only the node order "
        f"{percent(seeded.order_instability, 0)}. Where the seed shuffles the nodes, these measure "
        "one cause twice."
    )
    for row in [row for row in rows if row.series.seeds is None][:1]:
        share = percent(row.order_instability, 0)
        yield f"{row.algorithm} shows the effect of order alone: {share}."


def cost(problem: ProblemResults) -> Iterator[str]:
    rows = [row for row in heuristics(problem) if row.trials > 1 and not np.isnan(row.seconds_99)]
    if not rows or all(row.hit_rate == 1 for row in rows):
        return
    clock, spelt = _timing.clock([problem]), _timing.speller([problem], "99")
    quickest = sorted(rows, key=attrgetter(f"{clock}_99"))[:3]
    costs = (
        f"{counted(row.restarts_99, 'run')} of {row.algorithm} ({spelt(row)})" for row in quickest
    )
    yield (
        "At the low end of each hit rate's interval, a 99% chance of the optimum takes "
        f"{', or '.join(costs)}."
    )
    if seedless := [row.algorithm for row in quickest if row.series.seeds is None]:
        yield f"Each run of {listed(seedless, joint='or')} needs its own node order."
