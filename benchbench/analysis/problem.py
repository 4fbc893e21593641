"""All that is known about one problem. Each part is worked out when it is first asked for."""

import math
from collections.abc import Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchbench.analysis import columns as traits
from benchbench.analysis.across.sweeps import family_of
from benchbench.analysis.columns import Measure, truth_measures
from benchbench.analysis.groups import truth as against_truth
from benchbench.analysis.groups.consensus import Consensus, find_consensus, stability
from benchbench.analysis.groups.ensemble import Ensemble
from benchbench.analysis.groups.pool import answering, pool_of
from benchbench.analysis.groups.survey import Choices, count_choices
from benchbench.analysis.groups.verdict import Significance, Verdict
from benchbench.analysis.moves import overlaps
from benchbench.analysis.place import place_of
from benchbench.analysis.runs.budgets import budget_table, entrant
from benchbench.analysis.runs.landscape import landscape
from benchbench.analysis.runs.summary import restart_curves, summarise
from benchbench.analysis.scored import ScoredProblem
from benchbench.graphs.graph import Floats, Ints
from benchbench.problems.modularity import MODULARITY
from benchbench.problems.pair_sum import TOLERANCE


class _ByNode(NamedTuple):
    consensus: Consensus | None
    placements: pd.DataFrame
    in_best: Floats
    """Each node's stability in its group of the best partition."""


class Asked(NamedTuple):
    """What the config asks of the analysis."""

    budgets: Sequence[float] = ()
    rank_by: str = "gap_mean"
    focus: str | None = None


