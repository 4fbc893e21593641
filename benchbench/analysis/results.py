"""The results of a run: what `benchbench.run` returns and report plugins receive."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from benchbench.analysis import columns
from benchbench.analysis.across import scaling, sweeps
from benchbench.analysis.across.objectives import closeness
from benchbench.analysis.across.rankings import Ranking, rank
from benchbench.analysis.anonymize import anonymized
from benchbench.analysis.columns import Measure as Measure
from benchbench.analysis.every.ranges import ResolutionRange, ranges_of
from benchbench.analysis.place import PLACE, place_of, stacked
from benchbench.analysis.problem import Asked
from benchbench.analysis.problem import ProblemResults as ProblemResults
from benchbench.analysis.runs import landscape
from benchbench.analysis.runs.summary import all_machines, restart_curves
from benchbench.analysis.runs.trials import Factor, factored_trials, joined, trial_columns
from benchbench.analysis.scored import ScoredProblem, Series
from benchbench.errors import InputError, did_you_mean
from benchbench.plugin.kinds import Metric
from benchbench.problems.modularity import MODULARITY
from benchbench.problems.objective import Goal


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A run's tables, as DataFrames built on first use. docs/figures.md explains each column."""

    POOLED = landscape.POOLED
    BEST = sweeps.BEST

    name: str
    folder: Path
    manifest: dict[str, Any]
    measures: dict[str, Measure]
    """Each metric's title and direction, by its name."""
    problems: list[ProblemResults]
    anonymized: bool = False
    displays: Sequence[Callable[["Results"], str]] = ()
    """The reports that show it in a notebook."""

    def _repr_html_(self) -> str | None:
        return "".join(show(self) for show in self.displays) or None

    def __repr__(self) -> str:
        return (
            f"Results({self.name!r}, problems={len(self.problems)}, "
            f"algorithms={self.summary['algorithm'].nunique()}, "
            f"trials={self.summary['trials'].sum()}, failed={self.failed})"
        )

    @property
    def metrics(self) -> list[str]:
        """The metrics' names."""
        return list(self.measures)

    @property
    def truth_measures(self) -> list[Measure]:
        """The metrics to compare partitions with the true groups by, the leading one first."""
        known = [problem.network for problem in self.problems if problem.network.truth_names]
        return columns.truth_measures(self.measures, any(each.truth is None for each in known))

    @property
    def own_measures(self) -> list[Measure]:
        """The user's metrics, and the one to rank by."""
        return self.problems[0].own_measures

    @property
    def focus(self) -> str | None:
        """The label of the algorithm that the findings lead with."""
        return self.problems[0].focus

    @cached_property
    def series(self) -> list[Series]:
        """The trials behind each row of `summary`."""
        return [series for problem in self.problems for series in problem.scored.series]

    @cached_property
    def goals(self) -> dict[str, Goal]:
        """Each objective's title, symbol and direction, by its label in the tables."""
        return {problem.objective.label: problem.objective for problem in self.problems}

    @property
    def one_unit(self) -> bool:
        """Whether every problem's values have one scale, so that their gaps can be averaged."""
        return len(self.problems) == 1 or list(self.goals) == [MODULARITY]

    @property
    def failed(self) -> int:
        """How many trials ended in an error, a timeout or a crash."""
        return int(self.summary["failed"].sum())

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per problem and algorithm."""
        return stacked(problem.summary for problem in self.problems)

    @cached_property
    def trials(self) -> pd.DataFrame:
        """A row per trial."""
        tables = [joined(factors) for factors in self.factored_trials()]
        return stacked(tables) if tables else pd.DataFrame(columns=self.trial_columns)

    @property
    def trial_columns(self) -> list[str]:
        """The columns of `trials`."""
        return trial_columns(self.metrics)

    def factored_trials(self) -> Iterator[list[Factor]]:
        """The trials without their repetition, for reports on millions of them."""
        return factored_trials(self._scored, self.metrics)

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """A row per problem and node."""
        return stacked(problem.nodes for problem in self.problems)

    @cached_property
    def groups(self) -> pd.DataFrame:
        """A row per problem and group of its best partition."""
        return stacked(problem.groups for problem in self.problems)

    @cached_property
    def overlaps(self) -> pd.DataFrame:
        """A row per problem, group of its best partition and true group that share nodes."""
        return stacked(problem.overlaps for problem in self.problems)

    @cached_property
    def objectives(self) -> pd.DataFrame:
        """Each objective's best partition against the truth, on graphs with several objectives."""
        return closeness(self.overview, self.truth_measures)

    @cached_property
    def overview(self) -> pd.DataFrame:
        """A row per problem: its best partition, against the truth and against chance."""
        table = pd.DataFrame([problem.overview for problem in self.problems])
        counts = ("communities", "true_groups", "true_groups_below_limit", "groups_near_limit")
        return table.astype(dict.fromkeys(counts, "Int64"))

    @cached_property
    def placements(self) -> pd.DataFrame:
        """A row per problem, algorithm and node."""
        return stacked(problem.placements for problem in self.problems)

    @cached_property
    def landscape(self) -> pd.DataFrame:
        """The commonest partitions of each problem, pooled and by algorithm."""
        return stacked(problem.landscape for problem in self.problems)

    @cached_property
    def restarts(self) -> pd.DataFrame:
        """The chance of reaching a proven optimum against the number of runs."""
        return restart_curves(self.summary)

    @cached_property
    def budgets(self) -> pd.DataFrame:
        """A row per problem, algorithm and budget: what restarts give within that CPU time."""
        return stacked(problem.budgets for problem in self.problems)

    @cached_property
    def scaling(self) -> pd.DataFrame:
        """Each algorithm's CPU time and memory on graphs of growing size."""
        return scaling.scaling(self._scored, self.summary)

    @cached_property
    def growth(self) -> pd.DataFrame:
        """The power of the number of edges that fits each curve of `scaling`."""
        return scaling.growth(self.scaling)

    @cached_property
    def ranges(self) -> list[ResolutionRange]:
        """The optimum over a range of resolutions, for each graph and objective that has one."""
        return ranges_of(self.problems)

    @cached_property
    def resolutions(self) -> pd.DataFrame:
        """A row per piece of a range."""
        return stacked(each.table for each in self.ranges)

    @cached_property
    def plateaus(self) -> pd.DataFrame:
        """A row per plateau of a range."""
        return stacked(each.plateaus for each in self.ranges)

    @cached_property
    def splits(self) -> pd.DataFrame:
        """How the groups of each plateau pass into the next one's."""
        return stacked(each.splits for each in self.ranges)

    @cached_property
    def families(self) -> pd.DataFrame:
        """The summary's main figures, averaged over graphs that differ only in their seed."""
        return sweeps.families(self._scored, self.summary, self.overview, self.metrics)

    @cached_property
    def sweeps(self) -> pd.DataFrame:
        """Those figures along each swept parameter."""
        if len(self.problems) == 1 and not any(series.shown for series in self.series):
            return pd.DataFrame(columns=sweeps.CURVE)  # This spares most runs `families`.
        return sweeps.sweeps(self._scored, self.families)

    @cached_property
    def ranking(self) -> Ranking:
        """The algorithms ranked across graphs by the config's `rank_by`, or their mean gap."""
        return self.rank(self.problems[0].asked.rank_by)

    def rank(self, column: str, *, lower_is_better: bool | None = None) -> Ranking:
        """Rank the algorithms across graphs by a column of `summary`, such as "ami_mean".

        The best come first. Only a column with no direction of its own needs `lower_is_better`.
        """
        if column not in self.summary:
            raise InputError(
                f"rank: the summary has no column {column!r}; {did_you_mean(column, self.summary)}"
            )
        title = columns.title_of(column, self.measures)
        return replace(self._ranked(column, lower_is_better), column=column, title=title)

    def _ranked(self, column: str, lower_is_better: bool | None) -> Ranking:
        values = self.summary[column].astype(float)
        if lower_is_better is None and column in columns.OF_THE_OBJECTIVE:
            values *= [problem.objective.sign for problem in self._scored for _ in problem.series]
            ranking = rank(self._scored, values, False, self.one_unit)
            means = ranking.ranks["mean"] * self.problems[0].objective.sign
            lower = self.problems[0].objective.lower_is_better
            return replace(ranking, ranks=ranking.ranks.assign(mean=means), lower_is_better=lower)
        if lower_is_better is None:
            lower_is_better = columns.lower_is_better(column, self.measures)
        one_unit = self.one_unit or column not in columns.IN_ITS_UNIT
        ranking = rank(self._scored, values, lower_is_better, one_unit)
        if column not in columns.TIMES:
            return ranking
        machines = self.summary.groupby("algorithm")["machines"].agg(all_machines)
        return replace(ranking, ranks=ranking.ranks.join(machines, on="algorithm"))

    @property
    def _scored(self) -> list[ScoredProblem]:
        return [problem.scored for problem in self.problems]

    def labels(
        self,
        graph: str | None = None,
        objective: str | None = None,
        resolution: float | None = None,
    ) -> pd.Series:
        """Each node's group in the best partition. Of several problems, the arguments pick one."""
        if self.anonymized:  # Assigned to the user's own table, they would all turn into NaN.
            raise InputError(
                "labels: this run is anonymized, so its nodes are not on your index; use "
                "`results.nodes` with the private folder's names.txt, or run without `anonymize`"
            )
        wanted = dict(zip(PLACE, (graph, objective, resolution), strict=True))
        places = [place_of(scored) for scored in self._scored]
        chosen = [
            problem
            for problem, place in zip(self.problems, places, strict=True)
            if all(value in (None, place[key]) for key, value in wanted.items())
        ]
        if len(chosen) == 1:
            return chosen[0].labels()
        table = pd.DataFrame(places).dropna(axis=1, how="all")
        choices = "; ".join(f"{key} from {table[key].dropna().unique().tolist()}" for key in table)
        raise InputError(f"labels: {len(chosen)} problems match, not one; choose {choices}")

    def partition(self, identifier: str) -> pd.Series:
        """Each node's group, by name, in the partition with this id."""
        holders = [
            problem
            for problem in self.problems
            if (problem.scored.partitions["partition"] == identifier).any()
        ]
        if not holders:
            raise KeyError(f"no partition has the id {identifier!r}; take one from `trials`")
        if any(other.network.names != holders[0].network.names for other in holders):
            raise KeyError(f"several graphs have {identifier!r}; ask one of `problems` for it")
        return holders[0].partition(identifier)


