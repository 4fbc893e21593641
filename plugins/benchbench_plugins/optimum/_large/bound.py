"""A certified bound on a pair sum at any size: the better of a flow and a semidefinite bound."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchbench import Graph, Ints, PairSum, canonical, modularity_sum
from benchbench_plugins.local_search.leiden import Leiden

from .flow import Flow
from .method import Method
from .semidefinite import Semidefinite

_TURN = 0.05


class LargeBound:
    """`sum` is valid at every moment, and `certificate` shows it. `labels` is any good partition.

    >>> ring = modularity_sum(Graph.from_edges(6, range(6), [1, 2, 3, 4, 5, 0]))
    >>> bound = LargeBound(ring, np.array([0, 0, 0, 1, 1, 1]))
    >>> for _ in bound.turns(time.monotonic() + 60, patient=False): pass
    >>> bool(1 / 6 < ring.values(bound.sum) < 0.2)
    True
    """

    def __init__(self, pair_sum: PairSum, labels: Ints) -> None:
        self._magnitude, labels = pair_sum.magnitude, canonical(labels)
        self._methods = Flow(pair_sum, labels), Semidefinite(pair_sum, labels)
        self._running = {method: method.turns() for method in self._methods}
        self._stretch = 1.0  # How much longer work takes for the caller's own between turns.

    @property
    def sum(self) -> float:
        """No partition has a higher sum. It starts a hair above the pair sum's ceiling."""
        return float(self._best.bound * self._magnitude)

    @property
    def certificate(self) -> bytes:
        """What `checker.check` confirms `sum` from."""
        return self._best.certificate

    @property
    def estimate(self) -> float:
        """About what `sum` would be if it were certified now. It is no bound."""
        return float(self._lowest * self._magnitude)

    @property
    def stalled(self) -> bool:
        """Whether more time would gain little."""
        return all(each.stalled or self._beaten(each) for each in self._running)

    def turns(self, deadline: float, patient: bool = True) -> Iterator[None]:
        """Work until `time.monotonic()` is `deadline`, or without patience until it has stalled."""
        began = resumed = time.monotonic()
        worked = 0.0
        for _ in self._steps(deadline, patient):
            if (now := time.monotonic()) >= deadline:
                return
            if now > resumed + _TURN:
                yield
                worked, resumed = worked + now - resumed, time.monotonic()
                self._stretch = (resumed - began) / worked

    def _steps(self, deadline: float, patient: bool) -> Iterator[None]:
        yield  # So that nothing starts past the deadline.
        certified = 0.0
        while self._running and (patient or not self.stalled):
            leader, began = self._leader, time.monotonic()
            needed = leader.seconds_to_certify
            # Certify in time for the deadline. For the sake of an interruption, do so also now
            # and then, and soon if that would halve the gap.
            late = began + needed * self._stretch > deadline
            halves = self._best.bound - leader.estimate > leader.estimate - leader.found
            soon = halves and sum(each.spent for each in self._methods) > 2 * certified + needed
            if needed and (late or soon or leader.spent > 2 * certified + 4 * needed):
                yield from leader.certify()
                certified = leader.spent
                continue
            method = min(self._running, key=lambda each: each.spent * self._handicap(each))
            try:
                next(self._running[method])
            except StopIteration:
                del self._running[method]
            method.spent += time.monotonic() - began
            yield
        yield from self._leader.certify()

    def _handicap(self, method: Method) -> int:
        """Most of the time goes to the method that promises more."""
        if self._beaten(method):
            return 32
        if method.stalled:
            return 8
        return 1 if method.hope <= min(each.hope for each in self._running) else 3

    def _beaten(self, method: Method) -> bool:
        return method.hope > self._lowest and method is not self._leader

    @property
    def _best(self) -> Method:
        return min(self._methods, key=lambda each: each.bound)

    @property
    def _leader(self) -> Method:
        return min(self._methods, key=lambda each: each.estimate)

    @property
    def _lowest(self) -> float:
        return self._leader.estimate


def warm_up() -> None:
    """Compile the kernels."""
    path = modularity_sum(Graph.from_edges(3, [0, 1], [1, 2]))
    Leiden(replace(path, exact=False), seed=0).run()
    for method in (Flow, Semidefinite):
        for _ in zip(range(2), method(path, np.zeros(3, np.int32)).turns(), strict=False):
            pass
