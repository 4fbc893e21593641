"""Runs one trial, and for `bench explain` retells the kernel's log of it."""

from collections.abc import Iterator

import numpy as np

from benchbench import Ints, Result, Step

from .trials import Method, Trials


def one_trial(
    trials: Trials, method: Method, seed: int, explain: bool, start: Ints | None = None
) -> Ints | Result:
    """The labels of a trial whose nodes `start` in these groups, or alone, and its steps."""
    if not explain:
        return trials.one(method, seed, start)
    labels, log = trials.logged(method, seed, start)
    return Result(labels, steps=list(_steps(log, labels)))


def _steps(log: Ints, answer: Ints) -> Iterator[Step]:
    """A step for each move, and before the first of a level, one for that level."""
    n_nodes, iteration = len(answer), 0
    levels = np.split(log, np.flatnonzero(log[:, 0])[n_nodes::n_nodes])
    for rows, outcome in zip(
        levels, [*(each[:n_nodes, 2] for each in levels[1:]), answer], strict=True
    ):
        level, holders, labels = rows[0, 0], rows[:n_nodes, 1], rows[:n_nodes, 2]
        iteration += level == 1
        if len(rows) > n_nodes or iteration == level == 1:
            place = f"level {level}" if iteration == 1 else f"iteration {iteration}, level {level}"
            yield Step(labels, f"{place}: {_opening(level, holders, labels)}")
        for _, mover, target in rows[n_nodes:].tolist():
            moved = np.flatnonzero(holders == mover).tolist()
            joined = np.flatnonzero(labels == target).tolist()
            labels = np.where(holders == mover, target, labels)
            who = moved[0] if level == 1 else moved
            if joined:
                yield Step(labels, "move {} to {}", (who, joined))
            else:
                yield Step(labels, "move {} to a new group", (who,))
        if len(np.unique(outcome)) > len(np.unique(labels)):
            yield Step(outcome, "split the groups whose pieces gain nothing by being together")


def _opening(level: int, holders: Ints, labels: Ints) -> str:
    n_pieces, n_groups = len(np.unique(holders)), len(np.unique(labels))
    if level == 1:
        return "every node is alone" if n_groups == n_pieces else "every node starts in its group"
    if n_pieces > n_groups:
        return f"the groups are cut into {n_pieces} pieces, and each becomes one node"
    return "each group becomes one node"
