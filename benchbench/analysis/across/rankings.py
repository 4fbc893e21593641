"""Ranks algorithms across graphs, with independent graphs as the sample."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from benchbench.analysis.runs.summary import NOT_RUN
from benchbench.analysis.scored import ScoredProblem, Series
from benchbench.graphs.graph import Floats
from benchbench.graphs.network import Network

LEVEL = 0.05
_DECIMALS = 9
_MOST_FAILED = 0.1
"""A mean over the survivors of more failures than this share would flatter an algorithm."""


@dataclass(frozen=True)
class Ranking:
    """Mean ranks, and tests of them where there are enough samples."""

    FEWEST_SAMPLES = 6
    """With fewer, no two-sided paired test can reach p < 0.05."""

    samples: int
    ranks: pd.DataFrame
    """`algorithm`, `mean_rank` (1 is best), `mean` of what was ranked where that has one unit,
    `samples`, `friedman_p`, and for a time the `machines` that took it."""
    comparisons: pd.DataFrame
    """For each pair: `algorithm` (the higher ranked), `rival`, `wins`, `ties`, `losses`, `p` from
    Wilcoxon's signed-rank test, `p_holm`, and which of the two that test `favours`."""
    friedman_p: float
    """NaN with too few samples, or fewer than three algorithms."""
    left_out: list[str]
    """Algorithms that lack a result, or failed over a tenth of their trials, on some problem."""
    column: str = "gap_mean"
    title: str = "gap"
    lower_is_better: bool = True

    @property
    def cliques(self) -> list[list[str]]:
        """The longest runs of neighbouring ranks in which no pair differs clearly."""
        if self.samples < self.FEWEST_SAMPLES:
            return []
        labels, pairs = self.ranks["algorithm"].tolist(), self.comparisons
        clear = pairs[(pairs["p_holm"] <= LEVEL) & (not self.friedman_p > LEVEL)]
        apart = set(zip(clear["algorithm"], clear["rival"], strict=True))
        found, end = [], 0
        for start in range(len(labels)):
            reached = end = max(end, start + 1)
            while end < len(labels) and all(
                (a, labels[end]) not in apart for a in labels[start:end]
            ):
                end += 1
            if end > reached:
                found.append(labels[start:end])
        return found


def rank(
    problems: list[ScoredProblem], values: pd.Series, lower_is_better: bool, one_unit: bool = True
) -> Ranking:
    """Rank by `values`, which has an entry for each series of each problem, in order.

    Without `one_unit`, only the algorithms' places on each problem are carried across problems.

    Baselines and exact solvers are left out: their places are known, and would make any
    Friedman test significant. So are labels that the user gave.
    """
    samples = independent_samples([problem.network for problem in problems])
    entries = [
        (number, sample, series.label, series.baseline or series.exact or series.fixed)
        for number, (problem, sample) in enumerate(zip(problems, samples, strict=True))
        for series in problem.series
    ]
    table = pd.DataFrame(entries, columns=["problem", "sample", "algorithm", "unranked"])
    sound = [not _fails_often(series) for problem in problems for series in problem.series]
    table = table.assign(value=np.where(sound, values.to_numpy(float), np.nan))[
        ~table["unranked"].astype(bool)
    ]
    wide = table.pivot(index=["sample", "problem"], columns="algorithm", values="value")
    wide = wide[table["algorithm"].unique()].dropna(how="all")
    complete = wide.dropna(axis=1)
    if not one_unit:
        largest = complete.abs().max(axis=1).replace(0, 1)
        complete = complete.div(largest, axis=0).round(_DECIMALS).rank(axis=1)
    means = complete.groupby("sample").mean().round(_DECIMALS)
    places = means.rank(axis=1, ascending=lower_is_better).mean().sort_values(kind="stable")
    means = means[places.index]
    enough = len(means) >= Ranking.FEWEST_SAMPLES
    friedman_p = _friedman(means.to_numpy()) if enough and len(places) > 2 else np.nan
    ranks = pd.DataFrame({"algorithm": places.index, "mean_rank": places.to_numpy()}).assign(
        mean=means.mean().to_numpy() if one_unit else np.nan,
        samples=len(means),
        friedman_p=friedman_p,
    )
    return Ranking(
        len(means),
        ranks,
        _comparisons(-means if lower_is_better else means, enough),
        friedman_p,
        [label for label in wide if label not in means],
        lower_is_better=lower_is_better,
    )


def _fails_often(series: Series) -> bool:
    ran = series.status != NOT_RUN
    return bool((ran & (series.partition < 0)).sum() > _MOST_FAILED * ran.sum())


def independent_samples(networks: list[Network]) -> list[int]:
    """Number the independent samples: one for each dataset or file, and for each generator seed.

    Resolutions and other swept parameters vary one source, so they do not add to the evidence.
    Nor does the same graph under another name.
    """
    by_source: dict[tuple[str, str], int] = {}
    by_content: dict[str, int] = {}
    numbers = []
    for network in networks:
        source = network.origin or network.label, repr(network.parameters.get("seed"))
        digest = network.graph.digest
        number = by_source.setdefault(source, by_content.get(digest, len(by_source)))
        by_content.setdefault(digest, number)
        numbers.append(number)
    return numbers


def _friedman(values: Floats) -> float:
    from scipy.stats import friedmanchisquare

    all_tied = (values == values[:, :1]).all()
    return 1.0 if all_tied else float(friedmanchisquare(*values.T).pvalue)


def _comparisons(scores: pd.DataFrame, tested: bool) -> pd.DataFrame:
    columns = {label: column.to_numpy() for label, column in scores.items()}
    rows = []
    for label, rival in combinations(columns, 2):
        lead = (columns[label] - columns[rival]).round(_DECIMALS)
        outcomes = (lead > 0).sum(), (lead == 0).sum(), (lead < 0).sum()
        balance = signed_ranks(lead) * tested
        favoured = label if balance > 0 else rival if balance < 0 else ""
        rows.append((label, rival, *outcomes, favoured, wilcoxon_p(lead) if tested else np.nan))
    names = ["algorithm", "rival", "wins", "ties", "losses", "favours", "p"]
    table = pd.DataFrame(rows, columns=names)
    return table.assign(p_holm=holm(table["p"].to_numpy(float)))


def signed_ranks(lead: Floats) -> float:
    """Which way Wilcoxon's test leans. Few large leads can outdo many small ones."""
    untied = pd.Series(lead[lead != 0])
    return float((np.sign(untied) * untied.abs().rank()).sum())


def wilcoxon_p(lead: Floats) -> float:
    """Wilcoxon's two-sided p-value for these differences, without the ties."""
    from scipy.stats import wilcoxon

    untied = lead[lead != 0]
    return float(wilcoxon(untied).pvalue) if len(untied) > 1 else 1.0


def holm(p_values: Floats) -> Floats:
    """Holm's correction for testing several things at once.

    >>> holm(np.array([0.04, 0.01, 0.03])).tolist()
    [0.06, 0.03, 0.06]
    """
    ascending = np.argsort(p_values)
    corrected = np.empty(len(p_values))
    scaled = p_values[ascending] * np.arange(len(p_values), 0, -1)
    corrected[ascending] = np.maximum.accumulate(scaled).clip(max=1)
    return corrected
