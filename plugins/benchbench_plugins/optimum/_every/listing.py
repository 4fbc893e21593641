"""Lists the partitions near a proven optimum, a component at a time."""

import math
import time
from collections.abc import Generator, Iterator
from fractions import Fraction
from itertools import takewhile

import numpy as np

from benchbench import Ints, Listing, Objective, canonical, progress

from .._components import MOST_NODES
from .._gains import Problem
from .._rows import Rows
from .cores import prove_cores
from .keepers import Best, Cores, Summit, meet
from .tree import Region, search
from .walk import Prices, Walk, compile_walk

_MOST_LABELS = 20_000_000
"""Partitions times nodes."""
_SECONDS_FOR_RUNNER_UP = 1.0
_SECONDS_PER_REPORT = 0.25
_WORK_PER_TURN = 10**7


class _TooLarge(Exception):
    """A matrix of all a component's pairs would not fit."""


def list_near(
    objective: Objective, labels: Ints, within: float, most: int, time_limit: float
) -> Listing:
    """The ties first, then the margin, the cores and the runner-up, as far as time allows."""
    compile_walk()
    reported = time.monotonic()
    lister = _Lister(objective, labels, within, most, reported + time_limit)
    try:
        for _ in lister.run():
            if (now := time.monotonic()) >= lister.deadline:
                break
            if now - reported >= _SECONDS_PER_REPORT:
                reported = now
                progress(lister.doing)
    except _TooLarge:
        pass
    return lister.answer()


class _Near:
    """The `most` best partitions within a margin.

    Nodes of two components gain nothing by sharing a group. So each component's share of such a
    partition is itself within the margin, and the rest of the loss comes from merged groups.
    """

    def __init__(self, whole: "_Whole", margin: float, most: int) -> None:
        self._whole, self._most, self.margin = whole, most, margin
        self.parts = [Best(summit, margin, most) for _, summit in whole.parts]
        self._best: Best | None = None
        self.searched, self.finished = 0, False

    @property
    def overflowing(self) -> bool:
        """Whether the part being searched, or the whole, has more than can be kept."""
        at_hand = self.parts[self.searched] if self.searched < len(self.parts) else self.best
        return at_hand.full

    def run(self) -> Iterator[None]:
        for (_, summit), keeper in zip(self._whole.parts, self.parts, strict=True):
            yield from search(_root(summit), keeper)
            self.searched += 1
        if self._whole.may_merge:
            for labels, loss in zip(*self.best.kept(), strict=True):
                if loss > self.best.margin + self._whole.tolerance:
                    break
                if labels.max() >= MOST_NODES:
                    return
                yield from self._merge_groups(labels)
        self.finished = True

    @property
    def best(self) -> Best:
        """At first, the best ways to take one partition from each component."""
        if self._best is None:
            losses, choices = np.zeros(1, np.int64), []
            for (members, _), keeper in zip(self._whole.parts, self.parts, strict=True):
                own, own_losses = keeper.kept()
                if len(own) > 1:
                    earlier, added = _cheapest_pairs(losses, own_losses, self._most)
                    losses = losses[earlier] + own_losses[added]
                    choices.append((members, own, earlier, added))
            rows = np.tile(self._whole.summit.labels, (len(losses), 1))
            places: Ints = np.arange(len(losses))
            for members, own, earlier, added in reversed(choices):
                rows[:, members] = rows.shape[1] + members[own[added[places]]]
                places = earlier[places]
            self._best = Best(self._whole.summit, self.margin, self._most)
            self._best.offer(rows)
        return self._best

    def _merge_groups(self, labels: Ints) -> Iterator[None]:
        """Offer every way to join groups of different components that stays above the floor."""
        whole, best = self._whole, self.best
        gains, size = whole.summit.gains, int(labels.max()) + 1
        yield
        value, component = gains.value(labels), np.empty(size, np.int64)
        component[labels] = gains.component
        reduced = gains.merged(labels).matrix()
        reduced[component[:, None] == component] = -np.inf
        reduced[labels[whole.lone]] = reduced[:, labels[whole.lone]] = -np.inf
        free = np.flatnonzero((reduced > best.floor - value).any(axis=0))
        if not len(free):
            return
        walk = Walk(Prices(value, reduced[np.ix_(free, free)], Rows.none()), best.floor)
        while not walk.finished and value > best.floor:
            if len(found := walk.advance(best.floor, _WORK_PER_TURN)):
                groups = np.tile(np.arange(size), (len(found), 1))
                groups[:, free] = size + found
                best.offer(groups[:, labels])
            yield


