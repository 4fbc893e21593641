"""Confirms that a large symmetric matrix has no eigenvalue outside an interval."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from benchbench import Floats

FINEST = 1e-5
"""The least slack, as a share of the interval's half width. It limits the number of steps."""

STARTS = 6
_SMALL = 0.01  # A standard normal number is this small with a probability under 0.008.
# So a false claim is confirmed with a probability under 0.008 ** STARTS, which is under 3e-13.


class Matrix(NamedTuple):
    """`sparse + basis @ core @ basis.T`."""

    sparse: csr_array
    basis: csr_array
    core: Floats

    def __matmul__(self, vectors: Floats) -> Floats:
        product: Floats = self.sparse @ vectors
        product += self.basis @ (self.core @ (self.basis.T @ vectors))
        return product

    def error(self, weights: Floats) -> float:
        """The most by which rounding moves its product with a unit vector.

        Any positive `weights` bound the norm of the entries' sizes (Collatz and Wielandt).
        """
        sizes = Matrix(abs(self.sparse), abs(self.basis), np.abs(self.core))
        return _rounding(sum(self.basis.shape)) * float((sizes @ weights / weights).max())


def least_slack(size: int, error: float, low: float, high: float) -> float:
    """A slack with which `confirm` has ample room for rounding."""
    return max(
        4 * _step_error(error, low, high) * math.sqrt(size + 50) / _SMALL, FINEST * (high - low)
    )


def steps(size: int, low: float, high: float, slack: float) -> int:
    """How many products `confirm` takes at most."""
    growth = 8 * math.sqrt(size + 50) / _SMALL
    return math.ceil(math.acosh(growth) / math.acosh(1 + 2 * slack / (high - low)))


def confirm(matrix: Matrix, error: float, low: float, high: float, slack: float) -> Iterator[bool]:
    """Yield after each product whether every eigenvalue is now known to lie within `slack`.

    It succeeds if they all lie between `low` and `high`. There a Chebyshev polynomial stays within
    1, and outside it grows quickly. So if it leaves a random vector short, an eigenvalue beyond
    the slack must have had next to nothing of that vector. This is the argument behind the
    allowance for Lanczos (Kuczyński and Woźniakowski 1992), but a fixed recurrence also lets
    rounding be bounded: an error made j steps from the end grows by the polynomial of the second
    kind of degree j.
    """
    size, centre, half = matrix.basis.shape[0], (high + low) / 2, (high - low) / 2
    angle = math.acosh(1 + slack / half)
    drift = _step_error(error, low, high) / half / (math.sinh(angle) * -math.expm1(-angle))
    # No seed, so that whoever wrote the claim cannot know the start.
    before, current = np.zeros((size, STARTS)), np.random.default_rng().normal(size=(size, STARTS))
    first = longest = _longest(current)
    for step in range(1, steps(size, low, high, slack) + 1):
        following = matrix @ current
        following -= centre * current
        following *= min(step, 2) / half
        following -= before
        before, current = current, following
        length = _longest(current)
        if not length <= 2 * first:
            return
        longest = max(longest, length)
        yield length / math.cosh(step * angle) + drift * longest < 0.99 * _SMALL


def _step_error(error: float, low: float, high: float) -> float:
    return 2 * (error + _rounding(0) * (abs(low) + abs(high)))


def _rounding(additions: int) -> float:
    return (additions + 16) * float(np.finfo(float).eps)


def _longest(vectors: Floats) -> float:
    return math.sqrt(np.einsum("ij,ij->j", vectors, vectors).max())
