"""Findings on whether one problem's groups are real, and on who stands outside them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from benchbench import counted
from benchbench_plugins.reports.wording import fixed, listed, percent

if TYPE_CHECKING:
    from benchbench import Ints, ProblemResults

LEVEL = 0.05
FEWEST_REWIRINGS = 19
"""With fewer, p cannot fall to `LEVEL`."""

_UNSTEADY_NAMED = 5
_MOST_CHOOSERS = 2000


def names_of(problem: ProblemResults, nodes: Ints) -> list[str]:
    return [problem.network.names[node] for node in nodes.tolist()]


def significance(problem: ProblemResults) -> Iterator[str]:
    if (test := problem.significance) is None:
        return
    count, graph = len(test.rewired), problem.network.graph
    if count < FEWEST_REWIRINGS:
        yield f"Telling the groups from chance takes at least {FEWEST_REWIRINGS} rewirings."
    elif test.p_value <= LEVEL:
        yield "The groups are stronger than chance."
    else:
        yield "The groups may be chance."
    kept = "degrees and mutual ties" if graph.directed else "degrees"
    yield (
        f"One search reaches Q = {fixed(test.observed, 3)} here, against "
        f"{fixed(test.rewired.mean(), 3)} ± {fixed(test.rewired.std(), 3)} on "
        f"{counted(count, 'rewiring')} with the same {kept}"
        f"{', weights shuffled' if graph.weighted else ''} (p = {test.p_value:.2g})."
    )


def stability(problem: ProblemResults) -> Iterator[str]:
    if (consensus := problem.consensus) is None:
        return
    pool = problem.summary[[not series.baseline for series in problem.scored.series]]
    if (pool["trials"] - pool["failed"]).sum() < 2:
        return
    steadiness = consensus.stability
    weakest = np.argsort(steadiness, kind="stable")[:_UNSTEADY_NAMED]
    weakest = weakest[steadiness[weakest] < 1]
    if not len(weakest):
        if (pool["distinct_partitions"] > 1).any() or pool["communities_mean"].nunique() > 1:
            yield "No run splits a consensus group: runs differ in which of them they merge."
        else:
            yield "No run parts any node from its consensus group."
        return
    names = names_of(problem, weakest)
    shares = [
        f"{name} ({percent(steadiness[at], 0)})" for at, name in zip(weakest, names, strict=True)
    ]
    equals = int((steadiness == steadiness[weakest[-1]]).sum()) - int(
        (steadiness[weakest] == steadiness[weakest[-1]]).sum()
    )
    yield (
        f"Pooling the algorithms, the {'nodes' if len(shares) > 1 else 'node'} least steadily with "
        f"{'their groups are' if len(shares) > 1 else 'its group is'} {listed(shares)}"
        f"{f', the last tied with {equals:,} more' if equals else ''}."
    )


def choices(problem: ProblemResults) -> Iterator[str]:
    counts = problem.choices
    if counts is None or len(counts.made) > _MOST_CHOOSERS or not counts.made.any():
        return
    yield (
        f"Reading arcs as choices, {percent(counts.reciprocity, 0)} of {counts.made.sum():,} are "
        f"returned, making {counted(len(counts.pairs), 'mutual pair')}."
    )
    # Someone left off this list is someone whom a teacher does not look in on.
    unchosen = listed(names_of(problem, np.flatnonzero(counts.received == 0)), most=20)
    yield f"Chosen by nobody: {unchosen}." if unchosen else "Everyone was chosen."
    if silent := listed(names_of(problem, np.flatnonzero(counts.made == 0)), most=20):
        yield f"Chose nobody, or did not answer: {silent}."
