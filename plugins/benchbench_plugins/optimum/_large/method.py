"""What the two ways to a bound have in common."""

import math
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from benchbench import Ints, PairSum

from .checker import HEADER

_EPSILON = float(np.finfo(float).eps)
_LONG_SECONDS = 10.0


class Method(ABC):
    """Every value is a share of the pair sum's magnitude, so that the weights' unit is nothing."""

    def __init__(self, pair_sum: PairSum, labels: Ints) -> None:
        self.pair_sum, self.labels = pair_sum, labels
        self.found = float(pair_sum.sums(labels[None])[0]) / pair_sum.magnitude
        self.hope = -math.inf
        """Roughly the best that it can come to."""
        self.estimate = math.inf
        """Roughly what it could certify at present."""
        self.bound, self.certificate = math.inf, b""
        self.stalled = False
        self.spent = 0.0
        self._history: list[tuple[int, float]] = []

    @abstractmethod
    def turns(self) -> Iterator[None]:
        """Improve the estimate in short turns, for as long as that can be done."""

    def certify(self) -> Iterator[None]:
        """Bring the bound down to the estimate, in short turns."""
        yield from ()

    @property
    def seconds_to_certify(self) -> float:
        return 0.0

    def note(self, work: int, estimate: float) -> None:
        """It has stalled if the last half of its work closed under a fifth of the gap.

        Once it has run for long, each new estimate must close a third.
        """
        self.estimate = min(self.estimate, estimate)
        earlier = [value for then, value in self._history if 2 * then <= work]
        gap = max(self.estimate - self.found, 1e-4)
        self.stalled = len(earlier) > 1 and earlier[-1] - self.estimate < gap / 5
        if self.spent > _LONG_SECONDS and self._history:
            self.stalled |= self._history[-1][1] - self.estimate < gap / 3
        self._history.append((work, self.estimate))

    def rounding(self, additions: float = 0) -> float:
        """More than a checker allows for its own rounding, given any further long sums."""
        pair_sum = self.pair_sum
        size = abs(pair_sum.constant) + pair_sum.magnitude
        for left, right, cost in pair_sum.products:
            size += abs(cost) * np.abs(left).sum(dtype=float) * np.abs(right).sum(dtype=float)
        additions += pair_sum.size + 2 * len(pair_sum.links)
        return (1e-7 + 64 * _EPSILON * additions) * size / pair_sum.magnitude


def written(kind: bytes, *typed: tuple[ArrayLike, str]) -> bytes:
    """A certificate in the format of docs/large-graphs.md."""
    body = b"".join(np.asarray(values).astype(each).tobytes() for values, each in typed)
    return HEADER + b"1 " + kind + b"\n" + zlib.compress(body, 1)
