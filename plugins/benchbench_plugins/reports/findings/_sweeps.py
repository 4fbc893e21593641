"""Findings on what changes along a swept parameter."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from benchbench_plugins.reports.findings._across import heuristic_labels
from benchbench_plugins.reports.wording import at_resolution, grouped, listed, quality, title

if TYPE_CHECKING:
    from benchbench import Measure, Results

_MOST_OF_A_KIND = 6
_ACCURATE = 0.9


def sweeps(results: Results) -> Iterator[str]:
    """A finding for each sweep. A kind of finding that would run to many is left to the tables."""
    table = results.sweeps
    best = table[(table["swept"] == "graph") & (table["algorithm"] == results.BEST)]
    searched = table[
        table["algorithm"].isin(heuristic_labels(results)) | (table["swept"] == "algorithm")
    ]
    across_graphs = searched["swept"] == "graph"
    curve = ["graph", "parameter", "objective", "resolution"]
    kinds: list[tuple[Any, list[str], Callable[[Results, Any], str]]] = [
        (best, curve[:3], _recovery),
        (searched[across_graphs], curve, _ranges),
        (searched[~across_graphs], [*curve, "swept", "algorithm"], _course),
    ]
    for rows, keys, describe in kinds:
        curves = rows.groupby(keys, sort=False, dropna=False)
        if curves.ngroups <= _MOST_OF_A_KIND:
            yield from filter(None, (describe(results, points) for _, points in curves))


def _numeric(curve: Any) -> bool:
    return all(type(value) in (int, float) for value in curve["value"].tolist())


def _where(curve: Any, holds: Any) -> str:
    """The values of the rows for which something holds, with neighbouring numbers as a range."""
    points = list(zip(curve["value"].tolist(), holds, strict=True))
    if not _numeric(curve):
        return listed(value for value, held in points if held)
    runs = groupby(sorted(points), key=lambda point: point[1])
    spans = [[value for value, _ in run] for held, run in runs if held]
    return listed(f"{run[0]} to {run[-1]}" if len(run) > 1 else run[0] for run in spans)


def _recovery(results: Results, curves: Any) -> str:
    """Say where the true groups have the best value."""
    graph, parameter, objective = curves.iloc[0][["graph", "parameter", "objective"]]
    problems = results.overview[results.overview["objective"] == objective]
    recovered = problems["relation"].isin(["equals", "ties"]) & problems["q_truth"].notna()

    spans = {}
    for resolution, curve in curves.groupby("resolution", dropna=False):
        posed = (problems["resolution"] == resolution) | math.isnan(resolution)
        missed = problems["family"][posed & ~recovered]
        spans[resolution] = _where(curve, ~curve["family"].isin(missed))
    if not any(spans.values()):
        return ""
    cases = (
        (f"for {parameter} = {span}" if span else f"for no {parameter}")
        + at_resolution(resolution, always=len(spans) > 1)
        for resolution, span in spans.items()
    )
    best = "an optimum" if curves["proven"].all() else "at least as good as any run"
    graphs = title(results, f"{graph} graphs", objective, math.nan)
    return f"Of the {graphs}, the true groups are {best} {'; '.join(cases)}."


def _headline(results: Results) -> list[Measure]:
    return [measure for measure in results.truth_measures if measure.headline]


def _ranges(results: Results, curves: Any) -> str:
    """Say for each algorithm where it finds the true groups, and where it is unsteady."""
    first = curves.iloc[0]
    tests = {
        f"{measure.title} is at least {_ACCURATE}": curves[measure.mean] >= _ACCURATE
        for measure in _headline(results)[:1]
    }
    tests[f"two runs are less than {_ACCURATE} alike"] = curves["similarity"] < _ACCURATE
    tests["every run returns one single group"] = curves["communities_mean"] == 1
    claims, by_algorithm = [], list(curves.groupby("algorithm", sort=False))
    for claim, holds in tests.items():
        spans = ((_where(curve, holds[curve.index]), label) for label, curve in by_algorithm)
        if cases := [f"{span} with {listed(labels)}" for span, labels in grouped(spans) if span]:
            claims.append(f"{claim} for {first.parameter} = {'; '.join(cases)}")
    if not claims:
        return ""
    claims[1:] = [claim[0].upper() + claim[1:] for claim in claims[1:]]
    return (
        f"On {title(results, first.graph, first.objective, first.resolution)}, {'. '.join(claims)}."
    )


def _course(results: Results, curve: Any) -> str:
    """Follow one algorithm along its own parameter, the resolution or the objective's."""
    if len(curve) < 3 or not _numeric(curve):
        return ""
    curve = curve.sort_values("value")
    first = curve.iloc[0]
    measures = {measure.mean: measure.title for measure in _headline(results)[:1]}
    if first.swept == "algorithm":  # Values can be compared only within one problem.
        measures["q_mean"] = f"mean {results.goals[first.objective].symbol}"
    else:
        measures["hit_rate"] = "the hit rate"
    known = [name for name in measures if curve[name].notna().all()]
    if not known:
        return ""
    return (
        f"For {first.algorithm} on {title(results, first.graph, first.objective, first.resolution)}"
        f", as {first.parameter} goes from {first.value:g} to {curve['value'].iloc[-1]:g}, "
        f"{measures[known[0]]} {_rise_and_fall(curve['value'].tolist(), curve[known[0]].tolist())}."
    )


def _rise_and_fall(settings: list[float], values: list[float]) -> str:
    spell = partial(quality, decimals=3, like=max(map(abs, values)))
    shown = list(map(spell, values))
    if len(set(shown)) == 1:
        return f"stays at {shown[0]}"
    turns = []
    for word, extreme in (("peak", spell(max(values))), ("low", spell(min(values)))):
        if extreme not in (shown[0], shown[-1]):
            at = [f"{s:g}" for s, value in zip(settings, shown, strict=True) if value == extreme]
            turns.append(f"a {word} of {extreme} at {listed(at, most=4)}")
    return f"goes from {shown[0]} to {shown[-1]}" + (f", with {listed(turns)}" if turns else "")
