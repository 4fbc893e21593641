"""Branch and bound that meets every partition of a component down to a floor."""

import copy
from collections.abc import Generator, Iterator
from typing import Protocol, Self

import numpy as np

from benchbench import Ints, connected

from .._ascent import Program
from .._branch import Branch, renumbered
from .._relaxation import Patience, Relaxation
from .walk import Prices, Walk

AT_ROOT, BELOW = Patience(window=4, least_share=0.03), Patience(window=2, least_share=0.05)
_WALK_WORK, _WALK_PER_NONZERO = 300_000, 100
"""A walk that finds nothing new is given about as long as a round takes."""
_NEARER = 0.5
"""Merging and walking are tried again once the room above the floor has shrunk to this share."""


class Keeper(Protocol):
    """Takes the partitions that are met, and may raise the floor as it does."""

    floor: float
    """A little below the least value wanted, to allow for rounding."""

    def offer(self, rows: Ints) -> bool:
        """Say whether any was new and wanted."""


class Region(Relaxation):
    """The partitions that make some choices. Its methods leave it as it is."""

    def prices(self) -> Prices:
        branch, rows, table = self.branch, self._rows.active(), self.branch.table
        program = Program(rows, branch.size, table.positive)
        reduced = table.gains.copy()
        reduced[program.cells] -= program.loads()
        reduced[branch.apart] = -np.inf
        upper = np.triu(reduced.reshape(branch.size, -1), 1)
        bound = table.fixed + program.paid() + np.maximum(upper, 0).sum()
        return Prices(float(bound), upper + upper.T, rows)

    def together(self, firsts: Ints, seconds: Ints) -> Self | None:
        """With these pairs of its own nodes merged; None if that joins two that are held apart."""
        branch = self.branch
        numbers = connected(branch.size, firsts, seconds)
        i, j = np.divmod(branch.apart, branch.size)
        if (numbers[i] == numbers[j]).any():
            return None
        region, apart = copy.copy(self), np.unique(renumbered(branch.apart, numbers))
        region.branch = Branch(
            branch.root, branch.names, branch.path, numbers[branch.merged], apart
        )
        region._merge(numbers, branch.strengths / region.branch.strengths[numbers])
        return region

    def apart(self, i: int, j: int) -> Self:
        region = copy.copy(self)
        region.branch = self.branch.with_apart(min(i, j), max(i, j))
        return region


def search(region: Region, keeper: Keeper, patience: Patience = AT_ROOT) -> Iterator[None]:
    """Offer the keeper every partition of the region that reaches its floor, some of them twice."""
    regions = [region]
    while regions:
        if left := (yield from narrow(regions.pop(), keeper, patience)):
            regions += left.children() or _split_anywhere(left, keeper)
        patience = BELOW


def narrow(
    region: Region, keeper: Keeper, patience: Patience
) -> Generator[None, None, Region | None]:
    """Tighten, merge and walk. Return what is left of the region when that stops helping."""
    region, bounds, tried = copy.copy(region), list[float](), np.inf
    while region.bound > keeper.floor:
        room = region.bound - keeper.floor
        stalled = patience.is_spent(bounds, room)
        if stalled or room < _NEARER * tried:
            yield
            tried, prices = room, region.prices()
            if prices.bound <= keeper.floor:
                break
            forced = np.nonzero(np.triu(prices.reduced > prices.bound - keeper.floor))
            if len(forced[0]):
                if not (merged := region.together(*forced)):
                    break
                region, tried = merged, np.inf
                continue
            if (yield from _walk(region, prices, keeper)):
                break
            if stalled:
                return region
        yield from region.tighten()
        bounds.append(region.bound)
    return None


def _walk(region: Region, prices: Prices, keeper: Keeper) -> Generator[None, None, bool]:
    """Walk for as long as that finds something, and say whether it covered the region."""
    walk, work = Walk(prices, keeper.floor), _WALK_WORK + _WALK_PER_NONZERO * region.work
    while True:
        found = walk.advance(keeper.floor, work)
        wanted = len(found) and keeper.offer(found[:, region.branch.merged])
        if walk.finished or prices.bound <= keeper.floor:
            return True
        if not wanted:
            return False
        yield


def _split_anywhere(region: Region, keeper: Keeper) -> list[Region]:
    """Split on a pair that the relaxation has had no use for."""
    branch = region.branch
    free = np.triu(np.ones((branch.size, branch.size), bool), 1)
    free.ravel()[branch.apart] = False
    if not free.any():
        keeper.offer(branch.merged[None])
        return []
    i, j = divmod(int(np.where(free.ravel(), branch.table.gains, -np.inf).argmax()), branch.size)
    return list(filter(None, [region.together(np.array([i]), np.array([j])), region.apart(i, j)]))
