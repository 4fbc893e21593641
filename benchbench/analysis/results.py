"""The results of a run: what `benchbench.run` returns and report plugins receive."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchbench.analysis import landscape, significance, sweeps
from benchbench.analysis.anonymize import anonymized
from benchbench.analysis.problem import ProblemResults as ProblemResults
from benchbench.analysis.rankings import Ranking, rank
from benchbench.analysis.scored import ScoredProblem
from benchbench.analysis.summary import restart_curves
from benchbench.analysis.trials import Factor, factored_trials, joined, trial_columns
from benchbench.graphs.graph import Graph
from benchbench.plugin.kinds import Algorithm
from benchbench.plugin.progress import progress


@dataclass(frozen=True)
class AnalysisOptions:
    """What the analysis needs from the run."""

    rewirings: int | None
    """How many rewired graphs to test against: None to choose by size, 0 for no test."""
    search: Callable[[Graph], Algorithm]
    """Gives a fast seeded algorithm with a batch form, which can be called in this process."""
    cached: Callable[[str, Callable[[], Any]], Any]
    """Computes a JSON value, or recalls it from the store by its key."""
    secret: str | None = None
    """If set, node names are replaced, in an order that it decides."""


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A run's tables, as DataFrames built on first use. docs/figures.md explains each column."""

    POOLED = landscape.POOLED
    BEST = sweeps.BEST

    name: str
    folder: Path
    manifest: dict[str, Any]
    metrics: list[str]
    problems: list[ProblemResults]
    anonymized: bool = False

    def __repr__(self) -> str:
        return (
            f"Results({self.name!r}, problems={len(self.problems)}, "
            f"algorithms={self.summary['algorithm'].nunique()}, "
            f"trials={self.summary['trials'].sum()}, failed={self.failed})"
        )

    @property
    def failed(self) -> int:
        """How many trials ended in an error, a timeout or a crash."""
        return int(self.summary["failed"].sum())

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per problem and algorithm."""
        return _stacked(problem.summary for problem in self.problems)

    @cached_property
    def trials(self) -> pd.DataFrame:
        """A row per trial."""
        tables = [joined(factors) for factors in self.factored_trials()]
        return _stacked(tables) if tables else pd.DataFrame(columns=self.trial_columns)

    @property
    def trial_columns(self) -> list[str]:
        """The columns of `trials`."""
        return trial_columns(self.metrics)

    def factored_trials(self) -> Iterator[list[Factor]]:
        """Each problem's trials without their repetition, for reports on millions of them."""
        return factored_trials([problem.scored for problem in self.problems], self.metrics)

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """A row per problem and node."""
        return _stacked(problem.nodes for problem in self.problems)

    @cached_property
    def overview(self) -> pd.DataFrame:
        """A row per problem: its best partition, against the truth and against chance."""
        table = pd.DataFrame([problem.overview for problem in self.problems])
        counts = ("communities", "true_groups", "true_groups_below_limit", "groups_near_limit")
        return table.astype(dict.fromkeys(counts, "Int64"))

    @cached_property
    def placements(self) -> pd.DataFrame:
        """A row per problem, algorithm and node."""
        return _stacked(problem.placements for problem in self.problems)

    @cached_property
    def landscape(self) -> pd.DataFrame:
        """The commonest partitions of each problem, pooled and by algorithm."""
        return _stacked(problem.landscape for problem in self.problems)

    @cached_property
    def restarts(self) -> pd.DataFrame:
        """The chance of reaching a proven optimum against the number of runs."""
        return restart_curves(self.summary)

    @cached_property
    def families(self) -> pd.DataFrame:
        """The summary's main figures, averaged over graphs that differ only in their seed."""
        return sweeps.families(self.summary, self.overview, self.metrics)

    @cached_property
    def sweeps(self) -> pd.DataFrame:
        """Those figures along each swept parameter."""
        return sweeps.sweeps([problem.scored for problem in self.problems], self.families)

    @cached_property
    def ranking(self) -> Ranking:
        """The algorithms ranked across graphs by their mean gap."""
        return self.rank("gap_mean", lower_is_better=True)

    def rank(self, column: str, *, lower_is_better: bool = False) -> Ranking:
        """Rank the algorithms across graphs by a column of `summary`, such as "ami_mean"."""
        scored = [problem.scored for problem in self.problems]
        return rank(scored, self.summary[column], lower_is_better)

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


def _stacked(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    parts = list(tables)
    # An empty part would turn the others' columns into objects.
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)


def analyse(
    problems: list[ScoredProblem],
    *,
    name: str,
    folder: Path,
    manifest: dict[str, Any],
    metrics: list[str],
    options: AnalysisOptions,
) -> Results:
    """Test each problem against chance, and hide its names if asked. The rest is lazy."""
    tests = [_tested(problem, options, len(problems)) for problem in problems]
    if options.secret:
        problems = [anonymized(problem, options.secret) for problem in problems]
    analysed = [ProblemResults(p, metrics, test) for p, test in zip(problems, tests, strict=True)]
    return Results(name, folder, manifest, metrics, analysed, bool(options.secret))


def _tested(
    problem: ScoredProblem, options: AnalysisOptions, problems: int
) -> significance.Significance | None:
    graph, resolution = problem.network.graph, problem.resolution
    count = options.rewirings
    if count is None:
        count = significance.default_rewirings(graph, problems)
    if not count:
        return None

    def search() -> list[float]:
        progress(f"Testing {problem.network.label} against {count:,} rewirings")
        return significance.searched_qualities(graph, resolution, options.search(graph), count)

    key = f"significance {significance.METHOD} {graph.digest} {resolution!r} {count}"
    observed, *rewired = options.cached(key, search)
    return significance.Significance(observed, np.array(rewired))
