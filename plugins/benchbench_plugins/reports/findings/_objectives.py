"""Findings on which objective's best partition is closest to the truth."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from benchbench import counted
from benchbench_plugins.reports.wording import at_resolution, fixed, listed

if TYPE_CHECKING:
    from benchbench import Results

_MOST_NAMED = 4


def contenders(results: Results) -> Any:
    """`Results.objectives`, with each objective's name for a table, by resolution if need be."""
    rows = results.objectives
    swept = rows.duplicated(["graph", "objective"], keep=False)
    names = zip(rows["objective"], rows["resolution"], swept, strict=True)
    return rows.assign(
        contender=[name + at_resolution(at, always=True) * several for name, at, several in names]
    )


def closest(results: Results) -> Iterator[str]:
    if not len(rows := contenders(results)):
        return
    measure, winners = results.truth_measures[0], rows[rows["closest"]]
    lead = f"By {measure.title}, the best partition closest to the truth is that of"
    graphs = winners.groupby("graph", sort=False)
    if graphs.ngroups <= _MOST_NAMED:
        cases = (
            f"{listed(tied['contender'])} on {graph} ({fixed(tied[measure.name].iloc[0], 2)})"
            for graph, tied in graphs
        )
        yield f"{lead} {'; '.join(cases)}."
    else:
        wins = (
            f"{name} on {count:,}" for name, count in winners["contender"].value_counts().items()
        )
        ties = ", counting ties" * (len(winners) > graphs.ngroups)
        yield f"{lead} {listed(wins)} of {counted(graphs.ngroups, 'graph')}{ties}."
    if unproven := rows["contender"][~rows["proven"]].unique().tolist():
        yield (
            f"Under {listed(unproven)} the best is {'not always' if graphs.ngroups > 1 else 'not'} "
            "proven, so a better search could change this."
        )
    unsought = (
        problem.objective.label
        for problem in results.problems
        if not (problem.scored.proven or any(series.seeks for series in problem.pool))
    )
    if unsought_names := listed(
        (name for name in dict.fromkeys(unsought) if name in set(rows["objective"])), joint="or"
    ):
        yield f"No algorithm of this run optimises {unsought_names}."
    given = rows[~rows["proven"] & (rows["relation"] == "equals") & (rows["finder"] != "")]
    if len(given):
        yield (
            f"Under {listed(given['contender'].unique())} on {listed(given['graph'].unique(), 3)} "
            "the true groups are themselves the best known, and no listed algorithm found them."
        )
