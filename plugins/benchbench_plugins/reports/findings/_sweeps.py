"""Findings on what changes along a swept parameter."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

from benchbench_plugins.reports.findings._across import heuristic_labels
from benchbench_plugins.reports.wording import fixed, listed, title

if TYPE_CHECKING:
    from benchbench import Results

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
    curve = ["graph", "parameter", "resolution"]
    kinds: list[tuple[Any, list[str], Callable[[Any], str]]] = [
        (best, curve[:2], lambda rows: _recovery(rows, results.overview)),
        (searched[across_graphs], curve, _ranges),
        (searched[~across_graphs], [*curve, "swept", "algorithm"], _course),
    ]
    for rows, keys, describe in kinds:
        grouped = rows.groupby(keys, sort=False, dropna=False)
        if grouped.ngroups <= _MOST_OF_A_KIND:
            yield from filter(None, (describe(points) for _, points in grouped))


def _numeric(curve: Any) -> bool:
    return all(type(value) in (int, float) for value in curve["value"].tolist())


def _where(curve: Any, holds: Callable[[Any], bool]) -> str:
    """The values at which something holds, with neighbouring numbers as a range."""
    if not _numeric(curve):
        return listed(row.value for row in curve.itertuples() if holds(row))
    runs = groupby(curve.sort_values("value").itertuples(), key=holds)
    held = [[row.value for row in run] for flag, run in runs if flag]
    return listed(f"{run[0]} to {run[-1]}" if len(run) > 1 else run[0] for run in held)


def _recovery(curves: Any, overview: Any) -> str:
    """Say where the true groups have the best Q."""
    recovered = (overview["q_truth"] - overview["q_reference"]).round(9) >= 0
    recovered = recovered.groupby([overview["family"], overview["resolution"]]).all()
    graph, parameter = curves.iloc[0][["graph", "parameter"]]
    spans = {
        resolution: _where(curve, lambda row: bool(recovered[row.family, row.resolution]))
        for resolution, curve in curves.groupby("resolution")
    }
    if not any(spans.values()):
        return ""
    cases = (
        (f"for {parameter} = {span}" if span else f"for no {parameter}")
        + ("" if list(spans) == [1] else f" at resolution {resolution:.15g}")
        for resolution, span in spans.items()
    )
    best = "an optimum" if curves["proven"].all() else "at least as good in Q as any run"
    return f"Of the {graph} graphs, the true groups are {best} {'; '.join(cases)}."


def _ranges(curves: Any) -> str:
    """Say for each algorithm where it finds the true groups, and where it is unsteady."""
    first = curves.iloc[0]
    tests: dict[str, Callable[[Any], bool]] = {
        f"accuracy is at least {_ACCURATE}": lambda row: (
            getattr(row, "accuracy_mean", 0) >= _ACCURATE
        ),
        "two runs mostly disagree": lambda row: row.instability > 0.5,
        "every run returns one single group": lambda row: row.communities_mean == 1,
    }
    claims = []
    for claim, holds in tests.items():
        by_span: dict[str, list[str]] = {}
        for label, curve in curves.groupby("algorithm", sort=False):
            if span := _where(curve, holds):
                by_span.setdefault(span, []).append(label)
        if cases := [f"{span} with {listed(labels)}" for span, labels in by_span.items()]:
            claims.append(f"{claim} for {first.parameter} = {'; '.join(cases)}")
    if not claims:
        return ""
    claims[1:] = [claim[0].upper() + claim[1:] for claim in claims[1:]]
    return f"On {title(first.graph, first.resolution)}, {'. '.join(claims)}."


def _course(curve: Any) -> str:
    """Follow one algorithm along its own parameter, or along the resolution."""
    if len(curve) < 3 or not _numeric(curve):
        return ""
    curve = curve.sort_values("value")
    first = curve.iloc[0]
    # Q can be compared only within one problem.
    plain = {"q_mean": "mean Q"} if first.swept == "algorithm" else {"hit_rate": "the hit rate"}
    measures = {"accuracy_mean": "accuracy", **plain}
    known = [name for name in measures if name in curve and curve[name].notna().all()]
    if not known:
        return ""
    resolution = 1 if math.isnan(first.resolution) else first.resolution
    return (
        f"For {first.algorithm} on {title(first.graph, resolution)}, as {first.parameter} goes "
        f"from {first.value:g} to {curve['value'].iloc[-1]:g}, {measures[known[0]]} "
        f"{_rise_and_fall(curve['value'].tolist(), curve[known[0]].tolist())}."
    )


def _rise_and_fall(settings: list[float], values: list[float]) -> str:
    shown = [fixed(value, 3) for value in values]
    if len(set(shown)) == 1:
        return f"stays at {shown[0]}"
    turns = []
    for word, extreme in (("peak", fixed(max(values), 3)), ("low", fixed(min(values), 3))):
        if extreme not in (shown[0], shown[-1]):
            at = [f"{s:g}" for s, value in zip(settings, shown, strict=True) if value == extreme]
            turns.append(f"a {word} of {extreme} at {listed(at, most=4)}")
    return f"goes from {shown[0]} to {shown[-1]}" + (f", with {listed(turns)}" if turns else "")
