"""All that is known about one problem. Each part is worked out when it is first asked for."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from benchbench.analysis import truth as against_truth
from benchbench.analysis.consensus import Consensus, find_consensus
from benchbench.analysis.ensemble import Ensemble
from benchbench.analysis.landscape import landscape, pooled_series
from benchbench.analysis.scored import ScoredProblem
from benchbench.analysis.significance import Significance
from benchbench.analysis.summary import summarise
from benchbench.analysis.survey import Choices, count_choices
from benchbench.analysis.sweeps import family_of
from benchbench.graphs.graph import Floats, Ints
from benchbench.graphs.modularity import TOLERANCE


class ProblemResults:
    """One graph at one resolution.

    Arrays follow `network.names` and number groups from 0. Tables number them from 1.
    """

    def __init__(
        self, scored: ScoredProblem, metrics: list[str], significance: Significance | None
    ) -> None:
        self.scored = scored
        self.network = scored.network
        self.resolution = scored.resolution
        self.metrics = metrics
        self.significance = significance
        """The test against rewired graphs, where it ran."""
        self.summary = summarise(scored, metrics)
        """A row for each of `scored.series`, in order."""
        self._place = {"graph": self.network.label, "resolution": self.resolution}

    def __repr__(self) -> str:
        return f"ProblemResults({self.network.label!r}, resolution={self.resolution:.15g})"

    @cached_property
    def best(self) -> Ints | None:
        """Each node's group in the best partition known, or in one of them where several tie."""
        return self.scored.labels(np.array([0]))[0] if len(self.scored.partitions) else None

    @property
    def consensus(self) -> Consensus | None:
        """The consensus of all algorithms but the baselines, with equal weight for each."""
        return self._by_node[0]

    @property
    def placements(self) -> pd.DataFrame:
        """A row per algorithm and node: `consensus`, `stability`, `alone` and `misplaced`."""
        return self._by_node[1]

    @cached_property
    def landscape(self) -> pd.DataFrame:
        """The commonest partitions, of all algorithms pooled and then of each."""
        return landscape(self.scored)

    @cached_property
    def choices(self) -> Choices | None:
        """Choices made, received and returned, in a directed graph."""
        return count_choices(self.network.graph) if self.network.graph.directed else None

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """A row per node."""
        network, consensus = self.network, self.consensus
        unknown = pd.array([None], "Int64").repeat(network.graph.n_nodes)
        truth = np.full(len(unknown), -1) if network.truth is None else network.truth
        columns = {
            "node": network.names,
            "truth": np.array([*network.truth_names, None], object)[truth],
            "best": unknown if self.best is None else _whole(self.best + 1),
            "consensus": _whole(consensus.labels + 1) if consensus else unknown,
            "stability": consensus.stability if consensus else np.nan,
        }
        if self.choices:
            columns["choices_made"] = _whole(self.choices.made)
            columns["choices_received"] = _whole(self.choices.received)
            columns["choices_mutual"] = _whole(self.choices.mutual)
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
            "q_reference": scored.q_reference,
            "q_upper": scored.q_upper,
            "proven": scored.proven,
            "solver": scored.solver,
            "partition": reference.get("partition", ""),
            "communities": reference.get("communities", np.nan),
            "tied_partitions": int(scored.partitions["hit"].sum()),
            **{f"{metric}_reference": reference.get(metric, np.nan) for metric in self.metrics},
            **self._against_truth(),
            **self._against_resolution_limit(),
            **self._against_chance(),
            "reciprocity": self.choices.reciprocity if self.choices else np.nan,
            **{f"fact_{name}": value for name, value in self.network.facts.items()},
        }

    def coassignment(self, nodes: Ints) -> Floats:
        """For each two of these nodes, the share of the pooled runs that put them together."""
        ensembles = list(self._ensembles().values())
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
        return pd.Series(self.scored.labels(rows[:1])[0] + 1, names, name=wanted)

    def _ensembles(self) -> dict[str, Ensemble]:
        return {s.label: Ensemble.of(self.scored, s) for s in pooled_series(self.scored)}

    @cached_property
    def _by_node(self) -> tuple[Consensus | None, pd.DataFrame]:
        # One pass for both, so that the ensembles are read once and need not be kept.
        graph, truth = self.network.graph, self.network.truth
        ensembles = self._ensembles()
        each = [find_consensus(graph, ensemble) for ensemble in ensembles.values()]
        pooled = each[0] if each else None
        if len(each) > 1:
            starts = [consensus.labels for consensus in each]
            pooled = find_consensus(graph, Ensemble.pooled(list(ensembles.values())), starts)
        columns = {
            "algorithm": np.repeat(np.array(list(ensembles), object), graph.n_nodes),
            "node": self.network.names * len(each),
            "consensus": np.ravel([consensus.labels for consensus in each]).astype(np.int64) + 1,
            "stability": np.ravel([consensus.stability for consensus in each]),
            "alone": np.ravel([ensemble.alone for ensemble in ensembles.values()]),
            "misplaced": np.nan
            if truth is None
            else np.ravel([against_truth.misplaced(runs, truth) for runs in ensembles.values()]),
        }
        return pooled, pd.DataFrame(self._place | columns)

    def _against_truth(self) -> dict[str, Any]:
        truth, q_truth = self.network.truth, self.scored.q_truth
        known = np.array([]) if truth is None else truth[truth >= 0]
        relation = ""
        if truth is not None and self.best is not None:
            relation = against_truth.relation(self.best, truth)
            tied = q_truth is not None and abs(q_truth - self.scored.q_reference) <= TOLERANCE
            relation = "ties" if tied and relation != "equals" else relation
        return {
            "truth_nodes": len(known),
            "true_groups": len(np.unique(known)) or np.nan,
            "q_truth": np.nan if q_truth is None else q_truth,
            "relation": relation,
        }

    def _against_resolution_limit(self) -> dict[str, Any]:
        graph, truth = self.network.graph, self.network.truth
        limit = against_truth.resolution_limit(graph, self.resolution)
        below = near = np.nan
        if truth is not None and truth.min() >= 0:
            below = against_truth.groups_below(graph, truth, limit)
        if self.best is not None:
            # Two groups just under the limit merge into one just under twice the limit.
            near = against_truth.groups_below(graph, self.best, 2 * limit)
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
        }


def _whole(values: Ints) -> Any:
    """A column that stays whole numbers beside other problems that lack it."""
    return pd.array(values, "Int64")
