"""Retells the kernel's log of moves as steps."""

from collections.abc import Iterator

import numpy as np

from benchbench import Ints, Step


def steps_of(log: Ints, founding_numbers: Ints) -> Iterator[Step]:
    """A step for each move and each new level, of a trial on the graph as it stands."""
    groups = founding_numbers.copy()
    holders = np.arange(len(groups))  # The level's node that holds each node of the graph.
    level = 1
    yield Step(groups.copy(), "level 1: every node is alone")
    for size, mover, target in log.tolist():
        if size != len(groups):
            level += 1
            holders = np.unique(groups, return_inverse=True)[1][holders]
            groups = np.arange(size)
            yield Step(holders, f"level {level}: each group becomes one node")
        moved = np.flatnonzero(holders == mover).tolist()
        joined = np.flatnonzero(groups[holders] == target).tolist()
        groups[mover] = target
        yield Step(groups[holders], "move {} to {}", (moved[0] if level == 1 else moved, joined))
