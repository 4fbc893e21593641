"""Runs a solve against the clock: the components' searches, and a second bound for large ones."""

import time
from bisect import bisect
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from benchbench import Ints, PairSum, Result, interrupted, progress
from benchbench_plugins.local_search.leiden import Leiden

from . import _components
from ._gains import Problem

_SECONDS_PER_REPORT = 0.25
_MOST_UNUSED = 0.05
"""The share of the limit that the search may leave unused, so as not to pass it."""
_LARGE, _WIDE_GAP, _HEAD_START = 1500, 0.02, 1.0
"""Past so many nodes, a gap of this share of the scale after so many seconds calls for help."""
_LEAST_SECONDS, _LEAST_GAIN, _NARROW_GAP = 8.0, 0.1, 1e-3
"""A solve has stalled if the second half of its time took less than this share off the gap."""


def solve(
    pair_sum: PairSum, symbol: str, time_limit: float, known: Ints | None, patient: bool, cores: int
) -> Result:
    problem = Problem.of(pair_sum)
    largest = np.bincount(problem.gains.component).max()
    second = _SecondBound(pair_sum, patient, threaded=cores > 1)
    if largest > _components.MOST_NODES:
        second.warm_up()
    Leiden(pair_sum).compile()
    began = reported = time.monotonic()
    deadline, gaps = began + time_limit, _Gaps(began)
    components = _components.Components(problem, deadline, known)
    known_value = -np.inf if known is None else problem.gains.value(known)
    resumed, longest = began, 0.0
    try:
        for _ in components.run():
            now = time.monotonic()
            longest = min(max(longest, now - resumed), _MOST_UNUSED * time_limit)
            if now + longest >= deadline or interrupted():  # Another turn might end too late.
                second.run_out()
                break
            resumed = second.keep_up(now, share=1 if components.gave_up else 1 / 3)
            if now - reported < _SECONDS_PER_REPORT:
                continue
            reported, (value, bound) = now, components.interval()
            wide = now - began > _HEAD_START and bound - value > _WIDE_GAP * problem.scale
            if not (largest > _LARGE and (wide or components.gave_up)):
                second.stop()
            elif not second.started:
                second.start(components.labels(), deadline)
            value, bound = max(value, known_value), min(bound, second.bound)
            ends = sorted(map(problem.stated, (value, max(value, bound))))
            progress("{} is between {:.6f} and {:.6f}".format(symbol, *ends))
            hopeless = components.gave_up or bound - value > _NARROW_GAP * problem.scale
            if (
                gaps.stall_at(now, value, bound, second.bound)
                and hopeless
                and not (patient or second.busy)
            ):
                break
    finally:
        second.stop()

    proven, certificate = components.finish()
    labels, (value, bound) = components.labels(), components.interval()
    if proven:
        gap = 0 if problem.step else max(bound - value, 0)
        return Result(labels, problem.stated_bound(labels, gap), True, certificate)
    if known is not None and known_value > value:
        labels, value = known, known_value
    if second.bound < problem.at_most(bound):
        return second.result(labels)
    gap = max(problem.at_most(bound) - value, 0)
    return Result(labels, problem.stated_bound(labels, gap), False, certificate)


class _Gaps:
    def __init__(self, began: float) -> None:
        self._began = began
        self._times: list[float] = []
        self._ends: list[tuple[float, float]] = []

    def stall_at(self, now: float, value: float, bound: float, second: float) -> bool:
        """Note both ends, and say whether they have stopped closing.

        What the `second` bound has gained does not count, since it says itself when it has stalled.
        """
        self._times.append(now)
        self._ends.append((value, bound))
        low, high = self._ends[max(bisect(self._times, (self._began + now) / 2) - 1, 0)]
        stalled = bound - value >= (1 - _LEAST_GAIN) * (min(high, second) - low)
        return stalled and now - self._began >= _LEAST_SECONDS


class _SecondBound:
    """The bound for large graphs. It never touches the partition, so the clock may steer it."""

    def __init__(self, pair_sum: PairSum, patient: bool, threaded: bool) -> None:
        self._pair_sum, self._patient, self._threaded = pair_sum, patient, threaded
        self.started = self.busy = False
        self._thread: Future[None] | None = None

    @staticmethod
    def warm_up() -> None:
        from ._large.bound import warm_up

        warm_up()

    @property
    def bound(self) -> float:
        """On the gains, which leave the constant out."""
        return self._large.sum - self._pair_sum.constant if self.started else np.inf

    def start(self, labels: Ints, deadline: float) -> None:
        from ._large.bound import LargeBound

        self.warm_up()
        self._large = LargeBound(self._pair_sum, labels)
        self._turns = self._large.turns(deadline, self._patient)
        self._began, self._spent = time.monotonic(), 0.0
        self.started = self.busy = True
        if self._threaded:  # Its kernels, and the search's, let go of the interpreter.
            pool = ThreadPoolExecutor(1)
            self._thread = pool.submit(self._work)
            pool.shutdown(wait=False)

    def keep_up(self, now: float, share: float) -> float:
        """Without a core of its own, work until it has had `share` times the search's seconds.

        Returns the time by then.
        """
        if self.busy and not self._threaded:
            until, began = now + share * (now - self._began - self._spent) - self._spent, now
            while self.busy and now < until and not interrupted():
                self._take_turn()
                now = time.monotonic()
            self._spent += now - began
        return now

    def run_out(self) -> None:
        """Work on to the deadline, by which it plans to have certified what it has."""
        if self._thread:
            self._thread.result()
        self._work()

    def stop(self) -> None:
        self.busy = False
        if self._thread:
            self._thread.result()

    def result(self, labels: Ints) -> Result:
        bound = float(self._pair_sum.values(self._large.sum))
        return Result(labels, bound, False, self._large.certificate)

    def _work(self) -> None:
        while self.busy and not interrupted():
            self._take_turn()

    def _take_turn(self) -> None:
        try:
            next(self._turns)
        except StopIteration:
            self.busy = False
