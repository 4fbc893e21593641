"""Findings on a run of several problems."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from benchbench import counted
from benchbench_plugins.reports.findings._groups import FEWEST_REWIRINGS, LEVEL
from benchbench_plugins.reports.wording import listed, percent, reached, small, title

if TYPE_CHECKING:
    from benchbench import Results


def _titles(rows: Any) -> str:
    return listed(map(title, rows["graph"], rows["resolution"]), most=4)


def heuristic_labels(results: Results) -> list[str]:
    """The labels of the algorithms that are neither exact nor a baseline."""
    every = (series for problem in results.problems for series in problem.scored.series)
    return list(dict.fromkeys(s.label for s in every if not (s.exact or s.baseline)))


def proofs(results: Results) -> Iterator[str]:
    overview = results.overview
    proven, total = int(overview["proven"].sum()), len(overview)
    if proven == total:
        yield f"The optimum is proven on {'both' if total == 2 else f'all {total:,}'} problems."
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
    ran = summary[summary["algorithm"].isin(heuristic_labels(results)) & (summary["trials"] > 0)]
    grouped = ran.groupby("algorithm", sort=False)
    means = grouped[["hit_rate", "instability"]].mean()[grouped.size() == len(results.problems)]
    if not len(means):
        return
    leaders = means.index[means["hit_rate"] == means["hit_rate"].max()].tolist()
    hit = reached(results.overview["proven"].all())
    label = "louvain" if "louvain" in means.index else leaders[0]
    rate, unsteady = means.loc[label]
    disagree = f", and two of its runs disagree {percent(unsteady, 0)} of the time"
    yield (
        f"Averaged over the problems, {label} {hit} in {percent(rate)} of its trials"
        f"{'' if math.isnan(unsteady) else disagree}."
    )
    if label not in leaders:
        share = percent(means["hit_rate"].max())
        yield f"Of the heuristics that ran on them all, {listed(leaders)} did so most: {share}."


def ranking(results: Results) -> Iterator[str]:
    ranked = results.ranking
    if len(ranked.ranks) + len(ranked.left_out) < 2 or results.overview["graph"].nunique() < 2:
        return
    if len(ranked.ranks) > 1:
        if ranked.samples > 1:
            places = (f"{r.algorithm} {r.mean_rank:.1f}" for r in ranked.ranks.itertuples())
            yield f"Mean rank by gap, 1 being best: {listed(places, 5)}."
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
    if ranked.friedman_p > LEVEL:
        yield f"The differences may be chance (Friedman test, {_p(ranked.friedman_p)}, {sample})."
        return
    if ranked.friedman_p <= LEVEL:
        yield f"The algorithms differ (Friedman test, {_p(ranked.friedman_p)}, {sample})."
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
    yield (
        f"Of {counted(len(known), 'problem')} with true groups, the best partition "
        f"{listed(counts)}."
    )
