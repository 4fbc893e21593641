"""Findings on whether one problem's groups are real, and on who stands outside them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from benchbench import counted
from benchbench_plugins.reports.wording import listed, match, percent, quality

if TYPE_CHECKING:
    from benchbench import Ints, ProblemResults

UNSTEADY = 0.8
"""Nodes with a lower stability are counted and marked."""
_LARGEST_CLASS = 300
"""A survey of more people is too large for a page that names them all."""

_VERDICTS = {
    "distinct": (
        "The groups are distinct: they are stronger than chance, and still there when nodes are "
        "dropped."
    ),
    "unclear": (
        "The groups are unclear: they beat rewired graphs, as even noise can, but change when "
        "nodes are dropped."
    ),
    "chance": "The groups may be chance.",
}
_UNSTEADY_NAMED = 5
_STEADY = 0.95


def names_of(problem: ProblemResults, nodes: Ints) -> list[str]:
    return [problem.network.names[node] for node in nodes.tolist()]


def is_class(problem: ProblemResults) -> bool:
    """Whether it is a survey that the page answers in everyday words."""
    small = problem.network.graph.n_nodes <= _LARGEST_CLASS
    return problem.network.survey and small and bool(problem.choices) and problem.best is not None


def verdict(problem: ProblemResults) -> Iterator[str]:
    judged, test, graph = problem.verdict, problem.significance, problem.network.graph
    if problem.best is None:
        return
    if test is None:
        yield f"Not tested against chance: {judged.reason}."
        return
    yield _VERDICTS.get(judged.word, f"No verdict on the groups: {judged.reason}.")
    kept = ["degrees of each sign" if graph.signed else "degrees"]
    kept += ["mutual ties"] * graph.directed + ["two sides"] * (graph.sides is not None)
    # A store without resamples is from a version whose rewirings shuffled the weights.
    strengths = len(np.unique(abs(graph.weights))) > 1 and len(problem.scored.chance.resampled) > 0
    here, mean, spread = (
        quality(value, 3, test.observed)
        for value in (test.observed, test.rewired.mean(), test.rewired.std())
    )
    yield (
        f"One search reaches {problem.objective.symbol} = {here} here, against {mean} ± {spread} "
        f"on {counted(len(test.rewired), 'rewiring')} with the same {listed(kept)}"
        f"{', and much the same strengths' * strengths} "
        f"(p = {test.p_value:.2g})."
    )
    if judged.word in ("distinct", "unclear"):
        blended = " for groups that blend into each other" * (judged.needed > judged.SURVIVES)
        yield (
            "Without a fifth of the nodes, the groups are found again with a match of "
            f"{match(judged.resampled)}; distinct takes {judged.needed}{blended}."
        )


def pooled(problem: ProblemResults) -> str:
    """Whose runs the stabilities are from."""
    return f"the runs of {listed((series.label for series in problem.pool), 5)}"


def unsteady(problem: ProblemResults) -> Ints:
    """The nodes that often change group from run to run."""
    consensus = problem.consensus
    return np.flatnonzero(consensus.stability < UNSTEADY if consensus else [])


def stability(problem: ProblemResults) -> Iterator[str]:
    consensus = problem.consensus
    if consensus is None or sum((series.partition >= 0).sum() for series in problem.pool) < 2:
        return
    steadiness = consensus.stability
    if steadiness.min() == 1:
        yield f"All {pooled(problem)} give the same groups."
        return
    weakest = np.argsort(steadiness, kind="stable")[:_UNSTEADY_NAMED]
    if not len(weakest := weakest[steadiness[weakest] < _STEADY]):
        yield f"Over {pooled(problem)}, no node's stability is under {_STEADY:.0%}."
        return
    count = len(unsteady(problem))
    if 0 < count < len(weakest):
        weakest = weakest[:count]
    names = names_of(problem, weakest)
    shares = [
        f"{name} ({percent(steadiness[at], 0)})" for at, name in zip(weakest, names, strict=True)
    ]
    equals = int((steadiness <= steadiness[weakest[-1]]).sum()) - len(weakest)
    yield (
        f"Over {pooled(problem)}, the {'nodes' if len(shares) > 1 else 'node'} least steadily with "
        f"{'their groups are' if len(shares) > 1 else 'its group is'} {listed(shares)}"
        f"{f', the last tied with {equals:,} more' if equals else ''}."
    )
    if count > len(weakest):
        yield f"In all, {count:,} of {len(steadiness):,} are under {UNSTEADY:.0%}."
    if not any(series.seeks for series in problem.pool):
        yield (
            f"No algorithm here is known to optimise {problem.objective.title} as posed, so this "
            "describes the algorithms as much as the graph."
        )


def choices(problem: ProblemResults) -> Iterator[str]:
    counts, survey = problem.choices, problem.network.survey
    if counts is None or not counts.made.any():
        return
    yield (
        f"Of {counted(counts.made.sum(), 'choice' if survey else 'arc')}, "
        f"{percent(counts.reciprocity, 0)} are returned, making "
        f"{counted(len(counts.pairs), 'mutual pair')}."
    )
    if not survey:
        if len(counts.made) <= _LARGEST_CLASS:
            yield "If they are people's choices, `--survey` gives a page that reads them so."
        return
    # Someone left off this list is someone whom a teacher does not look in on.
    unchosen = listed(names_of(problem, np.flatnonzero(counts.received == 0)), most=20)
    yield f"Chosen by nobody: {unchosen}." if unchosen else "Everyone was chosen."
    if silent := listed(names_of(problem, np.flatnonzero(counts.made == 0)), most=20):
        yield f"Chose nobody, or did not answer: {silent}."
