"""Findings on a run of several problems, and on swept parameters."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any

from benchbench_plugins.reports.findings._groups import FEWEST_REWIRINGS, LEVEL
from benchbench_plugins.reports.wording import counted, fixed, listed, percent, small, title

if TYPE_CHECKING:
    from benchbench import Results

_MOST_CURVES = 6
_RECOVERED = ("equals", "ties")


def _titles(rows: Any) -> str:
    return listed(map(title, rows["graph"], rows["resolution"]), most=4)


def _heuristics(results: Results) -> list[str]:
    every = (series for problem in results.problems for series in problem.scored.series)
    return list(dict.fromkeys(s.label for s in every if not (s.exact or s.baseline)))


def proofs(results: Results) -> Iterator[str]:
    overview = results.overview
    proven, total = int(overview["proven"].sum()), len(overview)
    if proven == total:
        yield f"The optimum is proven on all {total:,} problems."
    elif proven:
        yield (
            f"The optimum is proven on {proven:,} of {total:,} problems; on "
            f"{_titles(overview[~overview['proven']])}, a hit only matches the best known Q."
        )
    else:
        yield f"No Q is proven on the {total:,} problems, so a hit only matches the best known."
    if len(empty := overview[overview["tied_partitions"] == 0]):
        yield f"Nothing gave a partition on {_titles(empty)}."


def hits(results: Results) -> Iterator[str]:
    summary = results.summary
    ran = summary[summary["algorithm"].isin(_heuristics(results)) & (summary["trials"] > 0)]
    grouped = ran.groupby("algorithm", sort=False)
    means = grouped[["hit_rate", "instability"]].mean()[grouped.size() == len(results.problems)]
    if not len(means):
        return
    leaders = means.index[means["hit_rate"] == means["hit_rate"].max()].tolist()
    if len(means) > len(leaders) and means["hit_rate"].max() > 0:
        share = percent(means["hit_rate"].max())
        yield f"Of the heuristics that ran on every problem, {listed(leaders)} hit most: {share}."
    label = "louvain" if "louvain" in means.index else leaders[0]
    rate, unsteady = means.loc[label]
    disagree = f", and two of its runs disagree {percent(unsteady, 0)} of the time"
    yield (
        f"Averaged over the problems, {label} hit in {percent(rate)} of its trials"
        f"{'' if math.isnan(unsteady) else disagree}."
    )


def ranking(results: Results) -> Iterator[str]:
    ranked = results.ranking
    if len(ranked.ranks) + len(ranked.left_out) < 2 or results.overview["graph"].nunique() < 2:
        return
    if len(ranked.ranks) > 1:
        if ranked.samples > 1:
            places = (f"{r.algorithm} {r.mean_rank:.1f}" for r in ranked.ranks.itertuples())
            yield f"Mean rank by gap over {ranked.samples:,} graphs: {listed(places, 5)}."
        yield from _tests(ranked)
        if ranked.samples < results.overview["graph"].nunique():
            yield "Variants of one dataset with one seed count as one graph."
    if ranked.left_out:
        yield f"Not ranked, for want of a result on every problem: {listed(ranked.left_out)}."


def _tests(ranked: Any) -> Iterator[str]:
    if ranked.samples < ranked.FEWEST_SAMPLES:
        yield (
            f"With {counted(ranked.samples, 'independent graph')} there are too few to test "
            f"which algorithm is better; that takes at least {ranked.FEWEST_SAMPLES}."
        )
        return
    if ranked.friedman_p > LEVEL:
        yield f"The differences may be chance (Friedman test, {_p(ranked.friedman_p)})."
        return
    if ranked.friedman_p <= LEVEL:
        yield f"The algorithms differ (Friedman test, {_p(ranked.friedman_p)})."
    pairs = ranked.comparisons
    clear = pairs[pairs["p_holm"] <= LEVEL]
    # The least p of a signed-rank test is 2 / 2^n, and Holm multiplies it by the pairs.
    needed = math.ceil(math.log2(2 * len(pairs) / LEVEL))
    if len(clear):
        wins = (
            f"{r.algorithm} over {r.rival}"
            if r.wins >= r.losses
            else f"{r.rival} over {r.algorithm}"
            for r in clear.itertuples()
        )
        yield f"Clear in paired tests with Holm's correction: {listed(wins, most=5)}."
    elif ranked.samples < needed:
        yield (
            f"The graphs are too few to say which of the {len(pairs):,} pairs differ: with Holm's "
            f"correction that takes at least {needed}."
        )
    else:
        yield "No pair differs clearly in paired tests with Holm's correction."


def _p(value: float) -> str:
    return f"p = {small(value)}".replace("= <", "< ")


def significance(results: Results) -> Iterator[str]:
    tested = results.overview[results.overview["rewirings"] >= FEWEST_REWIRINGS]
    if not len(tested):
        return
    doubtful = tested[tested["p_value"] > LEVEL]
    yield (
        f"The groups are stronger than in rewired graphs on {len(tested) - len(doubtful):,} of "
        f"{counted(len(tested), 'problem')} tested (p ≤ {LEVEL}, each on its own)."
    )
    if len(doubtful):
        yield f"They may be chance on {_titles(doubtful)}."


def truth(results: Results) -> Iterator[str]:
    known = results.overview[results.overview["relation"] != ""]
    if not len(known):
        return
    tally = known["relation"].replace("ties", "ties in Q with").replace("crosses", "cuts across")
    counts = [f"{relation} them on {count:,}" for relation, count in tally.value_counts().items()]
    yield f"Of {len(known):,} problems with true groups, the best partition {listed(counts)}."
    yield from islice(_recoveries(results), _MOST_CURVES)


def _recoveries(results: Results) -> Iterator[str]:
    """Say where along a swept graph parameter the true groups have the best Q."""
    overview, sweeps = results.overview, results.sweeps
    known = overview[overview["relation"] != ""].assign(
        recovered=overview["relation"].isin(_RECOVERED)
    )
    recovered = known.groupby(["family", "resolution"])["recovered"].all()
    along = sweeps[(sweeps["swept"] == "graph") & (sweeps["algorithm"] == results.BEST)]
    for (graph, parameter), curves in along.groupby(["graph", "parameter"], sort=False):
        spans = []
        for resolution, curve in curves.groupby("resolution"):
            points = _ordered(curve)
            flags = [recovered.get((row.family, resolution), False) for row in points]
            spans.append((resolution, _spans([row.value for row in points], flags)))
        if any(span for _, span in spans):
            cases = (
                (f"for {parameter} = {span}" if span else f"for no {parameter}")
                + (f" at resolution {resolution:g}" if len(spans) > 1 or resolution != 1 else "")
                for resolution, span in spans
            )
            best = "an optimum" if curves["proven"].all() else "the best known partition"
            yield f"On {graph} the true groups are {best} {'; '.join(cases)}."


def _ordered(curve: Any) -> list[Any]:
    """A curve's points, by value where the values are numbers."""
    points = list(curve.itertuples())
    return sorted(points, key=lambda row: row.value) if _numeric(points) else points


