"""Findings on one problem's best partition, and on how surely and cheaply it is found."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from benchbench import counted, upper_bound
from benchbench_plugins.reports.wording import (
    duration,
    fixed,
    interval,
    listed,
    percent,
    reached,
    small,
    target,
)

if TYPE_CHECKING:
    from benchbench import ProblemResults

_NOISE = 1e-9
_MOST_FEATURED = 4
_MOST_SIZES = 6
_SHUFFLED_BY_SEED = ("louvain", "louvain_igraph", "louvain_networkx", "leiden")


def heuristics(problem: ProblemResults) -> list[Any]:
    """The summary's rows, each with its `series`, for heuristics that gave a partition."""
    rows = problem.summary.assign(series=problem.scored.series).itertuples()
    return [r for r in rows if r.distinct_partitions and not (r.series.exact or r.series.baseline)]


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
    found = f"{fixed(scored.q_reference, 6)}, with {sizes_of(problem.best)}"
    if scored.proven:
        yield f"The optimum is Q = {found}, proven by {scored.solver}."
    else:
        searched = problem.significance.observed if problem.significance else -np.inf
        higher, finder = max(
            (-np.inf if scored.q_truth is None else scored.q_truth, "the true groups have"),
            (searched, "the test against chance found"),
        )
        if higher > scored.q_reference + _NOISE:
            yield f"Hits are counted against the best Q of these runs, {found}."
            yield f"It is not the optimum: {finder} Q = {fixed(higher, 6)}."
        else:
            yield f"The best known Q is {found}."
        bound = upper_bound(scored.q_upper)
        if scored.solver:
            yield f"It is not proven: {scored.solver} showed only that Q cannot pass {bound}."
        elif higher <= scored.q_reference + _NOISE:
            yield "It is not proven, so a higher Q may exist."
    if (tied := problem.overview["tied_partitions"]) > 1:
        yield f"At least {tied:,} different partitions tie for it, and each counts as a hit."


def hits(problem: ProblemResults) -> Iterator[str]:
    rows, proven = heuristics(problem), problem.scored.proven
    featured = rows
    if len(rows) > _MOST_FEATURED:
        louvains = [row for row in rows if row.series.name == "louvain"]
        featured = louvains[:1] or [min(rows, key=lambda row: row.gap_mean)]
    for row in featured:
        yield _record(row, proven)
    others = [row for row in rows if row not in featured]
    if lumping := [row.algorithm for row in rows if row.communities_mean == 1]:
        yield f"{listed(lumping)} put every node in one group, which is steady but says nothing."
    if always := [row.algorithm for row in others if row.hit_rate == 1]:
        yield f"{listed(always)} {reached(proven)} in every trial."
    if never := [row.algorithm for row in others if row.hit_rate == 0]:
        yield f"{listed(never, most=6)} never {reached(proven)}."


def _record(row: Any, proven: bool) -> str:
    if row.trials == 1:
        outcome = (
            reached(proven) if row.hits else f"missed {target(proven)} by {small(row.gap_mean)}"
        )
        return f"{row.algorithm} {outcome} in its one trial."
    if row.hit_low == row.hit_high:
        tally = f"all {row.trials:,} node orders ({percent(row.hit_rate, 2)}, exactly)"
    else:
        margin = interval(row.hit_low, row.hit_high)
        tally = f"{row.trials:,} trials ({percent(row.hit_rate)}; 95% interval {margin})"
    record = f"{row.algorithm} {reached(proven)} in {row.hits:,} of {tally}"
    if np.isnan(row.instability):
        return f"{record}."
    if row.distinct_partitions == 1:
        return f"{record}, and never gave a second answer."
    return f"{record}, and two of its runs disagree {percent(row.instability, 0)} of the time."


def causes(problem: ProblemResults) -> Iterator[str]:
    rows = heuristics(problem)
    both = [row for row in rows if row.seed_instability > 0 and row.order_instability > 0]
    shuffling = [row for row in both if row.series.name in _SHUFFLED_BY_SEED]
    if not shuffling:
        return
    row = shuffling[0]
    yield (
        f"Changing only the seed changes the answer of {row.algorithm} "
        f"{percent(row.seed_instability, 0)} of the time, and changing only the node order "
        f"{percent(row.order_instability, 0)}. Its seed shuffles the nodes, so these measure one "
        "cause twice."
    )
    for other in rows:
        if other.algorithm == "louvain_ordered" and not np.isnan(other.order_instability):
            share = percent(other.order_instability, 0)
            yield f"louvain_ordered shows the effect of order alone: {share}."


def cost(problem: ProblemResults) -> Iterator[str]:
    # One lucky trial would put the cost at one run.
    rows = [row for row in heuristics(problem) if row.trials > 1 and not np.isnan(row.seconds_99)]
    if not rows or all(row.hit_rate == 1 for row in rows):
        return
    quickest = sorted(rows, key=lambda row: row.seconds_99)[:3]
    costs = (
        f"{counted(row.restarts_99, 'run')} of {row.algorithm} ({duration(row.seconds_99)})"
        for row in quickest
    )
    shuffled = " Each run needs its own node order." * any(
        row.series.seeds is None for row in quickest
    )
    yield f"At these rates, a 99% chance of the optimum takes {', or '.join(costs)}.{shuffled}"
