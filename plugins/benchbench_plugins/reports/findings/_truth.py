"""Findings on how one problem's partitions stand to the true groups."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from benchbench import counted
from benchbench_plugins.reports.findings._search import heuristics
from benchbench_plugins.reports.wording import better, fixed, grouped, listed, quality, target, true

if TYPE_CHECKING:
    from benchbench import ProblemResults

_RELATIONS = {
    "equals": "is exactly the {}",
    "ties": "differs from the {}, but they score the same",
    "subdivides": "only subdivides the {}, and mixes none of them",
    "merges": "merges some of the {}, and splits none",
    "crosses": "cuts across the {}",
}
_CLEARLY = 0.01
_MOST_NAMED = 6
_MOST_CASES = 5


def agreement(problem: ProblemResults) -> Iterator[str]:
    row, scored = problem.overview, problem.scored
    if not row["relation"]:
        return
    which = "The best partition" if row["tied_partitions"] == 1 else "One best partition"
    verdict = _RELATIONS[row["relation"]].format(
        counted(row["true_groups"], f"{true(problem)} group")
    )
    partial = row["truth_nodes"] < row["nodes"]
    where = f", on the {row['truth_nodes']:,} of {row['nodes']:,} nodes that have one"
    yield f"{which}{'' if scored.proven else ' known'} {verdict}{where if partial else ''}."
    goal, best = problem.objective, scored.q_reference
    if scored.q_truth is not None and row["relation"] not in ("equals", "ties"):
        yield f"The {true(problem)} groups have {goal.symbol} = {quality(scored.q_truth, 4, best)}."
    if problem.network.survey:
        return
    partitions, misses = scored.partitions, [row for row in heuristics(problem) if row.gap_mean > 0]
    cases = [
        (getattr(row, each.mean), partitions[each.name][partitions["hit"]].max(), each.title, row)
        for each in problem.truth_measures[:2]
        if each.headline
        for row in misses
    ]
    if closer := [case for case in cases if case[0] > case[1] + _CLEARLY]:
        theirs, at_best, title, closest = max(closer, key=lambda case: case[0] - case[1])
        yield (
            f"A {better(goal)} {goal.symbol} is not always closer to the truth: "
            f"{closest.algorithm} averages {goal.symbol} = {quality(closest.q_mean, 4, best)} and "
            f"{title} {fixed(theirs, 2)}, against {title} {fixed(at_best, 2)} at "
            f"{target(scored.proven, goal.symbol)}."
        )


def usually_misplaced(problem: ProblemResults) -> dict[str, list[str]]:
    """For each algorithm, the nodes that most of its trials put apart from their true group."""
    wrong = problem.placements[problem.placements["misplaced"] > 0.5]
    return dict(grouped(zip(wrong["algorithm"].tolist(), wrong["node"].tolist(), strict=True)))


def misplaced(problem: ProblemResults) -> Iterator[str]:
    if problem.network.survey:  # Nobody is in the wrong group for having friends at another table.
        return
    wrong = usually_misplaced(problem)
    by_nodes = dict(grouped((tuple(nodes), label) for label, nodes in wrong.items()))
    cases = [
        f"{listed(nodes) if len(nodes) <= _MOST_NAMED else counted(len(nodes), 'node')} "
        f"by {listed(by_nodes[nodes], most=3)}"
        for nodes in sorted(by_nodes, key=len)
    ]
    if len(cases) > _MOST_CASES:
        cases = [*cases[: _MOST_CASES - 2], f"and so on, up to {cases[-1]}"]
    if cases:
        yield f"Usually placed apart from their true group: {'; '.join(cases)}."


def resolution_limit(problem: ProblemResults) -> Iterator[str]:
    row, symbol = problem.overview, problem.objective.symbol
    measure = "strength" if row["weighted"] else "degree"
    limit = f"the resolution limit (a total {measure} of {row['resolution_limit']:,.4g})"
    if (below := row["true_groups_below_limit"]) > 0:
        yield (
            f"{below:,} of the {row['true_groups']:,} {true(problem)} groups "
            f"{'lie' if below > 1 else 'lies'} below {limit}, where {symbol} tends to merge groups "
            "whatever the algorithm."
        )
    elif (near := row["groups_near_limit"]) > 0 and row["truth_nodes"] < row["nodes"]:
        yield (
            f"The best partition has {counted(near, 'group')} under twice {limit}, "
            f"which may hide smaller groups that {symbol} cannot tell apart."
        )