def _best_setting(focus: str | None, results: Results) -> str | None:
    """The label that `focus` stands for. Of an algorithm's settings, the one that ranks first."""
    budgets = {s.label: s.budget or 0 for s in results.series if focus in (s.label, s.stem)}
    if focus in budgets or not budgets:
        return focus
    labels = [label for label, budget in budgets.items() if budget == max(budgets.values())]
    ranked = results.ranking.ranks["algorithm"].tolist() if labels[1:] else []
    return next(filter(labels.__contains__, ranked), labels[0])


def analyse(
    problems: list[ScoredProblem],
    *,
    name: str,
    folder: Path,
    manifest: dict[str, Any],
    metrics: Sequence[Metric],
    secret: str | None = None,
    own_metrics: Collection[str] = (),
    displays: Sequence[Callable[[Results], str]] = (),
) -> Results:
    """Wrap scored problems, hiding their names in an order that `secret` decides if it is set."""
    if secret:
        problems = [anonymized(problem, secret) for problem in problems]
    config = manifest.get("config", {})
    rank_by = columns.ranked_column(config.get("rank_by"), {m.name: Measure.of(m) for m in metrics})
    asked = Asked(config.get("budget") or (), rank_by, config.get("focus"))
    shown = {each.name for each in metrics if each.name in own_metrics and each.title}
    measures = {
        each.name: Measure.of(each, each.name in shown or f"{each.name}_mean" == rank_by)
        for each in metrics
    }
    analysed = [ProblemResults(problem, measures, asked) for problem in problems]
    results = Results(name, folder, manifest, measures, analysed, bool(secret), displays)
    focus = _best_setting(asked.focus, results)
    for each in analysed:
        each.focus = focus
    return results