class ProblemResults:
    """One objective on one graph.

    Arrays follow `network.names` and number groups from 0. Tables number them from 1.
    """

    def __init__(self, scored: ScoredProblem, measures: dict[str, Measure], asked: Asked) -> None:
        self.asked = asked
        self.scored = scored
        self.network = scored.network
        self.objective = scored.objective
        self.resolution = scored.resolution
        self.measures = measures
        self.metrics = list(measures)
        self.truth_measures = truth_measures(measures, self.network.overlapping is not None)
        """The metrics to compare partitions with the true groups by, the leading one first."""
        self.own_measures = [each for each in measures.values() if each.asked_for]
        """The user's metrics, and the one to rank by."""
        self.focus = asked.focus
        """The label of the algorithm that the findings lead with."""
        self.pool = pool_of(scored)
        """The algorithms whose runs make the consensus and the stabilities, with equal weight."""
        table = summarise(scored, self.metrics)
        self.summary = pd.DataFrame(table | {"restarts_99": _whole(table["restarts_99"])})
        """A row for each of `scored.series`, in order."""
        self.rows: list[Any] = [
            SimpleNamespace(series=series, **{name: cells[at] for name, cells in table.items()})
            for at, series in enumerate(scored.series)
        ]
        """The same rows as objects, each with its `series`, which are far quicker to read."""
        self._place = place_of(scored)

    def __repr__(self) -> str:
        goal = f"objective={self.objective.label!r}, resolution={self.resolution:.15g}"
        return f"ProblemResults({self.network.label!r}, {goal})"

    @property
    def rank_title(self) -> str:
        """What the algorithms are ranked by, in words."""
        return traits.title_of(self.asked.rank_by, self.measures)

    def shortfall(self, row: Any) -> float:
        """What one of `rows` is ranked by, lower being better. Rounding errors break no ties."""
        column = self.asked.rank_by
        if column in traits.OF_THE_OBJECTIVE:
            lower = self.objective.lower_is_better
        else:
            lower = traits.lower_is_better(column, self.measures)
        return float(f"{getattr(row, column):.10g}") * (1 if lower else -1)

    @cached_property
    def verdict(self) -> Verdict:
        """Whether the best partition's groups are real."""
        return Verdict(self.network.graph, self.best, self.scored.chance, self.objective.sign)

    @property
    def significance(self) -> Significance | None:
        """The test against rewired graphs, where it ran."""
        return self.verdict.significance

    @cached_property
    def best(self) -> Ints | None:
        """Each node's group in the best partition known, or in one of them where several tie."""
        return self._labels(0) if len(self.scored.partitions) else None

    @property
    def consensus(self) -> Consensus | None:
        """The consensus of the pool."""
        return self._by_node.consensus

    @property
    def placements(self) -> pd.DataFrame:
        """A row per algorithm and node: `consensus`, `stability`, `alone` and `misplaced`."""
        return self._by_node.placements

    @cached_property
    def landscape(self) -> pd.DataFrame:
        """The commonest partitions, of the pool and then of each algorithm."""
        return landscape(self.scored)

    @cached_property
    def restarts(self) -> pd.DataFrame:
        """The chance of reaching a proven optimum against the number of runs."""
        return restart_curves(self.summary)

    @cached_property
    def budgets(self) -> pd.DataFrame:
        """A row per algorithm and budget of the config."""
        return self.budgets_at(self.asked.budgets)

    def budgets_at(self, seconds: Sequence[float]) -> pd.DataFrame:
        """What restarts give within each of these CPU times."""
        return budget_table(self.scored, self.rows, seconds)

    @cached_property
    def entrants(self) -> dict[str, str]:
        """Each algorithm's label in `budgets`, where its time limits share one."""
        return {series.label: entrant(series) for series in self.scored.series}

    @cached_property
    def choices(self) -> Choices | None:
        """Choices made, received and returned, where arcs can be read as those."""
        graph = self.network.graph
        plain = graph.directed and not graph.signed and graph.sides is None
        return count_choices(graph) if plain else None

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """A row per node."""
        network, consensus, near = self.network, self.consensus, self.scored.near
        unknown = pd.array([None], "Int64").repeat(network.graph.n_nodes)

        def groups(labels: Ints | None) -> Any:
            return unknown if labels is None else _whole(self._numbered(labels) + 1)

        columns = {
            "node": network.names,
            "truth": against_truth.names_by_node(network),
            "best": groups(self.best),
            "core": groups(near.cores if near else None),
            "consensus": groups(consensus.labels if consensus else None),
            "stability": consensus.stability if consensus else np.nan,
        }
        if network.graph.sides is not None:
            columns["side"] = _whole(network.graph.sides + 1)
        if self.choices:
            columns["choices_made"] = _whole(self.choices.made)
            columns["choices_received"] = _whole(self.choices.received)
            columns["choices_mutual"] = _whole(self.choices.mutual)
        return pd.DataFrame(self._place | columns)

    @cached_property
    def groups(self) -> pd.DataFrame:
        """A row per group of the best partition."""
        labels = np.empty(0, int) if self.best is None else self.best
        sizes = np.bincount(labels)
        main = self.overlaps.drop_duplicates("group").set_index("group")
        main = main.reindex(np.arange(len(sizes)) + 1)
        columns = {
            "group": main.index.to_numpy(),
            "size": sizes,
            "stability": np.bincount(labels, self._by_node.in_best) / sizes,
            "resampled": self.verdict.by_group,
            "main_truth": main["truth"].to_numpy(object),
            "main_truth_share": main["share_of_group"].to_numpy(float),
        }
        return pd.DataFrame(self._place | columns)

    @cached_property
    def overlaps(self) -> pd.DataFrame:
        """A row per group of the best partition and true group that share nodes."""
        none: Ints = np.empty(0, np.int64)
        groups = trues = shared = none
        if self.best is not None and self.network.truth is not None:
            groups, trues, shared = overlaps(self.best, self.network.truth)
        columns = {
            "group": groups + 1,
            "truth": np.array(self.network.truth_names, object)[trues],
            "nodes": shared,
            "share_of_group": shared / np.bincount(groups, shared)[groups],
            "share_of_truth": shared / np.bincount(trues, shared)[trues],
        }
        return pd.DataFrame(self._place | columns)

    @cached_property
    def overview(self) -> dict[str, Any]:
        """This problem's row of `Results.overview`, with NaN for what is not known."""
        scored, graph = self.scored, self.network.graph
        reference = scored.partitions.iloc[0].to_dict() if len(scored.partitions) else {}
        return {
            **self._place,
            "family": family_of(self.network),
            "nodes": graph.n_nodes,
            "edges": graph.n_edges,
            "directed": graph.directed,
            "weighted": graph.weighted,
            "signed": graph.signed,
            "two_mode": graph.sides is not None,
            "q_reference": scored.q_reference,
            "q_upper": scored.q_upper,
            "proven": scored.proven,
            "solver": scored.solver,
            "finder": scored.finder,
            "partition": reference.get("partition", ""),
            "communities": reference.get("communities", np.nan),
            **scored.ties,
            **{f"{metric}_reference": reference.get(metric, np.nan) for metric in self.metrics},
            **self._against_truth(),
            **self._against_resolution_limit(),
            **self._against_chance(),
            "pool": ", ".join(series.label for series in self.pool),
            "reciprocity": self.choices.reciprocity if self.choices else np.nan,
            **{f"fact_{name}": value for name, value in self.network.facts.items()},
        }

    def coassignment(self, nodes: Ints) -> Floats:
        """For each two of these nodes, the share of the pooled runs that put them together."""
        ensembles = [Ensemble.of(self.scored, series) for series in self.pool]
        if not ensembles:
            return np.full((len(nodes), len(nodes)), np.nan)
        return Ensemble.pooled(ensembles).together(nodes[:, None], nodes[None, :])

    def partition(self, identifier: str | None = None) -> pd.Series:
        """Each node's group, by name, in the partition with this id; by default in the best."""
        identifiers = self.scored.partitions["partition"].to_numpy()
        wanted = self.overview["partition"] if identifier is None else identifier
        rows = np.flatnonzero(identifiers == wanted)
        if not len(rows):
            raise KeyError(f"{self.network.label} has no partition {wanted!r}")
        names = pd.Index(self.network.names, name="node")
        return pd.Series(self._labels(rows[0]) + 1, names, name=wanted)

    def labels(self, partition_id: str | None = None) -> pd.Series:
        """`partition`, on the nodes' own index where the graph came from Python."""
        groups, index = self.partition(partition_id), self.network.index
        if isinstance(index, pd.Index):
            groups = groups.set_axis(index)
        elif index is not None:
            groups = groups.set_axis(pd.Index(index, name="node", tupleize_cols=False))
        return groups.rename(partition_id or "best")

    def _labels(self, row: int) -> Ints:
        return self._numbered(self.scored.labels(np.array([row]))[0])

    def _numbered(self, labels: Ints) -> Ints:
        """In a survey, those in no group come last, so that no group's number is skipped."""
        if self.network.survey:
            labels = np.argsort(np.bincount(labels) == 1, kind="stable").argsort()[labels]
        return labels

    @cached_property
    def _by_node(self) -> _ByNode:
        # One pass for all three, so that the ensembles are read once and need not be kept.
        graph, truth = self.network.graph, self.network.truth
        ensembles = {s.label: Ensemble.of(self.scored, s) for s in answering(self.scored)}
        own = {label: find_consensus(graph, ensemble) for label, ensemble in ensembles.items()}
        pooled, in_best = None, np.full(0 if self.best is None else graph.n_nodes, np.nan)
        if self.pool and self.best is not None:
            runs = Ensemble.pooled([ensembles[series.label] for series in self.pool])
            starts = [own[series.label] for series in self.pool]
            pooled = starts[0]
            if len(starts) > 1:
                pooled = find_consensus(graph, runs, [start.labels for start in starts])
            in_best = stability(runs, self.best)
        each = own.values()
        numbered = [self._numbered(consensus.labels) for consensus in each]
        if truth is not None:  # No algorithm can place a node that has no edge.
            truth = np.where(np.isin(np.arange(graph.n_nodes), graph.isolated), -1, truth)
        columns = {
            "algorithm": np.repeat(np.array(list(ensembles), object), graph.n_nodes),
            "node": self.network.names * len(each),
            "consensus": np.ravel(numbered).astype(np.int64) + 1,
            "stability": np.ravel([consensus.stability for consensus in each]),
            "alone": np.ravel([ensemble.alone for ensemble in ensembles.values()]),
            "misplaced": np.nan
            if truth is None or truth.max() < 0
            else np.ravel([against_truth.misplaced(runs, truth) for runs in ensembles.values()]),
        }
        return _ByNode(pooled, pd.DataFrame(self._place | columns), in_best)

    def _against_truth(self) -> dict[str, Any]:
        truth, q_truth = self.network.truth, self.scored.q_truth
        cover = np.empty((0, 1)) if self.network.cover is None else self.network.cover
        relation = ""
        if truth is not None and self.best is not None:
            relation = against_truth.relation(self.best, truth)
            tied = q_truth is not None and math.isclose(
                q_truth, self.scored.q_reference, rel_tol=TOLERANCE
            )
            relation = "ties" if tied and relation != "equals" else relation
        return {
            "truth_nodes": int((cover[:, 0] >= 0).sum()),
            "true_groups": len(np.unique(cover[cover >= 0])) or np.nan,
            "q_truth": np.nan if q_truth is None else q_truth,
            "relation": relation,
        }

    def _against_resolution_limit(self) -> dict[str, Any]:
        graph, truth = self.network.graph, self.network.truth
        limit = below = near = np.nan
        if self.objective.name == MODULARITY:  # Other objectives have other limits, or none.
            limit = against_truth.resolution_limit(graph, self.resolution)
            if truth is not None and truth.min() >= 0:
                below = against_truth.groups_below(graph, truth, limit)
            if self.best is not None:
                # Two groups just under the limit merge into one just under twice the limit.
                near = against_truth.groups_below(graph, self.best, 2 * limit, fewest=4)
        return {
            "resolution_limit": limit,
            "true_groups_below_limit": below,
            "groups_near_limit": near,
        }

    def _against_chance(self) -> dict[str, Any]:
        test = self.significance
        return {
            "rewirings": len(test.rewired) if test else 0,
            "q_searched": test.observed if test else np.nan,
            "q_rewired_mean": test.rewired.mean() if test else np.nan,
            "q_rewired_std": test.rewired.std() if test else np.nan,
            "q_rewired_max": test.rewired.max() if test else np.nan,
            "p_value": test.p_value if test else np.nan,
            "resampled": self.verdict.resampled,
            "blend": self.verdict.blend,
            "verdict": self.verdict.word,
            "verdict_reason": self.verdict.reason,
        }


def _whole(values: Ints | list[float]) -> Any:
    """A column that stays whole numbers beside other problems that lack it."""
    return pd.array(values, "Int64")