def _numeric(points: list[Any]) -> bool:
    return all(type(row.value) in (int, float) for row in points)


def _spans(values: list[Any], flags: list[bool]) -> str:
    runs = groupby(zip(values, flags, strict=True), key=lambda point: point[1])
    held = [[value for value, _ in run] for flag, run in runs if flag]
    return listed(f"{run[0]} to {run[-1]}" if len(run) > 1 else run[0] for run in held)


def curves(results: Results) -> list[str]:
    """Describe each heuristic's course along each swept parameter, unless they are too many."""
    sweeps = results.sweeps[results.sweeps["algorithm"] != results.BEST]
    keys = ["swept", "parameter", "graph", "resolution", "algorithm"]
    fixed_places = {
        s.label for p in results.problems for s in p.scored.series if s.exact or s.baseline
    }
    grouped = sweeps[~sweeps["algorithm"].isin(fixed_places)].groupby(
        keys, sort=False, dropna=False
    )
    if grouped.ngroups > _MOST_CURVES:
        return []
    return [text for _, curve in grouped if (text := _course(_ordered(curve), results.metrics))]


def _course(points: list[Any], metrics: list[str]) -> str:
    first = points[0]
    if len(points) < 3 or not _numeric(points):
        return ""
    scored = [
        m
        for m in ("accuracy", "ami")
        if m in metrics and not math.isnan(getattr(first, f"{m}_mean"))
    ]
    measure, column = (scored[0], f"{scored[0]}_mean") if scored else ("hit rate", "hit_rate")
    courses = [_rise_and_fall(points, measure.replace("ami", "AMI"), column)]
    if any(row.instability > 0 for row in points):
        courses.append(_rise_and_fall(points, "instability", "instability"))
    where = first.graph if first.swept == "resolution" else title(first.graph, first.resolution)
    return (
        f"For {first.algorithm} on {where}, as {first.parameter} goes from {first.value:g} to "
        f"{points[-1].value:g}, {'; '.join(filter(None, courses))}."
    )


def _rise_and_fall(points: list[Any], measure: str, column: str) -> str:
    values = [getattr(row, column) for row in points]
    if any(map(math.isnan, values)):
        return f"{measure} is not known throughout"
    shown = [fixed(value, 2) for value in values]
    if len(set(shown)) == 1:
        return f"{measure} stays at {shown[0]}"
    course = f"{measure} goes from {shown[0]} to {shown[-1]}"
    for word, extreme in (("peak", max(values)), ("low", min(values))):
        if fixed(extreme, 2) not in (shown[0], shown[-1]):
            at = points[values.index(extreme)].value
            course += f", with a {word} of {fixed(extreme, 2)} at {at:g}"
    return course