class _Whole:
    """The optimum of a graph, and of each of its components."""

    def __init__(self, objective: Objective, labels: Ints) -> None:
        assert objective.pair_sum
        problem, self.lone = Problem.of(objective.pair_sum), objective.lone
        gains, self.tolerance = problem.gains, objective.pair_sum.tolerance
        step = 2 * self.tolerance or problem.step or 1
        self.summit = Summit(gains, meet(np.array([labels, gains.component])), step)
        self.parts = [
            (members, Summit(part, labels[members], step)) for members, part in gains.components()
        ]
        self.may_merge = gains.component.max() + 1 - len(self.lone) > 1
        self.deepest = float(np.abs(gains.links).sum() + gains.loads.sum())
        """No partition loses more."""


class _Lister:
    """Works in short turns, and can answer after any of them."""

    def __init__(
        self, objective: Objective, labels: Ints, within: float, most: int, deadline: float
    ) -> None:
        self._whole, self.deadline = _Whole(objective, labels), deadline
        pair_sum = self._whole.summit.gains.pair_sum
        asked = Fraction(repr(float(within))) / abs(pair_sum.unit)
        margin = min(asked, Fraction(self._whole.deepest + 1))
        self._margin = math.floor(margin) if pair_sum.exact else float(margin)
        self._most = min(most, max(_MOST_LABELS // len(labels), 1))
        self._ties = _Near(self._whole, 0, self._most + 1)
        self._lists = [self._ties]
        self._complete = False
        self._cores: Ints | None = None
        self._runner_up: Ints | None = None
        self.doing = "Listing the ties"

    def run(self) -> Iterator[None]:
        near = self._ties
        yield from near.run()
        if self._margin and near.finished and not near.best.full:
            self.doing = "Listing the partitions within the margin"
            self._lists.append(near := _Near(self._whole, self._margin, self._most + 1))
            yield from takewhile(lambda _: not near.overflowing, near.run())
        self._complete = near.finished and not near.best.full
        self.doing = "Proving the cores"
        self._cores = yield from self._prove_cores(near)
        if self._ties.best.full or not self._ties.finished:
            return
        if not near.finished:
            self.doing = "Choosing the best of too many partitions"
            near = yield from self._widen(self._most + 1, self._margin)
        losses = near.best.kept()[1]
        if not losses.any():
            self.doing = "Finding the runner-up"
            self.deadline = min(self.deadline, time.monotonic() + _SECONDS_FOR_RUNNER_UP)
            yield from self._widen(len(losses) + 1, self._whole.deepest)

    def answer(self) -> Listing:
        best = Best(self._whole.summit, self._margin, self._most)
        for near in self._lists:
            rows, losses = near.best.kept()
            best.offer(rows)
            if near.finished and losses[-1] and self._runner_up is None:
                self._runner_up = rows[np.argmax(losses > 0)]
        ties_complete = self._ties.finished and not self._ties.best.full
        return Listing(best.kept()[0], self._complete, ties_complete, self._cores, self._runner_up)

    def _prove_cores(self, near: _Near) -> Generator[None, None, Ints]:
        labels = np.arange(self._whole.summit.gains.size)
        for place, (members, summit) in enumerate(self._whole.parts):
            keeper = near.parts[place]
            cores = Cores(summit, self._margin, keeper.kept()[0])
            if keeper.full or place >= near.searched or near.margin < self._margin:
                yield from prove_cores(_root(summit), cores)
            labels[members] = members[cores.labels]
        return canonical(labels)

    def _widen(self, most: int, widest: float) -> Generator[None, None, _Near]:
        """Find the `most` best. A narrow margin is much quicker, so it grows until they are in."""
        gains = self._whole.summit.gains
        usual = gains.weight / (len(gains.links) + gains.size)
        margin = max(self._margin, usual / 8) if widest > self._margin else widest / 256
        while True:
            margin = min(4 * margin or widest, widest)
            self._lists.append(near := _Near(self._whole, margin, most))
            yield from near.run()
            if near.best.full or margin == widest:
                return near


def _root(summit: Summit) -> Region:
    if summit.gains.size > MOST_NODES:
        raise _TooLarge
    return Region(summit.gains)


def _cheapest_pairs(firsts: np.ndarray, seconds: np.ndarray, most: int) -> tuple[Ints, Ints]:
    """Where the `most` lowest sums of one number from each of two sorted arrays come from."""
    counts = np.minimum(most // np.arange(1, len(firsts) + 1), len(seconds))
    i = np.arange(len(firsts)).repeat(counts)
    j = np.arange(len(i)) - (counts.cumsum() - counts)[i]
    kept = (firsts[i] + seconds[j]).argsort(kind="stable")[:most]
    return i[kept], j[kept]
