"""Runs one trial, and for `bench explain` retells the kernel's log of it."""

from collections.abc import Iterator

import numpy as np

from benchbench import Ints, Result, Step

from .trials import Method, Trials


def one_trial(
    trials: Trials, method: Method, seed: int, explain: bool, numbers: Ints | None = None
) -> Ints | Result:
    """The labels of a trial from single nodes, whose groups have these `numbers`, and its steps."""
    if not explain:
        return trials.run(method, np.array([seed]), np.arange(trials.size)[None], numbers).ravel()
    labels, log = trials.logged(method, seed, numbers)
    return Result(labels, steps=list(_steps(log, trials.size, method.refines)))


def _steps(log: Ints, n_nodes: int, refines: bool) -> Iterator[Step]:
    """A step for each move, and before the first of a level, one for that level."""
    iteration = 0
    for rows in np.split(log, np.flatnonzero(log[:, 0])[n_nodes::n_nodes]):
        level, holders, labels = rows[0, 0], rows[:n_nodes, 1], rows[:n_nodes, 2]
        iteration += level == 1
        if len(rows) > n_nodes or iteration == level == 1:
            yield Step(labels, _opening(iteration, level, holders.max() + 1, refines))
        for _, mover, target in rows[n_nodes:].tolist():
            moved = np.flatnonzero(holders == mover).tolist()
            joined = np.flatnonzero(labels == target).tolist()
            labels = np.where(holders == mover, target, labels)
            who = moved[0] if level == 1 else moved
            if joined:
                yield Step(labels, "move {} to {}", (who, joined))
            else:
                yield Step(labels, "move {} to a new group", (who,))


def _opening(iteration: int, level: int, size: int, refines: bool) -> str:
    place = f"level {level}" if iteration == 1 else f"iteration {iteration}, level {level}"
    if level == 1:
        return f"{place}: every node {'is alone' if iteration == 1 else 'starts in its group'}"
    if refines:
        return f"{place}: the groups are cut into {size} pieces, and each becomes one node"
    return f"{place}: each group becomes one node"
