"""Findings on the partitions near the optimum, and on the resolution."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from benchbench import counted
from benchbench_plugins.reports.findings._groups import names_of
from benchbench_plugins.reports.wording import listed, match, quality, target

if TYPE_CHECKING:
    from benchbench import Ints, ProblemResults, ResolutionRange, Results

_MOST_NAMED = 5
_MOST_RANGES = 4


def ties(problem: ProblemResults) -> Iterator[str]:
    near, tied = problem.scored.near, problem.overview["tied_partitions"]
    complete = problem.overview["ties_complete"]
    if tied > 1:
        exactly = "Exactly" if complete else "At least"
        best = target(problem.scored.proven, problem.objective.symbol)
        yield f"{exactly} {tied:,} different partitions reach {best}, and each counts as a hit."
    elif complete:
        yield "No other partition ties with the optimum."
    if near is None or problem.best is None:
        return
    if near.runner_up is not None:
        gap = (
            f"{near.runner_up_gap:.2g}"
            if near.runner_up_gap < 1
            else quality(near.runner_up_gap, 2)
        )
        moved = near.moved_in_runner_up(problem.best)
        # With ties, it differs from each of them in another way.
        differs = f", and differs in {_nodes(problem, moved)}" * (tied == 1)
        yield f"The next best is {gap} behind{differs}."
    if near.cores is not None and len(near.gaps) > 1:
        yield _cores(problem, near.cores, near.within, len(near.gaps), near.complete)


def _cores(problem: ProblemResults, cores: Ints, within: float, count: int, complete: bool) -> str:
    assert problem.best is not None
    these = f"the {f'{count:,} ' * complete}partitions"
    these += f" within {within:g} of the optimum" if within else " at the optimum"
    sizes = np.bincount(cores)
    if sizes.max() == 1:
        return f"No two nodes stay together throughout {these}."
    if len(sizes) == problem.best.max() + 1:
        return f"None of {these} splits a group."
    firm, alone = int((sizes > 1).sum()), np.bincount(problem.best)[problem.best] == 1
    loose = np.flatnonzero((sizes[cores] == 1) & ~alone)
    rest = f"; {_nodes(problem, loose)} could go either way" if len(loose) else ""
    stay = f"{counted(firm, 'core')} of nodes stay{'s' * (firm == 1)}"
    return f"Throughout {these}, {stay} together{rest}."


def _nodes(problem: ProblemResults, nodes: Ints) -> str:
    if len(nodes) > _MOST_NAMED:
        return counted(len(nodes), "node")
    return f"node{'s' * (len(nodes) > 1)} {listed(names_of(problem, nodes))}"


def same_answer(problem: ProblemResults) -> Iterator[str]:
    pieces, piece = problem.scored.pieces, problem.scored.piece
    if pieces is None or piece is None:
        return
    low, high = map(float, pieces.turns[piece : piece + 2])
    beyond = piece in (0, len(pieces.labels) - 1)
    best = "optimal" if pieces.proven[piece] else "the best found"
    yield f"The same groups are {best} {'at least ' * beyond}from resolution {span(low, high)}."


def span(low: float, high: float) -> str:
    """Two resolutions, rounded inwards, so that what holds between them holds between these.

    >>> span(104 / 121, 52 / 41), span(0.1, 2), span(0.99991, 1.00004)
    ('0.86 to 1.26', '0.1 to 2', '0.99991 to 1.00004')
    """
    steps = 10.0 ** max(math.ceil(-math.log10(high - low)) + 1, 2 - math.floor(math.log10(high)))
    first, last = math.ceil(low * steps - 1e-9), math.floor(high * steps + 1e-9)
    return f"{first / steps:.12g} to {last / steps:.12g}"


def ranges(results: Results) -> Iterator[str]:
    """For each range that the user asked for, its pieces and the resolutions to prefer."""
    asked = [each for each in results.ranges if each.pieces.asked]
    for each in asked[:_MOST_RANGES]:
        first, pieces = each.problems[0], each.pieces
        name = first.network.label + f" under {first.objective.label}" * (len(results.goals) > 1)
        start = f"On {name}, from" if len(results.problems) > len(each.problems) else "From"
        unproven, groups = pieces.proven.count(False), pieces.labels.max(axis=1) + 1
        sizes = f"{groups.min():,} to " * bool(np.ptp(groups)) + counted(groups.max(), "group")
        yield (
            f"{start} resolution {float(pieces.turns[0]):g} to {float(pieces.turns[-1]):g}, the "
            f"{'best that the search found' if unproven else 'optimum'} has "
            f"{counted(len(groups), 'piece')}, with {sizes}"
            f"{f', {unproven:,} of the pieces without a proof' if unproven else ''}."
        )
        yield _advice(each)
    if len(asked) > _MOST_RANGES:
        yield f"plateaus.csv has the other {counted(len(asked) - _MOST_RANGES, 'range')}."


def _advice(ranged: ResolutionRange) -> str:
    plateaus, chosen = ranged.plateaus, ranged.recommended
    if chosen is None:
        if not (judged := int((plateaus["verdict"] != "").sum())):
            return f"No resolution is recommended: {ranged.problems[0].verdict.reason}."
        if (plateaus["verdict"] == "distinct").any():
            return (
                "No resolution stands out: the groups that are distinct change before it grows by "
                f"a factor of {ranged.WIDE}."
            )
        tried = "the one plateau" if judged == 1 else f"any of the {judged} plateaus"
        return f"No resolution is recommended, since the groups are not distinct on {tried} tried."
    [row] = plateaus[plateaus["recommended"]].itertuples()
    same = "the same" if len(chosen.pieces) == 1 else "nearly the same"
    factor = f" (a factor of {chosen.high / chosen.low:.2g})" if chosen.low else ""
    return (
        f"Prefer a resolution from {span(chosen.low, chosen.high)}, such as {row.resolution:g}: it "
        f"is the widest stretch{factor} with {same} groups, {row.communities:,} of them, that beat "
        f"chance and are found again when nodes are dropped (match {match(row.resampled)})."
    )
