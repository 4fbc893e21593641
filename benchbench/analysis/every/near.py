"""The partitions near an optimum as a solver listed them, scored afresh and checked."""

import json
from dataclasses import dataclass, field, replace

import numpy as np

from benchbench.analysis.moves import nodes_moved
from benchbench.errors import Contradiction
from benchbench.graphs.graph import Floats, Ints
from benchbench.graphs.partitions import canonical
from benchbench.planning.plan import ProblemPlan
from benchbench.problems.objective import Objective
from benchbench.store.database import Store


@dataclass(frozen=True, eq=False)
class Near:
    """The best partitions of those within a margin of the optimum, best first."""

    within: float
    values: Floats
    gaps: Floats
    """Exactly 0 for a tie."""
    complete: bool
    """Whether there is proven to be no other within the margin."""
    ties_complete: bool
    """Whether there is proven to be no other at the optimum."""
    cores: Ints | None
    """Labels that two nodes share if every partition within the margin, listed or not, keeps
    them together. None unless that is proven."""
    runner_up: Ints | None
    """A best partition of those that do not tie, if one is proven so."""
    runner_up_gap: float
    ids: Ints = field(repr=False)
    """The partitions' places in the store."""

    @property
    def ties(self) -> int:
        """How many of the listed partitions are optimal."""
        return int((self.gaps == 0).sum())

    def moved_in_runner_up(self, best: Ints) -> Ints:
        """The fewest nodes that must change groups to turn this optimum into the runner-up."""
        assert self.runner_up is not None
        return nodes_moved(best, self.runner_up)

    def reordered(self, order: Ints) -> "Near":
        """With node `order[i]` as node i, and nothing that would tell the old order."""
        cores, runner_up = (
            None if labels is None else canonical(labels[order])
            for labels in (self.cores, self.runner_up)
        )
        return replace(self, cores=cores, runner_up=runner_up, ids=self.ids[:0])


def read_near(
    problem: ProblemPlan, objective: Objective, store: Store, met: Ints | None = None
) -> Near | None:
    """What is stored, if anything. `met` are the ids of partitions that trials found."""
    record = problem.near and store.grid(problem.near).solution
    if not (problem.near and record):
        return None
    found, within = json.loads(record.found), problem.near.parameters["within"]
    scores = _Scores(objective, store, int(record.partitions[0]))
    ids = np.array(found["partitions"], np.int64)
    values, gaps = scores.of(ids)
    order = gaps.argsort(kind="stable")
    cores, runner_up = (
        None if found[key] is None else scores.labels(np.array([found[key]]))[0]
        for key in ("cores", "runner_up")
    )
    near = Near(
        within,
        values[order],
        gaps[order],
        found["complete"],
        found["ties_complete"],
        cores,
        runner_up,
        np.nan if runner_up is None else float(scores.of(np.array([found["runner_up"]]))[1][0]),
        ids[order],
    )
    if fault := _fault(near, scores, np.setdiff1d(ids if met is None else met, ids)):
        raise Contradiction(
            f"{problem.title}: {problem.near.name} {fault}. It is wrong, or the objective has "
            "changed, so no report was written."
        )
    return near


class _Scores:
    """Scores stored partitions against the proven optimum."""

    def __init__(self, objective: Objective, store: Store, optimum: int) -> None:
        self._objective, self._store = objective, store
        self._best = objective.merits(self.labels(np.array([optimum])))[0]
        self.slack = objective.slack(float(objective.values(self._best)))

    def labels(self, ids: Ints) -> Ints:
        return self._store.labels(ids, self._objective.graph.n_nodes)

    def blocks(self, ids: Ints) -> list[Ints]:
        graph = self._objective.graph
        cells = len(ids) * (graph.n_nodes + graph.n_edges)
        return np.array_split(ids, min(1 + cells // 10**7, len(ids)))

    def of(self, ids: Ints) -> tuple[Floats, Floats]:
        """Their values, and their gaps, which are negative past the optimum."""
        objective = self._objective
        merits = np.concatenate([objective.merits(self.labels(each)) for each in self.blocks(ids)])
        losses = self._best - merits
        gaps = objective.goal.sign * objective.values(losses)
        tied = (losses <= objective.tolerance(self._best)) & (gaps >= -self.slack)
        return objective.values(merits), np.where(tied, 0.0, gaps)


def _fault(near: Near, scores: _Scores, unlisted: Ints) -> str:
    """What the partitions themselves show to be false in the solver's claims."""
    if near.gaps[0] or near.gaps[-1] > near.within + 2 * scores.slack or near.runner_up_gap <= 0:
        return "listed a partition that is outside the margin, or past the optimum"
    gaps = scores.of(unlisted)[1] if len(unlisted) else np.empty(0)
    inside = (gaps == 0) | (gaps < near.within - scores.slack)
    if (near.complete and inside.any()) or (near.ties_complete and (gaps == 0).any()):
        return "called its list complete, but a trial found one more"
    if ((gaps > 0) & (gaps < near.runner_up_gap - scores.slack)).any():
        return "named a runner-up that a trial beats"
    if near.cores is not None:
        first = np.unique(near.cores, return_index=True)[1][near.cores]
        for labels in map(scores.labels, scores.blocks(np.r_[near.ids, unlisted[inside]])):
            if (labels != labels[:, first]).any():
                return "named a core that a partition within the margin splits"
    return ""
