"""Whether a graph's groups are real: stronger than in its rewirings, and there without some nodes.

Neither test is enough alone. A graph built from the similarities of noise beats its rewirings, and
the groups of a small random graph can survive the loss of nodes.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchbench.analysis.moves import overlaps
from benchbench.analysis.scored import ChanceTrials
from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.problems.pair_sum import TOLERANCE


@dataclass(frozen=True, eq=False)
class Significance:
    """The best value that one search finds on the graph, and on each rewiring of it."""

    LEVEL = 0.05
    FEWEST_REWIRINGS = 19
    """With fewer, p cannot fall to `LEVEL`."""

    observed: float
    rewired: Floats
    sign: int = 1
    """-1 where lower is better."""

    @property
    def as_high(self) -> int:
        """How many rewirings do as well as the graph."""
        slack = TOLERANCE * max(abs(self.observed), np.abs(self.rewired).max())
        return int((self.sign * (self.rewired - self.observed) >= -slack).sum())

    @property
    def p_value(self) -> float:
        """(1 + rewirings that do as well) / (1 + rewirings)."""
        return (1 + self.as_high) / (1 + len(self.rewired))


@dataclass(frozen=True, eq=False)
class Verdict:
    """What the two tests make of the best partition."""

    SURVIVES = 0.75
    """The match at which groups count as found again, which is Hennig's for a stable cluster."""
    BLENDED, SURVIVES_BLENDED = 1 / 3, 0.9
    """Groups that blend more need a closer match, since slices of one cloud often reach 0.75."""

    graph: Graph
    best: Ints | None
    trials: ChanceTrials
    sign: int

    @property
    def significance(self) -> Significance | None:
        """The test against rewirings, where it ran."""
        observed, rewired = self.trials.observed, self.trials.rewired
        return Significance(observed, rewired, self.sign) if len(rewired) else None

    @cached_property
    def by_group(self) -> Floats:
        """Each group's mean match in the graphs with nodes dropped; NaN if there are none."""
        if self.best is None:
            return np.empty(0)
        count = int(self.best.max()) + 1
        total, draws = np.zeros(count), np.zeros(count)
        for labels in self.trials.resampled:
            matches = _best_matches(self.best[labels >= 0], labels[labels >= 0], count)
            total += matches
            draws += matches > 0
        return total / np.where(draws > 0, draws, np.nan)

    @cached_property
    def resampled(self) -> float:
        """The mean of `by_group` over the nodes that share a group."""
        if self.best is None:
            return np.nan
        sizes = np.bincount(self.best)
        sizes[(sizes == 1) | np.isnan(self.by_group)] = 0
        # A group of nearly everyone is found again in anything, so it gets half the say at most.
        weights = np.minimum(sizes, sizes.sum() - sizes) if np.count_nonzero(sizes) > 1 else sizes
        return float(np.nansum(weights * self.by_group) / weights.sum()) if sizes.any() else np.nan

    @cached_property
    def blend(self) -> float:
        """The nodes' positive weight to their next closest groups, over that to their own."""
        graph, best = self.graph, self.best
        if best is None or np.isnan(self.resampled):
            return np.nan
        ties = (graph.weights > 0) & (graph.sources != graph.targets)
        ends = np.stack([graph.sources[ties], graph.targets[ties]]).astype(np.int64)
        links, link_of = np.unique(ends * len(best) + best[ends[::-1]], return_inverse=True)
        weights = np.bincount(link_of.ravel(), np.tile(graph.weights[ties], 2))
        nodes, groups = np.divmod(links, len(best))
        inside, closest = groups == best[nodes], np.zeros(len(best))
        np.maximum.at(closest, nodes[~inside], weights[~inside])
        return float(closest[nodes[inside]].sum() / (weights[inside].sum() or np.nan))

    @property
    def needed(self) -> float:
        """The `resampled` that it takes to be distinct."""
        return self.SURVIVES_BLENDED if self.blend > self.BLENDED else self.SURVIVES

    @property
    def reason(self) -> str:
        """Why there is no verdict; empty if there is one."""
        rewirings = len(self.trials.rewired)
        if self.best is None:
            return "nothing gave a partition"
        if not (rewirings and len(self.trials.resampled)):
            return self.trials.reason or "the graph was not searched with nodes dropped"
        if rewirings < Significance.FEWEST_REWIRINGS:
            return f"it takes at least {Significance.FEWEST_REWIRINGS} rewirings, not {rewirings}"
        if np.count_nonzero(np.bincount(self.best) > 1) < 2:
            return "the best partition has no two groups of more than one node"
        return ""

    @property
    def word(self) -> str:
        """One of "distinct", "unclear" and "chance", or empty for the `reason` given."""
        if self.reason or (test := self.significance) is None:
            return ""
        if test.p_value > test.LEVEL:
            return "chance"
        return "distinct" if self.resampled >= self.needed else "unclear"


def _best_matches(groups: Ints, found: Ints, count: int) -> Floats:
    """Each group's highest Jaccard index with a found group (Hennig 2007); 0 if it has no node."""
    rows, columns, shared = overlaps(groups, found)
    either = np.bincount(groups)[rows] + np.bincount(found)[columns] - shared
    matches = np.zeros(count)
    np.maximum.at(matches, rows, shared / either)
    return matches
