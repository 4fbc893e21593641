"""Pairs the trials of two runs by graph, objective, algorithm, seed and node order."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench.graphs.graph import Floats, Ints
from benchbench.planning.plan import Plan, ProblemPlan, SeriesPlan
from benchbench.store.database import Store
from benchbench.store.records import Status


@dataclass(frozen=True, eq=False)
class Side:
    """One run's half of the pairs. The arrays are the shared orders × the shared seeds."""

    plan: SeriesPlan
    store: Store
    status: NDArray[np.int8]
    partitions: Ints
    cpu_seconds: Floats

    @property
    def ok(self) -> NDArray[np.bool_]:
        """Which trials gave a partition."""
        return np.asarray(self.status == Status.OK)


@dataclass(frozen=True, eq=False)
class Pairs:
    """The trials of one algorithm on one problem, before and after."""

    problem: ProblemPlan
    """As the later run has it."""
    before: Side
    after: Side
    seeds: list[int] | None
    orders: list[str]

    @property
    def ran(self) -> NDArray[np.bool_]:
        """Where both trials ran, whatever came of them."""
        idle = (Status.NOT_RUN, Status.SKIPPED)
        return ~(np.isin(self.before.status, idle) | np.isin(self.after.status, idle))

    @property
    def differing(self) -> NDArray[np.bool_]:
        """Where the partitions differ, or only one trial gave any."""
        return np.asarray(self.ran & (self.before.partitions != self.after.partitions))


def same_problems(before: Plan, after: Plan) -> Iterator[tuple[ProblemPlan | None, ProblemPlan]]:
    """Each later problem, with the earlier one that has its edges and its objective, if any."""

    def key(problem: ProblemPlan) -> tuple[Any, ...]:
        goal = problem.objective
        return problem.network.graph.digest, goal.label, repr(goal.resolution)

    earlier = defaultdict(list)
    for problem in before.problems:
        earlier[key(problem)].append(problem)
    for problem in after.problems:
        alike = earlier[key(problem)]
        named = [each for each in alike if each.network.label == problem.network.label]
        yield next(iter(named or alike), None), problem


def same_series(
    before: list[SeriesPlan], after: list[SeriesPlan]
) -> list[tuple[SeriesPlan, SeriesPlan]]:
    """Match by label. One algorithm that has taken another's place is matched with that."""
    old, new = ({s.label: s for s in side if not s.fixed} for side in (before, after))
    gone, added = old.keys() - new.keys(), new.keys() - old.keys()
    if len(gone) == len(added) == 1:
        old[added.pop()] = old[gone.pop()]
    return [(old[label], series) for label, series in new.items() if label in old]


def paired(
    problem: ProblemPlan, before: tuple[SeriesPlan, Store], after: tuple[SeriesPlan, Store]
) -> Pairs | None:
    """The trials that both ran, if any. A version that takes no seed answers for every seed."""
    old, new = before[0], after[0]
    if old.skipped or new.skipped:
        return None
    # Tiny graphs repeat some permutations, and each counts once.
    _, *rows = np.intersect1d(old.orders.digests, new.orders.digests, return_indices=True)
    rows = [each[np.argsort(rows[1])] for each in rows]
    seeds = old.seeds or new.seeds
    columns = [np.arange(len(seeds or [0])) * bool(plan.seeds) for plan in (old, new)]
    if old.seeds and new.seeds:
        shared, *columns = np.intersect1d(old.seeds, new.seeds, return_indices=True)
        seeds = shared.tolist()
    sides = []
    for (plan, store), cells in zip((before, after), map(np.ix_, rows, columns), strict=True):
        grid = store.grid(plan)
        arrays: list[Any] = [grid.status, grid.partitions, grid.cpu_seconds]
        sides.append(Side(plan, store, *(each.reshape(plan.shape)[cells] for each in arrays)))
    pairs = Pairs(problem, sides[0], sides[1], seeds, [new.orders.names[row] for row in rows[1]])
    return pairs if pairs.ran.any() else None
