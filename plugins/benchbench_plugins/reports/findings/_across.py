"""Findings on a run of several problems."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from benchbench import counted
from benchbench_plugins.reports.findings._search import hits_tell, is_heuristic, repeats_tell
from benchbench_plugins.reports.wording import (
    at_most,
    fixed,
    listed,
    percent,
    reached,
    small,
    symbol,
    titles,
)

if TYPE_CHECKING:
    from benchbench import Results

LEVEL = 0.05


def _titles(results: Results, rows: Any) -> str:
    return listed(titles(results, rows), most=4)


def heuristic_labels(results: Results) -> list[str]:
    """The labels of the run's heuristics."""
    return list(dict.fromkeys(s.label for s in results.series if is_heuristic(s)))


def proofs(results: Results) -> Iterator[str]:
    overview = results.overview
    proven, total = int(overview["proven"].sum()), len(overview)
    if proven == total:
        yield f"The optimum is proven on {'both' if total == 2 else f'all {total:,}'} problems."
    elif proven:
        yield (
            f"The optimum is proven on {proven:,} of {total:,} problems; on "
            f"{_titles(results, overview[~overview['proven']])}, a hit only matches the best known."
        )
    else:
        yield f"Nothing is proven on the {total:,} problems, so a hit only matches the best known."
    bounded = [each.scored for each in results.problems if each.scored.solver]
    shares = [each.within(each.q_reference) for each in bounded if not each.proven]
    if shares and len(bounded) == total and not any(map(math.isnan, shares)):
        yield f"The best known is within {at_most(max(shares))} of the best possible on each."
    if len(empty := overview[overview["tied_partitions"] == 0]):
        yield f"Nothing gave a partition on {_titles(results, empty)}."


def hits(results: Results) -> Iterator[str]:
    summary = results.summary
    ran = summary[summary["algorithm"].isin(heuristic_labels(results)) & (summary["trials"] > 0)]
    grouped = ran.groupby("algorithm", sort=False)
    figures = ["hit_rate", "instability", "gap_mean", "similarity"]
    means = grouped[figures].mean()[grouped.size() == len(results.problems)]
    if not len(means):
        return
    if not all(map(hits_tell, results.problems)):
        if results.one_unit and means["gap_mean"].notna().any():
            row = means.loc[means["gap_mean"].idxmin()]
            alike = f", and two of its runs are {fixed(row.similarity, 2)} alike"
            yield (
                f"Averaged over the problems, {row.name} comes closest to the best known, with a "
                f"gap of {small(row.gap_mean)}{'' if math.isnan(row.similarity) else alike}."
            )
        return
    leaders = means.index[means["hit_rate"] == means["hit_rate"].max()].tolist()
    hit = reached(results.overview["proven"].all(), symbol(results))
    seekers = (series.label for series in results.problems[0].scored.series if series.seeks)
    label = next((label for label in (results.focus, *seekers) if label in means.index), leaders[0])
    rate, unsteady = means.loc[label, figures[:2]]
    if not all(map(repeats_tell, results.problems)):
        unsteady = math.nan
    disagree = f", and two of its runs disagree {percent(unsteady, 0)} of the time"
    yield (
        f"Averaged over the problems, {label} {hit} in {percent(rate)} of its trials"
        f"{'' if math.isnan(unsteady) else disagree}."
    )
    if label not in leaders:
        best = f"{percent(means['hit_rate'].max())}, by {listed(leaders)}"
        yield f"Of the heuristics that ran on them all, the best hit rate is {best}."


def can_rank(results: Results) -> bool:
    """Whether there are several algorithms to rank, on several graphs."""
    several = len(results.problems) > 1 and results.ranking.samples > 1
    return several and len(results.ranking.ranks) > 1


def ranking(results: Results) -> Iterator[str]:
    ranked = results.ranking
    if len(ranked.ranks) + len(ranked.left_out) < 2 or results.overview["graph"].nunique() < 2:
        return
    if len(ranked.ranks) > 1:
        if ranked.samples > 1:
            places = (f"{r.algorithm} {r.mean_rank:.1f}" for r in ranked.ranks.itertuples())
            yield f"Mean rank by {ranked.title}, 1 being best: {listed(places, 5)}."
        yield from _tests(ranked)
        if ranked.samples < results.overview["graph"].nunique():
            yield "Variants of one dataset with one seed count as one graph."
    if ranked.left_out:
        yield (
            "Not ranked, for want of a result, or for failing over a tenth of the trials, on some "
            f"problem: {listed(ranked.left_out)}."
        )
    failing = results.summary[results.summary["failed"] > 0]["algorithm"]
    if partly := [label for label in ranked.ranks["algorithm"] if label in set(failing)]:
        yield f"Ranked on their successful trials alone: {listed(partly)}."


def _tests(ranked: Any) -> Iterator[str]:
    sample = counted(ranked.samples, "independent graph")
    if ranked.samples < ranked.FEWEST_SAMPLES:
        yield (
            f"With {sample} there are too few to test "
            f"which algorithm is better; that takes at least {ranked.FEWEST_SAMPLES}."
        )
        return
    friedman = f"Friedman test, {p_value(ranked.friedman_p)}, {sample}"
    if ranked.friedman_p > LEVEL:
        yield f"The differences may be chance ({friedman})."
        return
    if ranked.friedman_p <= LEVEL:
        yield f"The algorithms differ ({friedman})."
    pairs = ranked.comparisons
    clear = pairs[pairs["p_holm"] <= LEVEL]
    # The least p of a signed-rank test is 2 / 2^n, and Holm multiplies it by the pairs.
    needed = math.ceil(math.log2(2 * len(pairs) / LEVEL))
    if len(clear):
        wins = (
            f"{r.algorithm} over {r.rival}"
            if r.favours == r.algorithm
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


def p_value(value: float) -> str:
    """Such as "p = 0.0312" or "p < 0.0001"."""
    return f"p = {small(value)}".replace("= <", "< ")


def verdicts(results: Results) -> Iterator[str]:
    overview = results.overview
    judged = overview[overview["verdict"] != ""]
    if len(judged):
        distinct = (judged["verdict"] == "distinct").sum()
        how = ": they beat rewired graphs, and are still there when nodes are dropped"
        yield (
            f"The groups are distinct on {distinct:,} of {counted(len(judged), 'problem')} "
            f"tested{how if distinct else ''}."
        )
    for word, phrase in (("unclear", "are unclear"), ("chance", "may be chance")):
        if len(rows := judged[judged["verdict"] == word]):
            yield f"They {phrase} on {_titles(results, rows)}."
    for reason, rows in overview[overview["verdict"] == ""].groupby("verdict_reason", sort=False):
        where = "any problem" if len(rows) == len(overview) else _titles(results, rows)
        yield f"No verdict on the groups of {where}: {reason}."


def truth(results: Results) -> Iterator[str]:
    known = results.overview[results.overview["relation"] != ""]
    if not len(known):
        return
    tally = known["relation"].replace("ties", "ties with").replace("crosses", "cuts across")
    counts = [f"{relation} them on {count:,}" for relation, count in tally.value_counts().items()]
    yield (
        f"Of {counted(len(known), 'problem')} with true groups, the best partition "
        f"{listed(counts)}."
    )
